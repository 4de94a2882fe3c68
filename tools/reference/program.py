"""The built program and its shipped files, which the references are asked of."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("DRIVELOOP", ROOT / "build/release/driveloop")).resolve()


def output(*arguments: object) -> str:
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False).stdout


def report(*arguments: object) -> Any:
    return json.loads(output(*arguments, "--json"))


def shipped(folder: str) -> list[Path]:
    """Less the parts that are only there to be extended."""
    return sorted(path for path in (ROOT / "config" / folder).rglob("*.toml") if path.parent.name != "common")
