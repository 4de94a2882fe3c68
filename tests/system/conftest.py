"""Fixtures of the system tests. Each test runs in an empty folder, with an empty store of user settings."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from support import PROGRAM, Child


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
