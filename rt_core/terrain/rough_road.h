#pragma once

#include "rt_core/terrain/layer.h"

#include <array>

namespace driveloop {

struct RoughRoadSettings {
    double density = 0; ///< m³: the one-sided spectrum of height at 0.1 cycle/m
    std::uint64_t seed = 0;
    double length = unlimited; ///< m along x, from 0 on; an endless road runs both ways
    double width = unlimited;  ///< m, about y = 0
    double run_in = 2;         ///< m from the ends and sides, over which the roughness grows
};

/// m³: the middle of a class of ISO 8608, counted from 0 for A.
constexpr double iso_8608_density(std::size_t road_class) noexcept {
    return 16e-6 * static_cast<double>(std::size_t{1} << (2 * road_class));
}

/// Random roughness after ISO 8608. Every line along x has the class's spectrum; two lines share their long
/// waves and not their short ones.
class RoughRoad final : public Layer {
public:
    explicit RoughRoad(const RoughRoadSettings& settings);

    [[nodiscard]] PlanBox extent() const noexcept override { return extent_; }
    [[nodiscard]] std::optional<LayerPoint> at(double x, double y) const noexcept override;

private:
    /// Two octaves of the spectrum, as one period of a profile.
    struct Band {
        double samples_per_metre = 0;
        double lanes_per_metre = 0;
        std::vector<float> profile; ///< m; its first samples come again at its end

        void add_to(LayerPoint& point, double x, double y) const noexcept;
    };

    std::array<Band, 4> bands_;
    PlanBox extent_;
    double run_in_;
};

} // namespace driveloop
