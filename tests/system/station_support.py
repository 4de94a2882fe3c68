"""A station in the background, worked through its routes as its page works it."""

import http.client
import json
import re
import signal

from support import PATIENCE_S, PROGRAM, wait_until

LESSON = "lessons/emergency_stop"
BUSY_HOST = ("--set", "rig.timing.stall=60", "--set", "rig.timing.max_lateness=60")
HOSTILE_NAMES = [
    "Robert'); DROP TABLE trainee;--",
    '<img src=x onerror="document.title=1">',
    '=HYPERLINK("x"), "quoted"',
    "李雷 · مريم · Zoë",
]


class Station:
    def __init__(self, start, *arguments, clock="fast", records="records", within=()):
        """`within` is a command that runs the rest of its words."""
        words = ["run", "--station", "--set", "rig.station.listen=0", "--clock", clock, "--records", records]
        program, *words = [*within, PROGRAM, *words, *BUSY_HOST, *arguments]
        self.child = start(*words, program=program)
        self.child.wait_for_output("?token=")
        found = re.search(r"http://127\.0\.0\.1:(\d+)/\?token=(\S+)", self.child.stderr)
        self.address, self.port, self.token = found[0], int(found[1]), found[2]

    def request(self, path, body=None, headers=None, token=True):
        """The status, the body and the headers."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        known = {"Authorization": f"Bearer {self.token}"} if token else {}
        connection.request("GET" if body is None else "POST", path, body, known | (headers or {}))
        response = connection.getresponse()
        return response.status, response.read(), response.headers

    def get(self, route):
        status, body, _ = self.request(f"/api/v1/{route}")
        assert status == 200, body
        return json.loads(body)

    def command(self, command, status=200, **details):
        got, body, _ = self.request("/api/v1/command", json.dumps({"command": command, **details}))
        assert got == status, body
        return json.loads(body)

    def refusal(self, command, **details):
        return self.command(command, status=400, **details)["error"]

    def wait_for(self, phase):
        def reached():
            state = self.get("state")
            assert phase == "ended" or state["phase"] != "ended", state["notice"]
            return state["phase"] == phase

        wait_until(reached, f"the drive to be {phase}")
        return self.get("state")

    def set_up(self, trainee="Ada", **choices):
        if trainee not in [each["name"] for each in self.get("records")["trainees"]]:
            self.command("add_trainee", name=trainee)
        self.command("set_up", trainee=trainee, **choices)
        return self.wait_for("ready")

    def drive(self):
        """Until the lesson is over."""
        self.command("start")
        return self.wait_for("over")

    def end(self):
        self.command("end")
        return self.wait_for("ended")

    def stop(self, status=0):
        self.child.send(signal.SIGINT)
        return self.child.wait(status)
