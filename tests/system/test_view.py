"""The view, in a virtual X server with software rendering. Pictures are small, since they are costly."""

import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from support import PATIENCE_S, read_csv, run, run_json, wait_until
from terrain_files import read_png, write_png

PATIENT = ["--set", "rig.timing.max_lateness=60 s", "--set", "rig.timing.stall=60 s"]
LISTEN = ["--rig", "views", "--set", "rig.view.listen=127.0.0.1:0"]
SMALL = ["--size", "320x180", "--quality", "low"]
BEND = "time,driver.selector,driver.throttle,driver.steering\n0,1,0.4,0.5\n600,1,0.4,0.5\n"


def address_of(simulator):
    simulator.wait_for_output("Views may join")
    return re.search(r"driveloop view (\S+)", simulator.stderr)[1]


def seconds_run(simulator):
    return max(map(float, re.findall(r"^ *([\d.]+) s ", simulator.stderr, re.MULTILINE)), default=-1)


def resident_kb(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def places_of(picture, channel):
    """Where one of red, green and blue is much the strongest: (column, row) as shares of the picture."""
    return [
        (column / len(line), row / len(picture))
        for row, line in enumerate(picture)
        for column, pixel in enumerate(line)
        if pixel[channel] > 70 and pixel[channel] > 2.2 * sorted(pixel)[1]
    ]


def middle_of(places):
    return tuple(sum(each) / len(places) for each in zip(*places))


@pytest.mark.parametrize("server, words", [(None, "there is no display"), (("-extension", "GLX"), "no OpenGL 3.3")])
def test_without_a_display_or_opengl_it_says_so_and_runs(display, server, words):
    if server:
        display(*server)
    result = run("run", "--view", "--duration", 1)
    assert words in result.stderr and "goes on without a view" in result.stderr
    assert "1.000 s simulated" in result.stdout


@pytest.mark.optimised
def test_frozen_views_change_no_result_and_make_no_memory_grow(display, start):
    display()
    Path("bend.csv").write_text(BEND)
    drive = ["run", "--vehicle", "semi", "--inputs", "bend.csv", "--signals", "*", "--csv-rate", 2]
    simulator = start(*drive, "--csv", "watched.csv", "--view", *LISTEN, *PATIENT)
    host, port = address_of(simulator).split(":")
    stalled = [socket.socket() for _ in range(8)]
    for connection in stalled:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect((host, int(port)))
    wait_until(lambda: seconds_run(simulator) >= 0, "the run to begin")
    pid = simulator.process.pid
    window = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
    os.kill(window, signal.SIGSTOP)
    began = seconds_run(simulator)
    wait_until(lambda: seconds_run(simulator) > began + 1.5, "the sockets to fill")
    before = resident_kb(pid)
    wait_until(lambda: seconds_run(simulator) > began + 5.5, "the run to go on")
    # Queues without a bound would have taken some 15 MB by now.
    assert resident_kb(pid) - before < 1000
    simulator.send(signal.SIGINT)
    simulator.wait()
    assert not Path(f"/proc/{window}").exists()
    watched = read_csv("watched.csv")
    run(*drive, "--csv", "alone.csv", "--duration", watched["time"][-1])
    assert watched["time"][-1] > 5 and read_csv("alone.csv") == watched


def test_the_keys_drive_and_closing_the_window_ends_the_run(display, start):
    display()
    log = ["--csv", "drive.csv", "--signals", "driver.*,body.*"]
    simulator = start("run", "--view", *log, *PATIENT, "--set", "rig.view.timeout=100 s")
    wait_until(lambda: seconds_run(simulator) >= 0, "the run to begin")

    def keys(*words):
        subprocess.run(["xdotool", *words], check=True, timeout=PATIENCE_S)

    keys("search", "--name", "Driveloop", "windowfocus", "--sync")
    keys("key", "d", "keydown", "Up", "keydown", "Left")
    wait_until(lambda: re.search(r"[1-9]\d\.\d km/h.*throttle +[1-9]", simulator.stderr), "the car to pull away")
    keys("key", "q")
    simulator.wait()
    drive = read_csv("drive.csv")
    assert drive["driver.selector"][-1] == 1 and drive["driver.steering"][-1] > 0 and max(drive["body.y"]) > 0.1


def test_two_screens_join_one_run_and_a_mirror_shows_its_own_side(display, start):
    display()
    Path("walls.toml").write_text(
        'kind = "scenario"\nvehicle = "truck"\n'
        + '[wall.behind_left]\npoints = [[-30, 2], [-30, 12]]\nheight = 6\ncolour = "#FF0000"\n'
        + '[wall.on_the_right]\npoints = [[-3, -9], [5, -9]]\nheight = 6\ncolour = "#00FF00"\n'
    )
    address = address_of(start("run", "walls.toml", *LISTEN, *PATIENT))
    screens = [
        start("view", address, *SMALL, "--screenshot", "middle.png"),
        start("view", address, *SMALL, "--screenshot", "right.png", "--yaw", "-84 deg"),
    ]
    for screen in screens:
        screen.wait()
    red = [place for place in places_of(read_png("middle.png"), 0) if place[1] < 0.6]  # above the instruments
    assert len(red) > 200 and max(column for column, _ in red) < 0.17
    assert len(places_of(read_png("right.png"), 1)) > 2000


def test_a_recording_carries_an_aerial_image_and_a_model_to_where_they_belong(display):
    display()
    grey, red = (128, 128, 128, 255), (255, 0, 0, 255)
    write_png("ortho.png", [[red if (row, column) == (3, 6) else grey for column in range(10)] for row in range(10)])
    # Pixels of 4 m, so that the red one's centre is at 500006 m east, 5400006 m north.
    Path("ortho.pgw").write_text("4\n0\n0\n-4\n499982\n5400018\n")
    Path("body.mtl").write_text("newmtl roof\nKd 0 1 0\n")
    Path("body.obj").write_text(
        "mtllib body.mtl\nv -3 -3 2\nv 1 -3 2\nv 1 -1 2\nv -3 -1 2\nusemtl roof\nf 1 2 3 4\n"
    )
    Path("site.toml").write_text(
        'kind = "ground"\n[start]\nx = 500000\ny = 5400000\nheading = "90 deg"\n[aerial.site]\nfile = "ortho.png"\n'
    )
    run("run", "--ground", "site.toml", "--set", "vehicle.look.mesh=body.obj", "--duration", 1, "--record", "a.mcap")
    for name in ("ortho.png", "ortho.pgw", "body.obj", "body.mtl"):
        Path(name).unlink()
    report = run_json("view", "a.mcap", *SMALL, "--camera", "overhead", "--at", 0.5, "--screenshot", "top.png")
    assert report["time"] == 0.5 and report["draw_calls"] > 10 and report["triangles"] > 1000
    picture = read_png("top.png")
    # North is up, and the red pixel is as far east as north of the car, whose middle is 0.3 m behind its start.
    column, row = middle_of([place for place in places_of(picture, 0) if place[1] < 0.5])
    assert (column - 0.5) * 320 / ((0.5 - row) * 180) == pytest.approx(6 / 6.3, rel=0.08)
    column, row = middle_of(places_of(picture, 1))
    assert column > 0.53 and row == pytest.approx(0.5, abs=0.05)  # the model lies to the car's right


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["nowhere"], "neither a file nor an address"),
        (["a.mcap", "--camera", "drone"], "Choose one of: seat"),
        (["a.mcap", "--size", "big"], "1920x1080"),
        (["a.mcap", "--at", 9], "ends at 0.1 s"),
        (["a.mcap", "--screenshot", "a.mcap"], "a.mcap"),
        (["a.mcap"], "there is no display"),
    ],
)
def test_bad_requests_are_refused(arguments, words):
    run("run", "--duration", 0.1, "--record", "a.mcap")
    assert words in run("view", *arguments, status=2).stderr
    run("check", "a.mcap")


@pytest.mark.parametrize(
    "setting, words",
    [
        ("weather.light=noon", "night"),
        ("vehicle.look.colour=blue", "#RRGGBB"),
        ("vehicle.look.mesh=absent.obj", "there is no file"),
        ("ground.marking.bay.width=0.1", "points"),
        ("rig.view.listen=0.0.0.0:28720", "allow"),
        ("rig.view.drive=true", "listens for none"),
    ],
)
def test_bad_settings_are_refused_before_the_run(setting, words):
    assert words in run("run", "--duration", 1, "--set", setting, status=2).stderr
