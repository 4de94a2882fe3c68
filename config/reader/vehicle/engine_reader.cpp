#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Column engine_speed{"speed", Quantity::angular_speed, not_negative};

Curve read_motoring(const Section& engine, const EngineCurves& curves) {
    // A diesel makes about 18 bar of mean effective pressure at its peak torque and a petrol engine 12.
    const double likely = 4 * math::pi * curves.full_load.greatest() / (15 * bar);
    const double displacement = engine.value_or("displacement", likely, Quantity::volume, {1e-6, 0.5});
    if (engine.has("motoring")) {
        return read_curve(engine, "motoring", engine_speed, {"torque", Quantity::torque, {.high = 0}});
    }
    return estimate_motoring(displacement, curves.governed_speed);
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
        engine.refuse("full_load", "the engine has no torque at its idle speed",
                      "Give a positive torque there, or raise idle_speed.");
    }
}

} // namespace

EngineSettings read_engine(const Section& engine) {
    const Checkpoint checkpoint(engine);
    EngineCurves curves{.full_load = read_curve(engine, "full_load", engine_speed,
                                                {"torque", Quantity::torque, not_negative}),
                        .idle_speed = engine.value("idle_speed", Quantity::angular_speed, positive),
                        .governed_speed = engine.value("governed_speed", Quantity::angular_speed, positive)};
    curves.no_load_speed =
        engine.value_or("no_load_speed", 1.05 * curves.governed_speed, Quantity::angular_speed, positive);
    curves.motoring = read_motoring(engine, curves);
    if (checkpoint.clean()) {
        check_speeds(engine, curves);
    }
    return {curves, engine.value("inertia", Quantity::inertia, positive),
            engine.value_or("response_lag", 0, Quantity::time, {0, 10})};
}

} // namespace driveloop
