"""Prints what a height map of 4 km square at 1 m costs to load and to drive on, beside one of 400 m square.

Both hold the same gentle swell about their centres. The two take turns, and each keeps its best run.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ratio import RUNS, report_of

SIDES = (400, 4000)  # m
PERIOD = 50  # m


def write_map(path: Path, side: int) -> None:
    def swell(cell: int) -> float:
        return 0.2 * math.cos(2 * math.pi * (cell - side / 2) / PERIOD)

    rows = [" ".join(f"{500 + swell(row) + swell(column):.3f}" for column in range(side)) for row in range(PERIOD)]
    with path.open("w", encoding="ascii") as file:
        file.write(f"ncols {side}\nnrows {side}\nxllcorner {5e5 - side / 2}\nyllcorner {5e6 - side / 2}\ncellsize 1\n")
        file.writelines(rows[row % PERIOD] + "\n" for row in range(side))


def load(program: Path, ground: Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of a run that ends as soon as it has started."""
    began = time.monotonic()
    with subprocess.Popen([program, "run", "--ground", ground, "--duration", "0.01"], stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit(f"{ground} did not load")
    return time.monotonic() - began, usage.ru_maxrss * 1024 / 1e6


def time_tick(program: Path, ground: Path) -> float:
    # In 15 s the car stays within the smaller map.
    start = ["--set", "start.x=499820", "--set", "start.y=5000000"]
    report = report_of(program, "bench", "--ground", str(ground), *start, "--ticks", "15000", "--json")
    return float(report["tick_us"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    program = parser.parse_args().build.resolve() / "driveloop"
    with tempfile.TemporaryDirectory() as folder:
        maps = [Path(folder, f"{side}.asc") for side in SIDES]
        for path, side in zip(maps, SIDES):
            write_map(path, side)
        rounds = [[(*load(program, path), time_tick(program, path)) for path in maps] for _ in range(RUNS)]
    best = [[min(figure) for figure in zip(*runs)] for runs in zip(*rounds)]
    print(f"An ESRI ASCII height map with 1 m cells, best of {RUNS} runs")
    for side, (seconds, megabytes, tick) in zip(SIDES, best):
        print(f"  {side:4} m square  loads in {seconds:5.2f} s and {megabytes:4.0f} MB"
              f"  {tick:6.2f} µs a tick  {tick / best[0][2]:4.2f}×")


if __name__ == "__main__":
    main()
