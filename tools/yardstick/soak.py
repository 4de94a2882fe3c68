"""Drives a whole rig in real time for half an hour, and prints its memory, its misses and what was lost.

It fails if memory grows, if a tick is missed through our own work, or if anything is lost.
"""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Any

from simulator import microseconds
from whole_rig import WholeRig, troubles

SAMPLES = 30
FILLING = 360  # s in which the station gathers the five minutes that a drive can go back, with a minute to spare
FLAT = 2e6  # bytes: the recording's index and the allocator's slack


def resident_bytes(pid: int) -> int:
    return 1024 * int(re.findall(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[0])


def loop_page_faults(pid: int) -> int:
    """The loop is the program's first thread."""
    fields = Path(f"/proc/{pid}/task/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[7]) + int(fields[9])


def measure(build: Path, seconds: float, priority: int) -> dict[str, Any]:
    with WholeRig(build, priority) as rig:
        rig.join()
        pid, samples = rig.simulator.process.pid, []
        for sample in range(1, SAMPLES + 1):
            rig.drive(seconds / SAMPLES)
            samples.append({"time": sample * seconds / SAMPLES, "bytes": resident_bytes(pid),
                            "faults": loop_page_faults(pid),
                            "files": len(os.listdir(f"/proc/{pid}/fd")), "load": os.getloadavg()[0]})
        result = rig.finish()
    return result | {"samples": samples}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds driveloop")
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()
    result = measure(options.build, 60 * options.minutes, priority=80)
    run, found = result["run"], troubles(result)
    for each in result["samples"]:
        print(f"{each['time']:6.0f} s  {each['bytes'] / 1e6:7.2f} MB  {each['files']} files  load {each['load']:.1f}")
    if filled := [each["bytes"] for each in result["samples"] if each["time"] >= FILLING]:
        growth = max(filled) - filled[0]
        print(f"memory grew by {growth / 1e6:.2f} MB after the first {FILLING} s")
        found += ["memory is not flat"] if growth > FLAT else []
    timing = run["timing"]
    print(f"{timing['ticks']} ticks; wall time less simulated time: {run['wall_time'] - run['simulated_time']:.6f} s")
    print(f"lateness: {microseconds(timing['lateness'])}\nwork: {microseconds(timing['work'])}")
    print(f"misses: {timing['misses']['host']} through the host, {timing['misses']['own']} through our own work")
    print(f"page faults of the loop: {result['samples'][-1]['faults'] - result['samples'][0]['faults']}")
    for name, counts in run["ports"].items():
        print(f"{name}: " + ", ".join(f"{count} {key}" for key, count in counts.items() if count and key != "place"))
    print(f"the station answered {result['looks']} times; {result['replay']['ticks']} ticks were replayed")
    found += ["ticks were missed through our own work"] if timing["misses"]["own"] else []
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
