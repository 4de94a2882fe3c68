"""The manual's commands that build, install and release, typed in a copy of the checkout.

Each real build takes ten minutes. So the copy has the real scripts and presets, and compiles only a stand-in that hands
over to the program under test. The real sources are configured under each preset.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from manual_pages import BUILDING, RELEASING, Command, commands_like
from manual_reader import Reader, until_the_host_keeps_up
from manual_terminal import Desk
from support import PROGRAM, ROOT

PRESETS = [each["name"] for each in json.loads((ROOT / "CMakePresets.json").read_text())["buildPresets"]]
# By how a group of commands begins: what its last shows, and a fault that it must catch with what it then shows.
OUTCOMES = {
    "tools/dev build": ("Linking CXX executable driveloop", None, None),
    "tools/dev demo": ("Throttle", None, None),
    "tools/dev bench": (r"× Bullet.*axles.*vehicles.*4000 m square.*slcan.*junk datagrams.*UDP input to output", None,
                        None),
    "tools/dev threads": (r"\d+ passed", "race", "the thread sanitizer found faults"),
    "tools/dev fuzz": ("sums: clean in 100 executions", "overflow", "sums has a finding"),
    "cmake --preset sanitizers": ("100% tests passed", "overflow", "signed integer overflow"),
    "git clone": ("Throttle", None, None),
    "tools/check_install.sh": ("Identical.*works without its clone", None, None),
}


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    for name, value in {"HOME": tmp_path, "REAL_PROGRAM": PROGRAM, "DRIVELOOP": PROGRAM, "TERM": "xterm"}.items():
        monkeypatch.setenv(name, str(value))


def copy_checkout(folder):
    for name in ("config", "docs", "io/schemas", "tests/release", "tests/system", "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("node_modules", "__pycache__"))
    for name in ("CMakePresets.json", "setup.cfg", "tests/system/outside/stand_in/CMakeLists.txt"):
        shutil.copy(ROOT / name, folder)
    for tests in (folder / "tests/system").glob("test_*.py"):
        tests.write_text("from support import run\n\n\ndef test_it_starts():\n    run('--version')\n")
    subprocess.run("git init -q && git add . && git -c user.name=test -c user.email= commit -qm Copy", shell=True,
                   cwd=folder, check=True)


@pytest.mark.parametrize("group", commands_like(BUILDING), ids=lambda group: group[0].text[:25])
def test_it_builds_and_does_its_job(group, start, monkeypatch, tmp_path):
    ((shown, fault, caught),) = (outcome for first, outcome in OUTCOMES.items() if group[0].text.startswith(first))

    def type_them(number):
        folder = tmp_path / f"checkout_{number}"
        copy_checkout(folder)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("URL", folder.as_uri())
        with Desk() as desk:
            if "bench" in group[0].text:
                desk.forgo_priority()
            reader = Reader(desk, start)
            for command in group:
                reader.type(command)
                os.chdir(command.text.partition("&& cd ")[2] or ".")
            assert re.search(shown, reader.screen, re.S), reader.screen
            if fault:
                terminal = desk.open(f"export FAULT={fault}; {group[0].text}")
                desk.wait(terminal, lambda _: False)
                assert terminal.status() != 0 and caught in terminal.screen(), terminal.screen()

    until_the_host_keeps_up(type_them)


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "release"])
def test_the_real_sources_have_the_targets_of_each_preset(preset):
    presets = json.loads((ROOT / "CMakePresets.json").read_text())["buildPresets"]
    targets = presets[PRESETS.index(preset)].get("targets", ["all"])
    subprocess.run(["cmake", "-S", ROOT, "--preset", preset, "-B", Path.cwd()], check=True)
    inputs = subprocess.run(["ninja", "-t", "inputs", *targets], check=True, capture_output=True, text=True).stdout
    assert str(ROOT / "rt_core/world/simulation.cpp") in inputs


def files_under(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


def test_the_reference_and_a_release_are_written_as_they_are_kept(start):
    copy_checkout(Path.cwd())
    kept = max((ROOT / "tests/release").glob("[0-9]*"), key=lambda path: tuple(map(int, path.name.split("."))))
    pages = ("docs/keys.md", "docs/signals.md")
    shutil.rmtree(kept.relative_to(ROOT))
    for page in pages:
        os.remove(page)
    with Desk() as desk:
        for (command,) in commands_like(RELEASING):
            Reader(desk, start).type(command)
        Reader(desk, start).type(Command("tests/release/keep.py", "fails, since a release is kept once"))
    assert all(Path(page).read_bytes() == (ROOT / page).read_bytes() for page in pages)
    assert files_under(kept.relative_to(ROOT)) == files_under(kept)
