#include "rt_core/world/model.h"

#include "rt_core/math/float_mode.h"

namespace driveloop {
namespace {

bool is_frozen(const State& state) noexcept {
    return state.safety.fault == Fault::non_finite_state;
}

/// A frozen vehicle gives no more cues, and what was last given fades out.
void give_cues(const Model& model, State& state) noexcept {
    const BodyMotion still{.specific_force = -model.environment.gravity};
    const BodyMotion& motion = is_frozen(state) ? still : state.vehicle.motion;
    model.platform.update(state.platform, motion.specific_force, motion.angular_velocity,
                          SafetyLatch::engagement(state.safety));
    if (!is_frozen(state)) {
        state.safety.road_torque = model.vehicle.chassis().rim_torque(state.vehicle.chassis);
    }
    model.safety.pass_rim_torque(state.safety);
}

/// A frozen vehicle's signals keep their last finite values.
void publish(const Model& model, State& state) noexcept {
    if (!is_frozen(state)) {
        model.vehicle.publish(state.vehicle, state.signals);
    }
    model.platform.publish(state.platform, state.signals);
    model.safety.publish(state.safety, Platform::at_neutral(state.platform), state.signals);
}

} // namespace

Model::Model(const WorldSettings& settings)
    : step(settings.step), start(settings.start),
      environment{Ground(settings.ground), settings.ground.air_density, {0, 0, -standard_gravity}},
      driver(table), safety(driver, step, table), vehicle(settings.vehicle, step, table),
      platform(settings.platform, step, table) {}

std::shared_ptr<const Model> compile(const WorldSettings& settings) {
    const FloatMode mode;
    return std::make_shared<const Model>(settings);
}

void start(const Model& model, State& state) {
    const FloatMode mode;
    state.safety = {};
    std::ranges::fill(state.signals, 0);
    model.safety.apply_inputs(state.safety, model.table, state.inputs, state.signals, true);
    state.vehicle = model.vehicle.start(model.start, model.driver.read(state.signals), model.environment);
    if (Vehicle::is_finite(state.vehicle)) {
        state.platform = model.platform.initial_state(state.vehicle.motion.specific_force);
    } else {
        SafetyLatch::trip(state.safety, Fault::non_finite_state);
    }
    publish(model, state);
}

void step(const Model& model, State& state) noexcept {
    const FloatMode mode;
    const Vehicle& vehicle = model.vehicle;

    model.safety.apply_inputs(state.safety, model.table, state.inputs, state.signals, false);
    if (!is_frozen(state)) {
        const DriverInputs driver = model.driver.read(state.signals);
        if (vehicle.control_is_due(state.vehicle)) {
            Vehicle::read_sensors(state.vehicle);
            vehicle.run_controllers(state.vehicle, driver);
        }
        vehicle.move_actuators(state.vehicle, driver);
        vehicle.add_forces(state.vehicle, driver, model.environment);
        vehicle.solve(state.vehicle);
        vehicle.integrate(state.vehicle, model.environment);
        if (!Vehicle::is_finite(state.vehicle)) {
            SafetyLatch::trip(state.safety, Fault::non_finite_state);
        }
    }
    give_cues(model, state);
    publish(model, state);
}

} // namespace driveloop
