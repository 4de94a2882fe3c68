#include "rt_core/driveline/retarder.h"

#include "rt_core/driveline/engine.h"

#include <ranges>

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

Curve retarder_curve_from_polynomial(const std::vector<double>& coefficients, double reference,
                                     double top_speed) {
    constexpr int steps = 128;
    std::vector<double> speeds;
    std::vector<double> torques;
    for (int i = 0; i <= steps; ++i) {
        speeds.push_back(top_speed * i / steps);
        double torque = 0;
        for (const double coefficient : std::views::reverse(coefficients)) {
            torque = torque * speeds.back() / reference + coefficient;
        }
        torques.push_back(std::max(torque, 0.0));
    }
    return {speeds, torques};
}

Retarder::Retarder(RetarderSettings settings, double step, SignalTable& table)
    : settings_(std::move(settings)), response_(settings_.response_lag, step),
      dump_(settings_.response_lag / 5, step),
      fitted_(settings_.torque.greatest() > 0 || settings_.idle_drag.greatest() > 0),
      outputs_(table, "retarder.",
               {{"torque", "N·m", "braking torque on the retarder's shaft; 0 if none is fitted"},
                {"temperature", "K", "of its oil or rotor"}}) {}

void Retarder::update(RetarderState& state, double lever, bool cut_out, const ShaftValues& speeds,
                      std::optional<double> fill) const noexcept {
    if (!fitted_) {
        return;
    }
    const double wanted = fill.value_or(cut_out ? 0 : nearest_notch(lever, settings_.stages));
    ((fill ? wanted == 0 : cut_out) ? dump_ : response_).follow(state.fill, wanted);
    const double speed = std::abs(speeds[settings_.shaft]);
    state.torque = settings_.idle_drag(speed);
    if (state.fill > 0 && speed > 0) {
        const double asked = std::min({state.fill * settings_.torque(speed), settings_.greatest_torque,
                                       settings_.greatest_power / speed});
        state.torque += asked * settings_.heat.fade(state.temperature);
    }
}

} // namespace driveloop
