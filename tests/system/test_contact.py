"""Materials, loose objects, and vehicles' bodies against the ground."""

import math
from pathlib import Path

import pytest

from contact_support import G, PARKED_ASIDE, play, refusal
from support import ROOT, run, run_json

BLOCK = '[object.block]\nsize = [1, 1, 0.2]\nmass = 10\nmaterial = "test"\n'
BALL = '[object.ball]\ntype = "sphere"\nradius = 0.1\nmass = 2\nmaterial = "test"\n'


def with_material(keys, body, seconds, signals, *flags):
    return play(f"{PARKED_ASIDE}[material.test]\n{keys}\n{body}", seconds, signals, *flags)[1]


@pytest.mark.parametrize("model", ["scaled_box", "scaled_box_fast"])
@pytest.mark.parametrize(("slope", "static", "kinetic"), [("grade", 0.6, 0.5), ("cross_grade", 0.3, 0.2)])
def test_a_block_starts_to_slide_at_its_friction_angle_along_each_axis(model, slope, static, kinetic):
    keys = f'friction_model = "{model}"\nstatic_friction = [0.6, 0.3]\nkinetic_friction = [0.5, 0.2]\n'
    keys += f'[material.ground]\nfriction_model = "{model}"'  # or the ground's model and friction would win
    for excess in (-0.1, 0.1):
        angle = math.atan(static) + math.radians(excess)
        awake = BLOCK + "sleep.enabled = false\n"
        log = with_material(keys, awake, 2, "object.block.*", "--set", f"ground.{slope}={math.tan(angle)}")
        if excess < 0:
            assert log["object.block.displacement"][-1] < 1e-4
        else:
            gained = log["object.block.speed"][-1] - log["object.block.speed"][-501]
            assert gained / 0.5 == pytest.approx(G * (math.sin(angle) - kinetic * math.cos(angle)), rel=0.01)


def test_plain_friction_is_the_same_in_every_direction_and_no_more_than_the_surface_has():
    body = BLOCK + "velocity = [3, 4, 0]\n"
    for surface, friction in ((0.9, 0.5), (0.25, 0.25)):
        log = with_material("friction = 0.5", body, 3, "object.block.*", "--set", f"ground.friction={surface}")
        assert log["object.block.displacement"][-1] == pytest.approx(25 / (2 * friction * G), rel=0.01)
        assert log["object.block.x"][-1] / log["object.block.y"][-1] == pytest.approx(0.75, rel=0.001)
        assert log["object.block.asleep"][-1] == 1


@pytest.mark.parametrize("step", ["0.5 ms", "1 ms", "5 ms"])
@pytest.mark.parametrize("restitution", [0.3, 0.6, 0.9])
@pytest.mark.parametrize(("body", "name"), [(BALL, "ball"), (BLOCK, "block")])
def test_a_bounce_returns_e_squared_of_its_height(step, restitution, body, name):
    log = with_material(f"restitution = {restitution}", body + "z = 1\n", 1.1, f"object.{name}.z", "--step", step)
    heights = [z - 0.1 for time, z in zip(log["time"], log[f"object.{name}.z"]) if time > 0.47]
    assert max(heights) == pytest.approx(restitution**2, rel=0.02)


def test_nothing_bounces_under_the_threshold():
    log = with_material("restitution = 0.9\nrestitution_threshold = 5", BALL + "z = 1\n", 1, "object.ball.z")
    assert max(log["object.ball.z"][470:]) < 0.101


@pytest.mark.parametrize(("skin", "depth"), [(0, 2 * G / 1e4), (0.01, math.sqrt(2 * 0.01 * 2 * G / 1e4))])
def test_compliance_and_skin_set_the_depth_at_rest(skin, depth):
    log = with_material(f"compliance = 1e-4\nskin = {skin}", BALL + "sleep.enabled = false\n", 2, "object.ball.z")
    assert 0.1 - log["object.ball.z"][-1] == pytest.approx(depth, rel=0.001)


def test_damping_sets_how_fast_a_body_sinks_in():
    log = with_material("stiffness = 1e4\ndamping = 5e3", BALL + "sleep.enabled = false\n", 0.5, "object.ball.z")
    assert 0.1 - log["object.ball.z"][-1] == pytest.approx(2 * G / 1e4 * (1 - math.exp(-1)), rel=0.01)


def test_viscous_slip_lets_a_block_creep():
    log = with_material("slip = 0.01", BLOCK, 2, "object.block.speed", "--set", "ground.grade=0.2")
    assert log["object.block.speed"][-1] == pytest.approx(0.01 * 10 * G * math.sin(math.atan(0.2)) / 4, rel=0.01)


def test_a_belt_carries_a_block_along_its_own_direction():
    belt = '[material.belt]\nslide_speed = 0.5\n[object.belt]\nsize = [6, 2, 0.3]\nheading = "90 deg"\n'
    belt += 'material = "belt"\n'
    log = with_material("", BLOCK + "z = 0.3\n" + belt, 2, "object.block.*")
    assert (log["object.block.vx"][-1], log["object.block.vy"][-1]) == pytest.approx((0, 0.5), abs=1e-3)


@pytest.mark.parametrize(("shape", "inertia"), [('"sphere"', 0.4), ('"cylinder"\naxis = "y"\nlength = 0.5', 0.5)])
def test_rolling_resistance_slows_what_rolls(shape, inertia):
    body = BALL.replace('"sphere"', shape) + 'velocity = [2, 0, 0]\nangular_velocity = [0, "20 rad/s", 0]\n'
    log = with_material("rolling_resistance = 0.005", body, 2, "object.ball.vx")
    assert (2 - log["object.ball.vx"][-1]) / 2 == pytest.approx(0.05 * G / (1 + inertia), rel=0.01)


def test_spin_resistance_slows_what_spins():
    body = BALL + 'angular_velocity = [0, 0, "20 rad/s"]\n'
    log = with_material("spin_resistance = 0.002", body, 2, "object.ball.angular_speed")
    assert (20 - log["object.ball.angular_speed"][-1]) / 2 == pytest.approx(0.002 * G / 0.004, rel=0.01)


@pytest.mark.parametrize(("share", "holds"), [(1.02, True), (0.98, False)])
def test_adhesion_holds_a_ball_under_a_roof_up_to_its_force(share, holds):
    roof = "[object.roof]\nsize = [2, 2, 0.2]\nz = 1.2\n"
    log = with_material(f"adhesion = {share * 2 * G}", BALL + "z = 1\n" + roof, 2, "object.ball.z")
    assert log["object.ball.z"][-1] == pytest.approx(1.1 if holds else 0.1, abs=0.001)


def test_a_body_is_damped():
    body = BALL + 'z = 100\nlinear_damping = 4\nangular_damping = 0.008\nangular_velocity = [0, 0, "9 rad/s"]\n'
    log = with_material("", body, 1, "object.ball.*")
    assert log["object.ball.vz"][-1] == pytest.approx(-G / 2 * (1 - math.exp(-2)), rel=0.01)
    assert log["object.ball.angular_speed"][-1] == pytest.approx(9 / math.e, rel=0.01)


@pytest.mark.parametrize(
    ("keys", "friction"),
    [
        ('[contact]\nmerge = "product"\n', 0.5 * 0.9),
        ('[material_pair.waxed]\nmaterials = ["ground", "test"]\nfriction = 0.2\n', 0.2),
        ('ground_material = "skid"\n[material.skid]\nfriction = 0.3\n', 0.3),
        ('[ground]\ncontact.material = "ice"\n', 0.03),
    ],
)
def test_a_rule_a_pair_or_a_ground_material_changes_the_friction(keys, friction):
    log = with_material("friction = 0.5", BLOCK + "velocity = [9, 0, 0]\n" + keys, 1, "object.block.vx")
    assert 9 - log["object.block.vx"][-1] == pytest.approx(friction * G, rel=0.01)


@pytest.mark.parametrize("step", ["1 ms", "5 ms"])
@pytest.mark.parametrize("material", ["default", "soft_plastic", "rubber"])
@pytest.mark.parametrize(
    "shape",
    ['type = "sphere"\nradius = 0.02', "size = [0.05, 0.05, 0.05]", 'type = "cylinder"\nradius = 0.03\nlength = 0.2'],
)
def test_a_body_at_60_m_s_does_not_pass_through_a_thin_wall(step, material, shape):
    shots = f'[object.shot]\n{shape}\nmass = 5\nmaterial = "{material}"\nz = 1\ncount = 8\nspacing = [0.037, 1]\n'
    motion = 'velocity = [60, 0, 0]\nangular_velocity = ["3 rad/s", "9 rad/s", "5 rad/s"]\nheading = "20 deg"\n'
    wall = '[wall.sheet]\npoints = [[5, -20], [5, 30]]\nthickness = "2 mm"\nheight = 20\n'
    _, log = play(PARKED_ASIDE + shots + motion + wall, 0.4, "object.*.x", "--step", step)
    for number in range(1, 9):
        assert 4.8 < max(log[f"object.shot_{number}.x"]) < 5


@pytest.mark.parametrize("step", ["1 ms", "5 ms"])
@pytest.mark.parametrize("impacts", ["true", "false"])
def test_nor_does_a_car(step, impacts):
    wall = f'[start]\nspeed = 60\n[wall.sheet]\npoints = [[9, -5], [9, 5]]\nthickness = "2 mm"\nimpacts = {impacts}\n'
    report, log = play(wall, 1, "body.x", "--step", step)
    assert 6.9 < max(log["body.x"]) < 7.4  # its nose is 1.97 m ahead
    assert bool(report["impacts"]) == (impacts == "true")


def test_a_stack_starts_asleep_and_a_ball_wakes_it():
    stack = "".join(f"[object.box_{n}]\nsize = [0.5, 0.5, 0.5]\nmass = 5\nz = {n / 2}\n" for n in range(3))
    ball = '[object.ball]\ntype = "sphere"\nradius = 0.25\nmass = 50\nx = -5\nvelocity = [8, 0, 0]\n'
    ball += 'material = "rubber"\n'
    _, log = play(PARKED_ASIDE + stack + ball, 6, "object.box_2.*")
    assert log["object.box_2.asleep"][0] == log["object.box_2.asleep"][-1] == 1
    assert log["object.box_2.z"][0] == pytest.approx(1.25, abs=0.001)
    assert log["object.box_2.z"][-1] < 0.76


@pytest.mark.parametrize("name", ["cones", "rollover", "crash_barrier", "crash_junction"])
def test_a_shipped_scenario_passes_and_replays(name):
    assert run_json("run", name, "--record", "run.mcap")["scenario"]["passed"]
    run("replay", "run.mcap")


def test_a_vehicle_that_has_rolled_over_rests_on_its_body_and_the_ledger_closes():
    _, log = play('extends = "rollover"\n', 15, "body.*,contact.*,wheel.*.load,energy.*")
    tyres = sum(values[-1] for name, values in log.items() if name.endswith(".load"))
    assert log["contact.ground_force"][-1] + tyres == pytest.approx(log["body.mass"][-1] * G, rel=0.01)
    assert log["contact.ground_force"][-1] > tyres
    assert math.dist(*[(log["body.x"][i], log["body.y"][i]) for i in (-1, -2000)]) < 1e-4
    assert abs(log["energy.residual"][-1]) < 0.005 * log["energy.contact"][-1]


# The car's belly is 0.17 m up, and its wheels pass on either side of this ridge.
RIDGE = "[ground.kerb.ridge]\nx = 8\nlength = 8\nwidth = 0.8\nbevel = 0.3\nheight = {}\n"


@pytest.mark.parametrize(("height", "grounds"), [(0.12, False), (0.24, True)])
def test_a_belly_grounds_on_a_ridge_between_the_wheels(height, grounds):
    _, log = play(RIDGE.format(height) + "[start]\nspeed = 3\n", 6, "body.*,contact.*")
    assert (max(log["contact.ground_force"]) > 0) == grounds
    assert (log["body.speed"][-1] < 0.01) == grounds


def test_a_belly_grounds_on_a_crest_at_its_breakover_angle():
    # Midway between the axles, a crest of grade s stands s × wheelbase / 2 above the wheels' chord.
    touching = 0.16 / (2.579 / 2)
    for share in (0.8, 1.25):
        crest = f"[ground.slope.hump]\nx = 4\nlength = 4\ntop_length = 0.01\ngrade = {share * touching}\n"
        _, log = play(crest + '[step.go]\naction = "hold_speed"\nspeed = 1\n', 12, "body.x,contact.ground_force")
        places = [x for x, force in zip(log["body.x"], log["contact.ground_force"]) if force > 0]
        assert bool(places) == (share > 1)
        assert all(7 < x < 9.2 for x in places)


@pytest.mark.parametrize("speed", [1, 10, 40])
def test_an_upright_face_of_the_ground_stops_the_nose(speed):
    _, log = play(f"[ground.step.cliff]\nx = 4\nheight = 3\n[start]\nspeed = {speed}\n", 3, "body.*")
    assert max(log["body.x"]) == pytest.approx(4 - 1.97, abs=0.1)
    assert max(log["body.z"]) < 0.9


@pytest.mark.parametrize("speed", [5, 25])
def test_a_truck_that_hits_a_cliff_stays_on_the_road_and_comes_back_as_its_restitution_says(speed):
    _, log = play(f"vehicle = 'truck'\n[ground.step.cliff]\nx = 6\nheight = 4\n[start]\nspeed = {speed}\n", 3, "body.*")
    assert max(log["body.z"]) - log["body.z"][0] < 0.15
    assert -0.12 * speed < min(log["body.vx"]) < 0


def test_a_car_slides_along_a_wall_without_catching_on_its_joints():
    points = [[x, 1.2] for x in range(-10, 100, 2)]
    scene = f'[start]\nspeed = 20\nheading = "1 deg"\n[wall.rail]\npoints = {points}\n'
    report, log = play(scene, 3, "body.*,contact.*")
    assert max(log["contact.force"]) > 0
    assert not report["impacts"]
    assert log["body.speed"][-1] > 18.5


def test_the_cap_on_contacts_keeps_the_deepest_and_is_counted():
    report, log = play(PARKED_ASIDE + BLOCK.replace('material = "test"', "max_contacts = 2"), 1, "object.block.z")
    assert report["contacts_capped"] > 0
    assert min(log["object.block.z"]) > 0.098
    assert "reached a cap" in run("run", "scene.toml", "--duration", 1).stdout


def write_van():
    """A box of 4 by 2 by 1.5 m with a mirror on each side, in mm, with y up and z forward."""
    corners = [(x, y, z) for x in (-1000, 1000) for y in range(0, 1501, 100) for z in (-2000, 0, 2000)]
    corners += [(-1300, 1000, 1500), (1300, 1000, 1500)]
    faces = [f"f {i + 1} {(i + 1) % len(corners) + 1} {(i + 5) % len(corners) + 1}\n" for i in range(len(corners))]
    Path("van.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(faces), encoding="utf-8")


@pytest.mark.parametrize("kind", ["box", "hull"])
@pytest.mark.parametrize(("share", "half_width"), [(0, 1.3), (0.03, 1)])
def test_a_size_from_a_mesh_leaves_out_the_mirrors(kind, share, half_width):
    write_van()
    van = f'[object.van]\ntype = "{kind}"\nmesh = "van.obj"\nunits = "mm"\nup = "y"\nforward = "z"\nmass = 900\n'
    wall = "[wall.side]\npoints = [[-9, 0.9], [9, 0.9]]\nthickness = 0.2\nheight = 5\n"
    message = refusal(f"{PARKED_ASIDE}{van}leave_out = {share}\n{wall}")
    assert f"wall.side starts {half_width - 0.8:.3g} m inside object.van" in message


@pytest.mark.parametrize("path", sorted((ROOT / "config/vehicles").glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_vehicle_has_a_body_that_is_clear_of_the_ground(path):
    _, log = play(f'vehicle = "{path.stem}"\n[step.hold]\nset.driver.brake = 1\n', 0.5, "contact.count")
    assert max(log["contact.count"]) == 0
    assert "inside vehicle" in refusal(f'vehicle = "{path.stem}"\n[object.post]\nsize = [0.3, 0.3, 5]\n')


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BALL.replace("test", "ruber") + "x = 9", 'toml:6: there is no material "ruber"\n    Did you mean rubber?'),
        ('[other.twin]\nvehicle = "car"\nstart.x = 3', "scene.toml:2: other.twin starts"),
        ("[object.a]\nsize = [1, 1, 1]\nmass = 1\nx = 9\ncount = 2\nspacing = [0.75, 0]", "a_2 starts 0.25 m inside"),
        ("[other.ghost]\nstart.x = 9", "other.ghost has no vehicle"),
        ("[material.a]\nstatic_friction = 0.3\nkinetic_friction = 0.4", "kinetic friction is above the static"),
        ('[object.a]\ntype = "hull"\npoints = [[0, 0, 0], [1, 0, 1], [0, 1, 0], [1, 1, 1]]', "span no volume"),
        ("[wall.a]\npoints = [[9, 0], [9, 0]]", "from the one before"),
        ("[impact.first]\nfriction = 0.3", "is not the number of an impact"),
    ],
)
def test_bad_input_is_refused_by_name(text, said):
    assert said in refusal(text)


@pytest.mark.parametrize(
    "ground", ["road.a.points = [[-30, 0], [140, 0]]", "road.a.points = [[-30, 0, 0], [140, 0, 5]]"]
)
def test_a_cone_on_a_road_starts_asleep(ground):
    cone = 'type = "cone"\nradius = 0.18\nlength = 0.7\nmass = 4\nmaterial = "soft_plastic"\nx = 15\ny = 2\n'
    _, log = play(f"[ground]\n{ground}\n[object.cone]\n{cone}", 0.1, "object.cone.asleep")
    assert min(log["object.cone.asleep"]) == 1


def test_the_ledger_closes_as_a_loader_drops_off_a_ledge_and_bounces_on_its_tyres():
    ledge = "[ground.step.ledge]\nx = 10\nheading = '35 deg'\nheight = -4\n"
    _, log = play(f"vehicle = 'loader'\nstart.speed = 6\n{ledge}", 8, "energy.*")
    assert abs(log["energy.residual"][-1]) < 0.02 * abs(log["energy.height"][-1])


def test_a_car_does_not_pass_through_a_trailers_axles():
    ahead = "[other.ahead]\nvehicle = 'semi'\nstart.x = 20\nstep.stand.set.driver.brake = 1\n"
    _, log = play(f"start.speed = 15\n{ahead}", 2, "body.x,other.ahead.unit.trailer.body.x")
    rear_end = log["other.ahead.unit.trailer.body.x"][-1] - 6.4
    assert max(log["body.x"]) < rear_end
