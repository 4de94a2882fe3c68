"""Finds every signal, by asking `driveloop signals` of each shipped vehicle, rig and scenario."""

import re
from dataclasses import dataclass

from program import report, shipped

# What no shipped file has.
UNSHIPPED = ["--set=rig.station.listen=0", "--set=fault.any.kind=none"]
GENERAL = [
    (re.compile(r"^other\.[^.]+\.|(^|(?<=^outside\.)|(?<=^sensor\.))unit\.[^.]+\.(?!joint|lines|legs)"), ""),
    (re.compile(r"\b(animation|can|differential|fault|object|payload|tank|unit)\.[^.]+\."), r"\1.NAME."),
    (re.compile(r"^can\.NAME\.(?!dm1\.)[^.]+\.age$"), "can.NAME.MESSAGE.age"),
    (re.compile(r"\.\d+[LR]\."), ".1L."),
    (re.compile(r"\.\d+\."), ".1."),
]
# One that a rig watches has the name and unit that its DBC file gives it.
WATCHED = re.compile(r"can\.NAME\.(?!dm1\.|MESSAGE\.).*\..*")


@dataclass(frozen=True)
class Signal:
    unit: str
    meaning: str
    is_input: bool


def general_name(name: str) -> str:
    for pattern, replacement in GENERAL:
        name = pattern.sub(replacement, name)
    return name


def all_signals() -> dict[str, Signal]:
    setups: list[list[object]] = [list(UNSHIPPED)]
    setups += [["--vehicle", vehicle] for vehicle in shipped("vehicles")]
    setups += [["--vehicle", "truck", "--rig", rig] for rig in shipped("rigs")]
    setups += [[scenario] for scenario in shipped("scenarios")]
    signals: dict[str, Signal] = {}
    for setup in setups:
        for each in report("signals", *setup)["signals"]:
            if not WATCHED.fullmatch(name := general_name(each["name"])):
                signals.setdefault(name, Signal(each["unit"], each["meaning"], each["input"]))
    return signals
