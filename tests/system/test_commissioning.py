"""`driveloop motion` against the emulator, whose lag is known, and against the washout's closed form."""

import cmath
import json
import math
import signal
from pathlib import Path

import pytest

from platform_support import Rehearsal, for_each
from support import read_csv, run, run_json


def jog_asks_first_and_goes_where_it_is_told():
    with Rehearsal("smc3", name="jog", response_time=1) as bench:
        jog = bench.start("motion", "jog", "roll", "--json")
        jog.wait_for_output("Type yes")
        assert bench.says() == "parked" or bench.says() == ""
        jog.type("yes\n80 deg\n2 deg\n")
        jog.wait_for_output("At 2.0 deg in roll: it should be right side down")
        assert "beyond the travel" in jog.stderr
        assert bench.rows()[0]["sent.roll"] == pytest.approx(math.radians(2), abs=1e-3)
        jog.type("q\n")
        (move,) = json.loads(jog.wait().stdout)["moves"]
        assert move["reached"] == pytest.approx(math.radians(2), abs=3e-3)
        bench.wait_until_parked()
        bench.verdict()


def step_and_its_report():
    with Rehearsal("moog_2000e", name="step", response_time=1) as bench:
        page = bench.folder / "step.html"
        bench.start("motion", "step", "heave", "--size", "30 mm", "--yes", "--report", page).wait()
        found = json.loads(page.with_suffix(".json").read_text())
        assert found["reached"] == pytest.approx(0.03, abs=1e-3) and found["overshoot"] < 0.03
        assert found["rise_time"] > found["sent_rise_time"]
        assert "<svg" in page.read_text()
        bench.verdict()


def delay_is_the_emulators_lag():
    with Rehearsal("moog_mbe", name="delay", response_time=1, emulator=["--lag", 0.2]) as bench:
        found = json.loads(bench.start("motion", "delay", "pitch", "--yes", "--json").wait().stdout)
        # A busy host can only add to it. The fit itself is held to 1 % by the unit tests.
        assert 0.19 < found["delay"] < 1 and found["gain"] == pytest.approx(1, abs=0.05)
        bench.verdict()


def ctrl_c_parks_a_sweep():
    with Rehearsal("packet_base", name="sweep") as bench:
        sweep = bench.start("motion", "sweep", "pitch", "--yes")
        sweep.wait_for_platform("running")
        sweep.send(signal.SIGINT)
        assert "stopped before its end" in sweep.wait(3).stdout
        bench.wait_until_parked()
        bench.verdict()


def a_jam_ends_an_exercise_with_the_cause():
    jam = ["--fault", "jam", "--after", 0]
    with Rehearsal("moog_2000e", name="jam", response_time=1, emulator=jam) as bench:
        jog = bench.start("motion", "jog", "heave", "--to", "60 mm", "--yes", "--csv", bench.folder / "jog.csv")
        assert "the base strayed from its command" in jog.wait(3).stdout
        assert max(read_csv(bench.folder / "jog.csv")["platform.actual.heave"]) < 0.01
        bench.verdict()


def a_fault_is_cleared_only_when_asked():
    with Rehearsal("moog_2000e", name="reset", response_time=1) as bench:
        bench.emulator.type("fault\nmend\n")
        bench.emulator.wait_for_output("> mend")
        jog = ["motion", "jog", "yaw", "--to", "1 deg", "--yes"]
        assert "add --reset" in bench.start(*jog).wait(3).stdout
        assert "nose left" in bench.start(*jog, "--reset").wait().stdout


def test_the_exercises_against_the_emulator():
    for_each(lambda test: test(), [jog_asks_first_and_goes_where_it_is_told, step_and_its_report,
                                   delay_is_the_emulators_lag, ctrl_c_parks_a_sweep,
                                   a_jam_ends_an_exercise_with_the_cause, a_fault_is_cleared_only_when_asked])


def test_the_response_of_classical_washout_is_its_transfer_function():
    points = run_json("motion", "response", "--rig", "moog_2000e", "--cueing-only", "--axes", "heave,yaw")["points"]
    frequencies = [10 ** (k / 5 - 1) for k in range(12)]
    assert [point["angular_frequency"] for point in points] == pytest.approx(2 * frequencies)
    for point in points:
        s = 1j * point["angular_frequency"]
        expected = 0.5 * s**2 / (s + 1) ** 2 if point["input"] == "yaw" else 0.4 * s**3 / ((s + 4) ** 2 * (s + 0.4))
        assert abs(cmath.rect(point["gain"], point["phase"]) / expected - 1) < 0.03, point


def test_a_slow_surge_is_felt_as_tilt():
    points = run_json("motion", "response", "--rig", "moog_2000e", "--cueing-only", "--axes", "surge", "--to",
                      "0.1 rad/s")["points"]
    felt, turning = points
    assert felt["gain"] == pytest.approx(0.4, rel=0.02) and abs(felt["phase"]) < 0.1
    assert turning["gain"] == pytest.approx(0.4 * 0.1 / 9.80665, rel=0.02)


@pytest.mark.parametrize("words, cause", [
    (["jog", "yaw", "--rig", "smc3"], 'does not move in "yaw"'),
    (["jog", "heave", "--rig", "moog_mbe", "--to", "50"], "beyond the travel"),
    (["jog", "heave", "--rig", "moog_mbe", "--to", "5 mm"], "nothing was moved"),
    (["step", "roll", "--rig", "moog_mbe", "--size", "2"], "deg"),
    (["delay", "roll", "--rig", "thanos"], "does not report its pose"),
    (["sweep", "roll", "--rig", "moog_2000e", "--to", "30 Hz"], "--to"),
    (["step", "roll", "--rig", "udp"], "names no motion base"),
    (["response", "--rig", "moog_mbe", "--from", "20 rad/s"], "none of the test's frequencies"),
    (["step", "roll", "--rig", "moog_mbe", "--report", "step.txt"], "not the name of a web page"),
])
def test_bad_input_is_refused_before_anything_is_opened(words, cause):
    message = run("motion", *words, status=2).stderr
    assert cause in message and "Waiting" not in message
    assert not list(Path().glob("step.*"))
