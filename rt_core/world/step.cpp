#include "rt_core/math/float_mode.h"
#include "rt_core/terrain/soil/berms.h"
#include "rt_core/world/model.h"
#include "rt_core/world/unit_bodies.h"

namespace driveloop {
namespace {

/// The driven vehicle or another, with its part of the state.
struct Participant {
    const Model& model; ///< of which it is the driven vehicle
    SafetyState& safety;
    VehicleState& state;
    std::span<double> signals;
    std::size_t first_body;

    [[nodiscard]] UnitBodies bodies() const noexcept { return {model.vehicle, state, first_body}; }
};

template <typename Visit>
void for_each_other(const Model& model, State& state, Visit visit) {
    for (std::size_t i = 0; i < model.others.size(); ++i) {
        const OtherVehicle& other = model.others[i];
        visit(Participant{*other.model, state.others[i].safety, state.others[i].vehicle,
                          std::span(state.signals).subspan(other.first_signal), other.first_body});
    }
}

/// The driven one comes last, so that the soil is kept longest round it.
template <typename Visit>
void for_each_vehicle(const Model& model, State& state, Visit visit) {
    for_each_other(model, state, visit);
    visit(Participant{model, state.safety, state.vehicle, state.signals, 0});
}

bool is_frozen(const State& state) noexcept {
    return state.safety.fault == Fault::non_finite_state;
}

/// A drive cycle's hills are felt as on a dynamometer: the road stays as it is, and gravity leans back.
Environment surroundings(const Participant& each, const SoilField& soil, const Vec3& forward) noexcept {
    Environment environment{
        soil.ground, each.model.air_density, {0, 0, -standard_gravity}, soil.soil.empty() ? nullptr : &soil};
    if (const double grade = each.signals[each.model.road_grade]; grade != 0) {
        environment.gravity = -standard_gravity * normalised({grade * forward.x, grade * forward.y, 1});
    }
    return environment;
}

/// Faults come before the safety latch, so that none can override it.
void apply_inputs(const Model& model, State& state, std::uint64_t tick) noexcept {
    const std::span<const double> inputs =
        model.faults.begin_tick(state.faults, tick, state.inputs, state.signals);
    model.safety.apply_inputs(state.safety, model.own_table, inputs, state.signals, tick == 0);
    for_each_other(model, state, [&](const Participant& other) {
        other.model.safety.apply_inputs(other.safety, other.model.own_table,
                                        inputs.last(other.signals.size()), other.signals, tick == 0);
    });
}

void place_animations(const Model& model, State& state) noexcept {
    for (std::size_t i = 0; i < model.animations.size(); ++i) {
        model.animations[i].place(static_cast<double>(state.steps) * model.step, model.ground,
                                  state.scene.bodies[model.first_animated_body + i]);
    }
}

/// Solves a vehicle's step as if its body touched nothing.
void solve_alone(const Participant& each, const SoilField& soil) noexcept {
    const Vehicle& vehicle = each.model.vehicle;
    vehicle.take_inputs(each.state, each.model.driver.read(each.signals));
    if (vehicle.control_is_due(each.state)) {
        vehicle.read_sensors(each.state);
        vehicle.run_controllers(each.state, each.signals);
    }
    vehicle.move_actuators(each.state, each.signals);
    vehicle.add_forces(each.state, surroundings(each, soil, each.state.chassis().unit.rotation.x),
                       each.signals);
    vehicle.solve(each.state);
}

/// Adds the impulses of impacts and contacts to the solved steps.
void solve_contacts(const Model& model, State& state) noexcept {
    SceneState& scene = state.scene;
    for_each_vehicle(model, state, [&](const Participant& each) { each.bodies().place(scene); });
    place_animations(model, state);
    model.scene.find_contacts(scene, model.ground);
    if (!scene.touched.empty()) {
        for_each_vehicle(model, state, [&](const Participant& each) {
            each.bodies().brace_for_impact(scene, model.step);
            each.bodies().give_mobilities(model.scene, scene);
        });
        model.scene.solve(scene);
        for_each_vehicle(model, state, [&](const Participant& each) { each.bodies().take_impulses(scene); });
    }
}

void integrate(const Model& model, State& state, const SoilField& soil) noexcept {
    for_each_vehicle(model, state, [&](const Participant& each) {
        each.model.vehicle.integrate(each.state,
                                     surroundings(each, soil, each.state.chassis().unit.rotation.x));
        if (!Vehicle::is_finite(each.state)) {
            SafetyLatch::trip(state.safety, Fault::non_finite_state);
        }
    });
    if (!model.scene.advance(state.scene)) {
        SafetyLatch::trip(state.safety, Fault::non_finite_state);
    }
    if (!model.soil.empty()) {
        move_loose_soil(soil);
    }
}

/// A frozen vehicle gives no more cues, and what was last given fades out.
void give_cues(const Model& model, State& state) noexcept {
    model.platform.update(state.platform, ride_of(model, state), state.signals,
                          SafetyLatch::engagement(state.safety));
    for_each_vehicle(model, state, [&](const Participant& each) {
        if (!is_frozen(state)) {
            each.safety.road_torque = each.model.vehicle.chassis().rim_torque(each.state.chassis());
        }
        each.model.safety.pass_rim_torque(each.safety);
    });
}

/// A frozen world's signals keep their last finite values.
void publish(const Model& model, State& state) noexcept {
    model.faults.restore_outputs(state.faults, state.signals);
    if (!is_frozen(state)) {
        for_each_vehicle(model, state, [](const Participant& each) {
            each.model.vehicle.publish(each.state, each.signals);
        });
        model.scene_signals.publish(model.scene, state.scene, state.steps == 0, state.signals);
    }
    for (const PathAnimation& animation : model.animations) {
        animation.publish(static_cast<double>(state.steps) * model.step, model.ground, state.signals);
    }
    if (!model.soil.empty()) {
        model.soil_outputs.write(state.signals, state.soil.tiles.in_use(), state.soil.tiles.reused(),
                                 state.soil.capped);
    }
    model.platform.publish(state.platform, state.signals);
    model.safety.publish(state.safety, Platform::at_neutral(state.platform), state.signals);
    for_each_other(model, state, [](const Participant& other) {
        other.model.safety.publish(other.safety, true, other.signals);
    });
    model.faults.strike_outputs(state.faults, state.signals);
}

/// Settling knows only wheels. A vehicle that it leaves bellied, or with its nose in a bank, is moved out to
/// where it touches, so that it does not leap at the first step.
void clear_of_ground(const Model& model, State& state, const Participant& each) {
    constexpr int most_moves = 4;
    for (int move = 0; move < most_moves; ++move) {
        SceneState trial = state.scene;
        model.scene.find_contacts(trial, model.ground);
        Touch deepest{.gap = -resting_margin};
        for (const Contact& contact : trial.contacts) {
            const bool own = contact.first - each.first_body < each.model.vehicle.unit_count();
            if (own && contact.second == the_ground && contact.gap < deepest.gap) {
                deepest = contact;
            }
        }
        if (deepest.gap == -resting_margin) {
            return;
        }
        for (ChassisState& unit : each.state.chain.units) {
            unit.unit.position -= deepest.gap * deepest.normal;
        }
        each.bodies().place(state.scene);
    }
}

/// Settles the vehicles, and puts every body in its place.
void set_out(const Model& model, State& state) {
    state.safety = {};
    state.steps = 0;
    state.others.assign(model.others.size(), {});
    std::ranges::fill(state.signals, 0);
    state.faults = model.faults.initial_state(model.table.size());
    apply_inputs(model, state, 0);
    state.soil = model.soil.initial_state();
    state.scene = model.scene.initial_state();
    const SoilField soil{model.ground, model.soil, state.soil};
    for_each_vehicle(model, state, [&](const Participant& each) {
        const Model& own = each.model;
        const auto [sin, cos] = math::sin_cos(own.start.heading);
        each.state = own.vehicle.start(own.start, own.driver.read(each.signals),
                                       surroundings(each, soil, {cos, sin, 0}), each.signals);
        each.bodies().place(state.scene);
        if (!Vehicle::is_finite(each.state)) {
            SafetyLatch::trip(state.safety, Fault::non_finite_state);
        }
    });
    place_animations(model, state);
}

} // namespace

Ride ride_of(const Model& model, const State& state) noexcept {
    if (is_frozen(state)) {
        return {};
    }
    const ChassisState& chassis = state.vehicle.chassis();
    const DrivelineState& driveline = state.vehicle.driveline;
    const Vec3& turning = chassis.motion.angular_velocity;
    const Vec3 arm = model.head ? *model.head - chassis.unit.whole.centre : Vec3{};
    return {chassis.motion.specific_force + cross(chassis.unit.angular_acceleration, arm) +
                cross(turning, cross(turning, arm)),
            turning, chassis.motion.velocity.x, driveline.speeds.front(), driveline.gearbox.gear};
}

std::vector<BodyOverlap> starting_overlaps(const Model& model) {
    const FloatMode mode;
    State state{std::vector<double>(model.table.size()), std::vector<double>(model.table.size())};
    set_out(model, state);
    if (is_frozen(state)) {
        return {};
    }
    // Units that are bolted together may be drawn into each other, as at a bus's bellows.
    std::vector<BodyOverlap> overlaps = model.scene.overlaps(state.scene);
    for_each_vehicle(model, state, [&](const Participant& each) {
        const Chain& chain = each.model.vehicle.chain();
        std::erase_if(overlaps, [&](const BodyOverlap& overlap) {
            const std::size_t unit = overlap.second - each.first_body;
            return overlap.first >= each.first_body && unit < chain.units().size() &&
                   !can_uncouple(chain.joint(unit)->settings().type);
        });
    });
    return overlaps;
}

void start(const Model& model, State& state) {
    const FloatMode mode;
    set_out(model, state);
    if (!is_frozen(state)) {
        for_each_vehicle(model, state, [&](const Participant& each) { clear_of_ground(model, state, each); });
        model.scene.start(state.scene, model.ground);
    }
    model.platform.start(state.platform, ride_of(model, state), state.signals);
    publish(model, state);
}

void step(const Model& model, State& state) noexcept {
    const FloatMode mode;
    apply_inputs(model, state, state.steps + 1);
    if (!is_frozen(state)) {
        const SoilField soil{model.ground, model.soil, state.soil};
        for_each_vehicle(model, state, [&](const Participant& each) { solve_alone(each, soil); });
        solve_contacts(model, state);
        integrate(model, state, soil);
    }
    ++state.steps;
    give_cues(model, state);
    publish(model, state);
}

} // namespace driveloop
