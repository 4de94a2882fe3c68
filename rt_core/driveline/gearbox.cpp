#include "rt_core/driveline/gearbox.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

Gearbox::Gearbox(GearboxSettings settings, double clutch_capacity, double top_speed, double step)
    : settings_(std::move(settings)), clutch_capacity_(clutch_capacity),
      synchroniser_torque_(settings_.input_inertia * top_speed / settings_.shift_time), step_(step) {}

void Gearbox::update(GearboxState& state, int gear, const InputDrive& drive, const ShaftValues& speeds,
                     DriveRow& row) const noexcept {
    if (settings_.type == GearboxType::automatic) {
        shift_under_power(state, gear, drive, speeds, row);
    } else {
        synchronise(state, gear, row);
    }
}

/// A friction cone drags the input to the gear's speed, and only then can the dog teeth engage. The cone is
/// sized for the clutch's disc, so with the clutch still in it hardly moves the engine.
void Gearbox::synchronise(GearboxState& state, int gear, DriveRow& row) const noexcept {
    if (gear != state.gear) {
        state = {.gear = gear, .progress = as_number(gear == 0)};
    } else if (row.friction.sliding == 0) {
        state.progress = 1;
    }
    row.shafts = {0, 1, -gear_ratio(settings_, gear)};
    row.friction.capacity = gear == 0 ? 0 : state.progress < 1 ? synchroniser_torque_ : unlimited;
}

// A shift changes the input's speed over its first 70 %, by letting the clutches slip at the torque that
// leaves just enough over to do so. A slipping clutch can only pull towards its own gear's speed. So the new
// clutch takes over first if that is the way the torque must act (up under power, down on overrun), and
// otherwise the old one keeps the torque until the speeds match. Two slipping clutches that share the torque
// act as one, with their ratios blended.
void Gearbox::shift_under_power(GearboxState& state, int gear, const InputDrive& drive,
                                const ShaftValues& speeds, DriveRow& row) const noexcept {
    constexpr double handover_share = 0.3;
    const double ratio = gear_ratio(settings_, gear);
    if (gear != state.gear) {
        const bool from_a_gear = gear * state.gear > 0;
        state = {gear, 0, from_a_gear ? -row.shafts[output_shaft] : ratio, 0};
    }
    double capacity = clutch_capacity_;
    if (state.progress < 1) {
        const double pace = step_ / settings_.shift_time;
        state.progress = std::min(state.progress + pace, 1.0);
        const double to_match = (1 - handover_share - state.progress) * settings_.shift_time;
        const double slip = speeds[input_shaft] - ratio * speeds[output_shaft];
        const double onset = smooth_step(state.progress / handover_share); // a step would ring the tyres
        const double torque = drive.torque + onset * drive.inertia * slip / std::max(to_match, 0.04);
        if (to_match <= 0 || torque * (state.old_ratio - ratio) * speeds[output_shaft] > 0) {
            state.handover = std::min(state.handover + pace / handover_share, 1.0);
        }
        capacity = std::min(std::abs(torque), capacity);
    } else {
        state.handover = 1;
    }
    row.shafts = {0, 1, -blend(state.old_ratio, ratio, state.handover)};
    row.friction.capacity = gear == 0 ? 0 : capacity;
}

} // namespace driveloop
