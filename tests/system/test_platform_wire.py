"""The drivers against bases played here with `struct`, and the emulator against a host played likewise."""

import binascii
import fcntl
import json
import math
import os
import pty
import signal
import socket
import struct
from pathlib import Path

import pytest

from platform_support import Rehearsal
from support import PATIENCE_S, free_port, read_csv, run, wait_until

PATIENT = ["timing.priority=0", "timing.lock_memory=false", "timing.stall=60", "timing.max_lateness=600",
           "timing.max_missed=1", "platform.base.timeout=60", "platform.base.wait=60", "platform.base.quiet_time=0"]


def flags(*settings):
    return [word for setting in [*PATIENT, *settings] for word in ("--set", "rig." + setting)]


@pytest.fixture
def sockets():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as own, socket.socket(type=socket.SOCK_DGRAM) as other:
        for each in (own, other):
            each.bind(("127.0.0.1", 0))
            each.settimeout(PATIENCE_S)
        yield own, other


def mbe_reply(count, state=1, roll=0.0):
    return struct.pack(">10I6fI", 52, count, 0, 200, 1000 << 16 | state, 2, 0, 0, 0, 1, roll, 0, 0, 0, 0, 0, 0)


def test_malformed_late_and_foreign_replies_are_counted_and_never_followed(start, sockets):
    base, stranger = sockets
    child = start("run", "--rig", "moog_mbe", "--duration", 600, "--json", "--csv", "log.csv", "--signals",
                  "platform.*", *flags(f"platform.base.to=127.0.0.1:{base.getsockname()[1]}", "platform.base.rate=100"))
    first, host = base.recvfrom(100)
    assert first == struct.pack(">6I6fI", 36, 1, 0, 100, 2, 100 << 16 | 0x40, 0, 0, 0, 0, 0, -0.22, 0)
    base.sendto(mbe_reply(100), host)
    child.wait_for_output("Platform parked")
    for count in range(101, 121):
        base.recvfrom(100)
        base.sendto(mbe_reply(count), host)
        base.sendto(mbe_reply(count - 50, state=9, roll=0.3), host)
        base.sendto(mbe_reply(count + 1, state=9, roll=0.3)[:-1], host)
        base.sendto(mbe_reply(count + 1, state=9, roll=math.nan), host)
        stranger.sendto(mbe_reply(count + 1, state=9, roll=0.3), host)
    child.send(signal.SIGTERM)
    counts = json.loads(child.wait(0).stdout)["ports"]["platform"]
    assert [counts[name] for name in ["replies", "late", "malformed", "foreign"]] == [21, 20, 40, 20]
    log = read_csv("log.csv")
    assert set(log["platform.actual.roll"]) == set(log["platform.state"]) == {0}


def test_a_base_that_does_not_answer_is_bad_input(sockets):
    place = f"127.0.0.1:{sockets[0].getsockname()[1]}"
    message = run("run", "--rig", "moog_2000e", "--duration", 1, "--set", f"rig.platform.base.to={place}", "--set",
                  "rig.platform.base.wait=0.2", status=2).stderr
    assert f"no base answered at {place}" in message and "emulate platform" in message
    assert sockets[0].recv(100) == struct.pack(">I6fI", 170, 0, 0, -0.2286, 0, 0, 0, 0)


@pytest.mark.parametrize("rig, baud, first", [("thanos", 250000, b"\xff\xff"), ("smc3", 500000, b"[rdA]")])
def test_a_serial_port_is_set_to_the_controllers_rate(start, rig, baud, first):
    controller, line = pty.openpty()
    try:
        start("motion", "jog", "roll", "--yes", "--rig", rig, *flags(f"platform.base.device={os.ttyname(line)}"))
        os.set_blocking(controller, False)
        wait_until(lambda: fcntl.ioctl(controller, 0x541B, bytes(4)) != bytes(4), "bytes")  # FIONREAD
        assert os.read(controller, 100).startswith(first)
        assert struct.unpack("4I20x2I", fcntl.ioctl(line, 0x802C542A, bytes(44)))[-1] == baud  # TCGETS2
    finally:
        os.close(controller)
        os.close(line)


def test_a_home_built_base_is_told_to_ignore_the_pose_until_its_own_is_known(start, sockets):
    def sealed(body):
        return body + struct.pack("<H", binascii.crc_hqx(body, 0))

    base = sockets[0]
    start("motion", "jog", "roll", "--yes", "--rig", "packet_base",
          *flags(f"platform.base.to=127.0.0.1:{base.getsockname()[1]}"))
    found = (21000, 43000)
    for count in range(256):
        packet, host = base.recvfrom(100)
        _, _, enable, *strokes = struct.unpack("<2sBB2H", packet[:-2])
        assert packet == sealed(struct.pack("<2sBB2H", b"\xd1\x01", count, enable, *strokes))
        if enable:
            break
        base.sendto(sealed(struct.pack("<2sBBB2H", b"\xd2\x01", count, 0, 0, *found)), host)
    assert enable == 1 and count > 0
    assert strokes == pytest.approx(found, abs=20)


def test_the_emulator_answers_the_published_examples_and_fails_a_malformed_packet(sockets):
    host = sockets[0]
    port = free_port()
    with Rehearsal("moog_mbe", rate=1000, to=f'"127.0.0.1:{port}"') as bench:
        example = "00000024 00000001 00000000 00000064 00000000 03E80040" + " 00000000" * 5 + " BE6147AE 00000000"
        host.sendto(bytes.fromhex(example)[:-4], ("127.0.0.1", port))
        host.sendto(bytes.fromhex(example), ("127.0.0.1", port))
        length, _, _, kind, status, discretes, *rest = struct.unpack(">10I6fI", host.recv(100))
        assert (length, kind, status >> 16, discretes) == (52, 200, 1000, 2) and status & 15 in (0, 1)
        assert rest == [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]
        bench.emulator.send(signal.SIGTERM)
        assert "1 commands heard, 1 malformed" in bench.emulator.wait(1).stdout


def test_the_emulator_replaces_no_file_with_its_port():
    Path("notes").write_text("mine")
    assert "cannot make notes" in run("emulate", "platform", "--rig", "smc3", "--link", "notes", status=2).stderr
    assert Path("notes").read_text() == "mine"
