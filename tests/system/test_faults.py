"""Faults on signals and in the plant: when they begin, what they do, and that they replay."""

import math
from statistics import fmean, pstdev

import pytest

from bench_support import drive, from_time, held, refusal
from support import run, run_json

ROLLING = '[start]\nspeed = "20 m/s"\n'
MARKER = '[fault.f]\nkind = "none"\n'
TURNING = "time,driver.steering\n0,0\n2,0.2\n"
ON_THE_RIM = '[fault.f]\nsignal = "sensor.steering.angle"\nat = "0.5 s"\nduration = "1 s"\n'


def active_ticks(log):
    return [n for n, active in enumerate(log["fault.f.active"]) if active]


@pytest.mark.parametrize(
    "keys, ticks",
    [
        ("at = 0\nduration = 0.003", [0, 1, 2]),
        ('at = "70 ms"\nduration = "2 ms"', [70, 71]),
        ('at = "70.2 ms"\nduration = "1 ms"', [71]),
        ('at_tick = 33\nafter = "5 ms"\nuntil = "time > 39.5 ms"', [38, 39]),
        ('when = "time > 9.5 ms"\nduration = "2 ms"', [10, 11]),
        ("at = 0\nenabled = false", []),
        ("", []),
    ],
)
def test_a_fault_acts_in_exactly_its_ticks(keys, ticks):
    assert active_ticks(drive(MARKER + keys, "fault.f.active", 0.1)) == ticks


@pytest.mark.parametrize(
    "keys, signal, threshold",
    [
        ('at_distance = "7 m"', "body.distance", 7),
        ('place = { x = "12 m" }', "body.x", 12),
        ('place = { x = "15 m", y = "-3 m", radius = "5 m" }', "body.x", 11),
        ('when = "body.x >= 9 m and body.speed > 1 km/h"', "body.x", 9),
    ],
)
def test_a_fault_begins_in_the_tick_after_its_place_is_reached(keys, signal, threshold):
    log = drive(ROLLING + MARKER + keys, f"fault.f.active,{signal}", 1)
    reached = next(n for n, value in enumerate(log[signal]) if value >= threshold)
    assert active_ticks(log) == list(range(reached + 1, 1001))


def test_a_fault_is_set_off_by_hand_each_time_from_a_file_or_a_step():
    inputs = "time,fault.f.on\n0,0\n0.0095,1\n0.0115,0\n0.0195,1\n"
    assert active_ticks(drive(MARKER + "duration = 0.003", "fault.f.active", 0.05, inputs=inputs)) == [
        10,
        11,
        20,
        21,
        22,
    ]
    log = drive(MARKER + '[step.strike]\nat = "20 ms"\nset.fault.f.on = 1', "fault.f.*", 0.05)
    assert log["fault.f.active"] == log["fault.f.on"] and sum(log["fault.f.on"]) in (30, 31)


@pytest.mark.parametrize(
    "keys, expected",
    [
        ('kind = "freeze"', lambda true, n: true[499]),
        ('kind = "force"\nvalue = "90 deg"', lambda true, n: math.pi / 2),
        ('kind = "offset"\nvalue = "-0,3 rad"', lambda true, n: true[n] - 0.3),
        ('kind = "gain"\nvalue = "150 %"', lambda true, n: 1.5 * true[n]),
        ('kind = "ramp"\nrate = "-2 rad/s"\nlimit = "1 rad"', lambda true, n: true[n] - min(0.002 * (n - 500), 1)),
        ('kind = "delay"\ndelay = "0.6 s"', lambda true, n: true[max(n - 600, 0)]),
    ],
)
def test_each_fault_on_a_signal_follows_its_formula(keys, expected):
    log = drive(ON_THE_RIM + keys, "sensor.steering.angle,driver.steering", 2, inputs=TURNING)
    true = log["driver.steering"]
    assert log["sensor.steering.angle"] == pytest.approx(
        [expected(true, n) if 500 <= n < 1500 else true[n] for n in range(2001)]
    )


def test_a_noise_fault_has_its_deviation():
    noise = drive(ON_THE_RIM + 'kind = "noise"\nvalue = "0.1 rad"', "sensor.steering.angle", 2)["sensor.steering.angle"]
    assert not any(noise[:500] + noise[1500:])
    assert pstdev(noise[500:1500]) == pytest.approx(0.1, rel=0.1) and abs(fmean(noise[500:1500])) < 0.013


def test_an_output_that_is_not_written_in_every_tick_is_struck_once():
    log = drive(
        '[fault.f]\nkind = "offset"\nsignal = "soil.tiles"\nvalue = 2.4\nat = 0\nduration = 0.003', "soil.tiles", 0.004
    )
    assert log["soil.tiles"] == [2, 2, 2, 0, 0]


def test_a_fault_on_an_input_reaches_the_vehicle_as_the_input_would():
    fault = '[fault.f]\nkind = "force"\nsignal = "driver.brake"\nvalue = 0.4\nat_tick = 500\n'
    forced = drive(ROLLING + fault, "body.speed", 2)
    assert forced == drive(ROLLING, "body.speed", 2, inputs=from_time(0.4995, {}, {"driver.brake": 0.4}))
    assert forced["body.speed"][-1] < 17


def test_a_dead_wheel_speed_sensor_makes_abs_let_that_brake_go():
    fault = '[fault.f]\nkind = "force"\nsignal = "sensor.wheel.1L.speed"\nvalue = 0\nat = "0.5 s"\n'
    log = drive(ROLLING + fault, "wheel.*.brake_pressure,abs.active", 1.2, inputs=held({"driver.brake": 0.2}))
    assert log["abs.active"][499] == 0 and log["abs.active"][-1] == 1
    assert log["wheel.1L.brake_pressure"][-1] < 0.1 * log["wheel.1L.brake_pressure"][499]


def test_a_stuck_inlet_valve_keeps_its_wheel_unbraked_or_lets_it_lock():
    fault = '[fault.f]\nkind = "stuck_valve"\nwheel = "1r"\nat = 0\n'
    stop = from_time(0.2, {}, {"driver.brake": 1})
    shut = drive(ROLLING + fault + 'valve = "inlet"\nposition = "closed"', "wheel.*.brake_pressure", 0.5, inputs=stop)
    assert max(shut["wheel.1R.brake_pressure"]) < 1 and max(shut["wheel.1L.brake_pressure"]) > 20e5
    kept = drive(
        ROLLING + fault + 'valve = "outlet"',
        "wheel.*.slip,wheel.1R.outlet_valve",
        1.5,
        "--set",
        "ground.friction=0.2",
        inputs=stop,
    )
    assert kept["wheel.1R.outlet_valve"][-1] == 1 and kept["wheel.1R.slip"][-1] < -0.9 < kept["wheel.1L.slip"][-1]


@pytest.mark.parametrize("teeth", [1, 2])
def test_missing_teeth_cost_their_pulses_in_every_turn(teeth):
    fault = f'[fault.f]\nkind = "missing_tooth"\nwheel = "2L"\nteeth = {teeth}\nat = 0\n'
    log = drive(fault, "sensor.wheel.2*,wheel.2L.speed", 4, "--set", "start.speed=6")
    turns = 0.001 * sum(log["wheel.2L.speed"][1:]) / math.tau
    assert 48 * log["sensor.wheel.2L.angle"][-1] / math.tau == pytest.approx((48 - teeth) * turns, abs=teeth + 0.1)
    ratios = [measured / true for measured, true in zip(log["sensor.wheel.2L.speed"], log["wheel.2L.speed"])]
    assert min(ratios) == pytest.approx(1 / (1 + teeth), rel=0.01)


def test_a_leaking_tank_empties_exponentially():
    fault = '[fault.f]\nkind = "air_leak"\ncircuit = "front"\nrate = "0.86 bar/s"\nat = 0\n'
    log = drive(
        fault,
        "air.*_tank",
        5,
        "--vehicle",
        "truck",
        "--set",
        "vehicle.air.cut_out=8.6 bar",
        inputs=held({"driver.ignition_off": 1, "driver.parking_brake": 1}),
    )
    assert log["air.front_tank"] == pytest.approx([8.6e5 * math.exp(-time / 10) for time in log["time"]], rel=1e-3)
    assert set(log["air.rear_tank"]) == {8.6e5}


@pytest.mark.parametrize("vehicle", ["car", "truck"])
def test_a_failed_circuit_takes_its_share_of_the_deceleration_away(vehicle):
    fault = '[fault.f]\nkind = "failed_circuit"\ncircuit = "rear"\nat = "2 s"\n'
    log = drive(
        ROLLING + fault,
        "wheel.*.brake_torque,body.speed",
        4,
        "--vehicle",
        vehicle,
        inputs=from_time(1, {}, {"driver.brake": 0.2}),
    )
    coasting, both, front = (log["body.speed"][n - 200] - log["body.speed"][n] for n in (990, 1990, 2990))
    torques = [log[f"wheel.{wheel}.brake_torque"][1990] for wheel in ("1L", "2L")]
    assert log["wheel.2R.brake_torque"][-1] < 1e-3 and log["wheel.1L.brake_torque"][-1] == pytest.approx(
        torques[0], rel=0.02
    )
    assert (front - coasting) / (both - coasting) == pytest.approx(torques[0] / sum(torques), abs=0.04)


@pytest.mark.parametrize("wheel, side", [("1L", 1), ("1R", -1)])
def test_a_front_blow_out_drops_its_corner_and_pulls_to_its_side(wheel, side):
    fault = f'[fault.f]\nkind = "blow_out"\nwheel = "{wheel}"\nat = "0.5 s"\n'
    log = drive(ROLLING + fault, "body.*", 3)
    assert abs(log["body.y"][499]) < 1e-3 and side * log["body.y"][-1] > 0.3
    assert side * log["body.roll"][-1] < -0.005 and log["body.z"][-1] < log["body.z"][499] - 0.005
    assert log["body.speed"][-1] < drive(ROLLING, "body.speed", 3)["body.speed"][-1] - 0.5


def test_noisy_sensors_and_faults_of_every_sort_replay_bit_for_bit():
    faults = """
        fault.late = { kind = "delay", signal = "driver.*brake", delay = "80 ms", at = 0 }
        fault.hiss = { kind = "noise", signal = ["sensor.imu.a?"], value = "0.1 g", when = "abs.active" }
        fault.tooth = { kind = "missing_tooth", wheel = "2R", at_distance = "5 m" }
        fault.leak = { kind = "air_leak", rate = "1 bar/s" }
        fault.burst = { kind = "blow_out", wheel = "1L", when = "fault.leak.active", after = "0.2 s" }
    """
    log = drive(
        faults + ROLLING,
        "fault.*.active",
        2,
        "--vehicle",
        "truck",
        "--record",
        "faults.mcap",
        "--set",
        "vehicle.sensor.preset=typical",
        "--set",
        "ground.friction=0.3",
        inputs=from_time(0.5, {}, {"driver.brake": 1, "fault.leak.on": 1}),
    )
    assert len(log) == 6 and all(values[-1] for values in log.values())
    assert "Identical, bit for bit" in run("replay", "faults.mcap").stdout
    assert run_json("replay", "faults.mcap", "--set", "run.seed=2", status=1)["difference"]["tick"] == 0


@pytest.mark.parametrize(
    "keys, said",
    [
        ('kind = "frees"\nsignal = "body.x"', '"frees" is not one of the choices'),
        ('kind = "freeze"\nsignal = "sensor.wheel.1L.sped"', "Did you mean sensor.wheel.1L.speed?"),
        ('kind = "freeze"', "strikes no signal"),
        ('kind = "force"\nsignal = "motion.heave"\nvalue = 1', "a person may be holding or sitting on"),
        ('kind = "force"\nsignal = "steering.torque"\nvalue = 1', "a person may be holding or sitting on"),
        ('kind = "offset"\nsignal = "body.speed"\nvalue = "3 bar"', "bad.toml:5: value"),
        ('kind = "blow_out"\nwheel = "3L"', "Name one of: 1L, 1R, 2L, 2R."),
        ('kind = "air_leak"\nrate = "1 bar/s"', "no air brakes"),
        ('kind = "none"\nwhen = "body.sped > 0"', "Did you mean body.speed?"),
        ('kind = "none"\nafter = "1 s"', "no trigger"),
        ('kind = "freeze"\nsignal = "body.x"\nduraton = 1', "Did you mean fault.f.duration?"),
    ],
)
def test_a_bad_fault_is_refused_with_one_problem(keys, said):
    message = refusal("[fault.f]\n" + keys)
    assert said in message and message.count("bad.toml:") == 1


def test_faults_and_an_outside_controller_reach_a_trailer():
    names = [signal["name"] for signal in run_json("signals", "--vehicle", "semi")["signals"]]
    trailer = next(name for name in names if name.endswith(".abs.outside")).removesuffix("abs.outside")
    faults = """
        fault.shut = { kind = "stuck_valve", wheel = "4R", valve = "inlet", position = "closed", at = 0 }
        fault.dead = { kind = "force", signal = "sensor.wheel.4L.speed", value = 0, at = "1 s" }
    """
    signals = f"wheel.*.brake_pressure,{trailer}abs.active"
    log = drive(faults + ROLLING, signals, 1.5, "--vehicle", "semi", inputs=from_time(0.2, {}, {"driver.brake": 0.3}))
    assert log["wheel.4R.brake_pressure"][999] < 1 and log["wheel.4L.brake_pressure"][999] > 0.5e5
    assert (log[f"{trailer}abs.active"][999], log[f"{trailer}abs.active"][-1]) == (0, 1)
    release = {f"{trailer}abs.outside": 1, "outside.wheel.4L.inlet_valve": 1, "outside.wheel.4L.outlet_valve": 1}
    log = drive(ROLLING, signals, 1, "--vehicle", "semi", inputs=held(release | {"driver.brake": 0.3}))
    assert log["wheel.4L.brake_pressure"][-1] == 0 < log["wheel.4R.brake_pressure"][-1]
