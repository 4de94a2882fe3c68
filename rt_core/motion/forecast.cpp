#include "rt_core/motion/forecast.h"

#include "rt_core/math/scalar.h"

#include <utility>

namespace driveloop {
namespace {

constexpr double memory = 4;          // s of the past that the swinging model is fitted to
constexpr double noise_share = 0.002; // of the signal's power that is taken as unforeseeable
constexpr double smoothing = 0.15;    // the share of a sample that is taken in
constexpr double chatter_time = 0.05; // s in which what the smoothing has left out dies away
constexpr double trend_time = 0.15;   // s for which a lasting signal is expected to go on changing
constexpr double trial_memory = 1.2;  // s
constexpr double swing_favour = 2.5;  // how much more the swinging model counts when both do as well

} // namespace

void Forecast::add(double sample, double lasting_time) noexcept {
    latest_ = sample;
    smoothed_ += smoothing * (sample - smoothed_);
    newest_ = (newest_ + 1) % past_.size();
    past_[newest_] = smoothed_;
    if (newest_ % stride == 0) {
        learn();
        judge(lasting_time);
    }
}

// Burg's method with a fading memory. Each stage's reflection is 2 Σ f b / Σ (f² + b²), from its forward and
// backward errors. That lies within ±1, so the forecast cannot grow without bound. Levinson's recursion turns
// the reflections into weights.
void Forecast::learn() noexcept {
    const double kept = 1 - period * stride / memory;
    double forward = smoothed_;
    double backward = smoothed_;
    for (std::size_t m = 0; m < order; ++m) {
        const double earlier = std::exchange(backward_[m], backward);
        correlation_[m] = kept * correlation_[m] + 2 * forward * earlier;
        power_[m] = kept * power_[m] + square(forward) + square(earlier);
        const double reflection = correlation_[m] / (power_[m] + noise_share * power_[0] + 1e-12);
        backward = earlier - reflection * forward;
        forward -= reflection * earlier;

        const std::array before = weights_;
        for (std::size_t i = 0; i < m; ++i) {
            weights_[i] -= reflection * before[m - 1 - i];
        }
        weights_[m] = reflection;
    }
}

void Forecast::judge(double lasting_time) noexcept {
    for (std::size_t way = 0; way < misses_.size(); ++way) {
        misses_[way] =
            (1 - period * stride / trial_memory) * misses_[way] + square(trials_[0][way] - smoothed_);
    }
    std::ranges::rotate(trials_, trials_.begin() + 1);
    trials_.back() = {lasting(period * stride * trial_lead, lasting_time),
                      swinging()[order - 1 + trial_lead]};
}

double Forecast::strides_ago(std::size_t count) const noexcept {
    return past_[(newest_ + past_.size() - count * stride) % past_.size()];
}

Forecast::Series Forecast::swinging() const noexcept {
    Series series{};
    for (std::size_t i = 0; i < order; ++i) {
        series[order - 1 - i] = strides_ago(i);
    }
    for (std::size_t n = order; n < series.size(); ++n) {
        for (std::size_t i = order; i > 0; --i) {
            series[n] += weights_[i - 1] * series[n - i];
        }
    }
    return series;
}

double Forecast::lasting(double time, double lasting_time) const noexcept {
    const double slope = (smoothed_ - strides_ago(1)) / (period * stride);
    return (smoothed_ + slope * time * trend_time / (time + trend_time)) / (1 + square(time / lasting_time));
}

void Forecast::predict(std::span<const double> times, double lasting_time,
                       std::span<double> values) const noexcept {
    const Series series = swinging();
    const double share = swing_favour * misses_[0] / (swing_favour * misses_[0] + misses_[1] + 1e-30);
    const double lag = period * (1 - smoothing) / smoothing;
    const auto smoothed_at = [&](double time) {
        const double ahead = std::min(time, horizon) + lag;
        const double place = ahead / (period * stride);
        const auto whole = static_cast<std::size_t>(place);
        return blend(
            lasting(ahead, lasting_time),
            blend(series[order - 1 + whole], series[order + whole], place - static_cast<double>(whole)),
            share);
    };
    const double chatter = latest_ - smoothed_at(0);
    for (std::size_t k = 0; k < times.size(); ++k) {
        values[k] = smoothed_at(times[k]) + chatter / (1 + square(times[k] / chatter_time));
    }
}

} // namespace driveloop
