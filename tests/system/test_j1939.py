"""J1939 without a DBC file. The frames here are laid out by hand, from the tables of docs/j1939.md's sources."""

import math
import struct
from pathlib import Path

import pytest

from can_support import play
from support import run

J1939 = "j1939 = {}\n"
MOVING = 'start.speed = "60 km/h"'
PERIODS = {0x18F0000F: 100, 0x18F00010: 100, 0x18F0010B: 100, 0x0CF00203: 10, 0x0CF00300: 50, 0x0CF00400: 10,
           0x18F00503: 100, 0x18F0090B: 10, 0x18FE4F0B: 100, 0x08FE6E0B: 20, 0x18FEBF0B: 100, 0x18FEF100: 100}


def field(text, start, length):
    return int.from_bytes(bytes.fromhex(text), "little") >> start & (1 << length) - 1


def inputs(**values):
    names = ",".join(f"driver.{name}" for name in values)
    row = ",".join(map(str, values.values()))
    Path("in.csv").write_text(f"time,{names}\n0,{row}\n60,{row}\n")
    return '\nrun.inputs = "in.csv"'


def guarded(identifier, data, counter):
    total = sum(data) + counter + sum(identifier.to_bytes(4, "big"))
    check = (total + total // 16) % 16 if identifier >> 16 & 0xFF == 4 else (total + total // 8 + total // 64 % 4) % 8
    return f"{identifier:08X}#{data.hex()}{check:X}{counter:X}"


def tsc1(to, source, mode, first, last, period=0.01, priority=1, rpm=None, percent=None):
    data = struct.pack("<BHB", 0xC0 | priority << 4 | mode, 0xFFFF if rpm is None else 8 * rpm,
                       0xFF if percent is None else percent + 125) + b"\xff" * 3
    return [(first + n * period, guarded(0x0C000000 | to << 8 | source, data, n % 8))
            for n in range(round((last - first) / period) + 1)]


def test_the_messages_go_at_their_periods_and_say_what_the_truck_does():
    result = play(J1939, [], 2, "body.*,engine.*,gearbox.*,sensor.imu.*,wheel.*.speed",
                  MOVING + inputs(selector=1, throttle=0.6, steering=0.5))
    for identifier, period in PERIODS.items():
        assert [time for time, _ in result.of(identifier)] == list(range(0, 2001, period)), hex(identifier)
    last = {identifier: result.of(identifier)[-1][1] for identifier in PERIODS}
    now = {name: values[-1] for name, values in result.signals.items()}
    rpm, kmh = 30 / math.pi, now["body.speed"] * 3.6
    assert field(last[0x0CF00400], 24, 16) == round(8 * rpm * now["engine.speed"])
    percent = field(last[0x0CF00400], 16, 8) - 125 + field(last[0x0CF00400], 4, 4) / 8
    assert percent == pytest.approx(100 * now["engine.torque"] / 956, abs=1 / 16) and percent > 20
    assert (field(last[0x0CF00400], 0, 4), field(last[0x0CF00300], 8, 8)) == (1, 150)
    assert field(last[0x0CF00203], 8, 16) == round(8 * rpm * now["gearbox.output_speed"])
    assert field(last[0x18F00503], 24, 8) - 125 == now["gearbox.gear"]
    ratio = now["gearbox.input_speed"] / now["gearbox.output_speed"]
    assert field(last[0x18F00503], 8, 16) / 1000 == pytest.approx(ratio, abs=1e-3)
    for identifier, start in [(0x18FEF100, 8), (0x18FEBF0B, 0), (0x08FE6E0B, 0), (0x08FE6E0B, 48)]:
        assert field(last[identifier], start, 16) / 256 == pytest.approx(kmh, rel=0.02)
    left, right = (field(last[0x18FEBF0B], start, 8) / 16 - 7.8125 for start in [16, 24])
    spin_apart = now["wheel.1R.speed"] - now["wheel.1L.speed"]
    assert right > left and right - left == pytest.approx(0.421 * spin_apart * 3.6, abs=1 / 16)  # its rolling radius
    assert field(last[0x18FEBF0B], 48, 16) == 0xFFFF, "there is no third axle"
    assert field(last[0x18F0090B], 0, 16) / 1024 - 31.374 == pytest.approx(0.5, abs=1e-3)
    assert field(last[0x18F0090B], 24, 16) / 8192 - 3.92 == pytest.approx(now["body.yaw_rate"], abs=2e-4)
    assert field(last[0x18F0090B], 40, 16) / 2048 - 15.687 == pytest.approx(now["sensor.imu.ay"], abs=1e-3)
    assert result.counts["saturated"] == 0


def test_tsc1_holds_the_engines_speed_until_it_times_out():
    result = play(J1939, tsc1(0, 3, 1, 0.1, 4, rpm=1500), 8, "engine.speed,outside.engine.mode", inputs(selector=0))
    assert result.at("engine.speed", 4) * 30 / math.pi == pytest.approx(1500, rel=0.02)
    assert [result.at("outside.engine.mode", time) for time in [0.099, 0.1, 4.03, 4.031]] == [0, 1, 1, 0]
    assert result.at("engine.speed", 8) * 30 / math.pi < 1000 and result.counts["command_timeouts"] == 1
    assert field(result.of(0x0CF00400)[300][1], 40, 8) == 3, "EEC1 names who is in control"


def test_tsc1_limits_torque_and_the_higher_priority_wins():
    frames = tsc1(0, 0x0B, 3, 0.01, 6, percent=40) + tsc1(0, 0x2A, 2, 2, 4, priority=0, percent=20)
    frames += tsc1(0, 0x27, 2, 0.01, 6, priority=3, percent=90) + tsc1(0x31, 0x28, 2, 0.01, 6, priority=0, percent=0)
    result = play('j1939.times.tsc1_engine = "0.2 s"', frames, 6, "engine.torque",
                  MOVING + inputs(selector=1, throttle=1))
    assert [result.at("engine.torque", time) / 956 for time in [1.99, 4.19, 6]] == pytest.approx([0.4, 0.2, 0.4],
                                                                                                 abs=0.02)


def test_tsc1_drives_both_retarders():
    frames = tsc1(15, 0x0B, 2, 0.05, 2, 0.05, percent=-30) + tsc1(16, 0x0B, 2, 0.05, 2, 0.05, percent=-30)
    result = play(J1939, frames, 2, "retarder.*,engine.brake_torque", MOVING + inputs(selector=1))
    assert result.at("retarder.torque", 2) == pytest.approx(0.3 * result.at("retarder.reference_torque", 2), rel=0.1)
    assert field(result.of(0x18F00010)[-1][1], 8, 8) - 125 == pytest.approx(-30, abs=3)
    assert result.at("engine.brake_torque", 2) > 50


def test_xbr_brakes_the_truck_unless_its_checksum_is_wrong():
    data = bytes.fromhex("7F65E8FFFFFFFF")  # 3 m/s², the greater of it and the driver's
    frames = [(0.1 + n * 0.02, guarded(0x0C040B2A, data, n % 16)) for n in range(146)]
    result = play(J1939, frames, 4, "body.ax,outside.brakes.mode", MOVING)
    assert result.at("body.ax", 3) == pytest.approx(-3, abs=0.3) and result.at("body.ax", 4) > -0.5
    assert [result.at("outside.brakes.mode", time) for time in [3.06, 3.061]] == [2, 0]
    result = play(J1939, [(time, frame.replace("#7f", "#7e")) for time, frame in frames], 1, "body.ax", MOVING)
    assert min(result.signals["body.ax"]) > -1 and result.counts["bad_checksum"] == 46


def test_tc1_chooses_the_gear():
    frames = [(n * 0.05, "0C010305#FFFF81FFFFFFFFFF") for n in range(1, 100)]
    result = play(J1939, frames, 5.2, "gearbox.gear,outside.gearbox.mode",
                  'start.speed = "50 km/h"' + inputs(selector=1, throttle=0.1))
    assert result.at("gearbox.gear", 0) != 4 == result.at("gearbox.gear", 4.9)
    assert [result.at("outside.gearbox.mode", time) for time in [5.1, 5.101]] == [1, 0]


def test_the_lower_name_keeps_an_address():
    result = play('j1939.engine.name = "0x10"\nj1939.brakes.enabled = false', [
        (0.1, "18EEFF00#1100000000000000"), (0.2, "18EEFF03#0100000000000000"), (0.3, "18EAFFFE#00EE00")], 0.4)
    ours = "1000000000000000"
    assert [frame for frame in result.of(0x18EEFF00) if frame[1] == ours] == [(0, ours), (100, ours), (300, ours)]
    (_, name), _ = result.of(0x18EEFF03)
    assert field(name, 40, 8) == 3 and result.of(0x18EEFFFE) == [(200, name), (300, name)]
    assert (result.of(0x0CF00203)[-1][0], result.of(0x0CF00400)[-1][0]) == (190, 400)
    assert result.of(0x18EEFF0B) == result.of(0x18F0010B) == []


def test_a_vehicle_without_retarders_has_no_such_nodes():
    result = play(J1939, [], 0.1, vehicle="car")
    assert {frame.arbitration_id & 0xFF for frame in result.frames if frame.is_extended_id} == {0, 3, 11}


def joined(packets):
    assert [int(data[:2], 16) for _, data in packets] == list(range(1, len(packets) + 1))
    return "".join(data[2:] for _, data in packets)


def test_requests_are_answered_refused_or_sent_in_packets():
    result = play(J1939, [
        (0.555, "18EA00F9#F1FE00"), (0.6, "18EA00F9#ECFE00"), (0.6, "18EAFFF9#ECFE00"), (1, "18EA00F9#E3FE00"),
        (1.1, "1CEC00F9#110201FFFFE3FE00"), (1.2, "1CEC00F9#1100FFFFFFE3FE00"), (1.9, "1CEC00F9#110403FFFFE3FE00"),
        (2, "1CEC00F9#13270006FFE3FE00"), (3, "18EA00F9#E3FE00")], 4.5)
    assert 555 in [time for time, _ in result.of(0x18FEF100)]
    assert result.of(0x18E8FF00) == [(600, "01FFFFFFF9ECFE00")]
    assert result.of(0x1CECFF00) == [(1, "20270006FFE3FE00")]
    assert [time for time, _ in result.of(0x1CEBFF00)] == [51, 101, 151, 201, 251, 301]
    assert result.of(0x1CECF900) == [(1000, "10270006FFE3FE00"), (3000, "10270006FFE3FE00"), (4250, "FF03FFFFFFE3FE00")]
    assert [time for time, _ in result.of(0x1CEBF900)] == [1100, 1101, 1900, 1901, 1902, 1903]
    assert field(joined(result.of(0x1CEBF900)), 152, 16) == field(joined(result.of(0x1CEBFF00)), 152, 16) == 956


def test_a_long_message_to_a_node_is_cleared_acknowledged_and_tied():
    Path("own.dbc").write_text('VERSION ""\nBO_ 2565800190 Own: 17 A\n SG_ Pedal : 128|8@1+ (1,0) [0|0] "%" B\n')
    result = play(J1939 + 'dbc = "own.dbc"\nreceive.Own.signals.Pedal = "driver.brake"', [
        (0.1, "1CEC0021#101100030200EF00"), (0.11, "1CEB0021#0100000000000000"), (0.12, "1CEB0021#0200000000000000"),
        (0.13, "1CEB0021#03000028FFFFFFFF"), (0.2, "1CEC0021#101100030200EF00"), (0.21, "1CEB0021#0100000000000000")],
        1, "driver.brake")
    assert result.of(0x1CEC2100) == [(100, "110201FFFF00EF00"), (120, "110103FFFF00EF00"), (130, "13110003FF00EF00"),
                                     (200, "110201FFFF00EF00"), (960, "FF03FFFFFF00EF00")]
    assert (result.at("driver.brake", 0.129), result.at("driver.brake", 0.13)) == (0, 0.4)


def test_trouble_codes_go_out_and_come_in():
    result = play("""
        j1939.brakes.trouble_code.a = { spn = 789, fmi = 5, while = "fault.a.active" }
        j1939.brakes.trouble_code.b = { spn = 520199, fmi = 31, lamp = "red", while = "fault.b.active" }
        """, [(0.1, "18FECA21#04FF6E000301FFFF")], 3.2, more="""
        fault.a = { kind = "freeze", signal = "sensor.wheel.1L.speed", at = "1.5 s" }
        fault.b = { kind = "freeze", signal = "sensor.wheel.1R.speed", at = "2.7 s" }""")
    none, one = "00FF00000000FFFF", "04FF15030501FFFF"
    assert result.of(0x18FECA0B) == [(0, none), (1000, none), (1500, one), (2500, one)]
    assert result.of(0x1CECFF0B) == [(2700, "200A0002FFCAFE00")]
    assert joined(result.of(0x1CEBFF0B)) == "14FF1503050107F0FF01FFFFFFFF"
    heard = [[result.at(f"can.bus.dm1.{key}", time) for key in ["codes", "spn", "fmi", "amber", "red"]]
             for time in [3, 3.2]]
    assert heard == [[1, 110, 3, 1, 0], [0] * 5]
    assert ",DM1,SPN,520199\n" in run("can", "decode", "j1939", "run.log").stdout
