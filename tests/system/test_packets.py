"""Packets that the user lays out: the real program against a device played here, on UDP and on a pseudo-terminal."""

import binascii
import json
import os
import pty
import re
import select
import signal
import socket
import struct
import tty
from pathlib import Path

import pytest

from support import PATIENCE_S, read_csv, run, wait_until

NOT_ARMED, SILENT, UNPLUGGED = 1, 2, 4
PATIENT = ("--set", "rig.timing.stall=60", "--set", "rig.timing.max_lateness=60", "--set", "rig.timing.max_missed=1")


def modbus(data):
    crc = 0xFFFF
    for bit in (byte >> place & 1 for byte in data for place in range(8)):
        crc = crc >> 1 ^ (0xA001 if (crc ^ bit) & 1 else 0)
    return struct.pack("<H", crc)


class Cab:
    """The other end of the shipped rig home_built."""

    def __init__(self, port):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.count = 250

    def packet(self, rim=0, throttle=0, selector=0, switches=0):
        self.count += 1
        body = struct.pack("<BBhHHbB", 1, self.count % 256, rim, throttle, 0, selector, switches)
        return b"\xaa\x55" + body + modbus(body)

    def exchange(self, **controls):
        """Sends the controls, and gives the newest speed, revs, gear and lamps."""
        self.socket.send(self.packet(**controls))
        assert select.select([self.socket], [], [], PATIENCE_S)[0]
        while select.select([self.socket], [], [], 0)[0]:
            reply = self.socket.recv(100)
        assert (len(reply), reply[:3], reply[-2:]) == (12, b"\xaa\x56\x01", modbus(reply[2:-2]))
        return dict(zip(("speed", "revs", "gear", "lamps"), struct.unpack("<HHbB", reply[4:10])))


def test_a_home_built_cockpit_drives_and_only_its_sound_packets_are_followed(start):
    child = start("run", "--rig", "home_built", "--set", "rig.packet.cab.listen=0", *PATIENT, "--json",
                  "--set", "rig.packet.cab.receive.timeout=60", "--csv", "log.csv", "--signals", "driver.*")
    child.wait_for_output("Packets of cab: ")
    port = int(re.search(r"127.0.0.1:(\d+)", child.stderr)[1])
    cab, stranger = Cab(port), Cab(port)
    assert all(cab.exchange(switches=1)["lamps"] & 1 for _ in range(10)), "a button found down must not arm"
    assert cab.exchange()["revs"] == pytest.approx(750, abs=10)
    wait_until(lambda: not cab.exchange(switches=1)["lamps"] & 1, "arming")
    wait_until(lambda: cab.exchange(throttle=341, selector=1, rim=-900)["speed"] > 1500, "15 km/h")

    floored = cab.packet(throttle=1023)
    for packet in (floored[:-1], floored[:-1] + bytes([floored[-1] ^ 1]), cab.packet(throttle=1024)):
        cab.socket.send(packet)
    stranger.socket.send(floored)
    cab.count -= 5
    cab.socket.send(cab.packet(throttle=1023))
    cab.count += 5
    wait_until(lambda: cab.exchange(selector=0)["gear"] == 0, "neutral")
    child.send(signal.SIGTERM)
    counts = json.loads(child.wait().stdout)["ports"]["packet.cab"]
    assert [counts[key] for key in ("malformed", "bad_checksum", "out_of_range", "foreign", "stale")] == [1] * 5
    log = read_csv("log.csv")
    assert max(log["driver.throttle"]) == pytest.approx(1 / 3)
    assert min(log["driver.steering"]) == pytest.approx(-1.5708, abs=1e-4)


SERIAL_RIG = """kind = "rig"
[packet.pedals]
device = "port"
baud = 250000
[packet.pedals.receive]
byte_order = "big"
timeout = "{timeout} s"
fields.start = {{ text = "P" }}
fields.throttle = {{ type = "u16", signal = "driver.throttle", scale = 1000 }}
fields.arm = {{ type = "u8", signal = "safety.arm" }}
fields.check = {{ checksum = "crc16_xmodem" }}
[packet.pedals.send.fields]
fault = {{ type = "decimal", digits = 1, signal = "safety.fault" }}
comma = {{ text = "," }}
throttle = {{ type = "decimal", digits = 3, signal = "driver.throttle", unit = "%" }}
end = {{ text = "\\n" }}
"""


class SerialPedals:
    def __init__(self):
        self.end, self.line = pty.openpty()
        tty.setraw(self.line)
        Path("port").unlink(missing_ok=True)
        Path("port").symlink_to(os.ttyname(self.line))
        self.heard = b""

    def work(self, throttle=0, arm=0):
        """Sends a packet in two pieces, after a byte of rubbish."""
        body = struct.pack(">cHB", b"P", throttle, arm)
        os.write(self.end, b"P" + body[:2])
        os.write(self.end, body[2:] + struct.pack(">H", binascii.crc_hqx(body, 0)))

    def shows(self, fault, throttle):
        while select.select([self.end], [], [], 0)[0]:
            self.heard += os.read(self.end, 4096)
        return self.heard.split(b"\n")[-2:-1] == [b"%d,%03d" % (fault, throttle)]

    def arm_and_press(self):
        wait_until(lambda: self.work() or self.work(arm=1) or self.shows(0, 0), "arming")
        wait_until(lambda: self.work(throttle=420) or self.shows(0, 42), "the throttle")

    def unplug(self):
        Path("port").unlink()
        os.close(self.end)
        os.close(self.line)


def test_serial_pedals_that_are_unplugged_rest_until_they_are_back_and_armed(start):
    Path("rig.toml").write_text(SERIAL_RIG.format(timeout=60))
    pedals = SerialPedals()
    child = start("run", "--rig", "rig.toml", *PATIENT, "--json")
    wait_until(lambda: pedals.shows(NOT_ARMED, 0), "the run to begin")
    pedals.arm_and_press()
    pedals.unplug()
    pedals = SerialPedals()
    wait_until(lambda: pedals.work(throttle=420) or pedals.shows(UNPLUGGED, 0), "rest")
    pedals.arm_and_press()
    child.send(signal.SIGTERM)
    counts = json.loads(child.wait().stdout)["ports"]["packet.pedals"]
    pedals.unplug()
    assert counts["unplugged"] == 1
    assert counts["skipped_bytes"] >= counts["accepted"] > 4


def test_a_cockpit_that_falls_silent_is_a_fault(start):
    Path("rig.toml").write_text(SERIAL_RIG.format(timeout=0.3))
    pedals = SerialPedals()
    child = start("run", "--rig", "rig.toml", *PATIENT)
    wait_until(lambda: pedals.shows(NOT_ARMED, 0), "the run to begin")
    pedals.work(throttle=420)
    wait_until(lambda: pedals.shows(SILENT, 0), "the fault")
    child.send(signal.SIGTERM)
    assert "the cockpit went silent" in child.wait(3).stdout
    pedals.unplug()


SEND = 'send.fields.x = { type = "f32", signal = "body.speed" }\n'
RECEIVE = 'receive.fields.x = { type = "f32", signal = "driver.throttle" }\n'


@pytest.mark.parametrize("keys, message", [
    (SEND, "no way to go"),
    ("to = 9\n", "neither sends nor receives"),
    ("to = 9\n" + SEND.replace("body.speed", "body.sped"), "Did you mean body.speed?"),
    ("to = 9\n" + SEND.replace("body.speed", "motion.roll"), "[platform.base]"),
    ('device = "port"\nbaud = 1200\n' + SEND, "lower the rate to 30 Hz"),
    ('device = "port"\n' + RECEIVE, "where a packet begins"),
    ('listen = "0.0.0.0:9"\n' + RECEIVE, "List the hosts that may send"),
    ("listen = 0\nreceive.cockpit = false\n" + RECEIVE, "must be a fault"),
    ("listen = 0\n" + RECEIVE.replace("driver.throttle", "safety.trip"), "the loop alone"),
])
def test_mistakes_are_found_by_check(keys, message):
    Path("rig.toml").write_text('kind = "rig"\n[packet.mine]\n' + keys)
    result = run("check", "rig.toml", status=2)
    assert "rig.toml:" in result.stdout + result.stderr and message in result.stdout + result.stderr


@pytest.mark.parametrize("keys, message", [
    ('device = "absent"\n' + SEND, "as a serial port"),
    ("listen = 0\n" + RECEIVE, "no packet carries safety.arm"),
])
def test_a_run_that_could_not_work_is_refused(keys, message):
    Path("rig.toml").write_text('kind = "rig"\n[packet.mine]\n' + keys)
    assert message in run("run", "--rig", "rig.toml", "--duration", 1, status=2).stderr
