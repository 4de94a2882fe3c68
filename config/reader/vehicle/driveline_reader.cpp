#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

/// The middle of the engine's plateau of peak torque.
double peak_torque_speed(const Curve& full_load) {
    std::vector<double> speeds;
    std::ranges::copy_if(full_load.x(), std::back_inserter(speeds),
                         [&](double speed) { return full_load(speed) == full_load.greatest(); });
    return (speeds.front() + speeds.back()) / 2;
}

ConverterSettings read_converter(const Section& converter, const EngineCurves& engine) {
    const double scale = converter.value_or("scale", 1, Quantity::number, {0.05, 20});
    if (!converter.has("torque_at_1000_rpm")) {
        const double stall_speed = converter.value_or("stall_speed", peak_torque_speed(engine.full_load),
                                                      Quantity::angular_speed, positive);
        return default_converter(stall_speed, scale * engine.full_load(stall_speed),
                                 converter.value_or("stall_ratio", 2, Quantity::number, {1, 10}));
    }
    Columns table = converter.table("torque_at_1000_rpm", {{"speed_ratio", Quantity::number, {-10, 100}},
                                                           {"torque_ratio", Quantity::number, not_negative},
                                                           {"torque", Quantity::torque}});
    if (table.empty() || table[0].empty()) {
        return {};
    }
    for (std::size_t row = 0; row < table[0].size(); ++row) {
        const double ratio = table[0][row];
        // Power in less power out is the pump's torque × its speed × (1 − speed ratio × torque ratio).
        if (table[2][row] * (1 - ratio * table[1][row]) < -0.02 * std::abs(table[2][0])) {
            converter.refuse(
                "torque_at_1000_rpm",
                fmt::format("at speed ratio {:g} the converter would give more power than it takes", ratio),
                "Keep speed ratio × torque ratio at most 1 while the torque is positive.");
        }
        table[2][row] *= scale / square(1000 * rpm);
    }
    if (table[0].front() >= 1) {
        converter.refuse("torque_at_1000_rpm", "the table has no row below a speed ratio of 1",
                         "Start it at stall, speed ratio 0.");
        return {};
    }
    return with_overrun({{table[0], table[2]}, {table[0], table[1]}});
}

GearboxSettings read_gearbox(const Section& gearbox, double engine_inertia) {
    const Checkpoint checkpoint(gearbox);
    GearboxSettings settings{.ratios = gearbox.values("ratios", Quantity::number, positive)};
    if (checkpoint.clean() &&
        (settings.ratios.empty() ||
         std::ranges::adjacent_find(settings.ratios, std::less_equal{}) != settings.ratios.end())) {
        gearbox.refuse("ratios", "the ratios do not fall from each gear to the next",
                       "List input speed over output speed, from first gear up.");
    }
    settings.reverse_ratio = gearbox.value("reverse_ratio", Quantity::number, positive);
    settings.efficiency = gearbox.value_or("efficiency", 0.96, Quantity::number, efficiency_range);
    settings.input_inertia =
        gearbox.value_or("input_inertia", 0.15 * engine_inertia, Quantity::inertia, positive);
    settings.output_inertia =
        gearbox.value_or("output_inertia", 0.15 * engine_inertia, Quantity::inertia, positive);
    settings.shift_time = gearbox.value_or("shift_time", 0.5, Quantity::time, {0.01, 10});
    return settings;
}

RetarderSettings read_retarder(const Section& retarder, const DrivelineSettings& driveline) {
    if (retarder.keys().empty()) {
        return {};
    }
    const bool engine_side = retarder.choice("side", {"engine", "wheels"}, 1) == 0;
    RetarderSettings settings{
        .shaft = engine_side ? input_shaft : output_shaft,
        .greatest_torque = retarder.value_or("greatest_torque", unlimited, Quantity::torque, positive),
        .stages = retarder.whole_or("stages", 0, {0, 20}),
        .response_lag = retarder.value_or("response_lag", 0.3, Quantity::time, {0, 10})};
    if (retarder.has("torque")) {
        settings.torque = read_curve(retarder, "torque", {"speed", Quantity::angular_speed, not_negative},
                                     {"torque", Quantity::torque, not_negative});
        settings.greatest_power = retarder.value_or("greatest_power", unlimited, Quantity::power, positive);
    } else {
        settings.greatest_power = retarder.value("greatest_power", Quantity::power, positive);
        const double top_ratio =
            engine_side || driveline.gearbox.ratios.empty() ? 1 : driveline.gearbox.ratios.back();
        settings.torque = retarder_curve_from_power(settings.greatest_power,
                                                    driveline.engine.curves.governed_speed / top_ratio);
    }
    return settings;
}

} // namespace

DrivelineSettings read_driveline(const Section& vehicle, std::size_t axles) {
    DrivelineSettings driveline{.engine = read_engine(vehicle.section("engine"))};
    driveline.converter = read_converter(vehicle.section("converter"), driveline.engine.curves);
    driveline.gearbox = read_gearbox(vehicle.section("gearbox"), driveline.engine.inertia);
    driveline.retarder = read_retarder(vehicle.section("retarder"), driveline);
    read_differentials(vehicle, axles, driveline);
    return driveline;
}

} // namespace driveloop
