"""Runs scenarios that are written in a test."""

from pathlib import Path

from support import read_csv, run, run_json

G = 9.80665
# For tests of loose objects: the vehicle stands well out of their way.
PARKED_ASIDE = "[start]\ny = 100\n[step.park]\nset.driver.selector = 2\n"


def play(text, seconds, signals="body.*", *flags):
    """The report of a scenario's run, and the signals asked for at every step."""
    Path("scene.toml").write_text('kind = "scenario"\n' + text, encoding="utf-8")
    report = run_json(
        "run", "scene.toml", "--duration", seconds, "--csv", "log.csv", "--csv-rate", 1000, "--signals", signals, *flags
    )
    return report, read_csv("log.csv")


def refusal(text):
    """What `check` says of a scenario that it refuses."""
    Path("scene.toml").write_text('kind = "scenario"\n' + text, encoding="utf-8")
    result = run("check", "scene.toml", status=2)
    return result.stdout + result.stderr
