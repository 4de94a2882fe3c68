#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Range lag_range{0, 10};
constexpr double litre = 1e-3; // m³

HydraulicSettings read_hydraulics(const Section& brakes) {
    HydraulicSettings unit;
    unit.boost = brakes.value_or("boost", unit.boost, Quantity::number, {1, 50});
    unit.run_out = brakes.value_or("booster_run_out", unit.run_out, Quantity::number, {0.05, 1});
    unit.build_rate = brakes.value_or("build_rate", unit.build_rate, Quantity::pressure_rate, positive);
    unit.release_rate = brakes.value_or("release_rate", unit.release_rate, Quantity::pressure_rate, positive);
    unit.pump_rate = brakes.value_or("pump_rate", unit.pump_rate, Quantity::pressure_rate, not_negative);
    unit.valve_lag = brakes.value_or("valve_lag", unit.valve_lag, Quantity::time, {0, 1});
    return unit;
}

/// Each pressure must be below the next.
void check_pressures(const Section& section, const AirSettings& air, double brake_pressure) {
    const std::vector<std::pair<std::string, double>> rising{{"dump_pressure", air.dump_pressure},
                                                             {"hold_off_pressure", air.hold_off_pressure},
                                                             {"warning_pressure", air.warning_pressure},
                                                             {"cut_in", air.cut_in},
                                                             {"cut_out", air.cut_out}};
    for (std::size_t i = 0; i + 1 < rising.size(); ++i) {
        const auto& [key, pressure] = rising[i];
        const auto& [next_key, next] = rising[i + 1];
        if (pressure >= next) {
            section.refuse(section.has(key) ? key : next_key,
                           fmt::format("{} ({:g} bar) is not below {} ({:g} bar)", key, pressure / bar,
                                       next_key, next / bar),
                           "They rise in the order dump_pressure, hold_off_pressure, warning_pressure, "
                           "cut_in, cut_out.");
        }
    }
    if (brake_pressure > air.cut_out) {
        section.refuse(
            "cut_out",
            fmt::format("the tanks never reach the brakes' pressure of {:g} bar", brake_pressure / bar),
            fmt::format("Set brakes.pressure to at most {:g} bar, or raise cut_out.", air.cut_out / bar));
    }
}

AirSettings read_air(const Section& section, const std::vector<Section>& axles, double brake_pressure) {
    const Checkpoint checkpoint(section);
    AirSettings air{.compressor_displacement =
                        section.value_or("compressor_delivery", 0.2 * litre, Quantity::volume, not_negative),
                    .tank_volumes = {section.value_or("front_tank", 30 * litre, Quantity::volume, positive),
                                     section.value_or("rear_tank", 45 * litre, Quantity::volume, positive)}};
    const auto read = [&](std::string_view key, double& value, Quantity quantity, Range range) {
        value = section.value_or(key, value, quantity, range);
    };
    constexpr Range pressure_range{0.1 * bar, 30 * bar};
    read("cut_in", air.cut_in, Quantity::pressure, pressure_range);
    read("cut_out", air.cut_out, Quantity::pressure, pressure_range);
    read("warning_pressure", air.warning_pressure, Quantity::pressure, pressure_range);
    read("hold_off_pressure", air.hold_off_pressure, Quantity::pressure, pressure_range);
    read("dump_pressure", air.dump_pressure, Quantity::pressure, pressure_range);
    read("line_delay", air.line_delay, Quantity::time, lag_range);
    read("relay_lag", air.relay_lag, Quantity::time, lag_range);
    read("apply_lag", air.apply_lag, Quantity::time, {0.01, 10});
    read("release_lag", air.release_lag, Quantity::time, {0.01, 10});
    read("valve_lag", air.valve_lag, Quantity::time, lag_range);
    read("spring_lag", air.spring_lag, Quantity::time, lag_range);
    read("leak", air.leak, Quantity::pressure_rate, not_negative);
    for (const Section& axle : axles) {
        air.chamber_volumes.push_back(
            axle.value_or("chamber_volume", 1.2 * litre, Quantity::volume, positive));
    }
    if (checkpoint.clean()) {
        check_pressures(section, air, brake_pressure);
    }
    return air;
}

AxleBrakeSettings read_axle_brake(const Section& axle) {
    AxleBrakeSettings brake{.torque = axle.value("brake_torque", Quantity::torque, not_negative),
                            .parking_torque =
                                axle.value_or("parking_brake_torque", 0, Quantity::torque, not_negative)};
    if (axle.has("brake_curve")) {
        brake.curve = read_curve(axle, "brake_curve", {"demand", Quantity::number, fraction},
                                 {"pressure", Quantity::number, fraction});
    }
    if (axle.has("load_sensing")) {
        const Curve by_mass = read_curve(axle, "load_sensing", {"axle load", Quantity::mass, not_negative},
                                         {"share", Quantity::number, fraction});
        std::vector<double> loads = by_mass.x();
        std::ranges::for_each(loads, [](double& load) { load *= standard_gravity; });
        brake.load_sensing = Curve(loads, by_mass.y());
    }
    // A drum grows away from its shoes as it heats, so it fades sooner than a disc, and is cooled less well.
    const bool drum = axle.choice("brake_type", {"disc", "drum"}, 0) == 1;
    const Curve fade =
        drum ? Curve({zero_celsius + 250, zero_celsius + 450, zero_celsius + 650}, {1, 0.55, 0.3})
             : Curve({zero_celsius + 450, zero_celsius + 700, zero_celsius + 900}, {1, 0.65, 0.4});
    // Brakes have about 3 g of iron for each N·m, at 500 J/kg/K.
    const double capacity = 1.5 * std::max({brake.torque, brake.parking_torque, 100.0});
    brake.heat = read_heat(axle, "brake_",
                           {.capacity = capacity, .cooling = capacity / (drum ? 1800 : 700), .fade = fade});
    return brake;
}

} // namespace

BrakeSettings read_brakes(const Section& vehicle, const std::vector<Section>& axles) {
    const Section brakes = vehicle.section("brakes");
    const Checkpoint checkpoint(brakes);
    const bool air = brakes.choice("type", {"hydraulic", "air"}, 0) == 1;
    BrakeSettings settings{
        .pressure = brakes.value("pressure", Quantity::pressure, {1 * bar, 1000 * bar}),
        .lag = brakes.value_or("lag", 0.1, Quantity::time, lag_range),
        .parking_lag = brakes.value_or("parking_lag", 0.3, Quantity::time, lag_range),
        .threshold = brakes.value_or("threshold", air ? 0.3 * bar : 0, Quantity::pressure, not_negative),
        .hysteresis = brakes.value_or("hysteresis", air ? 0.1 * bar : 0, Quantity::pressure, not_negative)};
    if (checkpoint.clean() &&
        (settings.threshold > settings.pressure / 2 || settings.hysteresis > 2 * settings.threshold)) {
        brakes.refuse("threshold",
                      "with this threshold and hysteresis the brakes could not both apply and let go",
                      "Keep the threshold under half the pressure, and at least half the hysteresis.");
    }
    if (air) {
        settings.air = read_air(vehicle.section("air"), axles, checkpoint.clean() ? settings.pressure : 0);
    } else {
        settings.hydraulic = read_hydraulics(brakes);
    }
    for (const Section& axle : axles) {
        settings.axles.push_back(read_axle_brake(axle));
    }
    return settings;
}

TrailerBrakeSettings read_trailer_brakes(const Section& unit, const std::vector<Section>& axles,
                                         double mass) {
    const Section brakes = unit.section("brakes");
    TrailerBrakeSettings trailer{.brakes = read_brakes(unit, axles),
                                 .abs = read_abs(unit.section("abs")),
                                 .roll_stability = read_roll_stability(unit.section("roll_stability")),
                                 .line_reach = brakes.value_or("line_reach", 2, Quantity::length, positive)};
    if (brakes.choice("control", {"line", "overrun"}, 0) == 1) {
        const double weight = mass * standard_gravity;
        const double threshold =
            brakes.value_or("overrun_threshold", 0.03 * weight, Quantity::force, not_negative);
        trailer.overrun = {threshold,
                           brakes.value_or("overrun_force", threshold + 0.1 * weight, Quantity::force,
                                           {.low = threshold, .excludes_low = true}),
                           brakes.value_or("overrun_lag", 0.6, Quantity::time, lag_range)};
    }
    return trailer;
}

} // namespace driveloop
