"""driveloop run from files: what ends it, what it reports, and what it refuses."""

import os
import socket
from pathlib import Path

import pytest

from support import read_csv, run, run_json

LAUNCH = "time,driver.selector,driver.throttle\n0,1,0\n1,1,0.5\n4,1,0.5\n"
CYCLE = "time [s],speed [m/s]\n0,0\n2,0\n12,8\n20,8\n"


@pytest.fixture(autouse=True)
def scripts(own_folder):
    Path("launch.csv").write_text(LAUNCH)
    Path("cycle.csv").write_text(CYCLE)


def test_the_report_agrees_with_the_signals():
    report = run_json("run", "--inputs", "launch.csv", "--csv", "out.csv", "--signals", "body.speed,body.x")
    out = read_csv("out.csv")
    assert list(out) == ["time", "body.speed", "body.x"]
    assert out["time"] == pytest.approx([row / 100 for row in range(401)])
    assert (report["version"], report["clock"], report["ended"]) == (1, "fast", "finished")
    assert report["valid"] and report["faults"] == [] and "timing" not in report
    assert report["simulated_time"] == pytest.approx(4)
    assert report["final_speed"] == out["body.speed"][-1] > 3
    assert report["top_speed"] == pytest.approx(max(out["body.speed"]), abs=0.05)
    assert report["distance"] == pytest.approx(out["body.x"][-1] - out["body.x"][0], rel=0.01)
    assert report["ports"]["csv"] == {"place": "out.csv", "rows": 401, "lost": 0}


@pytest.mark.parametrize("duration, seconds", [("1.5", 1.5), ("0.1 min", 6)])
def test_a_duration_cuts_the_inputs_short_or_outlasts_them(duration, seconds):
    report = run_json("run", "--inputs", "launch.csv", "--duration", duration)
    assert (report["ended"], report["simulated_time"]) == ("duration", pytest.approx(seconds))


@pytest.mark.parametrize("step", [0.0001, 0.005])
def test_the_step_and_the_csv_rate_are_obeyed(step):
    run("run", "--duration", 0.1, "--step", step, "--csv", "out.csv", "--csv-rate", 1 / step)
    assert read_csv("out.csv")["time"] == pytest.approx([row * step for row in range(round(0.1 / step) + 1)])


def test_csv_on_standard_output_is_csv_alone():
    result = run("run", "--duration", 0.02, "--csv", "-", "--signals", "gearbox.gear")
    assert result.stdout == "time,gearbox.gear\n0,0\n0.01,0\n0.02,0\n"
    assert "The run of car on flat ended" in result.stderr


def test_a_recording_keeps_the_signals_at_the_rate_asked_for():
    run("run", "--duration", 0.1, "--record", "drive.mcap", "--record-rate", "1 kHz")
    run("export", "drive.mcap", "--csv", "out.csv", "--csv-rate", 1000)
    assert read_csv("out.csv")["time"] == pytest.approx([row / 1000 for row in range(101)])
    assert "--record FILE" in run("run", "--duration", 1, "--record-rate", 10, status=2).stderr


@pytest.mark.parametrize("words, cause, remedy", [
    (["rnu", "--duration", 1], 'no command "rnu"', "Did you mean run?"),
    (["emulate", "cokpit"], 'no command "cokpit"', "Did you mean cockpit?"),
    (["run", "--vehicel=truck"], 'no flag "--vehicel"', "Did you mean --vehicle?"),
    (["run", "truck"], '"truck" is a shipped vehicle', "--vehicle truck"),
    ([], "no command is given", "replay, run"),
])
def test_a_mistyped_word_is_named_with_the_nearest(words, cause, remedy):
    message = run(*words, status=2).stderr
    assert cause in message and remedy in message


def test_a_cycle_that_begins_on_the_move_starts_at_its_speed_unless_told_otherwise():
    Path("cruise.csv").write_text("time,speed [km/h]\n0,72\n5,72\n")
    report = run_json("run", "--cycle", "cruise.csv", "--record", "drive.mcap")
    assert report["cycle"]["share_in_band"] == 1 and report["distance"] == pytest.approx(100, rel=0.01)
    run("replay", "drive.mcap")
    assert run_json("run", "--cycle", "cruise.csv", "--set", "start.speed=0")["cycle"]["greatest_error"] > 19


def test_throttle_with_no_gear_selected_is_remarked_on():
    Path("revving.csv").write_text("time,driver.throttle\n0,0.5\n1,0.5\n")
    assert "driver.selector" in run_json("run", "--inputs", "revving.csv")["notices"][0]
    assert run_json("run", "--inputs", "launch.csv")["notices"] == []


def test_steering_that_looks_like_degrees_is_remarked_on():
    Path("turn.csv").write_text("time,driver.steering\n0,0\n1,45\n")
    assert "[deg]" in run_json("run", "--inputs", "turn.csv")["notices"][0]


def test_bench_reports_the_best_of_its_runs_of_a_moving_vehicle():
    report = run_json("bench", "--vehicle", "truck", "--ticks", 3000, "--runs", 3)
    assert (report["kind"], report["name"], report["ticks"], len(report["runs_us"])) == ("bench", "truck", 3000, 3)
    assert report["tick_us"] == min(report["runs_us"]) > 0 and report["final_speed"] > 1
    assert "whole number" in run("bench", "--runs", 1.5, status=2).stderr


def test_inputs_steer_while_a_cycle_has_the_pedals():
    Path("steer.csv").write_text("time,driver.steering\n0,0\n5,0.5\n")
    report = run_json("run", "--cycle", "cycle.csv", "--inputs", "steer.csv", "--csv", "out.csv",
                      "--signals", "body.yaw_rate")
    assert report["simulated_time"] == pytest.approx(20)
    assert report["final_speed"] == pytest.approx(8, abs=0.3)
    assert report["cycle"]["share_in_band"] > 0.99
    assert read_csv("out.csv")["body.yaw_rate"][-1] > 0.05


def test_a_scenario_names_its_files_from_its_own_folder_and_flags_override_it():
    Path("tests").mkdir()
    Path("launch.csv").rename("tests/launch.csv")
    Path("tests/pull.toml").write_text(
        'kind = "scenario"\nvehicle = "truck"\n[run]\ninputs = "launch.csv"\nduration = "3 s"\nstep = "2 ms"\n'
    )
    report = run_json("run", "tests/pull.toml")
    same = run_json("run", "--vehicle", "truck", "--inputs", "tests/launch.csv", "--duration", 3, "--step", 0.002)
    assert report["distance"] == same["distance"] > 0
    assert run_json("run", "tests/pull.toml", "--duration", 1)["simulated_time"] == pytest.approx(1)


def test_the_report_names_what_ran_however_it_was_chosen():
    Path("laden.toml").write_text('kind = "vehicle"\nextends = "truck"\n')
    assert "laden on bumps" in run("run", "--duration", 1, "--set", "vehicle=laden.toml", "--ground", "bumps").stdout


def test_a_full_disk_makes_the_run_invalid():
    report = run_json("run", "--duration", 5, "--csv", "/dev/full", status=3)
    assert "No space left" in report["invalid_because"][0]


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([], ["no terminal", "--inputs", "--duration"]),
        (["--duration", "-1"], ["--duration"]),
        (["--duration", "3 kg"], ["--duration", "kg"]),
        (["--duration", 1, "--step", 0.01], ["--step"]),
        (["--duration", 1, "--clock", "realtim"], ["--clock", "realtime"]),
        (["--duration", 1, "--clock", "lockstep"], ["--clock", "--rig udp"]),
        (["--rig", "udp", "--clock", "fast"], ["--clock", "keep up"]),
        (["--rig", "keyboard"], ["keyboard.toml:", "not a terminal"]),
        (["--rig", "usb"], ["driveloop calibrate"]),
        (["--rig", "udp", "--set", "rig.usb.timeout=1"], ["two cockpits"]),
        (["--duration", 1, "--set", "rig.timing.priorty=3"], ["priority"]),
        (["--inputs", "absent.csv"], ["absent.csv"]),
        (["--inputs", "launch.csv", "--cycle", "cycle.csv"], ["launch.csv", "driver.throttle"]),
        (["--duration", 1, "--signals", "body.sped"], ["body.speed"]),
        (["--duration", 1, "--csv-rate", 0], ["--csv-rate"]),
    ],
)
def test_bad_input_is_explained_and_costs_no_earlier_output(arguments, words):
    for name in ("old.csv", "old.mcap"):
        Path(name).write_text("kept")
    result = run("run", *arguments, "--csv", "old.csv", "--record", "old.mcap", status=2)
    assert all(word in result.stderr for word in words), result.stderr
    assert Path("old.csv").read_text() == Path("old.mcap").read_text() == "kept"


def test_a_port_in_use_costs_no_earlier_output():
    Path("old.mcap").write_text("kept")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as holder:
        holder.bind(("127.0.0.1", 0))
        port = f"rig.udp.listen={holder.getsockname()[1]}"
        assert "in use" in run("run", "--rig", "udp", "--set", port, "--record", "old.mcap", status=2).stderr
    assert Path("old.mcap").read_text() == "kept"


@pytest.mark.parametrize(
    "csv, cause",
    [
        ("./launch.csv", "is an input"),
        ("link.csv", "is an input"),
        ("mine.toml", "is an input"),
        ("old.mcap", "two outputs"),
        ("absent/out.csv", "folder does not exist"),
        (".", "is a folder"),
    ],
)
def test_an_output_replaces_nothing_that_it_should_not(csv, cause):
    os.link("launch.csv", "link.csv")
    Path("mine.toml").write_text('kind = "vehicle"\nextends = "car"\n')
    Path("old.mcap").write_text("kept")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run("run", "--vehicle", "mine.toml", "--inputs", "launch.csv", "--record", "old.mcap", "--csv", csv,
                 status=2)
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_signals_without_a_file_are_refused():
    assert "--csv FILE" in run("run", "--duration", 1, "--signals", "body.speed", status=2).stderr
