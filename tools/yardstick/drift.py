"""Runs the car for 24 simulated hours, round a circle and parked on a slope, and prints how far anything drifted.

Each run has 100 rows. Drift is the greatest change from the row at which the car has settled.
"""

import argparse
import cmath
import csv
import math
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from simulator import Program

ROWS = 100
SETTLED = 600  # s
BEAT = 0.01  # s between the frames of a CAN message, which keeps time apart from the log
STEADY = ["body.speed", "body.yaw_rate", "body.z", "body.roll", "engine.speed", "motion.roll"]
LIMITS = {"time": 1e-9, "frames": 0, "circle": 1e-3, "parked": 1e-3, **dict.fromkeys(STEADY, 1e-6)}  # SI
DBC = 'VERSION ""\nBU_: Bench\nBO_ 1 Beat: 1 Bench\n SG_ Counter : 0|8@1+ (1,0) [0|0] "" Bench\n'
RIG = f'kind = "rig"\n[can.bus]\ntransport = "none"\ndbc = "beat.dbc"\nsend.Beat.period = {BEAT}\n'


def rows_of(build: Path, seconds: float, step: float, inputs: dict[str, float], *flags: str) -> tuple[Any, list[Any]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "beat.dbc").write_text(DBC)
        (folder / "rig.toml").write_text(RIG)
        (folder / "held.csv").write_text(f"time,{','.join(inputs)}\n0,{','.join(map(str, inputs.values()))}\n")
        with closing(Program(build, folder, "run", "--inputs", "held.csv", "--duration", seconds, "--step", step,
                             "--csv", "rows.csv", "--csv-rate", ROWS / seconds, "--signals",
                             ",".join(["body.*", *STEADY]), "--json", *flags)) as simulator:
            report = simulator.report(None)
        with open(folder / "rows.csv", newline="") as file:
            return report, [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]


def off_circle(rows: list[Any]) -> float:
    """How far the car strays from the circle of its first rows, on which place = centre + arm × exp(i yaw)."""
    poses = [(complex(row["body.x"], row["body.y"]), cmath.exp(1j * row["body.yaw"])) for row in rows]
    start, start_heading = poses[0]
    across, across_heading = max(poses[:10], key=lambda pose: abs(pose[1] - start_heading))
    arm = (across - start) / (across_heading - start_heading)
    return max(abs(place - start - arm * (heading - start_heading)) for place, heading in poses)


def measure(build: Path, hours: float, step: float) -> dict[str, float]:
    seconds = 3600 * hours
    report, rows = rows_of(build, seconds, step, {"driver.selector": 1, "driver.throttle": 0.15, "driver.steering": 1},
                           "--rig", "rig.toml")
    drift = {"distance": report["distance"],
             "time": max(abs(rows[row]["time"] - row * seconds / ROWS) for row in range(ROWS + 1)),
             "frames": abs(report["ports"]["can.bus"]["sent"] - 1 - round(seconds / BEAT))}
    rows = [row for row in rows if row["time"] >= SETTLED]
    drift |= {name: max(abs(row[name] - rows[0][name]) for row in rows) for name in STEADY}
    drift["circle"] = off_circle(rows)
    _, rows = rows_of(build, seconds, step, {"driver.selector": 2, "driver.parking_brake": 1},
                      "--set", "ground.grade=0.3")
    places = [(row["body.x"], row["body.y"], row["body.z"]) for row in rows]
    return drift | {"parked": max(math.dist(place, places[0]) for place in places)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds driveloop")
    parser.add_argument("--hours", type=float, default=24)
    parser.add_argument("--step", type=float, default=0.001)
    options = parser.parse_args()
    drift = measure(options.build, options.hours, options.step)
    print(f"Drift in SI over {options.hours:g} h and {drift['distance'] / 1000:.0f} km")
    for name, limit in LIMITS.items():
        print(f"  {name:14} {drift[name]:9.2g}  (at most {limit:g})")
    sys.exit(any(drift[name] > limit for name, limit in LIMITS.items()))


if __name__ == "__main__":
    main()
