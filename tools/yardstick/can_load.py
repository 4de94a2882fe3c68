"""Exchanges 4000 frames a second each way with a truck in real time, and prints the spread of their timing.

Forty messages go each way, every 10 ms, four to a millisecond. The spread is how far the gap between two frames of
a message is from 10 ms. The yardstick is the same figure for this script's own sends, from a plain 1 kHz timer.
"""

import argparse
import json
import select
import socket
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MESSAGES, PER_TICK, PERIOD = 40, 4, 0.010
FROM_BENCH, TO_BENCH = 0x100, 0x400
SPARE = 1.0  # s for which the run outlasts the frames sent to it
TIME_STAMPS = 35  # SO_TIMESTAMPNS


def write_rig(folder: Path, transport: str, port: int) -> Path:
    dbc = ['VERSION ""', "BU_: Bench Peer"]
    rig = ["[timing]", "max_lateness = 60", "[can.load]", f'transport = "{transport}"', "listen = 0", f"to = {port}",
           'dbc = "load.dbc"', "bit_rate = 1000000"]
    for n in range(MESSAGES):
        for name, first in [("Out", FROM_BENCH), ("In", TO_BENCH)]:
            dbc += [f"BO_ {first + n} {name}{n}: 4 Bench", ' SG_ Counter : 0|16@1+ (1,0) [0|0] "" Peer',
                    ' SG_ Value : 16|16@1- (0.01,0) [0|0] "" Peer']
        rig += [f"[can.load.send.Out{n}]", f"period = {PERIOD}", f'delay = "{n // PER_TICK} ms"', 'counter = "Counter"',
                'signals.Value = "engine.speed"', f"[can.load.receive.In{n}]", 'counter = "Counter"', 'watch = "Value"']
    (folder / "load.dbc").write_text("\n".join(dbc) + "\n")
    (folder / "load.toml").write_text("\n".join(rig) + "\n")
    return folder / "load.toml"


@dataclass
class Peer:
    """The other end, with framing of its own."""

    link: socket.socket
    slcan: bool
    heard: dict[int, list[tuple[int, float]]] = field(default_factory=dict)  # counter and time, by identifier
    sends: list[float] = field(default_factory=list)
    rest: bytes = b""

    def count(self) -> int:
        return sum(map(len, self.heard.values()))

    def receive(self) -> None:
        data, notes, _, sender = self.link.recvmsg(65536, 64)
        seconds, nanoseconds = struct.unpack("qq", notes[0][2]) if notes else (time.time(), 0)
        if self.slcan:
            *lines, self.rest = (self.rest + data).split(b"\r")
            frames = [(int(line[1:4], 16), bytes.fromhex(line[5:].decode())) for line in lines if line[:1] == b"t"]
        else:
            frames = [(identifier, body) for identifier, _, body in struct.iter_unpack(">IB4s", data[5:])]
            if not self.heard:
                self.link.connect(sender)
        stamp = seconds + nanoseconds / 1e9
        for identifier, body in frames:
            self.heard.setdefault(identifier, []).append((int.from_bytes(body[:2], "little"), stamp))

    def send(self) -> None:
        counter, slot = divmod(len(self.sends), MESSAGES // PER_TICK)
        body = struct.pack("<Hh", counter % 65536, 1234)
        ids = range(TO_BENCH + slot * PER_TICK, TO_BENCH + (slot + 1) * PER_TICK)
        if self.slcan:
            self.link.sendall("".join(f"t{n:03X}4{body.hex()}\r" for n in ids).encode())
        else:
            head = struct.pack(">BBBH", 2, 0, len(self.sends) % 256, PER_TICK)
            self.link.send(head + b"".join(struct.pack(">IB", n, 4) + body for n in ids))
        self.sends.append(time.monotonic())

    def exchange(self, bench: subprocess.Popen[str], ticks: int) -> None:
        """It keeps to the bench's own count of ticks, so that a host which stalls both loses no frame."""
        due = time.monotonic()
        while bench.poll() is None:
            ahead = len(self.sends) >= min(ticks, self.count() // PER_TICK + 100 * bool(self.heard))
            if select.select([self.link], [], [], 0.01 if ahead else max(due - time.monotonic(), 0))[0]:
                self.receive()
                due = due if self.sends else time.monotonic()
            elif not ahead:
                self.send()
                due += PERIOD * PER_TICK / MESSAGES


def spread(series: list[list[float]]) -> dict[str, float]:
    errors = sorted(1e6 * abs(b - a - PERIOD) for times in series for a, b in zip(times, times[1:]))
    return {"median_us": errors[len(errors) // 2], "p99_us": errors[len(errors) * 99 // 100], "greatest_us": errors[-1]}


def measure(program: Path, transport: str, seconds: float) -> dict[str, Any]:
    slcan = transport == "slcan"
    kind = socket.SOCK_STREAM if slcan else socket.SOCK_DGRAM
    with tempfile.TemporaryDirectory() as folder, socket.socket(type=kind) as end:
        end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        end.setsockopt(socket.SOL_SOCKET, TIME_STAMPS, 1)
        end.bind(("127.0.0.1", 0))
        end.settimeout(60)
        if slcan:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            end.listen()
        rig = write_rig(Path(folder), transport, end.getsockname()[1])
        command = [str(program), "run", "--vehicle", "truck", "--rig", str(rig), "--duration", str(seconds + SPARE),
                   "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bench:
            peer = Peer(end.accept()[0] if slcan else end, slcan)
            peer.exchange(bench, round(seconds * 1000))
            report = json.loads(bench.communicate()[0])
        counts = report["ports"]["can.load"]
        before = -1
        while before < peer.count() < counts["sent"] and select.select([peer.link], [], [], 0)[0]:
            before = peer.count()
            peer.receive()
    slots = MESSAGES // PER_TICK
    return {"transport": transport, "from_bench": counts["sent"], "to_bench": PER_TICK * len(peer.sends),
            "lost_from_bench": counts["sent"] - peer.count(),
            "lost_to_bench": PER_TICK * len(peer.sends) - counts["received"],
            "in_order": all([n for n, _ in frames] == [n % 65536 for n in range(len(frames))]
                            for frames in peer.heard.values()),
            "bench": spread([[stamp for _, stamp in frames] for frames in peer.heard.values()]),
            "timer": spread([peer.sends[slot::slots] for slot in range(slots)]), "timing": report["timing"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds driveloop")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    results = [measure(options.build / "driveloop", each, options.seconds) for each in ["cannelloni", "slcan"]]
    if options.json:
        print(json.dumps(results))
    for each in [] if options.json else results:
        print(f"{each['transport']}: {each['from_bench']} frames from the bench, {each['lost_from_bench']} lost; "
              f"{each['to_bench']} to it, {each['lost_to_bench']} lost")
        for side in ["bench", "timer"]:
            print("  {}: spread {:.0f} us median, {:.0f} at 99 %, {:.0f} at most".format(side, *each[side].values()))
        print(f"  ratio at 99 %: {each['bench']['p99_us'] / each['timer']['p99_us']:.2f}")
    sys.exit(any(each["lost_from_bench"] or each["lost_to_bench"] or not each["in_order"] for each in results))


if __name__ == "__main__":
    main()
