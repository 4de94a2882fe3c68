"""Each emulated base, from power-up to running and back to rest, whatever goes wrong."""

import ctypes
import os
import signal
from contextlib import contextmanager

import pytest

from platform_support import BASES, Rehearsal, for_each
from support import run as run_program
from support import wait_until


def test_each_base_rises_runs_and_parks_by_key_and_on_sigterm():
    def test(base):
        with Rehearsal(base, emulator=["--lose", "2%"]) as bench:
            run = bench.drive()
            run.type("x")
            run.wait_for_platform("parked")
            bench.wait_until_parked()
            bench.engage(run)
            report = bench.end(run, 0)
            assert report["ended"] == "signal" and report["ports"]["platform"]["parked"] == 1
            assert report["ports"]["platform"]["malformed"] == 0
            bench.wait_until_parked()
            assert "watchdog" not in bench.verdict() or base not in ["moog_2000e", "moog_mbe"]

    for_each(test)


def test_a_pulled_cable_ends_at_rest_and_is_named():
    def test(base):
        with Rehearsal(base) as bench:
            run = bench.drive()
            bench.emulator.type("cable\n")
            run.wait_for_platform("fault: the link to the base was lost")
            bench.wait_until_parked()
            assert "watchdog" in bench.says()
            report = bench.end(run, 3)
            assert report["ports"]["platform"]["fault"] == 1
            assert "the motion platform has a fault" in " ".join(report["invalid_because"])
            assert "the link to the base was lost" in " ".join(report["invalid_because"])
            bench.verdict()

    for_each(test)


STRAYED = "the base strayed from its command"
CAUSES = {
    ("moog_2000e", "fault"): "the base reported a fault (the base says: an amplifier failed; it is in fault 2",
    ("moog_mbe", "fault"): "the base reported a fault (the base says: an actuator could not follow",
    ("packet_base", "fault"): "the base reported a fault (the base says: its fault code is 3)",
    ("smc3", "fault"): STRAYED,
    ("moog_2000e", "stop"): "the emergency stop was pressed",
    ("moog_mbe", "stop"): "the emergency stop was pressed",
    ("packet_base", "stop"): "the emergency stop was pressed",
    ("smc3", "stop"): STRAYED,
    ("thanos", "stop"): "the emergency stop was pressed",
}
# Thanos says nothing, so the host learns of the stop from its spare contact, for which the key h stands in.
CONTACT = '[step.contact]\nwhen = "driver.parking_brake > 0"\nset.platform.stop = 1\n'
STEADY = '[step.lean]\nafter = 0\nset.driver.steering = "0.9 rad"\n'


@pytest.mark.parametrize("mishap", ["fault", "stop"])
def test_a_base_fault_and_an_emergency_stop_end_at_rest_and_are_named(mishap):
    def test(base):
        with Rehearsal(base) as bench:
            run = bench.drive(steps=CONTACT if (base, mishap) == ("thanos", "stop") else "")
            bench.emulator.type(mishap + "\n")
            bench.emulator.wait_for_output({"fault": "amplifier fault", "stop": "emergency stop"}[mishap])
            if (base, mishap) == ("thanos", "stop"):
                run.type("h")
            cause = CAUSES.get((base, mishap))
            if cause:
                run.wait_for_platform("fault: " + cause)
            bench.wait_until_still()
            report = bench.end(run, 3 if cause else 0)
            assert not cause or cause in " ".join(report["invalid_because"])
            bench.verdict()

    for_each(test)


@contextmanager
def stopped_thread(child):
    """Stops the child's first thread, which runs the physics, as a debugger would. Its others go on."""
    seize, interrupt, detach = 0x4206, 0x4207, 17
    ptrace = ctypes.CDLL(None, use_errno=True).ptrace
    ptrace.argtypes = [ctypes.c_long] * 4
    assert ptrace(seize, child.process.pid, 0, 0) == 0, os.strerror(ctypes.get_errno())
    ptrace(interrupt, child.process.pid, 0, 0)
    os.waitpid(child.process.pid, 0)
    try:
        yield
    finally:
        ptrace(detach, child.process.pid, 0, 0)


def test_stalled_physics_is_named_and_the_stream_goes_on_until_it_has_parked():
    def test(base):
        with Rehearsal(base, hold_time=1) as bench:
            run = bench.drive("--set", "rig.timing.stall=2")
            with stopped_thread(run):
                run.wait_for_platform("fault: the simulation stalled")
                bench.wait_until_parked()
                assert "watchdog" not in bench.emulator.stdout
            run.wait_for_output("the loop stalled")  # a stop may otherwise come before the next tick
            assert "the loop stalled" in " ".join(bench.end(run, 3)["invalid_because"])
            bench.verdict()

    for_each(test)


def test_after_sigkill_the_watchdog_parks_it_and_a_restart_begins_from_the_pose_reported():
    def left_to_its_watchdog(base):
        with Rehearsal(base, watchdog=3) as bench:
            bench.drive().kill()
            bench.wait_until_parked()
            assert "watchdog" in bench.says()
            if base.startswith("moog"):
                wait_until(lambda: bench.says().startswith("fault"), "the base to latch its fault")
            run = bench.open_run()
            if base.startswith("moog"):
                assert "the host's commands stopped coming" in run.platform()
                run.wait_for_output("km/h")
                run.type("e")
                run.wait_for_platform("parked")
                run.type("\n")
            bench.engage(run)
            bench.verdict()

    def found_in_the_air(base):
        with Rehearsal(base, name=base + "_up", watchdog=600) as bench:
            bench.drive(steps=STEADY).kill()
            bench.wait_until_still()
            left_at = bench.rows()[0]["actual.roll"]
            assert abs(left_at) > 0.01
            run = bench.open_run()
            if base.startswith("moog"):
                run.wait_for_platform("parked")
            else:
                run.wait_for_output("km/h")
                assert run.platform() == "holding"
                assert bench.rows()[0]["actual.roll"] == pytest.approx(left_at, abs=1e-3)
                run.type("x")
            bench.wait_until_parked()
            bench.verdict()

    cases = [(left_to_its_watchdog, base) for base in BASES]
    cases += [(found_in_the_air, base) for base in BASES if base != "thanos"]
    for_each(lambda case: case[0](case[1]), cases)


def test_a_second_program_cannot_take_a_serial_base():
    with Rehearsal("smc3") as bench:
        first = bench.open_run()
        assert "another program is using" in run_program("run", "--rig", bench.rig, "--duration", 1, status=2).stderr
        first.send(signal.SIGTERM)
        assert "the platform was never raised" in first.wait(0).stdout


def test_a_base_is_refused_any_clock_but_the_real_one():
    for clock in ["fast", "lockstep"]:
        assert "realtime" in run_program("run", "--rig", "moog_mbe", "--clock", clock, "--duration", 1, status=2).stderr
