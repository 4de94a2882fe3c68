"""MDF files and candump logs, as other programs read them."""

from pathlib import Path

import pytest

from checkers import ask_checker
from support import read_csv, run, run_json


def test_asammdf_reads_every_signal_with_its_unit_and_every_bit():
    run("run", "abs_split", "--record", "stop.mcap", "--csv", "stop.csv", "--signals", "*")
    run("export", "stop.mcap", "--mdf", "stop.mf4")
    found = ask_checker("mdf", "read_mdf.py", "stop.mf4")
    (group,) = found["groups"]
    expected = read_csv("stop.csv")
    assert found["version"] == "4.10" and len(expected) > 100 and len(expected["time"]) > 300
    assert group["time"] == pytest.approx(expected.pop("time"), abs=1e-12)
    assert group["channels"].pop("time")["unit"] == "s"
    assert {name: channel["values"] for name, channel in group["channels"].items()} == expected
    for signal in run_json("signals")["signals"]:
        channel = group["channels"][signal["name"]]
        assert (channel["unit"] or "1", channel["comment"]) == (signal["unit"], signal["meaning"])


@pytest.mark.parametrize(
    "arguments, words",
    [
        ((), "--mdf"),
        (("--mdf", "drive.mcap"), "the recording itself"),
        (("--mdf", "-"), "standard output"),
        (("--mdf", "old", "--csv", "old"), "two outputs"),
        (("--mdf", "old", "--csv", "absent/new.csv"), "folder does not exist"),
        (("--mdf", "old", "--signals", "body.sped"), "body.speed"),
        (("--mdf", "old", "--candump", "new.log"), "no CAN bus"),
    ],
)
def test_a_refused_export_touches_no_file(arguments, words):
    run("run", "--duration", 0.1, "--record", "drive.mcap")
    Path("old").write_text("old")
    assert words in run("export", "drive.mcap", *arguments, status=2).stderr
    assert Path("old").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["drive.mcap", "old"]
