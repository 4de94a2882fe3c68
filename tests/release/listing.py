"""The public names of the built program, as lines of `subject: name; name; ...`. Choices are joined by `|`."""

import re
import sys
from collections import defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools/reference"))

from program import ROOT, output, report, shipped  # noqa: E402
from settings_keys import CHOICE  # noqa: E402

# Each is quick, and is given a release's folder as {}.
REPORTS = [
    "bench --ticks 100 --runs 1 --spread --rewind", "can list j1939", "check car", "devices", "ground bumps",
    "prove car --only ride_height", "records list --records {}/records", "replay {}/drive.mcap --set ground.friction=0",
    "run abs_high_friction", "run crash_barrier", "run --clock realtime --duration 0.05",
    "run {}/lesson.toml --drive bad --record lesson.mcap", "debrief lesson.mcap", "motion report lesson.mcap --no-fit",
    "signals", "soil soft_field --radius 0.4 --width 0.25 --load 5000", "compare {}/comparison.toml log.csv",
    "test {}/campaign.toml --only 1",
]
NAMED_BY_A_FILE = re.compile(r".*\.(attributes|cases|checks|measures|steps)")


def commands(*words):
    """The flags of each command, from its help."""
    text = output(*words, "--help")
    flags = re.findall(r"-[\w-]+", " ".join(re.findall(r"^  (-[\w,-]+)", text, re.M)))
    found = {" ".join(("driveloop", *words)): flags}
    listed = re.search(r"^Subcommands:\n((?: .*\n)*)", text, re.M)
    for word in re.findall(r"^  (\w+)", listed[1], re.M) if listed else []:
        found |= commands(*words, word)
    return found


def keys(forms):
    tables = defaultdict(list)
    for name, form in forms.items():
        table, _, key = name.rpartition(".")
        for each in form.split(" or "):
            tables[table].append(f"{key} = {each.removeprefix(CHOICE).replace(', ', '|')}" if each.startswith(CHOICE)
                                 else f"{key} ({each})" if each else key)
    return tables


def signals(table):
    parts = defaultdict(list)
    for name, signal in sorted(table.items()):
        part, _, last = name.rpartition(".")
        parts[part].append(f"{last} ({signal.unit}{', input' if signal.is_input else ''})")
    return parts


def shipped_names():
    return {folder: [str(path.relative_to(ROOT / "config" / folder).with_suffix("")) for path in shipped(folder)]
            for folder in ("vehicles", "grounds", "rigs", "scenarios", "specs", "campaigns")}


def report_fields(release):
    """Running these writes files in the current folder."""
    fields = defaultdict(dict)

    def gather(path, value):
        for each in value if isinstance(value, list) else []:
            gather(path, each)
        for key, each in value.items() if isinstance(value, dict) else []:
            name = "NAME" if NAMED_BY_A_FILE.fullmatch(path) else key
            fields[path][name] = None
            gather(f"{path}.{name}", each)

    Path("log.csv").write_text("time,speed,steering,yaw rate,ay\n" + "".join(f"{n / 10},10,0,0,0\n" for n in range(20)))
    for line in REPORTS:
        printed = report(*(word.format(release) for word in line.split()))
        assert printed["version"] >= 1, line
        gather(printed["kind"], printed)
    return fields


def as_text(listing):
    return "".join(f"{subject}: {'; '.join(names)}\n" for subject, names in listing.items())


def promises(text):
    """Each name of a listing by itself."""
    found = set()
    for line in text.splitlines():
        subject, _, names = line.partition(": ")
        for name in names.split("; "):
            key, equals, words = name.partition(" = ")
            found |= {f"{subject}: {key}{equals}{word}" for word in words.split("|")}
    return found
