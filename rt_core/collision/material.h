#pragma once

#include "rt_core/math/vec3.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace driveloop {

/// Under the default rule, the earlier of two that differ wins.
enum class FrictionModel : std::uint8_t { none, scaled_box, scaled_box_fast, neutral };

struct FrictionAxis {
    double static_friction = 0.5;
    double kinetic_friction = 0.5;
    double slip = 0;        ///< m/s of creep for each N at a point
    double slide_speed = 0; ///< m/s at which the surface itself moves, as a belt does

    bool operator==(const FrictionAxis&) const = default;
};

/// s: damping over stiffness, for a material that gives no damping of its own.
inline constexpr double usual_relaxation_time = 0.02;

/// What a surface is made of, or what holds between two. Forces are those at one point of contact.
struct ContactMaterial {
    FrictionModel model = FrictionModel::scaled_box;
    std::array<FrictionAxis, 2> axes; ///< primary and secondary
    Vec3 primary_direction{1, 0, 0};  ///< unit, body frame
    double rolling_resistance = 0;    ///< m: torque over normal force
    double spin_resistance = 0;       ///< m
    double restitution = 0;
    double restitution_threshold = 0.2;            ///< m/s of closing speed under which nothing bounces
    double compliance = 1e-8;                      ///< m/N
    double damping = usual_relaxation_time / 1e-8; ///< N·s/m
    double adhesion = 0;                           ///< N
    double skin = 0;                               ///< m of depth over which the stiffness builds up

    /// Whether it matters which way the primary axis points.
    [[nodiscard]] bool is_directed() const noexcept { return axes[0] != axes[1] || axes[0].slide_speed != 0; }
};

enum class MergeRule : std::uint8_t { standard, minimum, product };

struct MergedMaterial : ContactMaterial {
    bool directed_by_second = false; ///< whose body the axes and the slide speed belong to
};

MergedMaterial merge(const ContactMaterial& first, const ContactMaterial& second, MergeRule rule) noexcept;
/// The most points between two bodies, from each one's own cap.
std::size_t merge_caps(std::size_t first, std::size_t second, MergeRule rule) noexcept;

struct NamedMaterial {
    std::string name;
    ContactMaterial material;
};

/// Takes the place of the rule for two materials, met in either order. Its axes are those of the first.
struct MaterialPair {
    std::size_t first = 0;
    std::size_t second = 0;
    ContactMaterial material;
};

std::vector<NamedMaterial> preset_materials();

/// The materials of a scene.
struct MaterialTable {
    /// The presets begin with these. The friction of `ground` is that of the surface at each place.
    enum Usual : std::uint8_t { plain, ground, bodywork, concrete };

    std::vector<NamedMaterial> materials = preset_materials();
    std::vector<MaterialPair> pairs;
    MergeRule rule = MergeRule::standard;

    [[nodiscard]] MergedMaterial between(std::size_t first, std::size_t second,
                                         double surface_friction) const noexcept;
};

} // namespace driveloop
