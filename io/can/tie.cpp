#include "io/can/tie.h"

#include "io/text/strings.h"
#include "io/text/unit_grammar.h"
#include "rt_core/signals/output_group.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

/// With the spellings that DBC files have and settings files do not.
std::string spelt_out(const std::string& unit) {
    const std::string key = name_key(unit);
    return key == "degk" ? "K" : key == "degc" ? "degC" : key == "degs" ? "deg/s" : unit;
}

std::optional<Unit> conversion(const std::string& unit, const Dimension& dimension) {
    std::vector<UnitReading> readings = unit_readings(spelt_out(unit));
    if (quantity_of(unit) == Quantity::angular_speed) { // as 1/min is
        readings.push_back(
            {parse_unit(unit, Quantity::angular_speed, {}), unit_readings("rad/s").at(0).dimension});
    }
    for (const UnitReading& reading : readings) {
        if (reading.dimension == dimension) {
            return reading.unit;
        }
    }
    return std::nullopt;
}

double radius_for(const TieSettings& settings, const BusPlant& plant) {
    for (std::size_t wheel = 0; wheel < plant.wheel_radii.size() && settings.radius == 0; ++wheel) {
        if (settings.plant.find(wheel_prefix(wheel)) != std::string::npos) {
            return plant.wheel_radii[wheel];
        }
    }
    return settings.radius;
}

/// The DBC file's unit, as a conversion to the signal's.
Unit unit_between(const TieSettings& settings, const SignalInfo& signal, const BusPlant& plant) {
    const std::vector<UnitReading> own = unit_readings(signal.unit);
    const bool remark = signal.unit == "1" && unit_readings(settings.unit).empty(); // such as "gear"
    if (name_key(settings.unit) == name_key(signal.unit) && own.empty()) {
        return {};
    }
    if (settings.unit.empty() || settings.unit == "-" || remark) {
        return {};
    }
    if (!own.empty()) {
        Dimension dimension = own.front().dimension;
        if (const auto unit = conversion(settings.unit, dimension)) {
            return *unit;
        }
        // Turning becomes travel: a radian gives way to a metre.
        const double radius = dimension.back() == 1 ? radius_for(settings, plant) : 0;
        dimension.back() = 0;
        ++dimension.front();
        if (const auto unit = conversion(settings.unit, dimension); unit && radius > 0) {
            return {unit->times, unit->over * radius};
        }
    }
    throw BadInput(
        settings.origin,
        fmt::format("{} is in {}, which does not convert to the message's {}", signal.name,
                    signal.unit == "1" ? "no unit" : signal.unit, in_quotes(settings.unit)),
        fmt::format(R"(Check the signal, or say which unit is meant: {{ signal = "{}", unit = "{}" }}.)",
                    signal.name, signal.unit));
}

} // namespace

SignalId plant_signal(const SignalTable& table, const std::string& name, const Origin& origin, bool input) {
    const auto id = table.find(name);
    if (id && (!input || table[*id].input)) {
        return *id;
    }
    std::vector<std::string> known = table.names();
    std::erase_if(known, [&](const std::string& each) { return input && !table[table.id(each)].input; });
    const auto nearest =
        table.find("outside." + name) && input ? "outside." + name : nearest_name(name, known);
    throw BadInput(
        origin, id ? name + " is an output, so no frame can set it" : "there is no signal " + in_quotes(name),
        nearest ? "Did you mean " + *nearest + "?" : "`driveloop signals` lists them.");
}

Tie make_tie(const TieSettings& settings, const BusPlant& plant, bool input) {
    const SignalId id = plant_signal(*plant.table, settings.plant, settings.origin, input);
    const Unit unit = unit_between(settings, (*plant.table)[id], plant);
    return {.signal = settings.signal,
            .plant = id,
            .gain = settings.gain * unit.over / unit.times,
            .offset = settings.offset - (settings.gain * unit.zero),
            .fallback = settings.fallback};
}

std::string si_unit_for(const std::string& unit) {
    const auto quantity = quantity_of(spelt_out(unit));
    return quantity && quantity != Quantity::number ? std::string(si_unit(*quantity)) : "1";
}

} // namespace driveloop
