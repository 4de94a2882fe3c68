"""Heavy running gear, loads, liquids and tipping, and what every shipped vehicle must survive."""

import math
import random

import pytest
from driving import G, at, axle_mass, between, drive, frequency
from support import ROOT

SHIPPED = sorted(path.stem for path in (ROOT / "config/vehicles").glob("*.toml"))
HELD = {"driver.brake": 1}


def stiff(axles, tyres):
    return [f"vehicle.axle.{axle}.{key}" for axle in axles for key in ("spring_rate=2e8", "damping=1e6")] + [
        f"vehicle.tyre.{tyre}.{axis}_stiffness=2e8" for tyre in tyres for axis in ("vertical", "lateral")
    ]


def test_a_tandem_shares_its_load_whatever_the_frames_pitch(tmp_path):
    inputs = {0: HELD, 1: {"payload.cargo.shift_x": -1.5}, 6: {}}
    log = drive(tmp_path, "truck_8x8", ["wheel.*.load", "body.pitch"], inputs, "ground.friction=0.001")
    masses = [axle_mass(log, axle, 6) for axle in range(1, 5)]
    assert log["body.pitch"][-1] < -0.01
    rear = (10400 * (2.3 - 0.9) + 15600 * (5.7 - 0.9)) / (5.125 - 0.9) / 2
    assert masses == pytest.approx([13000 - rear + 900] * 2 + [rear + 1100] * 2, rel=0.03)
    assert masses[0] == pytest.approx(masses[1], rel=1e-3) and masses[2] == pytest.approx(masses[3], rel=1e-3)


def test_every_steered_axle_aims_at_one_centre(tmp_path):
    log = drive(tmp_path, "truck_8x8", ["wheel.*.steer"], {0: {"driver.steering": 8}, 0.1: {}})
    assert 5.125 / math.tan(log["wheel.1L.steer"][-1]) == pytest.approx(3.325 / math.tan(log["wheel.2L.steer"][-1]))


def test_a_lifted_axle_hands_its_load_on_and_does_not_upset_the_abs(tmp_path):
    inputs = {0: {}, 1: {"axle.3.lift": 1}, 9: {}, 9.2: {"driver.brake": 0.2}, 11: {}}
    log = drive(
        tmp_path,
        "semi",
        ["wheel.*.load", "unit.trailer.abs.active"],
        inputs,
        "start.speed=15",
        "vehicle.unit.trailer.payload.cargo.mass=0",
    )
    borne = (5550 * 5 + 650 * 6.39) / ((7.7 + 9.01) / 2) / 2 + 650
    assert [axle_mass(log, axle, 8) for axle in (3, 4, 5)] == pytest.approx([0, borne, borne], rel=0.01)
    assert max(log["unit.trailer.abs.active"]) == 0


def test_a_load_is_added_moved_and_dropped_during_a_run(tmp_path):
    inputs = {
        0: {},
        1: {"payload.cargo.extra_mass": 2000},
        7: {},
        8: {"payload.cargo.shift_x": 1},
        14: {},
        15: {"payload.cargo.drop": 1},
        21: {},
    }
    log = drive(tmp_path, "truck", ["wheel.*.load", "body.mass"], inputs)
    for time, mass, x in ((7, 8000, 3.9), (14, 8000, 2.9), (21, 0, 0)):
        rear = (4700 * 1.75 + mass * x) / 4.6 + 800
        assert at(log, "body.mass", time) == 6000 + mass
        assert [axle_mass(log, axle, time) for axle in (1, 2)] == pytest.approx([6000 + mass - rear, rear], rel=0.01)


@pytest.mark.parametrize("share, tips", [(0.98, False), (1.02, True)])
def test_a_rigid_vehicle_tips_at_half_its_track_over_its_height(tmp_path, share, tips):
    height = (4700 * 1.1 + 6000 * 1.55 + 1300 * 0.421) / 12000
    log = drive(
        tmp_path,
        "truck",
        ["body.roll"],
        {0: HELD, 4: {}},
        *stiff((1, 2), ("steer", "drive")),
        "vehicle.axle.2.track=2 m",
        "ground.friction=1.5",
        f"ground.cross_grade={share / height}",
    )
    beyond_the_slope = max(map(abs, log["body.roll"])) - math.atan(share / height)
    assert beyond_the_slope > 0.3 if tips else beyond_the_slope < 0.01


def tipping_acceleration(tmp_path, *settings):
    """Where the trailer's inner wheels have all lifted, in a turn that tightens slowly."""
    wheels = ["wheel.3L.load", "wheel.4L.load", "wheel.5L.load"]
    inputs = {
        0: {"driver.selector": 1, "driver.throttle": 0.7, "esp.off": 1, "roll_stability.off": 1},
        30: {"driver.steering": 3},
    }
    log = drive(
        tmp_path, "tanker", [*wheels, "body.speed", "body.yaw_rate"], inputs, "start.speed=16", *settings, step=0.002
    )
    lifted = [sum(loads) for loads in zip(*map(log.get, wheels))].index(0)
    return log["body.speed"][lifted] * log["body.yaw_rate"][lifted]


def test_a_half_full_tanker_tips_sooner_than_with_its_load_fixed(tmp_path):
    fixed = tipping_acceleration(tmp_path, "vehicle.unit.trailer.tank.barrel.sloshes=false")
    assert 0.25 * G < tipping_acceleration(tmp_path) < 0.9 * fixed < 0.6 * G


def rectangular(length, depth):
    return math.sqrt(math.pi * G / length * math.tanh(math.pi * depth / length))


@pytest.mark.parametrize(
    "mode, tank, published",
    [
        ("sway", [], 1.169 * math.sqrt(G / 1.1)),  # Lamb, Hydrodynamics, art. 259: a half-full circular canal
        ("sway", ["shape=box", "fill=0.3"], rectangular(2.2, 0.66)),
        ("surge", ["shape=box", "compartments=3"], rectangular(3.5, 1.1)),
        ("surge", [], rectangular(10.5, math.pi * 1.1 / 4)),
    ],
)
def test_liquid_in_a_tank_that_is_held_sloshes_at_the_published_frequency(tmp_path, mode, tank, published):
    name = "unit.trailer.tank.barrel." + mode
    log = drive(
        tmp_path,
        "tanker",
        [name],
        {0: HELD, 0.3: {}, 30 if mode == "surge" else 10: {}},
        "start.lateral_speed=0.1" if mode == "sway" else "start.speed=0.2",
        *stiff(range(1, 6), ("steer", "drive", "trailer")),
        *["vehicle.unit.trailer.tank.barrel." + key for key in tank],
        step=0.002,
    )
    assert 2 * math.pi * frequency(log, name, 1) == pytest.approx(published, rel=0.02)


def test_liquid_surges_forward_after_a_stop_and_the_ledger_closes(tmp_path):
    names = ["unit.trailer.tank.barrel.surge", "unit.trailer.joint.fx", "body.speed", "energy.*"]
    log = drive(tmp_path, "tanker", names, {0: {}, 0.5: {"driver.brake": 0.4}, 20: {}}, "start.speed=10")
    assert max(between(log, names[0], 0, 4)) > 0.2 and min(between(log, names[0], 4)) < -0.05
    assert max(between(log, "body.speed", 8)) < 0.1 and log["energy.liquid"][-1] > 0
    assert abs(log["energy.residual"][-1]) < 0.005 * log["energy.brakes"][-1]


@pytest.mark.parametrize("vehicle", SHIPPED)
def test_every_vehicle_stands_still_on_a_slope(tmp_path, vehicle):
    log = drive(
        tmp_path,
        vehicle,
        ["body.x", "body.y", "body.z"],
        {0: {**HELD, "driver.parking_brake": 1}, 20: {}},
        "ground.grade=0.18",
        "start.heading=25 deg",
    )
    assert math.dist(*[[log[name][row] for name in ("body.x", "body.y", "body.z")] for row in (0, -1)]) < 1e-3


@pytest.mark.parametrize("vehicle", SHIPPED)
def test_every_vehicle_survives_random_inputs_on_rough_ground(tmp_path, vehicle):
    for step in (0.0005, 0.002, 0.005):
        draw = random.Random(f"{vehicle} {step}")
        inputs = {
            0.7
            * n: {
                "driver.throttle": draw.random(),
                "driver.brake": draw.choice([0, 0, 0, draw.random(), 1]),
                "driver.steering": draw.uniform(-9, 9),
                "driver.selector": draw.choice([1, 1, 1, 1, 0, -1]),
                "driver.parking_brake": draw.random() < 0.1 and 1 or 0,
                "driver.diff_lock": draw.randint(0, 1),
                "driver.auto_clutch": 1,
            }
            for n in range(round(8 + 6000 * step))
        }
        log = drive(
            tmp_path,
            vehicle,
            ["body.speed", "body.z", "safety.fault"],
            inputs,
            "start.speed=10",
            "ground.rough.road.class=E",
            step=step,
        )
        assert max(log["safety.fault"]) == 0 and max(log["body.speed"]) < 40 and max(map(abs, log["body.z"])) < 8


@pytest.mark.parametrize("settings, acts", [([], True), (["vehicle.unit.trailer.parked=[-50, 0]"], False)])
def test_roll_stability_judges_the_height_from_the_load_on_the_axles(tmp_path, settings, acts):
    log = drive(
        tmp_path,
        "semi",
        ["roll_stability.active", "body.ay"],
        {0: {}, 6: {"driver.steering": 1.45}, 8: {}},
        "start.speed=20",
        *settings,
    )
    assert max(log["roll_stability.active"]) == acts and max(log["body.ay"]) > (2 if acts else 3.3)
