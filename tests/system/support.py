"""What the system tests share: the real program, its files, and child processes."""

import csv
import json
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("DRIVELOOP", ROOT / "build/release/driveloop")).resolve()
# Generous, since it only ends a test that has hung: no test depends on the host being quiet.
PATIENCE_S = 120.0

Result = subprocess.CompletedProcess[str]


def run(*arguments: object, status: int | None = 0, stdin: str = "", timeout: float = PATIENCE_S) -> Result:
    """Runs the program to its end, and checks its exit status unless `status` is None."""
    command = [str(PROGRAM), *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=timeout, check=False)
    assert status is None or result.returncode == status, (
        f"{' '.join(command)} gave status {result.returncode}\n{result.stdout}{result.stderr}"
    )
    return result


def run_json(*arguments: object, status: int | None = 0) -> Any:
    """The report of a command run with --json."""
    return json.loads(run(*arguments, "--json", status=status).stdout)


def read_csv(path: Path | str) -> dict[str, list[float]]:
    """The columns of a CSV file that the program wrote, by name."""
    with open(path, newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    return {name: [float(row[index]) for row in rows] for index, name in enumerate(header)}


def free_port() -> int:
    """A UDP port on loopback that nothing holds now."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], object], what: str, timeout: float = PATIENCE_S) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def reference_data(name: str) -> Path:
    """A file of the reference data, which is not part of the repository. The test is skipped without it."""
    path = Path(os.environ.get("DRIVELOOP_REFERENCE_DATA", ROOT.parent / "shared/data")) / name
    if not path.exists():
        pytest.skip(f"{path} is absent: set DRIVELOOP_REFERENCE_DATA to the reference data folder")
    return path


class Child:
    """A process in the background. Its output goes to files, so that it never blocks on a full pipe."""

    def __init__(self, command: list[str], stem: Path) -> None:
        self.command = command
        self._stdout = stem.with_suffix(".stdout")
        self._stderr = stem.with_suffix(".stderr")
        with open(self._stdout, "wb") as out, open(self._stderr, "wb") as err:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err)

    @property
    def stdout(self) -> str:
        return self._stdout.read_text(encoding="utf-8", errors="replace")

    @property
    def stderr(self) -> str:
        return self._stderr.read_text(encoding="utf-8", errors="replace")

    def wait_for_output(self, text: str) -> None:
        """Waits until the process has printed `text` on either stream."""

        def printed() -> bool:
            ended = self.process.poll() is not None
            output = self.stdout + self.stderr
            assert text in output or not ended, f"{self.command} ended without printing {text!r}\n{output}"
            return text in output

        wait_until(printed, f"{self.command} to print {text!r}")

    def send(self, number: signal.Signals) -> None:
        self.process.send_signal(number)

    def wait(self, status: int | None = 0) -> Result:
        """Waits for the end, and checks the exit status unless `status` is None."""
        code = self.process.wait(PATIENCE_S)
        assert status is None or code == status, f"{self.command} gave status {code}\n{self.stdout}{self.stderr}"
        return subprocess.CompletedProcess(self.command, code, self.stdout, self.stderr)

    def kill(self) -> None:
        """Ends the process at once, if it still runs."""
        self.process.kill()
        self.process.wait()
