#pragma once

#include "rt_core/collision/touches.h"
#include "rt_core/terrain/ground.h"

#include <span>

namespace driveloop {

/// The share of its level speed at which a point is taken to close with uneven ground.
inline constexpr double closing_slope = 0.35;

/// How a shape is moving over the ground in one step.
struct GroundApproach {
    const Ground& ground;
    /// m: a count that grows at least as fast as any of the body's points closes with the ground.
    double travel = 0;
    double margin = 0; ///< m of gap within which a point may touch in this step
    Vec3 velocity;     ///< m/s, world frame
};

/// Finds where a shape touches the ground, which can only be asked for its height at a place.
///
/// On a plane the corners are enough. Elsewhere there are probes along the edges and over the faces too. Each
/// is left alone until the body has travelled as far as it was clear, so a body that is well clear costs
/// little.
class GroundProbes {
public:
    GroundProbes() = default;
    explicit GroundProbes(const BodyShape& shape);

    /// How many timers find() needs. They start at 0.
    [[nodiscard]] std::size_t timer_count() const noexcept { return groups_.size() + probes_.size(); }
    /// Fills `touches`, and gives the travel at which to look again.
    double find(const PlacedShape& placed, const GroundApproach& approach, std::span<double> timers,
                Touches& touches) const noexcept;

    enum class Feature : std::uint8_t { corner, edge, face };

private:
    struct Probe {
        Vec3 place;      ///< m, shape's frame
        double room = 0; ///< m that it may move within its edge or face
    };
    struct Group {
        Feature feature = Feature::corner;
        Vec3 direction; ///< along an edge, or out of a face
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    void add_edge(const Vec3& from, const Vec3& to, double spacing);
    void add_face(const Polyhedron& solid, const Polyhedron::Face& face, double spacing);
    double find_in_group(const Group& group, const PlacedShape& placed, const GroundApproach& approach,
                         std::span<double> timers, Touches& touches) const noexcept;

    double reach_ = 0; ///< m
    std::vector<Probe> probes_;
    std::vector<Group> groups_;
};

} // namespace driveloop
