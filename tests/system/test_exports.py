"""MDF files and candump logs, as other programs read them."""

import math
from pathlib import Path

import can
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


# Classic, extended, empty, remote and FD frames.
PLAYED = """(0.000000) any 123#1122
(0.010000) any 1ABCDEF0#0102030405060708
(0.020000) any 7FF#
(0.030000) any 456#R3
(0.040000) any 321##1000102030405060708090A0B
"""
# Engine speed as J1939 lays it out in EEC1.
EEC1 = """BO_ 2364539904 EEC1: 8 Engine
 SG_ EngineSpeed : 24|16@1+ (0.125,0) [0|8031.875] "rpm" Vector__XXX
"""


def record_two_buses():
    Path("played.log").write_text(PLAYED)
    body_bus = '[can.body]\ntransport = "log"\nlog = "played.log"\n'
    Path("rig.toml").write_text('extends = "j1939_offline"\n' + body_bus)
    Path("in.csv").write_text("time,driver.throttle\n0,1\n1,1\n")
    run("run", "--vehicle", "truck", "--rig", "rig.toml", "--inputs", "in.csv", "--duration", 1, "--record", "bus.mcap",
        "--record-rate", 1000)
    run("export", "bus.mcap", "--candump", "bus.log", "--mdf", "bus.mf4", "--signals", "engine.speed")


def frames_in(log, bus):
    return [(each.timestamp, each.arbitration_id, each.is_extended_id, each.dlc, list(each.data), each.is_fd)
            for each in can.CanutilsLogReader(log) if each.channel == bus]


def test_python_can_reads_back_the_frames_that_were_played():
    record_two_buses()
    played, exported = frames_in("played.log", "any"), frames_in("bus.log", "body")
    assert len(played) == 5 and [each[1:] for each in exported] == [each[1:] for each in played]
    assert [each[0] for each in exported] == pytest.approx([each[0] for each in played], abs=0.0011)
    assert run("export", "bus.mcap", "--candump", "-").stdout == Path("bus.log").read_text()
    assert run_json("check", "bus.log")["files"][0]["kind"] == "candump"


def test_asammdf_reads_the_same_frames_and_decodes_them_on_the_signals_clock():
    record_two_buses()
    Path("eec1.dbc").write_text(EEC1)
    found = ask_checker("mdf", "read_mdf.py", "bus.mf4", "eec1.dbc")
    signals, *groups = found["groups"]
    assert [(group["bus"], group["name"]) for group in groups] == [
        ("truck", "CAN_DataFrame"), ("body", "CAN_DataFrame"), ("body", "CAN_RemoteFrame")
    ]
    frames = {"truck": [], "body": []}
    for group in groups:
        columns = {name.split(".")[-1]: channel["values"] for name, channel in group["channels"].items()}
        assert set(columns["Dir"]) == {group["bus"] == "truck"}
        for row, time in enumerate(group["time"]):
            cell = {"DataBytes": [], "EDL": 0, **{name: column[row] for name, column in columns.items()}}
            size = cell["DataLength"]
            frame = (round(time, 6), cell["ID"], cell["IDE"], size, cell["DataBytes"][:size], cell["EDL"])
            frames[group["bus"]].append(frame)
    assert len(frames["truck"]) > 200
    for bus, each in frames.items():
        assert sorted(each) == sorted(frames_in("bus.log", bus))

    (decoded,) = found["decoded"]
    speed_at = dict(zip(signals["time"], signals["channels"]["engine.speed"]["values"]))
    expected = [speed_at[time] * 30 / math.pi for time in decoded["time"]]
    assert len(expected) >= 50 and max(expected) > min(expected) + 300
    assert decoded["channels"]["EngineSpeed"]["values"] == pytest.approx(expected, abs=0.125)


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
