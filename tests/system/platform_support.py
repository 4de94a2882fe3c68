"""An emulated base and the runs that drive it, with timeouts that a very busy host cannot reach."""

import json
import os
import pty
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from support import PROGRAM, Child, free_port, wait_until

BASES = ["moog_2000e", "moog_mbe", "thanos", "smc3", "packet_base"]
SERIAL = ["thanos", "smc3"]
AXES = ["surge", "sway", "heave", "roll", "pitch", "yaw"]

BEND = """
kind = "scenario"
start.speed = "60 km/h"
run = { duration = "10 min", step = "4 ms" }
[step.weave]
set.driver.steering = "0.9 rad * sin(0.4 rad/s * time)"
"""


class Typed(Child):
    """A child whose standard input is a terminal."""

    def __init__(self, arguments, stem):
        self.command = [str(PROGRAM), *map(str, arguments)]
        self._stdout, self._stderr = stem.with_suffix(".stdout"), stem.with_suffix(".stderr")
        self.keys, line = pty.openpty()
        with open(self._stdout, "wb") as out, open(self._stderr, "wb") as err:
            self.process = subprocess.Popen(self.command, stdin=line, stdout=out, stderr=err)
        os.close(line)

    def type(self, text):
        os.write(self.keys, text.encode())

    def platform(self):
        """The last that it said of the platform."""
        lines = [line for line in self.stderr.split("\n")[:-1] if line.startswith("Platform ")]
        return lines[-1].removeprefix("Platform ") if lines else ""

    def wait_for_platform(self, words):
        def said():
            assert self.process.poll() is None, f"{self.command} ended\n{self.stdout}{self.stderr}"
            return self.platform().startswith(words)

        try:
            wait_until(said, words, timeout=60)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.stderr[-1500:]}") from None

    def close(self):
        self.kill()
        os.close(self.keys)


class Rehearsal(ExitStack):
    def __init__(self, base, name=None, watchdog=4, emulator=(), **settings):
        super().__init__()
        self.base = base
        self.folder = Path(name or base).resolve()
        self.folder.mkdir()
        self.children = 0
        place = {"device": f'"{self.folder}/port"'} if base in SERIAL else {"to": f'"127.0.0.1:{free_port()}"'}
        settings = {"timeout": 3, "response_time": 2, "fade_time": 0.5, "quiet_time": 0.1, "wait": 60,
                    **({"rate": 250} if base == "moog_mbe" else {}), **place, **settings}
        self.rig = self.folder / "rig.toml"
        self.rig.write_text(
            f'kind = "rig"\nextends = "{base}"\n'
            "timing = { priority = 0, lock_memory = false, stall = 60, max_lateness = 600, max_missed = 1 }\n"
            "[platform.base]\n" + "".join(f"{key} = {value}\n" for key, value in settings.items())
        )
        link = ["--link", self.folder / "port"] if base in SERIAL else []
        self.emulator = self.start("emulate", "platform", "--watchdog", watchdog, "--lift-time", 0.5, "--csv",
                                   self.folder / "base.csv", *link, *emulator)

    def __enter__(self):
        self.emulator.wait_for_output("Playing")
        return self

    def start(self, *arguments):
        self.children += 1
        child = Typed([*arguments, "--rig", self.rig], self.folder / f"child_{self.children}")
        self.callback(child.close)
        return child

    def open_run(self, *arguments, steps=""):
        (self.folder / "bend.toml").write_text(BEND + steps)
        run = self.start("run", self.folder / "bend.toml", "--json", *arguments)
        wait_until(lambda: run.platform() or run.process.poll() is not None, "the run to begin")
        return run

    def drive(self, *arguments, steps=""):
        """A run whose platform has been raised, and leans into a bend."""
        run = self.open_run(*arguments, steps=steps)
        assert run.platform() == "parked", run.stderr
        self.engage(run)
        return run

    def engage(self, run):
        run.wait_for_output("km/h")
        run.type("e")
        run.wait_for_platform("running")
        wait_until(lambda: abs(self.rows()[-1]["actual.roll"]) > 0.015, f"{self.base} to lean")

    def rows(self, count=1):
        """The last rows of the emulator's log, which has one each 10 ms or so."""
        with open(self.folder / "base.csv", "rb") as file:
            header = file.readline().decode().strip().split(",")
            file.seek(max(file.tell(), file.seek(0, os.SEEK_END) - 400 * (count + 2)))
            lines = file.read().decode().split("\n")[1:-1]
        return [dict(zip(header, map(float, line.split(",")))) for line in lines[-count:]]

    def says(self):
        """The emulator's state, in its own words."""
        lines = [line[12:] for line in self.emulator.stdout.splitlines() if line[8:12] == " s  " and ">" not in line]
        return lines[-1] if lines else ""

    def wait_until_still(self):
        def still():
            rows = self.rows(40)
            return all(abs(row[f"actual.{axis}"] - rows[0][f"actual.{axis}"]) < 1e-4 for row in rows for axis in AXES)

        wait_until(still, f"{self.base} to stand still")

    def wait_until_parked(self):
        wait_until(lambda: "parked" in self.says(), f"{self.base} to park")

    def end(self, run, status):
        run.send(signal.SIGTERM)
        return json.loads(run.wait(status).stdout)

    def verdict(self):
        """Ends the emulator, whose status is 0 only if it was sent nothing malformed and past no limit."""
        self.emulator.send(signal.SIGTERM)
        return self.emulator.wait(0).stdout


def for_each(test, cases=tuple(BASES)):
    """Runs the test for all cases at once, since each is mostly waiting."""
    with ThreadPoolExecutor(len(cases)) as pool:
        for outcome in [pool.submit(test, case) for case in cases]:
            outcome.result()
