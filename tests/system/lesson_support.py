"""What the tests of lessons and debriefs share."""

import os

from support import read_csv, run

# The longest step keeps the suite short. DRIVELOOP_LESSON_STEP=0.001 drives the lessons as a trainee does.
STEP = os.environ.get("DRIVELOOP_LESSON_STEP", "0.005")

# Of `truck`, from its file: the cab's front is 1.3 m ahead of the front axle, and the lever rule places the rest.
TRUCK_NOSE = 1.3 + (4700 * 1.75 + 6000 * 3.9 + 800 * 4.6) / 12000
# The far edge of the line in the lesson that `driveloop new lesson` writes.
LINE = 120.2


def signals_of(recording: str, *names: str) -> dict[str, list[float]]:
    run("export", recording, "--csv", "signals.csv", "--signals", ",".join(names))
    return read_csv("signals.csv")
