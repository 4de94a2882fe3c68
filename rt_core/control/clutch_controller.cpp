#include "rt_core/control/clutch_controller.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

using Phase = ClutchControlState::Phase;

// As shares of the time without traction.
constexpr double opening_share = 0.25;
constexpr double changing_share = 0.75;
constexpr double closing_share = 0.7;

constexpr double matching_time =
    0.15; // s in which the throttle is to bring the engine to the new gear's speed

} // namespace

/// Below idle at the input it acts as a centrifugal clutch: the faster the engine, the harder it grips. So it
/// pulls away as firmly as the pedal asks, and lets go before the engine can stall.
double driving_engagement(const EcuCalibration& calibration, double engine_speed,
                          double input_speed) noexcept {
    const double idle = calibration.idle_speed;
    const double pulling_away = (engine_speed - 1.04 * idle) / (0.55 * (calibration.governed_speed - idle));
    return clamp01(std::max(pulling_away, 4 * (input_speed / idle - 1.1)));
}

void update_clutch_control(ClutchControlState& state, const ClutchControlRequest& request,
                           const EcuCalibration& calibration, const Sensors& sensors) noexcept {
    const double pace = calibration.period / request.shift_time;
    state.time += calibration.period;
    if (request.gear != state.gear && state.phase != Phase::opening) {
        state.phase = Phase::opening;
    }
    switch (state.phase) {
    case Phase::opening:
        state.least_throttle = state.most_throttle = 0;
        state.engagement = std::max(state.engagement - pace / opening_share, 0.0);
        if (state.engagement == 0) {
            state = {.phase = Phase::changing, .gear = request.gear, .most_throttle = 0};
        }
        break;
    case Phase::changing: {
        const double lagging = request.ratio * sensors.output_speed - sensors.engine_speed;
        const double torque =
            calibration.engine_inertia * lagging / (matching_time + 2 * calibration.engine_lag);
        state.least_throttle = state.most_throttle = clamp01(2 * torque / calibration.engine_torque);
        const bool moving = std::abs(request.ratio * sensors.output_speed) > calibration.idle_speed;
        if (sensors.gear_engaged && (!moving || state.time >= changing_share * request.shift_time)) {
            state.phase = Phase::driving;
            state.least_throttle = 0;
        }
        break;
    }
    case Phase::driving: {
        const double wanted =
            request.let_go ? 0 : driving_engagement(calibration, sensors.engine_speed, sensors.input_speed);
        state.engagement = std::min(wanted, state.engagement + pace / closing_share);
        state.most_throttle = std::min(state.most_throttle + 2 * pace / closing_share, 1.0);
        break;
    }
    }
}

} // namespace driveloop
