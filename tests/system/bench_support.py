"""What the tests of sensors, faults and outside controllers share."""

from pathlib import Path

from support import read_csv, run

Log = dict[str, list[float]]


def drive(scenario: str, signals: str, duration: float, *arguments: object, inputs: str = "") -> Log:
    """Runs a scenario's text with an inputs file's text, and logs every tick: row n is tick n, at n ms."""
    Path("bench.toml").write_text(f'kind = "scenario"\n{scenario}\n')
    if inputs:
        Path("bench_inputs.csv").write_text(inputs)
        arguments += ("--inputs", "bench_inputs.csv")
    run("run", "bench.toml", "--duration", duration, "--csv", "bench.csv", "--csv-rate", 1000, "--signals", signals,
        *arguments)
    return read_csv("bench.csv")


def held(values: dict[str, float]) -> str:
    """An inputs file that holds these values from the start."""
    return from_time(0, {}, values)


def from_time(time: float, before: dict[str, float], after: dict[str, float]) -> str:
    """An inputs file with one step. What `after` leaves out stays as it was, and what `before` leaves out is 0."""
    names = list(before | after)
    first = ",".join(str(before.get(name, 0)) for name in names)
    second = ",".join(str((before | after)[name]) for name in names)
    rows = [f"0,{first}", f"{time},{first}"] if time > 0 else []
    return "\n".join(["time," + ",".join(names), *rows, f"{time},{second}", f"1000,{second}", ""])


def refusal(scenario: str, *arguments: object) -> str:
    """What the program says of a scenario that it refuses."""
    Path("bad.toml").write_text(f'kind = "scenario"\n{scenario}\n')
    return run("run", "bad.toml", "--duration", 1, *arguments, status=2).stderr
