"""The rest of the bus: ties, cycle times, counters, time-outs, faults on frames and the transports."""

import json
import math
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

import can
import pytest

from can_support import PATIENT, play, port_of
from support import PROGRAM, ROOT, read_csv, run, run_json

DBC = """VERSION ""
BU_: Bench Unit Dash
BO_ 256 Speeds: 8 Bench
 SG_ Body : 7|16@0+ (0.01,0) [0|80] "km/h" Unit
 SG_ Engine : 23|16@0+ (1,0) [0|0] "1/min" Unit
 SG_ Wheel : 39|8@0+ (1,0) [0|0] "mph" Unit
 SG_ Drum : 47|8@0+ (1,-40) [0|0] "deg C" Unit
 SG_ Mode : 55|4@0+ (1,0) [0|0] "" Unit
 SG_ Count : 51|4@0+ (1,0) [0|0] "" Unit
 SG_ Sum : 63|8@0+ (1,0) [0|0] "" Unit
BO_ 257 Pages: 2 Bench
 SG_ Page M : 0|8@1+ (1,0) [0|0] "" Unit
 SG_ A m1 : 8|8@1+ (1,0) [0|0] "" Unit
 SG_ B m4 : 8|8@1+ (1,0) [0|0] "" Unit
BO_ 258 Lamps: 1 Dash
 SG_ Level : 0|8@1+ (1,0) [0|0] "%" Unit
BO_ 259 Pedal: 1 Bench
 SG_ Brake : 0|8@1+ (1,0) [0|0] "%" Unit
BO_ 512 Command: 3 Unit
 SG_ Brake : 0|8@1+ (1,0) [0|0] "%" Bench
 SG_ Count : 8|4@1+ (1,0) [0|0] "" Bench
 SG_ Lamp : 12|1@1+ (1,0) [0|0] "" Bench
BA_DEF_ BO_ "GenMsgCycleTime" INT 0 1000;
BA_DEF_ SG_ "GenSigStartValue" INT 0 1000;
BA_ "GenMsgCycleTime" BO_ 256 10;
BA_ "GenMsgCycleTime" BO_ 257 25;
BA_ "GenMsgCycleTime" BO_ 258 100;
BA_ "GenMsgCycleTime" BO_ 512 10;
BA_ "GenSigStartValue" SG_ 258 Level 66;
VAL_ 256 Mode 9 "Sport" ;
"""
SPEEDS = 'dbc = "bus.dbc"\nsend.Speeds = { protection = "toyota", counter = "Count" }\n'
COMMAND = """dbc = "bus.dbc"
receive.Command = { protection = "toyota", counter = "Count", watch = "Lamp", signals.Brake = "driver.brake" }
"""


@pytest.fixture(autouse=True)
def dbc(own_folder):
    Path("bus.dbc").write_text(DBC)


def command(brake, count, error=0):
    """With Toyota's sum of the length, the identifier's bytes and the data."""
    return f"200#{brake:02X}{0x10 + count % 16:02X}{(3 + 2 + brake + 0x10 + count % 16 + error) % 256:02X}"


def test_signals_go_out_in_the_messages_units_at_their_cycle_times():
    result = play("""dbc = "bus.dbc"
        under_test = "Unit"
        send.Pages.signals = { A = 17, B = { signal = "driver.selector", scale = 3, offset = 31 } }
        [rig.can.bus.send.Speeds]
        protection = "toyota"
        counter = "Count"
        signals.Body = "body.speed"
        signals.Engine = "engine.speed"
        signals.Wheel = "wheel.1L.speed"
        signals.Drum = "wheel.1L.brake_temperature"
        signals.Mode = { value = "Sport" }
        """, [], 0.5, "can.*,body.speed,engine.speed,wheel.1L.*,driver.selector", 'start.speed = "72 km/h"')
    speeds = result.of(0x100)
    assert [time for time, _ in speeds] == list(range(0, 501, 10))
    for n, (time, text) in enumerate(speeds):
        data = bytes.fromhex(text)
        body, engine, wheel, drum, mode_and_count, total = struct.unpack(">HHBBBB", data)
        assert body == round(result.at("body.speed", time / 1000) * 360)
        assert engine == round(result.at("engine.speed", time / 1000) * 30 / math.pi)
        assert wheel == pytest.approx(result.at("body.speed", time / 1000) / 0.44704, abs=0.8)
        assert drum == round(result.at("wheel.1L.brake_temperature", time / 1000) - 273.15 + 40)
        assert (mode_and_count, total) == (0x90 + n % 16, (8 + 1 + sum(data[:7])) % 256)
    b = f"04{round(31 + 3 * result.at('driver.selector', 0)):02X}"
    assert result.of(0x101)[:3] == [(0, "0111"), (25, b), (50, "0111")]
    assert result.of(0x102) == [(time, "42") for time in range(0, 501, 100)]
    assert result.of(0x200) == result.of(0x103) == []
    # Ten frames of 135 bits, four of 75 and one of 65 in 100 ms at 500 kbit/s.
    assert result.at("can.bus.load", 0.5) == pytest.approx((1350 + 300 + 65) / 50_000)


def test_a_value_out_of_range_saturates_and_is_counted():
    result = play('dbc = "bus.dbc"\nsend.Speeds.signals.Body = "body.speed"', [], 0.095, more='start.speed = "85 km/h"')
    assert {data[:4] for _, data in result.of(0x100)} == {f"{8000:04X}"}
    assert result.counts["saturated"] == result.signals["can.bus.saturated"][-1] == 10
    assert any("Speeds.Body" in notice for notice in result.report["notices"])


def test_received_frames_are_checked_for_checksum_counter_length_and_age():
    result = play(COMMAND + 'send.Pedal.signals.Brake = "driver.brake"', [
        (0.01, command(10, 14)), (0.02, command(20, 15)), (0.03, command(30, 0, error=1)), (0.04, command(40, 15)),
        (0.05, "200#32"), (0.06, command(60, 2)), (0.2, command(150, 3))], 0.22, "can.*,driver.brake")
    brake = [result.at("driver.brake", time) for time in [0.009, 0.01, 0.059, 0.06, 0.11, 0.111, 0.2]]
    assert brake == pytest.approx([0, 0.1, 0.2, 0.6, 0.6, 0, 1])
    assert [result.at("can.bus.silent", time) for time in [0.11, 0.111, 0.2]] == [0, 1, 0]
    assert result.at("can.bus.Command.age", 0.1) == pytest.approx(0.04)
    assert result.at("can.bus.Command.Lamp", 0.1) == 1
    expected = {"bad_checksum": 1, "stalled_counter": 1, "too_short": 1, "missing": 2, "saturated": 1}
    assert {key: result.counts[key] for key in expected} == expected
    assert (result.signals["can.bus.lost"][-1], result.signals["can.bus.rejected"][-1]) == (2, 3)
    assert result.of(0x103) == [(0, "00"), (10, "0A"), (20, "14"), (60, "3C"), (111, "00"), (200, "64")], "on change"
    assert "the ECU was silent at 0.111 s: Command on bus" in result.report["notices"][-1]
    Path("other_nodes.log").unlink()
    Path("bus.dbc").unlink()
    run("replay", "run.mcap")


def fault(keys):
    return f'fault.f = {{ at = "0.095 s", duration = "0.1 s", {keys} }}'


def test_faults_on_sent_frames():
    clean = play(SPEEDS, [], 0.3).of(0x100)
    before, during, after = clean[:10], clean[10:20], clean[20:]

    def under(keys):
        return play(SPEEDS, [], 0.3, more=fault(keys)).of(0x100)

    assert under('frame = "Speeds", kind = "lose"') == before + after
    assert under('frame = 0x100, kind = "lose", share = "50 %"') == before + during[::2] + after
    assert under('frame = "*", kind = "delay", delay = "7 ms"') == before + [(t + 7, d) for t, d in during] + after
    assert under('frame = "Speeds", kind = "corrupt", byte = 1, mask = 0x81') == (
        before + [(t, d[:2] + "81" + d[4:]) for t, d in during] + after)
    assert under('frame = "Speeds", kind = "stall_counter"') == before + [(t, before[-1][1]) for t, _ in during] + after
    assert under('frame = "Lamps", kind = "lose"') == clean


@pytest.mark.parametrize("keys, count, silent", [
    ('kind = "lose"', "missing", 1), ('kind = "corrupt"', "bad_checksum", 1),
    ('kind = "stall_counter"', "stalled_counter", 1), ('kind = "delay", delay = "5 ms"', "faulted", 0)])
def test_faults_on_received_frames(keys, count, silent):
    frames = [(n / 100, command(50, n)) for n in range(1, 30)]
    result = play(COMMAND, frames, 0.3, "can.*,driver.brake", fault(f'frame = "Command", {keys}'))
    assert result.counts[count] == result.counts["faulted"] == 10
    assert (result.at("can.bus.silent", 0.19), result.at("driver.brake", 0.19)) == (silent, 0.5 - silent / 2)
    assert result.at("driver.brake", 0.21) == 0.5
    run("replay", "run.mcap")


@pytest.mark.parametrize("keys, words", [
    ('send.Speeds.signals.Body = "body.sped"', "Did you mean body.speed?"),
    ('send.Speeds.signals.Bodi = "body.speed"', "Did you mean Body?"),
    ('send.Speed.signals.Body = "body.speed"', "Did you mean Speeds?"),
    ('send.Speeds.signals.Body = "engine.torque"', 'does not convert to the message\'s "km/h"'),
    ("send.Speeds.signals.Body = 90", "The nearest that it takes is 80."),
    ('send.Speeds.signals.Mode.value = "Spot"', "Did you mean Sport?"),
    ('send.Lamps.protection = "honda_"', "not one of the choices"),
    ('send.Lamps.protection = "xbr"', "too short"),
    ('receive.Command.signals.Brake = "wheel.1L.inlet_valve"', "Did you mean outside.wheel.1L.inlet_valve?"),
    ('receive.Command.answers = "Speeds"', "does not send"),
    ('under_test = "Unti"', "Did you mean Unit?"),
])
def test_a_wrong_rig_is_refused_at_its_line(keys, words):
    Path("rig.toml").write_text(f'[can.bus]\ntransport = "none"\ndbc = "bus.dbc"\n{keys}\n')
    result = run("run", "--vehicle", "truck", "--rig", "rig.toml", "--duration", 0.01, status=2)
    assert result.stderr.count("rig.toml:") == 1 and "rig.toml:4: " in result.stderr and words in result.stderr


def test_a_bus_that_others_could_reach_needs_a_list_and_an_absent_ecu_loses_no_file():
    bench = ["run", "--rig", "abs_ecu", "--duration", 1, "--record", "kept.mcap"]
    Path("kept.mcap").write_text("earlier")
    Path("open.toml").write_text('[can.bus]\ntransport = "slcan"\nlisten = "0.0.0.0:28710"\n')
    assert "allow = " in run("check", "open.toml", status=2).stderr
    result = run(*bench, "--set", "rig.can.chassis.listen=0", "--set", "rig.can.chassis.wait=0.1", status=2)
    assert "nothing opened SLCAN on 127.0.0.1" in result.stderr and Path("kept.mcap").read_text() == "earlier"


def test_two_buses_step_together_on_a_serial_port_and_cannelloni(start):
    """python-can cannot open a pseudo-terminal's master by name, so the test carries its bytes to and fro."""
    (near, bench_end), (far, peer_end) = os.openpty(), os.openpty()
    serial = can.Bus(interface="slcan", channel=os.ttyname(peer_end), bitrate=500000, sleep_after_open=0)
    os.read(far, 100)
    with socket.socket(type=socket.SOCK_DGRAM) as gateway:
        gateway.bind(("127.0.0.1", 0))
        gateway.settimeout(60)
        Path("rig.toml").write_text(f"""
            [can.a]
            transport = "slcan"
            device = "{os.ttyname(bench_end)}"
            patience = 60
            {SPEEDS}
            receive.Command = {{ answers = "Speeds", signals.Brake = "driver.brake" }}
            [can.b]
            transport = "cannelloni"
            listen = 0
            to = {gateway.getsockname()[1]}
            patience = 60
            {SPEEDS}
            receive.Command = {{ answers = "Speeds", signals.Brake = "driver.throttle" }}
            """)
        bench = start("run", "--rig", "rig.toml", "--clock", "lockstep", "--duration", 0.2, "--json", "--csv",
                      "out.csv",
                      "--signals", "driver.brake,driver.throttle")
        for n in range(20):
            datagram, sender = gateway.recvfrom(1500)
            assert datagram[:10] == bytes([2, 0, n, 0, 1, 0, 0, 1, 0, 8])
            gateway.sendto(bytes([2, 0, n, 0, 1, 0, 0, 2, 0, 3, 2 * n, 0, 0]), sender)
            text = b""
            while b"t" not in text or not text.endswith(b"\r"):
                text += os.read(near, 100)
            os.write(far, text)
            frame = serial.recv(60)
            assert (frame.arbitration_id, bytes(frame.data)) == (0x100, datagram[10:])
            serial.send(can.Message(arbitration_id=0x200, is_extended_id=False, data=[n, 0, 0]))
            os.write(near, os.read(far, 100))
        assert json.loads(bench.wait().stdout)["ports"]["can.b"]["received"] == 20
    signals = read_csv("out.csv")
    assert signals["driver.brake"][1:] == pytest.approx([n / 100 for n in range(20)])
    assert signals["driver.throttle"][1:] == pytest.approx([n / 50 for n in range(20)])


def test_the_bench_answers_as_an_adapter_and_names_an_ecu_that_leaves(start):
    bench = start("run", "--rig", "abs_ecu", "--set", "rig.can.chassis.listen=0", "--duration", 1.2, "--clock",
                  "lockstep",
                  "--json", *PATIENT)
    with socket.create_connection(("127.0.0.1", port_of(bench)), 60) as ecu, ecu.makefile("rb") as replies:
        ecu.sendall(b"C\rS6\rV\rQ\rO\rO\r")
        assert replies.read(15) == b"\r\rV0101\r\a\r\rt130"
    report = json.loads(bench.wait(status=3).stdout)
    assert "the ECU was silent at 1.001 s: Valves on chassis never came" in report["invalid_because"][0]


def test_a_played_log_sets_the_length_of_the_run():
    Path("a.log").write_text("(7.0) can0 123#\n(7.25) can0 123#\n")
    report = run_json("run", "--set", "rig.can.bus.transport=log", "--set", "rig.can.bus.log=a.log")
    assert (report["simulated_time"], report["ports"]["can.bus"]["received"]) == (0.25, 2)


@pytest.mark.optimised
def test_the_benchmark_loses_none_of_4000_frames_a_second_each_way():
    script = [sys.executable, ROOT / "tools/yardstick/can_load.py", PROGRAM.parent, "--seconds", "1", "--json"]
    results = json.loads(subprocess.run(script, stdout=subprocess.PIPE, check=False, timeout=120).stdout)
    assert [each["transport"] for each in results] == ["cannelloni", "slcan"]
    for each in results:
        assert (each["from_bench"], each["to_bench"]) == (8004, 4000)
        assert (each["lost_from_bench"], each["lost_to_bench"], each["in_order"]) == (0, 0, True)
        assert 0 < each["bench"]["median_us"] <= each["bench"]["p99_us"] <= each["bench"]["greatest_us"]
