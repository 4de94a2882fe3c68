"""Sends 100,000 junk datagrams a second to each UDP port of a whole rig on loopback, and prints what became of them.

A quarter are sound, but come from a host that is not allowed. The rest come from the real peers' host: noise, noise
behind a sound beginning, and sound datagrams cut short.
"""

import argparse
import itertools
import os
import random
import signal
import socket
import struct
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from simulator import microseconds
from whole_rig import HERE, WholeRig, box_packet, can_datagram, troubles, udp_socket

RATE = 100_000  # datagrams a second to each port
BATCH = 50  # datagrams that the system makes of one call, since Python could not send them singly at this rate
SEGMENT = 103  # UDP_SEGMENT
STRANGER = "127.0.0.2"
REFUSALS = ["not_allowed", "malformed", "foreign", "errors"]  # the counts under which junk ends


def sound_datagrams(client: Any) -> dict[str, tuple[bytes, int]]:
    """For each port: a datagram that would do harm if obeyed, and the length of the part that marks its kind."""
    inputs = client.InputsT()
    inputs.names, inputs.values = ["driver.brake"], [1.0]
    base_in_fault = struct.pack(">10I6fI", 52, 1 << 30, 0, 200, 1000 << 16 | 9, 2, 0, 0, 0, 1, 0.3, 0, 0, 0, 0, 0, 0)
    return {"udp": (client.encode(1, 1, client.Body.Inputs, inputs), 8), "can.truck": (can_datagram(100), 2),
            "packet.box": (box_packet(1), 4), "platform": (base_in_fault, 4)}


class Junk:
    """Junk for one port of this host."""

    def __init__(self, port: int, sound: bytes, marked: int) -> None:
        self._to = (HERE, port)
        self._neighbour, self._stranger = udp_socket(), udp_socket(STRANGER)
        self.sent = 0
        noise = random.Random(1)
        batches = []
        for size in (8, 33, 120, 1200):
            batches += [(self._stranger, sound * BATCH), (self._neighbour, noise.randbytes(size * BATCH)),
                        (self._neighbour, b"".join(sound[:marked] + noise.randbytes(size) for _ in range(BATCH))),
                        (self._neighbour, sound[:len(sound) // 2] * BATCH)]
        self._batches = itertools.cycle(batches)

    def send_batch(self) -> None:
        source, data = next(self._batches)
        source.sendmsg([data], [(socket.IPPROTO_UDP, SEGMENT, struct.pack("H", len(data) // BATCH))], 0, self._to)
        self.sent += BATCH

    def close(self) -> None:
        self._neighbour.close()
        self._stranger.close()


def pour(junk: list[Junk], seconds: float) -> float:
    """Keeps to the rate, catching up after a delay. Gives the time that it took."""
    began = time.monotonic()
    for batch in range(round(seconds * RATE / BATCH)):
        if (early := began + batch * BATCH / RATE - time.monotonic()) > 0:
            time.sleep(early)
        for each in junk:
            each.send_batch()
    return time.monotonic() - began


def hurry() -> None:
    """Puts the calling thread above ordinary work, where it may be: a busy host would not let it keep the rate."""
    with suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK, os.sched_param(1))


def measure(build: Path, seconds: float, priority: int, pause: bool = False) -> dict[str, Any]:
    """With `pause` the simulator is stopped for a moment, so that the junk is certain to overflow its queues."""
    with WholeRig(build, priority) as rig, ThreadPoolExecutor(1) as pool:
        junk = [Junk(rig.ports[name], *datagram) for name, datagram in sound_datagrams(rig.client).items()]
        for each in junk:
            rig.callback(each.close)
            each.send_batch()  # the stranger's, while no real peer has the seat
        rig.join()
        rig.drive(0.2)
        if priority > 0:
            hurry()
            pool.submit(hurry)
        pouring = pool.submit(pour, junk, seconds)
        if pause:
            rig.simulator.process.send_signal(signal.SIGSTOP)
            rig.drive(0.5, look=False)
            rig.simulator.process.send_signal(signal.SIGCONT)
        while not pouring.done():
            rig.drive(0.1)
        result = rig.finish()
    counts = result["run"]["ports"]
    refused = {name: sum(counts[name].get(key, 0) for key in REFUSALS) for name in rig.ports}
    return result | {"junk": junk[0].sent, "took": pouring.result(), "refused": refused}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds driveloop")
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    result = measure(options.build, options.seconds, priority=80)
    print(f"{result['junk']} junk datagrams to each port in {result['took']:.2f} s")
    for name, refused in result["refused"].items():
        base = result["run"]["ports"]["platform"]
        peer = result["peers"].get(name, {"sent": base["sent"], "taken": base["replies"]})
        print(f"  {name}: {refused} read and refused; {peer['taken']} of the real peer's {peer['sent']} taken")
    timing = result["run"]["timing"]
    print(f"  lateness: {microseconds(timing['lateness'])}; misses: {timing['misses']}")
    sys.exit("\n".join(troubles(result)) or 0)


if __name__ == "__main__":
    main()
