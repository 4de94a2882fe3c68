"""A truck in real time with a peer of every kind on loopback, a recording and the station.

The rig's limits are ones that no busy host reaches, so what goes wrong shows in the counts and not as a time-out.
"""

import http.client
import json
import math
import socket
import struct
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from simulator import PATIENCE, Program, arm, client_of

HERE = "127.0.0.1"
TURN = 0.01  # s from one word of each peer to its next
TURNS_PER_LOOK = 10  # at the station
PLATFORM_PARKED, PLATFORM_RUNNING = 0, 3
LAST_LIMIT = 9  # the switch box's last word, by which its arrival is seen
WATCHED = ["platform.state", "body.speed", "driver.brake", "driver.highest_gear", "can.truck.received"]
RIG = """kind = "rig"
extends = "moog_mbe"
timing = {{ priority = {priority}, stall = 60, max_lateness = 600 }}
udp = {{ listen = 0, allow = ["127.0.0.1"], timeout = 60 }}
station.listen = 0
[platform.base]
to = "127.0.0.1:{base}"
listen = "127.0.0.1:{replies}"
timeout = 60
response_time = 2
wait = 60
[can.truck]
transport = "cannelloni"
listen = 0
to = {gateway}
[can.truck.j1939]
[packet.box]
listen = 0
allow = ["127.0.0.1"]
receive.timeout = 60
receive.fields.start = {{ text = "BOX1" }}
receive.fields.limit = {{ type = "u8", signal = "driver.highest_gear" }}
send.fields.speed = {{ type = "f32", signal = "body.speed" }}
"""


def udp_socket(host: str = HERE) -> socket.socket:
    end = socket.socket(type=socket.SOCK_DGRAM)
    end.bind((host, 0))
    return end


def can_datagram(sequence: int) -> bytes:
    """Cannelloni's, with one proprietary J1939 frame."""
    return struct.pack(">BBBHIB8x", 2, 0, sequence % 256, 1, 0x98FF0027, 8)


def box_packet(limit: int) -> bytes:
    return b"BOX1" + bytes([limit])


class WholeRig(ExitStack):
    """Entering starts the programs. Then call join(), drive() and finish()."""

    def __init__(self, build: Path, priority: int) -> None:
        super().__init__()
        self.build, self.priority = build, priority
        self.client = client_of(build)
        self.ports: dict[str, int] = {}  # the simulator's, by their names in its report
        self.turns = 0
        self.looks = 0
        self.now: dict[str, float] = {}
        self.greatest = dict.fromkeys(WATCHED, 0.0)

    def __enter__(self) -> "WholeRig":
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _run(self, *arguments: object) -> Program:
        program = Program(self.build, self.folder, *arguments)
        self.callback(program.close)
        return program

    def _start(self) -> None:
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._gateway, self._box = self.enter_context(udp_socket()), self.enter_context(udp_socket())
        with udp_socket() as first, udp_socket() as second:
            base, replies = first.getsockname()[1], second.getsockname()[1]
        (self.folder / "rig.toml").write_text(
            RIG.format(priority=self.priority, base=base, replies=replies, gateway=self._gateway.getsockname()[1]))
        self._run("emulate", "platform", "--rig", "rig.toml", "--watchdog", 60, "--lift-time", 0.5).said("(Playing)")
        self.simulator = self._run("run", "--vehicle", "truck", "--rig", "rig.toml", "--station", "--record",
                                   "drive.mcap", "--json")
        for name, words in [("udp", "Listening on"), ("can.truck", "cannelloni on"), ("packet.box", "Packets of box:")]:
            self.ports[name] = int(self.simulator.said(words + r" 127\.0\.0\.1:(\d+)\s"))
        self.ports["platform"] = replies
        self._station = http.client.HTTPConnection(self.simulator.said(r"http://(\S+)/\?token"), timeout=PATIENCE)
        self._token = self.simulator.said(r"\?token=(\S+)\n")
        self.callback(self._station.close)

    def join(self) -> None:
        """The peers speak, the cockpit arms, and the platform rises."""
        self._cockpit = self.client.Link(HERE, self.ports["udp"], PATIENCE)
        arm(self._cockpit, WATCHED, 1 / TURN)
        self._turn({})
        self._await(lambda: self.now.get("platform.state") == PLATFORM_RUNNING, lambda: self._turn(
            {"platform.engage": self.now.get("platform.state") == PLATFORM_PARKED and self.turns // 10 % 2}))

    def drive(self, seconds: float, look: bool = True) -> None:
        """A weave, on a throttle that takes the truck up and down through its gears."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            moment = self.turns * TURN
            self._turn({"driver.selector": 1, "driver.throttle": 0.3 + 0.3 * math.sin(moment / 10),
                        "driver.steering": 0.5 * math.sin(moment / 2)})
            if look and self.turns % TURNS_PER_LOOK == 0:
                self._look_at_station()

    def finish(self) -> dict[str, Any]:
        """Gives the run's report, what each peer sent and how much of it was taken, and the replay's verdict."""
        greatest = dict(self.greatest)
        self._box.sendto(box_packet(LAST_LIMIT), (HERE, self.ports["packet.box"]))
        self._await(lambda: self.now["driver.highest_gear"] == LAST_LIMIT
                    and self.now["can.truck.received"] >= self.turns, self._listen)
        from_cockpit = self.client.decode(self._cockpit.send_inputs({})).sequence + 1
        self._cockpit.close()
        report = self.simulator.report()
        ports = report["ports"]
        peers = {"udp": {"sent": from_cockpit, "taken": ports["udp"]["accepted"]},
                 "can.truck": {"sent": self.turns, "taken": ports["can.truck"]["received"]},
                 "packet.box": {"sent": self.turns + 1, "taken": ports["packet.box"]["accepted"]}}
        replay = self._run("replay", "drive.mcap", "--json").report(None)
        return {"run": report, "peers": peers, "greatest": greatest, "looks": self.looks, "replay": replay}

    def _await(self, condition: Callable[[], bool], between: Callable[[], None]) -> None:
        give_up = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > give_up:
                raise TimeoutError(f"after {self.turns} turns the rig stayed at {self.now}")
            between()

    def _turn(self, inputs: dict[str, float]) -> None:
        self._cockpit.send_inputs(inputs)
        self._gateway.sendto(can_datagram(self.turns), (HERE, self.ports["can.truck"]))
        self._box.sendto(box_packet(0), (HERE, self.ports["packet.box"]))
        self.turns += 1
        self._listen()

    def _listen(self) -> None:
        end = time.monotonic() + TURN
        while frame := self._cockpit.next_frame(end - time.monotonic()):
            self.now = frame.values
            self.greatest = {name: max(value, self.now[name]) for name, value in self.greatest.items()}

    def _look_at_station(self) -> None:
        self._station.request("POST", "/api/v1/command", json.dumps({"signals": WATCHED}),
                              {"Authorization": f"Bearer {self._token}"})
        self.looks += json.loads(self._station.getresponse().read())["phase"] == "running"


def troubles(result: dict[str, Any]) -> list[str]:
    """What went wrong in a result of WholeRig.finish(). None of it depends on the host's timing."""
    found = [*result["run"]["invalid_because"], *(f"the fault {each['name']}" for each in result["run"]["faults"])]
    found += [f"{name} took {each['taken']} of its peer's {each['sent']} datagrams"
              for name, each in result["peers"].items() if each["taken"] != each["sent"]]
    found += [f"{name} was set, though no peer set it"
              for name in ("driver.brake", "driver.highest_gear") if result["greatest"][name] != 0]
    return found + ([] if result["replay"]["identical"] else ["the recording does not replay"])
