"""The FMU, as FMPy and the standard's own headers see it."""

import json
import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from checkers import ask_checker, checker_folder
from support import ROOT, read_csv, run

# Time, throttle, brake and steering. They are powers of two, which FMPy's interpolation does not round.
PEDALS = [(0, 0.5, 0, 0), (2, 0.25, 0, 1), (3, 0, 1, -0.5), (4, 0, 1, -0.5)]


def write_steps(path, delay):
    """Inputs that are held, and that change `delay` after each time of PEDALS."""
    rows = [PEDALS[0]]
    for before, after in zip(PEDALS, PEDALS[1:-1]):
        rows += [(after[0] + delay, *before[1:]), (after[0] + delay, *after[1:])]
    lines = [",".join(map(str, (*row, 1))) for row in [*rows, PEDALS[-1]]]
    Path(path).write_text("\n".join(["time,driver.throttle,driver.brake,driver.steering,driver.selector", *lines]))


@pytest.mark.parametrize("setup", [("--vehicle", "car"), ("--vehicle", "truck", "--ground", "bumps")])
def test_fmpy_validates_the_unit_and_gets_the_bits_that_run_gives(setup):
    run("fmu", "my unit.fmu", *setup)
    write_steps("fmu.csv", -0.0005)  # at a jump itself, FMPy sets the value from before it
    # An input that is set at a communication point acts in the step after it, and `run` names a step by its end.
    write_steps("run.csv", 0.0005)
    found = ask_checker("fmi", "drive_fmu.py", "simulate", "my unit.fmu", "fmu.csv", json.dumps({"start.speed": 12.5}))
    assert found["problems"] == []

    run("run", *setup, "--set", "start.speed=12.5", "--inputs", "run.csv", "--csv", "out.csv", "--signals", "*",
        "--csv-rate", 8)
    expected, rows = read_csv("out.csv"), found["rows"]
    assert len(rows) > 90 and len(rows["time"]) == 33
    assert max(rows["abs.active"]) == 1 and max(rows["body.yaw"]) > 0.01
    assert {name for name in rows if rows[name] != expected[name]} <= {"time"}


def test_states_resets_and_odd_steps_agree_and_wrong_calls_are_refused():
    run("fmu", "car.fmu", "--set", "start.speed=20")
    found = ask_checker("fmi", "drive_fmu.py", "calls", "car.fmu")
    assert found["start"] > found["half_way"] > found["end"] > 0
    assert found["restored"] == found["half_way"]
    assert found["end_again"] == found["after_reset"] == found["odd_steps"] == found["end"]
    assert found["refused"] == [True] * 7


def test_a_large_terrain_file_is_carried_whole():
    row = " ".join(["7.250000"] * 700)
    header = "ncols 700\nnrows 700\nxllcorner -350\nyllcorner -350\ncellsize 1\n"
    Path("plateau.asc").write_text(header + "\n".join([row] * 700))
    assert Path("plateau.asc").stat().st_size > 4 << 20  # what a recording would leave out
    setup = ("--ground", "plateau.asc", "--signals", "body.z")
    run("run", *setup, "--duration", 0.25, "--csv", "out.csv", "--csv-rate", 8)
    run("fmu", "plateau.fmu", *setup[:-1], "body.z,driver.brake")
    Path("plateau.asc").unlink()
    Path("in.csv").write_text("time,driver.brake\n0,0\n0.25,0\n")
    assert ask_checker("fmi", "drive_fmu.py", "simulate", "plateau.fmu", "in.csv", "{}")["rows"] == read_csv("out.csv")


def exported_by(library):
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return {line.split()[-1] for line in listing.splitlines()}


def test_the_unit_has_the_chosen_signals_and_exports_only_fmi_functions():
    run("fmu", "4x4.fmu", "--signals", "driver.selector,driver.steering,engine.torque")
    with zipfile.ZipFile("4x4.fmu") as archive:
        description = ElementTree.fromstring(archive.read("modelDescription.xml"))
        library = archive.extract(f"binaries/linux64/{description.find('CoSimulation').get('modelIdentifier')}.so")
    variables = [(each.get("name"), each.get("causality"), each[0].tag, each[0].get("unit"))
                 for each in description.iter("ScalarVariable")]
    assert variables[:4] == [
        ("driver.selector", "input", "Integer", None),
        ("driver.steering", "input", "Real", "rad"),
        ("engine.torque", "output", "Real", "N.m"),
        ("start.x", "parameter", "Real", "m"),
    ]
    names = exported_by(library)
    assert len(names) == 25 + 9 and all(name.startswith("fmi2") for name in names)


def test_our_declarations_agree_with_the_standards_headers():
    headers = checker_folder("fmi") / "include/FMI2"
    pairs = [("FmiStatus::" + ours, "fmi2" + theirs) for ours, theirs in
             [("ok", "OK"), ("discard", "Discard"), ("error", "Error"), ("pending", "Pending")]]
    pairs += [("FmiType::co_simulation", "fmi2CoSimulation"), ("FmiStatusKind::terminated", "fmi2Terminated"),
              ("FmiStatusKind::last_successful_time", "fmi2LastSuccessfulTime"),
              ("sizeof(FmiStatus)", "sizeof(fmi2Status)"), ("sizeof(int)", "sizeof(fmi2Boolean)"),
              ("sizeof(FmiCallbacks)", "sizeof(fmi2CallbackFunctions)"),
              ("offsetof(FmiCallbacks, logger)", "offsetof(fmi2CallbackFunctions, logger)"),
              ("offsetof(FmiCallbacks, environment)", "offsetof(fmi2CallbackFunctions, componentEnvironment)")]
    source = '#include "fmi2Functions.h"\n#include "tools/library/fmi2.h"\nusing namespace driveloop;\n'
    source += "".join(f"static_assert(int({ours}) == int({theirs}));\n" for ours, theirs in pairs)
    # Each of our signatures, with the standard's names for our own types, must redeclare the standard's.
    signatures = re.findall(r"^(\S[^(\n]* fmi2\w+\([^{]*\)) \{", (ROOT / "tools/library/fmi2.cpp").read_text(), re.M)
    assert len(signatures) == 34
    for signature in signatures:
        signature = signature.replace("FmiCallbacks", "fmi2CallbackFunctions").replace("Fmi", "fmi2")
        source += f'extern "C" {signature};\n'
    Path("both.cpp").write_text(source)
    subprocess.run(["g++", "-std=c++20", "-fsyntax-only", "-I", headers, "-I", ROOT, "both.cpp"], check=True)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (("truck",), "does not end in .fmu"),
        (("old.fmu", "--vehicle", "truk"), "Did you mean truck?"),
        (("old.fmu", "--signals", "body.sped"), "body.speed"),
        (("old.fmu", "--set", "ground.fricton=1"), "friction"),
    ],
)
def test_bad_input_is_refused_and_the_old_unit_stays(arguments, words):
    Path("old.fmu").write_text("old")
    assert words in run("fmu", *arguments, status=2).stderr
    assert Path("old.fmu").read_text() == "old"
