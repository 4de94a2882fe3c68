#include "rt_core/motion/forecast.h"

#include "rt_core/math/scalar.h"

#include <utility>

namespace driveloop {
namespace {

constexpr double memory = 20;         // s of the past that the model is fitted to
constexpr double smoothing = 0.2;     // the share of a sample that is taken in
constexpr double chatter_time = 0.05; // s in which what the smoothing has left out dies away
constexpr double noise_share = 0.001; // of the signal's power that is taken as unforeseeable
constexpr double fading = 1;

} // namespace

void Forecast::add(double sample) noexcept {
    latest_ = sample;
    smoothed_ += smoothing * (sample - smoothed_);
    newest_ = (newest_ + 1) % past_.size();
    past_[newest_] = smoothed_;
    if (newest_ % stride == 0) {
        learn();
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

void Forecast::predict(std::span<const double> times, std::span<double> values) const noexcept {
    constexpr double spacing = period * stride;
    constexpr auto strides = static_cast<std::size_t>(horizon / spacing) + 3;
    std::array<double, order + strides> series{};
    for (std::size_t i = 0; i < order; ++i) {
        series[order - 1 - i] = past_[(newest_ + past_.size() - i * stride) % past_.size()];
    }
    for (std::size_t n = order; n < series.size(); ++n) {
        for (std::size_t i = order; i > 0; --i) {
            series[n] += weights_[i - 1] * series[n - i];
        }
        series[n] *= fading;
    }
    const double lag = period * (1 - smoothing) / smoothing;
    const auto smoothed_at = [&](double time) {
        const double place = (std::min(time, horizon) + lag) / spacing;
        const auto whole = static_cast<std::size_t>(place);
        return blend(series[order - 1 + whole], series[order + whole], place - static_cast<double>(whole));
    };
    const double chatter = latest_ - smoothed_at(0);
    for (std::size_t k = 0; k < times.size(); ++k) {
        values[k] = smoothed_at(times[k]) + chatter / (1 + square(times[k] / chatter_time));
    }
}

} // namespace driveloop
