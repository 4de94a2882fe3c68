"""Paced runs: the clocks, the timing report, signals, the terminal, doctor and the demo."""

import contextlib
import json
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest

from support import PROGRAM, read_csv, run, run_json, wait_until

# Limits that no busy host reaches, for the tests that are not about them.
PATIENT = ["--set", "rig.timing.max_lateness=60 s", "--set", "rig.timing.stall=60 s"]
LINK = ["--rig", "udp", "--set", "rig.udp.listen=0", "--set", "rig.udp.timeout=60 s"]
BEND = "time,driver.selector,driver.throttle,driver.steering\n0,1,0.4,0.5\n600,1,0.4,0.5\n"


def assert_in_order(spread):
    assert 0 <= spread["median"] <= spread["p99"] <= spread["p99_9"] <= spread["greatest"]


def pause(child, seconds):
    child.send(signal.SIGSTOP)
    time.sleep(seconds)
    child.send(signal.SIGCONT)


def child_of(parent):
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == parent:
                return int(stat.parent.name)
    raise AssertionError(f"process {parent} has no child")


def drive_a_while(child):
    """Waits until the dashboard's plain lines show about a second of simulated time."""

    def driven():
        assert child.process.poll() is None, child.stdout + child.stderr
        return any(float(shown) >= 0.9 for shown in re.findall(r"^ *([\d.]+) s ", child.stderr, re.M))

    wait_until(driven, "a second of the run")


def test_real_time_takes_its_time_and_gives_the_same_bits_as_fast():
    Path("bend.csv").write_text(BEND)
    drive = ["run", "--inputs", "bend.csv", "--duration", 1, "--signals", "*"]
    run(*drive, "--csv", "fast.csv")
    report = run_json(*drive, "--csv", "paced.csv", "--clock", "realtime", *PATIENT)
    assert Path("paced.csv").read_bytes() == Path("fast.csv").read_bytes()
    assert report["wall_time"] >= 1
    timing = report["timing"]
    assert (timing["ticks"], timing["period"]) == (1000, 0.001)
    assert_in_order(timing["lateness"])
    assert_in_order(timing["work"])
    assert timing["work"]["median"] > 0
    answered = timing["granted"] + [refusal["name"] for refusal in timing["refused"]]
    assert {"priority", "memory_lock", "timer_slack"} <= set(answered)


@pytest.mark.parametrize(
    "limit, status", [("stall=5 ms", 0), ("max_lateness=200 ms", 3), ("max_missed=1 %", 3)]
)
def test_a_paused_run_catches_up_and_the_rig_says_if_it_is_valid(start, limit, status):
    child = start("run", "--clock", "realtime", "--duration", 600, "--json", *PATIENT, "--set", f"rig.timing.{limit}")
    child.wait_for_output("km/h")
    pause(child, 0.5)
    drive_a_while(child)
    child.send(signal.SIGTERM)
    report = json.loads(child.wait(status).stdout)
    assert report["faults"] == []
    assert report["timing"]["lateness"]["greatest"] > 0.4
    assert report["timing"]["misses"]["host"] > 300 and report["timing"]["caught_up"] > 300
    assert [limit.split("=")[0] in reason for reason in report["invalid_because"]] == [True] * (status == 3)


def test_a_stall_with_hardware_latches_a_fault(start):
    child = start("run", *LINK, "--set", "rig.udp.cockpit=false", "--duration", 600)
    child.wait_for_output("km/h")
    pause(child, 0.5)
    child.wait_for_output("FAULT: the loop stalled")
    child.send(signal.SIGTERM)
    assert re.search(r"loop_stalled at [\d.]+ s", child.wait(3).stdout)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT])
def test_a_signal_brings_hardware_smoothly_to_rest(start, number):
    Path("bend.csv").write_text(BEND)
    child = start("run", *LINK, "--set", "rig.udp.cockpit=false", "--inputs", "bend.csv", "--set", "start.speed=15",
                  "--csv", "out.csv", "--csv-rate", 1000, "--json", *PATIENT,
                  "--signals", "safety.fault,driver.throttle,steering.torque,motion.roll")
    drive_a_while(child)
    child.send(number)
    child.send(number)
    report = json.loads(child.wait().stdout)
    assert (report["ended"], report["faults"]) == ("signal", [])
    out = read_csv("out.csv")
    end = out["safety.fault"].index(8) - 1
    for name in ("driver.throttle", "steering.torque", "motion.roll"):
        ramp = out[name][end:]
        assert abs(ramp[0]) > 1e-3 and abs(ramp[-1]) < 1e-6
        assert max(abs(after - before) for before, after in zip(ramp, ramp[1:])) < 0.2 * abs(ramp[0]), name


def test_a_signal_ends_a_fast_run_with_its_files_whole(start):
    child = start("run", "--duration", "1000 h", "--csv", "out.csv", "--record", "out.mcap", "--json")
    wait_until(lambda: Path("out.csv").exists() and Path("out.csv").stat().st_size > 1000, "rows")
    child.send(signal.SIGINT)
    report = json.loads(child.wait().stdout)
    assert report["ended"] == "signal"
    assert read_csv("out.csv")["time"][-1] == pytest.approx(report["simulated_time"], abs=0.011)
    run("replay", "out.mcap")


def test_lockstep_stands_still_without_a_peer_and_follows_one(start):
    Path("bend.csv").write_text(BEND.replace("600", "2"))
    child = start("run", *LINK, "--clock", "lockstep", "--json")
    child.wait_for_output("km/h")
    time.sleep(0.5)
    run("emulate", "cockpit", "--to", re.search(r"Listening on (\S+)", child.stderr)[1], "--inputs", "bend.csv")
    report = json.loads(child.wait().stdout)
    assert report["simulated_time"] - report["wind_down_time"] == pytest.approx(2, abs=0.1)
    assert report["top_speed"] > 1 and "lateness" not in report["timing"]


def test_a_refusal_is_reported_and_strict_will_not_run():
    absent_cpu = ["run", "--clock", "realtime", "--duration", 0.05, "--set", "rig.timing.cpu=1023", *PATIENT]
    assert re.search(r"refused +affinity to CPU 1023.*\n.*rig.timing.cpu", run(*absent_cpu).stdout)
    assert "refused affinity" in run(*absent_cpu, "--strict", "--csv", "out.csv", status=2).stderr
    assert not Path("out.csv").exists()
    modest = ["--set", "rig.timing.priority=0", "--set", "rig.timing.lock_memory=false"]
    assert run_json(*absent_cpu[:5], *PATIENT, *modest, "--strict")["timing"]["refused"] == []


class Terminal:
    """The program on a pseudo-terminal."""

    def __init__(self, *arguments):
        self.keys, self.line = pty.openpty()
        self.modes = termios.tcgetattr(self.line)
        self.shown = b""
        self.process = subprocess.Popen(
            [PROGRAM, *arguments], stdin=self.line, stdout=self.line, stderr=self.line,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"},
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keys)
        os.close(self.line)

    def expect(self, pattern):
        def shown():
            while select.select([self.keys], [], [], 0)[0]:
                self.shown += os.read(self.keys, 65536)
            return re.search(pattern, self.shown.decode(errors="replace"), re.S)

        wait_until(shown, pattern)


def test_on_a_terminal_the_keyboard_drives_and_the_terminal_is_given_back():
    with Terminal("run", "--vehicle", "truck", *PATIENT) as terminal:
        terminal.expect("truck on flat.*axle 2.*q quit")
        os.write(terminal.keys, b"d" + b"\033[A" * 10)
        terminal.expect(r"Speed +[3-9]\.\d km/h[^\033]*Gear +D")
        os.write(terminal.keys, b"q")
        terminal.expect(r"\033\[\?25h\033\[\?1049l.*Timing of \d+ ticks.*refused")
        assert terminal.process.wait() == 0
        assert termios.tcgetattr(terminal.line) == terminal.modes


@pytest.mark.optimised
def test_a_long_fast_run_shows_progress_on_a_terminal_only():
    with Terminal("run", "--duration", "1000 h") as terminal:
        terminal.expect(r"\r +0 %: \d+ of 3600000 s")
    assert run("run", "--duration", 600).stderr == ""


def test_doctor_measures_the_host_and_advises():
    report = run_json("doctor", "--duration", 0.3, "--step", "2 ms")
    assert (report["version"], report["timing"]["ticks"]) == (1, 150)
    assert_in_order(report["timing"]["lateness"])
    assert report["timing"]["lateness"]["greatest"] > 0
    checks = report["checks"]
    assert (checks["preemption"]["verdict"] == "good") == ("PREEMPT_RT" in os.uname().version)
    text = run("doctor", "--duration", 0.01).stdout
    for name, check in checks.items():
        assert f"{name}: {check['found']}" in text and check["advice"] in text
        assert (check["advice"] == "") == (check["verdict"] == "good")
    assert "--duration" in run("doctor", "--duration", 0, status=2).stderr


@pytest.mark.optimised
def test_the_demo_drives_the_truck_and_its_recording_replays():
    Path("demo.mcap").write_text("kept")
    result = run("demo", *PATIENT, "--set", "rig.udp.timeout=60 s")
    assert all(re.search(shown, result.stderr) for shown in ("lock-up", "retarder", "D[3-6]", "ABS"))
    for words in ("Timing of", "replay demo-2.mcap", "run --vehicle truck"):
        assert words in result.stdout
    assert Path("demo.mcap").read_text() == "kept"
    run("replay", "demo-2.mcap")


@pytest.mark.parametrize("victim, number, status", [("demo", signal.SIGINT, 0), ("cockpit", signal.SIGKILL, 3)])
def test_the_demo_ends_with_either_of_its_processes(start, victim, number, status):
    demo = start("demo", *PATIENT, "--set", "rig.udp.timeout=60 s")
    drive_a_while(demo)
    cockpit = child_of(demo.process.pid)
    os.kill(cockpit if victim == "cockpit" else demo.process.pid, number)
    assert ("the emulated cockpit failed" in demo.wait(status).stdout) == (victim == "cockpit")
    assert not Path(f"/proc/{cockpit}").exists()
