#include "rt_core/world/settling.h"

#include "rt_core/terrain/soil/soil_field.h"

namespace driveloop {
namespace {

Vec3 point_of(const UnitState& unit, const Vec3& in_body) {
    return unit.position + unit.rotation * in_body;
}

void turn_to(UnitState& unit, const Mat3& rotation, double heading) {
    Vec3 angles = to_angles(rotation);
    angles.z = heading;
    unit.orientation = from_angles(angles);
    unit.rotation = to_matrix(unit.orientation);
}

/// Lays the unit on the ground's tangent plane at zero travel. Gives the m by which a bump under a wheel
/// stands above that.
double lay_down(const Chassis& chassis, const Vec3& place, double heading, const Ground& ground,
                UnitState& unit) {
    const GroundPoint below = ground.at(place.x, place.y);
    const Vec3& up = below.normal;
    const auto [sin, cos] = math::sin_cos(heading);
    const Vec3 forward = normalised({cos * up.z, sin * up.z, -(cos * up.x + sin * up.y)});
    turn_to(unit, {forward, cross(up, forward), up}, heading);
    const double height = chassis.unit().origin().z;
    unit.position = {place.x, place.y, below.height + height / up.z};
    double bump = 0;
    for (const Corner& corner : unit.corners) {
        const Vec3 foot = point_of(unit, {corner.hub.x, corner.hub.y, -height});
        bump = std::max(bump, ground.at(foot.x, foot.y).height - foot.z);
    }
    return bump;
}

/// The move along the ground that takes one point over another.
Vec3 slide(const Vec3& from, const Vec3& to, const Ground& ground) {
    const Vec3 up = ground.at(to.x, to.y).normal;
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    return {dx, dy, -(up.x * dx + up.y * dy) / up.z};
}

// A long, fully implicit step from rest is a damped Newton step towards balance. The tyres and joints are let
// go after each of the first ones, so that they keep no strain from the springs' settling.
class Settler {
public:
    Settler(const Chain& chain, const StartSettings& start, double rim_angle, const std::vector<bool>& held,
            const Environment& environment)
        : chain_(chain), start_(start), rim_angle_(rim_angle), held_(held), environment_(environment),
          state_(chain.initial_state()), equations_(chain.equations()), solver_(equations_),
          units_(chain.units().size()) {}

    ChainState settle(std::span<const double> signals) {
        constexpr int steps = 500;
        constexpr int steps_let_go = 300;
        for (std::size_t u = 0; u < units_.size(); ++u) {
            chassis(u).take_inputs(state_.units[u], signals, unlimited);
            chassis(u).steer(state_.units[u], rim_angle_, 0);
            place(u);
        }
        find_rolling();
        for (int i = 0; i + 1 < steps; ++i) {
            take_step(i < steps_let_go);
            bring_back(i < steps_let_go);
        }
        set_off();
        return state_;
    }

private:
    struct Unit {
        double heading = 0;
        std::size_t head = 0; ///< the foremost unit that it is coupled to
        Vec3 forward;
        bool rolls = true; ///< nothing holds it against the slope
    };

    [[nodiscard]] const Chassis& chassis(std::size_t u) const { return chain_.units()[u]; }
    UnitState& body(std::size_t u) { return state_.units[u].unit; }

    /// The point of a unit that is to stay over its place: the first one's centre of gravity, or else the
    /// pin.
    Vec3 handle(std::size_t u) {
        return point_of(body(u), u == 0 ? body(u).whole.centre : chain_.joint(u)->pin());
    }
    Vec3 place_for_handle(std::size_t u) {
        if (u == 0) {
            return {start_.x, start_.y, 0};
        }
        const Vec2 parked = chain_.parked(u).value_or(Vec2{});
        return point_of(body(chain_.leader(u)), chain_.joint(u)->hitch() + Vec3{parked[0], parked[1], 0});
    }

    void place(std::size_t u) {
        Unit& unit = units_[u] = {start_.heading, u};
        Vec3 place = place_for_handle(u);
        if (u > 0) {
            const Joint& joint = *chain_.joint(u);
            const JointSettings& settings = joint.settings();
            const Unit& leader = units_[chain_.leader(u)];
            const double yaw = settings.type == JointType::centre
                                   ? std::clamp(-rim_angle_ / chassis(u).steering().ratio,
                                                settings.axes[2].low, settings.axes[2].high)
                                   : settings.initial_yaw;
            state_.couplings[u].joint.ram = yaw;
            unit = {leader.heading + yaw, chain_.parked(u) ? u : leader.head};
            place -= to_matrix(from_angles({0, 0, unit.heading})) * joint.pin();
        }
        const double bump = lay_down(chassis(u), place, unit.heading, environment_.ground, body(u));
        body(u).position.z += bump;
        body(u).position += slide(handle(u), place_for_handle(u), environment_.ground);
        unit.forward = body(u).rotation.x;
    }

    void find_rolling() {
        for (std::size_t u = 0; u < units_.size(); ++u) {
            const auto first = held_.begin() + static_cast<std::ptrdiff_t>(chassis(u).first_wheel());
            const auto last = first + static_cast<std::ptrdiff_t>(chassis(u).unit().wheel_count());
            if (chain_.parked(u) || std::find(first, last, true) != last) {
                units_[units_[u].head].rolls = false;
            }
        }
        for (Unit& unit : units_) {
            unit.rolls = units_[unit.head].rolls;
        }
    }

    [[nodiscard]] Vec3 borne_gravity(std::size_t u) const {
        const Unit& unit = units_[u];
        return environment_.gravity -
               (unit.rolls ? dot(environment_.gravity, unit.forward) : 0) * unit.forward;
    }
    [[nodiscard]] double speed_of(std::size_t u) const { return units_[u].head == 0 ? start_.speed : 0; }

    void take_step(bool let_go) {
        constexpr TimeStep step{.length = 0.06, .theta = 1};
        // Soil would remember each overshoot, so every step meets it afresh, and the last one's imprint
        // stays.
        if (environment_.soil != nullptr) {
            environment_.soil->smooth_over();
            for (std::size_t u = 0; u < units_.size(); ++u) {
                chassis(u).lay_ruts(state_.units[u], *environment_.soil, speed_of(u));
            }
        }
        for (std::size_t u = 0; u < units_.size(); ++u) {
            Chassis::cling(state_.units[u], let_go);
            Environment still = environment_;
            still.gravity = borne_gravity(u);
            chassis(u).unit().reset_momentum(body(u));
            const UnitEquations equations = equations_.of_unit(u);
            chassis(u).add_forces(state_.units[u], still, step, equations);
            for (std::size_t w = 0; w < equations.wheel_friction.size(); ++w) {
                const bool held = units_[u].rolls || held_[chassis(u).first_wheel() + w];
                equations.wheel_friction[w].capacity = held ? unlimited : 0;
            }
            if (let_go) {
                state_.couplings[u].legs.feet = {};
            }
            if (u > 0) {
                chain_.add_coupling(state_, u, environment_.ground, step.length, equations_);
            }
        }
        solver_.solve(equations_, step.length);
        chain_.advance(state_, solver_.changes(), step);
    }

    /// Stops each unit and slides it back over its place: on its own if `let_go`, and else with its head.
    void bring_back(bool let_go) {
        std::vector<Vec3> moves(units_.size());
        for (std::size_t u = 0; u < units_.size(); ++u) {
            UnitState& unit = body(u);
            if (let_go || (u == 0 && units_.size() == 1)) {
                turn_to(unit, unit.rotation, units_[u].heading);
            }
            moves[u] = let_go || units_[u].head == u
                           ? slide(handle(u), place_for_handle(u), environment_.ground)
                           : moves[units_[u].head];
            unit.position += moves[u];
            unit.velocity = unit.angular_velocity = unit.acceleration = unit.angular_acceleration = {};
            std::ranges::fill(unit.spins, 0);
            for (AxleState& axle : unit.axles) {
                axle.rate = {};
            }
            for (std::size_t t = 0; t < unit.liquids.size(); ++t) {
                unit.liquids[t] =
                    chassis(u).unit().tanks()[t].level(transposed_times(unit.rotation, borne_gravity(u)));
            }
            chassis(u).steer(state_.units[u], rim_angle_, 0);
        }
    }

    void set_off() {
        state_.anchor = {.position = body(0).position, .rotation = body(0).rotation};
        for (std::size_t u = 0; u < units_.size(); ++u) {
            ChassisState& state = state_.units[u];
            UnitState& unit = state.unit;
            const Vec3& forward = units_[u].forward;
            state.distance = 0;
            unit.velocity = speed_of(u) * forward;
            if (u == 0) {
                unit.angular_velocity.z = start_.yaw_rate;
                unit.velocity += start_.lateral_speed * unit.rotation.y -
                                 unit.rotation * cross(unit.angular_velocity, unit.whole.centre);
            } else if (units_[u].head != u) {
                // The pin goes with the hitch, and the unit turns about its axles.
                const UnitState& leader = body(chain_.leader(u));
                const Joint& joint = *chain_.joint(u);
                const Vec3 pulled =
                    leader.velocity + leader.rotation * cross(leader.angular_velocity, joint.hitch());
                const double reach =
                    joint.pin().x - (unit.corners.front().hub.x + unit.corners.back().hub.x) / 2;
                unit.angular_velocity.z = std::abs(reach) > 0.1 ? dot(pulled, unit.rotation.y) / reach : 0;
                unit.velocity = pulled - unit.rotation * cross(unit.angular_velocity, joint.pin());
            }
            unit.acceleration = transposed_times(unit.rotation, environment_.gravity - borne_gravity(u));
            chassis(u).set_rolling(state, dot(unit.velocity, forward));
            chassis(u).unit().reset_momentum(unit);
            state.motion = Chassis::motion(unit, environment_.gravity);
        }
    }

    const Chain& chain_;
    const StartSettings& start_;
    double rim_angle_;
    const std::vector<bool>& held_;
    const Environment& environment_;
    ChainState state_;
    StepEquations equations_;
    StepSolver solver_;
    std::vector<Unit> units_;
};

} // namespace

ChainState settle(const Chain& chain, const StartSettings& start, double rim_angle,
                  const std::vector<bool>& held, const Environment& environment,
                  std::span<const double> signals) {
    return Settler(chain, start, rim_angle, held, environment).settle(signals);
}

} // namespace driveloop
