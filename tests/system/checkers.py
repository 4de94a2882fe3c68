"""The outside programs that tools/install_checkers.sh installs, each with a Python of its own."""

import json
import subprocess
from pathlib import Path
from typing import Any

import pytest

from support import PATIENCE_S, ROOT


def checker_folder(name: str) -> Path:
    """`fmi` has FMPy and the standard's headers, and `mdf` has asammdf. The test is skipped without it."""
    folder = ROOT / "build/checkers" / name
    if not (folder / "ready").exists():
        pytest.skip(f"{folder} is absent: tools/install_checkers.sh makes it, with micromamba")
    return folder


def ask_checker(name: str, script: str, *arguments: object) -> Any:
    """Runs a script of tests/system/outside under the checker's Python, and gives the JSON that it prints."""
    command = [checker_folder(name) / "bin/python", "-I", ROOT / "tests/system/outside" / script, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout.splitlines()[-1])
