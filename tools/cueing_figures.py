#!/usr/bin/env python3
"""Makes the plots and the table of docs/cueing.md again."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("DRIVELOOP", str(ROOT / "build/release/driveloop"))
PAGE = ROOT / "docs/cueing.md"
FIGURES = ROOT / "docs/cueing"

# For each drive, the report's two charts that are shown.
PLOTTED = {
    "town": ("Force forward", "Force to the left"),
    "braking": ("Force forward", "Pitch rate"),
    "slalom": ("Force to the left", "Roll rate"),
    "off_road": ("Force to the left", "Force upward"),
}


def driveloop(*arguments: str) -> Any:
    result = subprocess.run([PROGRAM, *arguments, "--json"], capture_output=True, text=True, check=True)
    return json.loads(result.stdout)


def record(drive: str, folder: str) -> str:
    path = f"{folder}/{drive}.mcap"
    driveloop("run", f"cueing_{drive}", "--record", path)
    return path


def plot(page: str, titles: tuple[str, str]) -> str:
    """Some of a report's charts, side by side."""
    charts = re.findall(r"<svg viewBox='0 0 (\d+) (\d+)'[^>]*aria-label='([^,']*)[^>]*>(.*?)</svg>", page, re.DOTALL)
    width, height = int(charts[0][0]), charts[0][1]
    drawn = {title: body for _, _, title, body in charts}
    parts = "".join(f"<g transform='translate({i * width})'>{drawn[title]}</g>" for i, title in enumerate(titles))
    return (f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {len(titles) * width + 20} {height}' "
            f"font-size='12' font-family='sans-serif'><rect width='100%' height='100%' fill='white'/>{parts}</svg>\n"
            ).replace(">as set<", ">fitted washout<")


def fit(recording: str, *flags: str) -> list[str]:
    """The flags that set the washout which is fitted to a recording."""
    fitted = driveloop("motion", "report", recording, *flags)["fitted"]
    return [f"--set=rig.platform.{key}={each['value']} {each['unit']}".strip() for key, each in fitted.items()]


def cell(washout: dict[str, float], predictive: dict[str, float]) -> str:
    change = 100 * (predictive["error"] / washout["error"] - 1)
    return f"{washout['error']:.2f}, {washout['wrong_way']:.2f} ({change:+.1f} %)"


def main() -> None:
    FIGURES.mkdir(exist_ok=True)
    rows = ["| Drive | Predictive | Default washout | Fitted | Fitted, tilt limits too "
            "| The same, on this very drive |\n", "|---" * 6 + "|\n"]
    with tempfile.TemporaryDirectory() as folder:
        tuning = record("tuning", folder)
        fitted, tilt_fitted = fit(tuning), fit(tuning, "--fit-tilt")
        for drive, titles in PLOTTED.items():
            report = ("motion", "report", record(drive, folder))
            page = Path(folder) / "report.html"
            own = driveloop(*report, "--fit-tilt")["cueings"]
            washouts = [own["rig"], driveloop(*report, *fitted, "--no-fit", "--report", str(page))["cueings"]["rig"],
                        driveloop(*report, *tilt_fitted, "--no-fit")["cueings"]["rig"], own["fitted"]]
            predictive = own["predictive"]
            rows.append(f"| `cueing_{drive}` | {predictive['error']:.2f}, {predictive['wrong_way']:.2f} | "
                        f"{' | '.join(cell(washout, predictive) for washout in washouts)} |\n")
            (FIGURES / f"{drive}.svg").write_text(plot(page.read_text(encoding="utf-8"), titles), encoding="utf-8")
    text = PAGE.read_text(encoding="utf-8")
    text = re.sub(r"(<!-- table: drives -->\n\n)(\|.*\n)*", rf"\g<1>{''.join(rows)}", text)
    PAGE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
