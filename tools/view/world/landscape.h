#pragma once

#include "rt_core/terrain/ground.h"
#include "tools/view/draw/panels.h"

namespace driveloop {

/// The alpha of a colour of the ground, which the shader turns into a texture.
struct Grain {
    enum Value : std::uint8_t { apron = 0, paved = 51, loose = 153, grass = 255 };
};

/// A ground as it is seen.
class Landscape {
public:
    struct Spot {
        double height = 0;     ///< m
        std::size_t cover = 0; ///< its surface, or after those its soil
    };

    Landscape(const GroundSettings& settings, std::vector<AerialImage> aerials);

    /// Without the layers that a grid of heights would show badly: kerbs, bridges and other covers.
    [[nodiscard]] Spot terrain(PlanPoint place) const;
    /// With all of them.
    [[nodiscard]] const Ground& ground() const noexcept { return whole_; }
    [[nodiscard]] Vec3 on_top(PlanPoint place) const;

    [[nodiscard]] const Finish& finish(std::size_t cover) const { return finishes_[cover]; }
    [[nodiscard]] const Finish& finish(const GroundPoint& point) const { return finish(cover_of(point)); }
    /// Nothing where no image lies.
    [[nodiscard]] std::optional<Finish> photographed(PlanPoint place) const;
    [[nodiscard]] bool has_photograph(const PlanBox& area) const;

    [[nodiscard]] static bool is_kerb(const PlacedLayer& placed);
    [[nodiscard]] static bool is_drawn_apart(const PlacedLayer& placed);

private:
    [[nodiscard]] std::size_t cover_of(const GroundPoint& point) const noexcept {
        return point.soil ? surfaces_ + *point.soil : point.surface;
    }

    Ground whole_;
    Ground terrain_;
    std::size_t surfaces_;
    std::vector<Finish> finishes_;
    std::vector<AerialImage> aerials_;
};

} // namespace driveloop
