#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace driveloop {

inline constexpr std::size_t brake_circuits = 2;

/// The first axle has one circuit, and the rest share the other.
constexpr std::size_t circuit_of(std::size_t wheel) noexcept {
    return wheel < 2 ? 0 : 1;
}

/// One wheel's two coils, each from 0 (off) to 1. With both off, the wheel gets the driver's pressure.
/// An air modulator's hold and exhaust coils do the same.
struct WheelValves {
    double inlet = 0;  ///< on: closed, which holds the pressure
    double outlet = 0; ///< on: open, which releases it
};

/// With both coils on and the pump running, a circuit makes pressure without the driver. On air
/// brakes, the isolation coil alone feeds the circuit from its tank.
struct CircuitValves {
    double isolation = 0; ///< on: cut off from the master cylinder
    double suction = 0;   ///< on: the pump draws from the reservoir
};

/// All that a brake controller can command.
struct BrakeValves {
    std::vector<WheelValves> wheels;
    std::array<CircuitValves, brake_circuits> circuits{};
    bool pump = false;
};

} // namespace driveloop
