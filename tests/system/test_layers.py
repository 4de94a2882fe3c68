"""Includes point one way, and only the loop of rt_core knows the operating system."""

import re
from pathlib import Path

import pytest

from support import ROOT

LAYERS = ["rt_core", "io", "drivers", "config", "tools"]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)
# Standard headers that lead to the system: files, the console, clocks, threads and signals.
SYSTEM_FACING = set(
    "barrier chrono condition_variable csignal cstdio ctime filesystem fstream future iostream latch mutex "
    "semaphore shared_mutex syncstream thread".split()
)


def objection(path, header, quoted):
    """Why the file at `path`, from the root, may not include `header`; None if it may."""
    layer, top = path.parts[0], header.split("/")[0]
    if ".." in header or (quoted and top not in LAYERS):
        return "is not named from the root"
    if top in LAYERS:
        if LAYERS.index(top) > LAYERS.index(layer):
            return "points back"
        if layer == "rt_core" and path.parts[1] != "loop" and header.startswith("rt_core/loop/"):
            return "brings the loop into the plant"
        return None
    # The compiler's intrinsics lead to the processor, and not to the system.
    if layer != "rt_core" or top == "Eigen" or header.endswith("intrin.h"):
        return None
    if path.parts[1] == "loop":
        return None if top in (header, "sys") else "is a library"
    return None if re.fullmatch("[a-z_]+", header) and header not in SYSTEM_FACING else "leads to the system"


def objections(root):
    sources = [path for layer in LAYERS for path in (root / layer).rglob("*") if path.suffix in (".h", ".cpp")]
    assert sources
    return [
        f"{path.relative_to(root)}: {header} {why}"
        for path in sources
        for bracket, header in INCLUDE.findall(path.read_text(encoding="utf-8"))
        if (why := objection(path.relative_to(root), header, bracket == '"'))
    ]


def test_the_sources_keep_to_their_layers():
    assert objections(ROOT) == []


@pytest.mark.parametrize(
    "path, include, why",
    [
        ("io/udp/link.cpp", '"config/reader/section.h"', "points back"),
        ("drivers/wheel.h", "<tools/cli/command.h>", "points back"),
        ("rt_core/tyre/tyre.h", '"../../io/text/problems.h"', "is not named from the root"),
        ("rt_core/tyre/tyre.h", '"rt_core/loop/host_clock.h"', "brings the loop into the plant"),
        ("rt_core/tyre/tyre.cpp", "<unistd.h>", "leads to the system"),
        ("rt_core/world/step.cpp", "<chrono>", "leads to the system"),
        ("rt_core/loop/loop.cpp", "<fmt/core.h>", "is a library"),
    ],
)
def test_a_planted_include_is_caught(tmp_path, path, include, why):
    Path(path).parent.mkdir(parents=True)
    Path(path).write_text(f"#include <vector>\n#include {include}\n")
    assert objections(tmp_path) == [f"{path}: {include[1:-1]} {why}"]


def types_named_twice(root):
    """All headers share one namespace, where two types of one name would be linked as one without a word."""
    homes = {}
    for path in sorted(path for layer in LAYERS for path in (root / layer).rglob("*.h")):
        text = path.read_text(encoding="utf-8")
        namespace = re.search(r"^namespace (\S+)", text, re.MULTILINE)
        for name in re.findall(r"^(?:struct|class|enum class|using) (\w+) (?:[{=]|: |final)", text, re.MULTILINE):
            homes.setdefault(f"{namespace[1] if namespace else ''}::{name}", []).append(path.name)
    return {name: files for name, files in homes.items() if len(files) > 1}


def test_no_two_headers_give_a_type_the_same_name():
    assert types_named_twice(ROOT) == {}


def test_a_planted_namesake_is_caught(tmp_path):
    Path("io").mkdir()
    Path("io/a.h").write_text("namespace driveloop {\nstruct Body {};\n}\n")
    Path("io/b.h").write_text("namespace driveloop {\nusing Body = int;\n}\n")
    assert types_named_twice(tmp_path) == {"driveloop::Body": ["a.h", "b.h"]}
