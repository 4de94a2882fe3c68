"""The assists' own estimate of the speed, where the accelerometer or one wheel misleads it."""

import pytest

from contact_support import play
from support import run_json

FULL_THROTTLE = "[step.go]\nset.driver.selector = 1\nset.driver.throttle = 1\n"


@pytest.mark.parametrize("start, seconds", [(33, 12), (47, 8)], ids=["foot", "crest"])
def test_it_follows_a_vehicle_whose_wheels_all_drive_as_the_grade_changes(start, seconds):
    lane = f"vehicle = 'tracked'\nground = 'proving_ground'\nstart = {{ x = {start}, y = 120 }}\n"
    _, log = play(lane + FULL_THROTTLE, seconds, "body.vx,abs.reference_speed")
    assert max(abs(true - seen) for true, seen in zip(log["body.vx"], log["abs.reference_speed"])) < 2


@pytest.mark.parametrize("wheel", ["1R", "2L"])
@pytest.mark.parametrize("vehicle", ["car", "truck", "bus"])
def test_a_flat_tyre_does_not_make_abs_release_the_good_wheels(vehicle, wheel):
    """Three good wheels of four should give at least half of the braking."""

    def distance(*settings):
        flags = [f"--set={setting}" for setting in settings]
        report = run_json("run", "abs_high_friction", "--vehicle", vehicle, *flags, status=None)
        return report["scenario"]["measures"]["stopping_distance"]["value"]

    assert distance("fault.b.kind=blow_out", f"fault.b.wheel={wheel}", "fault.b.at=0.7") < 1.5 * distance()
