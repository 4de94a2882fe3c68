#include "io/text/units.h"

#include "io/text/strings.h"
#include "io/text/unit_grammar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

struct Measure {
    Quantity quantity;
    std::string_view noun;
    std::string_view si;
    std::string_view others; ///< the usual one first
};

constexpr auto measures = std::to_array<Measure>({
    {Quantity::number, "a pure number", "", "%"},
    {Quantity::length, "a length", "m", "mm, cm, km, in, ft"},
    {Quantity::area, "an area", "m²", "cm2, mm2, ft2, in2"},
    {Quantity::volume, "a volume", "m³", "L, cm3, in3"},
    {Quantity::mass, "a mass", "kg", "t, g, lb"},
    {Quantity::time, "a time", "s", "ms, us, min, h"},
    {Quantity::frequency, "a frequency", "Hz", "kHz, 1/s"},
    {Quantity::angle, "an angle", "rad", "deg, rev"},
    {Quantity::angular_speed, "an angular speed", "rad/s", "rpm, deg/s, 1/min"},
    {Quantity::angular_accel, "an angular acceleration", "rad/s²", "deg/s2, rpm/s"},
    {Quantity::speed, "a speed", "m/s", "km/h, mph"},
    {Quantity::acceleration, "an acceleration", "m/s²", "g, ft/s2"},
    {Quantity::force, "a force", "N", "kN, lbf"},
    {Quantity::torque, "a torque", "N·m", "Nm, kNm, lb-ft"},
    {Quantity::torque_rate, "a torque rate", "N·m/s", "Nm/s, Nm/ms"},
    {Quantity::power, "a power", "W", "kW, hp, PS"},
    {Quantity::energy, "an energy", "J", "kJ, MJ, kWh"},
    {Quantity::pressure, "a pressure", "Pa", "bar, kPa, MPa, psi"},
    {Quantity::pressure_rate, "a pressure rate", "Pa/s", "bar/s, MPa/s, psi/s"},
    {Quantity::inertia, "a moment of inertia", "kg·m²", "kg m2, lb ft2"},
    {Quantity::stiffness, "a stiffness", "N/m", "N/mm, kN/m, lbf/in"},
    {Quantity::damping, "a damping rate", "N·s/m", "Ns/m, kNs/m, Ns/mm, lbf s/in"},
    {Quantity::angular_stiffness, "an angular stiffness", "N·m/rad", "Nm/deg, kNm/rad"},
    {Quantity::angular_damping, "an angular damping rate", "N·m·s/rad", "Nms/rad, Nms/deg"},
    {Quantity::density, "a density", "kg/m³", "kg/L, g/cm3, lb/ft3"},
    {Quantity::temperature, "a temperature", "K", "°C, °F"},
    {Quantity::heat_capacity, "a heat capacity", "J/K", "kJ/K"},
    {Quantity::heat_conductance, "a heat conductance", "W/K", "kW/K"},
    {Quantity::volume_flow, "a volume flow", "m³/s", "L/min, L/s"},
    {Quantity::specific_fuel_use, "a specific fuel use", "kg/J", "g/kWh"},
});

const Measure& measure_of(Quantity quantity) {
    return measures.at(static_cast<std::size_t>(std::ranges::find(measures, quantity, &Measure::quantity) -
                                                measures.begin()));
}

const Dimension& dimension_of(const Measure& measure) {
    static const auto dimensions = [] {
        std::vector<Dimension> all;
        all.reserve(measures.size());
        for (const Measure& each : measures) {
            all.push_back(unit_readings(each.si.empty() ? "1" : each.si).at(0).dimension);
        }
        return all;
    }();
    return dimensions[static_cast<std::size_t>(&measure - measures.data())];
}

/// Engine data sheets write revolutions per minute as 1/min.
std::vector<UnitReading> readings_of(std::string_view text) {
    const std::string key = name_key(text);
    const bool per_minute = key == "1min" || key == "min1" || text == "/min" || text == "min⁻¹";
    std::vector<UnitReading> readings = unit_readings(text);
    if (per_minute && !readings.empty()) {
        readings.insert(readings.begin(), unit_readings("rpm").at(0));
    }
    return readings;
}

std::string advice(const Measure& measure) {
    return measure.si.empty() ? "Write it with no unit, or in %."
                              : fmt::format("Write it in one of: {}, {}.", measure.si, measure.others);
}

/// "-" and "1" head a column of pure numbers, but "0.5-" is a ledger's negative and "2 1" is two numbers.
bool may_follow_number(std::string_view unit) {
    const bool no_symbol = unit.find_first_not_of("1 .*^_/()-") == std::string_view::npos;
    return unit.empty() || !(no_symbol || unit.starts_with('-') || unit.starts_with("\u2212"));
}

bool needs_unit(Quantity quantity) {
    return quantity == Quantity::angle || quantity == Quantity::angular_speed;
}

} // namespace

Unit parse_unit(std::string_view text, Quantity quantity, const Origin& origin) {
    const Measure& wanted = measure_of(quantity);
    for (const UnitReading& reading : readings_of(text)) {
        if (reading.dimension == dimension_of(wanted)) {
            return reading.unit;
        }
    }
    if (const auto given = quantity_of(text)) {
        throw BadInput(origin,
                       fmt::format("{} is the unit of {}, but this is {}", in_quotes(text),
                                   measure_of(*given).noun, wanted.noun),
                       advice(wanted));
    }
    throw BadInput(origin, fmt::format("{} is not a unit of {}", in_quotes(text), wanted.noun),
                   advice(wanted));
}

Unit bare_unit(double value, Quantity quantity, const Origin& origin) {
    if (needs_unit(quantity) && value != 0 && std::isfinite(value)) {
        const Measure& measure = measure_of(quantity);
        throw BadInput(origin,
                       fmt::format("{} has no unit, and {} without one is ambiguous", value, measure.noun),
                       fmt::format(R"(Write "{0} {1}" or "{0} {2}".)", value,
                                   split(measure.others, ',').front(), measure.si));
    }
    return {};
}

double parse_quantity(std::string_view text, Quantity quantity, const Origin& origin,
                      std::optional<Unit> unit, DecimalMark mark) {
    const auto written = split_number(text);
    if (!written || !may_follow_number(written->rest)) {
        throw BadInput(origin,
                       trimmed(text).empty() ? "there is no value" : in_quotes(text) + " is not a number",
                       "Give a finite number. " + advice(measure_of(quantity)));
    }
    const double number = parse_digits(written->digits, mark, origin);
    if (!written->rest.empty()) {
        unit = parse_unit(written->rest, quantity, origin);
    }
    const double value = (unit ? *unit : bare_unit(number, quantity, origin)).to_si(number);
    if (!std::isfinite(value)) {
        throw BadInput(origin, in_quotes(text) + " is too large", "Check the number and its unit.");
    }
    return value;
}

std::optional<Quantity> quantity_of(std::string_view unit) {
    for (const UnitReading& reading : readings_of(unit)) {
        for (const Measure& measure : measures) {
            if (reading.dimension == dimension_of(measure)) {
                return measure.quantity;
            }
        }
    }
    return std::nullopt;
}

std::string_view si_unit(Quantity quantity) {
    return measure_of(quantity).si;
}

std::string show_quantity(double value, Quantity quantity) {
    const Measure& measure = measure_of(quantity);
    if (needs_unit(quantity)) {
        const std::string usual = split(measure.others, ',').front();
        return fmt::format("{:.7g} {}", value / parse_unit(usual, quantity, {}).to_si(1), usual);
    }
    return fmt::format("{:.7g}{}{}", value, measure.si.empty() ? "" : " ", measure.si);
}

} // namespace driveloop
