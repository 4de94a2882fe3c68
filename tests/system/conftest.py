"""Fixtures of the system tests. Each test runs in an empty folder, with an empty store of user settings."""

import signal
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from support import PROGRAM, Child, wait_until


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    assert PROGRAM.exists(), f"{PROGRAM} is absent: build it with tools/dev build, or set DRIVELOOP"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user_settings"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user_data"))
    for display in ("DISPLAY", "WAYLAND_DISPLAY"):  # no test opens a window on the user's desktop
        monkeypatch.delenv(display, raising=False)


@pytest.fixture
def start(tmp_path: Path) -> Iterator[Callable[..., Child]]:
    """start("run", "--rig", "udp") runs the program, or `program`, in the background until the test ends."""
    children: list[Child] = []

    def start_child(*arguments: object, program: Path | str = PROGRAM) -> Child:
        children.append(Child([str(program), *map(str, arguments)], tmp_path / f"child_{len(children)}"))
        return children[-1]

    yield start_child
    for child in children:
        child.kill()


@pytest.fixture
def display(start, monkeypatch):
    """display() starts an X server, which all that is started after it uses."""
    servers = []

    def start_server(*options):
        servers.append(start("-displayfd", 1, "-screen", 0, "1280x720x24", "-nolisten", "tcp", "-noreset", *options,
                             program="Xvfb"))
        wait_until(lambda: servers[-1].stdout.endswith("\n"), "Xvfb")
        monkeypatch.setenv("DISPLAY", ":" + servers[-1].stdout.strip())
        monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    yield start_server
    for server in servers:  # so that it removes its socket
        server.send(signal.SIGTERM)
        server.wait(None)
