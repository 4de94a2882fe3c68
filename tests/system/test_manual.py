"""The manual's commands, typed in order as a reader of each page would, and its links and the files that it names.

docs/development.md lists the comments that tell how a command goes.
"""

import fnmatch
import ipaddress
import os
import re
import subprocess
from pathlib import Path

import pytest

from checkers import checker_folder
from manual_files import lay_out_checkout
from manual_pages import (BUILDING, PACKING, PAGES, RELEASING, SYSTEM_WIDE, Command, blocks, command_groups, prose,
                          spans, text_of)
from manual_reader import Reader, until_the_host_keeps_up
from manual_terminal import Desk
from support import PROGRAM, ROOT, reference_data, run

# Nothing else is typed, since it might change the host.
HARMLESS = re.compile(r"(\w+=\S+ )*(driveloop|parallel|curl|fmpy|gcc|export|hostname -I$"
                      r"|(/usr/bin/python3 )?tools/\S+\.py)( |$)")
# What test_manual_builds.py and test_package.py type.
ELSEWHERE = re.compile(f"{BUILDING.pattern}|{RELEASING.pattern}|{PACKING.pattern}|{SYSTEM_WIDE.pattern}")


def is_only_named(command):
    """As in "`driveloop check` reads it", or with a place-holder."""
    bare = re.fullmatch(r"driveloop( [a-z]+)( (cockpit|ecu|platform|report|list))?( --[a-z-]+)?", command.text)
    unquoted = re.sub(r'".*?"', "", command.text)
    return re.search(r" \[?[A-Z]+\b(?!\.|=[^A-Z])| \[[-A-Z]", unquoted) or (command.in_sentence and bare)


def check_words(line):
    """Its command and flags exist."""
    for words in re.findall(r"driveloop ([^'&|]*)", line):
        path, known = [], run("--help").stdout
        for word in words.split():
            if re.search(rf"^Subcommands:.*^  {re.escape(word)} ", known, re.M | re.S):
                path.append(word)
                known = run(*path, "--help").stdout
        assert path or words == "NAME", line
        assert all(re.search(rf"{flag}\b", known) for flag in re.findall(r"(?<![\w-])--[a-z-]+", words)), line


def check_unit_tests(line):
    """They run with all the others, so it is enough that the filter names some."""
    folder, chosen = re.search(r"test_(\w+) --gtest_filter='(.*?)'", line).groups()
    sources = "".join(file.read_text() for file in (ROOT / "tests" / folder).rglob("*.cpp"))
    names = [".".join(name) for name in re.findall(r"^(?:TYPED_)?TEST\w*\((\w+),\s+(\w+)\)", sources, re.M)]
    assert all(fnmatch.filter(names, pattern) for pattern in chosen.split(":")), line


def check_system_tests(line):
    """The same holds for pytest's, which fails if it finds none."""
    subprocess.run(f"{line} --collect-only -q -p no:cacheprovider", shell=True, cwd=ROOT, check=True)


def to_be_typed(command):
    line = command.text
    if "needs hardware" in command.comment or is_only_named(command):
        check_words(line if "driveloop " in line and not line.startswith("sudo") else "")
    elif "--gtest_filter" in line:
        check_unit_tests(line)
    elif line.startswith("/usr/bin/python3 -m pytest "):
        check_system_tests(line)
    elif not ELSEWHERE.fullmatch(line) and line not in (ROOT / ".ci/run").read_text().splitlines():
        hosts = re.findall(r"\b\d+\.\d+\.\d+\.\d+\b", line)
        assert HARMLESS.match(line) and all(ipaddress.ip_address(host).is_loopback for host in hosts), (
            f"{line}\nThis is not typed here. Mark it `# needs hardware`, or type it in test_manual_builds.py.")
        return True
    return False


@pytest.mark.parametrize("page", [page for page in PAGES if command_groups(page)])
def test_its_commands_do_as_it_says(page, start, display, monkeypatch, tmp_path):
    groups = [[command for command in group if to_be_typed(command)] for group in command_groups(page)]
    lines = "\n".join(command.text for group in groups for command in group)
    if re.search(r"\bview\b|driveloop demo", lines):
        display()
    programs = [PROGRAM.parent, os.environ["PATH"], *([checker_folder("fmi") / "bin"] if "fmpy" in lines else [])]
    if "validation_figures" in lines:
        monkeypatch.setenv("DRIVELOOP_REFERENCE_DATA", str(reference_data("chrono").parent))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, programs)))

    def read_the_page(number):
        home = tmp_path / f"reader_{number}"
        home.mkdir()
        monkeypatch.chdir(home)
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            monkeypatch.setenv(name, str(home))
        if re.search(r"(docs|tools|tests|build)/", lines):
            lay_out_checkout()
        with Desk() as desk:
            reader = Reader(desk, start)
            for group in groups:
                reader.follow(group)
            reader.end_those_left_running()

    until_the_host_keeps_up(read_the_page)


def test_a_command_that_is_wrong_or_unsafe_is_caught(start):
    with pytest.raises(AssertionError):
        check_words("driveloop motion jog heave --no-such-flag")
    for line in ("sudo reboot", "driveloop emulate cockpit --to 192.0.2.1:28700"):
        with pytest.raises(AssertionError, match="not typed"):
            to_be_typed(Command(line))
    with Desk() as desk, pytest.raises(AssertionError, match="status 2"):
        Reader(desk, start).type(Command(f"{PROGRAM} run --vehicle no_such_vehicle"))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_and_the_sources_that_are_named_exist():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = os.path.normpath(Path(page).parent / path) if path else page
            if not (ROOT / target).exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page}: {path}#{anchor}")
        for name in spans(page):
            is_source = re.fullmatch(r"[a-z_]+/[a-z_0-9/]+\.(cpp|h|py|sh|fbs)", name)
            if is_source and not (ROOT / name).exists() and not (ROOT / "rt_core" / name).exists():
                broken.append(f"{page}: {name}")
    assert not broken


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in text_of("README.md")] == []


def test_the_python_examples_run(start, monkeypatch):
    examples = {page: text for page in PAGES for language, text in blocks(page) if language == "python"}
    subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", "installed"], check=True, capture_output=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", "installed/lib")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}/tools/clients/python:{PROGRAM.parent}/generated/python")
    with Desk() as desk:
        reader = Reader(desk, start)
        lockstep = desk.open(f"{PROGRAM} run --rig udp --clock lockstep --set rig.udp.timeout=60")
        desk.wait(lockstep, lambda screen: "Listening" in screen)
        for page, text in examples.items():
            Path("example.py").write_text(text)
            reader.type(Command("/usr/bin/python3 -B example.py"))
            assert page != "docs/c-api.md" or float(reader.screen.split()[0]) > 1
    assert len(examples) == 2
