#include "rt_core/terrain/rough_road.h"

#include <complex>
#include <random>

namespace driveloop {
namespace {

constexpr std::size_t period = 16384;       ///< samples
constexpr double reference_frequency = 0.1; ///< cycle/m
/// Each lane takes its band's profile from this many samples further on: the golden section of the period,
/// so that no two lanes near each other are alike.
constexpr std::uint64_t lane_shift = 10125;

struct BandShape {
    double lowest;  ///< cycle/m
    double highest; ///< cycle/m
    double spacing; ///< m between samples; no two have a small common multiple, so the sum does not repeat
    double lane;    ///< m across the road between unrelated profiles
};

constexpr std::array<BandShape, 4> band_shapes{{{0.011, 0.044, 2.8393, 12},
                                                {0.044, 0.177, 0.70123, 4},
                                                {0.177, 0.707, 0.173867, 1.5},
                                                {0.707, 2.83, 0.0440171, 0.5}}};

using Wave = std::complex<double>;

Wave turn(double cycles) {
    const auto [sin, cos] = math::sin_cos(2 * math::pi * cycles);
    return {cos, sin};
}

/// The inverse Fourier transform, unscaled, in Stockham's form.
std::vector<Wave> summed(std::vector<Wave> waves) {
    std::vector<Wave> next(period);
    for (std::size_t stride = 1; stride < period; stride *= 2) {
        for (std::size_t base = 0; base < period / 2; base += stride) {
            const Wave twiddle = turn(static_cast<double>(base) / period);
            for (std::size_t i = base; i < base + stride; ++i) {
                next[i + base] = waves[i] + waves[i + period / 2];
                next[i + base + stride] = (waves[i] - waves[i + period / 2]) * twiddle;
            }
        }
        waves.swap(next);
    }
    return waves;
}

/// Cosines of random phase, each with the amplitude √(2 G Δn).
std::vector<float> profile_of(const BandShape& shape, double density, std::mt19937_64& random) {
    const double step = 1 / (period * shape.spacing);
    std::vector<Wave> waves(period);
    for (std::size_t k = 1; k < period / 2; ++k) {
        const double frequency = static_cast<double>(k) * step;
        if (frequency >= shape.lowest && frequency < shape.highest) {
            const double phase = static_cast<double>(random() >> 11U) * 0x1p-53;
            waves[k] = std::sqrt(2 * density * step) * reference_frequency / frequency * turn(phase);
        }
    }
    waves = summed(std::move(waves));
    std::vector<float> profile(period + 3);
    for (std::size_t i = 0; i < profile.size(); ++i) {
        profile[i] = static_cast<float>(waves[i % period].real());
    }
    return profile;
}

struct Graded {
    double value = 0;
    double slope = 0;
};

/// The Catmull-Rom curve through four samples, between the middle two.
Graded between(const std::vector<float>& profile, std::uint64_t index, double t) noexcept {
    const std::size_t i = index % period;
    const std::array<double, 4> z{profile[i], profile[i + 1], profile[i + 2], profile[i + 3]};
    const double linear = (z[2] - z[0]) / 2;
    const double cubic = (z[3] - z[0]) / 2 + 1.5 * (z[1] - z[2]);
    const double quadratic = z[2] - z[1] - linear - cubic;
    return {z[1] + t * (linear + t * (quadratic + t * cubic)), linear + t * (2 * quadratic + 3 * t * cubic)};
}

/// The whole part of a number, wrapped if it is negative.
std::uint64_t count_of(double whole) noexcept {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(whole));
}

/// Rises from 0 at either edge to 1 at `run_in` from it.
Graded grown(double at, double low, double high, double run_in) noexcept {
    const double distance = std::min(at - low, high - at);
    if (distance >= run_in) {
        return {1, 0};
    }
    const double t = distance / run_in;
    return {smooth_step(t), (at - low < high - at ? 6 : -6) * t * (1 - t) / run_in};
}

} // namespace

RoughRoad::RoughRoad(const RoughRoadSettings& settings)
    : extent_(PlanBox::centred(unlimited, settings.width)), run_in_(settings.run_in) {
    if (settings.length < world_reach) {
        extent_.low.x = 0;
        extent_.high.x = settings.length;
    }
    std::mt19937_64 random(settings.seed);
    for (std::size_t b = 0; b < bands_.size(); ++b) {
        const BandShape& shape = band_shapes[b];
        bands_[b] = {1 / shape.spacing, 1 / shape.lane, profile_of(shape, settings.density, random)};
    }
}

// The weights of the lanes on the right and the left have squares that add up to one, so that the spectrum is
// the same at every y.
void RoughRoad::Band::add_to(LayerPoint& point, double x, double y) const noexcept {
    const double sample = std::floor(x * samples_per_metre);
    const double lane = std::floor(y * lanes_per_metre + 0.5);
    const double along = x * samples_per_metre - sample;
    const double across = y * lanes_per_metre + 0.5 - lane;
    const std::uint64_t index = count_of(sample) + count_of(lane) * lane_shift;
    const Graded right = between(profile, index, along);
    const Graded left = between(profile, index + lane_shift, along);

    const double share = smooth_step(across);
    const double scale2 = 1 / (square(share) + square(1 - share));
    const double of_left = share * std::sqrt(scale2);
    const double of_right = (1 - share) * std::sqrt(scale2);
    point.height += of_right * right.value + of_left * left.value;
    point.slope_x += (of_right * right.slope + of_left * left.slope) * samples_per_metre;
    point.slope_y += (of_right * left.value - of_left * right.value) * scale2 * 6 * across * (1 - across) *
                     lanes_per_metre;
}

std::optional<LayerPoint> RoughRoad::at(double x, double y) const noexcept {
    if (!extent_.contains({x, y})) {
        return std::nullopt;
    }
    LayerPoint point;
    for (const Band& band : bands_) {
        band.add_to(point, x, y);
    }
    const Graded along = grown(x, extent_.low.x, extent_.high.x, run_in_);
    const Graded across = grown(y, extent_.low.y, extent_.high.y, run_in_);
    return LayerPoint{along.value * across.value * point.height,
                      across.value * (along.value * point.slope_x + along.slope * point.height),
                      along.value * (across.value * point.slope_y + across.slope * point.height)};
}

} // namespace driveloop
