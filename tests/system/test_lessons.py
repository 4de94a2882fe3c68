"""Lessons: their goals, prompts and scoring, and the ten that are shipped."""

import re
from pathlib import Path
from typing import Any

import pytest

from lesson_support import LINE, STEP, TRUCK_NOSE
from support import ROOT, read_csv, run, run_json

# Each lesson, and the rule that its bad drive is there to break.
TAUGHT = {
    "cab_drill": "low_air",
    "hill_start": "rolled_back",
    "reverse_bay": "jackknife",
    "coupling": "rammed",
    "descent": "overheated",
    "emergency_stop": "collision",
    "roundabout": "rollover",
    "soft_ground": "bogged",
    "bus_stops": "braking",
    "obstacle_course": "jolt",
}

# The car stands still, so that the clock alone decides.
BY_THE_CLOCK = """
[lesson]
title = "Clock"
briefing = "Wait."
time_limit = "20 s"
[lesson.goal.first]
title = "First"
prompt = "One"
when = "time >= 1 s"
hold = "1 s"
[lesson.goal.second]
title = "Second"
prompt = "Two"
when = "goal.time >= 8 s"
set.driver.parking_brake = 1
"""


def lesson_of(*arguments: object, status: int) -> Any:
    return run_json("run", *arguments, status=status)["scenario"]["lesson"]


def by_the_clock(more: str, *arguments: object, status: int) -> Any:
    Path("clock.toml").write_text(BY_THE_CLOCK + more, encoding="utf-8")
    return lesson_of("clock.toml", "--duration", 60, "--step", 0.005, *arguments, status=status)


def rule(never: str, more: str = "points = 10", cause: str = "Why.", name: str = "r") -> str:
    return f'[lesson.rule.{name}]\ntitle = "Rule"\nnever = "{never}"\ncause = "{cause}"\n{more}\n'


def test_every_shipped_lesson_is_tried_here() -> None:
    assert {path.stem for path in (ROOT / "config/scenarios/lessons").glob("*.toml")} == set(TAUGHT)


@pytest.mark.parametrize("name", TAUGHT)
def test_the_good_drive_passes_with_no_deduction(name: str) -> None:
    lesson = lesson_of(f"lessons/{name}", "--drive", "good", "--step", STEP, status=0)
    assert (lesson["passed"], lesson["score"], lesson["deductions"]) == (True, 100, [])


@pytest.mark.parametrize("name", TAUGHT)
def test_the_bad_drive_fails_for_the_reason_that_the_lesson_teaches(name: str) -> None:
    lesson = lesson_of(f"lessons/{name}", "--drive", "bad", "--step", STEP, status=1)
    gravest = max((each for each in lesson["deductions"] if each["rule"] != "unfinished"), key=lambda d: d["points"])
    assert not lesson["passed"] and gravest["rule"] == TAUGHT[name]
    assert lesson["score"] == max(100 - sum(each["points"] for each in lesson["deductions"]), 0)
    assert not any("not known" in each["cause"] for each in lesson["deductions"])


def test_goals_come_in_turn_with_their_prompts_and_inputs() -> None:
    hint = '[lesson.prompt.p]\nduring = "second"\nwhen = "time < 4 s"\ntext = "Hint"\n'
    lesson = by_the_clock(hint, "--csv", "out.csv", "--signals", "lesson.*,driver.parking_brake", status=0)
    assert [goal["time"] for goal in lesson["goals"]] == pytest.approx([2, 10], abs=0.011)
    log = read_csv("out.csv")
    rows = [[log[name][round(100 * time)] for name in log if name != "time"] for time in (1, 6.9, 7.1, 11)]
    names = [name for name in log if name != "time"]
    seen = {name: [row[i] for row in rows] for i, name in enumerate(names)}
    # Prompts 1 and 2 are the verdicts. The goals' follow, and then the hint, which stays for 3 s.
    assert seen["lesson.prompt"] == [3, 5, 4, 1]
    assert seen["lesson.goal"] == [1, 2, 2, 2]
    assert seen["lesson.state"] == [0, 0, 0, 1]
    assert seen["driver.parking_brake"] == [0, 1, 1, 1]
    assert log["time"][-1] == pytest.approx(13, abs=0.02)


def test_a_rule_counts_each_long_breach_up_to_its_limit_and_only_in_its_goals() -> None:
    # It is broken from 0.5 to 1.5 s, 3 to 4 s, 5.5 to 6.5 s and 8 to 9 s.
    breach = "cos((time - 1 s) * 144 deg/s) > cos(72 deg)"
    lesson = by_the_clock(
        rule(breach, 'points = 7\ntimes = 2\nduring = "second"\nlonger_than = "0.9 s"')
        + rule(breach, 'points = 50\nlonger_than = "1.1 s"', name="forgiven")
        + rule("time > 9 s", 'points = 3\non_reaching = "second"', name="on_arrival"),
        status=0,
    )
    assert [(each["rule"], each["points"]) for each in lesson["deductions"]] == [("r", 14), ("on_arrival", 3)]
    assert lesson["deductions"][0]["times"] == pytest.approx([3, 5.5], abs=0.011)
    assert lesson["deductions"][1]["times"] == pytest.approx([10], abs=0.011)
    assert lesson["score"] == 83


@pytest.mark.parametrize(
    ("more", "passed", "score", "duration"),
    [
        (rule("time > 3 s", "points = 30"), True, 70, 10),
        (rule("time > 3 s", "points = 31"), False, 69, 10),
        (rule("time > 3 s", "points = 1\nfails = true"), False, 99, 10),
        (rule("time > 3 s", "points = 1\nends = true"), False, 74, 3),
        ('[lesson.goal.third]\ntitle = "T"\nprompt = "P"\nwhen = "body.speed > 1 m/s"\n', False, 83, 20),
    ],
)
def test_the_verdict(more: str, passed: bool, score: int, duration: float) -> None:
    lesson = by_the_clock(more, status=0 if passed else 1)
    assert (lesson["passed"], lesson["score"]) == (passed, score)
    assert lesson["duration"] == pytest.approx(duration, abs=0.011)


def test_the_figures_of_a_cause() -> None:
    cause = (
        "{time} {before time > 3 s} {time > 3 s} {greatest time in min} {least time during second} "
        "{mean time < 1 s in % during first} {total time > 5 s and time < 9 s} {last time * 1 K/s + 0 °C in °C}"
    )
    lesson = by_the_clock(rule("time > 3 s", cause=cause), status=0)
    assert lesson["deductions"][0]["cause"] == "3.0 s 0 1 0.22 min 2.0 s 50 % 4.0 s 13 °C"


def test_an_area_measures_the_outline_of_the_vehicle() -> None:
    run("new", "lesson", "line.toml")
    lesson = lesson_of("line.toml", "--drive", "bad", "--csv", "out.csv", "--signals", "body.x", status=1)
    log = read_csv("out.csv")
    overrun = next(each for each in lesson["deductions"] if each["rule"] == "overrun")
    crossed = next(time for time, x in zip(log["time"], log["body.x"]) if x + TRUCK_NOSE > LINE)
    assert overrun["times"] == pytest.approx([crossed], abs=0.02)
    past = float(re.findall(r"ran ([\d.]+) m past", overrun["cause"])[0])
    assert past == pytest.approx(max(log["body.x"]) + TRUCK_NOSE - LINE, abs=0.06)
    assert lesson_of("line.toml", "--drive", "good", status=0)["score"] == 100


def test_a_trainee_who_stops_early_has_not_finished() -> None:
    Path("inputs.csv").write_text("time,driver.parking_brake\n0,1\n2,1\n", encoding="utf-8")
    lesson = lesson_of("lessons/coupling", "--inputs", "inputs.csv", status=1)
    assert lesson["script"] is None and [each["rule"] for each in lesson["deductions"]] == ["unfinished"]


def test_the_mud_is_judged_for_one_who_misses_the_stop_box() -> None:
    Path("inputs.csv").write_text("time,driver.selector,driver.throttle\n0,1,1\n9,1,1\n", encoding="utf-8")
    lesson = lesson_of("lessons/soft_ground", "--inputs", "inputs.csv", "--step", STEP, status=1)
    assert lesson["goals"][0]["time"] is None and "rushed" in [each["rule"] for each in lesson["deductions"]]


def test_a_lesson_is_checked_whole_before_it_starts() -> None:
    text = run("new", "lesson").stdout
    slips = {
        'when = "body.speed > 29 km/h"': ('when = "body.sped > 29 km/h"', "Did you mean body.speed?"),
        "{greatest -body.ax in m/s²}": ("{greatest -body.ax in km/h}", "cannot be shown in"),
        'longer_than = "0.2 s"': ('during = "stpo"', "Did you mean stop?"),
        "{least area.line.ahead in m}": ("{least area.line.ahead in m", "has no partner"),
        'value = "-body.ax"': ('value = "area.lime.ahead"', "area.line.ahead"),
        "pedal = 0.3": ("pedal = 3", "pedal"),  # in a script that is not the one to drive
    }
    for old, (new, _) in slips.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    Path("slips.toml").write_text(text, encoding="utf-8")
    said = run("run", "slips.toml", "--drive", "good", "--record", "drive.mcap", status=2).stderr
    for new, words in slips.values():
        assert f"slips.toml:{text[:text.index(new)].count(chr(10)) + 1}:" in said and words in said
    assert not Path("drive.mcap").exists()
    run("check", "slips.toml", status=2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["lessons/coupling", "--drive", "godo"], "Did you mean good?"),
        (["rollover", "--drive", "good"], "is not a lesson"),
        (["--drive", "good"], "no lesson"),
        (["lessons/coupling", "--drive", "good", "--vehicle", "truck"], "unit.trailer.joint"),
        (["lessons/coupling", "--drive", "good", "--set", "lesson.remove=goal"], "has no goal"),
        (["lessons/coupling", "--set", "step.go.action=coast"], "no steps of its own"),
    ],
)
def test_what_cannot_be_taught_is_refused(arguments: list[str], words: str) -> None:
    assert words in run("run", *arguments, status=2).stderr
