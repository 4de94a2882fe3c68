"""Motion rigs, and the report on a recording's cueing."""

import json
from pathlib import Path

import pytest
from support import read_csv, run, run_json


def record(scenario, *flags):
    run("run", scenario, "--record", f"{scenario}.mcap", *flags)
    return f"{scenario}.mcap"


def test_predictive_cueing_beats_washout_fitted_on_another_drive():
    tuning = run_json("motion", "report", record("cueing_tuning"))
    assert tuning["cueings"]["fitted"]["error"] < 0.9 * tuning["cueings"]["rig"]["error"], "the fit is a real rival"
    fitted = [f"--set=rig.platform.{key}={it['value']} {it['unit']}".strip() for key, it in tuning["fitted"].items()]

    def scores(drive):
        found = run_json("motion", "report", record(f"cueing_{drive}"), "--no-fit", *fitted)["cueings"]
        return found["predictive"], found["rig"]

    for drive in ("town", "braking", "slalom", "off_road"):
        predictive, washout = scores(drive)
        assert predictive["error"] <= 0.8 * washout["error"] and predictive["wrong_way"] <= washout["wrong_way"], drive


def test_the_report_gives_the_stroke_that_the_run_logged_and_gains_to_paste_into_the_rig():
    drive = record("cueing_braking", "--rig", "seat_4post", "--csv", "log.csv", "--csv-rate", 200,
                   "--signals", "motion.pitch,leg.*,cueing.limited", "--set", "rig.platform.gain.surge=0.4")
    text = run("motion", "report", drive, "--report", "page.html").stdout
    log, found = read_csv("log.csv"), json.loads(Path("page.json").read_text(encoding="utf-8"))["cueings"]
    assert found["rig"]["axes"]["pitch"]["greatest"] == pytest.approx(max(log["motion.pitch"]))
    assert [leg["least"] for leg in found["rig"]["legs"]] == pytest.approx(
        [min(log[f"leg.{n}.travel"]) for n in (1, 2, 3, 4)])
    assert found["rig"]["limited_time"] == pytest.approx(sum(log["cueing.limited"]) / 200, abs=0.1)
    at_end = sum(abs(travel) > 0.95 * 0.07 for travel in log["leg.1.travel"]) / 200
    assert found["rig"]["legs"][0]["time_at_end"] == pytest.approx(at_end) and at_end > 0
    assert "<svg" in Path("page.html").read_text(encoding="utf-8")

    Path("mine.toml").write_text('extends = "seat_4post"\n' + text[text.index("[platform."):], encoding="utf-8")
    again = run_json("motion", "report", drive, "--rig", "mine.toml", "--no-fit")["cueings"]["rig"]
    assert again["error"] == pytest.approx(found["fitted"]["error"], rel=0.01)
    assert again["error"] < found["rig"]["error"]


def test_a_live_trim_and_predictive_cueing_replay_bit_for_bit():
    Path("in.csv").write_text("time,driver.brake,cueing.trim.gain\n0,0,0\n1,0.2,0\n2,0.2,-1\n9,0.2,-1\n")
    run("run", "--inputs", "in.csv", "--set", "start.speed=40", "--set", "rig.platform.cueing=predictive",
        "--record", "drive.mcap", "--csv", "log.csv", "--signals", "motion.pitch,body.ax")
    log = read_csv("log.csv")
    assert log["body.ax"][-1] < -1 and abs(log["motion.pitch"][-1]) < 0.1 * max(log["motion.pitch"])
    assert run_json("replay", "drive.mcap", "--resume-at", 1.5)["identical"]


def test_a_geometry_that_cannot_work_is_refused_with_its_file_line_and_leg():
    Path("rig.toml").write_text('extends = "seat_4post"\n\n[platform.geometry.leg.3]\nbase = [0.55, -0.35, -0.2]\n')
    message = run("check", "rig.toml", status=2)
    assert "rig.toml:3: leg 3 cannot reach neutral" in message.stdout + message.stderr


@pytest.mark.parametrize("flags, cause", [
    ((), "less than 1 s"),
    (("--set", "ground.friction=0.5"), "not a setting of the platform"),
    (("--report", "short.mcap"), "not the name of a web page"),
    (("--scale", "0"), "--scale"),
])
def test_the_report_refuses_what_it_cannot_judge(flags, cause):
    run("run", "--duration", 0.5, "--record", "short.mcap")
    assert cause in run("motion", "report", "short.mcap", *flags, status=2).stderr
