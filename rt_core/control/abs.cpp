#include "rt_core/control/abs.h"

// Each wheel cycles about the peak of its tyre's curve, which it finds for itself. The road's torque on the
// wheel is the brake's plus inertia × acceleration, and both are measured. When the wheel starts to run away,
// the pressure is dropped below that torque. As the wheel recovers it crosses the peak again, and the
// greatest road torque seen is remembered. The pressure returns to just under it, and creeps up from there.
namespace driveloop {
namespace {

using Phase = AbsWheel::Phase;

constexpr double least_speed = 1.2; // m/s: below it the wheels may lock, so that the vehicle stops
constexpr double foresight = 0.02;  // s by which slip is extrapolated
constexpr double stabilising_slip = 0.25;
constexpr double released_share = 0.8; // of the road's torque
constexpr double rebuilt_share = 0.93; // of the greatest road torque

struct WheelView {
    double slip = 0;
    double gaining = 0;       ///< m/s² of the wheel on the vehicle
    double road_pressure = 0; ///< Pa that would balance the road's torque
    double load_pressure = 0; ///< Pa that would make a brake force as large as the wheel's load
    bool running_away = false;
    bool coming_back = false;
};

WheelView view_wheel(std::size_t w, double pushing, double extra_slip, const EcuCalibration& calibration,
                     const SpeedEstimate& estimate) noexcept {
    const WheelCalibration& wheel = calibration.wheels[w];
    const SpeedEstimate::Wheel& seen = estimate.wheels[w];
    const double per_torque = 1 / wheel.brake_gain;
    const double speed = std::max(estimate.speed, least_speed);
    WheelView view{(estimate.speed - seen.speed) / speed, seen.acceleration - estimate.acceleration,
                   std::max(pushing + wheel.inertia / wheel.radius * seen.acceleration * per_torque, 0.0),
                   wheel.load * wheel.radius * per_torque};
    // A tyre peaks at more slip on a grippier road. At a crawl, the estimate's own error counts for more.
    const double friction = std::min(view.road_pressure / view.load_pressure, 1.0);
    const double slip_limit = 0.03 + 0.11 * friction + 0.12 / speed + extra_slip;
    view.running_away =
        view.slip > 0.01 + slip_limit / 2 && view.slip - foresight * view.gaining / speed > slip_limit;
    // A locked wheel gains on a slowing vehicle too, so the deeper the slip, the harder it must be spinning
    // up.
    view.coming_back = view.gaining > 1 + 40 * std::max(view.slip - slip_limit - 0.1, 0.0);
    return view;
}

void enter(AbsWheel& wheel, Phase phase) noexcept {
    wheel.phase = phase;
    wheel.time = 0;
}

void cycle(AbsWheel& wheel, const WheelView& view, double pressure, double period) noexcept {
    wheel.time += period;
    switch (wheel.phase) {
    case Phase::watching:
    case Phase::building:
        if (view.running_away && (view.gaining < 0 || view.slip > 0.8)) {
            enter(wheel, Phase::releasing);
            wheel.grip = view.road_pressure;
            wheel.ceiling = released_share * view.road_pressure;
        } else if (wheel.phase == Phase::building) {
            // The longer the wheel stays stable, the likelier it is that the road has got better.
            const double pace =
                0.3 * wheel.grip + view.load_pressure * (0.02 + 3 * std::max(wheel.time - 0.35, 0.0));
            wheel.ceiling = std::min(wheel.ceiling + period * pace, pressure + 0.3 * view.load_pressure);
        }
        break;
    case Phase::releasing:
        wheel.ceiling = std::min(wheel.ceiling, released_share * view.road_pressure);
        if (view.coming_back || !view.running_away) {
            enter(wheel, Phase::recovering);
            wheel.grip = view.road_pressure;
        }
        break;
    case Phase::recovering:
        wheel.grip = std::max(wheel.grip, view.road_pressure);
        if (view.running_away && !view.coming_back) {
            enter(wheel, Phase::releasing);
        } else if (!view.running_away && view.road_pressure < 0.97 * wheel.grip + 1e-3 * view.load_pressure) {
            // The road's torque falls while the slip does, so the wheel is back on the stable side.
            enter(wheel, Phase::building);
            wheel.ceiling = std::max(wheel.ceiling, rebuilt_share * wheel.grip);
        } else if (!view.running_away && view.gaining < 0.5 && wheel.time > 0.03) {
            enter(wheel, Phase::building);
        }
        break;
    }
}

/// Holds a wheel near the other one of its axle, once that one has found the road slippery.
double ceiling_beside(AbsWheel& wheel, const AbsWheel& other, const WheelCalibration& calibration,
                      const AbsSettings& settings, double period) noexcept {
    const bool limited_by_other = calibration.steered ? settings.yaw_build_up_time > 0 : settings.select_low;
    if (other.phase == Phase::watching || !limited_by_other) {
        wheel.allowed_gap = 0;
        return wheel.ceiling;
    }
    if (!calibration.steered) {
        return std::min(wheel.ceiling, other.ceiling);
    }
    const double load_pressure = calibration.load * calibration.radius / calibration.brake_gain;
    const double beside = std::max(other.ceiling, other.grip) + 0.1 * load_pressure;
    const bool held_back = wheel.ceiling > beside + wheel.allowed_gap;
    wheel.allowed_gap = held_back ? wheel.allowed_gap + period * load_pressure / settings.yaw_build_up_time
                                  : wheel.allowed_gap;
    return std::min(wheel.ceiling, beside + wheel.allowed_gap);
}

} // namespace

void update_abs(AbsState& state, const AbsSettings& settings, const EcuCalibration& calibration,
                const Sensors& sensors, const SpeedEstimate& estimate,
                std::vector<PressureDemand>& demands) noexcept {
    const double play = calibration.brake_hysteresis / 2;
    state.active = false;
    for (std::size_t w = 0; w < demands.size(); ++w) {
        AbsWheel& wheel = state.wheels[w];
        const double pushing =
            move_towards(sensors.pressures[w] - calibration.brake_threshold, wheel.pushing, play);
        const double smoothed = blend(pushing, wheel.smoothed, estimate.smoothing);
        // Even with ABS off, a wheel that another assist brakes is kept from locking.
        const double wanted = std::max(settings.enabled ? sensors.supplies[w] : 0, demands[w].floor);
        if (wanted <= 0 || estimate.speed < least_speed || calibration.wheels[w].brake_gain <= 0) {
            wheel = {.pushing = pushing, .smoothed = smoothed};
            continue;
        }
        wheel.pushing = pushing;
        wheel.smoothed = smoothed;
        // A front wheel braked against a spin does most good deep in slip, where its side force is gone too.
        const double extra_slip =
            settings.extra_slip +
            (calibration.wheels[w].steered && demands[w].floor > 0 ? stabilising_slip : 0);
        cycle(wheel, view_wheel(w, smoothed, extra_slip, calibration, estimate), wheel.pushing,
              calibration.period);
        if (wheel.phase == Phase::building && wheel.ceiling + calibration.brake_threshold + play > wanted) {
            wheel = {.pushing = pushing, .smoothed = smoothed};
        }
    }
    for (std::size_t w = 0; w < demands.size(); ++w) {
        AbsWheel& wheel = state.wheels[w];
        const double ceiling =
            ceiling_beside(wheel, state.wheels[w ^ 1U], calibration.wheels[w], settings, calibration.period);
        // The linings move only once the pressure has crossed the hysteresis.
        const auto pressure_for = [&](double pushing) {
            return calibration.brake_threshold + pushing + limited(4 * (pushing - wheel.pushing), play);
        };
        // Stability control wants its wheel braked harder than the other.
        const double allowed =
            std::max(pressure_for(ceiling), std::min(demands[w].floor, pressure_for(wheel.ceiling)));
        demands[w].ceiling = settings.enabled ? allowed : std::max(allowed, sensors.supplies[w]);
        state.active = state.active || (settings.enabled && demands[w].ceiling < sensors.supplies[w]);
    }
}

} // namespace driveloop
