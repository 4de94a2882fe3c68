"""Prints how punctual the car is in real time: at 10 kHz, at 1 kHz beside cyclictest, and in answering a UDP input.

cyclictest runs just before and just after, with the loop's priority and period and with locked memory. It needs the
right to SCHED_FIFO, and is left out if it cannot run.
"""

import argparse
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from simulator import PATIENCE, Program, arm, client_of, microseconds, spread_of

PERIOD = 0.001  # s
ALLOWANCE = 100e-6  # s beyond a period, for the median answer
HISTOGRAM = 20_000  # µs
PATIENT = ["--set", "rig.timing.max_lateness=600", "--set", "rig.timing.stall=60"]
DRIVE = "time,driver.selector,driver.throttle,driver.steering\n0,1,0.4,0\n5,1,0.4,0.5\n"


def p99_of(histogram: str) -> float:
    """In s, from what cyclictest prints. It rounds down to whole µs, and an overflow counts as the last bin."""
    bins = [(int(late), int(count)) for late, count in re.findall(r"^(\d+)\s+(\d+)\s*$", histogram, re.M)]
    bins.append((len(bins), int(re.findall(r"Histogram Overflows: (\d+)", histogram)[0])))
    below = list(itertools.accumulate(count for _, count in bins))
    return next(late for (late, _), count in zip(bins, below) if 100 * count >= 99 * below[-1]) / 1e6


def cyclictest(seconds: float) -> float | None:
    command = ["cyclictest", "--quiet", "--mlockall", "--priority=80", f"--interval={round(PERIOD * 1e6)}",
               f"--loops={round(seconds / PERIOD)}", f"--histogram={HISTOGRAM}"]
    try:
        return p99_of(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"cyclictest, of Debian's rt-tests, could not run: {error}", file=sys.stderr)
        return None


def paced(build: Path, folder: Path, step: float, seconds: float) -> Any:
    (folder / "drive.csv").write_text(DRIVE)
    with closing(Program(build, folder, "run", "--inputs", "drive.csv", "--clock", "realtime", "--step", step,
                         "--duration", seconds, "--json", *PATIENT)) as simulator:
        return simulator.report(seconds + PATIENCE)


def answer_time(link: Any, brake: float) -> float:
    """From just before an input is sent to the simulator's stamp on the first output that shows it."""
    time.sleep(PERIOD)
    phase = time.monotonic() + random.uniform(0, PERIOD)
    while time.monotonic() < phase:  # a busy host tends to end a sleep just after a tick
        pass
    link.send_inputs({"driver.brake": brake})
    while frame := link.next_frame(PATIENCE):
        if frame.values["driver.brake"] == brake:
            return float(frame.sent_ns - link.sent_ns) / 1e9
    raise TimeoutError("no output showed the input")


def answer_times(build: Path, folder: Path, count: int) -> list[float]:
    link_settings = ["--rig", "udp", "--set", "rig.udp.listen=0", "--set", "rig.udp.timeout=60"]
    with closing(Program(build, folder, "run", *link_settings, *PATIENT)) as simulator:
        port = int(simulator.said(r"Listening on \S+:(\d+)\s"))
        with closing(client_of(build).Link(port=port, patience=PATIENCE)) as link:
            arm(link, ["driver.brake"], 0)
            return [answer_time(link, number / count) for number in range(1, count + 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds driveloop")
    parser.add_argument("--seconds", type=float, default=20, help="of each of the five runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        fast = paced(options.build, Path(name), PERIOD / 10, options.seconds)
        before = cyclictest(options.seconds)
        usual = paced(options.build, Path(name), PERIOD, options.seconds)
        after = cyclictest(options.seconds)
        answers = spread_of(answer_times(options.build, Path(name), round(options.seconds / (5 * PERIOD))))
    print(f"The load average was {os.getloadavg()[0]:.1f}, on {os.cpu_count()} processors")
    for run in (fast, usual):
        timing = run["timing"]
        print(f"{0.001 / timing['period']:g} kHz: {timing['ticks']} ticks in {run['wall_time']:.4f} s; missed "
              f"{timing['misses']['host']} through the host and {timing['misses']['own']} through our own work")
        print(f"  lateness: {microseconds(timing['lateness'])}\n  work: {microseconds(timing['work'])}")
    if before is not None and after is not None:
        verdict = "no worse than either" if usual["timing"]["lateness"]["p99"] <= min(before, after) else "worse"
        print(f"cyclictest's p99: {1e6 * before:.0f} µs before, {1e6 * after:.0f} µs after; ours is {verdict}")
    verdict = "within" if answers["median"] <= PERIOD + ALLOWANCE else "over"
    print(f"UDP input to output: {microseconds(answers)}; the median is {verdict} a period + 100 µs")


if __name__ == "__main__":
    main()
