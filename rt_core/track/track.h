#pragma once

#include "rt_core/track/belt_on_soil.h"
#include "rt_core/track/shear_patch.h"

namespace driveloop {

/// What the ground did to one track in the last step.
struct TrackLoads {
    double load = 0;            ///< N along the contacts' normals
    Vec2 shear{};               ///< N along the belt and to its left
    double strength = 0;        ///< N that the shear could reach
    double rolling_load = 0;    ///< N: the load, weighted by each surface's rolling resistance
    double soil_resistance = 0; ///< N backward, from pressing soil down and shoving it ahead
    double digging = 0;         ///< m/s of sliding on soil, weighted by the share of the strength in use
    double work = 0;            ///< J that the contacts took
};

/// Where one track's rows are in a step's equations.
struct TrackRows {
    Mat6& body;
    Vec6& body_impulse;
    AxleEquations& sprockets;
    std::size_t side = 0;
};

/// One belt with its wheels, against the ground over one step. The wheels are numbered from the front, so the
/// road wheels are 1 to n, between two that are fixed to the hull.
///
/// The road wheels' travel, along the body's z, is eliminated onto the body and the sprocket before the
/// solve, and found after it.
class Track {
public:
    /// Only each wheel's radius and reach count.
    explicit Track(std::vector<BeltWheel> wheels);

    /// Starts a wheel's row. `travel_rate` is in m/s; `inertia` in kg and `impulse` in N·s hold its
    /// suspension.
    void place_wheel(std::size_t wheel, const Vec3& hub, double travel_rate, double mass, double inertia,
                     double impulse) noexcept;
    /// Joins a wheel's travel to the next one's by a spring, whose `force` in N pulls the first down.
    void join_wheels(std::size_t wheel, double force, double slope, double step) noexcept;
    /// Finds the contacts, and adds all to the equations. `spin` is the sprocket's, in rad/s.
    void add_forces(const TrackSettings& settings, const UnitState& unit, double spin, const Ground& ground,
                    const SoilField* soil, TimeStep step, const TrackRows& rows) noexcept;
    /// Finds the road wheels' speeds and the contacts' forces from the solved step.
    void advance(const Vec6& body_change, double spin_change, double step) noexcept;

    /// A belt that clings never slips. `let_go` drops its shear.
    void cling(bool clinging, bool let_go) noexcept;

    [[nodiscard]] const TrackLoads& loads() const noexcept { return loads_; }
    /// m/s that the last step added to a wheel's rate of travel.
    [[nodiscard]] double travel_change(std::size_t wheel) const noexcept { return travel_[wheel].change; }
    /// N on a wheel, with its share of the runs beside it.
    [[nodiscard]] double wheel_load(std::size_t wheel) const noexcept { return travel_[wheel].load; }
    /// m below the undisturbed ground.
    [[nodiscard]] double sinkage(std::size_t wheel) const noexcept {
        return std::max(bearings_[wheel].sinkage, 0.0);
    }

private:
    /// A wheel's row in the equations.
    struct Travel {
        double rate = 0;
        double own = 0;  ///< the diagonal; after elimination, its inverse
        double next = 0; ///< the coupling to the wheel behind
        Vec6 body{};
        double spin = 0;
        double impulse = 0;
        double change = 0;
        double load = 0;
    };
    /// A force along one direction at a contact, as a straight line in its speed that way.
    struct Push {
        Vec6 body{};     ///< how that speed follows from the body's; its third is also by the wheels' travel
        double spin = 0; ///< m: and from the sprocket's
        double speed = 0;
        double force = 0;
        double slope = 0; ///< N·s/m that it loses
    };
    enum Direction : std::uint8_t { along, across, normal, shoving, direction_count };
    enum Place : std::uint8_t { nearest, other, run, place_count };
    struct Contact {
        std::array<Push, direction_count> pushes;
        ShearPatch patch;
        double share = 0;
        double depth = 0; ///< m, as taken in the last step
        double load = 0;  ///< N in the last step
        double strength = 0;
        double side_wall = 0; ///< N·s/m of bulldozing, which shares the push across
        bool active = false;
        bool on_soil = false;
    };
    struct Motion;

    [[nodiscard]] const BeltTouch& touch_of(std::size_t contact) const noexcept;
    void bear(std::size_t index, const Motion& motion) noexcept;
    void shear(std::size_t index, const Motion& motion, Vec2& carried) noexcept;
    void add_contact(std::size_t index, double step, const TrackRows& rows) noexcept;
    void eliminate_travel(const TrackRows& rows) noexcept;
    void finish_contact(std::size_t index, const Vec6& body_change, double spin_change, double step) noexcept;

    std::vector<BeltWheel> wheels_;
    std::vector<BeltBearing> bearings_;
    std::vector<Travel> travel_;    ///< with a spare one at the end, so that every wheel has a next
    std::vector<Contact> contacts_; ///< each wheel's places in turn
    TrackLoads loads_;
    bool in_soil_ = false;
    bool clinging_ = false;
};

} // namespace driveloop
