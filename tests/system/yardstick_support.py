"""The benchmarks as modules, whose short forms are tests."""

import sys

from support import PROGRAM, ROOT

BUILD = PROGRAM.parent
sys.path.insert(0, str(ROOT / "tools/yardstick"))

import drift  # noqa: E402
import flood  # noqa: E402
import growth  # noqa: E402
import latency  # noqa: E402
import soak  # noqa: E402
import whole_rig  # noqa: E402

__all__ = ["BUILD", "drift", "flood", "growth", "latency", "soak", "whole_rig"]
