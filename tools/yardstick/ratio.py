"""Prints the cost of a whole tick of each vehicle as a multiple of Bullet's raycast vehicle.

The two sides take turns, so that a slow spell of the host falls on both, and each keeps its best run.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

RUNS = 5
CASES = ["car", "truck", "semi", "tracked", "offroad_4x4@soft_field"]


def report_of(program: Path, *arguments: str) -> Any:
    if not program.exists():
        sys.exit(f"{program} is absent: tools/dev bench installs Bullet and builds it")
    result = subprocess.run([program, *arguments], stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.returncode)
    return json.loads(result.stdout)


def time_bullet(build: Path) -> float:
    report = report_of(build / "bullet_yardstick")
    if report["wheels_on_ground"] != 4 or report["final_speed"] < 1:
        sys.exit(f"Bullet's car was not driving, so its time is no yardstick: {report}")
    return float(report["step_us"])


def bench(build: Path, case: str, *flags: str) -> Any:
    """`case` is VEHICLE or VEHICLE@GROUND."""
    vehicle, _, ground = case.partition("@")
    setup = ["--vehicle", vehicle, "--ground", ground or "flat"]
    return report_of(build / "driveloop", "bench", *setup, "--runs", "1", "--json", *flags)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("vehicles", nargs="*", default=CASES, help="VEHICLE or VEHICLE@GROUND: shipped names or paths")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    bullet: list[float] = []
    ticks: dict[str, list[float]] = {vehicle: [] for vehicle in arguments.vehicles}
    for _ in range(RUNS):
        bullet.append(time_bullet(build))
        for vehicle, times in ticks.items():
            times.append(float(bench(build, vehicle)["tick_us"]))

    width = max(map(len, ["Bullet", *ticks]))
    print(f"Mean cost of a 1 ms step, best of {RUNS} runs (worst in brackets)")
    for name, times in [("Bullet", bullet), *ticks.items()]:
        ratio = min(times) / min(bullet)
        print(f"  {name:{width}}  {min(times):6.2f} µs ({max(times):6.2f})  {ratio:5.2f}× Bullet")
    print("The p99.9 tick over the mean, with each tick at its least of five replays")
    for name in ticks:
        spread = bench(build, name, "--spread")["spread_us"]
        print(f"  {name:{width}}  {spread['p99_9']:6.2f} µs  {spread['p99_9'] / spread['mean']:5.2f}× the mean")


if __name__ == "__main__":
    main()
