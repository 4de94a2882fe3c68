"""Settings and CSV files through the real program: check, new, signals, bench, and run's files."""

import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, read_csv, reference_data, run, run_json

SHIPPED = sorted(path for path in (ROOT / "config").glob("*/*.toml") if path.parent.name != "templates")


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def log_of(*arguments):
    run("run", *arguments, "--csv", "log.csv")
    return read_csv("log.csv")


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_file_passes_by_name_and_without_its_kind(path):
    kind = path.parent.name.removesuffix("s")
    write("plain.txt", re.sub(r"(?m)^kind = .*", "", path.read_text()).replace('"../', f'"{path.parent}/../'))
    names = [path.stem, path] + ([] if kind == "scenario" else ["plain.txt"])
    assert [file["kind"] for file in run_json("check", *names)["files"]] == [kind] * len(names)


@pytest.mark.parametrize(
    "text, words",
    [
        ('[body]\nmass = "1200 m"', ["length", "kg"]),
        ("[body]\nmas = 1200", ["unknown key", "body.mass?"]),
        ("[body]\ninertia = [100, 200, 900]", ["inertia"]),
        ("[body]\nmass = 1200 kg", ['mass = "1200 kg"']),
        ("[steering]\nlock = 540", ["ambiguous", "540 deg"]),
        ('[engine]\nfull_load = [["rpm", "Nm"], [700, 99], [7000, 9], [3000, 99]]', ["not sorted", "Sort"]),
        ('[shifts]\ndown = "2900 rpm"', ["hunt"]),
        ("\n[[axle]]\nx = 0", ["[axle.1]"]),
    ],
)
def test_a_bad_vehicle_is_refused_before_anything_is_written(text, words):
    write("bad.toml", f'extends = "car"\n{text}\n')
    write("kept.csv", "earlier results")
    for command in (["check"], ["run", "--duration", 1, "--csv", "kept.csv", "--vehicle"]):
        message = run(*command, "bad.toml", status=2).stderr
        assert re.search(r"bad\.toml:3: .+\n    \S", message), message
        assert all(word in message for word in words), message
    assert Path("kept.csv").read_text() == "earlier results"


def test_check_reports_every_problem_of_every_file():
    write("bad.toml", 'extends = "flat"\nfriction = -1\ngrade = "3 kg"\nslope = 1\n')
    report = run_json("check", "bad.toml", "absent.csv", "car", status=2)
    assert [(file["kind"], file["ok"]) for file in report["files"]] == [
        ("ground", False),
        ("", False),
        ("vehicle", True),
    ]
    assert [problem["line"] for problem in report["files"][0]["problems"]] == [2, 3, 4]


def test_check_finds_what_only_the_vehicle_can_tell():
    write("rig.toml", '[udp.send.base]\nto = "127.0.0.1:9"\nsignals = ["motion.surg"]\n')
    write("drive/inputs.csv", "time,driver.trottle\n0,1\n")
    write("drive/scenario.toml", '[run]\ninputs = "inputs.csv"\n')
    message = run("check", "rig.toml", "drive/scenario.toml", status=2).stderr
    assert re.search(r"rig.toml:3: .*\n.*motion.surge\?", message)
    assert re.search(r"drive/inputs.csv:1: .*\n.*driver.throttle\?", message)


def test_check_tells_tables_and_recordings_by_content():
    write("engine.dat", "engine speed [1/min],torque [Nm]\n600,478\n800,666\n")
    run("run", "--duration", 0.1, "--record", "drive.bin")
    files = run_json("check", "engine.dat", "drive.bin")["files"]
    assert [file["kind"] for file in files] == ["table", "recording"]
    assert "600 rpm to 800 rpm" in files[0]["summary"]


def test_check_reads_vecto_files_by_their_endings():
    write("engine.VFLD", "n,Mfull,Mdrag\n600,478,-35\n800,666,-43\n")
    assert "engine speed 600 to 800 rpm" in run("check", "engine.VFLD").stdout
    write("short.vfld", "engine speed,torque\n600,478\n800,666\n")
    assert "motoring torque" in run("check", "short.vfld", status=2).stderr


def test_check_measures_a_cycle():
    write("cycle.csv", "t;v [km/h]\n0;0\n10;72\n55;72\n")
    assert "55 s, 1.000 km, up to 72.0 km/h" in run("check", "cycle.csv").stdout


def test_check_agrees_with_the_published_length_of_the_udds():
    # The EPA gives 1369 s and 7.45 miles.
    summary = run("check", reference_data("drivetrain/cycles/udds.csv")).stdout
    found = re.search(r"1369 s, ([\d.]+) km", summary)
    assert float(found[1]) / 1.609344 == pytest.approx(7.45, abs=0.005)


@pytest.mark.parametrize("kind", ["vehicle", "ground", "rig", "scenario", "inputs", "cycle"])
def test_a_new_file_is_commented_passes_and_is_never_overwritten_unasked(kind):
    run("new", kind, "made")
    assert "# " in Path("made").read_text()
    assert run_json("check", "made")["files"][0]["kind"] == kind
    if kind != "rig":
        run("run", *(["made"] if kind == "scenario" else [f"--{kind}", "made", "--duration", 1]))
    write("made", "my work")
    assert "--force" in run("new", kind, "made", status=2).stderr
    assert Path("made").read_text() == "my work"
    run("new", kind, "made", "--force")
    assert Path("made").read_text() == run("new", kind).stdout


@pytest.mark.parametrize("kind, shipped", [("rig", "abs_ecu"), ("lesson", "lessons/hill_start")])
def test_a_copy_finds_the_files_that_its_original_names(kind, shipped):
    run("new", kind, "copy.toml", "--from", shipped)
    copy, original = run_json("check", "copy.toml", shipped)["files"]
    assert copy["summary"] == original["summary"]


def test_keys_lists_what_a_file_may_have_even_if_it_is_wrong():
    keys = run_json("check", "--keys", write("v.toml", 'extends = "truck"\nbody.mas = 1'), status=2)["files"][0]["keys"]
    assert (keys["body.mass"], keys["body.cg"], keys["abs.enabled"]) == ("kg", "list of m", "switch")
    assert keys["brakes.type"] == "one of hydraulic, air" and "body.mas" not in keys and "start.speed" not in keys
    assert "\n    udp.timeout: s\n" in run("check", "--keys", "udp").stdout


def test_the_keys_that_the_new_rig_leaves_commented_are_real():
    text = re.sub(r"(?m)^# (\[|\w+ = )", r"\1", run("new", "rig").stdout)
    text = text.replace("cockpit = true", "cockpit = false").replace("192.168.1.20", "127.0.0.1")
    write("chassis.dbc", 'BO_ 1 WheelSpeeds: 8 Bench\n SG_ FrontLeft : 0|16@1+ (0.01,0) [0|600] "rad/s" Ecu\n'
                         'BO_ 2 Valves: 8 Ecu\n SG_ InletFrontLeft : 0|1@1+ (1,0) [0|1] "" Bench\n')
    assert "USB" in run("check", write("rig.toml", text)).stdout


def test_signals_lists_exactly_what_a_log_can_hold():
    signals = {signal["name"]: signal for signal in run_json("signals", "--vehicle", "truck")["signals"]}
    assert ["time", *signals] == list(log_of("--vehicle", "truck", "--duration", 0.01, "--signals", "*"))
    assert all(signal["unit"] and signal["meaning"] for signal in signals.values())
    assert [signals["driver.throttle"][key] for key in ("input", "low", "high")] == [True, 0, 1]
    assert re.search(r"(?m)^engine\.speed +out +rad/s +\w", run("signals").stdout)


def test_inputs_give_the_same_run_however_they_were_saved():
    write("plain.csv", "time,driver.selector,driver.throttle\n0,1,0\n2,1,0.5\n")
    spreadsheet = "Los, März;;\r\n\r\nTIME;Driver.Selector;DRIVER.THROTTLE\r\n0;1;0\r\n;;\r\n2,0;1;0,5\r\n"
    plain = log_of("--inputs", "plain.csv")
    assert plain["time"] == [row / 100 for row in range(201)]
    assert plain["driver.throttle"] == pytest.approx([time / 4 for time in plain["time"]], abs=1e-12)
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert log_of("--inputs", write("saved.csv", spreadsheet, encoding)) == plain


def test_a_log_of_the_inputs_can_be_played():
    run("new", "inputs", "first.csv")
    run("run", "--inputs", "first.csv", "--csv", "again.csv", "--signals", "driver.*")
    assert log_of("--inputs", "again.csv", "--signals", "driver.*") == read_csv("again.csv")


def test_set_overrides_the_scenario_and_takes_units():
    write("scenario.toml", '[start]\nspeed = "10 km/h"\n[run]\nduration = "10 ms"\n')
    log = log_of("scenario.toml", "--set", "start.speed=72 km/h", "--set", "start.heading=37 deg")
    assert log["body.speed"][0] == pytest.approx(20, rel=1e-3)
    assert log["body.yaw"][0] == pytest.approx(math.radians(37), abs=1e-3)
    refused = run("run", "scenario.toml", "--set", "abs.enabled=false", status=2)
    assert "vehicle.abs.enabled?" in refused.stderr


def test_a_recording_replays_after_its_files_are_gone():
    write("mine/load.csv", "Speed (rpm);Torque (Nm)\n700;120,5\n3500;210\n6500;160\n")
    write("mine/car.toml", 'extends = "car"\n[engine]\nfull_load = "load.csv"\n')
    write("mine/go.csv", "time,driver.selector,driver.throttle\n0,1,1\n2,1,1\n")
    run("run", "--vehicle", "mine/car.toml", "--inputs", "mine/go.csv", "--record", "drive.mcap")
    shutil.rmtree("mine")
    run("replay", "drive.mcap")


def test_an_installed_program_finds_its_shipped_files():
    subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", "prefix"], check=True)
    Path("prefix/share/driveloop/vehicles/truck.toml").rename("prefix/share/driveloop/vehicles/lorry.toml")
    result = subprocess.run(["prefix/bin/driveloop", "check", "lorry"], capture_output=True, text=True)
    assert "lorry: vehicle, ok" in result.stdout, result.stderr


def test_bench_times_a_moving_vehicle_and_keeps_the_best_run():
    report = run_json("bench", "--vehicle", "truck", "--ticks", 5000)
    assert len(report["runs_us"]) == 5
    assert report["tick_us"] == min(report["runs_us"]) > 0
    assert report["final_speed"] > 1


def test_bench_times_a_scenario_to_its_end_and_a_rewind():
    ran = run_json("run", "crash_barrier")
    report = run_json("bench", "crash_barrier", "--runs", 1, "--spread", "--rewind")
    assert report["ticks"] * report["step"] == pytest.approx(ran["simulated_time"])
    assert 0 < report["spread_us"]["mean"] < report["spread_us"]["greatest"] and report["rewind_us"] > 0


def test_the_ratio_takes_turns_and_sets_the_best_runs_against_each_other():
    sides = [("bullet_yardstick", "step_us", "6 5 4 7 8"), ("driveloop", "tick_us", "9 6 9 7 9 9")]
    rest = '"wheels_on_ground": 4, "final_speed": 20, "spread_us": {"mean": 5, "p99_9": 8}'
    for name, key, times in sides:
        report = f'{{"{key}": %s, {rest}}}'
        script = f"#!/bin/sh\necho {name} >>turns\nset -- - {times}\nshift $(grep -c {name} turns)\n"
        Path(write(name, script + f"printf '{report}' $1\n")).chmod(0o755)
    command = [sys.executable, ROOT / "tools/yardstick/ratio.py", ".", "car"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "1.50× Bullet" in printed
    assert "1.60× the mean" in printed
    assert Path("turns").read_text().split() == ["bullet_yardstick", "driveloop"] * 5 + ["driveloop"]


def test_new_leaves_the_names_in_comments_alone():
    run("new", "scenario", "mine.toml")
    assert '# inputs = "inputs.csv"' in Path("mine.toml").read_text(encoding="utf-8")
