#include "rt_core/world/trailer_brakes.h"

namespace driveloop {

TrailerBrakes::TrailerBrakes(const TrailerBrakeSettings& settings, EcuCalibration calibration,
                             const WheelGroup& wheels, double step, SignalTable& table)
    : settings_(settings), calibration_(std::move(calibration)),
      brakes_(settings.brakes, wheels, step, table), first_wheel_(wheels.first),
      outside_({}, wheels, calibration_.wheels.size(), table),
      damper_(settings.overrun ? settings.overrun->lag : 0, step),
      connect_(table.add_input({wheels.prefix + "lines.connect", "1",
                                "1 connects the lines, −1 takes them off, and 0 leaves them", whole_number,
                                -1, 1})),
      abs_off_(add_switch(table, wheels.prefix + "abs.off", "1 switches the trailer's ABS off")),
      roll_stability_off_(add_switch(table, wheels.prefix + "roll_stability.off",
                                     "1 switches the trailer's roll stability control off")),
      outputs_(table, wheels.prefix,
               {{"lines.connected", "1", "1 while the lines to the leader are connected", whole_number},
                {"lines.supply", "Pa", "gauge pressure in the supply line"},
                {"abs.active", "1", "1 while the trailer's ABS holds a wheel back", whole_number},
                {"roll_stability.active", "1", "1 while the trailer's roll stability control brakes it",
                 whole_number}}) {}

/// The spring brakes come on when the supply line empties. Other brakes have a cable that pulls them on.
BrakeInputs TrailerBrakes::inputs(const TrailerBrakeState& state) const noexcept {
    const std::optional<AirSettings>& air = settings_.brakes.air;
    const bool lost = air ? state.lines.supply < air->dump_pressure : !state.connected;
    return {.pedal = settings_.overrun ? state.overrun : state.lines.demand,
            .parking = lost ? 1 : (air ? state.lines.parking : 0)};
}

TrailerBrakeState TrailerBrakes::steady_state(const TrailerLines& lines, bool parked) const {
    const std::size_t wheels = calibration_.wheels.size();
    TrailerBrakeState state{.connected = !parked,
                            .lines = parked ? TrailerLines{} : lines,
                            .sensors = sized_sensors(wheels),
                            .abs = {std::vector<AbsWheel>(wheels)},
                            .demands = std::vector<PressureDemand>(wheels),
                            .valves = {std::vector<WheelValves>(wheels)},
                            .coils = {std::vector<WheelValves>(wheels)}};
    state.brakes = brakes_.steady_state(inputs(state), axle_loads(calibration_));
    return state;
}

void TrailerBrakes::read_sensors(TrailerBrakeState& state, const ChassisState& unit) noexcept {
    Sensors& sensors = state.sensors;
    std::ranges::copy(unit.unit.spins, sensors.wheel_speeds.begin());
    std::ranges::copy(unit.lifts, sensors.lifts.begin());
    std::ranges::copy(state.brakes.pressures, sensors.pressures.begin());
    std::ranges::copy(state.brakes.supplies, sensors.supplies.begin());
    sensors.specific_force = unit.motion.specific_force;
    sensors.yaw_rate = unit.motion.angular_velocity.z;
    sensors.axle_load = sensed_load(state.brakes);
    sensors.parking_brake = state.brakes.parking > 0;
}

void TrailerBrakes::start_ecu(TrailerBrakeState& state, const ChassisState& unit) const {
    read_sensors(state, unit);
    state.estimate = initial_estimate(calibration_, state.sensors,
                                      unit.motion.specific_force.x - unit.motion.acceleration.x);
}

/// The lines power the ECU.
void TrailerBrakes::run_ecu(TrailerBrakeState& state, const ChassisState& unit, const SensorSet& sensors,
                            std::span<const double> signals) const noexcept {
    AbsSettings abs = settings_.abs;
    RollStabilitySettings roll = settings_.roll_stability;
    if (!abs.enabled && !roll.enabled) {
        return;
    }
    abs.enabled = abs.enabled && state.connected && signals[abs_off_] == 0 && !outside_.abs(signals);
    roll.enabled = roll.enabled && state.connected && signals[roll_stability_off_] == 0;
    read_sensors(state, unit);
    if (sensors.can_err()) {
        sensors.report_wheels(sensors.published(signals), first_wheel_, state.sensors);
    }
    update_estimate(state.estimate, calibration_, state.sensors);
    std::ranges::fill(state.demands, PressureDemand{});
    update_roll_stability(state.roll_stability, roll, calibration_, state.sensors, state.estimate,
                          state.demands);
    update_abs(state.abs, abs, calibration_, state.sensors, state.estimate, state.demands);
    drive_valves(state.demands, calibration_, state.sensors, state.valves);
}

double TrailerBrakes::update(TrailerBrakeState& state, const TrailerLines& lines, const JointState& joint,
                             const ChassisState& unit, std::span<const double> signals) const noexcept {
    const double asked = signals[connect_];
    state.connected = (asked == 0 ? state.connected : asked > 0) && norm(joint.gap) < settings_.line_reach;
    state.lines = state.connected ? lines : TrailerLines{};
    if (const std::optional<OverrunSettings>& overrun = settings_.overrun) {
        // The shoes fold away when the wheels turn backward, so that the trailer can be reversed.
        const double push = unit.unit.spins.front() < 0 ? 0 : -joint.load[0];
        damper_.follow(state.overrun,
                       clamp01((push - overrun->threshold) / (overrun->full - overrun->threshold)));
    }
    const double drawn = brakes_.fill_tanks(state.brakes, state.lines.supply);
    BrakeInputs pedal = inputs(state);
    pedal.measured = outside_.pressures(signals);
    brakes_.update(state.brakes, pedal, state.coils);
    return drawn;
}

void TrailerBrakes::publish(const TrailerBrakeState& state, std::span<double> signals) const noexcept {
    brakes_.publish(state.brakes, signals);
    outputs_.write(signals, state.connected, state.lines.supply, state.abs.active,
                   state.roll_stability.severity > 0);
}

} // namespace driveloop
