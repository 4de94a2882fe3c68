"""Trainees and their attempts: the command, and what a crash or a full disk leaves of them."""

import csv
import errno
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from station_support import HOSTILE_NAMES, LESSON, Station
from support import PROGRAM, run, run_json, wait_until

HERE = ("--records", "records")


def query(sql, folder="records"):
    with closing(sqlite3.connect(f"{folder}/records.sqlite")) as database, database:
        return database.execute(sql).fetchall()


def test_progress_versions_export_and_removal(start):
    formula = HOSTILE_NAMES[2]
    Path("own").mkdir()
    lesson = Path("own/idle.toml")
    station = None
    for points, vehicle in [(40, "car"), (10, "car"), (10, "bus")]:
        lesson.write_text(
            'kind = "scenario"\n[lesson]\ntitle = "+Idle"\nbriefing = "Wait."\npass_mark = 70\n'
            '[lesson.goal.wait]\ntitle = "Wait"\nprompt = "Wait."\nwhen = "time > 1 s"\n'
            f'[lesson.rule.neutral]\ntitle = "@Neutral"\nnever = "driver.selector == 0"\npoints = {points}\n'
            'cause = "It was in neutral."\n'
        )
        station = station or Station(start, "--set", "rig.station.lessons=own")
        station.set_up(formula, lesson=station.get("menus")["lesson"][-1]["name"], vehicle=vehicle)
        station.drive()
        station.end()
    for name in set(HOSTILE_NAMES) - {formula}:
        run("records", "add", name, *HERE)
    assert sorted(query("SELECT name FROM trainee")) == sorted((name,) for name in HOSTILE_NAMES)
    assert all(name in run("records", "list", *HERE).stdout for name in HOSTILE_NAMES)
    assert "+Idle: scores 60, 90, 90; passed 2 of 3" in run("records", "show", formula, *HERE).stdout

    one, two, three = run_json("records", "show", formula, *HERE)["trainees"][0]["attempts"]
    assert one["lesson_version"] != two["lesson_version"] == three["lesson_version"]
    assert one["vehicle_version"] == two["vehicle_version"] != three["vehicle_version"]

    run("records", "export", "--csv", "all.csv", *HERE)
    assert Path("all.csv").read_bytes() == station.request("/api/v1/records.csv")[1]
    with open("all.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["trainee"], row["score"], row["result"]) for row in rows] == [
        ("'" + formula, "60", "failed"), ("'" + formula, "90", "passed"), ("'" + formula, "90", "passed")]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())

    assert station.request("/debrief/1")[0] == 200 and Path("records/attempts/1.html").exists()
    assert "3 attempts" in run("records", "remove", formula, *HERE, status=2).stderr
    run("records", "remove", formula, "--yes", *HERE)
    assert query("SELECT count(*) FROM attempt") == query("SELECT count(*) FROM deduction") == [(0,)]
    assert list(Path("records/attempts").iterdir()) == []
    assert b"HYPERLINK" not in Path("records/records.sqlite").read_bytes()
    assert "trainees: 3, attempts: 0" in run("check", "records/records.sqlite").stdout


def test_bad_names_and_foreign_files_are_refused_and_left_alone():
    assert "no records here yet" in run("records", "list", *HERE, status=2).stderr
    run("records", "add", "Ada", *HERE)
    for name in ["  ", "two\nlines", "x" * 201, "caf\udce9"]:
        refused = subprocess.run([PROGRAM, "records", "add", name, *HERE], capture_output=True)
        assert refused.returncode == 2 and b"cannot be a trainee's name" in refused.stderr
    assert "already" in run("records", "add", " Ada ", *HERE, status=2).stderr
    assert ".csv" in run("records", "export", "--csv", "records/records.sqlite", *HERE, status=2).stderr

    file = Path("records/records.sqlite")
    for change, complaint in [
        (lambda: query("PRAGMA user_version = 2"), "in format 2"),
        (lambda: query("PRAGMA application_id = 7"), "does not hold Driveloop's records"),
        (lambda: file.write_text("name,score\n" * 100), "not a database"),
    ]:
        change()
        before = file.read_bytes()
        assert complaint in run("records", "add", "Bea", *HERE, status=2).stderr
        assert complaint in run("check", file, status=2).stderr
        assert file.read_bytes() == before


def test_a_crash_loses_no_finished_attempt(start):
    station = Station(start)
    station.set_up(lesson=LESSON, script="bad")
    shown = station.drive()["lesson"]
    station.child.kill()  # before the drive was ended

    assert query("PRAGMA integrity_check") == [("ok",)]
    [attempt] = Station(start).get("records")["trainees"][0]["attempts"]
    assert (attempt["result"], attempt["score"]) == ("failed", shown["score"])
    assert attempt["deductions"] == shown["deductions"] != []
    assert "Identical" in run("replay", attempt["recording"]).stdout


def test_a_full_disk_loses_no_finished_attempt(start):
    Path("disk").mkdir()
    small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m none disk && exec "$@"', "sh"]
    if subprocess.run([*small_disk, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not mount a small disk in a namespace of its own")
    station = Station(start, records="disk", within=small_disk)
    disk = Path(f"/proc/{station.child.process.pid}/root") / Path("disk").resolve().relative_to("/")

    def fill():
        with pytest.raises(OSError) as error, open(disk / "filler", "ab", buffering=0) as filler:
            for _ in range(2000):
                filler.write(bytes(4096))
        assert error.value.errno == errno.ENOSPC

    def stored():
        Path("copy").mkdir(exist_ok=True)
        Path("copy/records.sqlite").write_bytes((disk / "records.sqlite").read_bytes())
        return query("SELECT passed FROM attempt", "copy")

    station.set_up(lesson=LESSON, script="good")
    fill()
    station.drive()
    assert "No space left" in station.end()["notice"]  # the recording is incomplete
    assert stored() == [(1,)]
    assert "Make room" in station.refusal("set_up", trainee="Ada", lesson=LESSON)

    # Even the room that was set aside is taken.
    (disk / "filler").unlink()
    (disk / "attempts/1.mcap").unlink()
    station.set_up(lesson=LESSON, script="bad")
    (disk / "reserve").unlink()
    fill()
    station.drive()
    station.end()
    wait_until(lambda: "held in memory" in station.get("state")["notice"], "the warning")
    (disk / "filler").unlink()
    wait_until(lambda: "held in memory" not in station.get("state")["notice"], "the next try")
    assert stored() == [(1,), (0,)]
    station.stop()
