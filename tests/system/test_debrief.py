"""driveloop debrief: its page, the causes that it gives, and the reruns that it cites."""

import re
import shlex
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import pytest

from lesson_support import LINE, STEP, TRUCK_NOSE, signals_of
from support import run, run_json


class Page(HTMLParser):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self.text = ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data

    def pictures(self) -> list[str | None]:
        return [attributes["aria-label"] for tag, attributes in self.tags if "aria-label" in attributes]


def debrief(lesson: str, script: str, *more: str, status: int = 1) -> Any:
    """The debrief of a scripted drive, whose verdict must be the one given live."""
    if lesson == "line.toml":
        run("new", "lesson", lesson)
    live = run_json("run", lesson, "--drive", script, "--step", STEP, "--record", "drive.mcap", "--record-rate", 20,
                    *more, status=status)
    report = run_json("debrief", "drive.mcap")
    assert report["lesson"] == live["scenario"]["lesson"] and report["notices"] == []
    assert report["reference"]["passed"]
    return report


def suggested(report: Any) -> dict[str, Any]:
    """The changes that the page suggests, by their kind. The same drive unchanged must come to grief again."""
    assert (report["reruns"][0]["change"], report["reruns"][0]["avoided"]) == ("none", False)
    page = Page("drive.html").text
    found = [each for each in report["reruns"] if each["avoided"]]
    assert all(each["sentence"] in page and each["command"] in page for each in found)
    return {each["change"].split("=")[0]: each for each in found}


def repeat(rerun: Any, *signals: str) -> dict[str, list[float]]:
    """Runs the command that the page cites, and gives signals of the drive that it records."""
    again = run_json(*shlex.split(rerun["command"])[1:], "--record", "rerun.mcap", status=0 if rerun["avoided"] else 1)
    assert {key: again[key] for key in rerun} == rerun
    return signals_of("rerun.mcap", *signals)


def number(pattern: str, text: str) -> float:
    return float(re.findall(pattern.replace("#", r"([\d.]+)"), text)[0])


def test_every_rerun_of_an_overrun_does_what_it_says() -> None:
    report = debrief("line.toml", "bad")
    assert set(suggested(report)) == {"slower", "earlier", "full_pedal"}
    drive = signals_of("drive.mcap", "body.x", "body.speed", "driver.brake")
    braked = next(i for i, x in enumerate(drive["body.x"]) if x > 50 and drive["driver.brake"][i] > 0.25)
    for rerun in report["reruns"]:
        log = repeat(rerun, "body.x", "body.speed", "driver.brake")
        short = LINE - TRUCK_NOSE - max(log["body.x"])
        assert (short > 0) == rerun["avoided"] or abs(short) < 0.1  # its log may end a sample before the line
        if rerun["avoided"]:
            assert log["body.speed"][-1] < 0.03
            assert number("stops # m short", rerun["sentence"]) == pytest.approx(short, abs=0.06)
        # One thing is changed, and the others are not.
        kind, _, amount = rerun["change"].partition("=")
        first = next(i for i, x in enumerate(log["body.x"]) if x > 50 and log["driver.brake"][i] > 0.25)
        slower = number("#km/h", amount) / 3.6 if kind == "slower" else 0
        earlier = number("#s", amount) if kind == "earlier" else 0
        speed = drive["body.speed"][braked]
        assert log["body.speed"][first] == pytest.approx(speed - slower, abs=0.1)
        assert log["body.x"][first] == pytest.approx(drive["body.x"][braked] - speed * earlier, abs=0.06 * speed)
        assert max(log["driver.brake"][first:]) == (1 if kind == "full_pedal" else 0.3)
    run("replay", "rerun.mcap")


def test_slower_the_tanker_stays_upright_all_the_way_round() -> None:
    slower = suggested(debrief("lessons/roundabout", "bad"))["slower"]
    assert max(map(abs, signals_of("drive.mcap", "unit.trailer.body.roll")["unit.trailer.body.roll"])) > 1
    log = repeat(slower, "body.y", "body.speed", "unit.trailer.body.roll")
    lean = 57.2958 * max(map(abs, log["unit.trailer.body.roll"]))
    assert lean < 15 and number("leans #°", slower["sentence"]) == pytest.approx(lean, abs=0.51)
    assert log["body.y"][-1] > 45  # it has left by the north road
    in_the_ring = [speed for y, speed in zip(log["body.y"], log["body.speed"]) if y < -8]
    assert 3.6 * sum(in_the_ring) / len(in_the_ring) == pytest.approx(32 - number("# km/h", slower["sentence"]), abs=1)


def test_each_change_misses_the_car_that_still_pulls_out() -> None:
    found = suggested(debrief("lessons/emergency_stop", "bad"))
    assert set(found) == {"steer", "slower", "earlier"}
    for rerun in found.values():
        log = repeat(rerun, "impact.count", "contact.force", "body.speed", "other.car.body.y")
        assert max(log["impact.count"]) == max(log["contact.force"]) == 0
        assert log["body.speed"][-1] < 0.03 and -4.5 < log["other.car.body.y"][-1] < 0


def test_braking_earlier_in_reverse_stops_short_of_the_dock() -> None:
    earlier = suggested(debrief("lessons/reverse_bay", "late"))["earlier"]
    log = repeat(earlier, "impact.count", "contact.force", "body.speed", "body.y")
    assert max(log["impact.count"]) == max(log["contact.force"]) == 0 and log["body.speed"][-1] < 0.03
    assert max(log["body.y"]) == pytest.approx(max(signals_of("drive.mcap", "body.y")["body.y"]) - 0.5, abs=0.5)


def test_the_descent_is_explained_by_its_signals_and_the_retarder_would_have_helped() -> None:
    # The upper half of the hill is left out, and the drums are halved to match.
    half = ["start.x=1250 m", "start.y=-62 m", "vehicle.axle.1.brake_heat_capacity=6 kJ/K",
            "vehicle.axle.2.brake_heat_capacity=7 kJ/K", "path.lane.x=[1250, 1550, 1800, 1900, 2000, 2250]",
            "path.lane.y=[-62, 48, -2, -2, -2, -2]", "start.heading=24 deg", "lesson.rule.remove=off_road"]
    report = debrief("lessons/descent", "bad", *(word for each in half for word in ("--set", each)))
    cause = report["lesson"]["deductions"][0]["cause"]
    log = signals_of("drive.mcap", "wheel.1*.brake_temperature", "wheel.1*.brake_fade", "driver.retarder")
    hottest = max(log["wheel.1L.brake_temperature"] + log["wheel.1R.brake_temperature"]) - 273.15
    assert number("reached # °C", cause) == pytest.approx(hottest, abs=1)
    assert number("lost # %", cause) == pytest.approx(100 * max(log["wheel.1L.brake_fade"]), abs=1)
    assert number("off for # %", cause) == 100 and max(log["driver.retarder"]) == 0
    log = repeat(suggested(report)["retarder"], "body.x", "body.speed", "wheel.1L.brake_fade")
    assert max(log["body.x"]) < 2040 - TRUCK_NOSE and log["body.speed"][-1] < 0.03


def test_a_good_drive_has_a_whole_page_on_which_names_stay_text() -> None:
    title = "<script>alert(1)</script> & 'Öl' 練習"
    report = debrief("line.toml", "good", "--set", f"lesson.title={title}", "--set", f"lesson.goal.stop.title={title}",
                     status=0)
    assert report["reruns"] == []
    run("debrief", "drive.mcap", "--trainee", "=1+1 <b>\"Ann\"</b>", "--report", "ann.html")
    page = Page("ann.html")
    assert page.text.count(title) >= 3 and "=1+1 <b>\"Ann\"</b>" in page.text and "Passed with 100" in page.text
    assert not {"script", "b"} & {tag for tag, _ in page.tags}
    assert page.pictures()[:4] == ["Map of the drive", "Timeline", "Speed", "Deceleration"]
    links = [each.get("href") or each.get("src") for _, each in page.tags if {"href", "src"} & set(each)]
    assert links and all(link.startswith(("data:", "#")) for link in links if link)


def test_a_fault_is_on_the_timeline_and_a_cut_recording_is_judged_as_far_as_it_goes() -> None:
    run("new", "lesson", "line.toml")
    leak = ["--set", "fault.air_leak.kind=air_leak", "--set", "fault.air_leak.rate=0.01 bar/s", "--set",
            "fault.air_leak.at=3"]
    run("run", "line.toml", "--drive", "good", "--record", "whole.mcap", *leak)
    whole = Path("whole.mcap").read_bytes()
    Path("drive.mcap").write_bytes(whole[:len(whole) // 2])
    report = run_json("debrief", "drive.mcap")
    assert not report["lesson"]["passed"] and "as far as it can be replayed" in report["notices"][0]
    assert re.search(r"3\.0 s\d+ km/hFault: air leak", Page("drive.html").text)


def test_bad_requests_are_refused_and_nothing_is_lost() -> None:
    run("run", "--duration", 0.1, "--record", "plain.mcap")
    assert "not the recording of a lesson" in run("debrief", "plain.mcap", status=2).stderr
    run("debrief", "absent.mcap", status=2)
    run("new", "lesson", "line.toml")
    run("run", "line.toml", "--drive", "bad", "--step", STEP, "--record", "drive.mcap", status=1)
    before = Path("drive.mcap").read_bytes()
    for arguments, words in [
        (["--report", "drive.mcap"], "not the name of a web page"),
        (["--rerun", "none", "--record", "drive.mcap"], "drive.mcap"),
        (["--rerun", "faster"], "is not a change"),
        (["--rerun", "slower=5 kg"], "kg"),
        (["--rerun", "slower=90km/h"], "doing only"),
        (["--rerun", "earlier=1h"], "cannot be tried"),
        (["--rerun", "none", "--rule", "harsh"], "Give one of: overrun"),
        (["--record", "other.mcap"], "no rerun"),
    ]:
        assert words in run("debrief", "drive.mcap", *arguments, status=2).stderr
    assert Path("drive.mcap").read_bytes() == before and not list(Path().glob("*.html"))
