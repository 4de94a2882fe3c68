#include "config/reader/vehicle/parts.h"
#include "config/reader/vehicle/sensor_reader.h"

namespace driveloop {
namespace {

/// An assist is fitted if its table is there.
bool is_enabled(const Section& assist) {
    return assist.flag_or("enabled", !assist.keys().empty());
}

AssistSettings read_assists(const Section& vehicle) {
    AssistSettings assists{.abs = read_abs(vehicle.section("abs")),
                           .roll_stability = read_roll_stability(vehicle.section("roll_stability"))};
    const Section esp = vehicle.section("esp");
    assists.esp = {
        is_enabled(esp),
        esp.value_or("yaw_threshold", assists.esp.yaw_threshold, Quantity::angular_speed, positive),
        esp.value_or("efficiency", assists.esp.efficiency, Quantity::number, {0, 2})};
    const Section traction = vehicle.section("traction");
    assists.traction = {
        is_enabled(traction), traction.value_or("slip", assists.traction.slip, Quantity::number, fraction),
        traction.value_or("brake_below", assists.traction.brake_below, Quantity::speed, not_negative)};
    const Section hill = vehicle.section("hill_hold");
    assists.hill_hold = {
        is_enabled(hill), hill.value_or("time", assists.hill_hold.time, Quantity::time, {0, 600}),
        hill.value_or("min_grade", assists.hill_hold.least_grade, Quantity::number, fraction)};
    return assists;
}

std::vector<PedalLink> read_pedals(const Section& pedals) {
    const std::vector<std::pair<std::string, PedalLink>> possible{
        {"throttle", {&DriverInputs::throttle, &DriverInputs::throttle}},
        {"brake", {&DriverInputs::brake, &DriverInputs::brake}},
        {"clutch", {&DriverInputs::clutch, &DriverInputs::clutch}},
        {"retarder", {&DriverInputs::retarder, &DriverInputs::retarder}},
        {"brake_to_retarder", {&DriverInputs::brake, &DriverInputs::retarder}},
        {"brake_to_engine_brake", {&DriverInputs::brake, &DriverInputs::engine_brake}},
        {"retarder_to_engine_brake", {&DriverInputs::retarder, &DriverInputs::engine_brake}}};
    std::vector<PedalLink> links;
    for (const auto& [key, link] : possible) {
        if (!pedals.has(key)) {
            continue;
        }
        const Checkpoint checkpoint(pedals);
        const Curve curve = read_curve(pedals, key, {"pedal", Quantity::number, fraction},
                                       {"demand", Quantity::number, fraction});
        if (checkpoint.clean() && curve(0) != 0) {
            pedals.refuse(key, "this map acts with the pedal released", "Start it with the row [0, 0].");
        }
        links.push_back({link.pedal, link.actuator, curve});
    }
    return links;
}

} // namespace

AbsSettings read_abs(const Section& abs) {
    const AbsSettings usual;
    return {is_enabled(abs), abs.flag_or("select_low", usual.select_low),
            abs.value_or("yaw_build_up_time", usual.yaw_build_up_time, Quantity::time, {0, 100}),
            abs.value_or("extra_slip", 0, Quantity::number, fraction)};
}

RollStabilitySettings read_roll_stability(const Section& roll) {
    return {is_enabled(roll),
            roll.value_or("threshold", RollStabilitySettings().threshold, Quantity::number, {0.05, 1})};
}

ControllerSettings read_control(const Section& vehicle, const DrivelineSettings& driveline,
                                bool driveline_is_sound) {
    ControllerSettings control{.pedals = read_pedals(vehicle.section("pedals")),
                               .shifting = read_shifting(vehicle, driveline.gearbox.ratios.size(),
                                                         driveline_is_sound ? &driveline : nullptr),
                               .assists = read_assists(vehicle)};
    if (!driveline.converter) {
        control.shifting.lock_up = {};
    }
    const Section limiter = vehicle.section("speed_limiter");
    control.speed = {is_enabled(vehicle.section("cruise")), is_enabled(limiter)};
    if (control.speed.limiter_enabled || limiter.has("speed")) {
        control.speed.limit = limiter.value("speed", Quantity::speed, positive);
    }
    if (vehicle.has("motor")) {
        control.regeneration_limit =
            vehicle.section("motor").value_or("regeneration_limit", 2, Quantity::acceleration, not_negative);
    }
    const Section brakes = vehicle.section("brakes");
    control.sensors =
        read_sensors(vehicle.section("sensor"), brakes.choice("type", {"hydraulic", "air"}, 0) == 1,
                     brakes.value_or("pressure", 0, Quantity::pressure, {1 * bar, 1000 * bar}));
    return control;
}

} // namespace driveloop
