"""A tick's cost in instructions, which a busy host does not change, against a step of Bullet's raycast vehicle."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import PATIENCE_S, PROGRAM
from yardstick_support import growth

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


def of_one_tick(flags, short=500, long=2500):
    """Loading drops out of the difference between two runs."""
    bench = [PROGRAM, "bench", *flags, "--runs", "1", "--ticks"]
    return (counted(*bench, str(long))[0] - counted(*bench, str(short))[0]) / (long - short)


def test_each_vehicle_keeps_to_its_budget():
    if not shutil.which("valgrind") or not YARDSTICK.exists():
        pytest.skip("needs valgrind, and a build that found Bullet")
    instructions, report = counted(YARDSTICK)
    bullet = instructions / json.loads(report)["steps"]
    ratios = {case: of_one_tick(["--vehicle", case[0], "--ground", case[1]]) / bullet for case in BUDGETS}
    assert all(0.1 < ratios[case] <= budget for case, budget in BUDGETS.items()), ratios


@pytest.mark.parametrize("world, few, many", [(growth.many_axles, 5, 20), (growth.many_vehicles, 10, 100)])
def test_the_cost_grows_no_faster_than_the_axles_or_the_vehicles(world, few, many):
    if not shutil.which("valgrind"):
        pytest.skip("needs valgrind")
    each = [of_one_tick(world(count, Path()), 10, 110) / count for count in (few, many)]
    assert 0 < each[1] <= 1.1 * each[0], each
