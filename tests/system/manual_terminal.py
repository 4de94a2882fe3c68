"""Terminals in which the manual's commands are typed, on a network of their own.

The commands use the usual ports. With a loopback that nothing else is on, they can neither meet another test nor
reach a rig or motion software that runs on this host.
"""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
from contextlib import ExitStack, suppress

import pytest

from support import PATIENCE_S, wait_until

# Brings loopback up with SIOCSIFFLAGS, and holds the namespace until its input ends.
HOLDER = ("import fcntl, socket, struct, sys; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sh22x', b'lo', 1));"
          "print('up', flush=True); sys.stdin.read()")


class Terminal:
    def __init__(self, enter, line):
        self.line = line
        self._shown = b""
        self._keys, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        self._process = subprocess.Popen([*enter, "setsid", "--ctty", "bash", "-c", line],
                                         stdin=inner, stdout=inner, stderr=inner)
        os.close(inner)

    def screen(self):
        """All that it has shown so far."""
        with suppress(OSError):  # the terminal's other end has closed
            while select.select([self._keys], [], [], 0)[0]:
                self._shown += os.read(self._keys, 65536)
        return self._shown.decode(errors="replace")

    def status(self):
        """None while it runs."""
        return self._process.poll()

    def type(self, text):
        with suppress(OSError):
            os.write(self._keys, text.encode())

    def close(self):
        if self.status() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        os.close(self._keys)


class Desk(ExitStack):
    def __enter__(self):
        # Root keeps its right to real-time priority only outside a user namespace.
        for leave, join in ((["--net"], ["--net"]), (["-r", "--net"], ["--user", "--net", "--preserve-credentials"])):
            holder = self.enter_context(subprocess.Popen(["unshare", *leave, sys.executable, "-c", HOLDER],
                                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            if holder.stdout.readline() == b"up\n":
                self._enter = ["nsenter", f"--target={holder.pid}", *join]
                self._terminals = []
                return self
        self.close()
        pytest.skip("this user may not have a network namespace of its own")

    def forgo_priority(self):
        """For heavy work in real time, which would starve the other tests."""
        self._enter += ["prlimit", "--rtprio=0", "setpriv", "--bounding-set=-sys_nice", "--inh-caps=-sys_nice"]

    def open(self, line):
        self._terminals.append(Terminal(self._enter, line))
        self.callback(self._terminals[-1].close)
        return self._terminals[-1]

    def wait(self, terminal, condition):
        """Until the terminal's command has ended, or `condition` holds for its screen."""

        def done():
            for each in self._terminals:  # so that none blocks on a full screen
                each.screen()
            return terminal.status() is not None or condition(terminal.screen())

        try:
            wait_until(done, terminal.line, 3 * PATIENCE_S)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{terminal.screen()[-2000:]}") from None
