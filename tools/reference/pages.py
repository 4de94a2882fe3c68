#!/usr/bin/env python3
"""Writes docs/keys.md and docs/signals.md from what the built program reads and publishes."""

from collections import defaultdict

from program import ROOT
from settings_keys import CHOICE, all_keys
from signal_names import Signal, all_signals

KINDS = {"vehicle": "vehicles", "ground": "ground", "rig": "running", "scenario": "scenarios", "calibration": "cockpit",
         "campaign": "campaigns", "spec": "tuning", "comparison": "comparing"}

KEYS_HEAD = """# Keys

Every key that the readers ask for, made from the program by `tools/reference/pages.py`. Meanings and defaults are on
each topic's page, and [Files](files.md) has the units and the keys that any file may begin with. Which keys a table
takes can depend on its other keys: `driveloop check FILE --keys` lists those of one file.

`NAME` is a name or number of your own. After each key stands what it takes: a quantity by its SI unit, a `switch`
(true or false), or its choices. `text` may also be a formula, or a quantity whose unit depends on a signal.

A scenario, comparison or spec may hold a whole `[vehicle]` or `[ground]`, and a comparison the tables with which a
scenario sets the scene. A rig's `[usb]` may hold a calibration's tables. A ground's `[base]` also takes the keys of the
layer that its file is. The keys under `set` are signals. In a campaign they are a scenario's keys, and so are those
that have nothing after them here.
"""

SIGNALS_HEAD = """# Signals

Every signal, made from the program by `tools/reference/pages.py`. A run has those of the parts that it has:
`driveloop signals` lists them, with their ranges. All are in SI and ISO 8855 axes: x forward, y left, z up.

| In a name | Stands for |
|---|---|
| `1L`, `1` | any wheel or track, by its number from the front and its side; any number |
| `NAME` | the name of that part's table |
| `unit.NAME.` before a part | that part of a [trailer](trailers.md), as in `unit.trailer.body.roll` |
| `other.NAME.` before a name | the same signal of [another vehicle](scenarios.md) |

An input is set by a driver, a script or a device. A CAN signal that a rig [watches](can.md#signals-of-a-bus) is the
input `can.NAME.MESSAGE.SIGNAL`.
"""


def shown(key: str, form: str) -> str:
    return f"`{key}` {form.replace(CHOICE, '').replace(', ', '/') if CHOICE in form else form}".strip()


def keys_page(keys: dict[str, str]) -> str:
    parents = {name.rpartition(".")[0] for name in keys}
    tables: dict[str, list[str]] = defaultdict(list)
    for name, form in keys.items():
        table, _, key = name.rpartition(".")
        if form != "table" or name not in parents:
            tables[table].append(shown(key, form))
    text = KEYS_HEAD
    for kind, page in KINDS.items():
        alike: dict[str, list[str]] = defaultdict(list)
        for table in sorted(tables):
            if table.split(".")[0] == kind:
                heading = f"`[{table.partition('.')[2]}]`" if table != kind else "the top"
                alike["; ".join(tables[table])].append(heading)
        text += f"\n## [{kind.capitalize()}]({page}.md)\n\n| Table | Keys |\n|---|---|\n"
        text += "".join(f"| {' '.join(headings)} | {row} |\n" for row, headings in alike.items())
    return text


def signals_page(signals: dict[str, Signal]) -> str:
    text = SIGNALS_HEAD + "\n| Signal | Unit | Input | Meaning |\n|---|---|---|---|\n"
    for name, signal in sorted(signals.items()):
        unit = "" if signal.unit == "1" else signal.unit
        text += f"| `{name}` | {unit} | {'yes' if signal.is_input else ''} | {signal.meaning} |\n"
    return text


if __name__ == "__main__":
    (ROOT / "docs/keys.md").write_text(keys_page(all_keys()), encoding="utf-8")
    (ROOT / "docs/signals.md").write_text(signals_page(all_signals()), encoding="utf-8")
