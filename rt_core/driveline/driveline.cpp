#include "rt_core/driveline/driveline.h"

#include <numeric>

namespace driveloop {
namespace {

/// An automatic's clutches are sized with this margin over the greatest steady torque that they meet.
constexpr double clutch_reserve = 1.6;
constexpr double lock_up_apply_time = 0.8;    // s
constexpr double lock_up_release_time = 0.06; // s
constexpr double pawl_wheel_speed = 2;        // rad/s

/// J that a row's friction took from the shafts and wheels over the step.
double row_loss(const DriveRow& row, const SpeedChanges& changes, double step) noexcept {
    if (row.friction.torque == 0) {
        return 0;
    }
    double gain = std::inner_product(row.shafts.begin(), row.shafts.end(), changes.shafts.begin(), 0.0);
    gain = std::inner_product(row.wheels.begin(), row.wheels.end(), changes.spins.begin(), gain);
    return -step * row.friction.torque * (row.speed - gain / 2);
}

} // namespace

Driveline::Driveline(const DrivelineSettings& settings, std::size_t wheels, double step, SignalTable& table)
    : step_(step), engine_(settings.engine, step, table), converter_(settings.converter),
      lock_up_capacity_(clutch_reserve * settings.engine.curves.full_load.greatest()),
      gearbox_(settings.gearbox,
               lock_up_capacity_ * std::max(converter_ ? converter_->multiplication.greatest() : 1, 2.0),
               settings.engine.curves.governed_speed, step),
      retarder_(settings.retarder, step, table), final_drive_(settings.final_drive, wheels, step, table),
      inertia_{settings.engine.inertia, settings.gearbox.input_inertia, settings.gearbox.output_inertia},
      pawl_speed_(pawl_wheel_speed * overall_ratio(final_drive())),
      outputs_(table, "",
               {{"converter.turbine_torque", "N·m",
                 "torque that the fluid gives the gearbox; 0 with no converter"},
                {"converter.locked", "1", "1 while the lock-up clutch holds without slip", whole_number},
                {"gearbox.gear", "1", "gear engaged or being engaged; −1 reverse, 0 neutral or park",
                 whole_number},
                {"gearbox.shifting", "1", "1 until that gear is fully engaged", whole_number},
                {"gearbox.input_speed", "rad/s", "speed of the input shaft"},
                {"gearbox.output_speed", "rad/s", "speed of the output shaft"},
                {"gearbox.output_torque", "N·m", "torque in the propeller shaft, before gear losses"}}),
      axle_drives_(settings.axle_drives) {
    if (settings.clutch) {
        clutch_.emplace(*settings.clutch, table);
    }
}

DrivelineState Driveline::connect(std::span<const double> signals, StepEquations& equations) const {
    equations.rows = {{.shafts = {1, 0, 0}}, {.shafts = {1, -1, 0}}, {}, {.shafts = {0, 0, 1}}};
    final_drive_.append_rows(equations.rows);
    DrivelineState state{.retarder = retarder_.initial_state(),
                         .final_drive = final_drive_.initial_state(signals)};
    state.speeds[output_shaft] =
        state.final_drive.range * std::inner_product(equations.spins.begin(), equations.spins.end(),
                                                     final_drive().weights.begin(), 0.0);
    return state;
}

/// Of an engine that is not locked to the gearbox: where the converter, if any, takes all of its torque.
double Driveline::steady_engine_speed(DrivelineState& state, bool in_gear) const noexcept {
    const double turbine = state.speeds[input_shaft];
    const auto surplus = [&](double speed) {
        const double taken = converter_ && in_gear ? converter_torques(*converter_, speed, turbine).pump : 0;
        return engine_.torque(speed, state.engine.throttle) - taken;
    };
    const EngineCurves& curves = engine_.settings().curves;
    double low = curves.idle_speed;
    double high = std::max(curves.no_load_speed, turbine);
    state.engine.idle_torque = std::max(-surplus(low), 0.0);
    for (int halvings = 0; halvings < 40; ++halvings) {
        const double middle = (low + high) / 2;
        (surplus(middle) > 0 ? low : high) = middle;
    }
    return low;
}

void Driveline::start(DrivelineState& state, const DrivelineCommands& commands,
                      std::span<const double> signals, StepEquations& equations) const noexcept {
    const double ratio = gear_ratio(gearbox(), commands.gear);
    auto& [engine, input, output] = state.speeds;
    input = ratio * output;
    state.gearbox = {.gear = commands.gear, .old_ratio = ratio};
    state.lock_up = as_number(commands.lock_up);
    // A vehicle at rest has been idling. One that is moving has had its pedal down.
    state.engine = {.throttle = output == 0 ? 0 : commands.engine.throttle};

    const bool clutched = clutch_ && commands.clutch > 0.5 && input > engine_.settings().curves.idle_speed;
    if (commands.lock_up || clutched || engine_.settings().electric()) {
        engine = input;
    } else if (!commands.engine.ignition_off) {
        engine = steady_engine_speed(state, commands.gear != 0);
    }
    input = commands.gear == 0 ? engine : input;
    add_forces(state, commands, signals, equations);
    state.engine.consumed = 0;
}

double Driveline::coupling_capacity(DrivelineState& state, const DrivelineCommands& commands) const noexcept {
    if (converter_) {
        state.converter =
            converter_torques(*converter_, state.speeds[engine_shaft], state.speeds[input_shaft]);
        state.lock_up =
            clamp01(state.lock_up + step_ / (commands.lock_up ? lock_up_apply_time : -lock_up_release_time));
        return state.lock_up * lock_up_capacity_;
    }
    return clutch_ ? clutch_->capacity(state.clutch, commands.clutch) : unlimited;
}

void Driveline::add_forces(DrivelineState& state, const DrivelineCommands& commands,
                           std::span<const double> signals, StepEquations& equations) const noexcept {
    std::vector<DriveRow>& rows = equations.rows;
    engine_.update(state.engine, state.speeds[engine_shaft], commands.engine);
    retarder_.update(state.retarder, commands.retarder, commands.engine.brake_cut, state.speeds,
                     commands.retarder_fill);
    rows[dead_engine_row].friction.capacity = state.engine.friction;

    Friction& coupling = rows[coupling_row].friction;
    const bool locked = coupling.sliding == 0 && coupling.capacity > 0;
    coupling.capacity = coupling_capacity(state, commands);
    InputDrive drive{locked ? state.engine.torque : state.converter.turbine - coupling.torque,
                     inertia_[input_shaft] + (locked ? inertia_[engine_shaft] : 0)};
    drive.torque -= retarder_.shaft() == input_shaft ? state.retarder.torque : 0;
    gearbox_.update(state.gearbox, commands.gear, drive, state.speeds, rows[gear_row]);

    const double output_speed = std::abs(state.speeds[output_shaft]);
    rows[park_row].friction.capacity = commands.park && output_speed < pawl_speed_ ? unlimited : 0;
    add_shafts(state, equations);
    add_axle_drives(state, equations);
    final_drive_.update(state.final_drive, signals, gearbox().efficiency, gearbox().drag(output_speed),
                        equations, std::span(rows).subspan(final_drive_rows));
}

void Driveline::add_axle_drives(DrivelineState& state, StepEquations& equations) const noexcept {
    state.axle_drive_energy = 0;
    for (const AxleDrive& drive : axle_drives_) {
        AxleEquations& axle = equations.axles[drive.axle];
        add_scaled(axle.travel_impulse, step_ * output_torque(equations), drive.reaction);
        for (Vec2& row : axle.spin_spin) {
            add_scaled(row, drive.inertia / 4, {1, 1});
        }
        state.axle_drive_energy +=
            drive.inertia * square(equations.spins[2 * drive.axle] + equations.spins[2 * drive.axle + 1]) / 8;
    }
}

/// The converter near coupling and the retarder near rest are stiff, so both enter the matrix as dampers.
void Driveline::add_shafts(DrivelineState& state, StepEquations& equations) const noexcept {
    ShaftValues inertia = inertia_;
    ShaftValues torque{state.engine.torque - state.converter.pump, state.converter.turbine, 0};
    const Shaft braked = retarder_.shaft();
    state.retarder_damping = state.retarder.torque / std::max(std::abs(state.speeds[braked]), 1e-2);
    inertia[braked] += step_ * state.retarder_damping;
    torque[braked] -= state.retarder_damping * state.speeds[braked];

    const double fluid = step_ * state.converter.damping;
    const double pump = inertia[engine_shaft] + fluid;
    const double turbine = inertia[input_shaft] + fluid;
    const double scale = 1 / (pump * turbine - fluid * fluid);
    equations.shaft_inverse = {{{scale * turbine, scale * fluid, 0},
                                {scale * fluid, scale * pump, 0},
                                {0, 0, 1 / inertia[output_shaft]}}};
    equations.shaft_impulse = {step_ * torque[0], step_ * torque[1], step_ * torque[2]};
    equations.shaft_speeds = state.speeds;
}

void Driveline::advance(DrivelineState& state, const StepEquations& equations, const SpeedChanges& changes,
                        EnergyFlows& energy) const noexcept {
    ShaftValues turned = state.speeds; // rad over the step
    add_scaled(turned, 0.5, changes.shafts);
    std::ranges::for_each(turned, [&](double& angle) { angle *= step_; });
    add_scaled(state.speeds, 1, changes.shafts);
    const auto loss = [&](std::size_t row) { return row_loss(equations.rows[row], changes, step_); };

    const double work = state.engine.torque * turned[engine_shaft];
    energy.engine += std::max(work, 0.0);
    energy.engine_braking += std::max(-work, 0.0) + loss(dead_engine_row);
    const double stiffening =
        state.converter.damping * (changes.shafts[engine_shaft] - changes.shafts[input_shaft]);
    energy.converter += (state.converter.pump + stiffening) * turned[engine_shaft] -
                        (state.converter.turbine + stiffening) * turned[input_shaft];
    const double clutch_heat = loss(coupling_row);
    energy.clutch += clutch_heat + loss(gear_row);
    const double retarder_heat =
        state.retarder_damping * state.speeds[retarder_.shaft()] * turned[retarder_.shaft()];
    energy.retarder += retarder_heat;
    for (std::size_t row = park_row; row < equations.rows.size(); ++row) {
        energy.gears += loss(row);
    }

    if (clutch_) {
        clutch_->absorb(state.clutch, clutch_heat, step_);
    }
    retarder_.absorb(state.retarder, retarder_heat, step_);
    final_drive_.advance(state.final_drive, std::span(equations.rows).subspan(final_drive_rows));
}

double Driveline::kinetic_energy(const DrivelineState& state) const noexcept {
    const auto [engine, input, output] = state.speeds;
    return (inertia_[engine_shaft] * square(engine) + inertia_[input_shaft] * square(input) +
            inertia_[output_shaft] * square(output)) /
               2 +
           state.axle_drive_energy;
}

void Driveline::publish(const DrivelineState& state, const StepEquations& equations,
                        std::span<double> signals) const noexcept {
    const auto [engine, input, output] = state.speeds;
    const Friction& coupling = equations.rows[coupling_row].friction;
    engine_.publish(state.engine, engine, signals);
    if (clutch_) {
        clutch_->publish(state.clutch, -coupling.torque, engine - input, signals);
    }
    retarder_.publish(state.retarder, signals);
    final_drive_.publish(std::span(equations.rows).subspan(final_drive_rows), signals);
    outputs_.write(signals, state.converter.turbine, state.lock_up > 0 && coupling.sliding == 0,
                   state.gearbox.gear, state.gearbox.progress < 1, input, output, output_torque(equations));
}

} // namespace driveloop
