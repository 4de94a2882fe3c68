#include "rt_core/driveline/driveline.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr double longest_run = 600; // s

/// Names what holds a vehicle at its steady speed under full throttle.
void explain_steady_speed(ProvingDrive& drive, const ProvingVehicle& vehicle, ProvingResult& result) {
    const LossShares losses(drive);
    drive.run(0.5);
    const double engine_rpm = drive["engine.speed"] / rpm;
    result.set("engine_speed", drive["engine.speed"]);
    if (drive["speed_limiter.active"] != 0) {
        result.limited_by(LimitCause::governor, "The speed limiter holds the throttle back.");
    } else if (is_governed(drive, vehicle)) {
        result.limited_by(LimitCause::governor,
                          fmt::format("The governor holds the engine at {:.0f} rpm in gear {:.0f}.",
                                      engine_rpm, drive["gearbox.gear"]));
    } else if (wheels_spin(drive)) {
        result.limited_by(LimitCause::grip, "The driven wheels can pass no more force to the ground.");
    } else {
        result.limited_by(LimitCause::torque,
                          fmt::format("The engine's {:.0f} kW at {:.0f} rpm in gear {:.0f} all go to: {}.",
                                      drive["engine.torque"] * drive["engine.speed"] / 1e3, engine_rpm,
                                      drive["gearbox.gear"], losses.text(drive)));
    }
}

void run_gear_speed(const ProvingJob& job, ProvingResult& result) {
    const int gear = job.conditions.gear.value_or(job.vehicle.gears());
    const double likely = std::min(job.vehicle.governed_speed_in(gear), job.vehicle.facts().likely_top_speed);
    ProvingDrive drive(job,
                       {.speed = 0.95 * likely,
                        .inputs = {{"driver.gear", gear}, {"driver.selector", 1}, {"driver.throttle", 1}},
                        .traces = {speed_trace()}});
    const double speed = settled_speed(drive, longest_run);
    explain_steady_speed(drive, job.vehicle, result);
    if (drive["gearbox.gear"] == gear) {
        result.set("speed", speed);
    } else {
        result.limited_by(LimitCause::torque, "The engine cannot hold any speed in this gear.");
    }
    result.charts = drive.charts();
}

void run_top_speed(const ProvingJob& job, ProvingResult& result) {
    ProvingDrive drive(job, {.inputs = {{"driver.selector", 1}, {"driver.throttle", 1}},
                             .traces = {speed_trace(), engine_speed_trace()}});
    result.set("speed", settled_speed(drive, longest_run));
    explain_steady_speed(drive, job.vehicle, result);
    result.charts = drive.charts();
}

/// Times the slowing from one speed to another, with the controls as they are. It starts a little faster, so
/// that the driveline has settled by the first.
void time_slowing(ProvingDrive& drive, const ProvingConditions& conditions, ProvingResult& result,
                  const std::function<void()>& look = nullptr) {
    const double from = conditions.from.value_or(0);
    const double to = std::max(conditions.to.value_or(0), 0.01);
    const auto start = drive_to(drive, &DriveMark::speed, from, -1, longest_run);
    const LossShares losses(drive);
    const auto end = drive_to(drive, &DriveMark::speed, to, -1, 2 * longest_run, look);
    if (start && end) {
        result.set("time", end->time - start->time);
        result.set("distance", end->distance - start->distance);
        result.set("force", (start->motion - end->motion) / (end->distance - start->distance));
        result.reason = "The energy goes to: " + losses.text(drive) + ".";
    } else {
        result.shortfall = clamp01((drive.speed() - to) / (from - to));
        result.reason =
            fmt::format("It slows no further than {:.1f} km/h.", drive.speed() / kilometre_an_hour);
    }
    result.charts = drive.charts();
}

void run_coast(const ProvingJob& job, ProvingResult& result) {
    const int gear = job.conditions.gear.value_or(0);
    ProvingDrive drive(job, {.speed = job.conditions.from.value_or(0) + (gear > 0 ? 0.4 : 0.1),
                             .inputs = {{"driver.gear", gear}, {"driver.selector", std::min(gear, 1)}},
                             .traces = {speed_trace(), {"body.ax", "Deceleration", "m/s²", -1}}});
    bool held = true;
    time_slowing(drive, job.conditions, result, [&] { held = held && drive["gearbox.gear"] == gear; });
    if (!held) {
        result.notes.emplace_back("The gearbox left that gear, to keep the engine within its speeds.");
    }
}

void run_retarder(const ProvingJob& job, ProvingResult& result) {
    const RetarderSettings& retarder = job.vehicle.driveline().retarder;
    ProvingDrive drive(job, {.speed = job.conditions.from.value_or(0) + 1.5,
                             .inputs = {{"driver.gear", job.conditions.gear.value_or(0)},
                                        {"driver.selector", 1},
                                        {"driver.retarder", 1}},
                             .traces = {speed_trace(), {"retarder.torque", "Retarder torque", "N·m"}}});
    bool cut = false;
    double least_left = 1;
    double most_power = 0;
    time_slowing(drive, job.conditions, result, [&] {
        const double shaft =
            drive[retarder.shaft == input_shaft ? "gearbox.input_speed" : "gearbox.output_speed"];
        cut = cut || drive["abs.drag_cut"] != 0 || drive.wheel_speed() < 0.8 * drive.speed();
        least_left = std::min(least_left, retarder.heat.fade(drive["retarder.temperature"]));
        most_power = std::max(most_power, drive["retarder.torque"] * shaft);
    });
    const double weight = job.vehicle.facts().mass * standard_gravity;
    result.set("grade", std::tan(std::asin(std::min(result.figure("force").value / weight, 0.99))));
    if (cut) {
        result.limited_by(LimitCause::grip, "The retarder drags the driven wheels past their grip.");
    } else if (least_left < 0.97) {
        result.limited_by(LimitCause::fade, fmt::format("Heat takes {:.0f} % of the retarder's torque.",
                                                        100 * (1 - least_left)));
    } else {
        result.limited_by(LimitCause::torque,
                          fmt::format("The retarder gives all it has, up to {:.0f} kW. {}", most_power / 1e3,
                                      result.reason));
    }
}

void run_acceleration(const ProvingJob& job, ProvingResult& result) {
    const auto& [from, to, over, gear, pedal] = job.conditions;
    ProvingDrive drive(job, {.speed = from.value_or(0),
                             .inputs = {{"driver.gear", gear.value_or(0)}, {"driver.selector", 1}},
                             .traces = {speed_trace(), engine_speed_trace()}});
    drive.set("driver.throttle", pedal.value_or(1));
    double looks = 0;
    double spinning = 0;
    double governed = 0;
    const auto look = [&] {
        ++looks;
        spinning += as_number(wheels_spin(drive));
        governed += as_number(is_governed(drive, job.vehicle));
    };
    const auto end = over ? drive_to(drive, &DriveMark::distance, *over, 1, longest_run, look)
                          : drive_to(drive, &DriveMark::speed, to.value_or(0), 1, longest_run, look);
    if (!end) {
        result.shortfall = over ? 1 : clamp01(1 - drive.speed() / to.value_or(1));
        const double reached = drive.speed() / kilometre_an_hour;
        explain_steady_speed(drive, job.vehicle, result);
        result.reason = fmt::format("It gets no further than {:.1f} km/h. {}", reached, result.reason);
    } else {
        result.set("time", end->time);
        result.set("distance", end->distance);
        result.set("speed", end->speed);
        result.set("engine_speed", drive["engine.speed"]);
        const auto share = [&](double count) { return 100 * count / std::max(looks, 1.0); };
        const double pulling = std::max(looks - spinning - governed, 0.0);
        result.limited_by(spinning > pulling   ? LimitCause::grip
                          : governed > pulling ? LimitCause::governor
                                               : LimitCause::torque,
                          fmt::format("The engine's torque is the limit for {:.0f} % of the time, grip for "
                                      "{:.0f} % and the governor for {:.0f} %.",
                                      share(pulling), share(spinning), share(governed)));
    }
    result.charts = drive.charts();
}

void run_creep(const ProvingJob& job, ProvingResult& result) {
    ProvingDrive drive(job,
                       {.inputs = {{"driver.selector", 1}}, .traces = {speed_trace(), engine_speed_trace()}});
    const double speed = settled_speed(drive, 120);
    result.set("speed", speed);
    result.set("engine_speed", drive["engine.speed"]);
    const double free = job.vehicle.speed_in_gear(std::max(static_cast<int>(drive["gearbox.gear"]), 1),
                                                  drive["engine.speed"]);
    const bool held_back = speed < 0.5 * free;
    result.limited_by(held_back ? LimitCause::torque : LimitCause::governor,
                      fmt::format("The idle governor holds {:.0f} rpm, and the converter slips by {:.0f} %.",
                                  drive["engine.speed"] / rpm, 100 * (1 - speed / free)));
    result.charts = drive.charts();
}

void run_stall(const ProvingJob& job, ProvingResult& result) {
    DriveStart start{.inputs = {{"driver.selector", 1},
                                {"driver.brake", 1},
                                {"driver.parking_brake", 1},
                                {"traction.off", 1}},
                     .traces = {engine_speed_trace(), {"converter.turbine_torque", "Turbine torque", "N·m"}}};
    for (std::size_t w = 0; w < job.vehicle.facts().wheel_loads.size(); ++w) {
        start.inputs.emplace_back(wheel_prefix(w) + "brake_ratio", 10); // as chocks and chains would
    }
    ProvingDrive drive(job, start);
    drive.set("driver.throttle", 1);
    double before = 0;
    while (drive.time() < 30 && std::abs(drive["engine.speed"] - before) > 1e-4 * before) {
        before = drive["engine.speed"];
        drive.run(1);
    }
    result.set("speed", drive["engine.speed"]);
    result.set("torque", drive["converter.turbine_torque"]);
    if (is_governed(drive, job.vehicle)) {
        result.limited_by(LimitCause::governor,
                          "The converter is too loose to hold the engine off its governor.");
    } else {
        result.limited_by(
            LimitCause::torque,
            fmt::format("The converter takes all of the engine's {:.0f} N·m.", drive["engine.torque"]));
    }
    result.charts = drive.charts();
}

std::string lacks_converter(const ProvingVehicle& vehicle) {
    return vehicle.driveline().converter ? "" : "it has no torque converter";
}

std::string lacks_retarder(const ProvingVehicle& vehicle) {
    return vehicle.driveline().retarder.torque.greatest() > 0 ? "" : "it has no retarder";
}

} // namespace

std::vector<ProvingTest> driving_tests() {
    const ProvingFigure speed{"speed", "Speed", Quantity::speed, "km/h"};
    const ProvingFigure engine_speed{"engine_speed", "Engine speed", Quantity::angular_speed, "rpm", 0};
    const ProvingFigure time{"time", "Time", Quantity::time, "s", 2};
    const ProvingFigure distance{"distance", "Distance", Quantity::length, "m"};
    const ProvingFigure force{"force", "Mean resistance", Quantity::force, "N", 0};
    return {
        {"gear_speed",
         "Top speed",
         "Full throttle with the gear held, until the speed is steady.",
         {speed, engine_speed},
         run_gear_speed,
         nullptr,
         {"gear"}},
        {"coast",
         "Coasting",
         "With no pedal, in neutral unless a gear is named.",
         {time, distance, force},
         run_coast,
         nullptr,
         {"from", "to", "gear"}},
        {"acceleration",
         "Acceleration",
         "The throttle is floored from idle, or from rolling, at time 0.",
         {time, distance, speed, engine_speed},
         run_acceleration,
         nullptr,
         {"from", "to", "over", "gear", "pedal"}},
        {"top_speed",
         "Top speed",
         "Full throttle from rest in drive, until the speed is steady.",
         {speed, engine_speed},
         run_top_speed},
        {"creep",
         "Creep speed",
         "In drive with no pedal, until the speed is steady.",
         {{"speed", "Speed", Quantity::speed, "km/h", 2}, engine_speed},
         run_creep,
         lacks_converter},
        {"stall",
         "Converter stall speed",
         "Full throttle in drive with the wheels held.",
         {{"speed", "Engine speed", Quantity::angular_speed, "rpm", 0},
          {"torque", "Turbine torque", Quantity::torque, "N·m", 0}},
         run_stall,
         lacks_converter},
        {"retarder",
         "Slowing on the retarder",
         "In drive with the lever full on, and no brakes.",
         {time, distance, force, {"grade", "Descent that this would hold", Quantity::number, "%"}},
         run_retarder,
         lacks_retarder,
         {"from", "to", "gear"}},
    };
}

} // namespace driveloop
