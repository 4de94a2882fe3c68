"""What a run costs, and files of any size to run the program on."""

import json
import math
import random
import sqlite3
import struct
import subprocess
import sys
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from support import PATIENCE_S, PROGRAM, run

MIB = 1 << 20
MCAP_MAGIC = b"\x89MCAP0\r\n"
# A small process starts the program, since a child's peak memory begins as that of its parent. The hard limits
# only keep a failing test from harming the host.
LAUNCHER = """
import json, os, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(json.dumps([os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss * 1024]))
"""


@dataclass
class Cost:
    status: int
    seconds: float  # of the processor
    peak_bytes: int
    errors: str


def cost_of(*arguments):
    command = [sys.executable, "-S", "-c", LAUNCHER, str(PROGRAM), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=PATIENCE_S, check=True)
    cost = Cost(*json.loads(result.stdout), result.stderr)
    print(f"{cost.seconds:.2f} s, {cost.peak_bytes / 1e6:.0f} MB")
    return cost


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def sparse(name, size):
    """A file of zeros that takes no room on the disk."""
    with open(name, "wb") as file:
        file.truncate(size)
    return name


def each(count, pattern):
    """The pattern with @ replaced by 0, 1, 2 and so on."""
    return "".join(pattern.replace("@", str(index)) for index in range(count))


def png(width, height, rows=b"", depth=8, colour=0, notes=()):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, 0))
    texts = b"".join(chunk(b"zTXt", b"note\0\0" + note) for note in notes)
    return b"\x89PNG\r\n\x1a\n" + header + texts + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def tiff(width, height, tile=None, data=b""):
    """Of bytes, in one strip, or in deflated tiles that all point at the same data."""
    fields = {256: width, 257: height, 258: 8, 259: 8, 262: 1}
    tiles = math.ceil(width / tile[0]) * math.ceil(height / tile[1]) if tile else 1
    lists = struct.pack("<I", 8) * tiles + struct.pack("<I", len(data)) * tiles
    places = (8 + len(data), 8 + len(data) + 4 * tiles) if tiles > 1 else (8, len(data))
    fields |= {322: tile[0], 323: tile[1]} if tile else {}
    fields |= dict(zip((324, 325) if tile else (273, 279), places))
    entries = [struct.pack("<HHII", tag, 4, tiles if tag > 323 else 1, fields[tag]) for tag in sorted(fields)]
    directory = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(data) + len(lists)) + data + lists + directory


def mcap_record(opcode, body):
    return struct.pack("<BQ", opcode, len(body)) + body


def mcap_filler(size):
    """A chunk that unpacks to one record of `size` bytes, which readers pass over. It is zstd's runs of zeros."""

    def block(kind, length, content, last=False):
        return struct.pack("<I", length << 3 | kind << 1 | last)[:3] + content

    run_length = 128 * 1024
    zeros = size - 9
    frame = b"\x28\xb5\x2f\xfd\x00\x38" + block(0, 9, struct.pack("<BQ", 0x80, zeros))
    frame += block(1, run_length, b"\0") * (zeros // run_length) + block(1, zeros % run_length, b"\0", last=True)
    return mcap_record(6, struct.pack("<QQQII4sQ", 0, 0, size, 0, 4, b"zstd", len(frame)) + frame)


def records(*statements):
    """A training database that has been changed by hand."""
    run("records", "add", "Ada", "--records", "store")
    (path,) = Path("store").glob("*.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        for statement in statements:
            database.execute(statement)
    return path


def crg(rows, sections=20):
    header = "$ROAD_CRG\nreference_line_increment = 0.1\n$\n$KD_DEFINITION\n#:KRBI\n"
    header += "".join(f"D:long section {number + 1},m\n" for number in range(sections)) + "$\n$$$$\n"
    return header.encode() + struct.pack(">f", 0.01) * (rows * sections)


def dbc(messages):
    signals = "".join(f' SG_ S{bit} : {bit}|8@1+ (1,0) [0|255] "" B\n' for bit in range(0, 64, 8))
    text = "".join(f"BO_ {0x80000000 + index} M{index}: 8 A\n{signals}" for index in range(messages))
    text += "".join(f'VAL_ {0x80000000 + index} S8 0 "off" 1 "on";\n' for index in range(messages))
    return 'VERSION ""\n' + text


def mesh(triangles):
    side = math.isqrt(triangles // 2) + 1
    text = "".join(f"v {x} {y} {(x * y) % 3}\n" for y in range(side) for x in range(side))
    corners = (y * side + x + 1 for y in range(side - 1) for x in range(side - 1))
    return text + "".join(f"f {at} {at + 1} {at + side + 1} {at + side}\n" for at in corners)


def survey(points):
    place = random.Random(1).uniform
    return "x,y,z\n" + "".join(f"{place(0, 999):.4f},{place(0, 999):.4f},0\n" for _ in range(points))


def recording(seconds):
    run("run", "--duration", seconds, "--record", f"{seconds}.mcap", "--set", "start.speed=20")
    return f"{seconds}.mcap"
