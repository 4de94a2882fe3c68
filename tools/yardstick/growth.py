"""Prints how a tick's cost grows with the number of axles and of vehicles, and the worst ticks of hard work."""

import argparse
import tempfile
from pathlib import Path

from ratio import report_of

AXLE_COUNTS = [2, 5, 10, 20]
VEHICLE_COUNTS = [1, 10, 30, 100]
HARD_WORK = [["crash_barrier"], ["crash_junction"], ["rollover"], ["--vehicle=offroad_4x4", "--ground=soft_field"]]


def many_axles(count: int, folder: Path) -> list[str]:
    """The flags for the truck with further axles behind its driven one, and a body to match."""
    length, mass = 4.6 + 1.2 * (count - 2), 2500 * count
    text = (f'kind = "vehicle"\nversion = 1\nextends = "truck"\nremove = ["payload"]\n[body]\nmass = {mass}\n'
            f"cg = [{-0.55 * length}, 0, 1.1]\ninertia = [{mass}, {mass * length**2 / 8}, {mass * length**2 / 8}]\n")
    for number in range(3, count + 1):
        text += (f'[axle.{number}]\nsuspension = "solid"\nx = {-4.6 - 1.2 * (number - 2)}\ntrack = 2\n'
                 'unsprung_mass = 500\nspring_track = 0.9\nspring_rate = 200e3\ndamping = 14e3\ntyre = "steer"\n'
                 "bump_travel = 0.15\nrebound_travel = 0.15\nbrake_torque = 15e3\n")
    path = folder / f"axles_{count}.toml"
    path.write_text(text, encoding="utf-8")
    return ["--vehicle", str(path)]


def many_vehicles(count: int, folder: Path) -> list[str]:
    """The flags for cars that hold their speed, five abreast and 15 m apart."""
    step = 'step.cruise = { action = "hold_speed", speed = 15 }\n'
    text = f'kind = "scenario"\nversion = 1\nstart.speed = 15\n{step}end.at = 1000\n'
    for number in range(1, count):
        text += (f'[other.car_{number}]\nvehicle = "car"\n'
                 f"start = {{ x = {15 * (number // 5)}, y = {3.5 * (number % 5)}, speed = 15 }}\n{step}")
    path = folder / f"vehicles_{count}.toml"
    path.write_text(text, encoding="utf-8")
    return [str(path)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    program = parser.parse_args().build.resolve() / "driveloop"

    with tempfile.TemporaryDirectory() as folder:
        for noun, counts, flags in (("axles", AXLE_COUNTS, many_axles), ("vehicles", VEHICLE_COUNTS, many_vehicles)):
            print(f"Mean tick by the number of {noun}, best of 5 runs")
            for count in counts:
                cost = report_of(program, "bench", *flags(count, Path(folder)), "--ticks=3000", "--json")["tick_us"]
                print(f"  {count:3}  {cost:7.1f} µs  {cost / count:5.2f} µs each")
    print("The mean and the worst tick, and the worst of a rewind, each at its least of five replays")
    for work in HARD_WORK:
        report = report_of(program, "bench", *work, "--runs=1", "--ticks=10000", "--spread", "--rewind", "--json")
        spread = report["spread_us"]
        print(f"  {report['name']:15} {spread['mean']:6.1f} µs {spread['greatest']:6.1f} µs "
              f"{report['rewind_us']:6.1f} µs")


if __name__ == "__main__":
    main()
