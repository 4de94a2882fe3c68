#pragma once

#include "config/reader/section.h"
#include "rt_core/terrain/ground.h"

// What the readers of a ground's tables share.
namespace driveloop {

class PngImage;
class RoadBed;

inline constexpr Range coordinate_range{-1e8, 1e8};
inline constexpr Range size_range{1e-4, 1e8};
inline constexpr Range height_range{-1e5, 1e5};
inline constexpr Range grade_range{-3, 3};

/// The keys x, y and heading; each is 0 if absent.
PlanPose read_pose(const Section& section);
/// A rectangle by x, y, length, width and heading, or a polygon by `corners`.
Footprint read_footprint(const Section& area);

/// Reads the keys that are a kind of layer's own. It sets `layer`, which stays null after a problem,
/// `summary` and the default `laying`. The caller then reads x, y, heading, z, laying and surface, which all
/// kinds have.
using LayerReader = PlacedLayer (*)(const Section& section);

PlacedLayer read_crg(const Section& section);
PlacedLayer read_rough(const Section& section);

PlacedLayer read_bump(const Section& section);
PlacedLayer read_ramp(const Section& section);
PlacedLayer read_step(const Section& section);
PlacedLayer read_kerb(const Section& section);
PlacedLayer read_ditch(const Section& section);
PlacedLayer read_half_round(const Section& section);
PlacedLayer read_pothole(const Section& section);
PlacedLayer read_slope(const Section& section);
PlacedLayer read_side_slope(const Section& section);
PlacedLayer read_hills(const Section& section);

PlacedLayer read_height_map(const Section& section);
PlacedLayer read_mesh(const Section& section);
PlacedLayer read_survey_points(const Section& section);
/// A terrain file of any kind, which goes on past its edges.
PlacedLayer read_base(const Section& section);
/// Of all the [road.NAME] tables, before any is built. Throws BadInput.
void check_length_of_roads(const Section& roads);
/// A road whose points have no heights follows the layers below it.
PlacedLayer read_road(const Section& section, RoadBed& bed);
/// Gives `use` the PNG that `file` names, and where its world file or `cell` puts it.
void read_placed_image(const Section& section, const std::function<void(PngImage, const GridFrame&)>& use);
std::shared_ptr<const SurfaceMap> read_surface_map(const Section& section,
                                                   const std::vector<Surface>& surfaces);

/// The ground's own surface, the built-in ones, and those of [surfaces.NAME].
std::vector<Surface> read_surfaces(const Section& ground);
/// The surface that a table gives by `surface`, `friction` and `rolling_resistance`, if it has any of them.
/// One that differs from those named is added.
std::optional<std::size_t> read_surface_of(const Section& section, std::vector<Surface>& surfaces);
/// The surface of this name. Refuses the key if there is none.
std::optional<std::size_t> find_surface(const Section& section, std::string_view key, const std::string& name,
                                        const std::vector<Surface>& surfaces);
/// A required "#RRGGBB".
std::array<std::uint8_t, 3> read_colour(const Section& section, std::string_view key);

} // namespace driveloop
