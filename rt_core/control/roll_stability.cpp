#include "rt_core/control/roll_stability.h"

namespace driveloop {
namespace {

constexpr double least_speed = 5;     // m/s
constexpr double smoothing = 0.1;     // s
constexpr double foresight = 0.3;     // s: the brakes need this long to bite
constexpr double release_time = 1;    // s
constexpr double full_braking = 0.45; // g

} // namespace

void update_roll_stability(RollStabilityState& state, const RollStabilitySettings& settings,
                           const EcuCalibration& calibration, const Sensors& sensors,
                           const SpeedEstimate& estimate, std::vector<PressureDemand>& demands) noexcept {
    if (!settings.enabled || estimate.speed < least_speed) {
        state = {.lateral = estimate.lateral_acceleration};
        return;
    }
    const double rate = (estimate.lateral_acceleration - state.lateral) / (smoothing + calibration.period);
    state.lateral += calibration.period * rate;
    const auto [tare, tare_height, leverage, load_height] = calibration.loading;
    const double load = leverage * std::max(sensors.axle_load / standard_gravity - tare, 0.0);
    const double height = blend(tare_height, load_height, load / (tare + load));
    const double limit =
        settings.threshold * standard_gravity * std::abs(calibration.wheels.back().left) / height;
    const double foreseen = std::abs(state.lateral + limited(foresight * rate, 0.3 * limit));
    state.severity =
        std::max(clamp01((foreseen / limit - 1) / 0.25), state.severity - calibration.period / release_time);
    if (state.severity > 0) {
        const double pressure =
            state.severity * full_braking * standard_gravity * (tare + load) / calibration.brake_force;
        for (PressureDemand& demand : demands) {
            demand.floor = std::max(demand.floor, calibration.brake_threshold + pressure);
        }
    }
}

} // namespace driveloop
