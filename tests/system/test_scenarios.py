"""Scenarios and VECTO cycles, through the real program."""

import math
from pathlib import Path

import pytest

from support import read_csv, reference_data, run, run_json

WHEELS = ["1L", "1R", "2L", "2R"]


def scenario(text):
    Path("test.toml").write_text('kind = "scenario"\n' + text, encoding="utf-8")
    return "test.toml"


def result_of(*arguments, status=0):
    return run_json("run", *arguments, status=status)["scenario"]


def measures_of(*arguments):
    return {name: measure["value"] for name, measure in result_of(*arguments)["measures"].items()}


def log_of(*arguments, signals):
    run("run", *arguments, "--csv", "log.csv", "--signals", signals)
    return read_csv("log.csv")


def at(log, name, time):
    return log[name][round(100 * time)]


COASTING = 'start.speed = "20 m/s"\nground = { extends = "flat", air_density = 0 }\n'


def test_steps_begin_by_time_distance_condition_or_when_the_last_is_done():
    name = scenario(
        COASTING
        + """
        step.z = { at = "0.5 s" }
        step.y = { after = "250 ms", capture = { mark = "body.distance" } }
        step.x = { after_distance = "30 m", capture = { covered = "body.distance - mark" } }
        step.w = { when = "time >= 2.9995 s", action = "steer", shape = "ramp", angle = "5 deg", rate = "10 deg/s" }
        step.v = { set = { driver.retarder = "step.time / 2 s" } }
        end.after = "1 s"
        measure.way.at_end = "covered"
        measure.lever.at_end = "driver.retarder"
        measure.mean_time = { mean = "time", during = "w" }
        """
    )
    report = run_json("run", name)
    times = {name: step["time"] for name, step in report["scenario"]["steps"].items()}
    assert list(times) == list("zyxwv")
    assert [times[name] for name in "zywv"] == pytest.approx([0.5, 0.75, 3, 3.5], abs=0.0011)
    assert report["simulated_time"] == pytest.approx(times["v"] + 1)
    assert measures_of(name) == pytest.approx({"way": 30.01, "lever": 0.5, "mean_time": 3.25}, rel=0.002)


def test_ratios_ramp_over_the_lag_and_lock_ratios_act_at_once():
    name = scenario(
        COASTING
        + """
        step.brake = { action = "decelerate", ratio = 0.4, lock_ratio = { 1L = 0.3, 2R = 0.6 } }
        step.drive = { at = "1 s", action = "accelerate", ratio = [0.1, 0.2, 0.3, 0.4], lock_ratio = { 2R = 0.2 } }
        end.at = "2 s"
        """
    )
    log = log_of(name, "--set", "vehicle.brakes.lag=0.4 s", signals="wheel.*_ratio")

    def ratios(kind, time):
        return [at(log, f"wheel.{wheel}.{kind}_ratio", time) for wheel in WHEELS]

    assert ratios("brake", 0.1) == pytest.approx([0.3, 0.1, 0.1, 0.6])
    assert ratios("brake", 0.9) == pytest.approx([0.4, 0.4, 0.4, 0.6])
    assert ratios("drive", 1.2) == pytest.approx([0.05, 0.1, 0.15, 0])
    assert ratios("brake", 1.2) == pytest.approx([0, 0, 0, 0.2])


def test_driving_and_braking_end_at_their_speeds():
    name = scenario(
        """
        step.go = { action = "accelerate", ratio = 0.3, max_speed = "10 m/s" }
        step.slow = { action = "decelerate", deceleration = "2 m/s2", min_speed = "4 m/s" }
        step.roll = { capture = { slowed_to = "body.speed" } }
        step.stop = { after = "1 s", action = "decelerate", capture = { pedal = "driver.brake" } }
        step.back = { action = "accelerate_backward", pedal = 0.4, max_speed = "3 m/s" }
        measure.top.greatest = "body.vx"
        measure.slowed.at_end = "slowed_to"
        measure.released.at_end = "pedal"
        measure.last.at_end = "body.vx"
        """
    )
    assert measures_of(name) == pytest.approx({"top": 10, "slowed": 4, "released": 0, "last": -3}, abs=0.15)


@pytest.mark.parametrize("vehicle", ["car", "truck"])
@pytest.mark.parametrize("speed,radius", [(12, 60), (3, 14), (-2, 14)])
def test_a_path_is_followed_forwards_and_in_reverse_to_a_stop_at_its_end(vehicle, speed, radius):
    name = scenario(
        f"""
        [path.bend]
        frame = "vehicle"
        segment.1 = {{ length = "20 m" }}
        segment.2 = {{ radius = {radius}, angle = "90 deg" }}
        segment.3 = {{ length = "30 m" }}
        [step.drive]
        action = "follow_path"
        path = "bend"
        speed = {speed}
        stop_at_end = true
        """
    )
    log = log_of(name, "--vehicle", vehicle, signals="body.x,body.y,body.vx")
    way = math.copysign(1, speed)
    places = [(way * x, way * y) for x, y in zip(log["body.x"], log["body.y"])]
    on_arc = [math.hypot(x - 20, y - radius) - radius for x, y in places if x > 20 and y < radius]
    assert max(map(abs, on_arc)) < 0.3
    assert places[-1] == pytest.approx((20 + radius, radius + 30), abs=0.5)
    assert max(way * vx for vx in log["body.vx"]) == pytest.approx(abs(speed), abs=0.6)


def test_a_spline_from_a_file_is_followed_and_the_run_replays_without_the_file():
    def slalom(x):
        return 1.5 * (1 - math.cos(2 * math.pi * x / 100))

    Path("line.csv").write_text("x [m],y [m]\n" + "".join(f"{x},{slalom(x)}\n" for x in range(0, 301, 5)))
    name = scenario(
        """
        start.speed = "80 km/h"
        path.slalom.file = "line.csv"
        step.drive = { action = "follow_path", path = "slalom", speed = "80 km/h" }
        animation.other = { path = "slalom", speed = "20 m/s" }
        """
    )
    log = log_of(name, "--record", "run.mcap", signals="body.x,body.y")
    assert max(abs(y - slalom(x)) for x, y in zip(log["body.x"], log["body.y"])) < 0.2
    Path("line.csv").unlink()
    run("replay", "run.mcap")


def test_an_animation_accelerates_runs_steadily_and_slows_along_its_path():
    name = scenario(
        """
        path.ring.segment.1 = { radius = "50 m", angle = "2 rad" }
        animation.lead = { path = "ring", start_time = 1, speed = 10, acceleration = 2, deceleration = 5 }
        end.when = "animation.lead.phase == 4"
        """
    )
    log = log_of(name, "--duration", 16, signals="animation.*")
    for time, distance, speed in [(0.5, 0, 0), (4, 9, 6), (8, 45, 10), (13.5, 97.5, 5), (16, 100, 0)]:
        found = [at(log, f"animation.lead.{signal}", time) for signal in ["x", "y", "speed"]]
        assert found == pytest.approx([50 * math.sin(distance / 50), 50 * (1 - math.cos(distance / 50)), speed])
    assert at(log, "animation.lead.ay", 8) == pytest.approx(2)
    assert run_json("run", name)["simulated_time"] == pytest.approx(14.5, abs=0.0011)


def test_checks_pass_and_fail_as_their_words_say():
    spell = '"time > 1 s and time < 1.4 s"'
    name = scenario(
        f"""
        step.first = {{}}
        step.second = {{ at = "2 s" }}
        end.at = "3 s"
        [check]
        pass_always = {{ always = "time >= 2 s", from = "second" }}
        fail_always = {{ always = "time < 2.5 s" }}
        pass_brief = {{ never = {spell}, longer_than = "0.5 s" }}
        fail_brief = {{ never = {spell}, longer_than = "0.3 s" }}
        pass_elsewhere = {{ never = {spell}, during = "second" }}
        pass_soon = {{ eventually = "time > 2.2 s", during = "second", within = "0.3 s" }}
        fail_soon = {{ eventually = "time > 2.4 s", during = "second", within = "0.3 s" }}
        pass_end = {{ at_end = "time > 2.9 s" }}
        fail_end = {{ at_end = "time < 2.9 s" }}
        fail_unknown = {{ never = "path.error > 1 m" }}
        """
    )
    checks = result_of(name, status=1)["checks"]
    assert {name: check["passed"] for name, check in checks.items()} == {n: n.startswith("pass") for n in checks}
    assert checks["fail_always"]["time"] == pytest.approx(2.5, abs=0.0011)
    assert "failed 5 of its 10 checks" in run("run", name, status=1).stdout


def test_checks_alone_judge_whatever_drives():
    Path("launch.csv").write_text("time,driver.selector,driver.throttle\n0,1,1\n3,1,1\n")
    name = scenario('check.gentle.always = "body.ax < 0.1 g"')
    assert "broken at" in run("run", name, "--inputs", "launch.csv", status=1).stdout


@pytest.mark.parametrize(
    "text,status,words",
    [
        ('step.go.action = "accelerate"', 2, "can never end: step go is never done"),
        ('end.when = "1 m > 2 m"', 2, "can never hold"),
        ('end = { when = "body.speed > 1 m/s", timeout = "2 s" }', 1, "waited 2 s for body.speed > 1 m/s"),
        ('step.far.after_distance = "5 m"', 1, "standing still"),
        ('run.duration = 1\nstep.late.at = "5 s"', 1, "step late had waited 1 s for its time when the run ended"),
        ('end.when = "body.sped > 1 m/s"', 2, "test.toml:2: when: column 1"),
        ("step.a.set.body.speed = 1", 2, "is an output"),
        ("step.a.set.driver.throttle = 2", 2, "out of range"),
        ('step.a = { action = "decelerate", ratio = [1, 1] }', 2, "has 4 wheels"),
        ('step.a = { action = "steer", angle = 30 }', 2, "ambiguous"),
        ('step.a = { action = "follow_path", path = "nowhere" }', 2, "there is no path"),
        ('step.brake = {}\ncheck.c = { always = "true", during = "break" }', 2, "Did you mean brake?"),
        ('parameter.time = "1 s"', 2, "cannot name a value"),
    ],
)
def test_a_scenario_that_is_wrong_or_cannot_end_says_why(text, status, words):
    result = run("run", scenario(text), status=status)
    assert words in result.stdout + result.stderr


@pytest.mark.parametrize("vehicle", ["car", "car_tail_heavy"])
def test_the_car_passes_fmvss_126_with_esp(vehicle):
    series = result_of("sine_with_dwell", "--vehicle", vehicle)["sine_with_dwell"]
    amplitudes = [each["amplitude"] for each in series["runs"]]
    left = amplitudes[: len(amplitudes) // 2]
    assert amplitudes == left + [-amplitude for amplitude in left]
    assert [left[0], left[-1]] == pytest.approx([1.5 * series["reference_angle"], math.radians(270)])


def test_the_tail_heavy_car_fails_fmvss_126_without_esp_and_is_driven_on_after_each_spin():
    result = result_of("sine_with_dwell", "--vehicle", "car_tail_heavy", "--set", "vehicle.esp.enabled=false", status=1)
    assert result["unfinished_because"] is None
    assert result["checks"]["entry_speed"]["passed"]
    assert not result["checks"]["yaw_rate_at_1_00_s"]["passed"]


LOADS = {
    "car": ["--vehicle", "car"],
    "car_laden": ["--vehicle", "car", "--set", "vehicle.payload.driver.mass=450 kg"],
    "truck_laden": ["--vehicle", "truck"],
    "truck_empty": ["--vehicle", "truck", "--set", "vehicle.payload.cargo.mass=0"],
}


@pytest.mark.parametrize("load", LOADS)
@pytest.mark.parametrize("name", ["abs_high_friction", "abs_low_friction"])
def test_abs_uses_the_friction_and_locked_wheels_do_not(name, load):
    asked = [name, *LOADS[load], "--set", f"parameter.least_adhesion={0.85 if load.startswith('car') else 0.8}"]
    assert result_of(*asked)["measures"]["adhesion_used"]["value"] <= 1.05
    checks = result_of(*asked, "--set", "vehicle.abs.enabled=false", status=1)["checks"]
    assert not checks["adhesion"]["passed"]


@pytest.mark.parametrize("load", LOADS)
@pytest.mark.parametrize("name", ["abs_split", "abs_high_to_low", "abs_low_to_high"])
def test_abs_passes_on_mixed_surfaces(name, load):
    assert result_of(name, *LOADS[load])["passed"]


def test_a_cycle_by_distance_is_driven_with_its_stops_and_grades():
    Path("route.vdri").write_text(
        "<s>,<v>,<grad>,<stop>,<Padd>\n100,0,0,2,1\n101,54,0,0,1\n500,36,4,0,1\n"
        "700,0,0,5,1\n701,18,-2,0,1\n800,0,0,1,1\n"
    )
    assert "<Padd>" in run("run", "--cycle", "route.vdri").stdout
    log = log_of("--cycle", "route.vdri", signals="body.x,body.vx,road.grade")
    rows = list(zip(log["body.x"], log["body.vx"], log["road.grade"]))
    for place, speed, grade in [(250, 15, 0), (480, 10, 0.04), (660, 5, -0.02)]:
        assert next(row[1:] for row in rows if row[0] > place) == (pytest.approx(speed, abs=0.2), grade)
    assert 5 <= sum(abs(x - 600) < 1 and abs(speed) < 0.02 for x, speed, _ in rows) / 100 < 6.5
    assert rows[-1][:2] == pytest.approx((700, 0), abs=1)


def test_a_vdri_by_time_is_in_vectos_units_and_its_grade_is_applied():
    Path("hill.vdri").write_text("t, v, grad\n0, 36, 0\n10, 36, 5\n")
    log = log_of("--cycle", "hill.vdri", signals="body.vx,road.grade")
    assert (at(log, "body.vx", 8), at(log, "road.grade", 8)) == (pytest.approx(10, abs=0.3), pytest.approx(0.04))


def test_a_route_that_cannot_be_climbed_is_given_up():
    Path("wall.vdri").write_text("s,v,grad,stop\n0,20,90,1\n100,20,90,0\n")
    assert "no headway" in run("run", "--cycle", "wall.vdri", status=1).stdout


def test_vectos_road_sweeper_cycle_is_read_and_driven():
    path = reference_data("drivetrain/vecto/RoadSweeper_excerpt.vdri")
    assert "by distance, 2 s at stops, 0.573 km, up to 30.0 km/h" in run("check", path).stdout
    assert run_json("run", "--vehicle", "truck", "--cycle", path)["distance"] == pytest.approx(573, abs=1)
