"""What the tests of the UDP link share: a rig that bears a busy host, and the Python client."""

import sys
from pathlib import Path

from support import PROGRAM, ROOT, free_port

CLIENT_FOLDER = ROOT / "tools/clients/python"
CLIENT_PATH = [str(CLIENT_FOLDER), str(PROGRAM.parent / "generated/python")]
sys.path[:0] = CLIENT_PATH

from driveloop.schema.Body import Body  # noqa: E402
from driveloop_link import Link, Refused, RunEnded, decode  # noqa: E402

__all__ = ["CLIENT_FOLDER", "CLIENT_PATH", "Body", "Link", "Refused", "RunEnded", "decode", "start_simulator"]


def start_simulator(start, *arguments, silence=60, keys=""):
    """Starts a run with a JSON report on a free port. Gives the process and the port."""
    port = free_port()
    Path("rig.toml").write_text(
        'kind = "rig"\nversion = 1\n[timing]\nstall = 60\nmax_lateness = 60\n'
        f"[udp]\nlisten = {port}\ntimeout = {silence}\n{keys}\n"
    )
    return start("run", "--rig", "rig.toml", "--json", *arguments), port
