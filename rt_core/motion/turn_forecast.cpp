#include "rt_core/motion/turn_forecast.h"

#include "rt_core/math/scalar.h"
#include "rt_core/motion/forecast.h"

namespace driveloop {
namespace {

constexpr double smoothing = 0.4;     // the share of a sample that is taken in
constexpr std::size_t fit_span = 16;  // samples between the three that a swing is tried on
constexpr std::size_t slope_span = 6; // samples over which the slope is taken
constexpr double memory = 1.5;        // s
constexpr double sharpness = 4;       // the power of its mean square miss by which a way's weight falls
constexpr double noise = 0.008;       // rad/s of a miss that tells nothing
constexpr double noise_share = 0.01;  // and the share of the yaw rate
constexpr double holding_favour = 6;  // how much more holding counts than a swing, when both fit as well
constexpr double swing_time = 6;      // s in which a swing is expected to fall by e
constexpr double holding_time = 2.5;  // s in which a held turn is expected to fall to a half
constexpr double trend_time = 0.4;    // s for which a held turn is expected to go on changing

/// rad/s: none for holding, then 0.14 to 0.72 Hz.
constexpr double frequency_of(std::size_t way) noexcept {
    return way == 0 ? 0 : 0.57 + 0.33 * static_cast<double>(way);
}

} // namespace

// Three samples of any sine of frequency ω, d apart, satisfy x₀ − 2 cos(ω d) x₁ + x₂ = 0. What is left over
// is that way's miss. Its logarithm is averaged, so the kink where a turn begins or ends does not outweigh
// the rest.
void TurnForecast::add(double yaw_rate) noexcept {
    const double now = blend(latest(), yaw_rate, smoothing);
    newest_ = (newest_ + 1) % past_.size();
    past_[newest_] = now;
    const double middle = ago(fit_span);
    const double first = ago(2 * fit_span);
    const double floor = square(noise) + square(noise_share) * (square(now) + square(middle) + square(first));
    for (std::size_t way = 0; way < fits_.size(); ++way) {
        const double miss =
            now - 2 * math::sin_cos(frequency_of(way) * Forecast::period * fit_span).cos * middle + first;
        fits_[way] =
            blend(fits_[way], -sharpness * math::log(square(miss) + floor), Forecast::period / memory);
    }
}

// The mean over all ways, by their weights. Swings that are equally likely drift out of step and cancel, so
// the forecast reaches only as far as it is sure.
void TurnForecast::predict(std::span<const double> times, std::span<double> values) const noexcept {
    constexpr double span = Forecast::period * slope_span;
    const double now = latest();
    const double before = ago(slope_span);
    const double best = std::ranges::max(fits_);

    double total = holding_favour * math::exp(fits_[0] - best);
    for (std::size_t k = 0; k < times.size(); ++k) {
        const double trend = (now - before) / span * times[k] * trend_time / (times[k] + trend_time);
        values[k] = total * (now + trend) / (1 + square(times[k] / holding_time));
    }
    for (std::size_t way = 1; way < fits_.size(); ++way) {
        const double weight = math::exp(fits_[way] - best);
        const math::SinCos back = math::sin_cos(frequency_of(way) * span);
        const double quadrature = (now * back.cos - before) / back.sin;
        total += weight;
        for (std::size_t k = 0; k < times.size(); ++k) {
            const auto [sin, cos] = math::sin_cos(frequency_of(way) * times[k]);
            values[k] += weight * (now * cos + quadrature * sin) * math::exp(-times[k] / swing_time);
        }
    }
    for (double& value : values) {
        value /= total;
    }
}

} // namespace driveloop
