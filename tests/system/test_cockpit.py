"""The real program with SDL's virtual joysticks preloaded into it, and with a keyboard on a terminal."""

import json
import os
import pty
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from support import PATIENCE_S, PROGRAM, read_csv, run, run_json, wait_until

WHEEL = f"plug Wheel {0x046d} {0xc24f} 2 4"
PEDALS = f"plug Pedals {0x30b7} {0x1001} 3 0"
RELEASED = ("axis Pedals 0 32767", "axis Pedals 1 32767")
NOT_ARMED, NOT_RELEASED = 1, 5

RIG = """kind = "rig"
timing.stall = "60 s"
[usb]
timeout = "60 s"
devices.wheel.id = "046d:c24f"
devices.pedals.id = "30b7:1001"
motor = { peak_torque = "8 Nm", positive_turns = "left" }
[usb.controls]
rim = { signal = "driver.steering", type = "wheel", device = "wheel", axis = 0, lock_to_lock = "900 deg" }
arm = { signal = "safety.arm", type = "push", device = "wheel", button = 0 }
drive = { signal = "driver.selector", type = "set", device = "wheel", button = 1, value = 1 }
[usb.controls.throttle]
signal = "driver.throttle"
type = "pedal"
device = "pedals"
axis = 0
released = 32767
pressed = -32768
"""
LOG = ("--csv", "log.csv", "--signals", "safety.*,driver.*,body.speed,body.yaw_rate,steering.torque,motion.roll")


@pytest.fixture
def joysticks(monkeypatch):
    """joysticks("axis Pedals 0 100") works the devices of every program that the test starts."""
    script = Path("joysticks.txt").resolve()
    script.touch()
    monkeypatch.setenv("LD_PRELOAD", str(PROGRAM.parent / "libvirtual_joysticks.so"))
    monkeypatch.setenv("VIRTUAL_JOYSTICKS", str(script))

    def work(*lines):
        with script.open("a") as file:
            file.write("".join(line + "\n" for line in lines))

    return work


@pytest.fixture
def terminal():
    """Runs the program with a terminal as its input. Gives the process, a way to type, and the terminal."""
    keys, line = pty.openpty()
    children = []

    def start(*arguments):
        command = [PROGRAM, *arguments]
        children.append(subprocess.Popen(command, stdin=line, stdout=subprocess.PIPE, text=True))
        wait_until(latest, "the run to begin")
        return children[-1]

    yield start, lambda text: os.write(keys, text), line
    for child in children:
        child.kill()
        child.communicate()
    os.close(keys)
    os.close(line)


def latest():
    """The last whole row of a log that is still being written."""
    lines = Path("log.csv").read_text().split("\n")[:-1] if Path("log.csv").exists() else []
    return dict(zip(lines[0].split(","), map(float, lines[-1].split(",")))) if len(lines) > 1 else {}


def wait_for(name, holds):
    wait_until(lambda: (row := latest()) and holds(row[name]), f"{name} to change")


def ours(report):
    """Leaves out any real controller that this computer has."""
    return {device["name"]: device for device in report["devices"] if not device["path"]}


def test_devices_lists_what_is_attached(joysticks):
    assert ours(run_json("devices")) == {}
    joysticks(WHEEL, PEDALS, "axis Pedals 2 -123", "button Wheel 3 1")
    found = ours(run_json("devices"))
    assert (found["Pedals"]["id"], found["Pedals"]["axes"]) == ("30b7:1001", [0, 0, -123])
    assert (found["Wheel"]["buttons"], found["Wheel"]["buttons_down"]) == (4, [3])
    text = run("devices").stdout
    assert "046d:c24f  Wheel\n    2 axes, 4 buttons, no force feedback" in text
    assert "ID_INPUT_JOYSTICK" in text


def test_watching_shows_live_values_and_hot_plugging(joysticks, start):
    joysticks(WHEEL)
    child = start("devices", "--watch")
    child.wait_for_output("Wheel")
    joysticks(PEDALS, "axis Pedals 1 4321")
    child.wait_for_output("1: 4321")
    child.send(signal.SIGINT)
    child.wait()


def test_a_missing_device_is_refused_before_anything_is_written(joysticks):
    joysticks(WHEEL)
    Path("rig.toml").write_text(RIG)
    error = run("run", "--rig", "rig.toml", *LOG, status=2).stderr
    assert 'rig.toml:6: the device "pedals" (30b7:1001) is missing; attached: ' in error
    assert 'ATTRS{idVendor}=="30b7"' in error
    assert not Path("log.csv").exists()


def test_an_uncalibrated_cockpit_says_what_to_do():
    assert "run driveloop calibrate" in run("run", "--rig", "usb", status=2).stderr


def test_joysticks_drive_feel_the_road_and_come_to_rest_when_unplugged(joysticks, start, monkeypatch):
    monkeypatch.setenv("VIRTUAL_MOTOR", "motor.txt")
    Path("rig.toml").write_text(RIG)
    joysticks(WHEEL, PEDALS)
    child = start("run", "--rig", "rig.toml", "--json", *LOG)
    wait_for("safety.fault", lambda fault: fault == NOT_RELEASED)
    assert latest()["driver.throttle"] == 0

    joysticks(*RELEASED)
    wait_for("safety.trip", lambda trip: trip == 0)
    joysticks("button Wheel 0 1")
    wait_for("safety.fault", lambda fault: fault == 0)
    joysticks("button Wheel 1 1", "axis Pedals 0 -10000", "axis Wheel 0 -8000")
    wait_for("body.speed", lambda speed: speed > 6)
    assert latest()["body.yaw_rate"] > 0.1

    joysticks("unplug Pedals")
    wait_for("safety.at_rest", lambda at_rest: at_rest == 1)
    row = latest()
    assert [row[name] for name in ("driver.throttle", "steering.torque", "motion.roll")] == pytest.approx([0] * 3)
    child.send(signal.SIGINT)
    report = json.loads(child.wait(status=3).stdout)
    assert [fault["name"] for fault in report["faults"]] == ["pedal_not_released", "device_unplugged"]

    # SDL_haptic.h: SDL_HAPTIC_CONSTANT is 1 and SDL_HAPTIC_STEERING_AXIS is 3.
    calls = Path("motor.txt").read_text().splitlines()
    assert calls[:4] == ["gain 100", "autocentre 0", "new 1 3 1000 0", "run 1"]
    levels = [int(call.split()[-1]) for call in calls if call.startswith("update 1 3 1000 ")]
    assert sum(levels) < 0, "in a left turn the road pulls the rim right"
    assert max(map(abs, levels)) <= 32767 * 5 / 8 + 1
    assert (levels[-1], calls[-1]) == (0, "close")


def calibrate(joysticks, *options):
    """Answers the guide as a person with a wheel and two pedals would."""
    turns = [("axis Wheel 0 -32768", ""), ("axis Wheel 0 32767", ""), ("axis Wheel 0 0", ""), (None, "540"),
             ("axis Pedals 0 -32768", ""), (RELEASED[0], ""), ("axis Pedals 1 -32768", ""), (RELEASED[1], ""),
             (None, "s"), (None, "s"), (None, "k"), (None, "s"), (None, "s")]
    command = [PROGRAM, "calibrate", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as guide:
        for movement, reply in turns:
            shown = b""
            while not shown.endswith(b"\n> "):
                letter = guide.stdout.read(1)
                assert letter, shown
                shown += letter
            joysticks(*filter(None, [movement]))
            guide.stdin.write(reply.encode() + b"\n")
            guide.stdin.flush()
        assert b"Stored" in guide.communicate(timeout=PATIENCE_S)[0]
    assert guide.returncode == 0


def test_a_stored_calibration_drives_with_the_keyboard_as_its_switches(joysticks, terminal):
    joysticks(WHEEL, PEDALS)
    calibrate(joysticks)
    stored = Path("user_settings/driveloop/calibration.toml")
    assert list(stored.parent.iterdir()) == [stored]
    assert "3 controls" in run("check", stored).stdout

    start, press, _ = terminal
    child = start("run", "--rig", "usb", "--set", "rig.usb.timeout=60", *LOG)
    assert latest()["safety.fault"] == NOT_ARMED
    press(b"\nd")
    wait_for("safety.fault", lambda fault: fault == 0)
    joysticks("axis Pedals 0 -32768", "axis Wheel 0 -16384")
    wait_for("body.speed", lambda speed: speed > 1)
    # A quarter of 540°. After arming, the road wheels take a moment to catch up with the rim.
    wait_for("driver.steering", lambda angle: angle == pytest.approx(2.35619, abs=1e-5))
    press(b"q")
    assert child.wait(PATIENCE_S) == 0

    joysticks("unplug Pedals")
    error = run("run", "--rig", "usb", status=2).stderr
    assert "usb.toml:" in error and "calibration.toml:" in error and '"pedals"' in error


def test_calibrating_loses_neither_the_old_calibration_nor_another_file(joysticks):
    joysticks(WHEEL, PEDALS)
    calibrate(joysticks, "--output", "cab/left seat.toml")
    before = Path("cab/left seat.toml").read_text()
    assert "nothing was stored" in run("calibrate", "-o", "cab/left seat.toml", stdin="\n", status=2).stderr
    assert Path("cab/left seat.toml").read_text() == before

    Path("rig.toml").write_text(RIG)
    assert "not replaced" in run("calibrate", "-o", "rig.toml", status=2).stderr
    assert "not an ordinary file" in run("calibrate", "-o", "cab", status=2).stderr
    assert Path("rig.toml").read_text() == RIG


@pytest.mark.parametrize("vehicle", ["car", "truck"])
def test_the_keyboard_drives_steers_and_stops_and_a_signal_gives_the_terminal_back(terminal, vehicle):
    start, press, line = terminal
    before = termios.tcgetattr(line)
    child = start("run", "--rig", "keyboard", "--vehicle", vehicle, *LOG)
    press(b"d" + b"\x1b[A" * 10)
    wait_for("body.speed", lambda speed: speed > 3)
    wait_until(lambda: press(b"\x1b[C") and latest()["body.yaw_rate"] < -0.1, "a right turn")
    press(b" ")
    wait_for("body.speed", lambda speed: speed < 0.05)
    child.send_signal(signal.SIGTERM)
    assert child.wait(PATIENCE_S) == 0
    assert termios.tcgetattr(line) == before
    assert max(read_csv("log.csv")["driver.throttle"]) == 1
