"""What the records and the debrief say of an attempt with faults, rewinds or an early end."""

import html
import re
from pathlib import Path

from station_support import Station
from support import run, run_json, wait_until

HERE = ("--records", "records")

# It stands still and judges by the clock. The fault `held` pauses the lesson's goal, so that it never ends.
WAIT = """
kind = "scenario"
vehicle = "truck"
[lesson]
title = "Wait"
briefing = "Wait."
time_limit = "120 min"
[lesson.goal.wait]
title = "Wait"
prompt = "Wait."
when = "time > 3 s and not fault.held.active"
set.driver.retarder = 1
[lesson.rule.late]
title = "Late"
never = "time > 2 s"
points = 10
cause = "The retarder was at {driver.retarder in %}."
[fault.held]
kind = "offset"
signal = "body.z"
value = 0
"""


def waiting_station(start, **choices):
    Path("wait.toml").write_text(WAIT)
    station = Station(start, "wait.toml", "--step", "0.005")
    station.set_up(lesson="wait.toml", **choices)
    return station


def go_back(station, to):
    station.command("rewind", to=to)
    station.wait_for("frozen")


def abandon(station):
    """Drives on for a moment, and ends with no verdict."""
    began = station.command("fault", name="held")["time"]
    station.command("start")
    wait_until(lambda: station.get("state")["time"] > began, "the drive to go on")
    return station.end()


def attempt_and_page(station):
    [attempt] = station.get("records")["trainees"][0]["attempts"]
    status, page, _ = station.request("/debrief/1")
    assert status == 200
    return attempt, html.unescape(page.decode())


def test_a_cause_first_names_the_faults_of_its_own_branch(start):
    station = waiting_station(start, load="half", weather="rain")
    plain = station.drive()["lesson"]["deductions"][0]["cause"]
    assert plain == "The retarder was at 100 %."

    go_back(station, 1.5)
    station.command("fault", name="front_brakes_fail")
    brakes = station.drive()["lesson"]["deductions"][0]["cause"]
    assert re.fullmatch(r"The fault .front brakes fail. was acting, from 1\.5 s\. " + plain, brakes)

    go_back(station, 1)
    station.command("fault", name="retarder_fails")
    station.drive()
    station.end()
    attempt, page = attempt_and_page(station)
    cause = attempt["deductions"][0]["cause"]
    assert re.match(r"The fault .retarder fails. was acting, from 1\.0 s\. A fault overrode the retarder", cause)
    assert cause in page and "front brakes" not in page
    # The second rewind took back the first.
    assert page.count("Rewound to here") == page.count("class='rewind'") == 1
    assert all(words in page for words in (attempt["began"][:10], "Half the load", "Rain"))


def test_a_mishap_is_run_again_without_the_instructors_fault(start):
    run("new", "lesson", "stop.toml")
    station = Station(start, "stop.toml", "--step", "0.005")
    station.set_up(lesson="stop.toml", script="good")
    for circuit in ("front", "rear"):
        station.command("fault", name=f"{circuit}_brakes_fail")
    assert not station.drive()["lesson"]["passed"]
    station.end()
    assert "faults mended, it stops" in run("debrief", "records/attempts/1.mcap").stdout
    assert "still overruns" in run("debrief", "records/attempts/1.mcap", "--rerun", "none", status=1).stdout


def test_a_verdict_outlasts_a_retry_that_is_abandoned(start):
    station = waiting_station(start)
    verdict = station.drive()["lesson"]["verdict"]
    go_back(station, 1)
    assert abandon(station)["lesson"]["verdict"] == verdict == "Passed with 90 points."
    attempt, page = attempt_and_page(station)
    assert (attempt["result"], attempt["score"], attempt["rewinds"]) == ("passed", 90, 1)
    assert verdict in page and "branch 1 of 2" in page and attempt["deductions"][0]["cause"] in page
    assert "Rewound to here" not in page and "replay differs" not in page


def test_a_drive_that_is_ended_early_is_not_finished_and_not_failed(start):
    station = waiting_station(start)
    state = abandon(station)
    attempt, page = attempt_and_page(station)
    assert attempt["result"] == "unfinished" and "unfinished" in run("records", "show", "Ada", *HERE).stdout
    assert state["banner"] == state["lesson"]["verdict"] == attempt["verdict"]
    assert attempt["verdict"].startswith("Not finished") and attempt["verdict"] in page
    assert "Failed" not in page and "and a fail" not in page


def test_a_trainee_cannot_be_removed_while_driving_but_can_after_a_crash(start):
    station = waiting_station(start)
    run("records", "add", "Bea", *HERE)
    run("records", "remove", "Bea", "--yes", *HERE)
    assert "End the drive" in run("records", "remove", "Ada", "--yes", *HERE, status=2).stderr
    assert len(run_json("records", "show", "Ada", *HERE)["trainees"][0]["attempts"]) == 1
    station.child.kill()
    assert "Removed Ada" in run("records", "remove", "Ada", "--yes", *HERE).stdout
