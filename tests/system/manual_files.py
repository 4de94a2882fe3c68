"""The files that the manual's commands take a reader to have already."""

import re
import shutil
import subprocess
from pathlib import Path

from manual_pages import blocks
from station_support import Station
from support import PROGRAM, ROOT, read_csv, reference_data, run
from terrain_files import write_png, write_tiff

SLOPE = [[10 * row + column for column in range(60)] for row in range(60)]
REFERENCE = {
    "belgian_block.crg": "terrain/crg-bin/belgian_block.crg",
    "cmu_single_wheel_smooth.csv": "soil/cmu_single_wheel_smooth.csv",
    "my.tir": "tyres/mfeval/MagicFormula61_Parameters.tir",
    "trace.csv": "traces/revs_250lm/trace.csv",
    "truck.log": "can/j1939/j1939_40s.log",
}
TEXTS = {
    "in.csv": "x_m,y_m\n20,-20\n",
    "points.csv": "x_m,y_m\n2,0\n",
    "slips.csv": "Fz_N,kappa,alpha_rad,gamma_rad,Vx_mps\n4000,0.05,0.02,0,20\n",
}
TEMPLATES = {"cruise.csv": "cycle", "drive.csv": "inputs", "swerve.csv": "inputs", "my_truck.toml": "vehicle",
             "wltc_3b.csv": "cycle"}


def logged_drive(name):
    """The car's own, under the headings that `new comparison` expects."""
    Path("steer.csv").write_text("time,driver.selector,driver.steering\n0,1,0\n2,1,0.3\n4,1,0\n")
    run("run", "--inputs", "steer.csv", "--set", "start.speed=20", "--csv", "own.csv",
        "--signals", "body.speed,driver.steering,body.yaw_rate,body.ay")
    rows = "".join(",".join(map(str, row)) + "\n" for row in zip(*read_csv("own.csv").values()))
    Path(name).write_text("time,speed [m/s],steering [rad],yaw rate [rad/s],ay [m/s2]\n" + rows)


def rewound_drive(name, start):
    station = Station(start)
    station.set_up(lesson="lessons/emergency_stop", script="bad")
    station.drive()
    station.command("rewind", by=2)
    station.wait_for("frozen")
    station.drive()
    station.end()
    station.stop()
    shutil.copy("records/attempts/1.mcap", name)


def c_example(name):
    subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", Path.home() / ".local"], check=True,
                   capture_output=True)
    Path(name).write_text(dict(blocks("docs/c-api.md"))["c"])


def lay_out_checkout():
    """Commands name files of the checkout, but must write none there."""
    for folder in ("docs", "tools", "tests/validation"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("*.cpp", "*.h", "node_modules"))
    Path("build").mkdir()
    Path("build/release").symlink_to(PROGRAM.parent)


def provide(line, start):
    """Makes each such file that the line names, unless it is there or the line itself makes it."""
    makers = {"log.csv": logged_drive, "7.mcap": lambda name: rewound_drive(name, start), "stop.c": c_example,
              "bowl.png": lambda name: write_png(name, [[height // 3 for height in row] for row in SLOPE]),
              "site.tif": lambda name: write_tiff(name, [[height / 100 for height in row] for row in SLOPE])}
    for name in re.findall(r"[\w/]+\.\w+", re.sub(r"(new \w+|--csv|-o|--output) \S+", "", line)):
        if Path(name).exists():
            continue
        if name in REFERENCE:
            shutil.copy(reference_data(REFERENCE[name]), name)
        elif name in TEXTS:
            Path(name).write_text(TEXTS[name])
        elif name in TEMPLATES:
            run("new", TEMPLATES[name], name)
        elif name in makers:
            makers[name](name)
