#include "rt_core/terrain/shapes.h"

namespace driveloop {
namespace {

using MaybePoint = std::optional<LayerPoint>;

template <typename Formula>
class FormulaLayer final : public Layer {
public:
    FormulaLayer(const PlanBox& extent, Formula formula) : extent_(extent), formula_(std::move(formula)) {}

    [[nodiscard]] PlanBox extent() const noexcept override { return extent_; }
    [[nodiscard]] MaybePoint at(double x, double y) const noexcept override { return formula_(x, y); }

private:
    PlanBox extent_;
    Formula formula_;
};

template <typename Formula>
std::shared_ptr<const Layer> layer_of(const PlanBox& extent, Formula formula) {
    return std::make_shared<FormulaLayer<Formula>>(extent, std::move(formula));
}

struct Eased {
    double share = 1;
    double slope = 0; ///< per metre
};

/// From 0 at either end of a span centred on 0, to 1 at `run` inside it.
Eased ease_in(double position, double span, double run) noexcept {
    const double t = (span / 2 - std::abs(position)) / run;
    return t < 1 ? Eased{smooth_step(t), -std::copysign(6 * t * (1 - t) / run, position)} : Eased{};
}

/// From -1 to 1, by the SplitMix64 finaliser.
double lattice_height(std::uint64_t seed, double column, double row) noexcept {
    std::uint64_t bits = seed;
    for (const double index : {column, row}) {
        bits += 0x9E3779B97F4A7C15U * static_cast<std::uint64_t>(static_cast<std::int64_t>(index) + 1);
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        bits ^= bits >> 31U;
    }
    return static_cast<double>(bits >> 11U) * 0x1p-52 - 1;
}

/// Random heights at whole x and y, joined with no step in slope.
LayerPoint value_noise(std::uint64_t seed, double x, double y) noexcept {
    const double column = std::floor(x);
    const double row = std::floor(y);
    const double u = x - column;
    const double v = y - row;
    const double first = lattice_height(seed, column, row);
    const double along = lattice_height(seed, column + 1, row) - first;
    const double across = lattice_height(seed, column, row + 1) - first;
    const double twist = lattice_height(seed, column + 1, row + 1) - first - along - across;
    const double su = smooth_step(u);
    const double sv = smooth_step(v);
    return {first + su * along + sv * (across + su * twist), 6 * u * (1 - u) * (along + sv * twist),
            6 * v * (1 - v) * (across + su * twist)};
}

} // namespace

std::shared_ptr<const Layer> make_profile(std::vector<ProfilePoint> points, double width) {
    PlanBox extent = PlanBox::centred(0, width);
    extent.low.x = points.front().x;
    extent.high.x = points.back().x;
    return layer_of(extent, [points = std::move(points)](double x, double) -> MaybePoint {
        const auto to = std::ranges::upper_bound(points, x, {}, &ProfilePoint::x);
        if (to == points.begin() || to == points.end()) {
            return std::nullopt;
        }
        const ProfilePoint& from = *(to - 1);
        const double slope = (to->height - from.height) / (to->x - from.x);
        return LayerPoint{from.height + slope * (x - from.x), slope};
    });
}

std::shared_ptr<const Layer> make_bump(double length, double width, double height) {
    return layer_of(PlanBox::centred(length, width),
                    [height, wave_number = 2 * math::pi / length](double x, double) {
                        const auto [sin, cos] = math::sin_cos(wave_number * x);
                        return LayerPoint{height * (1 + cos) / 2, -height * wave_number * sin / 2};
                    });
}

std::shared_ptr<const Layer> make_half_round(double radius, double width) {
    return layer_of(PlanBox::centred(2 * radius, width), [radius](double x, double) {
        const double height = std::sqrt(std::max(square(radius) - square(x), 0.0));
        return LayerPoint{height, -x / std::max(height, radius / 100)};
    });
}

std::shared_ptr<const Layer> make_kerb(double length, double width, double height, double bevel) {
    return layer_of(PlanBox::centred(length, width), [=](double x, double y) {
        const double from_end = length / 2 - std::abs(x);
        const double from_side = width / 2 - std::abs(y);
        if (std::min(from_end, from_side) >= bevel) {
            return LayerPoint{height};
        }
        const double slope = height / bevel;
        return from_end < from_side ? LayerPoint{slope * from_end, x < 0 ? slope : -slope, 0}
                                    : LayerPoint{slope * from_side, 0, y < 0 ? slope : -slope};
    });
}

std::shared_ptr<const Layer> make_pothole(double length, double width, double depth, double bevel) {
    const double wall = 2 * bevel / std::min(length, width); // as a share of the radius
    return layer_of(PlanBox::centred(length, width), [=](double x, double y) -> MaybePoint {
        const PlanPoint share{2 * x / length, 2 * y / width};
        const double radius = std::sqrt(square(share.x) + square(share.y));
        if (radius >= 1) {
            return std::nullopt;
        }
        if (radius <= std::max(1 - wall, 0.0)) {
            return LayerPoint{-depth};
        }
        const double rise = 2 * depth / (wall * radius);
        return LayerPoint{-depth * (1 - radius) / wall, rise * share.x / length, rise * share.y / width};
    });
}

std::shared_ptr<const Layer> make_side_slope(double length, double width, double grade, double transition) {
    return layer_of(PlanBox::centred(length, width), [=](double x, double y) {
        const Eased eased = ease_in(x, length, transition);
        const double full = grade * y + std::abs(grade) * width / 2;
        return LayerPoint{eased.share * full, eased.slope * full, eased.share * grade};
    });
}

std::shared_ptr<const Layer> make_hills(double length, double width, double height, double wavelength,
                                        int octaves, std::uint64_t seed) {
    constexpr double decay = 0.35; // of height from one octave to the next, so that finer ones are gentler
    const double largest = height / 2 * (1 - decay) / (1 - math::pow(decay, octaves));
    return layer_of(PlanBox::centred(length, width), [=](double x, double y) {
        LayerPoint sum;
        double amplitude = largest;
        double per_metre = 2 / wavelength;
        for (int octave = 0; octave < octaves; ++octave) {
            // Each octave is turned, so that the lattices do not line up.
            const double cos = octave % 2 == 0 ? 0.8 : 0.28;
            const double sin = octave % 2 == 0 ? 0.6 : 0.96;
            const LayerPoint noise =
                value_noise(16 * seed + static_cast<std::uint64_t>(octave), per_metre * (cos * x + sin * y),
                            per_metre * (cos * y - sin * x));
            sum.height += amplitude * noise.height;
            sum.slope_x += amplitude * per_metre * (cos * noise.slope_x - sin * noise.slope_y);
            sum.slope_y += amplitude * per_metre * (sin * noise.slope_x + cos * noise.slope_y);
            amplitude *= decay;
            per_metre *= 2;
        }
        const Eased along = ease_in(x, length, std::min(wavelength, length) / 2);
        const Eased across = ease_in(y, width, std::min(wavelength, width) / 2);
        const double share = along.share * across.share;
        return LayerPoint{share * sum.height, share * sum.slope_x + along.slope * across.share * sum.height,
                          share * sum.slope_y + across.slope * along.share * sum.height};
    });
}

} // namespace driveloop
