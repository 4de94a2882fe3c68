"""Kudlich-Slibar impacts against their closed forms, and other vehicles."""

import math

import pytest

from contact_support import PARKED_ASIDE, play
from support import run

EXACT = 1e-6


def box(name, mass, keys):
    """A body of 4 by 2 by 1 m in flight, so that nothing else acts on it."""
    return f"[object.{name}]\nsize = [4, 2, 1]\nmass = {mass}\nimpacts = true\nz = 20\n{keys}\n"


def first_impact(text):
    return play(PARKED_ASIDE + text, 0.3)[0]["impacts"][0]


@pytest.mark.parametrize("e", [0, 0.2, 1])
def test_a_central_impact(e):
    bodies = box("a", 1000, "velocity = [20, 0, 0]")
    bodies += box("b", 3000, "x = 5\nvelocity = [-5, 0, 0]\ncrush_stiffness = 4")
    impact = first_impact(f"{bodies}[impact]\nrestitution = {e}\n")
    energy = (1 - e**2) * 750 * 25**2 / 2
    assert impact["deformation_energy"] == pytest.approx(energy, rel=EXACT, abs=1e-6)
    assert not impact["slides"]
    assert 0.1 - 0.025 <= impact["depth"] + 1e-9 <= 0.1 + 2e-9
    for body, mass, share, direction in zip(impact["bodies"], (1000, 3000), (0.8, 0.2), (0, math.pi)):
        delta_v, ees = (1 + e) * 750 * 25 / mass, math.sqrt(2 * share * energy / mass)
        assert body["delta_v"] == pytest.approx(delta_v, rel=EXACT)
        assert body["ees"] == pytest.approx(ees, rel=EXACT, abs=1e-4)
        assert body["gev"] == (pytest.approx(delta_v / ees, rel=EXACT) if e < 1 else None)
        assert abs(body["force_direction"]) == pytest.approx(direction, abs=EXACT)


def test_an_offset_impact():
    # The overlap's middle is 0.6 m to the side of each centre. Without friction the force is along x.
    bodies = box("a", 1200, "velocity = [15, 0, 0]") + box("b", 1200, "x = 5\ny = 1.2\nvelocity = [-15, 0, 0]")
    impact = first_impact(bodies + "[impact]\nrestitution = 0.1\nfriction = 0\n")
    inertia = 1200 * (4**2 + 2**2) / 12
    effective = 1 / (2 / 1200 + 2 * 0.6**2 / inertia)
    delta_v, ees = 1.1 * effective * 30 / 1200, math.sqrt(0.99 * effective * 30**2 / 2 / 1200)
    assert impact["point"][1] == pytest.approx(0.6, rel=EXACT)
    for body in impact["bodies"]:
        assert (body["delta_v"], body["ees"], body["gev"]) == pytest.approx((delta_v, ees, delta_v / ees), rel=EXACT)
        assert body["yaw_rate_after"] == pytest.approx(0.6 * 1200 * delta_v / inertia, rel=EXACT)


def test_a_sliding_impact_at_a_point_and_plane_that_the_scenario_gives():
    # Equal bodies side by side, with the point midway: their turning cancels along the normal.
    bodies = box("a", 1000, "x = -3\nvelocity = [30, 2, 0]")
    bodies += box("b", 1000, "x = 3\ny = 2.401\nvelocity = [-30, -2, 0]")
    chosen = "[impact]\ndepth = 0\nrestitution = 0.9\n[impact.1]\nrestitution = 0.1\nfriction = 0.4\n"
    impact = first_impact(bodies + chosen + 'point = [0, 1.2005]\nplane_heading = "0 deg"\n')
    normal = 1.1 * 500 * 4
    inertia = 1000 * (4**2 + 2**2) / 12
    turning = 0.4 * normal * 1.0005 / inertia
    energy = 1000 * (30**2 + 2**2 - (30 - 0.4 * normal / 1000) ** 2 - (2 - normal / 1000) ** 2) - inertia * turning**2
    delta_v, ees = normal * math.hypot(1, 0.4) / 1000, math.sqrt(energy / 1000)
    assert impact["slides"]
    for body in impact["bodies"]:
        assert (body["delta_v"], body["ees"], body["gev"]) == pytest.approx((delta_v, ees, delta_v / ees), rel=EXACT)
        assert body["gev"] < 0.75
    assert impact["bodies"][0]["force_direction"] == pytest.approx(math.atan2(1, 0.4), rel=EXACT)


@pytest.mark.parametrize("e", [0, 0.3])
def test_a_car_against_a_barrier(e):
    wall = f"[start]\nspeed = 15\n[wall.barrier]\npoints = [[3, -3], [3, 3]]\n[impact]\nrestitution = {e}\n"
    report, log = play(wall, 0.5, "body.vx,impact.*")
    (impact,) = report["impacts"]
    car, barrier = impact["bodies"]
    speed = car["speed_before"]
    assert speed == pytest.approx(15, rel=0.002)
    expected = ((1 + e) * speed, speed * math.sqrt(1 - e**2), math.sqrt((1 + e) / (1 - e)))
    assert (car["delta_v"], car["ees"], car["gev"]) == pytest.approx(expected, rel=0.01)
    assert (barrier["name"], barrier["deformation_energy"], barrier["ees"]) == ("wall.barrier", 0, None)
    tick = log["impact.count"].index(1)
    assert log["body.vx"][tick - 1] - log["body.vx"][tick] == pytest.approx(car["delta_v"], rel=0.002)
    assert log["impact.ees"][-1] == car["ees"]


def test_the_text_reports_each_impact_and_an_override_that_was_not_used():
    text = run("run", "crash_barrier", "--set", "impact.7.friction=0.1").stdout
    assert "Impact 1 at" in text and "vehicle and wall.barrier, without sliding" in text
    assert "[impact.7] was not used" in text


@pytest.mark.parametrize("impacts", ["true", "false"])
def test_a_car_that_runs_into_another_shares_its_momentum(impacts):
    other = f'[other.ahead]\nvehicle = {{ extends = "car", contact.impacts = {impacts} }}\nstart.x = 5\n'
    report, log = play("[start]\nspeed = 10\n" + other, 0.07, "body.vx,other.ahead.body.vx")
    assert len(report["impacts"]) == (impacts == "true")
    assert (log["body.vx"][-1], log["other.ahead.body.vx"][-1]) == pytest.approx((4.5, 5.5), abs=0.2)


def test_a_slow_push_is_ordinary_contact():
    push = '[step.push]\naction = "hold_speed"\nspeed = 0.5\n[other.ahead]\nvehicle = "car"\nstart.x = 5\n'
    report, log = play(push, 8, "body.x,other.ahead.body.x")
    assert not report["impacts"]
    assert log["other.ahead.body.x"][-1] > 6
    assert min(b - a for a, b in zip(log["body.x"], log["other.ahead.body.x"])) == pytest.approx(4.508, abs=0.02)


def test_another_vehicle_drives_exactly_as_it_would_alone():
    steps = '[{0}step.go]\naction = "accelerate"\nmax_speed = 9\n[{0}step.turn]\nwhen = "body.speed > 3 m/s"\n'
    steps += 'set.driver.steering = "1 rad"\n'
    _, alone = play('vehicle = "truck"\n' + steps.format(""), 6, "body.x,body.y")
    _, among = play(PARKED_ASIDE + '[other.t]\nvehicle = "truck"\n' + steps.format("other.t."), 6, "other.t.body.*")
    assert alone["body.y"][-1] > 0.1
    assert (among["other.t.body.x"], among["other.t.body.y"]) == (alone["body.x"], alone["body.y"])


def test_another_vehicle_can_wait_for_the_driven_one():
    other = '[other.b]\nvehicle = "car"\nstart.y = 5\n'
    other += '[other.b.step.go]\nwhen = "ego.body.x > 20 m"\naction = "accelerate"\n'
    report, log = play("[start]\nspeed = 10\n" + other, 4, "body.x,other.b.body.speed")
    began = report["scenario"]["steps"]["other.b.go"]["time"]
    assert log["body.x"][round(1000 * began)] == pytest.approx(20, abs=0.011)
    assert log["other.b.body.speed"][round(1000 * began)] < 0.01 < 1 < log["other.b.body.speed"][-1]


def test_an_animation_hits_as_a_moving_barrier_and_keeps_to_its_path():
    path = "[path.line]\nstart.x = -8\nsegment.1.length = 100\n[impact]\nrestitution = 0.2\n"
    ram = '[animation.ram]\npath = "line"\nspeed = 10\nstart_speed = 10\nsize = [2, 3, 2]\n'
    report, log = play(path + ram, 1, "animation.ram.x")
    car = report["impacts"][0]["bodies"][0]
    assert (car["delta_v"], car["ees"]) == pytest.approx((12, 10 * math.sqrt(0.96)), rel=0.01)
    assert log["animation.ram.x"][-1] == pytest.approx(2)


def barrier(vehicle, step, restitution):
    wall = "[wall.barrier]\npoints = [[8, -9], [8, 9]]\nheight = 4\n"
    text = f"vehicle = '{vehicle}'\nstart.speed = 14\nimpact.restitution = {restitution}\n{wall}"
    return play(text, 1.5, "body.vx,impact.ees", "--step", step)[1]


@pytest.mark.parametrize("step", [0.001, 0.0005])
@pytest.mark.parametrize("vehicle", ["semi", "bus_articulated", "car_caravan"])
def test_a_whole_chain_takes_the_blow_of_a_barrier(vehicle, step):
    """As a rigid body would, but for the energy that is left in pitching about the hitch."""
    log = barrier(vehicle, step, 0)
    assert 0.9 * 14 < next(ees for ees in log["impact.ees"] if ees > 0) < 14
    assert min(log["body.vx"]) > -0.1 * 14
