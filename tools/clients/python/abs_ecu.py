#!/usr/bin/python3
"""An ABS unit on Debian's python3-can, for the bus of bench.dbc. In two terminals:

    driveloop run abs_low_friction --vehicle truck --rig abs_ecu --clock lockstep
    /usr/bin/python3 abs_ecu.py

It answers every WheelSpeeds frame with a Valves frame, and so follows the simulator's clock.
"""

import sys

from can.exceptions import CanError, CanOperationError
from can.interfaces.slcan import slcanBus
from can.message import Message

MOTION, PRESSURES, WHEEL_SPEEDS, DRIVER, VALVES = 0x100, 0x110, 0x120, 0x130, 0x200
PERIOD = 0.005  # s between WheelSpeeds frames
APPLY, HOLD, RELEASE = 0b00, 0b01, 0b11  # a wheel's outlet and inlet coils


def checksum(identifier: int, data: bytes) -> int:
    """AUTOSAR E2E profile 1, over all but the first byte."""
    crc = 0
    for byte in identifier.to_bytes(2, "little") + data[1:]:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (0x1D if crc & 0x80 else 0)) & 0xFF
    return crc


def signed(data: bytes, start: int, length: int) -> int:
    value = int.from_bytes(data, "little") >> start & (1 << length) - 1
    return value - (value >> length - 1 << length)


class Abs:
    """Releases a wheel whose slip is growing too deep, holds it while it recovers, and reapplies in pulses."""

    def __init__(self) -> None:
        self.braking = False
        self.acceleration = 0.0  # m/s², forward
        self.speed = 0.0  # m/s: the vehicle's, as estimated
        self.pressures = [0.0] * 4  # bar
        self.lost_at = [0.0] * 4  # bar at which each wheel last ran away
        self.slips = [0.0] * 4
        self.calm: list[int | None] = [None] * 4  # cycles since each wheel's last release

    def update(self, speeds: list[float]) -> list[int]:
        # The estimate errs low, since one that is too high would release wheels that grip.
        self.speed = max(*speeds, self.speed + PERIOD * (self.acceleration - 0.2) if self.braking else 0)
        if not self.braking or self.speed < 1.5:
            self.slips, self.calm = [0.0] * 4, [None] * 4
            return [APPLY] * 4
        return [self.control(wheel, 1 - speed / self.speed) for wheel, speed in enumerate(speeds)]

    def control(self, wheel: int, slip: float) -> int:
        growth = (slip - self.slips[wheel]) / PERIOD
        self.slips[wheel] = slip
        limit = 0.06 - 0.015 * self.acceleration + 0.15 / self.speed
        if slip > limit / 3 and slip + 0.04 * growth > limit and (growth > -0.05 or slip > 0.5):
            if self.calm[wheel] != 0:
                self.lost_at[wheel] = self.pressures[wheel]
            self.calm[wheel] = 0
            return RELEASE
        calm = self.calm[wheel]
        if calm is None:
            return APPLY
        if slip + 0.04 * growth > limit / 2 and growth < 0:
            return HOLD
        self.calm[wheel] = calm + 1
        pause = 1 if calm > 150 else 4 if self.acceleration < -3 or calm > 75 else 12
        return APPLY if calm % pause == pause - 1 or self.pressures[wheel] < 0.6 * self.lost_at[wheel] else HOLD


def serve(bus: slcanBus) -> None:
    unit, counter = Abs(), 0
    for frame in bus:
        data = bytes(frame.data)
        sound = len(data) == 8 and data[0] == checksum(frame.arbitration_id, data)
        if sound and frame.arbitration_id == MOTION:
            unit.acceleration = 0.005 * signed(data, 12, 14)
        elif sound and frame.arbitration_id == PRESSURES:
            unit.pressures = [0.025 * (signed(data, 12 + 13 * wheel, 13) % 8192) for wheel in range(4)]
        elif sound and frame.arbitration_id == DRIVER:
            unit.braking = data[2] > 0
        elif frame.arbitration_id == WHEEL_SPEEDS:
            speeds = [abs(signed(data, 12 + 13 * wheel, 13)) * 0.05 / 3.6 for wheel in range(4)]
            coils = unit.update(speeds) if sound else [APPLY] * 4
            active_and_pump = 0x30 if any(calm is not None for calm in unit.calm) else 0
            reply = bytearray([0, active_and_pump | counter, sum(c << 2 * wheel for wheel, c in enumerate(coils))])
            reply[0] = checksum(VALVES, bytes(reply))
            bus.send(Message(arbitration_id=VALVES, is_extended_id=False, data=reply))
            counter = (counter + 1) % 15


def main() -> None:
    channel = sys.argv[1] if len(sys.argv) > 1 else "socket://127.0.0.1:28710"
    try:
        bus = slcanBus(channel, bitrate=500000, sleep_after_open=0)
    except (CanError, OSError) as error:
        sys.exit(f"{error}\nStart the simulator first, with --rig abs_ecu.")
    try:
        serve(bus)
    except CanOperationError:
        print("The run is over")


if __name__ == "__main__":
    main()
