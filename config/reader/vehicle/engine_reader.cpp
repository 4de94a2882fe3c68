#include "config/reader/vehicle/parts.h"
#include "rt_core/driveline/motor_table.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Column engine_speed{"speed", Quantity::angular_speed, not_negative};

/// Reads a whole table, and takes the full-load and motoring curves from its edges.
void read_full_table(const Section& engine, EngineSettings& settings) {
    const Checkpoint checkpoint(engine);
    const std::vector<double> throttles = engine.values("table_throttles", Quantity::number, fraction);
    if (checkpoint.clean() &&
        (throttles.size() < 2 || throttles.front() != 0 || throttles.back() != 1 ||
         std::ranges::adjacent_find(throttles, std::greater_equal{}) != throttles.end())) {
        engine.refuse("table_throttles", "the throttles do not rise from 0 to 1",
                      "List one for each torque column, such as [0, 0.5, 1].");
    }
    std::vector<std::string> names;
    names.reserve(throttles.size());
    std::vector<Column> columns{engine_speed};
    for (const double throttle : throttles) {
        columns.push_back(
            {names.emplace_back(fmt::format("torque at throttle {:g}", throttle)), Quantity::torque});
    }
    const Columns table = engine.table("table", columns);
    if (!checkpoint.clean()) {
        return;
    }
    std::vector<double> torques;
    std::vector<double> motoring;
    for (std::size_t row = 0; row < table[0].size(); ++row) {
        for (std::size_t column = 1; column < table.size(); ++column) {
            torques.push_back(table[column][row]);
        }
        motoring.push_back(std::min(table[1][row], -0.02 * std::ranges::max(table.back())));
    }
    settings.table = {table[0], throttles, torques};
    settings.curves.full_load = {table[0], table.back()};
    settings.curves.motoring = {table[0], motoring};
}

/// A file or a table takes the place of the curves, so that it can be laid over a vehicle that has them.
void read_curves(const Section& engine, EngineSettings& settings) {
    EngineCurves& curves = settings.curves;
    if (engine.has("full_load") || (!engine.has("file") && !engine.has("table"))) {
        curves.full_load = read_curve(engine, "full_load", engine_speed,
                                      {"full load torque", Quantity::torque, not_negative});
    }
    // A diesel makes about 18 bar of mean effective pressure at its peak torque and a petrol engine 12.
    const double likely = 4 * math::pi * std::max(curves.full_load.greatest(), 1.0) / (15 * bar);
    const double displacement = engine.value_or("displacement", likely, Quantity::volume, {1e-6, 0.5});
    curves.motoring = engine.has("motoring") ? read_curve(engine, "motoring", engine_speed,
                                                          {"motoring torque", Quantity::torque, {.high = 0}})
                                             : estimate_motoring(displacement, curves.governed_speed);
    if (const auto file = read_vecto_key(engine, "file", VectoKind::full_load)) {
        curves.full_load = {(*file)[0], (*file)[1]};
        curves.motoring = {(*file)[0], (*file)[2]};
    }
    if (engine.has("table")) {
        read_full_table(engine, settings);
    }
}

void check_speeds(const Section& engine, const EngineCurves& curves) {
    if (curves.governed_speed < 1.2 * curves.idle_speed) {
        engine.refuse(
            "governed_speed", "the governed speed is not well above the idle speed",
            fmt::format("Give at least {:.0f} rpm, or lower idle_speed.", 1.2 * curves.idle_speed / rpm));
    } else if (curves.no_load_speed <= curves.governed_speed) {
        engine.refuse("no_load_speed", "the no-load speed is not above the governed speed",
                      fmt::format("Give about {:.0f} rpm.", 1.05 * curves.governed_speed / rpm));
    } else if (curves.full_load(curves.idle_speed) <= 0) {
        engine.refuse("idle_speed", "the engine has no torque at its idle speed",
                      "Give a positive full-load torque there, or raise idle_speed.");
    } else if (curves.full_load(curves.governed_speed) <= 0) {
        double last = curves.idle_speed;
        for (const double speed : curves.full_load.x()) {
            last = curves.full_load(speed) > 0 ? speed : last;
        }
        engine.refuse(
            engine.has("file") ? "file" : "governed_speed",
            fmt::format("the full-load curve has no torque left at the governed speed of {:.0f} rpm",
                        curves.governed_speed / rpm),
            fmt::format("Set governed_speed to at most {:.0f} rpm, and lower no_load_speed and the shift "
                        "points with it.",
                        last / rpm));
    }
}

EngineSettings read_combustion_engine(const Section& engine, const Section& brake) {
    const Checkpoint checkpoint(engine);
    EngineSettings settings{
        .curves = {.idle_speed = engine.value("idle_speed", Quantity::angular_speed, positive),
                   .governed_speed = engine.value("governed_speed", Quantity::angular_speed, positive)}};
    EngineCurves& curves = settings.curves;
    curves.no_load_speed =
        engine.value_or("no_load_speed", 1.05 * curves.governed_speed, Quantity::angular_speed, positive);
    read_curves(engine, settings);
    if (checkpoint.clean()) {
        check_speeds(engine, curves);
    }
    if (checkpoint.clean()) {
        settings.table =
            engine.has("table") ? govern_engine_table(settings.table, curves) : complete_engine_table(curves);
    }
    settings.can_stall = engine.flag_or("can_stall", true);
    const double peak = curves.full_load.greatest();
    settings.cylinders = engine.whole_or("cylinders", peak < 400 ? 4 : 6, {1, 24});
    settings.starter_torque = engine.value_or("starter_torque", 0.6 * peak, Quantity::torque, not_negative);
    const double loss = -curves.motoring(peak_torque_speed(curves.full_load));
    settings.fuel_use = engine.value_or("fuel_use", 220 / 3.6e9, Quantity::specific_fuel_use, {0, 1e-6}) *
                        peak / (peak + loss);
    if (!brake.keys().empty()) {
        settings.brake =
            read_curve(brake, "torque", engine_speed, {"torque", Quantity::torque, not_negative});
        settings.brake_stages = brake.whole_or("stages", 1, {0, 20});
    }
    return settings;
}

EngineSettings read_motor(const Section& motor) {
    const Checkpoint checkpoint(motor);
    EngineSettings tabulated;
    if (motor.has("table")) {
        read_full_table(motor, tabulated);
    }
    const Curve& full_load = tabulated.curves.full_load;
    const auto read = [&](std::string_view key, Quantity quantity, double of_table) {
        return motor.has("table") ? motor.value_or(key, of_table, quantity, positive)
                                  : motor.value(key, quantity, positive);
    };
    const MotorEnvelope driving{read("torque", Quantity::torque, full_load.greatest()),
                                read("power", Quantity::power, unlimited),
                                motor.value("top_speed", Quantity::angular_speed, positive)};
    const MotorEnvelope braking{
        motor.value_or("regeneration_torque", driving.torque, Quantity::torque, not_negative),
        motor.value_or("regeneration_power", driving.power, Quantity::power, not_negative),
        driving.top_speed};
    const Curve limit = driving_limit(driving);
    EngineSettings settings{.curves = {.full_load = limit,
                                       .governed_speed = driving.top_speed,
                                       .no_load_speed = limit.x().back()},
                            .regeneration = regeneration_limit(braking),
                            .efficiency =
                                motor.value_or("efficiency", 0.9, Quantity::number, efficiency_range)};
    settings.table = motor_table(limit, settings.regeneration,
                                 motor.value_or("coasting_regeneration", 0, Quantity::number, fraction));
    if (motor.has("table") && checkpoint.clean()) {
        settings.table = govern_motor_table(tabulated.table, full_load.x(), driving.top_speed);
        settings.curves.full_load = full_load;
    }
    return settings;
}

} // namespace

double peak_torque_speed(const Curve& full_load) {
    std::vector<double> speeds;
    for (std::size_t i = 0; i < full_load.x().size(); ++i) {
        if (full_load.y()[i] == full_load.greatest()) {
            speeds.push_back(full_load.x()[i]);
        }
    }
    return (speeds.front() + speeds.back()) / 2;
}

EngineSettings read_engine(const Section& vehicle) {
    const bool electric = vehicle.has("motor");
    if (electric && vehicle.has("engine")) {
        vehicle.refuse("motor", "the vehicle has both an engine and a motor",
                       R"(Keep one; remove = ["engine"] drops an inherited table.)");
    }
    const Section section = vehicle.section(electric ? "motor" : "engine");
    EngineSettings settings =
        electric ? read_motor(section) : read_combustion_engine(section, vehicle.section("engine_brake"));
    settings.inertia = section.value("inertia", Quantity::inertia, positive);
    settings.response_lag = section.value_or("response_lag", 0, Quantity::time, {0, 10});
    return settings;
}

} // namespace driveloop
