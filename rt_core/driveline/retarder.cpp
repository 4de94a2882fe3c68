#include "rt_core/driveline/retarder.h"

namespace driveloop {

// Torque grows with speed² until the fill is regulated, at a third of the top speed, and is level from there.
Curve retarder_curve_from_power(double power, double top_speed) {
    constexpr int steps = 8;
    std::vector<double> speeds;
    std::vector<double> torques;
    for (int i = 0; i <= steps; ++i) {
        const double share = static_cast<double>(i) / steps;
        speeds.push_back(share * top_speed / 3);
        torques.push_back(square(share) * power / top_speed);
    }
    return {speeds, torques};
}

Retarder::Retarder(RetarderSettings settings, double step, SignalTable& table)
    : settings_(std::move(settings)), response_(settings_.response_lag, step),
      dump_(settings_.response_lag / 5, step),
      outputs_(table, "retarder.",
               {{"torque", "N·m", "braking torque on the retarder's shaft; 0 if none is fitted"}}) {}

void Retarder::update(RetarderState& state, double lever, bool cut_out,
                      const ShaftValues& speeds) const noexcept {
    if (settings_.stages > 0) {
        const int notch = static_cast<int>(2 * lever * settings_.stages + 1) / 2;
        lever = static_cast<double>(notch) / settings_.stages;
    }
    (cut_out ? dump_ : response_).follow(state.fill, cut_out ? 0 : lever);
    state.torque = 0;
    const double speed = std::abs(speeds[settings_.shaft]);
    if (state.fill > 0 && speed > 0) {
        state.torque = std::min({state.fill * settings_.torque(speed), settings_.greatest_torque,
                                 settings_.greatest_power / speed});
    }
}

} // namespace driveloop
