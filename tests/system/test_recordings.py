"""Recording, replay and export."""

import json
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from support import PATIENCE_S, PROGRAM, ROOT, read_csv, run, run_json, wait_until

CHECKER = ROOT / "tests/system/mcap_check"
DRIVE = """time,driver.selector,driver.throttle,driver.brake,driver.steering
0,1,0.7,0,0
6,1,0.7,0,0.3
6,1,0,0.5,0.3
20,1,0,0.5,0
"""


def record(*arguments):
    Path("drive.csv").write_text(DRIVE)
    run("run", "--inputs", "drive.csv", "--record", "drive.mcap", *arguments)
    Path("drive.csv").unlink()  # a recording needs no other file


def read_with_the_formats_own_reader(path):
    if not ((CHECKER / "node_modules/@mcap/core").exists() and shutil.which("node") and shutil.which("zstd")):
        pytest.skip(f"needs node, zstd, and `npm install` in {CHECKER}")
    return json.loads(subprocess.check_output(["node", CHECKER / "read.js", path], timeout=PATIENCE_S))


@pytest.mark.parametrize("setup", [(), ("--vehicle", "truck", "--ground", "demo", "--step", "0.7 ms")])
def test_a_run_replays_and_exports_what_it_logged(setup):
    record(*setup, "--csv", "logged.csv", "--signals", "*")
    assert "Identical, bit for bit" in run("replay", "drive.mcap").stdout
    run("export", "drive.mcap", "--csv", "exported.csv", "--signals", "*")
    assert Path("exported.csv").read_bytes() == Path("logged.csv").read_bytes()


@pytest.mark.parametrize("change", ["ground.friction=0.5", "vehicle.brakes.lag=0.2"])
def test_replay_names_the_tick_and_signals_at_which_two_full_logs_part(change):
    log = ("--duration", 7, "--csv-rate", 1000, "--signals", "*", "--csv")
    record("--set", change, *log, "changed.csv")
    record(*log, "usual.csv")
    usual, changed = (Path(name).read_text().splitlines() for name in ("usual.csv", "changed.csv"))
    line = next(line for line, (a, b) in enumerate(zip(usual, changed)) if a != b)
    columns = zip(*(row.split(",") for row in (usual[0], usual[line], changed[line])))
    cells = [(name, was, now) for name, was, now in columns if was != now]

    found = run_json("replay", "drive.mcap", "--set", change, status=1)["difference"]
    assert (found["tick"], found["signals"]) == (line - 1, [cell[0] for cell in cells])
    assert (found["recorded"], found["replayed"]) == (float(cells[0][1]), float(cells[0][2]))
    assert f"tick {line - 1} " in run("replay", "drive.mcap", "--set", change, status=1).stdout


def test_export_thins_rows_and_refuses_what_it_cannot_give():
    record()
    run("export", "drive.mcap", "--csv", "slow.csv", "--signals", "body.speed", "--csv-rate", "2 Hz")
    assert read_csv("slow.csv")["time"] == [row / 2 for row in range(41)]
    recording = Path("drive.mcap").read_bytes()
    for arguments, words in [
        (["--csv", "./drive.mcap"], "the recording itself"),
        (["--csv", "slow.csv", "--signals", "body.sped"], "body.speed"),
        (["--csv", "slow.csv", "--csv-rate", 1000], "at 100 Hz"),
    ]:
        assert words in run("export", "drive.mcap", *arguments, status=2).stderr
    assert Path("drive.mcap").read_bytes() == recording and len(read_csv("slow.csv")["time"]) == 41


def test_damaged_and_foreign_files_and_unknown_keys_are_refused():
    record()
    assert "friction" in run("replay", "drive.mcap", "--set", "ground.fricton=1", status=2).stderr
    data = bytearray(Path("drive.mcap").read_bytes())
    data[len(data) // 2] ^= 1
    Path("bad.mcap").write_bytes(data)
    Path("text.mcap").write_text(DRIVE)
    for name, words in [("bad.mcap", "damaged"), ("text.mcap", "not an MCAP"), ("absent.mcap", "No such")]:
        assert words in run("replay", name, status=2).stderr
        assert words in run("export", name, "--csv", "out.csv", status=2).stderr
        assert not Path("out.csv").exists()


def test_the_formats_own_reader_reads_and_seeks_a_recording():
    record("--csv", "logged.csv", "--signals", "*")
    found = read_with_the_formats_own_reader("drive.mcap")
    indexed = found["indexed"]
    assert found["stream"] == {"done": True, "messages": indexed["messages"]}
    assert sum(indexed["topics"].values()) == indexed["messages"] and indexed["chunks"] > 2
    assert (indexed["topics"]["/signals"], indexed["end"]) == (2001, 20e9)
    assert indexed["sought"] == [1e9, 1.01e9, 1.02e9]

    # As a viewer would: with nothing but the schema that the file carries. flatc prints 12 decimals.
    decode = "flatc --json --strict-json --raw-binary --root-type driveloop.schema.Sample schema.bfbs"
    subprocess.run([*decode.split(), "--", "sample.bin"], check=True, timeout=PATIENCE_S)
    last_row = [column[-1] for column in read_csv("logged.csv").values()]
    assert json.loads(Path("sample.json").read_text())["values"] == pytest.approx(last_row[1:], abs=1e-11)


def test_a_recording_survives_sigkill(start):
    simulator = start("run", "--clock", "realtime", "--duration", 600, "--record", "killed.mcap")

    def exported_rows():
        return run("export", "killed.mcap", "--csv", "-", status=None).stdout.count("\n")

    wait_until(lambda: exported_rows() > 100, "a second of the run to reach the disk")
    simulator.kill()
    replay = run_json("replay", "killed.mcap")
    assert replay["identical"] and replay["cut_short"] and replay["ticks"] > 500
    stream = read_with_the_formats_own_reader("killed.mcap")["stream"]
    assert stream["messages"] > 100 and not stream["done"]


@pytest.mark.parametrize("drive", [
    ["crash_junction", "--set", "rig.platform.cueing=predictive"],
    ["--vehicle", "offroad_4x4", "--ground", "soft_field", "--set", "start.speed=8", "--duration", 0.3],
    ["--vehicle", "tracked", "--ground", "hill_road", "--set", "start.speed=8", "--duration", 0.3],
])
def test_a_processor_without_avx_or_fused_arithmetic_replays_the_same_bits(drive):
    if not shutil.which("qemu-x86_64") or platform.machine() != "x86_64":
        pytest.skip("needs qemu-user, on x86-64")
    run("run", *drive, "--record", "drive.mcap")
    replay = ["qemu-x86_64", "-cpu", "core2duo", PROGRAM, "replay", "drive.mcap", "--json"]
    assert json.loads(subprocess.run(replay, capture_output=True, timeout=PATIENCE_S, check=True).stdout)["identical"]
