#pragma once

#include <cstdint>

namespace driveloop {

/// What a value measures, which decides the units it may be written in.
enum class Quantity : std::uint8_t {
    number,            ///< 1; also %
    length,            ///< m
    area,              ///< m²
    volume,            ///< m³
    mass,              ///< kg
    time,              ///< s
    frequency,         ///< Hz
    angle,             ///< rad; a bare number other than 0 is refused
    angular_speed,     ///< rad/s; a bare number other than 0 is refused
    angular_accel,     ///< rad/s²
    speed,             ///< m/s
    acceleration,      ///< m/s²
    force,             ///< N
    torque,            ///< N·m
    torque_rate,       ///< N·m/s
    power,             ///< W
    energy,            ///< J
    pressure,          ///< Pa
    pressure_rate,     ///< Pa/s
    inertia,           ///< kg·m²
    stiffness,         ///< N/m
    damping,           ///< N·s/m
    angular_stiffness, ///< N·m/rad
    angular_damping,   ///< N·m·s/rad
    density,           ///< kg/m³
    temperature,       ///< K
    heat_capacity,     ///< J/K
    heat_conductance,  ///< W/K
    volume_flow,       ///< m³/s
    specific_fuel_use, ///< kg/J; also g/kWh
};

} // namespace driveloop
