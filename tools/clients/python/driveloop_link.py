"""A client of Driveloop's UDP link, made from io/schemas/link.fbs alone. docs/udp.md gives the rules.

It needs the `flatbuffers` package, and the modules that `flatc --python --gen-object-api` makes of the
schemas. The build puts those in build/release/generated/python.
"""

# The generated modules have no type information.
# mypy: disable-error-code="import"

import secrets
import socket
import time
from dataclasses import dataclass
from typing import Any

import flatbuffers
from driveloop.schema.Body import Body
from driveloop.schema.Datagram import Datagram, DatagramT
from driveloop.schema.Goodbye import GoodbyeT
from driveloop.schema.Inputs import InputsT
from driveloop.schema.ListRequest import ListRequestT
from driveloop.schema.Subscribe import SubscribeT

VERSION = 1
IDENTIFIER = b"DLNK"
RETRY_S = 0.05


class Refused(Exception):
    """The simulator will not do what was asked."""


class RunEnded(Exception):
    """The simulator said goodbye."""


@dataclass
class Frame:
    """The subscribed signals of one tick."""

    tick: int
    time: float  # s, simulated
    sent_ns: int  # on the simulator's monotonic clock
    applied: int  # the sequence number of our last input that the simulator has applied, or 0
    applied_sent_ns: int  # when we sent that input
    stalled: bool
    values: dict[str, float]


def encode(run: int, sequence: int, kind: int, body: Any) -> bytes:
    datagram = DatagramT()
    datagram.version, datagram.run, datagram.sequence = VERSION, run, sequence
    datagram.timeNs, datagram.bodyType, datagram.body = time.monotonic_ns(), kind, body
    builder = flatbuffers.Builder(256)
    builder.Finish(datagram.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


def decode(data: bytes) -> Any:
    return DatagramT.InitFromObj(Datagram.GetRootAs(data))


class Link:
    """One run of a cockpit or listener. Making it waits for the simulator and fetches its signal list."""

    def __init__(self, host: str = "127.0.0.1", port: int = 28700, patience: float = 30.0) -> None:
        self._socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.connect((host, port))
        self._patience = patience
        self._run = 1 + secrets.randbits(63)
        self._sent = 0
        self._received = (0, 0)  # the simulator's run, and its sequence number
        self._parts: list[Any] = []
        self.names: list[str] = []
        self.max_rates: dict[str, float] = {}  # per second; above 0 for what moves hardware
        self.lockstep = False
        self.sent_ns = 0  # on the monotonic clock, as the last datagram left
        self._fetch_names()

    def subscribe(self, names: list[str], rate: float = 0.0) -> None:
        """A listener repeats this at least every 5 s. A rate of 0 asks for every tick."""
        body = SubscribeT()
        body.names, body.rate = names, rate
        self._send(Body.Subscribe, body)

    def send_inputs(self, values: dict[str, float]) -> bytes:
        """Gives the datagram as it was sent."""
        body = InputsT()
        body.names, body.values = list(values), list(values.values())
        return self._send(Body.Inputs, body)

    def exchange(self, values: dict[str, float]) -> Frame:
        """Sends inputs, and gives the first frame in which they have been applied."""
        datagram = self.send_inputs(values)
        sequence = self._sent
        give_up = time.monotonic() + self._patience
        while (now := time.monotonic()) < give_up:
            while frame := self.next_frame(now + RETRY_S - time.monotonic()):
                if frame.applied >= sequence:
                    return frame
            if self.lockstep:
                self._transmit(datagram)  # the same number, so that the simulator steps only once
            else:
                self.send_inputs(values)
        raise TimeoutError("the simulator did not apply our inputs")

    def next_frame(self, timeout: float) -> Frame | None:
        deadline = time.monotonic() + timeout
        while datagram := self._receive(Body.Outputs, deadline):
            last = datagram.body
            self._parts = [part for part in self._parts if last.part > 0 and part.tick == last.tick] + [last]
            if [part.part for part in self._parts] == list(range(last.parts)):
                values = {
                    self.names[number]: float(value)
                    for part in self._parts
                    for number, value in zip(part.signals, part.values)
                }
                applied = (last.inputSequence, last.inputTimeNs) if last.inputRun == self._run else (0, 0)
                return Frame(last.tick, last.time, datagram.timeNs, *applied, last.stalled, values)
        return None

    def close(self) -> None:
        self._send(Body.Goodbye, GoodbyeT())
        self._socket.close()

    def _fetch_names(self) -> None:
        give_up = time.monotonic() + self._patience
        while time.monotonic() < give_up:
            request = ListRequestT()
            request.first = len(self.names)
            self._send(Body.ListRequest, request)
            answer = self._receive(Body.SignalPage, time.monotonic() + RETRY_S)
            if answer and answer.body.first == len(self.names):
                self.max_rates |= {signal.name.decode(): signal.maxRate for signal in answer.body.signals}
                self.names = list(self.max_rates)
                self.lockstep = answer.body.ticksPerInput > 0
                if len(self.names) == answer.body.total:
                    return
        raise TimeoutError("no simulator answered")

    def _send(self, kind: int, body: Any) -> bytes:
        self._sent += 1
        return self._transmit(encode(self._run, self._sent, kind, body))

    def _transmit(self, datagram: bytes) -> bytes:
        self.sent_ns = time.monotonic_ns()
        try:
            self._socket.send(datagram)
        except ConnectionRefusedError:
            pass  # nothing listens there yet
        return datagram

    def _receive(self, kind: int, deadline: float) -> Any:
        """The next datagram of a kind, or None at the deadline."""
        while (left := deadline - time.monotonic()) > 0:
            self._socket.settimeout(left)
            try:
                data = self._socket.recv(65536)
            except (TimeoutError, ConnectionRefusedError):
                continue
            if data[4:8] != IDENTIFIER:
                continue
            datagram = decode(data)
            run, sequence = self._received
            if datagram.version != VERSION or (datagram.run == run and datagram.sequence <= sequence):
                continue
            if datagram.bodyType == Body.Goodbye or run not in (0, datagram.run):
                raise RunEnded
            self._received = (datagram.run, datagram.sequence)
            if datagram.bodyType == Body.Refusal and not datagram.body.temporary:
                raise Refused(datagram.body.reason.decode())
            if datagram.bodyType == kind:
                return datagram
        return None
