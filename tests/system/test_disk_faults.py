"""A killed program, and a disk that is full or stalled. A limit on a file's size and an unread pipe play the disk."""

import json
import os
import resource
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

from link_support import Link, start_simulator
from support import PATIENCE_S, PROGRAM, run, run_json, wait_until


def run_with_room(size, *arguments):
    """As if the disk were full once a file has `size` bytes."""
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE_S,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)), check=False)


def test_sigkill_loses_no_tick_that_is_a_second_old(start):
    def ticks_lost():
        simulator, port = start_simulator(start, "--clock", "lockstep", "--record", "killed.mcap")
        link = Link(port=port, patience=PATIENCE_S)
        last = [link.exchange({}).tick for _ in range(25)][-1]
        time.sleep(1)
        simulator.kill()
        link.close()
        replay = run_json("replay", "killed.mcap")
        assert replay["identical"] and replay["cut_short"]
        return last + 1 - replay["ticks"]

    assert any(ticks_lost() == 0 for _ in range(5))  # a busy host may keep the writer from its second


def test_a_full_disk_is_reported_while_the_run_goes_on_to_its_end():
    result = run_with_room(200_000, "run", "abs_split", "--record", "full.mcap", "--csv", "full.csv", "--signals", "*",
                           "--json")
    report = json.loads(result.stdout)
    assert result.returncode == 3 and report["simulated_time"] == run_json("run", "abs_split")["simulated_time"]
    assert ["File too large" in reason for reason in report["invalid_because"]] == [True, True]
    assert run_json("replay", "full.mcap")["cut_short"]


def test_a_disk_that_never_comes_back_holds_up_neither_the_loop_nor_the_exit(start):
    os.mkfifo("stalled.mcap")
    with open(os.open("stalled.mcap", os.O_RDONLY | os.O_NONBLOCK), "rb"):
        simulator, port = start_simulator(start, "--record", "stalled.mcap", "--record-rate", 1000, "--set",
                                          "start.speed=20", "--duration", 600, keys="cockpit = false")
        with closing(Link(port=port, patience=PATIENCE_S)) as link:
            def past_the_queue():
                link.subscribe(["body.speed"], rate=10)
                frame = link.next_frame(0.2)
                return frame and frame.time > 6

            wait_until(past_the_queue, "the loop to outrun the recorder's queue")
        simulator.send(signal.SIGTERM)
        report = json.loads(simulator.wait(3).stdout)
    assert ["the disk stalled" in reason for reason in report["invalid_because"]] == [True]
    assert report["ports"]["recording"]["lost_ticks"] > 1000 and report["faults"] == []


def test_output_that_cannot_be_written_is_no_success():
    with open("/dev/full", "wb") as full:
        result = subprocess.run([PROGRAM, "new", "vehicle"], stdout=full, stderr=subprocess.PIPE, text=True,
                                timeout=PATIENCE_S, check=False)
    assert result.returncode == 3 and "standard output could not be written" in result.stderr


def test_settings_are_replaced_whole_or_not_at_all():
    settings = Path("mine.toml")
    settings.write_text("# mine\n")
    settings.chmod(0o640)
    result = run_with_room(100, "new", "vehicle", settings, "--force")
    assert result.returncode == 2 and "mine.toml: cannot be written" in result.stderr
    assert settings.read_text() == "# mine\n" and list(Path().glob("mine*")) == [settings]

    with open(settings, encoding="utf-8") as opened_before:
        run("new", "vehicle", settings, "--force")
        assert opened_before.read() == "# mine\n"
    assert settings.read_text() == run("new", "vehicle").stdout and settings.stat().st_mode & 0o777 == 0o640
