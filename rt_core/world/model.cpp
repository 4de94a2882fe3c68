#include "rt_core/world/model.h"

#include "rt_core/math/float_mode.h"
#include "rt_core/terrain/soil/berms.h"

namespace driveloop {
namespace {

bool is_frozen(const State& state) noexcept {
    return state.safety.fault == Fault::non_finite_state;
}

/// A drive cycle's hills are felt as on a dynamometer: the road stays as it is, and gravity leans back.
Environment surroundings(const Model& model, const State& state, const SoilField& soil,
                         const Vec3& forward) noexcept {
    Environment environment{
        model.ground, model.air_density, {0, 0, -standard_gravity}, model.soil.empty() ? nullptr : &soil};
    if (const double grade = state.signals[model.road_grade]; grade != 0) {
        environment.gravity = -standard_gravity * normalised({grade * forward.x, grade * forward.y, 1});
    }
    return environment;
}

/// A frozen vehicle gives no more cues, and what was last given fades out.
void give_cues(const Model& model, State& state) noexcept {
    const BodyMotion still{.specific_force = {0, 0, standard_gravity}};
    const BodyMotion& motion = is_frozen(state) ? still : state.vehicle.chassis().motion;
    model.platform.update(state.platform, motion.specific_force, motion.angular_velocity,
                          SafetyLatch::engagement(state.safety));
    if (!is_frozen(state)) {
        state.safety.road_torque = model.vehicle.chassis().rim_torque(state.vehicle.chassis());
    }
    model.safety.pass_rim_torque(state.safety);
}

/// A frozen vehicle's signals keep their last finite values.
void publish(const Model& model, State& state) noexcept {
    model.faults.restore_outputs(state.faults, state.signals);
    if (!is_frozen(state)) {
        model.vehicle.publish(state.vehicle, state.signals);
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
    model.faults.strike_outputs(state.faults, state.signals);
}

/// Faults come before the safety latch, so that none can override it.
void apply_inputs(const Model& model, State& state, std::uint64_t tick) noexcept {
    const std::span<const double> inputs =
        model.faults.begin_tick(state.faults, tick, state.inputs, state.signals);
    model.safety.apply_inputs(state.safety, model.table, inputs, state.signals, tick == 0);
}

} // namespace

Model::Model(const WorldSettings& settings)
    : step(settings.step), start(settings.start), ground(settings.ground), soil(settings.ground.soil, step),
      air_density(settings.ground.air_density), driver(table),
      road_grade(table.add_input({"road.grade", "1",
                                  "a further rise per metre along the heading, made by tilting gravity",
                                  false, -1, 1})),
      safety(driver, step, table), faults(settings.faults, step, table),
      vehicle(settings.vehicle, step, table), platform(settings.platform, step, table),
      soil_outputs(
          table, "soil.",
          {{"tiles", "1", "tiles of the soil's pool that are in use", whole_number},
           {"reused", "1", "tiles whose ruts were forgotten because the pool was full", whole_number},
           {"capped", "1", "times that the soil reached a bound on its cells or iterations", whole_number}}) {
    for (const SignalInfo& signal : settings.port_signals) {
        table.add_input(signal);
    }
    for (const AnimationSettings& animation : settings.animations) {
        animations.emplace_back(animation, table);
    }
}

std::shared_ptr<const Model> compile(const WorldSettings& settings) {
    const FloatMode mode;
    return std::make_shared<const Model>(settings);
}

void start(const Model& model, State& state) {
    const FloatMode mode;
    state.safety = {};
    state.steps = 0;
    std::ranges::fill(state.signals, 0);
    state.faults = model.faults.initial_state(model.table.size());
    apply_inputs(model, state, 0);
    state.soil = model.soil.initial_state();
    const SoilField soil{model.ground, model.soil, state.soil};
    const auto [sin, cos] = math::sin_cos(model.start.heading);
    state.vehicle = model.vehicle.start(model.start, model.driver.read(state.signals),
                                        surroundings(model, state, soil, {cos, sin, 0}), state.signals);
    if (Vehicle::is_finite(state.vehicle)) {
        state.platform = model.platform.initial_state(state.vehicle.chassis().motion.specific_force);
    } else {
        SafetyLatch::trip(state.safety, Fault::non_finite_state);
    }
    publish(model, state);
}

void step(const Model& model, State& state) noexcept {
    const FloatMode mode;
    const Vehicle& vehicle = model.vehicle;

    apply_inputs(model, state, state.steps + 1);
    if (!is_frozen(state)) {
        const SoilField soil{model.ground, model.soil, state.soil};
        const Environment environment =
            surroundings(model, state, soil, state.vehicle.chassis().unit.rotation.x);
        vehicle.take_inputs(state.vehicle, model.driver.read(state.signals));
        if (vehicle.control_is_due(state.vehicle)) {
            vehicle.read_sensors(state.vehicle);
            vehicle.run_controllers(state.vehicle, state.signals);
        }
        vehicle.move_actuators(state.vehicle, state.signals);
        vehicle.add_forces(state.vehicle, environment, state.signals);
        vehicle.solve(state.vehicle);
        vehicle.integrate(state.vehicle, environment);
        if (environment.soil != nullptr) {
            move_loose_soil(soil);
        }
        if (!Vehicle::is_finite(state.vehicle)) {
            SafetyLatch::trip(state.safety, Fault::non_finite_state);
        }
    }
    ++state.steps;
    give_cues(model, state);
    publish(model, state);
}

} // namespace driveloop
