#include "rt_core/driveline/driveline.h"

#include <numeric>

namespace driveloop {
namespace {

/// Clutches are sized with this margin over the greatest steady torque that they meet.
constexpr double clutch_reserve = 1.6;
constexpr double lock_up_apply_time = 0.8;    // s
constexpr double lock_up_release_time = 0.06; // s
constexpr double pawl_wheel_speed = 2;        // rad/s

} // namespace

Driveline::Driveline(const DrivelineSettings& settings, std::size_t wheels, double step, SignalTable& table)
    : step_(step), engine_(settings.engine, step, table), converter_(settings.converter),
      lock_up_capacity_(clutch_reserve * settings.engine.curves.full_load.greatest()),
      gearbox_(settings.gearbox, lock_up_capacity_ * std::max(converter_.multiplication.greatest(), 2.0),
               step),
      retarder_(settings.retarder, step, table),
      final_drive_(wheel_shares(settings.differentials, settings.first_differential, wheels)),
      pawl_speed_(pawl_wheel_speed * overall_ratio(final_drive_)),
      outputs_(table, "",
               {{"converter.turbine_torque", "N·m", "torque that the fluid gives the gearbox"},
                {"converter.locked", "1", "1 while the lock-up clutch holds without slip", whole_number},
                {"gearbox.gear", "1", "gear engaged or being engaged; −1 reverse, 0 neutral or park",
                 whole_number},
                {"gearbox.shifting", "1", "1 during a shift", whole_number},
                {"gearbox.input_speed", "rad/s", "speed of the input shaft and turbine"},
                {"gearbox.output_speed", "rad/s", "speed of the output shaft"},
                {"gearbox.output_torque", "N·m", "torque into the first differential, before gear losses"}}) {
}

std::vector<DriveRow> Driveline::rows() const {
    std::vector<DriveRow> rows(row_count);
    rows[lock_up_row].shafts = {1, -1, 0};
    rows[final_drive_row] = {{0, 0, -1}, final_drive_.weights, {.capacity = unlimited}};
    rows[park_row].shafts = {0, 0, 1};
    return rows;
}

void Driveline::start(DrivelineState& state, const DrivelineCommands& commands,
                      StepEquations& equations) const noexcept {
    const double ratio = gear_ratio(gearbox(), commands.gear);
    auto& [engine, turbine, output] = state.speeds;
    output =
        std::inner_product(equations.spins.begin(), equations.spins.end(), final_drive_.weights.begin(), 0.0);
    turbine = ratio * output;
    state.gearbox = {.gear = commands.gear, .old_ratio = ratio};
    state.lock_up = as_number(commands.lock_up);
    // A vehicle at rest has been idling. One that is moving has had its pedal down.
    state.engine = {.throttle = output == 0 ? 0 : commands.throttle};

    const EngineCurves& curves = engine_.settings().curves;
    const auto surplus = [&](double speed) {
        return engine_.torque(speed, state.engine.throttle) -
               converter_torques(converter_, speed, commands.gear == 0 ? speed : turbine).pump;
    };
    double low = curves.idle_speed;
    double high = std::max(curves.no_load_speed, turbine);
    state.engine.idle_torque = commands.lock_up ? 0 : std::max(-surplus(low), 0.0);
    for (int halvings = 0; halvings < 40; ++halvings) {
        const double middle = (low + high) / 2;
        (surplus(middle) > 0 ? low : high) = middle;
    }
    engine = commands.lock_up ? turbine : low;
    turbine = commands.gear == 0 ? engine : turbine;
    add_forces(state, commands, equations);
}

void Driveline::add_forces(DrivelineState& state, const DrivelineCommands& commands,
                           StepEquations& equations) const noexcept {
    const auto [engine_speed, turbine_speed, output_speed] = state.speeds;
    engine_.update(state.engine, engine_speed, commands.throttle, commands.torque_limit);
    state.converter = converter_torques(converter_, engine_speed, turbine_speed);
    retarder_.update(state.retarder, commands.retarder, commands.retarder_cut, state.speeds);

    Friction& lock_up = equations.rows[lock_up_row].friction;
    InputDrive drive{state.converter.turbine - lock_up.torque, gearbox().input_inertia};
    if (lock_up.sliding == 0 && state.lock_up > 0) {
        drive = {state.engine.torque, drive.inertia + engine_.settings().inertia};
    }
    if (retarder_.shaft() == input_shaft) {
        drive.torque -= state.retarder.torque;
    }
    gearbox_.update(state.gearbox, commands.gear, drive, state.speeds, equations.rows[gear_row]);

    state.lock_up =
        clamp01(state.lock_up + step_ / (commands.lock_up ? lock_up_apply_time : -lock_up_release_time));
    lock_up.capacity = state.lock_up * lock_up_capacity_;
    equations.rows[park_row].friction.capacity =
        commands.park && std::abs(output_speed) < pawl_speed_ ? unlimited : 0;

    add_shafts(state, equations);
    add_gear_losses(state, equations);
}

/// The converter near coupling and the retarder near rest are stiff, so both enter the matrix as dampers.
void Driveline::add_shafts(const DrivelineState& state, StepEquations& equations) const noexcept {
    ShaftValues inertia{engine_.settings().inertia, gearbox().input_inertia, gearbox().output_inertia};
    ShaftValues torque{state.engine.torque - state.converter.pump, state.converter.turbine, 0};
    if (state.retarder.torque > 0) {
        const Shaft shaft = retarder_.shaft();
        const double damping = state.retarder.torque / std::max(std::abs(state.speeds[shaft]), 1e-6);
        inertia[shaft] += step_ * damping;
        torque[shaft] -= damping * state.speeds[shaft];
    }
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

/// Gear losses are dry friction at the wheels, in proportion to the last step's torque, so they never drive.
void Driveline::add_gear_losses(const DrivelineState& state, StepEquations& equations) const noexcept {
    const double torque = equations.rows[final_drive_row].friction.torque;
    const bool overrun = torque * state.speeds[output_shaft] < 0;
    for (std::size_t w = 0; w < final_drive_.weights.size(); ++w) {
        const double efficiency = gearbox().efficiency * final_drive_.efficiencies[w];
        const double lost = overrun ? 1 / efficiency - 1 : 1 - efficiency;
        equations.wheel_friction[w].capacity += lost * std::abs(torque * final_drive_.weights[w]);
    }
}

void Driveline::publish(const DrivelineState& state, const StepEquations& equations,
                        std::span<double> signals) const noexcept {
    engine_.publish(state.engine, state.speeds[engine_shaft], signals);
    retarder_.publish(state.retarder, signals);
    outputs_.write(signals, state.converter.turbine,
                   state.lock_up > 0 && equations.rows[lock_up_row].friction.sliding == 0, state.gearbox.gear,
                   state.gearbox.progress < 1, state.speeds[input_shaft], state.speeds[output_shaft],
                   equations.rows[final_drive_row].friction.torque);
}

} // namespace driveloop
