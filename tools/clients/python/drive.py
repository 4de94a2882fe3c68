#!/usr/bin/python3
"""An example cockpit: arms, speeds up to 20 km/h, brakes to a stop and says goodbye."""

import argparse
import itertools
import sys
from contextlib import closing

from driveloop_link import Link, Refused, RunEnded

SPEED = 20 / 3.6  # m/s


def arm(link: Link) -> None:
    """Arming takes a rising edge, with the throttle released."""
    for pressed in itertools.cycle((0, 1)):
        link.subscribe(["safety.fault", "body.speed", "body.distance"], rate=100)
        frame = link.exchange({"driver.throttle": 0, "safety.arm": pressed})
        if frame.values.get("safety.fault") == 0:
            return


def drive(link: Link) -> None:
    for throttle, brake, goal in ((0.7, 0.0, SPEED), (0.0, 0.6, 0.02)):
        while True:
            frame = link.exchange({"driver.selector": 1, "driver.throttle": throttle, "driver.brake": brake})
            if fault := frame.values["safety.fault"]:
                sys.exit(f"stopped by fault {fault:.0f}")
            if (frame.values["body.speed"] > goal) == (throttle > 0):
                break
        print(f"{frame.values['body.speed'] * 3.6:.0f} km/h after {frame.values['body.distance']:.1f} m")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=28700)
    options = parser.parse_args()
    try:
        with closing(Link(options.host, options.port)) as link:
            arm(link)
            drive(link)
    except RunEnded:
        print("the simulator ended the run")
    except (Refused, TimeoutError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
