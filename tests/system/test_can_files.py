"""DBC files and candump logs, through `driveloop can`. canmatrix and python-can are the independent programs."""

import csv
import io
import math
import random
import re
from pathlib import Path

import can
import canmatrix
import canmatrix.formats
import pytest

from support import ROOT, read_csv, reference_data, run, run_json

HEADER = 'VERSION ""\nNS_ :\n\tCM_\n\tBA_\nBS_:\nBU_: A B\n'


def decode(*arguments):
    header, *rows = csv.reader(io.StringIO(run("can", "decode", *arguments).stdout))
    assert header == ["time", "message", "signal", "value"]
    return rows


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def reference_dbcs():
    files = sorted(reference_data("can").glob("*/*.dbc"))
    assert len(files) >= 30
    return files


def test_every_reference_file_loads_with_all_its_messages_and_signals():
    for path in reference_dbcs():
        text = path.read_text(encoding="latin-1")
        messages = run_json("can", "list", path)["messages"]
        assert len(messages) == len(re.findall(r"^\s*BO_ +\d", text, re.M)), path
        assert sum(len(each["signals"]) for each in messages) == len(re.findall(r"^\s*SG_ .*@", text, re.M)), path


def load_in_canmatrix(path):
    """canmatrix drops a message whose long identifier is not marked as one, so those are marked for it."""
    text = Path(path).read_text(encoding="latin-1")
    for number in set(re.findall(r"^BO_ (\d+)", text, re.M)):
        if 0x7FF < int(number) < 1 << 31:
            text = re.sub(rf"\b{number}\b", str(int(number) & 0x1FFFFFFF | 1 << 31), text)
    return canmatrix.formats.load_flat(io.BytesIO(text.encode("latin-1")), "dbc")


def fits(frame, signal):
    return signal.start_bit + signal.size <= 8 * frame.size  # canmatrix counts big-endian bits from the top


def random_data(frame, generator):
    """Random bytes, with each multiplexer on a page that the message has."""
    data = generator.randbytes(frame.size)
    for multiplexer in [signal for signal in frame.signals if signal.is_multiplexer]:
        pages = [s.mux_val for s in frame.signals if s.mux_val is not None and s.muxer_for_signal == multiplexer.name]
        pages += [high for s in frame.signals if s.muxer_for_signal == multiplexer.name for _, high in s.mux_val_grp]
        mask = frame.signals_to_bytes({multiplexer.name: -1 if multiplexer.is_signed else 2**multiplexer.size - 1})
        page = frame.signals_to_bytes({multiplexer.name: generator.choice(pages or [0])})
        data = bytes(d & ~m | p for d, m, p in zip(data, mask, page))
    return data


def candump(time, frame, data):
    identifier = f"{frame.arbitration_id.id:0{8 if frame.arbitration_id.extended else 3}X}"
    return f"({time}.000000) can0 {identifier}{'##0' if len(data) > 8 else '#'}{data.hex()}\n"


def compare_decoding(path, frames, repeats):
    """Gives what canmatrix decoded of each random frame."""
    generator = random.Random(14)
    cases = [(frame, random_data(frame, generator)) for frame in frames for _ in range(repeats)]
    write("random.log", "".join(candump(time, *case) for time, case in enumerate(cases)))
    ours = [{} for _ in cases]
    for time, message, signal, value in decode(path, "random.log"):
        assert message == cases[int(float(time))][0].name
        ours[int(float(time))][signal] = float(value)
    decoded = [(frame, frame.decode(data)) for frame, data in cases]
    for values, (frame, theirs) in zip(ours, decoded):
        expected = {name: float(each.raw_value) * float(each.signal.factor) + float(each.signal.offset)
                    for name, each in theirs.items()}
        assert sorted(values) == sorted(expected), (path, frame.name, values)
        assert values == pytest.approx(expected, rel=1e-14, nan_ok=True), (path, frame.name)
    return decoded


def compare_encoding(path, decoded):
    """Encodes the same values with both, but for those that a range would saturate or a double cannot carry."""
    rows, expected = ["time,message,signal,value"], []
    for frame, values in decoded:
        raw, used = {}, 0
        for name, each in values.items():
            signal = each.signal
            bits = (1 << signal.size) - 1
            mask = sum(1 << (8 * frame.size - 1 - (bit ^ 7 if signal.is_little_endian else bit))
                       for bit in range(signal.start_bit, signal.start_bit + signal.size))
            value = float(each.raw_value) * float(signal.factor) + float(signal.offset)
            in_range = signal.min >= signal.max or signal.min <= value <= signal.max
            exact = math.isfinite(value) and (signal.factor == 1 if signal.is_float else
                                              float(each.raw_value) == each.raw_value)
            reserved = frame.is_j1939 and each.raw_value > 0.97 * bits
            if in_range and exact and signal.factor != 0 and not reserved and not mask & used:
                raw[name], used = each.raw_value, used | mask
                rows.append(f"{len(expected)},{frame.name},{name},{value!r}")
            elif signal.is_multiplexer:
                raise AssertionError(f"{path}: {name} cannot be set")
        if raw:
            expected.append((frame, used, int.from_bytes(frame.signals_to_bytes(raw), "big")))
    if not expected:
        return 0
    write("ours.log", run("can", "encode", path, write("values.csv", "\n".join(rows))).stdout)
    ours = list(can.CanutilsLogReader("ours.log"))
    assert len(ours) == len(expected)
    for message, (frame, used, data) in zip(ours, expected):
        assert message.arbitration_id == frame.arbitration_id.id
        assert int.from_bytes(message.data, "big") & used == data, (path, frame.name)
    return len(ours)


def test_the_reference_files_code_as_in_canmatrix():
    messages = decoded = encoded = 0
    for path in reference_dbcs():
        frames = load_in_canmatrix(path).frames
        assert len(frames) == len(run_json("can", "list", path)["messages"]), path
        for frame in frames:
            frame.signals = [signal for signal in frame.signals if fits(frame, signal)]
            for signal in frame.signals:  # canmatrix forgets plain pages in a message that also has extended ones
                if signal.mux_val is not None and signal.muxer_for_signal is None:
                    signal.muxer_for_signal = next(each.name for each in frame.signals if each.is_multiplexer)
        frames = [frame for frame in frames if frame.signals and frame.size in [*range(9), 12, 16, 20, 24, 32, 48, 64]]
        if frames:
            cases = compare_decoding(path, frames, 5)
            messages, decoded = messages + len(frames), decoded + len(cases)
            encoded += compare_encoding(path, cases)
    print(f"{messages} messages: {decoded} frames decoded and {encoded} encoded")
    with_signals = sum(len(re.findall(rb"^BO_ .*\n\s*SG_ ", path.read_bytes(), re.M)) for path in reference_dbcs())
    assert messages == with_signals - 1, "all but J1939's EC1, which no one frame holds"
    assert decoded == 5 * messages > 1800 and encoded > 0.9 * decoded


def test_every_start_length_order_and_sign_codes_as_in_canmatrix():
    lines = [HEADER]
    for order in "01":
        for first in range(64):
            for length in range(1, 65 - first):
                for sign in "+-":
                    lines.append(f"BO_ {len(lines) + (1 << 31)} M{len(lines)}: 8 A\n SG_ S : "
                                 f'{first if order == "1" else first ^ 7}|{length}@{order}{sign} (1,0) [0|0] "" B\n')
    frames = []
    for part in range(1, len(lines), 200):  # canmatrix's loading time grows with the square of the count
        frames += load_in_canmatrix(write("part.dbc", HEADER + "".join(lines[part:part + 200]))).frames
    cases = compare_decoding(write("all.dbc", "".join(lines)), frames, 1)
    assert len(cases) == 2 * 2 * 64 * 65 // 2
    for _, values in cases:
        values["S"].raw_value &= -1 << max(values["S"].signal.size - 53, 0)  # what a double holds
        values["S"].signal.min = values["S"].signal.max = 0
    assert compare_encoding("all.dbc", cases) == len(cases)


def by_time(rows, message):
    frames = []
    for time, _, signal, value in (row for row in rows if row[1] == message):
        if not frames or signal in frames[-1]:
            frames.append({"time": float(time)})
        frames[-1][signal] = float(value)
    return frames


def test_the_rav4_log_decodes_to_its_publishers_tables():
    rows = decode(reference_data("can/opendbc/_toyota_2017.dbc"), reference_data("can/rav4/rav4_bus0_10s.log"))
    steering, expected = by_time(rows, "STEER_ANGLE_SENSOR"), read_csv(reference_data("can/rav4/expected_steering.csv"))
    assert [f["time"] for f in steering] == pytest.approx(expected["t_s"], abs=1e-6) and len(steering) > 800
    assert [f["STEER_ANGLE"] + f["STEER_FRACTION"] for f in steering] == pytest.approx(
        expected["steering_angle_deg"], abs=5e-5)
    wheels, expected = by_time(rows, "WHEEL_SPEEDS"), read_csv(reference_data("can/rav4/expected_wheel_speeds.csv"))
    assert [f["time"] for f in wheels] == pytest.approx(expected["t_s"], abs=1e-6) and len(wheels) > 800
    for wheel in ["FL", "FR", "RL", "RR"]:
        assert [f[f"WHEEL_SPEED_{wheel}"] / 3.6 for f in wheels] == pytest.approx(
            expected[f"{wheel.lower()}_mps"], abs=5e-7)


def test_the_j1939_log_decodes_with_a_dbc_and_without():
    """The vehicle stands with its engine off, and the DBC file's messages are from any source."""
    log = reference_data("can/j1939/j1939_40s.log")
    text = log.read_text()
    for dbc, ccvs in [(reference_data("can/j1939/CSS-Electronics-SAE-J1939-DEMO.dbc"), "CCVS1"), ("j1939", "CCVS")]:
        rows = decode(dbc, log)
        assert [f["EngineSpeed"] for f in by_time(rows, "EEC1")] == [0] * text.count(" 0CF00400#") == [0] * 400
        assert [f["WheelBasedVehicleSpeed"] for f in by_time(rows, ccvs)] == [0] * text.count(" 18FEF100#")
    assert {f["ParkingBrake"] for f in by_time(rows, "CCVS")} == {1}  # the first byte is F7


def test_a_message_in_packets_is_joined_and_unavailable_values_are_named():
    write("long.dbc", HEADER + 'BO_ 2566841342 EC1: 40 A\n SG_ Point5 : 96|16@1+ (0.125,0) [0|8031.875] "rpm" B\n'
                               ' SG_ Point6 : 120|16@1+ (0.125,0) [0|8031.875] "rpm" B\n')
    data = bytes(12) + (8 * 1500).to_bytes(2, "little") + b"\xff" * 28
    packets = [f"(0.{n}) can0 1CEBFF00#{n:02X}{data[7 * n - 7:7 * n].hex()}\n" for n in range(1, 7)]
    write("long.log", "(0.0) can0 1CECFF00#20270006FFE3FE00\n" + "".join(packets))
    assert decode("long.dbc", "long.log", "--valid") == [["0.6", "EC1", "Point5", "1500"]]
    assert '1 values are J1939\'s "error" or "not available"' in run("can", "decode", "long.dbc", "long.log").stderr


def test_a_log_from_python_can_decodes_with_the_shipped_dbc():
    with can.CanutilsLogWriter("peer.log", channel="can0") as writer:
        writer(can.Message(timestamp=1.5, arbitration_id=0x130, is_extended_id=False,
                           data=[0, 0xF0, 125, 0, 0, 0, 0, 0]))
        writer(can.Message(timestamp=1.6, arbitration_id=0x130, is_extended_id=False, is_remote_frame=True))
        writer(can.Message(timestamp=1.7, is_error_frame=True))
    values = {row[2]: row[3] for row in decode(ROOT / "config/dbc/bench.dbc", "peer.log", "--names")}
    assert (values["Selector"], values["BrakePedal"]) == ("Reverse", "50")


def test_a_line_of_a_comment_may_end_in_an_escaped_quote_and_a_semicolon():
    write("a.dbc", 'BO_ 1 A: 1 N\n SG_ B : 0|8@1+ (1,0) [0|0] "" N\nCM_ BO_ 1 "say \\"so\\";\nand more";\n'
                   'VAL_ 1 B 1 "one" ;\n')
    write("a.log", "(1.0) can0 001#01\n")
    assert decode("a.dbc", "a.log", "--names")[-1][3] == "one"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_quirks_load_with_a_warning_and_text_stays_text(encoding):
    Path("odd.dbc").write_bytes((
        'BO_ 256 2nd-Frame: 2 A\n SG_ Wide : 0|16@1+ (1,0) [0|0] "°C" B\n SG_ Low : 0|8@1+ (1,0) [0|1.8E+308] "" B\n'
        ' SG_ Past : 16|8@1+ (1,0) [0|0] "" B\nCM_ SG_ 256 Low "a 5" wheel;\nin C:\\";\nCM_ BO_ 256 "no end"\n'
        'VAL_ 256 Low 1 "=1+1, für" ;\nBA_ "GenMsgCycleTime" BO_ 999 10;\n').replace("\n", "\r\n").encode(encoding))
    write("odd.log", "(1.0) can0 100#0102\n(2.0) can0 100#0")
    result = run("can", "decode", "odd.dbc", "odd.log", "--names")
    assert result.stdout.splitlines()[1:] == ["1.0,2nd-Frame,Wide,513", '1.0,2nd-Frame,Low,"\'=1+1, für"']
    for warning in ["odd.dbc:1: the header", '"2nd-Frame" is not a name', "odd.dbc:3: Low overlaps Wide",
                    "odd.dbc:4: Past runs past", "odd.dbc:9: there is no message 999", "cut short"]:
        assert warning in result.stderr


@pytest.mark.parametrize("line, cause", [
    (' SG_ S : 0|8@2+ (1,0) [0|0] "" B', "byte order"),
    (' SG_ S : 0|8@1+ (0,5,0) [0|0] "" B', 'needs ")"'),
    (' SG_ S : x|8@1+ (1,0) [0|0] "" B', "the start bit"),
    (' SG S : 0|8@1+ (1,0) [0|0] "" B', "no keyword"),
    (' SG_ S : 0|8@1+ (1,0) [0|0] "km/h B', "never closed"),
    ("BO_ 257 Short 8 A", 'needs ":"'),
    ("BO_ 257 Long: 9000 A", "length in bytes"),
])
def test_an_error_gives_its_line(line, cause):
    write("bad.dbc", f'{HEADER}BO_ 256 M: 8 A\n{line}\n SG_ T : 8|8@1+ (1,0) [0|0] "" B\n')
    result = run("can", "decode", "bad.dbc", write("a.log", "(1.0) can0 100#00\n"), status=2)
    assert "bad.dbc:8: " in result.stderr and cause in result.stderr and result.stdout == ""


def test_swapped_or_empty_files_are_refused():
    dbc, log = ROOT / "config/dbc/bench.dbc", write("a.log", "(1.0) can0 100#00\n")
    assert "no keyword of a DBC file" in run("can", "decode", log, dbc, status=2).stderr
    assert "bench.dbc:1: " in run("can", "decode", dbc, dbc, status=2).stderr
    assert "not a DBC file" in run("can", "decode", write("empty", ""), log, status=2).stderr
    assert "no frames" in run("can", "decode", dbc, "empty", status=2).stderr
    assert "Choose one of: can0" in run("can", "decode", dbc, log, "--interface", "can1", status=2).stderr
