#include "rt_core/terrain/rough_road.h"
#include "tests/support/drive.h"

#include <gtest/gtest.h>

#include <complex>

namespace driveloop {
namespace {

using Line = std::vector<std::complex<double>>;
constexpr int segments = 120;

/// Welch's estimate at one frequency: the transforms of Hann-windowed stretches twelve waves long, scaled so
/// that their mean square is the one-sided density.
Line transforms(const Ground& ground, double y, double frequency) {
    constexpr int samples = 192;
    const double spacing = 1 / (16 * frequency);
    Line line(segments);
    for (int i = 0; i < segments * samples; ++i) {
        const double window = 1 - std::cos(2 * math::pi * i / samples);
        line[static_cast<std::size_t>(i / samples)] += std::sqrt(2 * spacing / (1.5 * samples)) * window *
                                                       ground.at(i * spacing - 100, y).height *
                                                       std::polar(1.0, 2 * math::pi * i / 16);
    }
    return line;
}

std::complex<double> cross_density(const Line& a, const Line& b) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += a[i] * std::conj(b[i]);
    }
    return sum / static_cast<double>(a.size());
}

Ground road(const std::string& road_class, const Overrides& more = {}) {
    Overrides overrides{"ground.rough.road.class=" + road_class};
    overrides.insert(overrides.end(), more.begin(), more.end());
    return Ground(world_of("car", overrides).ground);
}

TEST(RoughRoad, TheMeasuredSpectrumFallsInItsClass) {
    const std::map<std::string, double> middles{{"A", 16e-6},   {"B", 64e-6},   {"C", 256e-6},
                                                {"D", 1024e-6}, {"E", 4096e-6}, {"H", 262144e-6}};
    int seed = 0;
    for (const auto& [name, middle] : middles) {
        const Ground ground = road(name, {"ground.rough.road.seed=" + std::to_string(++seed)});
        for (const double y : {0.0, 0.75, -1.03}) {
            for (const double frequency : {0.016, 0.044, 0.1, 0.177, 0.4, 0.707, 1.4, 2.4}) {
                const Line line = transforms(ground, y, frequency);
                const double ratio = cross_density(line, line).real() / (middle * square(0.1 / frequency));
                EXPECT_TRUE(ratio > 0.5 && ratio < 2)
                    << name << " " << y << " " << frequency << ": " << ratio;
            }
        }
    }
}

TEST(RoughRoad, TheTracksShareLongWavesAndNotShortOnes) {
    const Ground ground = road("C");
    const auto coherence = [&](double frequency) {
        const Line left = transforms(ground, 0.75, frequency);
        const Line right = transforms(ground, -0.75, frequency);
        return std::abs(cross_density(left, right)) /
               std::sqrt(cross_density(left, left).real() * cross_density(right, right).real());
    };
    // An isotropic surface has z K₁(z), where z is 2π × frequency × track.
    for (const double frequency : {0.022, 0.088, 0.35, 1.4}) {
        const double z = 2 * math::pi * frequency * 1.5;
        EXPECT_NEAR(coherence(frequency), z * std::cyl_bessel_k(1, z), 0.2) << frequency;
    }
}

TEST(RoughRoad, ASeedNamesOneRoad) {
    const double height = road("B").at(1e6, 0.7).height;
    EXPECT_EQ(road("b", {"ground.rough.road.seed=1"}).at(1e6, 0.7).height, height);
    EXPECT_NE(road("B", {"ground.rough.road.seed=2"}).at(1e6, 0.7).height, height);
}

TEST(RoughRoad, SlopesAreThoseOfTheHeightsAndTheEdgesHaveNoStep) {
    const RoughRoad stretch({.density = iso_8608_density(4), .length = 20, .width = 6});
    const auto at = [&](double x, double y) { return stretch.at(x, y).value_or(LayerPoint{}); };
    for (int i = 0; i < 300; ++i) {
        const double x = 0.0731 * i - 1;
        const double y = 3.2 * std::sin(i);
        EXPECT_NEAR(at(x, y).slope_x, (at(x + 1e-7, y).height - at(x, y).height) / 1e-7, 1e-4);
        EXPECT_NEAR(at(x, y).slope_y, (at(x, y + 1e-7).height - at(x, y).height) / 1e-7, 1e-4);
    }
    EXPECT_NE(at(10, 0).height, 0);
    EXPECT_NEAR(std::abs(at(0.001, 0).height) + std::abs(at(19.999, 0).height) +
                    std::abs(at(10, 2.999).height),
                0, 1e-6);
}

} // namespace
} // namespace driveloop
