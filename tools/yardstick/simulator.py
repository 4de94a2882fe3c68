"""What the real-time benchmarks share: the program in the background, and the Python client of its link."""

import importlib
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PATIENCE = 120.0  # s: it only ends a wait that has hung


def client_of(build: Path) -> Any:
    """The module driveloop_link, which needs the modules that the build generates."""
    sys.path += [str(Path(__file__).resolve().parents[1] / "clients/python"), str(build / "generated/python")]
    return importlib.import_module("driveloop_link")


def arm(link: Any, signals: list[str], rate: float) -> None:
    """Subscribes to safety.fault and `signals`, and arms the vehicle."""
    give_up = time.monotonic() + PATIENCE
    while time.monotonic() < give_up:
        link.subscribe(["safety.fault", *signals], rate)
        link.exchange({"safety.arm": 0})
        if link.exchange({"safety.arm": 1}).values.get("safety.fault") == 0:
            return
    raise TimeoutError("the cockpit could not arm")


class Program:
    """A command of driveloop. Its output goes to files in `folder`, so that it never blocks on a full pipe."""

    def __init__(self, build: Path, folder: Path, *arguments: object) -> None:
        self._out, self._err = folder / f"{arguments[0]}.out", folder / f"{arguments[0]}.err"
        with open(self._out, "wb") as out, open(self._err, "wb") as err:
            self.process = subprocess.Popen([build.resolve() / "driveloop", *map(str, arguments)], cwd=folder,
                                            stdin=subprocess.DEVNULL, stdout=out, stderr=err)

    def said(self, pattern: str) -> str:
        """Waits until it has printed the pattern, and gives the first group."""
        give_up = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, text := self._out.read_text() + self._err.read_text())):
            if self.process.poll() is not None or time.monotonic() > give_up:
                raise RuntimeError(f"the program never printed {pattern}:\n{text}")
            time.sleep(0.02)
        return found[1]

    def report(self, patience: float | None = PATIENCE) -> Any:
        """Waits for its end, and gives what it printed for --json."""
        self.process.wait(patience)
        if not self._out.stat().st_size:
            raise RuntimeError(f"the program gave no report:\n{self._err.read_text()[-2000:]}")
        return json.loads(self._out.read_text())

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


def microseconds(spread: dict[str, float]) -> str:
    return ", ".join(f"{name.replace('_', '.')} {1e6 * value:.1f} µs" for name, value in spread.items())


def spread_of(values: list[float]) -> dict[str, float]:
    ordered = sorted(values)
    return {"median": ordered[len(ordered) // 2], "p99": ordered[len(ordered) * 99 // 100], "greatest": ordered[-1]}
