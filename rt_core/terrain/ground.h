#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/terrain/box_tree.h"
#include "rt_core/terrain/grid_frame.h"
#include "rt_core/terrain/layer.h"
#include "rt_core/terrain/soil/soil_settings.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// What the ground is made of, to a tyre.
struct Surface {
    std::string name;
    double friction = 0.9;         ///< the peak coefficient for a tyre whose own peak factor is 1
    double rolling_resistance = 1; ///< multiplies the tyre's own
    std::array<std::uint8_t, 3> colour{140, 140, 145}; ///< sRGB
};

struct PatchSettings {
    Footprint footprint;
    std::size_t surface = 0; ///< index among the ground's surfaces
};

/// Surfaces by the pixels of an image.
struct SurfaceMap {
    GridFrame grid;
    PlanFrame frame;                                ///< the grid's, in the world's
    std::vector<std::uint8_t> pixels;               ///< row by row, each an index into `legend`
    std::vector<std::optional<std::size_t>> legend; ///< a surface, or none to keep the one below
};

struct GroundSettings {
    double grade = 0;                         ///< rise per metre along world x, of everything on the ground
    double cross_grade = 0;                   ///< rise per metre along world y
    double air_density = 1.2;                 ///< kg/m³ of the air above it
    std::vector<Surface> surfaces{Surface()}; ///< the first is the ground's own
    std::vector<PlacedLayer> layers;          ///< from the bottom up, on the plane z = 0
    std::vector<std::shared_ptr<const SurfaceMap>> surface_maps; ///< over the layers' surfaces
    std::vector<PatchSettings> patches;  ///< over those; where they overlap, the last one counts
    std::vector<Footprint> soil_regions; ///< where they overlap, the last one counts
    SoilPool soil;                       ///< what those regions are made of
    PlanPose start;                      ///< where a run starts unless it is told otherwise
};

struct GroundPoint {
    double height = 0;    ///< m
    Vec3 normal{0, 0, 1}; ///< unit, world frame
    double friction = 0;
    double rolling_resistance = 1;     ///< multiplies the tyre's own
    std::uint32_t surface = 0;         ///< index among the ground's surfaces
    std::optional<std::uint32_t> soil; ///< index of the soil region; none on a road or an obstacle
};

/// Layers, surfaces and soil regions on an endless plane. It never changes, and a query allocates nothing.
class Ground {
public:
    explicit Ground(const GroundSettings& settings);

    /// The top surface.
    [[nodiscard]] GroundPoint at(double x, double y) const noexcept { return at(x, y, unlimited); }
    /// The surface that something at height z, such as a wheel's hub, rests on: not a bridge above it.
    [[nodiscard]] GroundPoint at(double x, double y, double z) const noexcept {
        if (!plain_) {
            return layered(x, y, z);
        }
        GroundPoint point = plane_;
        point.height = grade_ * x + cross_grade_ * y;
        return point;
    }
    /// Whether the heights within `reach` of a point are surely those of one plane. Surfaces may differ.
    [[nodiscard]] bool is_plane_around(double x, double y, double reach) const noexcept {
        return layers_.empty() || no_layer_near({x, y}, reach);
    }

private:
    struct Laid {
        PlacedLayer placed;
        PlanFrame frame;
        PlanBox extent; ///< in its own frame
        bool flush;     ///< it gives the plane a surface, and no other height
    };
    struct Pile;
    /// Regions of which the last one that holds a point counts.
    struct Regions {
        std::vector<PlanRegion> regions;
        BoxTree tree;

        explicit Regions(const std::vector<Footprint>& footprints);
        [[nodiscard]] std::optional<std::uint32_t> last_at(PlanPoint place) const noexcept;
    };

    [[nodiscard]] GroundPoint layered(double x, double y, double z) const noexcept;
    [[nodiscard]] bool no_layer_near(PlanPoint place, double reach) const noexcept;
    [[nodiscard]] std::size_t surface_at(PlanPoint place, std::size_t of_layers) const noexcept;
    [[nodiscard]] std::optional<std::uint32_t> soil_at(PlanPoint place, const Pile& pile) const noexcept;
    static void lay(const Laid& laid, PlanPoint place, double z, Pile& pile) noexcept;

    double grade_;
    double cross_grade_;
    bool plain_; ///< nothing lies on the plane
    GroundPoint plane_;
    std::vector<Surface> surfaces_;
    std::vector<Laid> layers_;
    BoxTree layer_tree_;
    std::vector<std::pair<std::shared_ptr<const SurfaceMap>, GridLocator>> surface_maps_;
    Regions patches_;
    std::vector<std::size_t> patch_surfaces_;
    Regions soils_;
    std::vector<bool> soil_covers_all_;
};

} // namespace driveloop
