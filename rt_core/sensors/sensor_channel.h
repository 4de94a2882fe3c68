#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/sensors/delay_line.h"
#include "rt_core/sensors/noise.h"

namespace driveloop {

/// The errors of one measured quantity, in its own unit. With all of them 0 it is ideal.
struct ChannelSettings {
    double noise = 0; ///< the standard deviation of one sample
    double bias = 0;
    double random_bias = 0; ///< the standard deviation of a further bias, drawn once from the seed
    double resolution = 0;
    double rate = 0;  ///< Hz; 0 samples in every tick
    double delay = 0; ///< s
    double lag = 0;   ///< s, the time constant of a filter before the sampling

    bool operator==(const ChannelSettings&) const = default;
};

struct ChannelState {
    double filtered = 0;
    double sample = 0;
    DelayLine line;
};

/// From a true value to what a sensor reports: filter, sample, add bias and noise, round, and delay.
class SensorChannel {
public:
    SensorChannel(const ChannelSettings& settings, double step, const Noise& noise);

    [[nodiscard]] ChannelState initial_state() const { return {.line = DelayLine(delay_)}; }
    /// Call it once in every tick, from tick 0.
    double measure(ChannelState& state, double truth, std::uint64_t tick) const noexcept;

private:
    ChannelSettings settings_;
    double step_;
    Noise noise_;
    double bias_;
    Lag filter_;
    std::size_t delay_; ///< ticks
};

/// Whether a sensor of this `rate` takes a sample in this tick: the first on or after each of its periods.
inline bool samples_in(std::uint64_t tick, double rate, double step) noexcept {
    const auto periods = [&](std::uint64_t ticks) {
        return static_cast<std::int64_t>(static_cast<double>(ticks) * step * rate + 1e-6);
    };
    return rate == 0 || tick == 0 || periods(tick) != periods(tick - 1);
}

} // namespace driveloop
