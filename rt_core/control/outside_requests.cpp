#include "rt_core/control/outside_requests.h"

namespace driveloop {
namespace {

constexpr double most_torque = 1e6; // N·m

} // namespace

RequestInputs::RequestInputs(const HandOverSettings& settings, int top_gear, SignalTable& table)
    : gearbox_(table, "gearbox", "1 hands the gearbox to an outside controller", settings.gearbox),
      retarder_(table, "retarder", "1 hands the retarder to an outside controller", settings.retarder),
      obeyed_(table), first_(table.size()) {
    const auto add = [&](SignalInfo signal) {
        signal.name.insert(0, "outside.");
        table.add_input(std::move(signal));
    };
    // In the order in which read() takes them.
    add({"engine.mode", "1", "0 no request, 1 speed, 2 torque, 3 limits", whole_number, 0, 3});
    add({"engine.torque", "N·m", "net torque asked for, or its limit", false, -most_torque, most_torque});
    add({"engine.speed", "rad/s", "speed asked for, or its limit; a limit of 0 is none", false, 0, 1e4});
    for (const std::string part : {"retarder", "engine_brake"}) {
        add({part + ".mode", "1", "0 or 1 no request, 2 torque, 3 limit", whole_number, 0, 3});
        add({part + ".torque", "N·m", "braking torque asked for, or its limit", false, 0, most_torque});
    }
    add({"brakes.mode", "1", "0 no request, 1 added to the driver's, 2 the greater", whole_number, 0, 2});
    add({"brakes.deceleration", "m/s²", "asked for; positive slows the vehicle", false, 0, 20});
    add({"brakes.endurance", "1", "retarder and engine brake: 0 unused, 1 alone, 2 blended", whole_number, 0,
         2});
    add({"gearbox.mode", "1", "1 asks the built-in controller for outside.gearbox.gear", whole_number, 0, 1});
    add({"gearbox.gear", "1", "−1 reverse, 0 neutral", whole_number, -1, static_cast<double>(top_gear)});
    add({"gearbox.lock_up", "1", "1 locks the converter of a gearbox that is handed over", whole_number, 0,
         1});
    add({"gearbox.inhibit_shift", "1", "1 holds the present forward gear", whole_number, 0, 1});
    add({"gearbox.inhibit_lock_up", "1", "1 keeps the converter unlocked", whole_number, 0, 1});
    add({"gearbox.disengage", "1", "1 takes the gearbox out of gear", whole_number, 0, 1});
    add({"retarder.fill", "1", "0 to 1, of a retarder that is handed over", false, 0, 1});
}

OutsideRequests RequestInputs::read(std::span<const double> signals) const noexcept {
    if (!obeyed_(signals)) {
        return {};
    }
    SignalId id = first_;
    const auto next = [&] { return signals[id++]; };
    const auto mode = [&] { return static_cast<TorqueRequest::Mode>(next()); };
    const auto flag = [&] { return next() != 0; };
    // Braces are evaluated from left to right.
    return {{mode(), next(), next()},
            {mode(), next()},
            {mode(), next()},
            {static_cast<DecelerationRequest::Mode>(next()), next(),
             static_cast<DecelerationRequest::Endurance>(next())},
            {gearbox_(signals), flag(), static_cast<int>(next()), flag(), flag(), flag(), flag()},
            retarder_(signals) ? std::optional(next()) : std::nullopt};
}

} // namespace driveloop
