"""The setups of tests/validation against their references. The errors are worked out here, from `--csv`."""

import csv
import math
from pathlib import Path

import pytest

from support import ROOT, read_csv, reference_data, run, run_json

SETUPS = ROOT / "tests/validation"
STEERING = ["hmmwv_ramp_steer_60", "hmmwv_step_small_60", "sedan_ramp_steer_60", "sedan_step_small_60"]
STRAIGHT = [
    "hmmwv_accel_full",
    "hmmwv_brake_40pct_80",
    "hmmwv_brake_full_80",
    "hmmwv_coast_in_gear_60",
    "hmmwv_coast_neutral_80",
    "sedan_accel_40pct",
    "sedan_accel_full",
    "sedan_brake_full_80",
    "sedan_coast_in_gear_60",
    "sedan_coast_neutral_80",
]


def rms(simulated: list[float], logged: list[float]) -> float:
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(simulated, logged, strict=True)) / len(logged))


def replay_blind(setup: Path, trace: Path, readable: tuple[str, ...]) -> dict[str, list[float]]:
    """Replays a copy in which, below the first row, only the columns that begin with `readable` are left."""
    with open(trace, newline="", encoding="utf-8") as source, open("blind.csv", "w", encoding="utf-8") as copy:
        header, first, *rows = csv.reader(source)
        blind = [[cell if name.startswith(readable) else "" for name, cell in zip(header, row)] for row in rows]
        csv.writer(copy, lineterminator="\n").writerows([header, first, *blind])
    run("compare", setup, "blind.csv", "--csv", "out.csv", "--signals", "body.vx,body.yaw_rate")
    return read_csv("out.csv")


def chrono_error(name: str, signal: str, column: str) -> float:
    trace = reference_data(f"chrono/{name}.csv")
    setup = SETUPS / f"chrono_{name.split('_')[0]}.toml"
    simulated = replay_blind(setup, trace, ("t[", "throttle", "brake", "steer_in", "delta_"))[signal]
    logged = read_csv(trace)[column]
    return rms(simulated, logged) / max(map(abs, logged))


@pytest.mark.parametrize("name", STEERING)
def test_yaw_rate_is_within_5_percent_of_chronos(name: str) -> None:
    assert chrono_error(name, "body.yaw_rate", "yaw_rate[rad/s]") <= 0.05


@pytest.mark.parametrize("name", STRAIGHT)
def test_speed_is_within_2_percent_of_chronos(name: str) -> None:
    assert chrono_error(name, "body.vx", "vx[m/s]") <= 0.02


def test_the_ferraris_yaw_rate_is_predicted_where_it_was_not_fitted() -> None:
    trace = reference_data("traces/revs_250lm/trace.csv")
    simulated = replay_blind(SETUPS / "revs_250lm.toml", trace, ("t_s", "road_wheel_angle", "vx"))
    logged = read_csv(trace)
    later = logged["t_s"].index(150)
    assert math.degrees(rms(simulated["body.yaw_rate"][later:], logged["yaw_rate_radps"][later:])) < 1.5


def test_the_ferraris_friction_is_physical() -> None:
    """At any load that it meets, no tyre gives more than 1.4 times that load on the setup's ground."""
    points = [
        f"{load},{kappa},{alpha},0,30"
        for load in (500, 2000, 5000)
        for slip in range(1, 50)
        for kappa, alpha in ((slip / 100, 0), (0, slip / 100))
    ]
    Path("points.csv").write_text("\n".join(["Fz_N,kappa,alpha_rad,gamma_rad,Vx_mps", *points]), encoding="utf-8")
    assert "\nfriction = 1 " in (SETUPS / "revs_250lm.toml").read_text(encoding="utf-8")
    for tyre in ("front", "rear"):
        forces = run(
            "tyre", SETUPS / "vehicles/revs_250lm.toml", "--tyre", tyre, "--friction", 1, "--points", "points.csv"
        )
        rows = csv.DictReader(forces.stdout.splitlines())
        assert 0.8 < max(math.hypot(float(r["Fx_N"]), float(r["Fy_N"])) / float(r["Fz_N"]) for r in rows) <= 1.4


@pytest.mark.parametrize("name", ["chrono_hmmwv", "chrono_sedan", "revs_250lm"])
def test_each_setup_is_sound_without_its_reference(name: str) -> None:
    assert run_json("check", SETUPS / f"{name}.toml")
