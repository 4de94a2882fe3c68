"""Writes PNG and TIFF files from their specifications, with none of the libraries that the program reads them by."""

import struct
import zlib
from pathlib import Path


def write_png(path, rows, depth=8, size=None):
    """Rows of grey levels, or of (red, green, blue, alpha)."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    coloured = isinstance(rows[0][0], tuple)
    samples = [[part for pixel in row for part in pixel] for row in rows] if coloured else rows
    data = b"".join(b"\0" + struct.pack(f">{len(row)}{'B' if depth == 8 else 'H'}", *row) for row in samples)
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), depth, 6 if coloured else 0, 0, 0, 0)
    Path(path).write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    )


def read_png(path):
    """Rows of (red, green, blue), from an 8-bit colour file."""
    data, at, packed = Path(path).read_bytes(), 8, b""
    width, height = struct.unpack(">II", data[16:24])
    while at < len(data):
        (length,) = struct.unpack_from(">I", data, at)
        packed += data[at + 8:at + 8 + length] if data[at + 4:at + 8] == b"IDAT" else b""
        at += length + 12
    raw, above, rows = iter(zlib.decompress(packed)), [0] * (3 * width + 3), []
    for _ in range(height):
        method, row = next(raw), [0, 0, 0]
        for i in range(3 * width):
            left, up, corner = row[i], above[i + 3], above[i]
            paeth = min((left, up, corner), key=lambda near: abs(left + up - corner - near))
            row.append((next(raw) + (0, left, up, (left + up) // 2, paeth)[method]) % 256)
        rows.append(list(zip(row[3::3], row[4::3], row[5::3])))
        above = row
    return rows


def write_tiff(path, rows, sample="f", order="<", tiled=False, tags=None, keys=None):
    """A strip for each row, or deflated tiles of 16 by 16. `tags` are lists of doubles or strings, and `keys` are
    GeoTIFF's."""
    width, height = len(rows[0]), len(rows)

    def pack(code, values):
        return struct.pack(f"{order}{len(values)}{code}", *values)

    def tile(left, top):
        cells = [(top + row, left + column) for row in range(16) for column in range(16)]
        return zlib.compress(pack(sample, [rows[r][c] if r < height and c < width else 0 for r, c in cells]))

    if tiled:
        blocks = [tile(left, top) for top in range(0, height, 16) for left in range(0, width, 16)]
    else:
        blocks = [pack(sample, row) for row in rows]
    sizes = [len(block) for block in blocks]
    offsets = [8 + sum(sizes[:i]) for i in range(len(sizes))]
    shorts = {258: [8 * struct.calcsize(sample)], 259: [8 if tiled else 1], 262: [1]}
    shorts[339] = [{"H": 1, "h": 2}.get(sample, 3)]
    if keys:
        shorts[34735] = [1, 1, 0, len(keys)] + [part for key in sorted(keys) for part in (key, 0, 1, keys[key])]
    longs = {256: [width], 257: [height]}
    longs |= {322: [16], 323: [16], 324: offsets, 325: sizes} if tiled else {273: offsets, 278: [1], 279: sizes}
    fields = {tag: (3, len(values), pack("H", values)) for tag, values in shorts.items()}
    fields |= {tag: (4, len(values), pack("I", values)) for tag, values in longs.items()}
    for tag, value in (tags or {}).items():
        is_text = isinstance(value, str)
        fields[tag] = (2, len(value) + 1, value.encode() + b"\0") if is_text else (12, len(value), pack("d", value))
    body, directory = b"".join(blocks), pack("H", [len(fields)])
    for tag, (kind, count, data) in sorted(fields.items()):
        directory += pack("H", [tag, kind]) + pack("I", [count])
        directory += data.ljust(4, b"\0") if len(data) <= 4 else pack("I", [8 + len(body)])
        body += data if len(data) > 4 else b""
    start = (b"II" if order == "<" else b"MM") + pack("H", [42]) + pack("I", [8 + len(body)])
    Path(path).write_bytes(start + body + directory + bytes(4))
