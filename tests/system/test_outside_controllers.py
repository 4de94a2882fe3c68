"""Handing controllers over, and requests to the built-in ones."""

import math
from statistics import fmean

import pytest

from bench_support import drive, from_time, held, refusal

RPM = math.pi / 30
ROLLING = '[start]\nspeed = "20 m/s"\n'
TRUCK = ("--vehicle", "truck")
ICE = ("--set", "ground.friction=0.15")
DRIVE = {"driver.selector": 1}


def hand_over(*names):
    return ("--set", f"rig.hand_over=[{', '.join(names)}]")


def deceleration(log, start, end):
    return (log["body.speed"][1000 * start] - log["body.speed"][1000 * end]) / (end - start)


def test_with_abs_handed_over_and_no_commands_the_driver_has_plain_braking():
    stop = held({"driver.brake": 1})
    plain = drive(ROLLING, "wheel.*.slip", 1, *ICE, "--set", "vehicle.abs.enabled=false", inputs=stop)
    assert plain["wheel.1L.slip"][-1] < -0.99
    assert drive(ROLLING, "wheel.*.slip", 1, *ICE, *hand_over("abs"), inputs=stop) == plain
    assert drive(ROLLING, "wheel.*.slip", 1, *ICE, inputs=held({"driver.brake": 1, "abs.outside": 1})) == plain


def test_an_outside_controller_holds_and_releases_one_wheel_from_the_very_tick():
    coils = {"outside.wheel.1L.inlet_valve": 1, "outside.wheel.1L.outlet_valve": 1, "outside.wheel.2L.inlet_valve": 1}
    inputs = from_time(0.1025, {"driver.brake": 0.5}, coils | {"driver.brake": 1})
    signals = "wheel.*.brake_pressure,wheel.1L.outlet_valve"
    lags = ("--set", "vehicle.air.release_lag=0.1", "--set", "vehicle.air.valve_lag=0.001")
    log = drive("", signals, 1, *TRUCK, *lags, *hand_over("abs"), inputs=inputs)
    assert log["wheel.1L.outlet_valve"].index(1) == 103
    # A chamber empties towards 0.3 bar below the outside.
    emptying = [pressure + 0.3e5 for pressure in log["wheel.1L.brake_pressure"]]
    assert emptying[220] / emptying[120] == pytest.approx(math.exp(-1), rel=0.01)
    assert log["wheel.2L.brake_pressure"][-1] == pytest.approx(log["wheel.2L.brake_pressure"][0], rel=1e-3)
    assert log["wheel.2R.brake_pressure"][-1] > 1.5 * log["wheel.2R.brake_pressure"][0]
    assert not any(drive("", signals, 0.2, *TRUCK, inputs=inputs)["wheel.1L.outlet_valve"])


@pytest.mark.parametrize("controller", ["esp", "traction"])
def test_an_outside_controller_pumps_one_brake_up_without_the_driver(controller):
    coils = {
        f"outside.{name}": 1
        for name in (
            "brakes.pump",
            "brakes.front_isolation_valve",
            "brakes.front_suction_valve",
            "wheel.1R.inlet_valve",
        )
    }
    log = drive(
        "",
        "wheel.*.brake_pressure",
        0.4,
        *hand_over(controller),
        "--set",
        "vehicle.brakes.pump_rate=200 bar/s",
        inputs=held(coils),
    )
    pumped = log["wheel.1L.brake_pressure"]
    assert (pumped[400] - pumped[200]) / 0.2 == pytest.approx(200e5, rel=0.02)
    assert log["wheel.1R.brake_pressure"][-1] < 1e5 and log["wheel.2L.brake_pressure"][-1] == 0


@pytest.mark.parametrize(
    "controller, inputs", [("esp", {"driver.steering": 2}), ("traction", {"driver.throttle": 1, "driver.selector": 1})]
)
def test_handing_one_assist_over_silences_it_and_leaves_abs(controller, inputs):
    def acted(*arguments):
        pedals = from_time(2, inputs, {"driver.throttle": 0, "driver.brake": 1})
        log = drive("", "*.active", 3, "--set", "start.speed=10", *ICE, *arguments, inputs=pedals)
        return any(log[f"{controller}.active"]), any(log["abs.active"])

    assert (acted(), acted(*hand_over(controller))) == ((True, True), (False, True))


def test_pressures_from_the_bench_take_the_place_of_the_modelled_ones():
    signals = "wheel.*.brake_pressure,wheel.*.brake_torque"
    own = drive("", signals, 0.1, inputs=held({"driver.brake": 0.4}))
    half = own["wheel.1L.brake_pressure"][-1] / 2
    fed = drive(
        "",
        signals,
        0.1,
        *hand_over("pressures"),
        inputs=from_time(0.05, {}, {"driver.brake": 1, "outside.wheel.1L.brake_pressure": half}),
    )
    assert (fed["wheel.1L.brake_pressure"][-1], fed["wheel.1R.brake_pressure"][-1]) == (half, 0)
    assert fed["wheel.1L.brake_torque"][-1] == pytest.approx(own["wheel.1L.brake_torque"][-1] / 2, rel=0.02)


@pytest.mark.parametrize("vehicle, torque", [("car", 80), ("truck", 300)])
@pytest.mark.parametrize("mode, throttle", [(2, 0), (2, 1), (3, 1)])
def test_the_engine_gives_the_torque_asked_for_or_no_more(vehicle, torque, mode, throttle):
    request = {"driver.throttle": throttle, "outside.engine.mode": mode, "outside.engine.torque": torque}
    log = drive(
        "",
        "engine.torque",
        4,
        "--vehicle",
        vehicle,
        "--set",
        "start.speed=14",
        inputs=held(DRIVE | request | {"outside.gearbox.inhibit_shift": 1}),
    )
    assert log["engine.torque"][-1] == pytest.approx(torque, rel=0.01)


@pytest.mark.parametrize("vehicle", ["car", "truck"])
@pytest.mark.parametrize("mode, throttle", [(1, 0), (3, 1)])
def test_the_engine_holds_the_speed_asked_for_or_no_more(vehicle, mode, throttle):
    request = {
        "driver.throttle": throttle,
        "outside.engine.mode": mode,
        "outside.engine.speed": 1600 * RPM,
        "outside.engine.torque": 1e6,
    }
    speeds = drive("", "engine.speed", 6, "--vehicle", vehicle, inputs=from_time(0.1, {}, request))["engine.speed"]
    assert speeds[5000:] == pytest.approx([1600 * RPM] * 1001, rel=0.005) and max(speeds) < 1800 * RPM


def test_the_retarder_gives_the_torque_asked_for_or_no_more():
    def torque(inputs, *arguments):
        return drive(ROLLING, "retarder.torque", 3, *TRUCK, *arguments, inputs=held(DRIVE | inputs))["retarder.torque"][
            -1
        ]

    lever = {"driver.retarder": 1}
    assert torque({"outside.retarder.mode": 2, "outside.retarder.torque": 333}) == pytest.approx(333, rel=0.02)
    assert torque(lever | {"outside.retarder.mode": 3, "outside.retarder.torque": 333}) == pytest.approx(333, rel=0.02)
    idle, full = torque({}), torque(lever)
    assert torque({"outside.retarder.mode": 3, "outside.retarder.torque": 333}) == idle and full > 500
    assert torque(lever, *hand_over("retarder")) == idle
    assert torque({"outside.retarder.fill": 1}, *hand_over("retarder")) == full


@pytest.mark.parametrize("vehicle, grade", [("car", 0), ("truck", 0), ("truck", -0.06)])
def test_the_brakes_give_the_deceleration_asked_for_and_then_hold(vehicle, grade):
    request = {"outside.brakes.mode": 2, "outside.brakes.deceleration": 3, "driver.throttle": 0.3}
    log = drive(
        ROLLING, "body.speed", 9, "--vehicle", vehicle, "--set", f"ground.grade={grade}", inputs=held(DRIVE | request)
    )
    assert deceleration(log, 2, 5) == pytest.approx(3, rel=0.04) and log["body.speed"][-1] < 0.02


def test_a_deceleration_is_added_to_the_drivers_or_is_the_greater():
    def slowing(mode, asked):
        inputs = held({"driver.brake": 0.15, "outside.brakes.mode": mode, "outside.brakes.deceleration": asked})
        return deceleration(drive(ROLLING, "body.speed", 4, inputs=inputs), 2, 4)

    alone = slowing(0, 2)
    assert alone > 1 and slowing(2, 0.5) == pytest.approx(alone, rel=0.01)
    assert slowing(1, 1.5) == pytest.approx(alone + 1.5, rel=0.1)


def test_endurance_brakes_take_a_gentle_deceleration_off_the_service_brakes():
    def slow(endurance, asked):
        request = {
            "outside.brakes.mode": 2,
            "outside.brakes.deceleration": asked,
            "outside.brakes.endurance": endurance,
        }
        log = drive(ROLLING, "body.speed,wheel.1L.brake_torque", 6, *TRUCK, inputs=held(DRIVE | request))
        return deceleration(log, 3, 6), fmean(log["wheel.1L.brake_torque"][3000:])

    (unused, service), (only, none), (blended, less) = slow(0, 0.7), slow(1, 0.7), slow(2, 0.7)
    assert (unused, only, blended) == pytest.approx((0.7, 0.7, 0.7), rel=0.05)
    assert none == 0 and less < 0.2 * service


def test_abs_keeps_a_requested_deceleration_from_locking_the_wheels():
    log = drive(
        ROLLING,
        "wheel.*.slip,abs.active",
        4,
        *TRUCK,
        *ICE,
        inputs=held({"outside.brakes.mode": 2, "outside.brakes.deceleration": 6}),
    )
    assert any(log["abs.active"]) and min(min(slips) for name, slips in log.items() if name.endswith("slip")) > -0.9


def test_the_gearbox_obeys_requests_that_are_safe_and_a_hand_over_always():
    def gears(inputs, *arguments):
        log = drive(
            ROLLING, "gearbox.gear,converter.locked", 2, *TRUCK, *arguments, inputs=from_time(0.2, DRIVE, inputs)
        )
        return log["gearbox.gear"][-1], log["converter.locked"][-1]

    top, locked = gears({})
    assert top > 3 and locked
    assert gears({"outside.gearbox.mode": 1, "outside.gearbox.gear": top - 1})[0] == top - 1
    assert gears({"outside.gearbox.mode": 1, "outside.gearbox.gear": 1})[0] == top
    assert gears({"outside.gearbox.disengage": 1})[0] == 0
    assert gears({"outside.gearbox.inhibit_lock_up": 1}) == (top, 0)
    assert gears({"outside.gearbox.gear": 2}, *hand_over("gearbox")) == (2, 0)
    assert gears({"outside.gearbox.gear": top, "outside.gearbox.lock_up": 1, "gearbox.outside": 1}) == (top, 1)


def test_inhibited_shifts_keep_the_gear():
    def gears(inhibit):
        inputs = held(DRIVE | {"driver.throttle": 0.6, "outside.gearbox.inhibit_shift": inhibit})
        return set(drive("", "gearbox.gear", 8, inputs=inputs)["gearbox.gear"])

    assert gears(1) == {1} and len(gears(0)) > 1


def test_only_a_controller_can_be_handed_over():
    assert "List any of: abs, esp, traction, gearbox, retarder, pressures." in refusal("", *hand_over("ebs"))
