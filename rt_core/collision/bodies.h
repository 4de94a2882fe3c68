#pragma once

#include "rt_core/collision/ground_probes.h"
#include "rt_core/collision/impact.h"
#include "rt_core/collision/material.h"
#include "rt_core/math/rotation.h"
#include "rt_core/multibody/step_equations.h"

// What a scene holds. Speeds and impulses are in the world's axes, linear then angular, and about the origin
// of the body's frame.
namespace driveloop {

enum class BodyKind : std::uint8_t {
    unit,     ///< of a vehicle, which moves it
    animated, ///< moved along a path, whatever it meets
    loose,
    fixed,
};

struct SleepSettings {
    bool enabled = true;
    double speed = 0.01;               ///< m/s
    double angular_speed = 0.03;       ///< rad/s
    double acceleration = 0.02;        ///< m/s²
    double angular_acceleration = 0.2; ///< rad/s²
    int steps = 50;                    ///< in a row, under all four
};

struct BodySettings {
    std::string name; ///< as the files have it, such as "object.cone"
    BodyKind kind = BodyKind::unit;
    std::vector<BodyShape> shapes;
    bool impacts = true;           ///< whether it asks for Kudlich-Slibar impacts
    double crush_stiffness = 1;    ///< against other bodies'; unlimited for a rigid one
    std::size_t max_contacts = 16; ///< points with the ground, or with one other body
    double linear_damping = 0;     ///< N·s/m
    double angular_damping = 0;    ///< N·m·s/rad

    /// Of a loose or fixed body, at the start. A loose one has its frame at its centre of gravity.
    Vec3 position;
    Quaternion orientation;
    Vec6 speeds{};
    MassProperties mass;
    SleepSettings sleep;

    /// Moves the body's frame to a point of the present one, leaving the shapes where they are.
    void move_frame_to(const Vec3& origin) noexcept {
        for (BodyShape& shape : shapes) {
            shape.centre -= origin;
        }
    }
};

struct ContactSettings {
    MaterialTable materials;
    std::size_t ground_material = MaterialTable::ground;
    ImpactSettings impact;
    int iterations = 40;
    std::size_t max_contacts = 0; ///< in the whole scene; 0 for enough for every body
};

/// A shape, prepared.
struct Collider {
    BodyShape shape;
    double outer_radius = 0; ///< m
    double inner_radius = 0;
    GroundProbes probes;
    std::size_t first_timer = 0; ///< the shape's own, followed by those of its probes
};

/// A body, prepared.
struct Body : BodySettings {
    std::vector<Collider> colliders;
    Vec3 middle;      ///< m, body frame: the centre of a sphere round its shapes
    double reach = 0; ///< m, that sphere's radius
    double swing = 0; ///< m from the frame's origin to the farthest point
    Mat3 inverse_inertia;
    /// The bodies that move when this one is pushed: its vehicle's units, or itself.
    std::size_t group_begin = 0;
    std::size_t group_end = 0;
    std::size_t first_mobility = 0; ///< of as many, in SceneState::mobilities

    [[nodiscard]] bool yields() const noexcept { return kind == BodyKind::unit || kind == BodyKind::loose; }
};

struct BodyState {
    Vec3 position; ///< m, world frame
    Mat3 rotation = no_rotation;
    Vec6 speeds{};  ///< as the step begins
    Vec6 next{};    ///< as it will end
    Vec6 impulse{}; ///< of this step's contacts
    bool awake = true;
    bool touched = false; ///< in this step, so that its mobility is needed

    double travel = 0;     ///< m, as in GroundApproach
    double ground_due = 0; ///< the travel at which it may next touch the ground
    Bounds room;           ///< within which its neighbours are known

    double mass = 0;        ///< kg, with all that is hitched to it
    Vec3 centre;            ///< m, body frame, of gravity
    Quaternion orientation; ///< of a loose body
    int quiet_steps = 0;

    [[nodiscard]] Vec3 velocity_at(const Vec6& of, const Vec3& point) const noexcept {
        return linear_part(of) + cross(angular_part(of), point - position);
    }
};

/// Stands for the ground as the second body of a contact.
inline constexpr std::size_t the_ground = SIZE_MAX;

/// Two bodies whose rooms overlap. The first has the lower number.
struct NeighbourPair {
    enum class Phase : std::uint8_t { apart, crushing, crushed };

    std::size_t first = 0;
    std::size_t second = 0;
    double clear = 0; ///< m that they are surely apart
    Phase phase = Phase::apart;
    Vec3 normal;      ///< of the first touch
    double crush = 0; ///< m: the depth so far while crushing, and the overlap that is allowed afterwards
    double impact_time = 0; ///< s
};

/// What a contact passes on to the same point in the next step. Impulses are on the first body.
struct ContactMemory {
    double normal = 0;  ///< N·s
    Vec3 friction;      ///< N·s
    Vec3 rolling;       ///< N·m·s
    double rebound = 0; ///< m/s at which it is to part in the next step
    double arrival = 0; ///< m/s at which it came together
    bool slides = false;
};

struct Contact : Touch {
    std::size_t first = 0;
    std::size_t second = 0;
    std::array<std::size_t, 2> materials{};
    double thickness = 0;       ///< m: the greater inner radius of the two shapes
    std::size_t order = 0;      ///< in which it was found
    std::array<Vec3, 2> arms{}; ///< m from each body's origin
    ContactMemory memory;
    double load = 0; ///< N·s along the normal in this step
};

/// An impact that is due in this step.
struct DueImpact {
    Contact contact;
    double depth = 0; ///< m
};

/// One direction in which a contact acts.
struct ContactRow {
    std::array<Vec6, 2> jacobians{}; ///< the impulse on each body for a unit of this row's
    std::array<Vec6, 2> responses{}; ///< the change of that body's speeds
    double mobility = 0;             ///< the change of the row's own speed
    double softness = 0;             ///< the speed that it gives way by for each unit of impulse
    double target = 0;
    double limit = 0; ///< for each unit of normal impulse
    double impulse = 0;
};

/// A contact, prepared for one step's solve.
struct ContactRows {
    enum Index : std::uint8_t { normal, primary, secondary, roll_primary, roll_secondary, spin, count };

    std::array<ContactRow, count> rows;
    std::size_t used = 0;
    double least_impulse = 0; ///< N·s; below zero for adhesion
    double slowest = 0;       ///< m/s of parting under which even a soft contact is hard
    double fastest = 0;       ///< m/s of parting beyond which it pushes no further
    double fixed_load = 0;    ///< N·s that bounds the friction, if above zero, in place of the normal impulse
    double rebound = 0;       ///< m/s, for the next step if this one stops it
    bool directed = false;
    bool bounces = false;
};

/// The large lists that a step works in. They hold nothing from one step to the next.
struct ContactRoom {
    BoundedList<Contact> earlier;
    BoundedList<Contact> candidates;
    BoundedList<ContactRows> rows;
    Touches touches;
};

struct SceneState {
    std::vector<BodyState> bodies;
    BoundedList<std::size_t> awake; ///< in this step, with those that fell asleep in it
    std::vector<double> timers;
    BoundedList<NeighbourPair> pairs;
    /// Shapes of one vehicle, by their first timers, that overlap as it is built and so never touch.
    std::vector<std::pair<std::size_t, std::size_t>> built_in;
    BoundedList<Contact> contacts;
    BoundedList<ImpactRecord> impacts; ///< the first ones
    std::size_t impact_count = 0;
    std::uint64_t capped = 0;      ///< steps in which a cap on contacts was reached
    std::uint64_t unconverged = 0; ///< steps in which the solver used all its iterations
    double time = 0;               ///< s

    // These hold nothing from one step to the next.
    BoundedList<std::size_t> touched;
    std::vector<Mat6> mobilities;
    BoundedList<DueImpact> due_impacts;
    BoundedList<ImpactRecord> new_impacts;
    ContactRoom room;
    bool at_cap = false;
};

} // namespace driveloop
