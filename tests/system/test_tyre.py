"""driveloop tyre, and a .tir file in check, run and replay."""

import csv
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, read_csv, run, run_json

SAMPLE = ROOT / "tests/support/sample_tyre.tir"
HEADER = "Fz_N,kappa,alpha_rad,gamma_rad,Vx_mps"
RESULTS = "Fx_N,Fy_N,Mx_Nm,My_Nm,Mz_Nm"


def evaluate(points, *tyre, status=0):
    Path("points.csv").write_text(points, encoding="utf-8")
    return run("tyre", *(tyre or [SAMPLE]), "--points", "points.csv", status=status)


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_points_come_back_with_their_forces_and_notices_go_apart():
    result = evaluate(f'case,{HEADER},Fx_N\n"free, upright",4000,-0.001,0,0,20,7\nwide,4000,0,0.9,0,20,7\n')
    assert result.stdout.splitlines()[0] == f"case,{HEADER},{RESULTS}"
    free, _ = rows(result)
    assert free["case"] == "free, upright"
    assert float(free["Fx_N"]) == pytest.approx(0.01 * 4000)
    assert "points.csv:3" in result.stderr and "slip angle -0.5 to 0.5 rad" in result.stderr


def test_points_may_be_in_other_units_and_dialects():
    (plain,) = rows(evaluate(f"{HEADER}\n4500,0.1,{math.radians(3)},0,20\n"))
    (other,) = rows(evaluate("Fz (kN);kappa;alpha (deg);gamma (deg);Vx (km/h)\n4,5;0,1;3;0;72\n"))
    assert {key: float(value) for key, value in other.items()} == pytest.approx(
        {key: float(value) for key, value in plain.items()}
    )


def test_bad_points_and_a_missing_choice_of_tyre_are_refused():
    assert "no column gamma_rad" in evaluate("Fz_N,kappa,alpha_rad,Vx_mps\n1,0,0,1\n", status=2).stderr
    assert "points.csv:2" in evaluate(f"{HEADER}\n4000,much,0,0,20\n", status=2).stderr
    assert "front, rear" in evaluate(f"{HEADER}\n4000,0,0,0,20\n", "car", status=2).stderr


def test_a_vehicles_tyre_is_evaluated_on_the_ground_asked_for():
    tyre = ["car", "--tyre", "front", "--friction", "0.5", "--set", "vehicle.tyre.front.model=constant"]
    (locked,) = rows(evaluate(f"{HEADER}\n3000,-1,0,0,20\n", *tyre))
    assert float(locked["Fx_N"]) == pytest.approx(-0.5 * 3000)


def test_the_plot_is_well_formed_and_never_replaces_an_input():
    tir = Path("R&D <1>.tir")
    tir.write_bytes(SAMPLE.read_bytes())
    assert "MF-Tyre 6.1" in run("tyre", tir, "--plot", "sheet.svg").stdout
    sheet = ElementTree.parse("sheet.svg").getroot()
    assert sheet.findtext("{*}title") == tir.name
    assert [len(chart.findall("{*}path[@class='line']")) for chart in sheet.findall("{*}g")] == [4, 4, 4, 3, 4, 6]
    run("tyre", tir, "--plot", tir, status=2)
    assert tir.read_bytes() == SAMPLE.read_bytes()


def test_check_reads_a_tir_file_under_any_name():
    Path("tyre.txt").write_text(SAMPLE.read_text().lower().replace("\n", "\r\n"), encoding="utf-16")
    (report,) = run_json("check", "tyre.txt")["files"]
    assert report["kind"] == "tyre" and "nominal load 4000 N" in report["summary"]


def test_a_run_reports_a_tyre_out_of_range_and_replays_without_the_file():
    Path("weak.tir").write_text(SAMPLE.read_text().replace("FZMAX = 9000", "FZMAX = 1000"))
    Path("mine.toml").write_text('extends = "car"\n[tyre.front]\nfile = "weak.tir"\n')
    outputs = ["--record", "run.mcap", "--csv", "out.csv", "--signals", "wheel.*.out_of_range"]
    report = run_json("run", "--vehicle", "mine.toml", "--clock", "fast", "--duration", 1, *outputs)
    assert "valid ranges" in " ".join(report["notices"])
    counts = read_csv("out.csv")
    assert counts["wheel.1L.out_of_range"][-1] >= 990 and counts["wheel.2L.out_of_range"][-1] == 0
    Path("weak.tir").unlink()
    run("replay", "run.mcap")
