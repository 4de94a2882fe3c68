"""`driveloop test`: sweeps, verdicts, reports, resuming and shards."""

import json
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import PATIENCE_S, PROGRAM, run, run_json

# A coasting car loses well under 1 m/s in 0.2 s, so each verdict is known beforehand.
COASTING = """kind = "campaign"
[set]
run.duration = "0.2 s"
[sweep.speed]
key = "start.speed"
values = ["10 m/s", "20 m/s", "30 m/s"]
[sweep.surface]
dry = { ground.friction = 0.9 }
"<ice> & co" = { ground.friction = 0.1 }
[measure.friction]
at_end = "ground.friction"
[check.slow]
always = "body.speed < 25 m/s"
"""


def write(text, name="night.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def verdicts(report):
    """All of the runs that does not depend on the host."""
    return [{key: value for key, value in each.items() if key != "wall_time"} for each in report["runs"]]


def stored(folder):
    return json.loads(Path(folder, "results.json").read_text())


def recordings(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).glob("recordings/*"))


def in_shards(count, *arguments):
    if not shutil.which("parallel"):
        pytest.skip("needs GNU parallel")
    command = ["parallel", "--quote", PROGRAM, "test", *arguments, "--jobs", "1", "--shard", f"{{}}/{count}", ":::"]
    subprocess.run([*command, *map(str, range(1, count + 1))], capture_output=True, timeout=5 * PATIENCE_S, check=False)


def test_the_shipped_brake_campaign_passes_and_its_shards_give_the_same_verdicts():
    whole = json.loads(run("test", "brakes", "--json", timeout=5 * PATIENCE_S).stdout)
    assert whole["counts"] == {"passed": len(whole["runs"]), "failed": 0, "invalid": 0, "not_run": 0}
    assert len(whole["runs"]) >= 200 and list(whole["runs"][0]["cases"]) == ["load", "surface", "speed", "fault"]
    # Every case changes its run: no two stops are of the same length.
    stops = [each["measures"]["stopping_distance"]["value"] for each in whole["runs"] if each["suite"] == "straight"]
    assert len(set(stops)) == len(stops)

    in_shards(3, "brakes", "--output", "spread")
    assert verdicts(run_json("test", "--merge", "spread")) == verdicts(whole)


def test_the_shipped_brake_campaign_catches_a_broken_controller():
    report = run_json("test", "brakes", "--set", "vehicle.abs.extra_slip=0.9", "--keep", "none",
                      "--only", "surface=snow, speed=55 km/h, fault=none", status=1)
    assert [each["checks"]["no_locking"]["passed"] for each in report["runs"]] == [False] * 3
    assert "adhesion_used is " in report["runs"][0]["reasons"][0]


def test_each_run_is_judged_and_the_three_reports_agree():
    report = run_json("test", write(COASTING), status=1)
    assert report == stored("night_results")
    assert [(*each["cases"].values(), each["verdict"]) for each in report["runs"]] == [
        (f"{speed} m/s", surface, "passed" if speed < 25 else "failed")
        for speed in (10, 20, 30) for surface in ("dry", "<ice> & co")
    ]
    assert [each["measures"]["friction"]["value"] for each in report["runs"]] == pytest.approx([0.9, 0.1] * 3)

    suite = ElementTree.parse("night_results/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["6", "2", "0", "0"]
    assert [(case.get("name"), case.find("failure") is None) for case in suite] == [
        (each["name"], each["verdict"] == "passed") for each in report["runs"]
    ]
    assert "broken at 0 s" in suite[5].find("failure").get("message")
    page = Path("night_results/report.html").read_text()
    assert "4 passed, 2 failed" in page and "&lt;ice&gt; &amp; co" in page and "<ice>" not in page and "<svg" in page


def test_only_failures_leave_recordings_and_those_replay():
    report = run_json("test", write(COASTING), status=1)
    assert recordings("night_results") == [each["recording"] for each in report["runs"][4:]]
    assert "Identical" in run("replay", Path("night_results", report["runs"][5]["recording"])).stdout

    run("test", "night.toml", "--only", "1")
    assert stored("night_results") == report and len(stored("night_selection")["runs"]) == 1
    run("test", "night.toml", "--keep", "all", status=1)
    assert len(recordings("night_results")) == 6
    run("test", write(COASTING.replace("< 25", "< 35")))
    assert recordings("night_results") == []


def test_a_run_gives_what_the_same_scenario_gives_alone():
    run("new", "campaign", "first.toml")
    (found,) = run_json("test", "first.toml", "--only", "vehicle=truck,speed=70*,surface=snow")["runs"]
    alone = run_json("run", "abs_high_friction", "--vehicle", "truck", "--set", "start.speed=70 km/h",
                     "--set", "ground.friction=0.3")["scenario"]
    assert list(found["checks"]) == [*alone["checks"], "straight", "brakes_bite"]
    assert {name: each["value"] for name, each in found["measures"].items()} == {
        name: each["value"] for name, each in alone["measures"].items()
    }


def test_suites_add_to_what_is_shared_and_paths_are_relative_to_the_campaign():
    write('[run]\nduration = 0.01\n[measure.load]\nat_end = "sum(wheel.*.load)"\n', "lab/stand.toml")
    write("""scenario = "stand.toml"
        set."vehicle.payload.driver.mass" = "175 kg"
        [suite.plain]
        [suite.heavier]
        exclude = "mass=1100 kg"
        sweep.mass = { key = "vehicle.body.mass", from = "1000 kg", to = "1200 kg", count = 3 }
        sweep.model.own = { vehicle = { extends = "car", body.mass = "1 kg" } }
        """, "lab/night.toml")
    runs = run_json("test", "lab/night.toml")["runs"]
    assert [each["name"] for each in runs] == ["plain", *(f"heavier: mass={m} kg, model=own" for m in (1000, 1200))]
    usual = run_json("run", "lab/stand.toml")["scenario"]["measures"]["load"]["value"]
    added = [(each["measures"]["load"]["value"] - usual) / 9.80665 for each in runs]
    assert added[0] == pytest.approx(100, abs=0.5) and added[2] - added[1] == pytest.approx(200, abs=0.5)
    assert run("test", "lab/night.toml", "--list").stdout.splitlines()[2].split(None, 1) == ["3", runs[2]["name"]]
    assert "campaign, ok" in run("check", "lab/night.toml").stdout


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_campaign_goes_on_where_it_was(start, ending):
    """The third run waits in real time for much longer than the test, until its setting is changed."""
    waits = '[suite.quick.sweep.n]\nkey = "start.x"\nvalues = [1, 2]\n[suite.long.set]\nrun.clock = "realtime"\n'
    text = '[set]\nrun.duration = 0.1\n[check.still]\nalways = "body.speed < 1 m/s"\n' + waits
    child = start("test", write(text + "run.duration = 1000\n"))
    child.wait_for_output("Run 3")
    assert "another campaign is writing" in run("test", "night.toml", status=2).stderr
    child.send(ending)
    child.wait(3 if ending == signal.SIGINT else -signal.SIGKILL)
    journal = Path("night_results/journal.jsonl")
    before = sorted(map(json.loads, journal.read_text().splitlines()[1:]), key=lambda each: each["number"])
    if ending == signal.SIGINT:
        assert stored("night_results")["counts"] == {"passed": 2, "failed": 0, "invalid": 0, "not_run": 1}
        assert len(ElementTree.parse("night_results/junit.xml").findall(".//skipped")) == 1
    else:
        journal.write_text(journal.read_text() + '{"number": 3, "na')  # as after a power cut

    result = run("test", write(text.replace("realtime", "fast")), "--json")
    assert "2 of 3 runs" in result.stderr
    assert json.loads(result.stdout)["runs"][:2] == before  # with the same wall times, so they were not made again
    assert recordings("night_results") == []


def test_a_finished_campaign_is_made_again_unless_resumed_and_then_only_what_changed():
    first = run_json("test", write(COASTING), status=1)["runs"]
    second = run_json("test", write(COASTING.replace("0.9", "0.8")), "--resume", status=1)["runs"]
    assert [a == b for a, b in zip(first, second)] == [False, True] * 3
    assert len(recordings("night_results")) == 2
    third = run_json("test", "night.toml", status=1)["runs"]
    assert all(a["wall_time"] != b["wall_time"] for a, b in zip(second, third))


def test_a_run_that_misses_its_deadlines_is_invalid_and_is_tried_again():
    """No host wakes within a nanosecond."""
    write("retries = 2\n" + COASTING)
    write('kind = "rig"\n[timing]\nmax_lateness = "0.001 us"\n', "strict.toml")
    report = run_json("test", "night.toml", "--only", "6", "--rig", "strict.toml", "--clock", "realtime", status=3)
    (found,) = report["runs"]
    assert (found["verdict"], found["attempts"], found["clock"]) == ("invalid", 3, "realtime")
    assert recordings("night_selection") == [found["recording"]]
    assert ElementTree.parse("night_selection/junit.xml").find(".//error").get("message") == "; ".join(found["reasons"])


def test_shards_are_merged_only_if_they_are_all_there_and_alike():
    whole = run_json("test", write(COASTING), "--output", "whole", status=1)
    run("test", "night.toml", "--shard", "1/2", "--output", "here", status=1)
    assert "missing: 2/2" in run("test", "--merge", "here", status=2).stderr
    run("test", "night.toml", "--shard", "2/2", "--output", "there", "--set", "vehicle.body.mass=2000", status=1)
    assert "other files, flags" in run("test", "--merge", "here", "there", status=2).stderr

    run("test", write(COASTING, "elsewhere/night.toml"), "--shard", "2/2", "--output", "there", status=1)
    merged = run_json("test", "--merge", "here", "there/shard_2_of_2", "--output", "merged", status=1)
    assert verdicts(merged) == verdicts(whole)
    assert recordings("merged") == recordings("whole") != []
    assert run_json("test", "night.toml", "--shard", "7/7", "--output", "here")["runs"] == []
    assert "one of 7 shards" in run("test", "--merge", "here", status=2).stderr


@pytest.mark.parametrize(
    "old, new, flags, words",
    [
        ("ground.friction = 0.1", "ground.fricton = 0.1", (), ["night.toml:9", "friction", "run 2"]),
        ('"30 m/s"', '"30 kg"', (), ["night.toml:6", "run 5"]),
        ('"30 m/s"', '"20 m/s"', (), ["night.toml:4", "twice"]),
        ("values", "valus", (), ["night.toml:6", "values"]),
        ('["10 m/s", "20 m/s", "30 m/s"]', "[]", (), ["night.toml:4", "nothing to try"]),
        ('values = ["10 m/s", "20 m/s", "30 m/s"]', 'from = "1 m/s"\nto = "9 mph"\ncount = 2', (), ["same unit"]),
        ('key = "start.speed"\nvalues', "start_speed", (), ["night.toml:5", 'key = "start.speed"']),
        ("body.speed <", "body.sped <", (), ["night.toml:13", "body.speed"]),
        ('run.duration = "0.2 s"', "", (), ["night.toml", "nothing would end"]),
        ("[set]", 'scenario = "abs_splt"\n[set]', (), ["night.toml:2", "abs_split"]),
        ("[set]", 'exclude = "surface=mud"\n[set]', (), ["night.toml:2", "matches no run"]),
        ("[set]", 'plot = "body.sped"\n[set]', (), ["night.toml:2", "body.speed"]),
        ("[set]", "retrys = 1\n[set]", (), ["night.toml:2", "retries"]),
        ("", "", ("--only", "speed=11"), ["--only", "matches no run"]),
        ("", "", ("--shard", "0/4"), ["from 1 to N"]),
        ("", "", ("--jobs", "many"), ["--jobs"]),
        ("", "", ("--set", "start.speed=5"), ["the sweep speed sets start.speed"]),
    ],
)
def test_bad_input_is_refused_before_any_run(old, new, flags, words):
    message = run("test", write(COASTING.replace(old, new)), *flags, status=2).stderr
    assert all(each in message for each in words), message
    assert not list(Path().glob("night_*"))


def test_a_run_whose_fault_never_begins_does_not_pass():
    fault = "[fault.tyre]\nkind = 'blow_out'\nwheel = '1L'\nat = '500 s'\n"
    Path("late.toml").write_text("kind = 'campaign'\nscenario = 'abs_high_friction'\n" + fault, encoding="utf-8")
    assert run_json("test", "late.toml", status=1)["runs"][0]["reasons"] == ["the fault tyre was not tested"]
