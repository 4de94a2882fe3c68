#pragma once

#include "io/text/numbers.h"
#include "io/text/problems.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

/// A conversion to SI. It is kept as a fraction so that "90 km/h" is exactly 25 and "1 ms" exactly 0.001.
struct Unit {
    double times = 1;
    double over = 1;
    double zero = 0; ///< added first; only temperature scales have one

    [[nodiscard]] double to_si(double value) const noexcept { return (value + zero) * times / over; }
};

/// Reads a unit such as "km/h", "N·m" or "kg m2". Throws BadInput, naming units that would do.
Unit parse_unit(std::string_view text, Quantity quantity, const Origin& origin);
/// The unit of a number written without one: SI, but throws BadInput for an angle or shaft speed other than
/// 0.
Unit bare_unit(double value, Quantity quantity, const Origin& origin);
/// Reads a number and its unit, such as "2100 rpm", into SI. `unit` stands in where the text has none.
/// Throws BadInput.
double parse_quantity(std::string_view text, Quantity quantity, const Origin& origin,
                      std::optional<Unit> unit = std::nullopt, DecimalMark mark = DecimalMark::usually_point);

/// What a unit measures, if it is one that a Quantity takes.
std::optional<Quantity> quantity_of(std::string_view unit);
/// The SI unit, empty for a pure number.
std::string_view si_unit(Quantity quantity);
/// An SI value for a message, with the unit that an engineer expects: "1500 kg", "35 deg", "800 rpm".
std::string show_quantity(double value, Quantity quantity);

} // namespace driveloop
