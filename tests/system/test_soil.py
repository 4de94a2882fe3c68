"""Soil as a user meets it: runs, their replay and picture, the soil bin, and bad files."""

import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pytest import approx

from support import ROOT, read_csv, reference_data, run, run_json
from terrain_files import read_png

WHEELS_ALONE = ["--set", "vehicle.remove=shape"]
LIBRARY = ROOT / "config/soils/soils.csv"


def record(*flags):
    Path("go.csv").write_text("time,driver.selector,driver.throttle\n0,1,0.5\n6,1,0.5\n", encoding="utf-8")
    run(
        "run",
        "--vehicle",
        "offroad_4x4",
        "--ground",
        "soft_field",
        "--inputs",
        "go.csv",
        "--record",
        "run.mcap",
        *flags,
    )


def test_a_run_replays_bit_for_bit_after_its_library_is_gone():
    shutil.copy(LIBRARY, "mine.csv")
    record("--set", "ground.soil_library=mine.csv", "--set", "ground.soil.field.type=dry_sand")
    Path("mine.csv").unlink()
    assert run_json("replay", "run.mcap")["identical"]
    assert not run_json("replay", "run.mcap", "--set", "ground.soil.field.cohesion=2 kPa", status=1)["identical"]


def test_a_recording_shows_its_ruts_berms_and_compaction():
    record("--csv", "out.csv", "--signals", "body.x,wheel.2L.sinkage")
    log = read_csv("out.csv")
    # The rear axle is 1.4 m behind the centre of gravity, and a tenth of its sinkage springs back.
    sinkage = next(z for x, z in zip(log["body.x"], log["wheel.2L.sinkage"]) if x > 5.4)
    Path("points.csv").write_text("x_m,y_m\n4,1\n4,1.3\n4,0\n", encoding="utf-8")
    rows = run("ground", "run.mcap", "--points", "points.csv").stdout.splitlines()[1:]
    rut, berm, between = (float(row.split(",")[2]) for row in rows)
    assert rut == approx(-0.9 * sinkage, rel=0.1) and berm > 0.01 and between == 0

    run("ground", "run.mcap", "--picture", "ruts.png", "--area=3,-2,5,2", "--pixels", 40)
    pixels = read_png("ruts.png")
    (rut_red, rut_green, _), (plain_red, plain_green, _) = pixels[10][10], pixels[20][10]
    assert rut_green / rut_red < 0.9 * plain_green / plain_red
    assert "Leave out --set" in run("ground", "run.mcap", "--set", "ground.grade=0.1", status=2).stderr


def test_every_named_soil_carries_a_vehicle():
    rows = csv.DictReader(line for line in LIBRARY.read_text(encoding="utf-8").splitlines() if line[0] != "#")
    for row in rows:
        assert row["source"]
        soil = ["--set", f"ground.soil.all.type={row['name']}", "--set", "ground.soil_tiles=256"]
        run(
            "run",
            *soil,
            *WHEELS_ALONE,
            "--duration",
            0.2,
            "--csv",
            "out.csv",
            "--signals",
            "wheel.1L.sinkage,body.speed",
        )
        log = read_csv("out.csv")
        assert 0 < log["wheel.1L.sinkage"][-1] < 0.501 and max(log["body.speed"]) < 0.005, row["name"]


def test_a_car_that_sinks_to_its_belly_does_not_leap_out():
    run(
        "run",
        "--set",
        "ground.soil.all.type=wet_hanamoto_loam",
        "--duration",
        1,
        "--csv",
        "out.csv",
        "--signals",
        "body.z,contact.ground_force",
    )
    log = read_csv("out.csv")
    assert max(log["body.z"]) < log["body.z"][0] + 0.001 and log["contact.ground_force"][-1] > 1000


def test_the_named_soils_hold_the_published_figures():
    ours = [row[1:6] for row in csv.reader(LIBRARY.read_text(encoding="utf-8").splitlines())]
    for name, first in (("bekker_wong.csv", 2), ("krc_soils.csv", 1)):
        _, *rows = csv.reader(reference_data(f"soil/{name}").read_text(encoding="utf-8").splitlines())
        assert all(row[first: first + 5] in ours for row in rows)


def test_a_broken_library_is_refused_at_its_line():
    Path("mine.csv").write_text(LIBRARY.read_text(encoding="utf-8").replace("1528.43", "stiff"), encoding="utf-8")
    message = run("ground", "soft_field", "--set", "ground.soil_library=mine.csv", status=2).stderr
    assert "mine.csv:7" in message and "stiff" in message


def test_the_soil_bin_pulls_harder_and_digs_deeper_with_slip():
    report = run_json("soil", "soft_field", "--plot", "bin.svg")
    driven = [point["model"] for point in report["points"] if point["slip"] >= 0]
    assert driven[0]["pull"] < driven[1]["pull"] < driven[2]["pull"] < 10e3 * 0.6
    assert [point["sinkage"] for point in driven[2:]] == sorted(point["sinkage"] for point in driven[2:])
    assert ElementTree.parse("bin.svg").getroot().tag.endswith("svg")
    assert "has no soil" in run("soil", "flat", status=2).stderr


def test_the_documented_plot_is_the_programs_own():
    wheel = ["--radius", "58 mm", "--width", "50 mm", "--speed", "10 mm/s"]
    measured = reference_data("soil/cmu_single_wheel_smooth.csv")
    run("soil", ROOT / "docs/soil/measured_sand.toml", *wheel, "--measured", measured, "--plot", "wheel.svg")
    assert Path("wheel.svg").read_bytes() == (ROOT / "docs/soil/smooth_wheel.svg").read_bytes()


def test_bench_gives_the_spread_of_the_ticks():
    flags = ["--ground", "soft_field", "--ticks", 2000, "--runs", 1, "--spread"]
    spread = run_json("bench", "--vehicle", "offroad_4x4", *flags)["spread_us"]
    assert 0 < spread["mean"] <= spread["greatest"] and 0 < spread["p99_9"] <= spread["greatest"]


def drive_4x4(ground, seconds, signals, *settings, **inputs):
    """The signals at every tick of a drive with constant inputs."""
    names, values = ",".join(f"driver.{name}" for name in inputs), ",".join(map(str, inputs.values()))
    Path("go.csv").write_text(f"time,{names}\n0,{values}\n{seconds},{values}\n", encoding="utf-8")
    overrides = [word for setting in settings for word in ("--set", setting)]
    run(
        "run",
        "--vehicle",
        "offroad_4x4",
        "--ground",
        ground,
        "--inputs",
        "go.csv",
        "--csv",
        "out.csv",
        "--csv-rate",
        1000,
        "--signals",
        signals,
        *overrides,
    )
    return read_csv("out.csv")


def test_a_replay_resumes_from_a_snapshot_in_the_middle():
    record("--set", "ground.soil_tiles=256")
    report = run_json("replay", "run.mcap", "--resume-at", "3.217 s")
    assert report["identical"] and 3217 <= report["resumed_at_tick"] < 5000 and report["ticks"] == 6001
    assert "Resumed from a snapshot at tick" in run("replay", "run.mcap", "--resume-at", 0).stdout
    assert "only up to 6 s" in run("replay", "run.mcap", "--resume-at", "1 min", status=2).stderr


def test_soil_keeps_off_a_road_unless_it_is_told_to_cover_all():
    Path("a.toml").write_text("road.a.points = [[-50, 0, 0], [50, 0, 0]]\nsoil.a.type = 'dry_sand'\n", encoding="utf-8")

    def sinkage(*settings):
        return drive_4x4("a.toml", 0.01, "wheel.1L.sinkage", "ground.soil_tiles=256", *settings, brake=1)

    assert sinkage()["wheel.1L.sinkage"][-1] == 0
    beside = sinkage("start.y=20")["wheel.1L.sinkage"][-1]
    assert beside > 0.02
    assert sinkage("ground.soil.a.covers_all=true")["wheel.1L.sinkage"][-1] == approx(beside, rel=0.02)


OBSTACLES = {
    "wall": "step.a = {x = 3, height = 2}",
    "bank": "ramp.a = {x = 28, length = 50, back_length = 49.8, height = 2}",
    "rock": "mesh.a.file = 'rock.obj'",
    "log": "half_round.a = {x = 3, height = 0.15}",
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_an_obstacle_in_soil_is_met_much_as_on_hard_ground(obstacle):
    Path("rock.obj").write_text(
        "v 3 0.5 0\nv 3.7 0.5 0\nv 3.7 1.5 0\nv 3 1.5 0\nv 3.1 0.6 0.2\nv 3.6 0.6 0.2\nv 3.6 1.4 0.2\nv 3.1 1.4 0.2\n"
        "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n",
        encoding="utf-8",
    )
    Path("a.toml").write_text(OBSTACLES[obstacle] + "\n", encoding="utf-8")
    signals = "wheel.1L.load,wheel.1L.sinkage"
    hard = drive_4x4("a.toml", 0.8, signals, "start.speed=3", "vehicle.remove=shape", selector=0)
    soil = drive_4x4(
        "a.toml",
        0.8,
        signals,
        "start.speed=3",
        "ground.soil.a.type=sandy_loam",
        "ground.soil_tiles=256",
        "vehicle.remove=shape",
        selector=0,
    )
    rolling = soil["wheel.1L.sinkage"][100]
    assert rolling > 0.02 and max(hard["wheel.1L.load"]) > 2 * hard["wheel.1L.load"][0]
    # To a wheel in its rut, the obstacle is at most a quarter higher.
    assert max(soil["wheel.1L.load"]) < 1.25 * max(hard["wheel.1L.load"])
    # By Bekker, sinkage goes with the load to the power 2 / (2n + 1), which is under 1 here.
    assert max(soil["wheel.1L.sinkage"]) < rolling * max(soil["wheel.1L.load"]) / soil["wheel.1L.load"][100]
