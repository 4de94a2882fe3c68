"""What the tests of CAN share. A played log stands in for the other nodes, so every time is exact."""

import re
from dataclasses import dataclass
from pathlib import Path

import can

from support import Child, read_csv, run, run_json

PATIENT = ["--set", "rig.timing.max_lateness=60 s"]


@dataclass
class Played:
    report: dict
    signals: dict[str, list[float]]
    frames: list[can.Message]

    @property
    def counts(self) -> dict:
        return self.report["ports"]["can.bus"]

    def at(self, name: str, time: float) -> float:
        return self.signals[name][round(time * 1000)]

    def of(self, identifier: int) -> list[tuple[int, str]]:
        """The millisecond and the data of each frame."""
        return [(round(f.timestamp * 1000), f.data.hex().upper())
                for f in self.frames if f.arbitration_id == identifier]


def play(bus: str, frames: list[tuple[float, str]], duration: float, signals: str = "can.*", more: str = "",
         vehicle: str = "truck") -> Played:
    """Runs with the keys `bus` in [rig.can.bus], and `more` above it. A log counts from its first frame."""
    lines = [f"({100 + time:.6f}) can0 {frame}\n" for time, frame in [(0, "7FF#"), *sorted(frames, key=lambda f: f[0])]]
    Path("other_nodes.log").write_text("".join(lines))
    Path("bench.toml").write_text(f'{more}\n[rig.can.bus]\ntransport = "log"\nlog = "other_nodes.log"\n{bus}\n')
    report = run_json("run", "bench.toml", "--vehicle", vehicle, "--duration", duration, "--record", "run.mcap",
                      "--csv", "run.csv", "--csv-rate", 1000, "--signals", signals)
    run("export", "run.mcap", "--candump", "run.log")
    return Played(report, read_csv("run.csv"), list(can.CanutilsLogReader("run.log")))


def port_of(bench: Child) -> int:
    """Of a bench whose bus listens on any free port."""
    bench.wait_for_output("Bus ")
    return int(re.findall(r" on 127\.0\.0\.1:(\d+)", bench.stderr)[0])
