"""`driveloop prove`: results against closed forms, the limits that it names, and its reports."""

import json
import math
import re
import tomllib

import pytest
from support import ROOT, run, run_json

VEHICLES = sorted(path.stem for path in (ROOT / "config/vehicles").glob("*.toml"))
TRUCK = tomllib.loads((ROOT / "config/vehicles/truck.toml").read_text())
RPM = math.pi / 30


def prove(folder, vehicle, only, *settings):
    """The results by name. The long step keeps the tests cheap."""
    flags = [word for setting in ("run.step=5 ms", *settings) for word in ("--set", setting)]
    report = run_json("prove", vehicle, "--only", only, "--report", folder / "proof.html", *flags)
    return report["vehicles"][0]["results"]


def figure(result, name):
    return result["figures"][name]["value"]


def test_speeds_in_the_gears_are_the_governors(tmp_path):
    results = prove(tmp_path, "truck", "gear_speed")
    for gear, ratio in enumerate(TRUCK["gearbox"]["ratios"], 1):
        result = results[f"gear_speed_gear_{gear}"]
        per_rpm = RPM * 0.421 / (ratio * 5.57)
        assert 0.99 * 2500 * per_rpm < figure(result, "speed") < 1.01 * 2600 * per_rpm
        assert result["limited_by"] == "governor"


def test_coasting_takes_the_closed_forms_time(tmp_path):
    result = prove(tmp_path, "truck", "coast", "vehicle.tyre.drive.rolling_resistance=0.0065")["coast_80_to_64"]
    mass = 12000 + (6 * 6.5 + 0.3 * 5.57**2) / 0.421**2
    rolling, air = 0.0065 * 12000 * 9.80665, 0.6 * 5.3
    angles = [math.atan(speed / 3.6 * math.sqrt(air / rolling)) for speed in (80, 64)]
    assert figure(result, "time") == pytest.approx(mass / math.sqrt(air * rolling) * (angles[0] - angles[1]), rel=0.01)


def test_the_turning_circle_is_the_geometrys(tmp_path):
    result = prove(tmp_path, "car", "turning_circle")["turning_circle"]
    to_the_rear_axle = 2.57892 / math.tan(math.radians(540 / 16))
    outer_front = math.hypot(to_the_rear_axle + 1.38684 / 2 + 0.195 / 2, 2.57892)
    assert figure(result, "diameter") == pytest.approx(2 * outer_front, rel=0.03)
    assert result["limited_by"] == "geometry"


def test_the_steepest_climb_on_ice_is_the_closed_forms(tmp_path):
    """Rear drive lifts tan = mu (a / L) / (1 - mu h / L), less the front wheels' rolling resistance."""
    constant = ["vehicle.tyre.rear.longitudinal.peak=1", "vehicle.tyre.rear.longitudinal.sliding=1"]
    result = prove(tmp_path, "car", "grade", "ground.friction=0.3", *constant)["grade"]
    mass = 965.711 + 75 + 2 * 63.7922
    rear = (965.711 * 1.1562 + 75 * 1.35 + 63.7922 * 2.57892) / mass / 2.57892
    height = (965.711 * 0.61373 + 75 * 0.55 + 2 * 63.7922 * 0.344) / mass / 2.57892
    assert figure(result, "grade") == pytest.approx((0.3 * rear - 0.011 * (1 - rear)) / (1 - 0.3 * height), rel=0.04)
    assert result["limited_by"] == "grip"


@pytest.mark.parametrize(
    ("vehicle", "test", "name", "setting", "limit"),
    [
        ("truck", "top_speed", "top_speed", "vehicle.body.drag_area=12", "torque"),
        ("truck", "top_speed", "top_speed", "vehicle.speed_limiter.speed=60 km/h", "governor"),
        ("truck", "acceleration", "acceleration_0_to_40", "ground.friction=0.1", "grip"),
        ("truck", "braking", "braking_80", "ground.friction=0.5", "grip"),
        ("truck", "braking", "braking_80_pedal_30", "ground.friction=0.9", "torque"),
        ("truck", "brake_fade", "brake_fade_60", "vehicle.axle.2.brake_heat_capacity=9 kJ/K", "fade"),
        ("truck", "grade", "grade", "vehicle.differential.rear.ratio=2.5", "torque"),
        ("truck", "side_slope", "side_slope", "vehicle.payload.cargo.cg=[-3.9, 0, 2.5]", "tipping"),
        ("truck", "side_slope", "side_slope", "ground.friction=0.3", "grip"),
        ("truck", "steady_circle", "steady_circle", "vehicle.payload.cargo.cg=[-3.9, 0, 2.8]", "tipping"),
        ("car", "steady_circle", "steady_circle", "ground.friction=0.3", "grip"),
    ],
)
def test_names_the_limit_that_was_built_in(tmp_path, vehicle, test, name, setting, limit):
    assert prove(tmp_path, vehicle, test, setting)[name]["limited_by"] == limit


@pytest.mark.parametrize("vehicle", VEHICLES)
def test_every_shipped_vehicle_gives_results(tmp_path, vehicle):
    results = prove(tmp_path, vehicle, "acceleration,braking,turning_circle,side_slope,ride_height")
    assert len(results) == 8
    for name, result in results.items():
        assert next(iter(result["figures"].values()))["value"] is not None, name
        assert result["limited_by"] or name == "ride_height", name


def test_the_whole_report_stands_alone(tmp_path):
    text = run("prove", "truck", "--set", "run.step=5 ms", "--report", tmp_path / "truck.html").stdout
    page = (tmp_path / "truck.html").read_text()
    report = json.loads((tmp_path / "truck.json").read_text())["vehicles"][0]
    assert sorted(report["not_run"]) == ["obstacle_avoidance", "sine_with_dwell"]
    for result in report["results"].values():
        assert next(iter(result["figures"].values()))["value"] is not None, result["title"]
        assert result["title"] in page and result["title"] in text
    for chart in ["Torque at each throttle", "Converter: torque ratio", "Shift diagram", "Wheel slip"]:
        assert f"aria-label='{chart}" in page
    assert not re.search(r"<script|src=|href='[^#]|\bnan\b", page)


def test_two_versions_stand_side_by_side(tmp_path):
    vehicle = tmp_path / "a<b>.toml"
    vehicle.write_text('extends = "truck"')
    flags = ["--versus", "vehicle.payload.cargo.mass=0", "--only", "acceleration", "--report", tmp_path / "p.html"]
    laden, empty = run_json("prove", vehicle, "--set", "run.step=5 ms", *flags)["vehicles"]
    assert (laden["mass"], empty["mass"]) == pytest.approx((12000, 6000), rel=1e-3)
    times = [figure(each["results"]["acceleration_0_to_80"], "time") for each in (laden, empty)]
    assert 0.5 < times[1] / times[0] < 0.7
    page = (tmp_path / "p.html").read_text()
    assert "B against A" in page and "a&lt;b&gt;" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["truck", "--only", "coats"], "Did you mean coast?"),
        (["truck", "--set", "start.speed=3"], "cannot be changed"),
        (["truck", "car", "bus"], "3 vehicles"),
        (["truck", "--set", "vehicle.body.mas=3"], "mass"),
    ],
)
def test_refuses_bad_input(tmp_path, arguments, message):
    assert message in run("prove", *arguments, "--report", tmp_path / "p.html", status=2).stderr
    assert not list(tmp_path.iterdir())
