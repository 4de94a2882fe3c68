"""Junk and strangers, on loopback, at every port that listens."""

import json
import re
import signal
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import link_support
from can_support import port_of
from support import PATIENCE_S, wait_until
from yardstick_support import BUILD, flood, whole_rig

HERE = whole_rig.HERE


def junk_for(name, port):
    return closing(flood.Junk(port, *flood.sound_datagrams(whole_rig.client_of(BUILD))[name]))


def test_a_million_junk_datagrams_at_four_ports_displace_no_peer_and_none_is_obeyed():
    result = flood.measure(BUILD, seconds=2.5, priority=0, pause=True)
    assert whole_rig.troubles(result) == []
    assert result["junk"] * len(result["refused"]) > 1_000_000
    assert all(0 < refused < result["junk"] for refused in result["refused"].values()), "read some, and overflow"
    assert result["run"]["ports"]["udp"]["not_allowed"] >= flood.BATCH
    assert result["run"]["ports"]["platform"]["malformed"] == 0


def test_a_flood_changes_no_bit_of_a_lockstep_run(start):
    def drive(name, seconds_of_junk):
        simulator, port = link_support.start_simulator(
            start, "--clock", "lockstep", "--csv", name, "--signals", "*", keys=f'allow = ["{HERE}"]')
        with junk_for("udp", port) as junk, ThreadPoolExecutor(1) as pool:
            with closing(link_support.Link(port=port, patience=PATIENCE_S)) as link:
                for pressed in (0, 1, 0):
                    link.exchange({"safety.arm": pressed})
                pouring = pool.submit(flood.pour, [junk], seconds_of_junk)
                wait_until(lambda: junk.sent or pouring.done(), "the flood")
                for turn in range(400):
                    link.exchange({"driver.selector": 1, "driver.throttle": 0.6, "driver.steering": turn / 1000})
                pouring.result()
        return json.loads(simulator.wait().stdout)

    assert drive("calm.csv", 0)["top_speed"] > 2
    assert drive("flooded.csv", 2)["ports"]["udp"]["malformed"] > 0
    assert Path("flooded.csv").read_bytes() == Path("calm.csv").read_bytes()


def test_a_base_is_heard_though_junk_has_filled_the_queue(start):
    def reply(count, roll):
        return struct.pack(">10I6fI", 52, count, 0, 200, 1000 << 16 | 1, 2, 0, 0, 0, 1, roll, 0, 0, 0, 0, 0, 0)

    with whole_rig.udp_socket() as base:
        base.settimeout(PATIENCE_S)
        Path("rig.toml").write_text(
            'kind = "rig"\nextends = "moog_mbe"\ntiming = { priority = 0, stall = 60, max_lateness = 600 }\n'
            f'platform.base = {{ to = "{HERE}:{base.getsockname()[1]}", rate = 100, timeout = 60, wait = 60 }}\n')
        child = start("run", "--rig", "rig.toml", "--duration", 600, "--json")
        host = base.recvfrom(100)[1]
        base.sendto(reply(1, 0), host)
        child.wait_for_output("km/h")
        child.send(signal.SIGSTOP)
        with junk_for("platform", host[1]) as junk:
            flood.pour([junk], 0.2)
        for count in range(2, 22):
            base.sendto(reply(count, 0), host)
        child.send(signal.SIGCONT)
        child.send(signal.SIGTERM)
        counts = json.loads(child.wait().stdout)["ports"]["platform"]
    assert (counts["replies"], counts["fault"]) == (21, 0) and 0 < counts["foreign"] < junk.sent


def answer_to(port, source, words):
    """The first bytes that a TCP port sends; none if it hangs up."""
    with socket.create_connection((HERE, port), PATIENCE_S, (source, 0)) as connection:
        try:
            connection.sendall(words)
            return connection.recv(100)
        except ConnectionError:
            return b""


@pytest.mark.parametrize("source, served", [(HERE, True), (flood.STRANGER, False)])
def test_views_and_slcan_are_served_only_to_the_hosts_allowed(start, source, served):
    Path("rig.toml").write_text(
        f'kind = "rig"\ntiming.max_lateness = 600\n[view]\nlisten = "{HERE}:0"\nallow = ["{HERE}"]\n'
        f'[can.truck]\ntransport = "slcan"\nlisten = 0\nallow = ["{HERE}"]\nwait = 0\n[can.truck.j1939]\n')
    child = start("run", "--rig", "rig.toml", "--clock", "realtime", "--duration", 600)
    child.wait_for_output("km/h")
    view = int(re.search(r"driveloop view \S+:(\d+)", child.stderr)[1])
    assert bool(answer_to(view, source, b"")) == served
    assert bool(answer_to(port_of(child), source, b"V\r")) == served
