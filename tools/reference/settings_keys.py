"""Finds every key of every kind of file, by asking `driveloop check --keys`.

A reader looks for some keys only once it has met others. So each key that turns up is tried in a file of its own:
every word of a choice, a value where none was given, and an entry in each table.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from program import report, shipped

FOLDERS = ("vehicles", "grounds", "rigs", "scenarios", "specs", "campaigns", "templates")
# The tables whose keys the user names.
NAMED = re.compile(
    r"vehicle(\.unit\.NAME)?\.(axle|differential|material|payload|tank|tyre|unit)"
    r"|ground\.(aerial|bump|crg|ditch|half_round|height_map|hills|kerb|mesh|patch|pothole|ramp|road|rough|side_slope"
    r"|slope|soil|step|surface_map|surfaces|survey)"
    r"|(ground|scenario)\.(marking|material|material_pair|object|sign|wall)"
    r"|rig\.(can|packet|telemetry|udp\.send|can\.NAME\.(send|receive)|telemetry\.NAME\.gain|platform\.geometry\.leg)"
    r"|scenario\.(animation|check|fault|measure|other|path|(other\.NAME\.)?step)"
    r"|scenario\.lesson\.(area|change|goal|plot|prompt|rule|script(\.NAME)?|value)"
    r"|comparison\.(compare|input|road_wheel_angle)|spec\.target|campaign\.(suite|(suite\.NAME\.)?sweep)"
    r"|.*\.(capture|colours|controls|devices|fields|(lock_)?ratio|parameter|segment|shape|signals|trouble_code)"
)
# A table that stands in another kind of file is listed once, where it is at home.
HOMES = [
    (re.compile(r"(scenario(\.(other|animation)\.NAME)?|comparison|spec)\.(?=(vehicle|ground|rig)\.)"), ""),
    (re.compile(r"comparison\.(?=(animation|contact|fault|impact|marking|material|material_pair|object|other|path"
                r"|run|sign|start|wall|weather)(\.|$))"), "scenario."),
    (re.compile(r"rig\.usb\.(?=(controls|devices|motor)\.)"), "calibration."),
]
# What lies in these is a signal's name or another file's key.
FREE = re.compile(r".*\.set\..*|campaign\.(suite\.NAME\.)?(check|fault|ground|measure|parameter|rig|vehicle)\..*"
                  r"|campaign\..*sweep\.NAME\.(?!(key|values|from|to|count)$).*")
# What these take depends on the rest of the file.
VARYING = [
    (re.compile(r"vehicle\..*\.(tyre|unit|follows)|calibration\.controls\.NAME\.device|campaign\..*\.key"), "text"),
    (re.compile(r"comparison\.(compare|input)\.NAME\.(fit_scale|offset|peak_tolerance|table|tolerance|value)"
                r"|spec\.target\.NAME\.tolerance"), "as its quantity"),
]
# Beginnings for the keys that neither a shipped file nor one step from it leads to.
SEEDS = {
    "calibration": 'devices.wheel.id = "0000:0000"',
    "rig": 'extends = "j1939"\ncan.truck.send.TSC1 = { counter = "Counter", signals.Priority = {} }\n'
           'can.truck.receive.XBR = { counter = "Counter", signals.Priority = {} }',
    "scenario": 'measure.any.mean = "time"',
}
CHOICE = "one of "
# A key that no reader knows, so that a trial ends before anything is compiled.
UNKNOWN = "unknown_"

Assignment = tuple[tuple[str, ...], object]


@dataclass(frozen=True)
class Trial:
    base: Path
    settings: tuple[Assignment, ...] = ()

    def with_key(self, path: tuple[str, ...], value: object) -> "Trial":
        kept = [(key, old) for key, old in self.settings if key[:len(path)] != path and path[:len(key)] != key]
        return Trial(self.base, (*kept, (path, value)))

    def text(self) -> str:
        settings = [(("extends",), str(self.base)), ((UNKNOWN,), 1), *self.settings]
        return "".join(f"{'.'.join(map(json.dumps, key))} = {json.dumps(value)}\n" for key, value in settings)


def general_name(kind: str, key: str) -> str:
    """Such as vehicle.axle.NAME.track for axle.1.track."""
    name = kind
    for part in key.split("."):
        numbered = name == "scenario.impact" and part.isdigit()
        name += ".NAME" if numbered or NAMED.fullmatch(name) else "." + part
        for place, home in HOMES:
            name = home + name[found.end():] if (found := place.match(name)) else name
    return name


def further_trials(trial: Trial, key: str, name: str, form: str) -> list[Trial]:
    path = tuple(key.split("."))
    if form.startswith(CHOICE):
        return [trial.with_key(path, word) for word in form.removeprefix(CHOICE).split(", ")]
    if form == "table":
        entry = ("1",) if NAMED.fullmatch(name) or name == "scenario.impact" else ()
        return [trial.with_key((*path, *entry, UNKNOWN), 1)]
    if form:
        return []
    # These two take a table of any name for a case or an impact.
    as_table = [] if name.startswith(("campaign.", "scenario.impact.")) else [trial.with_key((*path, UNKNOWN), 1)]
    return [trial.with_key(path, 1), *as_table]


def merged(name: str, forms: list[str]) -> str:
    for pattern, form in VARYING:
        if pattern.fullmatch(name):
            return form
    choices = [word for form in forms if form.startswith(CHOICE) for word in form.removeprefix(CHOICE).split(", ")]
    others = sorted(form for form in forms if form and not form.startswith(CHOICE) and not (choices and form == "text"))
    return " or ".join(others + ([CHOICE + ", ".join(dict.fromkeys(choices))] if choices else []))


def all_keys() -> dict[str, str]:
    """What each key takes, by its kind of file and its dotted name."""
    forms: dict[str, list[str]] = {}
    with TemporaryDirectory() as folder:
        trials = [Trial(path) for each in FOLDERS for path in shipped(each)]
        for kind, text in SEEDS.items():
            trials.append(Trial(Path(folder, f"{kind}.toml")))
            trials[-1].base.write_text(f'kind = "{kind}"\n{text}\n')
        while trials:
            files = [Path(folder, f"{number}.toml") for number in range(len(trials))]
            for file, trial in zip(files, trials):
                file.write_text(trial.text(), encoding="utf-8")
            checks, tried, trials = report("check", "--keys", *files)["files"], trials, []
            for trial, check in zip(tried, checks):
                for key, form in check["keys"].items():
                    name = general_name(check["kind"], key)
                    if UNKNOWN not in name and not FREE.fullmatch(name) and form not in forms.setdefault(name, []):
                        forms[name].append(form)
                        trials += further_trials(trial, key, name, form)
    return {name: merged(name, forms[name]) for name in sorted(forms)}
