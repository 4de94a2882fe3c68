"""A tick's cost in instructions, which a busy host does not change, against a step of Bullet's raycast vehicle."""

import json
import re
import shutil
import subprocess

import pytest

from support import PATIENCE_S, PROGRAM

YARDSTICK = PROGRAM.parent / "bullet_yardstick"
BUDGETS = {
    ("car", "flat"): 1,
    ("truck", "flat"): 1.5,
    ("semi", "flat"): 3.5,
    ("tracked", "flat"): 4,
    ("offroad_4x4", "soft_field"): 10,
}


def counted(*command):
    """The instructions that a command runs, and what it prints."""
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    done = subprocess.run([*counter, *command], capture_output=True, text=True, timeout=PATIENCE_S, check=True)
    return int(re.search(r"I +refs: +([\d,]+)", done.stderr)[1].replace(",", "")), done.stdout


def of_one_tick(vehicle, ground):
    """Loading drops out of the difference between two runs."""
    bench = [PROGRAM, "bench", "--vehicle", vehicle, "--ground", ground, "--runs", "1", "--ticks"]
    return (counted(*bench, "2500")[0] - counted(*bench, "500")[0]) / 2000


def test_each_vehicle_keeps_to_its_budget():
    if not shutil.which("valgrind") or not YARDSTICK.exists():
        pytest.skip("needs valgrind, and a build that found Bullet")
    instructions, report = counted(YARDSTICK)
    bullet = instructions / json.loads(report)["steps"]
    ratios = {case: of_one_tick(*case) / bullet for case in BUDGETS}
    assert all(0.1 < ratios[case] <= budget for case, budget in BUDGETS.items()), ratios
