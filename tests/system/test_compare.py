"""`driveloop compare`, on logs made by closed forms or by a vehicle whose true parameters are known."""

import math
import xml.dom.minidom
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pytest

from support import read_csv, run, run_json

STEERING = """
vehicle = "car"
[first_row]
speed = "speed"
[input.steering]
signal = "driver.steering"
column = "rim"
[compare.rim]
signal = "driver.steering"
column = "check"
"""
COASTING = """
vehicle = "car"
[first_row]
speed = "body.vx"
[input.selector]
signal = "driver.selector"
value = 0
[compare.speed]
signal = "body.vx"
column = "body.vx"
tolerance = "0.02 m/s"
"""


def write(name: str, text: str) -> str:
    Path(name).write_text(text, encoding="utf-8")
    return name


def log(header: str, times: Iterable[float], row: Callable[[float], Iterable[object]]) -> str:
    return write("log.csv", "\n".join([header, *(",".join(map(str, [t, *row(t)])) for t in times)]) + "\n")


def tenths(seconds: int) -> list[float]:
    return [i / 10 for i in range(10 * seconds + 1)]


def signals(report: Any) -> dict[str, Any]:
    return {each["signal"]: each for each in report["signals"]}


def coast(*settings: str) -> str:
    overrides = [word for setting in settings for word in ("--set", setting)]
    run("run", "--duration", 12, "--set", "start.speed=40", *overrides, "--csv", "log.csv", "--signals", "body.vx")
    return "log.csv"


def test_errors_are_the_rms_and_the_peak_of_the_difference() -> None:
    trace = log("time,speed,rim,check", [0, 1, 2, 3], lambda t: [0, 0.1 * t, 0.1 * t - {1: 0.03, 3: -0.04}.get(t, 0)])
    error = signals(run_json("compare", write("s.toml", STEERING), trace))["driver.steering"]
    assert error["rms_error"] == pytest.approx(0.025)
    assert (error["peak_error"], error["peak_error_time"]) == pytest.approx((0.04, 3))
    assert error["rms_over_peak"] == pytest.approx(0.025 / 0.34)
    assert error["passed"] is None

    def status(*limits: str) -> int:
        settings = [word for limit in limits for word in ("--set", f"compare.rim.{limit}")]
        return run("compare", "s.toml", trace, *settings, status=None).returncode

    assert [status("tolerance=0.026 rad"), status("tolerance=0.024 rad")] == [0, 1]
    assert [status("relative_tolerance=8 %"), status("relative_tolerance=7 %")] == [0, 1]
    assert [status("peak_tolerance=0.041 rad"), status("peak_tolerance=0.039 rad")] == [0, 1]
    assert status("relative_tolerance=7 %", "tolerance=0.026 rad") == 0
    assert status("tolerance=0.001 rad", "only_while.column=rim", "only_while.at_most=0.25") == 1
    part = run_json("compare", "s.toml", trace, "--judge-on", "2..")
    assert part["signals"][0]["rms_error"] == pytest.approx(0.04 / math.sqrt(2))


def test_a_loggers_file_is_read_as_it_is_and_answered_on_its_own_clock() -> None:
    trace = write(
        "log.csv",
        "Test drive 7\r\nDriver;Ann\r\n\r\nZeit [ms];Speed (km/h);Rim;check\r\n"
        "5000;72,0;0;0\r\n5012,5;;-1,25;NaN\r\n5100;71,9;;n/a\r\n5400;;-40;\r\n7000;;-40;0,5\r\n",
    )
    settings = ["time.column=Zeit", "input.steering.unit=deg", "input.steering.scale=-1"]
    overrides = [word for setting in settings for word in ("--set", setting)]
    report = run_json(
        "compare",
        write("s.toml", STEERING),
        trace,
        *overrides,
        "--csv",
        "out.csv",
        "--signals",
        "driver.steering,body.vx",
    )
    out = read_csv("out.csv")
    assert out["time"] == [5, 5.0125, 5.1, 5.4, 7]
    assert out["driver.steering"] == pytest.approx([math.radians(angle) for angle in (0, 1.25, 10, 40, 40)])
    assert out["body.vx"][0] == pytest.approx(20, abs=0.01)
    assert report["signals"][0]["rows"] == 2


def test_a_table_an_offset_and_a_delay_shape_an_input() -> None:
    setup = STEERING.replace(
        'column = "rim"', 'column = "rim"\ntable = [[0, 0], [10, "2 rad"]]\n' 'offset = "0.1 rad"\ndelay = "0.5 s"'
    )
    trace = log("time,speed,rim [V],check", tenths(2), lambda t: [0, t, 0.1 + 0.2 * max(t - 0.5, 0)])
    assert run_json("compare", write("s.toml", setup), trace)["signals"][0]["peak_error"] < 1e-9


def test_a_compared_column_that_is_absent_is_skipped_with_a_notice() -> None:
    setup = write("s.toml", STEERING + '[compare.roll]\nsignal = "body.roll"\ncolumn = "roll"\ntolerance = "1 deg"\n')
    result = run("compare", setup, log("time,speed,rim,check", [0, 1], lambda t: [0, 0, 0]))
    assert 'no column "roll", so compare.roll is skipped' in result.stderr
    assert "driver.steering" in result.stdout and "body.roll" not in result.stdout

    bare = log("time,speed,rim", [0, 1], lambda t: [0, 0])
    assert "nothing can be compared" in run("compare", setup, bare, status=2).stderr
    run("compare", setup, bare, "--csv", "out.csv")


@pytest.mark.parametrize(
    "text, words",
    [
        ("time,speed,rim\n0,0,0\n2,0,0\n1,0,0\n", "log.csv:4: time goes backward"),
        ("time,speed,rims\n0,0,0\n1,0,0\n", "Did you mean rims?"),
        ("time,speed,rim\n0,0,0\n1,0,left\n", "log.csv:3:"),
        ("time,speed,rim\n0,0,0\n1,0,400\n", 'log.csv:3: the column "rim" gives'),
        ("time,speed [kg],rim\n0,0,0\n1,0,0\n", "unit of a mass"),
        ("time,speed,rim\n0,0,0\n", "no time passes"),
        ("time,speed,rim\n0,0,0\n600000,0,0\n", "time [ms]"),
    ],
)
def test_a_bad_trace_is_refused_and_nothing_is_written(text: str, words: str) -> None:
    write("out.csv", "kept")
    result = run("compare", write("s.toml", STEERING), write("log.csv", text), "--csv", "out.csv", status=2)
    assert words in result.stderr
    assert Path("out.csv").read_text(encoding="utf-8") == "kept"


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--set", "compare.rim.signal=body.yawrate"], "Did you mean body.yaw_rate?"),
        (["--set", "input.steering.signal=body.vx"], "cannot be an input"),
        (["--set", "road_wheel_angle.3L=rim"], "no wheel"),
        (["--set", "road_wheel_angle.mean=rim"], "sets too"),
        (["--set", "vehicle.body.mass=-1"], "vehicle.body.mass"),
        (["--csv", "log.csv"], "would be overwritten"),
        (["--judge-on", "5..6"], "no part of the trace"),
        (["--fit"], "no parameter is named"),
        (["--fit", "--parameter", "vehicle.body.drag_aera"], "Did you mean drag_area"),
        (["--fit", "--parameter", "vehicle.body.drag_area=1..2"], "no room"),
        (["--fit", "--parameter", "vehicle.body.drag_area"], "nothing to match"),
    ],
)
def test_a_bad_setup_or_flag_is_refused_with_one_problem(arguments: list[str], words: str) -> None:
    trace = log("time,speed,rim,check", tenths(1), lambda t: [0, 0, 0])
    result = run("compare", write("s.toml", STEERING), trace, *arguments, status=2)
    assert words in result.stderr and len(result.stderr.splitlines()) == 2


@pytest.mark.parametrize("vehicle", ["car", "truck_manual"])
def test_a_speed_is_held_with_the_pedals(vehicle: str) -> None:
    setup = write("s.toml", 'hold_speed = "v"\n[compare.v]\nsignal = "body.vx"\ncolumn = "v"\ntolerance = "0.3 m/s"\n')
    trace = log("time,v", tenths(20), lambda t: [15 + 1.5 * math.cos(t / 4)])
    assert "not held" not in run("compare", setup, trace, "--vehicle", vehicle).stderr
    rocket = log("time,v", tenths(2), lambda t: [15 + 15 * t])
    assert "the speed was not held" in run("compare", setup, rocket, "--vehicle", vehicle, status=1).stderr


@pytest.mark.parametrize(
    "angles, rear", [('mean = "front"', 0.0), ('1L = "front"\n1R = "front"\n2L = "rear"\n2R = "rear"', -0.03)]
)
def test_road_wheel_angles_give_the_kinematic_yaw_rate_at_walking_pace(angles: str, rear: float) -> None:
    setup = write(
        "s.toml",
        f'vehicle = "car"\nhold_speed = "v"\nfirst_row.lead_in = "3 s"\n[road_wheel_angle]\n{angles}\n'
        '[compare.r]\nsignal = "body.yaw_rate"\ncolumn = "r"\nrelative_tolerance = "2 %"\n',
    )
    yaw_rate = 2.5 * (math.tan(0.05) - math.tan(rear)) / 2.57892
    run("compare", setup, log("time,v,front,rear,r", tenths(2), lambda t: [2.5, 0.05, rear, yaw_rate]))


def test_the_start_is_the_first_row() -> None:
    names = {
        "speed": "body.vx",
        "lateral_speed": "body.vy",
        "yaw_rate": "body.yaw_rate",
        "gear": "gearbox.gear",
        "x": "body.x",
        "y": "body.y",
        "heading": "body.yaw",
    }
    first = [20, -0.4, 0.2, 3, 100, -50, 1]
    setup = write("s.toml", "[first_row]\n" + "".join(f'{name} = "{name}"\n' for name in names))
    trace = log(",".join(["time", *names]), [0, 0.01], lambda t: first if t == 0 else ["unread"] * 7)
    run("compare", setup, trace, "--csv", "out.csv", "--signals", ",".join(names.values()))
    out = read_csv("out.csv")
    assert [out[signal][0] for signal in names.values()] == pytest.approx(first, abs=0.005)
    assert out["body.yaw"][1] == pytest.approx(1.002, abs=0.0003)


def test_a_fit_finds_a_twins_drag_and_saves_it() -> None:
    trace = coast("vehicle.body.drag_area=0.8")
    setup = write("s.toml", COASTING)
    run("compare", setup, trace, status=1)
    report = run_json(
        "compare", setup, trace, "--fit", "--parameter", "vehicle.body.drag_area", "--output", "fitted.toml"
    )
    fit = report["fit"]
    assert fit["parameters"][0]["value"] == pytest.approx(0.8, rel=0.005)
    assert (fit["from"], fit["to"], report["from"], report["to"]) == (0, 6, 6, 12)
    assert fit["judged_before"][0]["rms_error"] > 0.3 and fit["unsettled"] == []
    run("compare", "fitted.toml", trace)
    again = ["compare", setup, trace, "--fit", "--parameter", "vehicle.body.drag_area", "--output", "fitted.toml"]
    assert "--force" in run(*again, status=2).stderr

    bounded = run_json(
        "compare", setup, trace, "--fit", "--parameter", "vehicle.body.drag_area=0.5..7000 cm2", status=1
    )
    assert (
        bounded["fit"]["parameters"][0]["value"] == pytest.approx(0.7) and bounded["fit"]["parameters"][0]["at_bound"]
    )


def test_a_fit_sees_only_its_stretch_and_says_what_it_cannot_settle() -> None:
    lines = Path(coast("vehicle.body.drag_area=0.8")).read_text(encoding="utf-8").splitlines()
    trace = write("log.csv", "\n".join(lines[:402] + [line.split(",")[0] + ",5" for line in lines[402:500]]))
    setup = write(
        "s.toml",
        COASTING + "[ground]\nair_density = 1.2\n[fit]\nfit_on = [0, 4]\n"
        '[fit.parameter.area]\nkeys = "vehicle.body.drag_area"\nlowest = 0.3\nhighest = 2\n'
        '[fit.parameter.air]\nkeys = "ground.air_density"\nlowest = 0.5\nhighest = 2\n',
    )
    fit = run_json("compare", setup, trace, "--fit", status=1)["fit"]
    assert fit["signals"][0]["passed"] and fit["unsettled"] == [["area", "air"]]


def test_the_report_has_the_plots_and_keeps_names_as_text() -> None:
    trace = Path(log("time,speed,rim,check", tenths(1), lambda t: [0, t, t])).rename("<b>&.csv")
    run("compare", write("s.toml", STEERING), trace, "--report", "r.html", "--plot", "p.svg")
    page = Path("r.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 2 and "&lt;b&gt;&amp;.csv" in page and "<b>&" not in page
    assert "Driveloop" in xml.dom.minidom.parse("p.svg").toxml()


def test_the_template_replays_a_straight_drive() -> None:
    run("new", "comparison", "s.toml")
    assert "compares body.yaw_rate, body.ay" in run("check", "s.toml").stdout
    run(
        "compare",
        "s.toml",
        log("Time,Speed [km/h],Steering,Yaw Rate [deg/s],ay [g]", tenths(2), lambda t: [50, 0, 0, 0]),
    )
