"""What each release promised still holds: its names, and the files that it wrote. tests/release/keep.py keeps them."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from station_support import Station
from support import PROGRAM, ROOT, read_csv, run, run_json

sys.path += [str(ROOT / "tests/release"), str(ROOT / "tools/reference")]

import listing  # noqa: E402
from pages import keys_page, signals_page  # noqa: E402
from settings_keys import all_keys  # noqa: E402
from signal_names import all_signals  # noqa: E402

RELEASES = sorted((ROOT / "tests/release").glob("[0-9]*"))
STALE = "the page is behind the program: run tools/reference/pages.py"


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    """A copy, since a later version may bring a file up to date as it opens it."""
    return shutil.copytree(request.param, Path("release").resolve())


def lost(file, names):
    return sorted(listing.promises(file.read_text(encoding="utf-8")) - listing.promises(listing.as_text(names)))


def in_sources(pattern, *folders):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in (".cpp", ".h")]
    return {name for file in files for name in re.findall(pattern, file.read_text(encoding="utf-8"))}


def test_this_version_has_been_kept():
    assert re.search(r"\d+\.\d+", run("--version").stdout)[0] in [path.name for path in RELEASES]


def test_a_name_a_choice_or_a_unit_that_goes_is_noticed_and_one_that_comes_is_not():
    Path("kept.txt").write_text("brakes: lag (s); type = air|hydraulic\n")
    assert not lost(Path("kept.txt"), {"brakes": ["type = air|electric|hydraulic", "lag (s)", "wear (m)"]})
    gone = lost(Path("kept.txt"), {"brakes": ["lag (m)", "type = air"]})
    assert gone == ["brakes: lag (s)", "brakes: type = hydraulic"]


def test_no_key_has_gone_and_the_reference_has_every_key_of_the_readers():
    keys = all_keys()
    for each in RELEASES:
        assert not lost(each / "keys.txt", listing.keys(keys))
    assert (ROOT / "docs/keys.md").read_text(encoding="utf-8") == keys_page(keys), STALE
    asking = r'\.(?:has|(?:value|whole|flag|text|file)(?:_or|s)?|choice|rows|table|path|section)\(\s*"([a-z]\w*)"'
    asked = in_sources(asking, "config/reader", "tools/tuning")
    unlisted = asked - {part for key in keys for part in key.split(".")}
    assert len(asked) > 400 and not unlisted, f"lead to {unlisted} from SEEDS in tools/reference/settings_keys.py"


def test_no_signal_has_gone_and_the_reference_has_every_signal_of_the_model():
    signals = all_signals()
    for each in RELEASES:
        assert not lost(each / "signals.txt", listing.signals(signals))
    assert (ROOT / "docs/signals.md").read_text(encoding="utf-8") == signals_page(signals), STALE
    units = "|".join(re.escape(signal.unit) for signal in signals.values())
    declared = in_sources(rf'"(?:[\w.]*\.)?(\w+)",\s+"(?:{units})",\s+"\w+ ', "rt_core", "io/can", "drivers/platform")
    assert len(declared) > 100 and not {name for name in declared if not any(each.endswith(name) for each in signals)}


def test_no_command_flag_or_shipped_name_has_gone(release):
    assert not lost(release / "commands.txt", listing.commands())
    assert not lost(release / "shipped.txt", listing.shipped_names())


def test_no_field_of_a_report_has_gone(release):
    assert not lost(release / "reports.txt", listing.report_fields(release))


def test_the_station_answers_at_its_routes_and_knows_its_commands(release, start):
    station = Station(start, records=release / "records")
    station.set_up()
    names = dict(line.split(": ") for line in (release / "station.txt").read_text().splitlines())
    assert station.request("/api/v1/none")[0] == 404 and "no command" in station.refusal("none")
    for route in names["routes"].split("; "):
        assert station.request(route, "{}" if route.endswith("/command") else None)[0] not in (404, 405, 500), route
    for command in names["commands"].split("; "):
        assert b"no command" not in station.request("/api/v1/command", f'{{"command": "{command}"}}')[1], command
    station.stop()


def test_its_settings_and_calibration_are_accepted(release):
    files = sorted(release.glob("*.toml"))
    assert all(re.search(r"^version = \d", file.read_text(encoding="utf-8"), re.M) for file in files)
    assert {file["kind"] for file in run_json("check", *files)["files"]} == {
        "vehicle", "ground", "rig", "scenario", "calibration", "campaign", "spec", "comparison"}
    report = run_json("run", "--vehicle", release / "vehicle.toml", "--ground", release / "ground.toml",
                      "--set", "start.speed=10", "--duration", 1)
    assert report["valid"] and report["distance"] == pytest.approx(10, rel=0.1)


def test_its_recording_gives_what_was_recorded_and_can_be_run_again(release):
    kept = read_csv(release / "drive.csv")
    run("export", release / "drive.mcap", "--csv", "now.csv", "--signals", ",".join(list(kept)[1:]),
        "--candump", "now.log")
    assert read_csv("now.csv") == kept and kept["body.speed"][-1] > 13
    assert Path("now.log").read_text() == (release / "drive.log").read_text() != ""
    assert "2 branches" in run("check", release / "rewound.mcap").stdout
    # A corrected model may differ from the recording, but must still take its settings and inputs.
    for recording in (release / "drive.mcap", release / "rewound.mcap"):
        assert run("replay", recording, status=None).returncode in (0, 1)


def test_its_records_are_read_and_added_to(release):
    def rows(path):
        with open(path, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    here = ("--records", release / "records")
    run("records", "add", "Another", *here)
    run("records", "export", "--csv", "now.csv", *here)
    (kept,), (now,) = rows(release / "records.csv"), rows("now.csv")
    assert kept.items() <= now.items() and (kept["result"], kept["score"]) == ("passed", "90")
    assert {each["name"] for each in run_json("records", "list", *here)["trainees"]} == {"A trainee", "Another"}


def test_its_schemas_have_only_been_added_to(release):
    schemas = sorted(release.glob("*.fbs"))
    assert len(schemas) >= 3
    for schema in schemas:
        subprocess.run(["flatc", "--conform", schema, ROOT / "io/schemas" / schema.name], check=True)


def test_a_program_written_for_its_header_still_builds_and_links(release):
    """C refuses a function that is declared twice with different types."""
    functions = re.findall(r"^\w.* (driveloop_\w+)\(", (release / "driveloop.h").read_text(), re.M)
    assert len(functions) > 10
    Path("both.c").write_text(
        f'#include "{release}/driveloop.h"\n#undef DRIVELOOP_H\n#include "{ROOT}/tools/library/driveloop.h"\n'
        f"void (*used[])(void) = {{{', '.join(f'(void (*)(void)){name}' for name in functions)}}};\n"
        "int main(void) { return 0; }\n")
    subprocess.run(["gcc", "-std=c11", "-Werror", "both.c", f"-L{PROGRAM.parent}/lib", "-ldriveloop"], check=True)
