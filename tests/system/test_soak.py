"""Short forms of the long runs and timings of tools/yardstick. None is judged by the host's timing."""

from pathlib import Path

import pytest

from support import run_json, wait_until
from yardstick_support import BUILD, drift, latency, soak, whole_rig


def test_a_whole_rig_loses_nothing_and_leaks_no_file():
    result = soak.measure(BUILD, seconds=4, priority=0)
    assert whole_rig.troubles(result) == []
    ports = result["run"]["ports"]
    assert ports["recording"]["ticks"] == result["replay"]["ticks"] > 0 and result["looks"] > 0
    assert ports["platform"]["parked"] == 1 and ports["platform"]["replies"] > 0 and ports["can.truck"]["sent"] > 0
    files = [each["files"] for each in result["samples"]]
    assert min(files[-10:]) <= max(files[:10])  # the station's connections come and go


@pytest.mark.optimised
def test_memory_is_flat_once_the_station_holds_its_five_minutes(start):
    child = start("run", "--station", "--set", "rig.station.listen=0", "--clock", "fast", "--step", 0.005, "--duration",
                  "100 h", "--record", "long.mcap", "--record-rate", 1, "--csv", "time.csv", "--csv-rate", 1,
                  "--signals", "time")

    def memory_at(seconds):
        log = Path("time.csv")
        wait_until(lambda: log.exists() and log.read_text().count("\n") > seconds, f"{seconds} s of the run")
        return soak.resident_bytes(child.process.pid)

    filled = memory_at(soak.FILLING)
    assert memory_at(1200) - filled < soak.FLAT


@pytest.mark.optimised
def test_half_an_hour_shows_no_drift_in_time_or_state():
    found = drift.measure(BUILD, hours=0.5, step=0.005)
    assert found["distance"] > 5000
    assert {name: found[name] for name, limit in drift.LIMITS.items() if found[name] > limit} == {}


@pytest.mark.optimised
def test_the_car_is_paced_at_10_khz_to_the_same_place_as_unpaced():
    report = latency.paced(BUILD, Path.cwd(), step=1e-4, seconds=1)
    assert (report["timing"]["ticks"], report["timing"]["period"]) == (10_000, 1e-4) and report["wall_time"] >= 1
    unpaced = run_json("run", "--inputs", "drive.csv", "--step", 1e-4, "--duration", 1)
    assert report["distance"] == unpaced["distance"] > 0


def test_each_udp_input_is_timed_to_the_output_that_reflects_it():
    times = latency.answer_times(BUILD, Path.cwd(), count=50)
    assert len(times) == 50 and min(times) > 0


@pytest.mark.parametrize("overflows, p99", [(0, 2e-6), (1, 3e-6), (2, 4e-6)])
def test_cyclictests_histogram_gives_its_p99(overflows, p99):
    bins = "000000 000000\n000001 000090\n000002 000009\n000003 000001\n"
    assert latency.p99_of(f"# Histogram\n{bins}# Histogram Overflows: {overflows:05}\n# Thread 0: 00038\n") == p99
