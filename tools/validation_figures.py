#!/usr/bin/env python3
"""Makes the plots and the tables of docs/validation.md again, from the reference data."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("DRIVELOOP", str(ROOT / "build/release/driveloop"))
DATA = Path(os.environ.get("DRIVELOOP_REFERENCE_DATA", ROOT.parent / "shared/data"))
SETUPS = ROOT / "tests/validation"
PAGE = ROOT / "docs/validation.md"
FIGURES = ROOT / "docs/validation"

# The traces that are plotted, each with the compared signals that its plot leaves out.
LOADS = "front_left_load, rear_left_load"
PLOTTED = {
    "sedan_ramp_steer_60": f"speed, lateral_acceleration, lateral_speed, {LOADS}",
    "hmmwv_step_small_60": f"speed, lateral_acceleration, lateral_speed, {LOADS}",
    "hmmwv_accel_full": "front_left_load",
}
# The Sedan's setup imposes the wheels' angles and the HMMWV's does not. These settings swap that.
OTHER_STEERING = {
    "chrono_sedan": ["remove=road_wheel_angle"],
    "chrono_hmmwv": ["road_wheel_angle.1L=delta_FL", "road_wheel_angle.1R=delta_FR",
                     "road_wheel_angle.2L=delta_RL", "road_wheel_angle.2R=delta_RR"],
}
DEGREES = 57.29577951308232


def compare(setup: str, trace: Path, *flags: str) -> dict[str, Any]:
    """The errors, by signal."""
    command = [PROGRAM, "compare", str(SETUPS / f"{setup}.toml"), str(trace), "--json", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(result.stderr)
    return {each["signal"]: each for each in json.loads(result.stdout)["signals"]}


def plot(name: str, left_out: str) -> list[str]:
    return ["--plot", str(FIGURES / f"{name}.svg"), "--set", f"compare.remove=[{left_out}]"]


def table(rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    return "".join([lines[0], "|---" * len(rows[0]) + "|\n", *lines[1:]])


def shares(errors: dict[str, Any], *signals: str) -> list[str]:
    return [f"{100 * errors[signal]['rms_over_peak']:.1f} %" for signal in signals]


def chrono_tables() -> dict[str, str]:
    steering = [["Trace", "Yaw rate", "Yaw rate, steered the other way", "Lateral acceleration", "Roll", "Speed"]]
    straight = [["Trace", "Speed", "Front wheel load"]]
    for trace in sorted((DATA / "chrono").glob("*.csv")):
        if not trace.read_text(encoding="utf-8").startswith("t[s]"):
            continue
        setup = "chrono_" + trace.stem.split("_")[0]
        errors = compare(setup, trace)
        if re.search("step|sine|ramp", trace.stem):
            other = compare(setup, trace, *(f"--set={setting}" for setting in OTHER_STEERING[setup]))
            steering.append([f"`{trace.stem}`", *shares(errors, "body.yaw_rate"), *shares(other, "body.yaw_rate"),
                             *shares(errors, "body.ay", "body.roll", "body.vx")])
        else:
            straight.append([f"`{trace.stem}`", *shares(errors, "body.vx", "wheel.1L.load")])
        if trace.stem in PLOTTED:
            compare(setup, trace, *plot(trace.stem, PLOTTED[trace.stem]))
    return {"steering": table(steering), "straight": table(straight)}


def ferrari_table() -> str:
    trace = DATA / "traces/revs_250lm/trace.csv"
    rows = [["Stretch", "Yaw rate", "Its greatest error", "Lateral speed", "Lateral acceleration", "Held speed"]]
    for title, stretch in (("0-150 s, fitted", "0..150"), ("150-300 s, not fitted", "150..300")):
        errors = compare("revs_250lm", trace, "--judge-on", stretch)
        yaw_rate = errors["body.yaw_rate"]
        rows.append([title, f"{DEGREES * yaw_rate['rms_error']:.2f} °/s", f"{DEGREES * yaw_rate['peak_error']:.1f} °/s",
                     *(f"{errors[signal]['rms_error']:.2f} {errors[signal]['unit']}"
                       for signal in ("body.vy", "body.ay", "body.vx"))])
    compare("revs_250lm", trace, "--judge-on", "150..300", *plot("revs_250lm", "speed, lateral_acceleration"))
    return table(rows)


def main() -> None:
    if not (DATA / "chrono").is_dir():
        sys.exit(f"{DATA} does not hold the reference data. Set DRIVELOOP_REFERENCE_DATA to its folder.")
    FIGURES.mkdir(exist_ok=True)
    page = PAGE.read_text(encoding="utf-8")
    for name, text in {**chrono_tables(), "ferrari": ferrari_table()}.items():
        page = re.sub(rf"(<!-- table: {name} -->\n\n)(\|.*\n)*", rf"\g<1>{text}", page)
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
