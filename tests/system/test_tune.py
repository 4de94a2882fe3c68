"""`driveloop tune`: twins, measured road loads, the shipped sheets, and what it says of data that fall short."""

import csv
import json
import random
import re
import tomllib

import pytest
from support import ROOT, read_csv, reference_data, run, run_json

COAST = '[target.coast]\nfrom = "80 km/h"\nto = "70 km/h"\ntime = "{} s"\n'


def tune_json(*arguments, status=0):
    """Tuning is many runs, so on a busy host it needs more than the usual patience."""
    return json.loads(run("tune", *arguments, "--json", status=status, timeout=900).stdout)


def tune(folder, sheet, *flags, status=0):
    """The report and the vehicle file."""
    (folder / "sheet.toml").write_text(sheet)
    report = tune_json(folder / "sheet.toml", "--output", folder / "tuned.toml", *flags, status=status)
    return report, tomllib.loads((folder / "tuned.toml").read_text())


def number(value):
    """Without its unit."""
    return float(str(value).split()[0])


def as_target(name, result):
    lines = [f"[target.{name}]", *(f"{key} = {value}" for key, value in result["conditions"].items())]
    key, main = next(iter(result["figures"].items()))
    return "\n".join([*lines, f'{key} = "{main["value"]} {main["unit"]}"', ""])


@pytest.mark.parametrize("seed", range(5))
def test_recovers_a_twin_of_the_truck(tmp_path, seed):
    draw = random.Random(seed)
    drag, loss, brakes, converter = (1 + draw.choice([-1, 1]) * draw.uniform(0.15, 0.3) for _ in range(4))
    (tmp_path / "twin.toml").write_text(
        f'extends = "truck"\nbody.drag_area = {5.3 * drag}\ngearbox.efficiency = {1 - 0.04 * loss}\n'
        f"axle.1.brake_torque = {15000 * brakes}\naxle.2.brake_torque = {12000 * brakes}\n"
        f"converter.scale = {converter}\n"
    )
    only = ["--only", "coast,acceleration,braking,stall", "--report", tmp_path / "twin.html"]
    results = run_json("prove", tmp_path / "twin.toml", *only)["vehicles"][0]["results"]
    sheet = 'class = "truck"\n' + "".join(as_target(name, result) for name, result in results.items())
    _, tuned = tune(tmp_path, sheet, "--quick")
    found = [
        number(tuned["body"]["drag_area"]) / (5.3 * drag),
        (1 - tuned["gearbox"]["efficiency"]) / (0.04 * loss),
        number(tuned["axle"]["1"]["brake_torque"]) / (15000 * brakes),
        tuned["converter"]["scale"] / converter,
    ]
    print("recovered over true:", found)
    assert found == pytest.approx([1, 1, 1, 1], rel=0.03)


def test_one_coast_cannot_tell_drag_from_driveline_friction(tmp_path):
    report, _ = tune(tmp_path, 'class = "truck"\n' + COAST.format(13), "--quick")
    (group,) = report["not_told_apart"]
    assert {"drag_area", "driveline_friction"} <= set(group["parameters"])
    assert "coast" in [test["test"] for test in group["separated_by"]]
    assert "cannot be told apart" in (tmp_path / "tuned.html").read_text()


def coasting_time(mass, load, high, low):
    """The integral of m dv / F, with speeds in km/h."""
    step = (high - low) / 3.6 / 200
    return sum(mass * step / load(low / 3.6 + (i + 0.5) * step) for i in range(200))


def tune_to_road_load(folder, mass, a, b, c):
    """Gives the worst error of the tuned car's road load, which is read from its energy ledger in plain runs."""

    def load(speed):
        return a + b * speed + c * speed**2

    turning = 4 * 1.2 / 0.344**2 + 0.027 * (3.91 / 0.344) ** 2  # kg that the car's wheels and shaft count for
    sheet = f'class = "car"\nknown.mass = {mass}\n'
    for high in (115, 85, 55, 32):
        time = coasting_time(mass + turning, load, high, high - 5)
        sheet += f'[target.coast_{high}]\nfrom = "{high} km/h"\nto = "{high - 5} km/h"\ntime = {time}\n'
        sheet += 'tolerance = "1 %"\n'
    tune(folder, sheet, "--quick")
    errors = []
    for speed in (30, 50, 70, 90, 110):
        run(
            "run",
            "--vehicle",
            folder / "tuned.toml",
            "--set",
            f"start.speed={speed + 0.5} km/h",
            "--duration",
            1,
            "--clock",
            "fast",
            "--csv",
            folder / "coast.csv",
            "--signals",
            "body.speed,body.distance,energy.motion",
        )
        log = {name: (column[50], column[-1]) for name, column in read_csv(folder / "coast.csv").items()}
        lost, way = log["energy.motion"][0] - log["energy.motion"][1], log["body.distance"][1] - log["body.distance"][0]
        errors.append(abs(lost / way / load(sum(log["body.speed"]) / 2) - 1))
    return max(errors)


def test_finds_a_road_load_from_coasting_times(tmp_path):
    assert tune_to_road_load(tmp_path, 1900, 150, 3, 0.5) < 0.03


@pytest.mark.parametrize("draw", range(20))
def test_finds_the_road_load_of_a_car_that_the_epa_lists(tmp_path, draw):
    with open(reference_data("drivetrain/epa_2022_road_load.csv"), newline="", encoding="utf-8-sig") as file:
        cars = [row for row in csv.DictReader(file) if float(row["Target Coef B (lbf/mph)"]) >= 0]
    car = random.Random(2022).sample(cars, 20)[draw]
    names = ["Target Coef A (lbf)", "Target Coef B (lbf/mph)", "Target Coef C (lbf/mph**2)"]
    terms = [4.448222 * float(car[name]) / 0.44704**power for power, name in enumerate(names)]
    error = tune_to_road_load(tmp_path, 0.45359237 * float(car["Equivalent Test Weight (lbs.)"]), *terms)
    print("worst error:", error)
    assert error < 0.03


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "config/specs").glob("*.toml")))
def test_a_shipped_sheet_tunes_to_its_targets(tmp_path, name):
    report = tune_json(name, "--quick", "--output", tmp_path / "tuned.toml")
    for target in report["targets"].values():
        assert target["met"] and target["tolerance"] <= 0.0501 * target["wanted"]
    run("check", tmp_path / "tuned.toml")


def test_the_template_gives_a_marked_file_that_keeps_what_is_known(tmp_path):
    report, tuned = tune(tmp_path, (ROOT / "config/templates/spec.toml").read_text())
    text = (tmp_path / "tuned.toml").read_text()
    for line in text[text.index("[body]"):].splitlines():
        assert " = " not in line or re.search(r" # (given|fitted|assumed)\b", line), line
    assert re.search(r"\nratio = 20 +# given\n", text) and re.search(
        r"\nefficiency = \S+ +# fitted to acceleration", text
    )
    curve = tuned["engine"]["full_load"][1:]
    assert max(torque for _, torque in curve) == pytest.approx(1100)
    assert max(speed * torque for speed, torque in curve) * 0.10471976 == pytest.approx(210e3, rel=1e-3)

    only = ["--only", "ride_height,acceleration", "--report", tmp_path / "proof.html"]
    proof = run_json("prove", tmp_path / "tuned.toml", *only)["vehicles"][0]
    assert proof["mass"] == pytest.approx(14000, rel=1e-3)
    assert proof["results"]["ride_height"]["figures"]["front_axle_load"]["value"] == pytest.approx(4900, rel=1e-3)
    assert proof["results"]["acceleration_0_to_80"]["figures"]["time"]["value"] == pytest.approx(26, rel=0.02)
    assert report["sensitivities"]["braking"]["brake_torque"] < -0.1
    assert report["sensitivities"]["coast_fast"]["brake_torque"] == 0


def test_proposes_shift_points_that_obey_the_three_rules(tmp_path):
    ratios = [7.5, 4.1, 2.6, 1.7, 1.25, 1.0, 0.8]
    _, tuned = tune(tmp_path, f'class = "truck"\n[known]\nratios = {ratios}\ngoverned_speed = "1900 rpm"', "--quick")
    for kind in ("", "quick_"):
        ups, downs = ([number(speed) for speed in tuned["shifts"][kind + way]] for way in ("up", "down"))
        assert len(ups) == len(downs) == 6
        for up, down, low, high in zip(ups, downs, ratios, ratios[1:]):
            assert up < 1900 and number(tuned["engine"]["idle_speed"]) < down < up * high / low


def test_a_target_out_of_reach_gets_the_nearest_value_and_the_reason(tmp_path):
    sheet = 'class = "truck"\n[target.braking]\nfrom = "50 km/h"\ndistance = "5 m"\n'
    report, tuned = tune(tmp_path, sheet, "--quick", status=1)
    target = report["targets"]["braking"]
    assert target["nearest"] > (50 / 3.6) ** 2 / (2 * 0.9 * 1.4 * 9.81)
    assert "cannot be reached" in target["reason"] and not target["contradicts"]
    assert re.search("The limit is (grip|tipping)", target["reason"])
    assert max(tuned["tyre"]["steer"]["longitudinal"]["peak"]) <= 1.4


def test_names_targets_that_contradict_each_other(tmp_path):
    sheet = 'class = "truck"\n' + COAST.format(13) + COAST.format(17).replace("coast", "coast_again")
    report, _ = tune(tmp_path, sheet, "--quick", status=1)
    (missed,) = [name for name, target in report["targets"].items() if not target["met"]]
    assert {missed, *report["targets"][missed]["contradicts"]} == {"coast", "coast_again"}


def test_replaces_a_vehicle_file_only_when_asked(tmp_path):
    (tmp_path / "sheet.toml").write_text('class = "car"')
    (tmp_path / "mine.toml").write_text("mine")
    command = ["tune", tmp_path / "sheet.toml", "--quick", "--output", tmp_path / "mine.toml"]
    assert "--force" in run(*command, status=2).stderr
    assert (tmp_path / "mine.toml").read_text() == "mine"
    run(*command, "--force")
    assert json.loads((tmp_path / "mine.json").read_text())["met"]
    run("check", tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('known.whelbase = "3 m"', "wheelbase"),
        ('known.tyre_size = "big"', "metric tyre size"),
        ('known = { peak_power = "400 kW", peak_torque = "300 Nm", peak_power_speed = "3000 rpm" }', "no engine has"),
        ('target.coast = { from = "30 km/h", to = "50 km/h", time = 9 }', "not below"),
        ('target.x = { test = "coats", time = 9 }', "coast"),
        ("target.top_speed = { tolerance = '2 %' }", "gives no result"),
        ('target.retarder = { from = "50 km/h", to = "30 km/h", time = 9 }', "has no retarder"),
        ('vehicle.body.mas = "900 kg"', "mass"),
    ],
)
def test_refuses_a_bad_sheet_with_its_line(tmp_path, lines, message):
    (tmp_path / "sheet.toml").write_text(f'class = "car"\n{lines}\n')
    error = run("tune", tmp_path / "sheet.toml", "--output", tmp_path / "tuned.toml", status=2).stderr
    assert "sheet.toml:2:" in error and message in error
    assert not (tmp_path / "tuned.toml").exists()
