"""The C API: installed, compiled against from C, and called through ctypes."""

import ctypes
import math
import os
import re
import subprocess
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, read_csv, run, run_json

LIBRARY = PROGRAM.parent / "lib/libdriveloop.so"


@pytest.fixture(name="api")
def load_api():
    library = ctypes.CDLL(str(LIBRARY))
    for name, result in {
        "load snapshot": ctypes.c_void_p,
        "error version signal_name signal_unit signal_meaning": ctypes.c_char_p,
        "read time step_length": ctypes.c_double,
    }.items():
        for each in name.split():
            getattr(library, "driveloop_" + each).restype = result
    return library


class Vehicle:
    def __init__(self, api, vehicle, ground, *settings):
        self.api = api
        words = (ctypes.c_char_p * (len(settings) + 1))(*(each.encode() for each in settings), None)
        self.handle = ctypes.c_void_p(api.driveloop_load(vehicle.encode(), ground.encode(), words))

    def call(self, name, *arguments):
        return getattr(self.api, "driveloop_" + name)(self.handle, *arguments)

    def write(self, name, value):
        return self.call("write", self.call("find_signal", name.encode()), ctypes.c_double(value))

    def signals(self):
        numbers = range(self.call("signal_count"))
        return {self.call("signal_name", number).decode(): self.call("read", number) for number in numbers}


def test_the_example_of_the_manual_builds_against_an_installation_and_agrees_with_run(tmp_path):
    subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", "moved"], check=True, capture_output=True)
    prefix = Path("moved").rename(tmp_path / "prefix")
    assert [path.name for path in (prefix / "include").iterdir()] == ["driveloop.h"]
    Path("stop.c").write_text(re.search(r"```c\n(.*?)```", (ROOT / "docs/c-api.md").read_text(), re.S)[1])
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "driveloop"], env=environment, text=True)
    subprocess.run(["gcc", "-std=c99", "-Wall", "-Wpedantic", "-Werror", "stop.c", *flags.split()], check=True)
    printed = subprocess.check_output(["./a.out"], env=environment, text=True).splitlines()

    assert len(printed) == 2
    for line, pedal in zip(printed, (0.5, 1)):
        Path("in.csv").write_text(f"time,driver.brake\n0,0\n1.0005,0\n1.0005,{pedal}\n3,{pedal}\n")
        report = run_json("run", "--vehicle", "truck", "--set", "start.speed=80 km/h", "--inputs", "in.csv")
        assert line == f"pedal {pedal:.1f}: {report['final_speed']:.3f} m/s at 3 s"
    subprocess.run([prefix / "bin/driveloop", "fmu", "car.fmu"], check=True, capture_output=True)


def test_the_library_exports_what_its_header_declares_and_nothing_else():
    declared = set(re.findall(r"^\w.* (driveloop_\w+)\(", (ROOT / "tools/library/driveloop.h").read_text(), re.M))
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", LIBRARY], text=True)
    assert len(declared) > 10
    assert {line.split()[-1] for line in listing.splitlines()} == declared


def test_simulations_on_two_threads_give_every_bit_that_run_gives(api):
    def drive(name):
        vehicle = Vehicle(api, name, "bumps", "start.speed=5")
        for signal, value in {"driver.selector": 1, "driver.throttle": 0.7, "driver.steering": 0.25}.items():
            assert vehicle.write(signal, value) == 0
        assert vehicle.call("start") == 0 and vehicle.call("step", 3000) == 0
        found = {"time": vehicle.call("time"), **vehicle.signals()}
        vehicle.call("free")
        return found

    Path("in.csv").write_text("time,driver.selector,driver.throttle,driver.steering\n0,1,0.7,0.25\n3,1,0.7,0.25\n")
    with ThreadPoolExecutor(2) as pool:
        for name, found in zip(("car", "truck"), pool.map(drive, ("car", "truck"))):
            run("run", "--vehicle", name, "--ground", "bumps", "--set", "start.speed=5", "--inputs", "in.csv",
                "--csv", "out.csv", "--signals", "*", "--csv-rate", 1)
            assert found == {signal: column[-1] for signal, column in read_csv("out.csv").items()}


def test_a_snapshot_brings_back_time_inputs_and_ruts(api):
    vehicle = Vehicle(api, "offroad_4x4", "soft_field", "start.speed=3")
    vehicle.write("driver.selector", 1)
    vehicle.write("driver.throttle", 0.5)
    vehicle.call("step", 200)
    snapshot, then = ctypes.c_void_p(vehicle.call("snapshot")), vehicle.signals()
    vehicle.call("step", 500)
    later = vehicle.signals()
    assert later["wheel.1L.sinkage"] > 0.005 and later["body.x"] > then["body.x"] + 0.5
    vehicle.write("driver.throttle", 0)

    assert vehicle.call("restore", snapshot) == 0
    assert (vehicle.call("time"), vehicle.signals()) == (0.2, then)
    vehicle.call("step", 500)
    assert vehicle.signals() == later
    assert Vehicle(api, "car", "flat").call("restore", snapshot) == -1
    vehicle.call("free")
    api.driveloop_free_snapshot(snapshot)


def test_a_call_that_fails_says_why_and_changes_nothing(api):
    Path("bad.toml").write_text(textwrap.dedent("""\
        extends = "car"
        [body]
        mas = 1
        """))
    assert not Vehicle(api, "bad.toml", "flat").handle
    assert b"bad.toml:3" in api.driveloop_error() and b"mass" in api.driveloop_error()
    assert api.driveloop_step(None, 1) == -1 and b"NULL" in api.driveloop_error()

    car = Vehicle(api, "car", "flat")
    before = car.signals()
    assert car.call("find_signal", b"body.sped") == -1 and b"Did you mean body.speed?" in api.driveloop_error()
    assert car.write("body.speed", 1) == -1 and b"body.speed is an output" in api.driveloop_error()
    assert car.write("driver.brake", math.nan) == -1 and b"not finite" in api.driveloop_error()
    assert car.call("step", -1) == -1
    assert math.isnan(car.call("read", len(before))) and car.call("signal_name", -1) is None
    assert car.signals() == before

    steering = car.call("find_signal", b"driver.steering")
    assert (car.call("signal_unit", steering), car.call("signal_is_input", steering)) == (b"rad", 1)
    assert api.driveloop_version().decode() in run("--version").stdout
