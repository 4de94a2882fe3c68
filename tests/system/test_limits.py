"""The limits of docs/limits.md. Time is the processor's, so a busy host changes nothing."""

import math
import os
import shutil
import socket
import zlib
from contextlib import closing
from pathlib import Path

import pytest
import websocket

from limit_support import (MCAP_MAGIC, MIB, cost_of, crg, dbc, each, mcap_filler, mcap_record, mesh, png, recording,
                           records, sparse, survey, tiff, write)
from station_support import Station
from support import PATIENCE_S, ROOT

MOST_SECONDS = 5
MOST_BYTES = 10**9
BENCH_DBC = ROOT / "config/dbc/bench.dbc"
TYRE = ROOT / "tests/support/sample_tyre.tir"
SCENARIO = 'kind = "scenario"\n'
GROUND = 'kind = "ground"\n'
CAMPAIGN = 'kind = "campaign"\nscenario = "j_turn"\n'
MESSAGE = 'VERSION ""\nBO_ 1 M: 8 A\n'
SIGNAL = ' SG_ S@ : 0|8{}1+ (1,0) [0|0] "" B\n'
CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
LONG_PATH = "[path.p@]\nx = [0, 50000]\ny = [0, 0]\n"


@pytest.fixture(autouse=True)
def leave_no_large_files(tmp_path):
    yield
    shutil.rmtree(tmp_path)


def within_the_cap(*arguments):
    cost = cost_of(*arguments)
    assert cost.seconds < MOST_SECONDS and cost.peak_bytes < MOST_BYTES, cost
    return cost


def assert_refused(words, *arguments):
    cost = within_the_cap(*arguments)
    assert cost.status == 2 and words in cost.errors, cost


def signals(count, pattern=SIGNAL):
    return each(count, pattern).replace("{}", "@")


@pytest.mark.parametrize("name, mebibytes", [
    ("a.toml", 4), ("a.csv", 128), ("a.vfld", 128), ("a.xyz", 128), ("a.dbc", 32), ("a.log", 768), ("a.obj", 384),
    ("a.asc", 768), ("a.png", 768), ("a.tif", 768), ("a.crg", 768), ("a.sqlite", 768),
])
def test_a_file_one_byte_too_large_is_refused(name, mebibytes):
    assert_refused(f"larger than the limit of {mebibytes} MiB", "check", sparse(name, mebibytes * MIB + 1))


@pytest.mark.parametrize("arguments, mebibytes", [
    (("run", "/dev/zero"), 4),
    (("run", "--inputs", "/dev/zero"), 128),
    (("run", "--set", "vehicle.engine.full_load=/dev/zero"), 16),
    (("can", "list", "/dev/zero"), 32),
    (("can", "decode", BENCH_DBC, "/dev/zero"), 768),
])
def test_an_endless_file_is_refused(arguments, mebibytes):
    assert_refused(f"larger than the limit of {mebibytes} MiB", *arguments)


def test_a_pipe_without_a_writer_is_not_waited_for():
    os.mkfifo("pipe")
    assert_refused("is a pipe or a device", "check", "pipe")
    assert_refused("is a pipe that nothing writes to", "check", write("a.toml", SCENARIO + 'extends = "pipe"'))


# What the refusal says: the file's name, and what makes its content.
PAST_A_LIMIT = [
    ("nested more than 32", "a.toml", lambda: "a = " + "[" * 10**6),
    ("nested more than 32", "a.toml", lambda: "a = {" + "b." * 10**6 + "c = 1}"),
    ("nested more than 32", "a.toml", lambda: '["#=".' + "b." * 10**6 + "c]"),
    ("more than 4096 keys", "a.toml", lambda: each(4097, "k@ = 1\n")),
    ("longer than 256 bytes", "a.toml", lambda: "k" * 257 + " = 1"),
    ("more than 1000000 values", "a.toml", lambda: "a = [" + "1," * 2 * 10**6 + "]"),
    ("more than 100000 dots", "a.toml", lambda: each(120_000, "k@.a=1\n") + each(120_000, "k@.b=1\n")),
    ("stopped after 200 problems", "a.toml", lambda: SCENARIO + each(4000, '[check.c@]\nalways = "body.spee@ > 0"\n')),
    ("may have 2000 characters", "a.toml", lambda: SCENARIO + f'check.a.always = "{"1+" * 10**6}1 > 0"'),
    ("nested more than 24", "a.toml", lambda: SCENARIO + f'check.a.always = "{"(" * 1000}"'),
    ("expression is too large", "a.toml",
     lambda: SCENARIO + f'vehicle = "semi"\ncheck.a.always = "wheel.*.load{"+sum(wheel.*.load)" * 100} > 0"'),
    ("more than 4096 objects", "a.toml",
     lambda: SCENARIO + each(4000, "[object.o@]\nsize = [1, 1, 1]\ncount = 1000\nspacing = [2, 0]\ny = @\n")),
    ("inside object", "a.toml",
     lambda: SCENARIO + each(4, "object.o@ = {size = [1, 1, 1], mass = 3, x = 50, count = 1000, spacing = [0, 0]}\n")),
    ("at most 256", "a.toml", lambda: SCENARIO + each(257, 'other.v@.vehicle = "car"\n')),
    ("more than 50000 pieces", "a.toml", lambda: SCENARIO + "ground.hills.h = {height = 1, wavelength = 50}\n"
     + each(4000, "wall.w@.points = [[0, @], [1000, @]]\n")),
    ("more than 10 million pieces", "a.toml", lambda: SCENARIO + each(4000, LONG_PATH)),
    ("more than 10 million pieces", "a.toml",
     lambda: SCENARIO + each(4000, 'animation.a@ = {path = "p0", speed = 1}\n') + each(1, LONG_PATH)),
    ("more than 10 million values", "a.toml",
     lambda: SCENARIO + each(4000, 'fault.f@ = {kind = "delay", signal = "sensor.*", delay = 10}\n')),
    ("more than 1000 km long in all", "a.toml", lambda: GROUND + each(2000, "road.r@.points = [[0, @], [2e5, @]]\n")),
    ("more than 1000 km long in all", "a.toml",
     lambda: GROUND + each(6, "road.r@ = {closed = true, points = [[0, @], [5e4, 99], [99e3, @]]}\n")),
    ("more than 500000 times", "a.toml",
     lambda: GROUND + each(2000, "road.r@.points = [[0, 0], [499, 0]]\n")),
    ("more than 500000 times", "a.toml",
     lambda: GROUND + each(2000, "road.r@.points = [[0, 0], [1, 0]]\n")),
    ("found in run 90001", "a.toml",
     lambda: CAMPAIGN + f'sweep.a = {{key = "start.speed", values = [{each(9, "@, ")}"x"]}}\n'
     + each(4, 'sweep.s@ = {key = "start.x", from = 0, to = 1, count = 10}\n')),
    ("road.last.width", "a.toml",
     lambda: GROUND + each(5, "road.r@ = {smoothing = 500, points = [[0, @], [199e3, @]]}\n")
     + "road.last = {width = -1, points = [[0, 0], [9, 0]]}"),
    ("more than 2000 of", "a.toml", lambda: GROUND + each(2001, "bump.b@ = {length = 1, height = 0.1}\n")),
    ("more than 100000 runs", "a.toml",
     lambda: CAMPAIGN + each(3, 'sweep.s@ = {key = "start.x", from = 0, to = 1, count = 300}\n')),
    ("more than 100000 values", "a.toml",
     lambda: CAMPAIGN + each(4000, 'sweep.s@ = {key = "start.x", from = 0, to = 1, count = 10000}\n')),
    ("more than 16 sweeps", "a.toml", lambda: CAMPAIGN + each(4000, 'sweep.s@ = {key = "start.x", values = [1]}\n')),
    ("more than 8 million lines", "a.csv", lambda: "time,speed\n0,0\n" + "1\n" * 60 * 10**6),
    ("more than 50 million cells", "a.csv", lambda: "time,speed\n0,0\n" + ("," * 9999 + "1\n") * 6000),
    ("more than 50 million cells", "a.csv", lambda: "time" + "," * 4000 + "speed\n0,0\n" + "1\n" * 10**6),
    ("more than 4096 columns", "a.csv", lambda: "time," * 4096 + "speed\n0,0\n"),
    ("longer than 1 MiB", "a.csv", lambda: "time,speed\n0,0\n" + "1," * MIB),
    ("no header", "a.csv", lambda: "title\n" * 500 + "time,speed\n0,0\n1,0\n"),
    ("no header", "a.vfld", lambda: ("1," * 999 + "1\n") * 500),
    ("no header", "a.vfld", lambda: "a,b\n" + ("g g g g g g g g g g g g," * 99 + "\n") * 400),
    ("the file is empty", "a.vfld", lambda: "\ufeff" * 10**7),
    ("larger than the limit of 1 MiB", "a.tir", lambda: TYRE.read_text() + "\n" * MIB),
    ("more than 500000 statements", "a.dbc", lambda: "a;" * 16 * MIB),
    ("6000000 words and marks", "a.dbc", lambda: ":" * 32 * MIB),
    ("at most 1024 characters", "a.dbc", lambda: f"BO_ 1 {'M' * 1025}: 8 A\n"),
    ("select one another", "a.dbc",
     lambda: MESSAGE + signals(18) + "".join(f"SG_MUL_VAL_ 1 S{n + 1} S{n} 0-0;\n" for n in range(17))),
    ("more interfaces", "a.log", lambda: each(257, "(0.0) can@ 123#00\n")),
    ("100 million in all", "a.asc", lambda: "ncols 10001\nnrows 10000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0"),
    ("100 million in all", "a.png", lambda: png(10001, 10000)),
    ("100 million in all", "a.tif", lambda: tiff(10001, 10000, data=b"0")),
    ("the limit is 400 MB", "a.png", lambda: png(10000, 10000, depth=16, colour=6)),
    ("the limit is 1200 MB", "a.tif", lambda: tiff(1, 160_000, (65536, 16), zlib.compress(bytes(MIB)))),
    ("5 million triangles", "a.obj", lambda: CORNERS + ("f" + " 1 2 3" * 333 + "\n") * 5100),
    ("8 million vertices", "a.obj", lambda: "v 0 0 0\n" * 8_000_001),
    ("too many corners", "a.obj", lambda: CORNERS + "f" + " 1" * 10**7),
    ("very many corners", "a.obj", lambda: CORNERS + ("f" + " 1" * 1000 + "\n") * 4000),
    ("more points than the limit", "a.xyz", lambda: "0 0 0\n" * 1_000_001),
    ("header is longer than 1 MiB", "a.crg", lambda: "$KD_DEFINITION\n" + "x\n" * 10**7),
    ("over the limit of 10000000 cross sections", "a.crg",
     lambda: crg(2).replace(b"$\n", b"reference_line_end_u = 1e8\n$\n", 1)),
    ("larger than 64 MiB", "a.mcap", lambda: MCAP_MAGIC + mcap_filler(65 * MIB)),
    ("more than 10000 times their size", "a.mcap", lambda: MCAP_MAGIC + mcap_filler(64 * MIB) * 2000),
    ("longer than 256 bytes", "a.mcap", lambda: MCAP_MAGIC + mcap_record(4, bytes(4) + b"\1\1\0\0" + b"t" * 257)),
]


@pytest.mark.parametrize("words, name, content", PAST_A_LIMIT, ids=[f"{row[1]}: {row[0]}" for row in PAST_A_LIMIT])
def test_content_past_a_limit_is_refused(words, name, content):
    assert_refused(words, "check", write(name, content()))


def test_files_that_name_one_another_count_together():
    for index in range(257):
        write(f"{index}.toml", f'kind = "vehicle"\nextends = "{index + 1}.toml"\n')
    assert_refused("more than 256 files", "check", "0.toml")
    others = write("others.toml", SCENARIO + each(256, 'other.v@.vehicle = "large.toml"\n'))
    write("large.toml", f'description = "{"x" * 3 * MIB}"')
    assert_refused("limit of 16 MiB in all", "check", others)
    write("large.toml", "a = [" + "1," * 100_000 + "]")
    assert_refused("more than 1000000 values", "check", others)


# Each is sound, and takes seconds or hundreds of megabytes to read.
LARGE = {
    "a.png": lambda: png(10000, 10000, bytes(10001 * 10000)),
    "a.tif": lambda: tiff(10000, 10000, data=zlib.compress(bytes(10**8))),
    "a.asc": lambda: "ncols 5000\nnrows 5000\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + ("1 " * 5000 + "\n") * 5000,
    "a.obj": lambda: CORNERS + "f 1 2 3\n" * 4_000_000,
}


@pytest.mark.parametrize("name", LARGE)
def test_files_that_are_too_many_together_are_refused_before_any_is_read(name):
    write(name, LARGE[name]())
    table = "mesh" if name == "a.obj" else "height_map"
    cost = within_the_cap("check", write("a.toml", GROUND + each(30, f'{table}.h@.file = "{name}"\n')))
    assert cost.status == 2 and "limit of 768 MiB in all" in cost.errors and cost.peak_bytes < 100e6, cost


@pytest.mark.parametrize("last, words", [
    ('mesh.last.file = "huge.obj"', "huge.obj: is larger than the limit of 384 MiB"),
    ('survey.last.file = "huge.xyz"', "larger than the limit of 128 MiB"),
    ('surface_map.last.file = "huge.png"', "100 million in all"),
    (each(2001, "patch.p@ = {length = 1, friction = 0.5}\n"), "more than 2000 of"),
], ids=["mesh", "survey", "image", "patches"])
def test_sound_files_are_not_read_before_one_that_is_too_large(last, words):
    write("a.png", LARGE["a.png"]())
    sparse("huge.obj", 385 * MIB)
    sparse("huge.xyz", 129 * MIB)
    write("huge.png", png(10001, 10000))
    cost = within_the_cap("check", write("a.toml", GROUND + f'base.file = "a.png"\n{last}'))
    assert cost.status == 2 and words in cost.errors and cost.peak_bytes < 100e6, cost


def test_a_journal_has_a_size_and_a_depth():
    Path("out").mkdir()
    write("out/journal.jsonl", '{"version": ' + "[" * 10**6 + "]" * 10**6 + "}\n")
    assert_refused("nested more than 32", "test", "--merge", "out")
    sparse("out/journal.jsonl", 768 * MIB + 1)
    assert_refused("larger than the limit of 768 MiB", "test", "--merge", "out")


@pytest.mark.parametrize("words, statements", [
    ("cannot be used",
     ["DROP TABLE trainee", "CREATE VIEW trainee AS WITH RECURSIVE n(id) AS "
      "(SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id, 'Ada' AS name FROM n"]),
    ("too big", ["UPDATE trainee SET name = hex(zeroblob(1000000))"]),
])
def test_a_database_cannot_hold_an_endless_query_or_a_huge_value(words, statements):
    assert_refused(words, "check", records(*statements))


# Within the limits, but made so that a careless reader would take minutes or gigabytes.
COSTLY = {
    "pages.dbc": lambda: MESSAGE + ' SG_ P M : 32|32@1+ (1,0) [0|0] "" B\n'
    + signals(50_000, SIGNAL.replace("S@", "S@ m@")) + each(50_000, 'VAL_ 1 S@ 0 "off";\n'),
    "empty_signals.dbc": lambda: MESSAGE + signals(50_000, SIGNAL.replace("|8", "|0") + SIGNAL.replace("S@", "T@")),
    "value_tables.dbc": lambda: MESSAGE + signals(10_000) + "VAL_TABLE_ T" + each(10_000, ' @ "a"') + ";\n"
    + each(10_000, "VAL_ 1 S@ T;\n"),
    "ring.xyz": lambda: "x,y,z\n" + "".join(f"{99 * math.cos(at)},{99 * math.sin(at)},0\n" for at in range(30_000)),
    "notes.png": lambda: png(2, 2, bytes(6), notes=[zlib.compress(b"x" * 7 * 10**6)] * 900),
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_file_is_read_within_the_cap(name):
    assert within_the_cap("check", write(name, COSTLY[name]())).status == 0


# A usual size, and what writes a file of that size and gives the command that reads it.
USUAL = {
    "road points": (1500, lambda n: ("check", write("a.toml", GROUND + f"road.a.points = [{each(n, '[@, 0],')}]"))),
    "roads": (200, lambda n: (
        "check", write("a.toml", GROUND + each(n, "road.r@.points = [[0, @e2], [499, @e2]]\n")))),
    "slanting roads": (20, lambda n: (
        "check", write("a.toml", GROUND + each(n, "road.r@ = {x = @e2, points = [[0, 0], [2800, 2800]]}\n")))),
    "objects": (400, lambda n: (
        "check", write("a.toml", SCENARIO + each(n, "object.o@ = {size = [0.5, 1, 1], mass = 9, x = @, y = 9}\n")))),
    "checks": (200, lambda n: (
        "check", write("a.toml", SCENARIO + each(n, 'check.c@.always = "max(wheel.*.load) < @ kN"\n')))),
    "runs": (5, lambda n: (
        "test", "--list", write("a.toml", CAMPAIGN + f'sweep.s = {{key = "start.x", from = 0, to = 1, count = {n}}}'))),
    "inputs": (60_000, lambda n: (
        "check", write("a.csv", "time,driver.throttle,driver.brake\n" + each(n, "@,0.5,0.25\n")))),
    "cycle": (30_000, lambda n: ("check", write("a.vdri", "<s>,<v>,<grad>,<stop>\n" + each(n, "@,50,0.5,0\n")))),
    "messages": (1000, lambda n: ("check", write("a.dbc", dbc(n)))),
    "frames": (10_000, lambda n: (
        "can", "decode", BENCH_DBC, write("a.log", each(n, "(@.0) can0 100#0011223344556677\n")))),
    "grid rows": (200, lambda n: ("check", write(
        "a.asc", f"ncols 1000\nnrows {n}\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + ("1.25 " * 1000 + "\n") * n))),
    "image rows": (1000, lambda n: ("check", write("a.png", png(1000, n, bytes(1001 * n))))),
    "tiff rows": (1000, lambda n: ("check", write("a.tif", tiff(1000, n, data=zlib.compress(bytes(1000 * n)))))),
    "triangles": (30_000, lambda n: ("check", write("a.obj", mesh(n)))),
    "survey points": (5000, lambda n: ("check", write("a.xyz", survey(n)))),
    "road edges": (1000, lambda n: ("check", write("a.xyz", "x,y,z\n" + each(n, "@0,0,0\n@0,7,0\n")))),
    "cross sections": (20_000, lambda n: ("check", write("a.crg", crg(n)))),
    "tyre lines": (300, lambda n: ("check", write("a.tir", TYRE.read_text() + "[MORE]\n" + each(n, "KEY@ = 1\n")))),
    "recorded seconds": (6, lambda n: ("export", recording(n), "--csv", "-")),
}


@pytest.mark.parametrize("kind", USUAL)
def test_ten_times_the_input_costs_no_more_than_ten_times(kind):
    size, command = USUAL[kind]
    usual, large = cost_of(*command(size)), cost_of(*command(10 * size))
    assert usual.status == large.status == 0, (usual, large)
    assert large.peak_bytes <= 10 * usual.peak_bytes
    # Even processor time varies with what shares the caches. A quadratic reader would take a hundred times.
    assert large.seconds <= 2 * 10 * usual.seconds


def test_the_station_refuses_large_and_deep_requests_and_goes_on(start):
    station = Station(start)
    for body, words in ((" " * 16383 + "{}", b"too large"), ("[" * 8000 + "]" * 8000, b"nested more than 32")):
        status, answer, _ = station.request("/api/v1/command", body)
        assert status == 400 and words in answer
    assert station.request("/api/v1/state", headers={"Padding": "x" * 8192})[0] == 400
    address = f"ws://127.0.0.1:{station.port}/api/v1/live?token={station.token}"
    plain = socket.create_connection(("127.0.0.1", station.port), PATIENCE_S)
    with closing(websocket.create_connection(address, timeout=PATIENCE_S, socket=plain)) as live:
        live.send(" " * 16383 + "{}")
        assert live.recv_data()[1][:2] == (1009).to_bytes(2, "big")  # RFC 6455: the message is too big
    assert station.request("/api/v1/command", " " * 16382 + "{}")[0] == 200
    station.stop()
