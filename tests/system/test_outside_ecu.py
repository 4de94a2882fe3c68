"""An ABS unit in another process closes the loop over SLCAN, and stops the truck on ice."""

import json
import sys
from pathlib import Path

import pytest

from can_support import PATIENT, port_of
from support import ROOT, read_csv, run

ICE = 0.15
STOP = f"""
vehicle = "truck"
start.speed = "30 km/h"
ground = {{ extends = "flat", friction = {ICE} }}
step.roll.action = "follow_path"
step.brake = {{ after = "0.2 s", action = "decelerate", pedal = 1 }}
end = {{ when = "body.speed < 0.5 km/h", timeout = "15 s" }}
"""
LOG = ["--csv", "stop.csv", "--signals", "body.speed,wheel.*.slip,wheel.1L.brake_pressure,abs.active"]
DROPPED = ["--set", "fault.cut.frame=Valves", "--set", "fault.cut.kind=lose", "--set", "fault.cut.at=1 s",
           "--set", "end.when=time >= 3 s"]


@pytest.fixture(autouse=True)
def scenario(own_folder):
    Path("stop.toml").write_text(STOP)


def longest_lock():
    """The longest time in s for which a wheel stood still while the truck went faster than a runner."""
    log = read_csv("stop.csv")
    longest = 0
    for slips in (values for name, values in log.items() if name.endswith(".slip")):
        rows = 0
        for slip, speed in zip(slips, log["body.speed"]):
            rows = rows + 1 if slip < -0.9 and speed > 2 else 0
            longest = max(longest, rows)
    return longest / 100


def stop(start, ecu, *more, status=0):
    bench = start("run", "stop.toml", "--rig", "abs_ecu", "--set", "rig.can.chassis.listen=0", "--set",
                  "vehicle.abs.enabled=false",
                  "--set", "rig.can.chassis.patience=60 s", "--record", "stop.mcap", "--json", *LOG, *PATIENT, *more)
    port = port_of(bench)
    unit = (start(ROOT / "tools/clients/python/abs_ecu.py", f"socket://127.0.0.1:{port}", program=sys.executable)
            if ecu == "python" else start("emulate", "ecu", "--to", port))
    report = json.loads(bench.wait(status).stdout)
    assert "The run is over" in unit.wait().stdout
    return report


def assert_stopped_without_locking(report):
    log = read_csv("stop.csv")
    assert log["body.speed"][-1] < 0.2 and longest_lock() == 0 and not any(log["abs.active"])
    # UN Regulation 13 asks an ABS to use three quarters of the adhesion.
    braking = [time for time, speed in zip(log["time"], log["body.speed"]) if 2 < speed < 7]
    assert 5 / (braking[-1] - braking[0]) > 0.75 * ICE * 9.81
    counts = report["ports"]["can.chassis"]
    assert counts["lost"] == counts["missing"] == counts["bad_checksum"] == 0


def assert_locked_under_plain_braking(report):
    log = read_csv("stop.csv")
    assert longest_lock() > 1 and log["wheel.1L.brake_pressure"][-1] == pytest.approx(7e5, rel=0.02)
    assert report["valid"] and "the ECU was silent at 1.0" in " ".join(report["notices"])


@pytest.mark.parametrize("ecu", ["python", "emulated"])
def test_it_stops_the_truck_in_lockstep_and_the_wheels_lock_without_its_frames(start, ecu):
    assert_stopped_without_locking(stop(start, ecu, "--clock", "lockstep"))
    first = Path("stop.csv").read_text().splitlines()
    assert_locked_under_plain_braking(stop(start, ecu, "--clock", "lockstep", *DROPPED))
    assert Path("stop.csv").read_text().splitlines()[:100] == first[:100], "lockstep repeats exactly"


def in_real_time(start, *more):
    """A run in which the host held the unit up for four of its cycles says nothing about it, and is made again."""
    for _ in range(8):
        report = stop(start, "emulated", "--clock", "realtime", *more, status=None)
        run("export", "stop.mcap", "--csv", "age.csv", "--signals", "can.chassis.Valves.age")
        ages = read_csv("age.csv")["can.chassis.Valves.age"]
        if report["valid"] and max(ages[:100] if more else ages) <= 0.02:
            break
    return report


def test_the_emulated_unit_does_so_in_real_time_and_the_run_replays_without_it(start):
    assert_stopped_without_locking(in_real_time(start))
    assert "bit for bit" in run("replay", "stop.mcap").stdout
    assert_locked_under_plain_braking(in_real_time(start, *DROPPED))
    assert "bit for bit" in run("replay", "stop.mcap").stdout


def test_the_emulated_unit_serves_one_run_after_another(start):
    bench = ["run", "--rig", "abs_ecu", "--clock", "lockstep", "--duration", 0.1, "--json"]
    first = start(*bench, "--set", "rig.can.chassis.listen=0")
    port = port_of(first)
    start("emulate", "ecu", "--to", port, "--repeat", "--wait", 100)
    first.wait()
    assert json.loads(run(*bench, "--set",
                          f"rig.can.chassis.listen={port}").stdout)["ports"]["can.chassis"]["received"] == 20
