"""A reader of the manual, who types its commands and sees how each ends."""

import re
import signal
import subprocess
import time

from manual_files import provide

# Measurements that take many minutes are given a shorter length, and are otherwise typed as they stand.
SHORTENED = {r"soak\.py": "{} --minutes 0.05", r"drift\.py": "{} --hours 0.25", "tools/dev bench": "BENCH_SECONDS=1 {}"}
# What a run shows when it waits for a driver or a device, and so goes on until it is stopped.
UNDER_WAY = re.compile("Throttle|The station is at|[Ww]aiting|Playing")
INVALID_RUN = 3


class HostPaused(Exception):
    pass


def shortened(line):
    return next((form.format(line) for pattern, form in SHORTENED.items() if re.search(pattern, line)), line)


class Reader:
    def __init__(self, desk, start):
        self.desk, self.start = desk, start
        self.exports = ""
        self.left_running = []
        self.screen = ""  # of the command that ended last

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
        terminal = self.desk.open(self.exports + shortened(command.text))
        if "leave it running" in command.comment:
            self.desk.wait(terminal, UNDER_WAY.search)
            self.left_running.append((terminal, command))
            return
        if re.match(r"\S*driveloop (run|demo)|tools/dev demo", command.text):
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
        # Only an idle host can judge this, the soak's last complaint.
        late = terminal.screen().endswith("replayed\r\nticks were missed through our own work\r\n")
        expected = 1 if "fails" in command.comment or unfinished or late else 0
        # A view, or a run that has yet to meet its ECU, has nothing to put in order.
        at_once = stopped and "Throttle" not in terminal.screen() and re.search("driveloop view|--rig", command.text)
        assert terminal.status() == expected or (at_once and terminal.status() == -signal.SIGINT), story
        self.screen = terminal.screen()


def has_window():
    return subprocess.run(["xdotool", "search", "--name", "Driveloop"], capture_output=True).returncode == 0


def until_the_host_keeps_up(attempt):
    """With the usual time-outs a pause of the host makes a run invalid, which says nothing of the page."""
    for tries_left in reversed(range(4)):
        try:
            return attempt(tries_left)
        except HostPaused:
            if not tries_left:
                raise
