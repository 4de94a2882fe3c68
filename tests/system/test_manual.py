"""The manual's commands, typed in order as a reader of each page would, and its links and the files that it names.

docs/development.md lists the comments that tell how a command goes.
"""

import fnmatch
import ipaddress
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from checkers import checker_folder
from manual_files import lay_out_checkout, provide
from manual_pages import PAGES, Command, command_groups, prose, spans, text_of
from manual_terminal import Desk
from support import PROGRAM, ROOT, reference_data, run

# Nothing else is typed, since it might change the host.
HARMLESS = re.compile(r"(\w+=\S+ )*(driveloop|parallel|curl|fmpy|gcc|export|(/usr/bin/python3 )?tools/\S+\.py)( |$)")
# Commands that build, install or take minutes, each with the file that runs it, its steps or a shorter form.
ELSEWHERE = {
    r"tools/dev (test|lint|build)\b.*|/usr/bin/python3 -m pytest .*": ".ci/run",
    r"tools/dev demo|~/.local/bin/driveloop demo": "tests/system/test_package.py",
    r"sudo apt install .*|git clone .*|cmake --(preset release|build --preset release|install) ?.*|cpack .*"
    r"|tools/check_install.sh .*": "tests/system/test_package.py",
    r"tools/reference/pages.py|tests/release/keep.py": "tests/system/test_release.py",
    r"driveloop test brakes": "tests/system/test_campaigns.py",
    r"driveloop bench .* --spread|driveloop soil docs/soil/measured_sand.toml .*": "tests/system/test_soil.py",
    r"driveloop prove truck": "tests/system/test_prove.py",
    r"driveloop tune (hmmwv|sheet.toml) --quick.*": "tests/system/test_tune.py",
}
# A developer's second builds and long measurements. No test runs them.
BY_HAND = re.compile(r"cmake --preset (?!release).*|tools/dev (?!demo|test|lint|build).*"
                     r"|(\S*python3 )?tools/yardstick/.*"
                     r"|driveloop compare tests/validation/revs_250lm.toml trace.csv --fit")
# What a run shows when it waits for a driver or a device, and so goes on until it is stopped.
UNDER_WAY = re.compile("Throttle|The station is at|[Ww]aiting|Playing")
INVALID_RUN = 3


class HostPaused(Exception):
    pass


def is_only_named(command):
    """As in "`driveloop check` reads it", or with a place-holder."""
    bare = re.fullmatch(r"driveloop( [a-z]+)( (cockpit|ecu|platform|report|list))?( --[a-z-]+)?", command.text)
    return re.search(r" \[?[A-Z]+\b(?!\.|=[^A-Z])| \[--", command.text) or (command.in_sentence and bare)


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


def to_be_typed(command):
    line = command.text
    if "needs hardware" in command.comment or any(re.fullmatch(each, line) for each in ELSEWHERE):
        check_words(line if line.startswith(("driveloop", "parallel", "sbatch", "job")) else "")
    elif "--gtest_filter" in line:
        check_unit_tests(line)
    elif is_only_named(command):
        check_words(line)
    elif not BY_HAND.fullmatch(line):
        hosts = re.findall(r"\b\d+\.\d+\.\d+\.\d+\b", line)
        assert HARMLESS.match(line) and all(ipaddress.ip_address(host).is_loopback for host in hosts), (
            f"{line}\nThis is not typed here. Mark it `# needs hardware`, or list it in ELSEWHERE.")
        return True
    return False


class Reader:
    def __init__(self, desk, start):
        self.desk, self.start = desk, start
        self.exports = ""
        self.left_running = []

    def follow(self, group):
        earlier = len(self.left_running)
        for command in group:
            self.type(command)
        if len(group) > 1:  # one that is alone in its block serves the rest of the page
            self.end_those_left_running(earlier)

    def type(self, command):
        if command.text.startswith("export "):
            self.exports += command.text + "; "
            return
        provide(command.text, self.start)
        terminal = self.desk.open(self.exports + command.text)
        if "leave it running" in command.comment:
            self.desk.wait(terminal, UNDER_WAY.search)
            self.left_running.append((terminal, command))
            return
        if re.match(r"driveloop (run|demo)", command.text):
            self.desk.wait(terminal, UNDER_WAY.search)
            if "--view" in command.text and "--station" not in command.text:
                self.desk.wait(terminal, lambda _: has_window())
            self.pause(terminal, 0.3)
        elif re.match(r"driveloop view (?!.*--frames)", command.text):
            self.desk.wait(terminal, lambda _: has_window())
        else:
            self.desk.wait(terminal, lambda screen: "Type yes" in screen)
            terminal.type("".join(f"{answer}\n" for answer in ["yes", *re.findall("`(.*?)`", command.comment)]))
            self.desk.wait(terminal, lambda _: False)
        self.end(terminal, command)

    def end_those_left_running(self, first=0):
        while len(self.left_running) > first:
            terminal, command = self.left_running.pop()
            self.pause(terminal, 2)  # for one that ends with its partner
            self.end(terminal, command)

    def pause(self, terminal, seconds):
        deadline = time.monotonic() + seconds
        self.desk.wait(terminal, lambda _: time.monotonic() > deadline)

    def end(self, terminal, command):
        stopped = terminal.status() is None
        terminal.type("\x03" if stopped else "")
        self.desk.wait(terminal, lambda _: False)
        story = f"{command.text} gave status {terminal.status()}\n{terminal.screen()[-2000:]}"
        if terminal.status() == INVALID_RUN:
            raise HostPaused(story)
        unfinished = stopped and "lessons/" in command.text
        expected = 1 if "fails" in command.comment or unfinished else 0
        # A view, or a run that has yet to meet its ECU, has nothing to put in order.
        at_once = stopped and "Throttle" not in terminal.screen() and re.search("driveloop view|--rig", command.text)
        assert terminal.status() == expected or (at_once and terminal.status() == -signal.SIGINT), story


def has_window():
    return subprocess.run(["xdotool", "search", "--name", "Driveloop"], capture_output=True).returncode == 0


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
    # The commands have the usual time-outs. A pause of the host makes a run invalid, which says nothing of the page.
    for tries_left in reversed(range(4)):
        home = tmp_path / f"reader_{tries_left}"
        home.mkdir()
        monkeypatch.chdir(home)
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            monkeypatch.setenv(name, str(home))
        if re.search(r"(docs|tools|tests|build)/", lines):
            lay_out_checkout()
        try:
            with Desk() as desk:
                reader = Reader(desk, start)
                for group in groups:
                    reader.follow(group)
                reader.end_those_left_running()
            return
        except HostPaused:
            if not tries_left:
                raise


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
    broken += [file for file in ELSEWHERE.values() if not (ROOT / file).exists()]
    assert not broken


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in text_of("README.md")] == []
