"""Articulated vehicles: geometry, stability, coupling and bad input."""

import math

import pytest
from driving import G, at, axle_mass, between, drive, frequency, vehicle_file
from support import run, run_json

ROLLING = {"driver.selector": 1}
NO_ASSISTS = ["vehicle.esp.enabled=false", "vehicle.roll_stability.enabled=false"]
CENTRE_OF_GRAVITY = -(6479 * 0.708 + 1100 * 3.6) / 8229  # of the tractor
ONE_AXLE = """extends = "semi"
remove = ["axle.4", "axle.5", "axle.3.tandem"]
axle.3.x = "-7.7 m"
unit.trailer.payload.cargo.mass = "3000 kg"
"""


def settings(*pairs):
    return [word for pair in pairs for word in ("--set", pair)]


def test_the_semi_stands_with_the_published_axle_shares(tmp_path):
    log = drive(tmp_path, "semi", ["wheel.*.load", "unit.trailer.joint.fz"], {0: {"driver.brake": 1}, 2: {}})
    for time in (0, 2):
        masses = [axle_mass(log, axle, time) for axle in range(1, 6)]
        assert sum(masses) == pytest.approx(35029, rel=1e-3)
        assert [mass / 35029 for mass in masses] == pytest.approx([0.2, 0.25, 0.1833, 0.1833, 0.1833], abs=0.002)
        assert at(log, "unit.trailer.joint.fz", time) / G == pytest.approx(sum(masses[:2]) - 8229, rel=2e-3)


def circle(tmp_path, vehicle, wheel_angle):
    """The steady turning centre at walking pace, as (ahead, left) of each unit's centre of gravity."""
    units = ("body.", "unit.trailer.body.")
    signals = [unit + name for unit in units for name in ("vx", "vy", "yaw_rate")] + ["unit.trailer.joint.yaw"]
    inputs = {0: {**ROLLING, "driver.steering": 20 * wheel_angle, "driver.gear": 1, "driver.throttle": 0.2}, 70: {}}
    log = drive(tmp_path, vehicle, signals, inputs, "start.speed=1.3", step=0.002)
    assert 0.8 < log["body.vx"][-1] < 2
    assert log["unit.trailer.joint.yaw"][-1] == pytest.approx(at(log, "unit.trailer.joint.yaw", 65), abs=1e-3)
    return [(-log[u + "vy"][-1] / log[u + "yaw_rate"][-1], log[u + "vx"][-1] / log[u + "yaw_rate"][-1]) for u in units]


def test_the_semi_stays_in_the_european_corridor(tmp_path):
    (ahead, left), (_, trailer_left) = circle(tmp_path, "semi", 0.337)
    outer = math.hypot(1.2 - CENTRE_OF_GRAVITY - ahead, left + 2.55 / 2)
    assert outer <= 12.5 and trailer_left - 2.55 / 2 >= 5.3


@pytest.mark.parametrize("wheel_angle", [0.2, 0.33])
def test_off_tracking_is_the_geometric_value(tmp_path, wheel_angle):
    (ahead, rear), (trailer_ahead, trailer) = circle(tmp_path, vehicle_file(tmp_path, ONE_AXLE), wheel_angle)
    behind = 7.7 - (5550 * 5 + 3000 * 5.47 + 650 * 7.7) / 9200  # the axle, of the trailer's centre of gravity
    front = math.hypot(rear, -CENTRE_OF_GRAVITY - ahead)
    geometric = front - math.sqrt(front**2 - 3.6**2 + 0.55**2 - 7.7**2)
    assert front - math.hypot(trailer, behind + trailer_ahead) == pytest.approx(geometric, rel=0.02)


@pytest.mark.parametrize("has_abs", [False, True])
def test_a_locked_drive_axle_jackknifes_on_a_wet_bend_and_abs_prevents_it(tmp_path, has_abs):
    # With its load-sensing valve stuck open and the trailer empty, the drive axle alone locks.
    vehicle = vehicle_file(tmp_path, 'extends = "semi"\nremove = ["axle.2.load_sensing", "unit.trailer.payload"]')
    inputs = {0: {"abs.off": int(not has_abs)}, 1: {"driver.steering": 0.9}, 3: {}, 3.2: {"driver.brake": 0.3}, 11: {}}
    log = drive(
        tmp_path,
        vehicle,
        ["unit.trailer.joint.yaw", "wheel.*.slip"],
        inputs,
        "ground.friction=0.4",
        "start.speed=60 km/h",
        *NO_ASSISTS,
    )
    folded = math.degrees(max(map(abs, log["unit.trailer.joint.yaw"])))
    locked = {wheel for wheel in ("1L", "1R", "2L", "2R", "4L", "4R") if at(log, f"wheel.{wheel}.slip", 4.2) < -0.9}
    assert (locked, folded > 45, folded < 10) == ((set(), False, True) if has_abs else ({"2L", "2R"}, True, False))


def test_the_j_turn_is_passed_with_stability_control_and_lifts_the_trailer_without(tmp_path):
    assert run_json("run", "j_turn")["scenario"]["passed"]
    log = tmp_path / "without.csv"
    report = run_json(
        "run",
        "j_turn",
        *settings(*NO_ASSISTS),
        "--duration",
        14,
        "--csv",
        log,
        "--signals",
        "wheel.3L.load,wheel.4L.load,wheel.5L.load",
        status=1,
    )
    assert not report["scenario"]["checks"]["no_wheel_lifts"]["passed"]
    assert any(line.endswith(",0,0,0") for line in log.read_text().splitlines())


@pytest.mark.parametrize("luggage_x, speed, grows", [(-2, 120, True), (0.8, 120, False), (-2, 50, False)])
def test_a_caravan_loaded_at_the_tail_sways_more_and_more(tmp_path, luggage_x, speed, grows):
    held = {**ROLLING, "driver.throttle": 0.55 if speed > 100 else 0.15}
    inputs = {0: held, 1: {}, 1.2: {"driver.steering": 0.02}, 1.4: {"driver.steering": 0}, 11: {}}
    log = drive(
        tmp_path,
        "car_caravan",
        ["unit.caravan.joint.yaw", "body.speed"],
        inputs,
        f"start.speed={speed} km/h",
        f"vehicle.unit.caravan.payload.luggage.cg=[{luggage_x} m, 0, 0.7 m]",
    )
    first, second, third = (max(map(abs, between(log, "unit.caravan.joint.yaw", t, t + 3))) for t in (2, 5, 8))
    assert at(log, "body.speed", 5) * 3.6 == pytest.approx(speed, abs=8)
    assert (third > 1.3 * second > 1.3**2 * first) if grows else (third < 0.2 * first)


def test_overrun_brakes_take_most_of_the_caravans_push(tmp_path):
    log = drive(
        tmp_path,
        "car_caravan",
        ["body.ax", "unit.caravan.joint.fx"],
        {0: {}, 0.5: {"driver.brake": 0.35}, 4: {}},
        "start.speed=25",
        "vehicle.unit.caravan.body.drag_area=0",
    )
    # The brakes' 1600 N·m come with a push of 0.13 of the sprung weight, and start at 0.03.
    weight = 830 * G
    push = -at(log, "unit.caravan.joint.fx", 3.5)
    braking = 1600 / 0.31 * (push - 0.03 * weight) / (0.1 * weight)
    assert push + braking == pytest.approx(-900 * at(log, "body.ax", 3.5), rel=0.06)
    assert braking > 2 * push


def test_a_tractor_couples_to_its_parked_trailer():
    assert run_json("run", "coupling")["scenario"]["passed"]


def test_a_kingpin_that_misses_the_throat_does_not_latch():
    report = run_json(
        "run", "coupling", *settings("vehicle.unit.trailer.parked=[-4 m, 0.6 m]"), "--duration", 14, status=1
    )
    assert report["scenario"]["steps"]["latched"]["time"] is None


def test_a_trailer_is_dropped_on_its_legs_and_stays(tmp_path):
    inputs = {
        0: {"driver.brake": 0.5, "unit.trailer.legs.wind": 1},
        9: {"unit.trailer.lines.connect": -1},
        10: {"unit.trailer.joint.release": 1},
        10.5: {**ROLLING, "driver.brake": 0, "driver.throttle": 0.3},
        18: {},
    }
    log = drive(tmp_path, "semi", ["body.x", "wheel.*.load", "unit.trailer.body.x", "unit.trailer.legs.load"], inputs)
    assert log["body.x"][-1] > 10 and abs(log["unit.trailer.body.x"][-1] - log["unit.trailer.body.x"][0]) < 0.05
    on_legs = (5550 * 2.7 + 19300 * 2.23) / 5.3
    assert log["unit.trailer.legs.load"][-1] / G == pytest.approx(on_legs, rel=0.02)


def test_a_trailer_that_breaks_away_is_stopped_by_its_spring_brakes(tmp_path):
    inputs = {0: {**ROLLING, "driver.throttle": 0.6}, 1: {"unit.trailer.joint.release": 1}, 14: {}}
    signals = ["unit.trailer." + name for name in ("body.speed", "lines.connected", "brakes.parking")]
    log = drive(
        tmp_path,
        "semi",
        [*signals, "air.rear_tank", "body.speed"],
        inputs,
        "start.speed=8",
        "vehicle.unit.trailer.legs.friction=0.05",
    )
    assert [log[name][-1] for name in signals] == pytest.approx([0, 0, 1], abs=0.01)
    assert log["body.speed"][-1] > 8 and log["air.rear_tank"][-1] > 7e5


def test_the_trailers_own_abs_keeps_its_wheels_turning(tmp_path):
    for off, locked in ((0, False), (1, True)):
        inputs = {0: {"unit.trailer.abs.off": off}, 0.2: {"driver.brake": 1}, 4: {}}
        log = drive(tmp_path, "semi", ["wheel.4L.slip"], inputs, "start.speed=22", "ground.friction=0.3")
        slips = between(log, "wheel.4L.slip", 1)
        assert (sum(slips) / len(slips) < -0.95) if locked else (-0.25 < sum(slips) / len(slips) < -0.02)


def road_train(trailers: int) -> str:
    """The semi with more one-axle trailers, each on a dolly."""
    text = ONE_AXLE + 'unit.trailer.hitch = { type = "drawbar", overhang = "-2 m", height = "0.6 m" }\n'
    axle = (
        'suspension = "solid"\ntrack = 2\nunsprung_mass = 650\nspring_rate = 4e5\ndamping = 2e4\nbump_travel = 0.15\n'
        'anti_roll_rate = 6e5\nrebound_travel = 0.1\ntyre = "trailer"\nbrake_torque = 9000\n'
    )
    brakes = 'brakes = { type = "air", pressure = "7 bar" }\n'
    for n in range(trailers):
        text += f"""[unit.dolly{n}]
body = {{ mass = 900, cg = [0.2, 0, 0.8], inertia = [400, 700, 900] }}
joint = {{ type = "drawbar", x = 3 }}
hitch = {{ type = "fifth_wheel", x = 0.05, height = 1.15 }}
{brakes}[unit.trailer{n}]
body = {{ mass = 9000, cg = [-3.5, 0, 1.5], inertia = [8000, 60000, 60000] }}
joint = {{ type = "fifth_wheel", x = 0 }}
hitch = {{ type = "drawbar", x = -8, height = 0.6 }}
{brakes}[axle.{4 + 2 * n}]
unit = "dolly{n}"
x = 0
{axle}[axle.{5 + 2 * n}]
unit = "trailer{n}"
x = -7
{axle}"""
    return text


def test_a_road_train_tracks_as_its_geometry_says_and_brakes_to_its_tail(tmp_path):
    tail = "unit.trailer1.body."
    inputs = {
        0: {**ROLLING, "driver.steering": 2, "driver.gear": 1, "driver.throttle": 0.3},
        120: {},
        120.2: {"driver.brake": 0.5, "driver.throttle": 0},
        123: {},
    }
    log = drive(
        tmp_path,
        vehicle_file(tmp_path, road_train(2)),
        ["body.vx", tail + "vx", tail + "yaw_rate", "wheel.7R.brake_pressure", "energy.residual", "energy.engine"],
        inputs,
        "start.speed=1",
        step=0.005,
    )
    # Each hitch behind an axle adds its square to that of the radius, and each wheelbase takes its own off.
    squared = (
        (at(log, "body.vx", 120) / at(log, tail + "yaw_rate", 120)) ** 2
        + 0.55**2
        - 7.7**2
        + 2.3**2
        + 1
        + 2 * (0.05**2 - 3**2 - 7**2)
    )
    assert at(log, tail + "vx", 120) / at(log, tail + "yaw_rate", 120) == pytest.approx(math.sqrt(squared), rel=0.01)
    assert log["wheel.7R.brake_pressure"][-1] == pytest.approx(3.5e5, rel=0.01) and abs(log[tail + "vx"][-1]) < 0.02
    assert abs(log["energy.residual"][-1]) < 0.005 * log["energy.engine"][-1]


@pytest.mark.parametrize(
    "vehicle, rim, yaw, radius",
    [
        ("loader", 18 * 0.5, -0.5, 1.6 / math.tan(0.25)),
        ("bus_articulated", 20 * 0.3, -math.atan(1.79 / 18.895) - math.asin(4.2 / math.hypot(18.895, 1.79)), 18.895),
    ],
)
def test_bolted_units_turn_as_their_geometry_says(tmp_path, vehicle, rim, yaw, radius):
    # Geometry knows nothing of the torque that it takes to twist a wide contact patch.
    narrow = ["vehicle.tyre.earthmover.width=0.1"] if vehicle == "loader" else []
    log = drive(
        tmp_path,
        vehicle,
        ["unit.rear.joint.yaw", "body.vx", "body.yaw_rate"],
        {0: ROLLING, 3: {"driver.steering": rim}, 25: {}},
        "start.speed=1.5",
        *narrow,
    )
    assert log["unit.rear.joint.yaw"][-1] == pytest.approx(yaw, rel=0.03)
    assert log["body.vx"][-1] / log["body.yaw_rate"][-1] == pytest.approx(radius, rel=0.03)


@pytest.mark.parametrize(
    "values", ['values = "mass_scaled"\nstiffness = 25\ndamping = 0', 'stiffness = "300 kN/m"\ndamping = 0']
)
def test_an_anchors_spring_is_physical_or_scaled_by_the_one_finite_mass(tmp_path, values):
    vehicle = vehicle_file(tmp_path, f'extends = "truck"\n[anchor]\nat = [-2.9, 0, 1.25]\n{values}')
    log = drive(tmp_path, vehicle, ["body.vx"], {0: {}, 6: {}}, "start.speed=0.5", "ground.friction=0.001")
    assert 2 * math.pi * frequency(log, "body.vx", 0) == pytest.approx(math.sqrt(300e3 / 12000), rel=0.01)


def test_a_joints_spring_and_limit_are_scaled_by_both_masses_and_the_limit_never_pulls(tmp_path):
    joint = "vehicle.unit.caravan.joint."
    inputs = {0: ROLLING, 2: {"driver.steering": 7}, 12: {}, 14: {"driver.steering": 0}, 22: {}}
    names = ["unit.caravan.joint.yaw", "unit.caravan.joint.yaw_torque"]
    log = drive(
        tmp_path,
        "car_caravan",
        names,
        inputs,
        "start.speed=2",
        joint + "values=mass_scaled",
        joint + "yaw.stiffness=2",
        joint + "yaw.limits=[-20 deg, 20 deg]",
        joint + "yaw.limit_stiffness=100",
    )
    mass = 2068.3
    from_limit = [torque + 2 * mass * yaw for yaw, torque in zip(*map(log.get, names))]
    beyond = -at(log, names[0], 12) - math.radians(20)
    assert beyond > 0.005 and from_limit[1200] == pytest.approx(100 * mass * beyond, rel=0.02)
    assert min(from_limit) > -2 and abs(from_limit[-1]) < 1


@pytest.mark.parametrize(
    "text, cause",
    [
        (
            'unit.trailer.joint.type = "ball"',
            "unit trailer and the vehicle do not fit: a ball joint cannot go on a fifth_wheel",
        ),
        ('unit.trailer.follows = "trailer"', "the chain loops: trailer follows trailer"),
        ('remove = "hitch"', "the vehicle has no hitch for trailer"),
        ('axle.4.unit = "vehicle"', "axle 4 is on the vehicle, but the one before it is on unit trailer"),
        ('axle.4.tandem = "rear"', "no other axle of this unit is in the tandem rear"),
        ("unit.trailer.payload.cargo.cg = [-30, 0, 2]", "the vehicle would tip"),
        ("hitch.x = -3", "this place is given twice"),
    ],
)
def test_a_bad_chain_is_refused_by_name(tmp_path, text, cause):
    assert cause in run("check", vehicle_file(tmp_path, f'extends = "semi"\n{text}'), status=2).stderr


def test_a_loop_of_units_is_spelt_out(tmp_path):
    looped = vehicle_file(tmp_path, road_train(1).replace("[unit.dolly0]", '[unit.dolly0]\nfollows = "trailer0"'))
    assert "the chain loops: dolly0 follows trailer0 follows dolly0" in run("check", looped, status=2).stderr


def test_a_jackknife_ends_with_the_cab_against_the_trailer(tmp_path):
    inputs = {0: {"driver.selector": -1, "driver.throttle": 0.25, "driver.steering": 9}, 20: {}}
    log = drive(tmp_path, "semi", ["unit.trailer.joint.yaw", "contact.force"], inputs, step=0.002)
    assert 90 < math.degrees(max(map(abs, log["unit.trailer.joint.yaw"]))) < 135
    assert max(log["contact.force"]) > 5000


@pytest.mark.parametrize("setting", ["parked = [2, 0]", "joint.drawbar_length = -3.5"])
def test_a_trailer_that_starts_inside_its_tractor_is_refused(tmp_path, setting):
    message = run("check", vehicle_file(tmp_path, f'extends = "semi"\nunit.trailer.{setting}'), status=2).stderr
    assert "vehicle.trailer starts" in message and "inside vehicle" in message
