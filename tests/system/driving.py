"""Drives a vehicle from a table of inputs and gives back its signals."""

import itertools
from pathlib import Path

from support import read_csv, run

G = 9.80665
_numbers = itertools.count()


def vehicle_file(folder: Path, text: str) -> Path:
    path = folder / f"vehicle{next(_numbers)}.toml"
    path.write_text(text, encoding="utf-8")
    return path


def drive(folder: Path, vehicle, signals, inputs, *settings, ground="flat", step=0.001):
    """`inputs` maps each time to the inputs that change by then; the run ends at the last time."""
    names = sorted({name for changes in inputs.values() for name in changes}) or ["driver.throttle"]
    held = dict.fromkeys(names, 0)
    lines = [",".join(["time", *names])]
    for time, changes in sorted(inputs.items()):
        held.update(changes)
        lines.append(",".join(map(str, [time, *held.values()])))
    stem = folder / f"drive{next(_numbers)}"
    stem.with_suffix(".in.csv").write_text("\n".join(lines), encoding="utf-8")
    sets = [word for setting in settings for word in ("--set", setting)]
    run("run", "--vehicle", vehicle, "--ground", ground, "--step", step, "--inputs", stem.with_suffix(".in.csv"),
        "--csv", stem.with_suffix(".csv"), "--signals", ",".join(signals), *sets)
    return read_csv(stem.with_suffix(".csv"))


def between(log, name: str, start: float, end: float = float("inf")) -> list[float]:
    return [value for time, value in zip(log["time"], log[name]) if start <= time <= end]


def at(log, name: str, time: float) -> float:
    return between(log, name, time)[0]


def axle_mass(log, axle: int, time: float) -> float:
    return (at(log, f"wheel.{axle}L.load", time) + at(log, f"wheel.{axle}R.load", time)) / G


def frequency(log, name: str, start: float, about: float = 0) -> float:
    """Hz, from the rising crossings of a level."""
    times, values = between(log, "time", start), [value - about for value in between(log, name, start)]
    rises = [t0 + (t1 - t0) * a / (a - b) for t0, t1, a, b in zip(times, times[1:], values, values[1:]) if a < 0 <= b]
    assert len(rises) >= 3, f"{name} does not swing"
    return (len(rises) - 1) / (rises[-1] - rises[0])
