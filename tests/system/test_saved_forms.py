"""Each kind of file gives one result however it was saved or typed, or a message that says what is in doubt."""

import re
from pathlib import Path

import pytest

from support import ROOT, run

DBC = ROOT / "config/dbc/bench.dbc"
TYRE = ROOT / "tests/support/sample_tyre.tir"


def decimal_commas(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text)


def with_dashes_for_units(text):
    header, rows = text.split("\n", 1)
    return f"{header}\n{'-,' * header.count(',')}-\n{rows}"


ANY_TEXT = {
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "UTF-8 with a mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank rows and no last line end": lambda text: "\n" + text.replace("\n", "\n\n").rstrip(),
}
CAPITALS = {"capitals": str.upper}
COMMAS = {"decimal commas": decimal_commas}
TABS = {"tabs": lambda text: text.replace(" ", "\t")}
TABLE = ANY_TEXT | CAPITALS | {
    "semicolons and decimal commas": lambda text: decimal_commas(text.replace(",", ";")),
    "tabs": lambda text: text.replace(",", "\t"),
    "a title in Windows-1252": lambda text: f"Prüfstand 3, Messung vom Montag\n\n{text}".encode("cp1252"),
    "dashes for units": with_dashes_for_units,
}
CHECK = ("check", "FILE")

# The file's name: its text, the command that reads it, a part of what that prints, and its other forms.
KINDS = {
    "a.vfld": ("n [1/min],Mfull [Nm],Mdrag [Nm]\n600,478.5,-35\n800,666,-43.25\n", CHECK, "478.5 to 666", TABLE),
    "a.vtcc": ("Speed Ratio,Torque Ratio,MP1000\n0,1.8,377.5\n0.9,1,120\n", CHECK, "ratio 0 to 0.9", TABLE),
    "a.vgbs": ("M,nDown,nUp\n-400,560.5,1289\n759,742,1400\n", CHECK, "560.5 to 742 rpm", TABLE),
    "a.vrlm": ("Retarder Speed,Torque Loss\n0,10.25\n200,12\n", CHECK, "10.25 to 12", TABLE),
    "a.vdri": ("<s>,<v>,<grad>,<stop>\n0,22.5,-0.2,0\n1500,0,1,2\n", CHECK, "1.500 km, up to 22.5 km/h", TABLE),
    "cycle.csv": ("time,speed [km/h]\n0,0\n10.5,36.5\n", CHECK, "10.5 s, 0.053 km, up to 36.5 km/h", TABLE),
    "inputs.csv": ("time,driver.throttle\n0,0.25\n1.5,1\n", CHECK, "driver.throttle from 0.25 to 1", TABLE),
    "survey.csv": ("Easting,Northing,Elevation\n0,0,1.25\n10.5,0,2\n0,20,3\n", CHECK, "z 1.25 to 3.00", TABLE),
    "points.csv": ("x_m,y_m\n10.5,2\n", ("ground", "flat", "--set", "ground.grade=0.5", "--points", "FILE"),
                   "10.5,2,5.25", TABLE),
    "frames.csv": ("time,message,signal,value\n0.5,Motion,SteeringAngle,0.25\n", ("can", "encode", DBC, "FILE"),
                   "(0.500000) can0 100#", {name: TABLE[name] for name in TABLE.keys() - CAPITALS}),
    "a.xyz": ("0 0 1.25\n10.5 0 2\n0 20 3\n", CHECK, "z 1.25 to 3.00", ANY_TEXT | COMMAS | TABS),
    "a.asc": ("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\n1.25 2\n3 4\n", CHECK, "z 1.25 to 4.00",
              ANY_TEXT | CAPITALS | COMMAS | TABS),
    "a.obj": ("v 0 0 1.25\nv 30.5 0 0\nv 0 30 0\nf 1 2 3\n", CHECK, "z 0.00 to 1.25",
              ANY_TEXT | CAPITALS | COMMAS | TABS),
    "a.crg": ("$ROAD_CRG\nreference_line_increment = 2.5\n$\n$KD_DEFINITION\n#:LRFI\nD:long section 1,m\n"
              "D:long section 2,m\n$\n$$$$\n" + " 0.1000000 0.2000000\n" * 3, CHECK, "5 m long", ANY_TEXT | CAPITALS),
    "a.tir": (TYRE.read_text(encoding="utf-8"), CHECK, "tyre, ok", ANY_TEXT | TABS | {"lower case": str.lower}),
    "a.dbc": (DBC.read_text(encoding="utf-8"), ("can", "list", "FILE"), "x 0.005", ANY_TEXT),
    "a.log": ("(0.5) can0 100#0000000000000800\n", ("can", "decode", DBC, "FILE"), "Motion,SteeringAngle,0.25",
              ANY_TEXT | CAPITALS | TABS),
    "a.toml": ('kind = "ground"\ngrade = "2.5 %"\n', CHECK, "grade 2.5 %", ANY_TEXT | COMMAS | TABS),
}


def outcome(name, content, status):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return run(*(name if word == "FILE" else word for word in KINDS[name][1]), status=status)


@pytest.mark.parametrize("name", KINDS)
def test_a_file_gives_the_same_however_it_was_saved(name):
    text, _, words, forms = KINDS[name]
    plain = outcome(name, text, 0).stdout
    assert words in plain
    results = {form: outcome(name, change(text), None) for form, change in forms.items()}
    assert {form: result.stdout + result.stderr for form, result in results.items() if result.stdout != plain} == {}


@pytest.mark.parametrize("name, change, words", [
    ("a.vgbs", lambda text: text.replace(",", ";").replace("560.5", "1.289"), '"1.289" is ambiguous'),
    ("a.vfld", decimal_commas, "With decimal commas, put semicolons between the cells"),
    ("a.asc", lambda text: "Site 4\n" + text, 'a.asc:1: "site" is not a key'),
    ("a.crg", decimal_commas, "with a decimal point"),
    ("a.dbc", decimal_commas, "a.dbc:17: SG_ has"),
    ("a.dbc", lambda text: text + 'ba_ "GenMsgCycleTime" BO_ 256 5;\n', "Keywords are in capitals"),
    ("a.log", decimal_commas, "Each line is like (1.500000)"),
    ("a.toml", lambda text: text.replace("grade", "Grade"), "Did you mean ground.grade?"),
    ("a.toml", lambda text: text.replace('"2.5 %"', "0,025"), "decimal commas go in quotes"),
])
def test_a_form_that_is_in_doubt_is_refused_with_its_cause(name, change, words):
    assert words in outcome(name, change(KINDS[name][0]), 2).stderr
