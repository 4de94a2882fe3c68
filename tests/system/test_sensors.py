"""Sensors against closed forms, and the built-in controllers on imperfect ones."""

import math
from statistics import correlation, fmean, pstdev

import pytest

from bench_support import drive, held, refusal
from support import run, run_json

GRAVITY = 9.80665
ROLLING = '[start]\nspeed = "20 m/s"\n'
TYPICAL = ("--set", "vehicle.sensor.preset=typical")
WEAVE = "time,driver.steering,driver.brake\n0,0,0\n0.5,1,0\n1,-1,0.3\n2,0.5,0\n"


def sensor(*settings):
    return [word for setting in settings for word in ("--set", "vehicle.sensor." + setting)]


def test_sensors_are_ideal_unless_set():
    same = {
        "sensor.wheel.2R.speed": "wheel.2R.speed",
        "sensor.wheel.1L.brake_pressure": "wheel.1L.brake_pressure",
        "sensor.brakes.demand_pressure": "brakes.demand_pressure",
        "sensor.imu.yaw_rate": "body.yaw_rate",
        "sensor.steering.angle": "driver.steering",
        "sensor.air.rear_tank": "air.rear_tank",
    }
    log = drive(ROLLING, ",".join([*same, *same.values(), "sensor.wheel.2R.*"]), 2, "--vehicle", "truck", inputs=WEAVE)
    for measured, true in same.items():
        assert log[measured] == log[true] and len(set(log[true])) > 100, measured
    spins = log["wheel.2R.speed"]
    assert log["sensor.wheel.2R.frequency"] == pytest.approx([100 * spin / math.tau for spin in spins])
    assert log["sensor.wheel.2R.angle"][-1] == pytest.approx(0.001 * (sum(spins) - (spins[0] + spins[-1]) / 2))


def test_an_imu_at_rest_feels_gravity_in_its_own_axes():
    log = drive(
        "",
        "sensor.imu.*,body.pitch",
        1,
        "--set",
        "ground.grade=0.2",
        *sensor("imu.angles=[0, 0, 90 deg]"),
        inputs=held({"driver.brake": 1}),
    )
    pitch = log["body.pitch"][-1]
    assert pitch == pytest.approx(-math.atan(0.2), abs=0.02)
    # Its x axis points to the left, and its y axis backward.
    felt = [log[f"sensor.imu.a{axis}"][-1] for axis in "xyz"]
    assert felt == pytest.approx([0, GRAVITY * math.sin(pitch), GRAVITY * math.cos(pitch)], abs=0.005)


def test_two_mounts_differ_as_two_points_of_a_rigid_body():
    here, ahead = (
        drive(
            ROLLING,
            "sensor.imu.*",
            2,
            "--set",
            "vehicle.remove=[abs, esp, traction]",
            *sensor(f"imu.position=[{x}, 0, 0.5]"),
            inputs=WEAVE,
        )
        for x in (-1, 1)
    )
    p, q, r = (here[f"sensor.imu.{turn}_rate"] for turn in ("roll", "pitch", "yaw"))
    gap = {axis: [a - b for a, b in zip(ahead[f"sensor.imu.a{axis}"], here[f"sensor.imu.a{axis}"])] for axis in "xy"}
    assert max(map(abs, gap["y"])) > 1
    for n in range(1, len(r)):
        assert gap["x"][n] == pytest.approx(-2 * (q[n] ** 2 + r[n] ** 2), abs=1e-9)
        assert gap["y"][n] == pytest.approx(2 * ((r[n] - r[n - 1]) / 0.001 + p[n] * q[n]), abs=0.05)


def test_noise_is_normal_white_and_seeded():
    def angles(*more):
        settings = sensor("steering.noise=0.01 rad", "steering.bias=0.2 rad")
        return drive("", "sensor.steering.angle", 10, *settings, *more)["sensor.steering.angle"]

    samples = angles()
    error = 4 / math.sqrt(len(samples))  # four standard errors, for a deviation of 1
    assert fmean(samples) == pytest.approx(0.2, abs=0.01 * error)
    assert pstdev(samples) == pytest.approx(0.01, rel=error / math.sqrt(2))
    assert fmean(abs(sample - 0.2) < 0.01 for sample in samples) == pytest.approx(math.erf(0.5**0.5), abs=error / 2)
    assert abs(correlation(samples[1:], samples[:-1])) < error
    assert angles(*sensor("pressure.noise=1 bar")) == samples
    assert abs(correlation(angles("--set", "run.seed=2"), samples)) < error


def test_a_random_bias_is_constant_and_differs_between_sensors():
    log = drive("", "sensor.wheel.*.brake_pressure", 0.1, *sensor("pressure.random_bias=1 bar"))
    biases = [set(values) for name, values in log.items() if name != "time"]
    assert [len(each) for each in biases] == [1] * 4 and len(set.union(*biases)) == 4
    assert all(0 < abs(bias) < 5e5 for bias in set.union(*biases))


def test_a_reading_is_sampled_rounded_and_delayed():
    settings = sensor("steering.rate=40 Hz", "steering.resolution=0.03 rad", "steering.delay=7 ms")
    log = drive(ROLLING, "sensor.steering.angle,driver.steering", 2, *settings, inputs=WEAVE)
    sampled = [log["driver.steering"][max(n - 7, 0) // 25 * 25] for n in range(2001)]
    assert log["sensor.steering.angle"] == pytest.approx([0.03 * math.floor(angle / 0.03 + 0.5) for angle in sampled])


def test_a_lag_answers_a_step_exponentially():
    log = drive(
        "", "sensor.steering.angle", 0.3, *sensor("steering.lag=50 ms"), inputs="time,driver.steering\n0,0\n0.001,1\n"
    )
    assert log["sensor.steering.angle"] == pytest.approx([1 - math.exp(-n / 50) for n in range(301)])


@pytest.mark.parametrize("speed", [27.8, -5])
def test_a_perfect_ring_gives_the_speed_the_frequency_and_the_angle(speed):
    log = drive(
        "", "sensor.wheel.2L.*,wheel.2L.speed", 2, "--set", f"start.speed={speed}", *sensor("wheel_speed.teeth=43")
    )
    spins = log["wheel.2L.speed"]
    # It is the mean over the last tooth, so it is the present speed only once the tyre has settled.
    assert log["sensor.wheel.2L.speed"][100:] == pytest.approx(spins[100:], rel=1e-3)
    assert log["sensor.wheel.2L.frequency"] == pytest.approx([43 * abs(spin) / math.tau for spin in spins])
    assert log["sensor.wheel.2L.angle"][-1] == pytest.approx(0.001 * (sum(spins) - (spins[0] + spins[-1]) / 2))


def test_tooth_errors_are_bounded_and_come_round_with_the_wheel():
    log = drive(
        "",
        "sensor.wheel.2L.*,wheel.2L.speed",
        4,
        "--set",
        "start.speed=4",
        *sensor("wheel_speed.teeth=400", "wheel_speed.tooth_error=2 %"),
    )
    gaps: dict[int, list[float]] = {}
    for spin, frequency, angle in zip(
        *(log[name] for name in ("wheel.2L.speed", "sensor.wheel.2L.frequency", "sensor.wheel.2L.angle"))
    ):
        gaps.setdefault(math.floor(400 * angle / math.tau) % 400, []).append(400 * spin / math.tau / frequency)
    assert len(gaps) == 400 and all(max(each) - min(each) < 1e-9 for each in gaps.values())
    widths = [each[0] for each in gaps.values()]
    assert sum(widths) == pytest.approx(400) and all(abs(width - 1) <= 0.04 for width in widths)
    # A gap is the difference of two errors that are even within ±2 %.
    assert pstdev(widths) == pytest.approx(0.02 * math.sqrt(2 / 3), rel=0.12)
    ratios = [measured / true for measured, true in zip(log["sensor.wheel.2L.speed"], log["wheel.2L.speed"])]
    assert (min(ratios), max(ratios)) == pytest.approx((1 / max(widths), 1 / min(widths)), abs=0.002)


def test_a_pick_up_drops_out_at_low_speed():
    log = drive(
        "",
        "sensor.wheel.2L.*,body.speed",
        5,
        "--set",
        "start.speed=3",
        *sensor("wheel_speed.min_speed=4 km/h"),
        inputs=held({"driver.brake": 0.06}),
    )
    fast = [n for n, speed in enumerate(log["body.speed"]) if speed > 1.15]
    slow = [n for n, speed in enumerate(log["body.speed"]) if speed < 1]
    assert len(fast) > 500 and len(slow) > 500
    for name in ("sensor.wheel.2L.speed", "sensor.wheel.2L.frequency"):
        assert all(log[name][n] > 0 for n in fast) and all(log[name][n] == 0 for n in slow)
    assert len({log["sensor.wheel.2L.angle"][n] for n in slow}) == 1


def test_the_built_in_controllers_see_the_sensors_and_not_the_truth():
    log = drive(ROLLING, "abs.reference_speed,body.speed,wheel.2L.speed", 5, *sensor("wheel_speed.bias=3 rad/s"))
    expected = log["body.speed"][-1] * (1 + 3 / log["wheel.2L.speed"][-1])
    assert log["abs.reference_speed"][-1] == pytest.approx(expected, rel=0.003)


@pytest.mark.parametrize("vehicle", ["car", "truck"])
@pytest.mark.parametrize("stop", ["high_friction", "low_friction", "split", "high_to_low", "low_to_high"])
def test_abs_passes_its_stops_on_typical_sensors(stop, vehicle):
    assert run_json("run", f"abs_{stop}", "--vehicle", vehicle, *TYPICAL)["scenario"]["passed"]


def test_esp_passes_sine_with_dwell_on_typical_sensors_in_a_car_that_fails_without():
    car = ("run", "sine_with_dwell", "--vehicle", "car_tail_heavy", *TYPICAL)
    assert run_json(*car)["scenario"]["passed"]
    run(*car, "--set", "vehicle.esp.enabled=false", status=1)


@pytest.mark.parametrize("vehicle", ["car", "truck"])
def test_typical_sensors_set_no_assist_off_in_gentle_driving(vehicle):
    inputs = (
        "time,driver.selector,driver.throttle,driver.brake,driver.steering\n"
        "0,1,0,0.2,0\n1,1,0,0,0\n3,1,0.4,0,0\n8,1,0.4,0,0.4\n13,1,0.4,0,-0.3\n14,1,0,0,0\n15,1,0,0.2,0\n"
    )
    acts = ["abs.active", "abs.drag_cut", "esp.active", "traction.active", "hill_hold.active"]
    log = drive("", ",".join([*acts, "body.speed"]), 25, "--vehicle", vehicle, *TYPICAL, inputs=inputs)
    assert max(log["body.speed"]) > 5 and log["body.speed"][-1] < 0.05
    assert {name: sum(log[name]) for name in acts} == dict.fromkeys(acts, 0)


def test_bad_sensor_settings_are_refused_together():
    said = refusal("", *sensor("imu.acceleration.nois=1", "steering.noise=2", "wheel_speed.tooth_error=50 %"))
    assert "Did you mean vehicle.sensor.imu.acceleration.noise?" in said
    assert "vehicle.sensor.steering.noise" in said and "vehicle.sensor.wheel_speed.tooth_error" in said
