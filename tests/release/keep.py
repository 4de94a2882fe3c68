#!/usr/bin/python3
"""Keeps the built program's names, and a file of each kind that it stores, in a folder named after its version.

Run it for each release. A folder is never changed once its version is out: tests/system/test_release.py holds every
later build to it.
"""

import os
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent / "system"), str(HERE.parents[1] / "tools/reference")]

import listing  # noqa: E402
from settings_keys import all_keys  # noqa: E402
from signal_names import all_signals  # noqa: E402
from station_support import Station  # noqa: E402
from support import ROOT, Child, run, wait_until  # noqa: E402

LESSON = """kind = "scenario"
[lesson]
title = "Waiting"
briefing = "Wait."
goal.wait = { title = "Wait", prompt = "Wait.", when = "time > 0.2 s" }
[lesson.rule.neutral]
title = "Stood in neutral"
never = "driver.selector == 0"
points = 10
cause = "It was in neutral."
"""


def keep_files(folder):
    for kind in ("vehicle", "ground", "rig", "scenario", "lesson", "campaign", "spec", "comparison"):
        run("new", kind, folder / f"{kind}.toml")
    calibration = re.search(r'```toml\n(kind = "calibration".*?)```', (ROOT / "docs/cockpit.md").read_text(), re.S)
    (folder / "calibration.toml").write_text(calibration[1])
    shutil.copy(ROOT / "tools/library/driveloop.h", folder)
    for schema in (ROOT / "io/schemas").glob("*.fbs"):
        shutil.copy(schema, folder)


def keep_recording(folder):
    run("run", "--vehicle", "truck", "--rig", "j1939_offline", "--duration", 0.05, "--record", "drive.mcap",
        "--record-rate", 20, "--set", "start.speed=50 km/h")
    run("export", "drive.mcap", "--csv", folder / "drive.csv", "--signals", "body.*", "--candump", folder / "drive.log")
    shutil.copy("drive.mcap", folder)


def start(*words, program):
    return Child([*map(str, (program, *words))], Path("station"))


def keep_rewound_recording(folder):
    """One that has branches is of another version."""
    station = Station(start, "--record", "rewound.mcap", "--record-rate", 1, "--step", "5 ms", "--duration", 600,
                      clock="realtime")
    try:
        wait_until(lambda: station.get("state").get("time", 0) > 0.2, "the drive to begin")
        station.command("freeze")
        station.wait_for("frozen")
        station.command("rewind", to=0.1)
        wait_until(lambda: station.get("state")["time"] < 0.2, "the drive to go back")
        station.wait_for("frozen")
        station.command("start")
        wait_until(lambda: station.get("state")["time"] > 0.2, "the drive to go on")
    finally:
        station.stop()
    shutil.copy("rewound.mcap", folder)


def keep_records(folder):
    """Without the attempt's recording, which is large."""
    Path("own").mkdir()
    Path("own/waiting.toml").write_text(LESSON)
    station = Station(start, "--set", "rig.station.lessons=own")
    try:
        station.set_up("A trainee", lesson=station.get("menus")["lesson"][-1]["name"])
        station.drive()
        station.end()
    finally:
        station.stop()
    (folder / "records").mkdir()
    shutil.copy("records/records.sqlite", folder / "records")
    run("records", "export", "--records", "records", "--csv", folder / "records.csv")


def station_names():
    source = "".join((ROOT / "tools/station" / name).read_text() for name in ("station_routes.cpp", "station.cpp"))
    commands = re.search(r'"Give (add_trainee.*?)\."', source, re.S)[1]
    return {"routes": ["/", "/debrief/1", *sorted(set(re.findall(r'\{"(/api/[^"]+)"', source)))],
            "commands": [word for word in re.findall(r"\w+", commands) if word != "or"]}


def keep_names(folder):
    for name, names in {"commands": listing.commands(), "keys": listing.keys(all_keys()), "station": station_names(),
                        "signals": listing.signals(all_signals()), "shipped": listing.shipped_names(),
                        "reports": listing.report_fields(folder)}.items():
        (folder / f"{name}.txt").write_text(listing.as_text(names), encoding="utf-8")


if __name__ == "__main__":
    release = HERE / re.search(r"\d+\.\d+", run("--version").stdout)[0]
    if release.exists():
        sys.exit(f"{release} is there already. Raise the version, or remove the folder if that one was never released.")
    release.mkdir()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for keep in (keep_files, keep_recording, keep_rewound_recording, keep_records, keep_names):
            keep(release)
