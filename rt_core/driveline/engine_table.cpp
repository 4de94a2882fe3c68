#include "rt_core/driveline/engine_table.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

/// The torque at full throttle, up to the no-load speed.
double full_torque(const EngineCurves& engine, double speed) {
    const double first = engine.full_load.x().front();
    if (speed < first) {
        return engine.full_load(first) * blend(0.3, 1, speed / first);
    }
    if (speed <= engine.governed_speed) {
        return engine.full_load(speed);
    }
    const double droop = (speed - engine.governed_speed) / (engine.no_load_speed - engine.governed_speed);
    return std::min(engine.full_load(speed), engine.full_load(engine.governed_speed) * (1 - droop));
}

// Every curve leaves the full one at half the idle speed, and reaches zero at
//     n0 = idle + (no-load − idle) × throttle^0.385,
// which puts a quarter throttle of a 750-2200 rpm diesel near 1700 rpm. With x running from 0 to 1 between
// the two, the torque is full × (1 − x^m). m = 2 throttle / (1 − throttle) makes a light pedal give little
// and a heavy one keep to the full curve. Past n0 the torque falls to the motoring curve.
double torque_at(const EngineCurves& engine, double speed, double throttle) {
    const double idle = engine.idle_speed;
    const double zero_speed = blend(idle, engine.no_load_speed, math::pow(throttle, 0.385));
    if (speed >= zero_speed) {
        const double span = blend(0.3 * idle, engine.no_load_speed - engine.governed_speed, throttle);
        return engine.motoring(speed) * clamp01((speed - zero_speed) / span);
    }
    const double parting = idle / 2;
    if (throttle == 1 || speed <= parting) {
        return full_torque(engine, speed);
    }
    const double unused =
        math::pow((speed - parting) / (zero_speed - parting), 2 * throttle / (1 - throttle));
    const double unused_when_closed = clamp01((speed - parting) / (idle - parting));
    return full_torque(engine, speed) * (1 - unused * unused_when_closed);
}

template <typename Torque>
Map tabulate(const EngineCurves& curves, const std::vector<double>& throttles, Torque torque) {
    constexpr int speed_steps = 64;
    const double past_governor = 2 * curves.no_load_speed - curves.governed_speed;
    std::vector<double> speeds{curves.idle_speed, curves.governed_speed, curves.no_load_speed, past_governor};
    speeds.insert(speeds.end(), curves.full_load.x().begin(), curves.full_load.x().end());
    speeds.insert(speeds.end(), curves.motoring.x().begin(), curves.motoring.x().end());
    for (int i = 0; i <= speed_steps; ++i) {
        speeds.push_back(past_governor * i / speed_steps);
    }
    std::ranges::sort(speeds);
    const auto repeats = std::ranges::unique(speeds, [](double a, double b) { return b - a < 1e-6; });
    speeds.erase(repeats.begin(), repeats.end());

    std::vector<double> torques;
    for (const double speed : speeds) {
        for (const double throttle : throttles) {
            torques.push_back(torque(speed, throttle));
        }
    }
    return {speeds, throttles, torques};
}

} // namespace

Map complete_engine_table(const EngineCurves& curves) {
    constexpr int throttle_steps = 20;
    std::vector<double> throttles;
    for (int i = 0; i <= throttle_steps; ++i) {
        throttles.push_back(static_cast<double>(i) / throttle_steps);
    }
    return tabulate(curves, throttles,
                    [&](double speed, double throttle) { return torque_at(curves, speed, throttle); });
}

Map govern_engine_table(const Map& given, const EngineCurves& curves) {
    return tabulate(curves, given.y(), [&](double speed, double throttle) {
        const double least = speed < curves.idle_speed ? torque_at(curves, speed, 0) : -unlimited;
        return std::max(std::min(given(speed, throttle), torque_at(curves, speed, 1)), least);
    });
}

// A four-stroke's torque is its mean effective pressure × displacement / 4π. The pressure lost to friction
// and pumping is taken as 0.9 bar at rest and 2.6 bar at the governed speed.
Curve estimate_motoring(double displacement, double governed_speed) {
    const double per_pressure = -displacement / (4 * math::pi);
    return {{0, governed_speed, 2 * governed_speed},
            {per_pressure * 0.9 * bar, per_pressure * 2.6 * bar, per_pressure * 5 * bar}};
}

} // namespace driveloop
