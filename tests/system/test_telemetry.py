"""Telemetry from the real program, as a receiver on loopback gets it."""

import math
import os
import pty
import socket
import struct
import subprocess
import termios
from pathlib import Path

import pytest

from support import PATIENCE_S, PROGRAM, read_csv, run

PATIENT = ("--set", "rig.timing.stall=60", "--set", "rig.timing.max_lateness=60", "--set", "rig.timing.max_missed=1")


@pytest.fixture
def receiver():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(PATIENCE_S)
        yield listener


def stream(receiver, **keys):
    keys["to"] = receiver.getsockname()[1]
    return ("--rig", "telemetry", *PATIENT,
            *(word for key, value in keys.items() for word in ("--set", f"rig.telemetry.game.{key}={value}")))


def test_packets_hold_the_signals_of_their_time_and_the_run_ends_at_rest(start, receiver):
    Path("in.csv").write_text("time,driver.steering,driver.throttle,driver.selector\n0,0,0.3,1\n2,1,0.3,1\n")
    child = start("run", "--vehicle", "truck", "--inputs", "in.csv", "--set", "start.speed=15", "--csv", "log.csv",
                  "--signals", "body.*,engine.speed,gearbox.gear,wheel.2R.speed",
                  *stream(receiver, format="forza_dash", rate=20, filter="false"))
    packets = [receiver.recv(400) for _ in range(75)]
    assert "telemetry.game" in child.wait().stdout

    assert [struct.unpack_from("<I", packet, 4)[0] for packet in packets] == list(range(0, 3750, 50))
    row = {name: column[200] for name, column in read_csv("log.csv").items()}
    assert row["body.ay"] > 1
    body = [row[f"body.{name}"] for name in "ay az ax vy vz vx pitch_rate yaw_rate roll_rate".split()]
    signs = [-1, 1, 1, -1, 1, 1, 1, -1, -1]
    packet = packets[40]
    assert packet[16:56] == struct.pack("<10f", row["engine.speed"] * 30 / math.pi, *map(float.__mul__, body, signs))
    assert packet[112:116] == struct.pack("<f", row["wheel.2R.speed"])
    assert struct.unpack_from("<f", packet, 12)[0] == 600
    assert (len(packet), struct.unpack_from("<2i", packet, 224), packet[307]) == (311, (1, 6), row["gearbox.gear"])
    assert packets[-1][:4] + packets[-1][20:32] + packets[-1][44:56] == bytes(28)


def test_a_stalled_display_leaves_the_stream_on_its_grid(receiver):
    screen, line = pty.openpty()
    termios.tcflow(line, termios.TCOOFF)
    with subprocess.Popen([PROGRAM, "run", "--duration", "1", *stream(receiver)], stdin=subprocess.DEVNULL,
                          stdout=line, stderr=line, env={**os.environ, "TERM": "xterm"}) as child:
        try:
            times = [struct.unpack_from("<f", receiver.recv(400))[0] for _ in range(61)]
        finally:
            child.kill()
    os.close(screen)
    os.close(line)
    assert times == pytest.approx([index / 60 for index in range(61)], abs=1e-6)


@pytest.mark.parametrize("vehicle", ["tracked", "loader", "car_electric", "truck_8x8"])
def test_check_fits_the_stream_to_any_vehicle(vehicle):
    assert "264 bytes to 127.0.0.1:20777 at 60 Hz" in run("check", "telemetry", "--vehicle", vehicle).stdout


def test_a_rate_that_the_step_cannot_give_is_refused(receiver):
    error = run("run", "--duration", 1, "--step", "5 ms", *stream(receiver, rate=400), status=2).stderr
    assert "Lower its rate to 200 Hz" in error
