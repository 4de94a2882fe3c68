"""The UDP link between real processes."""

import itertools
import json
import math
import os
import signal
import socket
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from link_support import CLIENT_FOLDER, CLIENT_PATH, Body, Link, Refused, RunEnded, decode, start_simulator
from support import PATIENCE_S, free_port, read_csv, run, run_json

NOT_ARMED, COCKPIT_SILENT = 1, 2
AT_REST = 1e-9  # in SI: the platform settles on neutral without quite reaching it
LOCKSTEP = ("--clock", "lockstep")
MOVING = ["steering.torque", *(f"motion.{axis}" for axis in "surge sway heave roll pitch yaw".split())]


def connect(port):
    return closing(Link(port=port, patience=PATIENCE_S))


def write_launch(seconds, steering=0):
    rows = [f"{moment},1,0.6,{steering if moment else 0}" for moment in (0, 0.5, seconds)]
    Path("launch.csv").write_text("\n".join(["time,driver.selector,driver.throttle,driver.steering", *rows]))
    return "launch.csv"


def report_of(simulator, status=0):
    return json.loads(simulator.wait(status).stdout)


def failures(report):
    return [fault["name"] for fault in report["faults"] if fault["name"] not in ("not_armed", "exiting")]


def listen_until(link, names, condition):
    """The frames of a listener, up to the first that meets the condition."""
    frames = []
    give_up = time.monotonic() + PATIENCE_S
    while not frames or not condition(frames[-1].values):
        assert time.monotonic() < give_up, frames[-1:]
        link.subscribe(names, rate=50)
        frames += filter(None, [link.next_frame(0.1)])
    return frames


def arm(link):
    for pressed in itertools.islice(itertools.cycle((0, 1)), 2000):
        if link.exchange({"driver.throttle": 0, "safety.arm": pressed}).values["safety.fault"] == 0:
            return
    pytest.fail("the cockpit could not arm")


def test_a_run_that_outlasts_its_cockpit_waits_for_the_next(start):
    simulator, port = start_simulator(start, *LOCKSTEP, keys="end_on_goodbye = false")
    for _ in range(2):
        assert "The drive is over" in run("emulate", "cockpit", "--to", port, "--inputs", write_launch(2)).stdout
    simulator.send(signal.SIGINT)
    report = report_of(simulator)
    assert (report["ended"], failures(report)) == ("signal", []) and report["simulated_time"] > 4


def test_the_links_thread_runs_just_below_the_loop_where_the_system_allows(start):
    simulator, port = start_simulator(start, "--set", "rig.timing.priority=20")
    with connect(port) as link:
        link.subscribe(["safety.fault"], rate=100)
        arm(link)  # only the paced loop can arm, so it has made its request by now
        threads = os.listdir(f"/proc/{simulator.process.pid}/task")
        priorities = {os.sched_getparam(int(thread)).sched_priority for thread in threads}
    refused = [request["name"] for request in report_of(simulator)["timing"]["refused"]]
    assert priorities == ({0} if "priority" in refused else {0, 19, 20})


def test_the_emulator_drives_in_real_time_and_the_run_replays_bit_for_bit(start):
    simulator, port = start_simulator(start, "--record", "drive.mcap")
    cockpit = run("emulate", "cockpit", "--to", port, "--inputs", write_launch(3, 0.2))
    assert "The drive is over" in cockpit.stdout
    report = report_of(simulator)
    assert (report["clock"], report["ended"], failures(report)) == ("realtime", "finished", [])
    assert report["top_speed"] > 2
    replay = run_json("replay", "drive.mcap")
    assert replay["identical"] and replay["ticks"] == round(report["simulated_time"] * 1000) + 1


@pytest.mark.parametrize("clock", ["realtime", "lockstep"])
def test_the_python_client_drives_the_vehicle(start, monkeypatch, clock):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(CLIENT_PATH))
    simulator, port = start_simulator(start, "--clock", clock)
    start(CLIENT_FOLDER / "drive.py", "--port", port, program=sys.executable).wait()
    report = report_of(simulator)
    assert failures(report) == [] and report["ports"]["udp"]["malformed"] == 0
    assert report["top_speed"] >= 20 / 3.6 and report["final_speed"] < 0.1


def test_killing_the_cockpit_brings_throttle_rim_and_platform_smoothly_to_rest(start):
    logged = ["safety.fault", "driver.throttle", *MOVING]
    log = ("--csv", "ticks.csv", "--csv-rate", 1000, "--signals", ",".join(logged))
    simulator, port = start_simulator(start, "--set", "start.speed=50 km/h", *log, silence=3)
    cockpit = start("emulate", "cockpit", "--to", port, "--inputs", write_launch(600, 0.5))
    with connect(port) as platform:
        listen_until(platform, logged, lambda now: abs(now["motion.roll"]) > 0.01)
        cockpit.kill()
        sent = listen_until(platform, logged, lambda now: all(abs(now[n]) < AT_REST for n in logged[1:]))
        limits = platform.max_rates
    simulator.send(signal.SIGTERM)
    assert failures(report_of(simulator, status=3)) == ["cockpit_silent"]

    for name in MOVING:
        for before, after in itertools.pairwise(sent):
            allowed = limits[name] * (after.sent_ns - before.sent_ns) / 1e9 + 1e-12
            assert abs(after.values[name] - before.values[name]) <= allowed, name

    ticks = read_csv("ticks.csv")
    fault_at = ticks["safety.fault"].index(COCKPIT_SILENT)
    for name in ("driver.throttle", "steering.torque", "motion.roll"):
        values = ticks[name][fault_at - 1:]
        assert abs(values[0]) > 1e-3 and abs(values[-1]) < AT_REST, name
        assert max(abs(b - a) for a, b in itertools.pairwise(values)) < 0.05 * abs(values[0]), name


def test_a_restarted_cockpit_is_taken_back_but_must_arm_again(start):
    simulator, port = start_simulator(start, silence=3)
    first = start("emulate", "cockpit", "--to", port, "--inputs", write_launch(600))
    first.wait_for_output("Armed")
    first.kill()
    with connect(port) as second:
        at_rest = {"safety.fault": COCKPIT_SILENT, "driver.throttle": 0}
        listen_until(second, list(at_rest), lambda now: now == at_rest)
        for throttle in [0] * 10 + [1] * 10:
            held = second.exchange({"safety.arm": 1, "driver.throttle": throttle}).values
            assert held["safety.fault"] != 0 and held["driver.throttle"] == 0
        arm(second)
        assert any(second.exchange({"driver.throttle": 1}).values["driver.throttle"] > 0 for _ in range(50))
    report = report_of(simulator)
    assert failures(report) == ["cockpit_silent"]


def test_the_usual_silence_of_100_ms_is_a_fault(start):
    port = free_port()
    start("run", "--rig", "udp", "--set", f"rig.udp.listen={port}", "--set", "rig.timing.stall=60")
    with connect(port) as link:
        listen_until(link, ["safety.fault"], lambda now: now["safety.fault"] == NOT_ARMED)
        link.send_inputs({"driver.throttle": 0})
        frame = listen_until(link, ["safety.fault"], lambda now: now["safety.fault"] == COCKPIT_SILENT)[-1]
    assert frame.sent_ns - frame.applied_sent_ns >= 100e6


def test_lockstep_waits_for_each_input_and_can_be_stopped(start):
    simulator, port = start_simulator(start, *LOCKSTEP, silence=0.01, keys="ticks_per_input = 7")
    with connect(port) as link:
        link.subscribe(["*"])
        arm(link)
        first = link.exchange({})
        time.sleep(0.3)
        second = link.exchange({})
        assert (second.tick - first.tick, second.values["safety.fault"]) == (7, 0)
        assert list(second.values) == link.names
        simulator.send(signal.SIGINT)
        with pytest.raises(RunEnded):
            while link.next_frame(PATIENCE_S):
                pass
    report = report_of(simulator)
    assert (report["ended"], failures(report)) == ("signal", [])


def test_lockstep_gives_the_same_run_every_time(start):
    for name in ("first.csv", "second.csv"):
        simulator, port = start_simulator(start, *LOCKSTEP, "--csv", name, "--signals", "*")
        assert "lockstep" in run("emulate", "cockpit", "--to", port, "--inputs", write_launch(4, 0.2)).stdout
        assert report_of(simulator)["top_speed"] > 2
    assert Path("first.csv").read_bytes() == Path("second.csv").read_bytes()


def test_junk_and_a_second_cockpit_are_counted_and_change_nothing(start):
    simulator, port = start_simulator(start, *LOCKSTEP)
    with connect(port) as link, socket.socket(type=socket.SOCK_DGRAM) as junk:
        link.subscribe(["safety.fault", "driver.throttle"])
        arm(link)
        with connect(port) as second:
            for length in range(20):
                junk.sendto(second.send_inputs({"driver.throttle": 1})[:length], ("127.0.0.1", port))
                assert link.exchange({}).values == {"safety.fault": 0, "driver.throttle": 0}
        with pytest.raises(Refused, match="not a finite number"):
            link.exchange({"driver.throttle": math.nan})
    counts = report_of(simulator)["ports"]["udp"]
    assert (counts["malformed"], counts["second_cockpit"]) == (20, 20) and counts["non_finite"] >= 1


def test_a_fixed_destination_is_sent_the_platform_pose_to_the_end(start):
    with socket.socket(type=socket.SOCK_DGRAM) as platform:
        platform.bind(("127.0.0.1", 0))
        platform.settimeout(PATIENCE_S)
        send = f'to = "127.0.0.1:{platform.getsockname()[1]}"\nsignals = ["motion.*"]\nrate = 20'
        simulator, _ = start_simulator(
            start, "--inputs", write_launch(2), keys=f"cockpit = false\n[udp.send.platform]\n{send}"
        )
        poses = []
        while (datagram := decode(platform.recv(2000))).bodyType == Body.Outputs:
            poses.append(list(datagram.body.values))
    assert datagram.bodyType == Body.Goodbye and failures(report_of(simulator)) == []
    assert max(abs(value) for pose in poses for value in pose) > 0.01 and poses[-1] == [0] * 6


@pytest.mark.optimised
def test_the_built_in_drive_takes_the_truck_through_every_stage(start):
    log = ("--csv", "drive.csv", "--signals", "*")
    simulator, port = start_simulator(start, *LOCKSTEP, "--vehicle", "truck", "--ground", "demo", *log)
    run("emulate", "cockpit", "--to", port)
    report = report_of(simulator)
    assert failures(report) == [] and 25 < report["simulated_time"] < 40 and report["final_speed"] < 0.05
    drive = read_csv("drive.csv")
    assert max(drive["gearbox.gear"]) >= 4 and max(map(abs, drive["retarder.torque"])) > 100
    stop = next(row for row, brake in enumerate(drive["driver.brake"]) if brake > 0.9)
    assert drive["body.speed"][stop] > 10 and any(drive["abs.active"][stop:])

    # The last straight heads 30 degrees left from the end of a bend of 100 m radius that begins at x = 220 m.
    heading = math.radians(30)
    for x, y, yaw in list(zip(drive["body.x"], drive["body.y"], drive["body.yaw"]))[stop:]:
        assert abs((y - 100) * math.cos(heading) - (x - 220) * math.sin(heading) + 100) < 0.5
        assert abs(yaw - heading) < math.radians(6)


def test_the_emulator_explains_what_it_cannot_do(start):
    with socket.socket(type=socket.SOCK_DGRAM) as deaf:
        deaf.bind(("127.0.0.1", 0))
        unanswered = run("emulate", "cockpit", "--to", deaf.getsockname()[1], "--wait", 0.2, status=2)
    assert "no simulator answered" in unanswered.stderr
    assert "IP address" in run("emulate", "cockpit", "--to", "rig:x", status=2).stderr

    _, port = start_simulator(start)
    Path("typo.csv").write_text("time,driver.throtle\n0,1\n1,1\n")
    cockpit = ("emulate", "cockpit", "--to", port)
    assert "driver.throttle" in run(*cockpit, "--inputs", "typo.csv", status=2).stderr
    start(*cockpit, "--inputs", write_launch(600)).wait_for_output("Armed")
    assert "another cockpit is driving" in run(*cockpit, "--wait", 5, status=3).stderr
