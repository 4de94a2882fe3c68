#include "rt_core/sensors/sensor_channel.h"

namespace driveloop {

SensorChannel::SensorChannel(const ChannelSettings& settings, double step, const Noise& noise)
    : settings_(settings), step_(step), noise_(noise),
      bias_(settings.bias + settings.random_bias * noise.normal(0)), filter_(settings.lag, step),
      delay_(static_cast<std::size_t>(std::lround(settings.delay / step))) {}

double SensorChannel::measure(ChannelState& state, double truth, std::uint64_t tick) const noexcept {
    if (tick == 0 || settings_.lag == 0) {
        state.filtered = truth;
    } else {
        filter_.follow(state.filtered, truth);
    }
    if (samples_in(tick, settings_.rate, step_)) {
        state.sample = state.filtered + bias_;
        if (settings_.noise > 0) {
            state.sample += settings_.noise * noise_.normal(tick + 1);
        }
        if (settings_.resolution > 0) {
            state.sample = settings_.resolution * std::floor(state.sample / settings_.resolution + 0.5);
        }
    }
    return state.line.pass(state.sample);
}

} // namespace driveloop
