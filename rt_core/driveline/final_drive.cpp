#include "rt_core/driveline/final_drive.h"

#include "rt_core/math/scalar.h"

#include <numeric>

namespace driveloop {
namespace {

constexpr double lock_time = 0.3;                // s to engage or let go
constexpr double range_change_wheel_speed = 1.5; // rad/s: the range's dog clutch has no synchroniser

double weighted(const std::vector<double>& weights, const std::vector<double>& spins) noexcept {
    return std::inner_product(weights.begin(), weights.end(), spins.begin(), 0.0);
}

/// The torque into a differential for each N·m into the first.
double torque_share(const WheelShares& whole, const WheelShares& part) {
    const auto wheel =
        static_cast<std::size_t>(std::ranges::max_element(part.weights) - part.weights.begin());
    return whole.weights[wheel] / part.weights[wheel];
}

} // namespace

FinalDrive::FinalDrive(const FinalDriveSettings& settings, std::size_t wheels, double step,
                       SignalTable& table)
    : step_(step), low_range_(settings.low_range), stiffness_(settings.shaft_stiffness),
      damping_(settings.shaft_damping), shares_(wheel_shares(settings.differentials, settings.first, wheels)),
      range_change_speed_(range_change_wheel_speed * overall_ratio(shares_)),
      all_locks_(add_switch(table, "driver.diff_lock", "1 locks every lockable differential")),
      range_switch_(
          add_switch(table, "driver.low_range", "1 asks for low range; the change waits for a crawl")),
      outputs_(table, "transfer_case.", {{"low_range", "1", "1 while low range is engaged", whole_number}}) {
    if (settings.track_steering) {
        track_steering_.emplace(*settings.track_steering, wheels, overall_ratio(shares_), table);
    }
    for (std::size_t node = 0; node < settings.differentials.size(); ++node) {
        const DifferentialSettings& differential = settings.differentials[node];
        const WheelShares own = wheel_shares(settings.differentials, node, wheels);
        if (differential.drag.greatest() > 0) {
            drags_.push_back({differential.drag, own.weights});
        }
        if (differential.type == DifferentialType::open) {
            continue;
        }
        const std::string prefix = "differential." + differential.name + ".";
        Lock& lock = locks_.emplace_back(
            Lock{slip_weights(settings.differentials, node, wheels), differential.locking_torque,
                 differential.locking_share * differential.ratio * torque_share(shares_, own) / 2});
        if (differential.type == DifferentialType::lockable) {
            lock.switched = add_switch(table, prefix + "lock", "1 locks this differential");
        }
        lock.outputs = {table,
                        prefix,
                        {{"locked", "1", "1 while its outputs are held to one speed", whole_number},
                         {"transfer", "N·m", "torque passed from its second output to its first"}}};
    }
}

void FinalDrive::append_rows(std::vector<DriveRow>& rows) const {
    rows.push_back({{0, 0, -1}, shares_.weights, {.capacity = unlimited}});
    for (const Lock& lock : locks_) {
        rows.push_back({.wheels = lock.weights});
    }
    if (track_steering_) {
        track_steering_->append_rows(rows);
    }
}

bool FinalDrive::is_asked_for(const Lock& lock, std::span<const double> signals) const noexcept {
    return !lock.switched || signals[*lock.switched] != 0 || signals[all_locks_] != 0;
}

FinalDriveState FinalDrive::initial_state(std::span<const double> signals) const {
    FinalDriveState state{.range = signals[range_switch_] != 0 ? low_range_ : 1,
                          .losses = std::vector<double>(shares_.weights.size())};
    for (const Lock& lock : locks_) {
        state.locks.push_back(as_number(is_asked_for(lock, signals)));
    }
    return state;
}

void FinalDrive::update(FinalDriveState& state, std::span<const double> signals, double gearbox_efficiency,
                        double gearbox_drag, const StepEquations& equations,
                        std::span<DriveRow> rows) const noexcept {
    DriveRow& shaft = rows.front();
    const double torque = shaft.friction.torque;
    const double range = signals[range_switch_] != 0 ? low_range_ : 1;
    if (range != state.range &&
        std::abs(equations.shaft_speeds[output_shaft]) < range_change_speed_ * state.range) {
        state.range = range;
    }
    shaft.shafts[output_shaft] = -1 / state.range;
    if (stiffness_ > 0) {
        // Backward Euler on torque = −k twist − c speed, solved for the speed.
        shaft.compliance = 1 / (stiffness_ * step_ + damping_);
        shaft.drift = -stiffness_ * state.twist * shaft.compliance;
    }
    for (std::size_t i = 0; i < locks_.size(); ++i) {
        const Lock& lock = locks_[i];
        state.locks[i] =
            move_towards(state.locks[i], as_number(is_asked_for(lock, signals)), step_ / lock_time);
        rows[i + 1].friction.capacity = state.locks[i] * lock.torque + lock.share * std::abs(torque);
    }
    if (track_steering_) {
        track_steering_->update(signals, equations.spins, rows);
    }
    find_losses(state, shaft, gearbox_efficiency, gearbox_drag * state.range, equations);
}

/// Gear losses are dry friction at the wheels, in proportion to the last step's torque, so they never drive.
void FinalDrive::find_losses(FinalDriveState& state, const DriveRow& shaft, double gearbox_efficiency,
                             double gearbox_drag, const StepEquations& equations) const noexcept {
    const double torque = shaft.friction.torque;
    const bool overrun = torque * equations.shaft_speeds[output_shaft] < 0;
    for (std::size_t w = 0; w < shares_.weights.size(); ++w) {
        const double efficiency = gearbox_efficiency * shares_.efficiencies[w];
        const double lost = overrun ? 1 / efficiency - 1 : 1 - efficiency;
        state.losses[w] = (lost * std::abs(torque) + gearbox_drag) * shaft.wheels[w];
    }
    for (const Drag& drag : drags_) {
        const double lost = drag.torque(std::abs(weighted(drag.weights, equations.spins)));
        for (std::size_t w = 0; w < drag.weights.size(); ++w) {
            state.losses[w] += lost * drag.weights[w];
        }
    }
}

void FinalDrive::advance(FinalDriveState& state, std::span<const DriveRow> rows) const noexcept {
    if (stiffness_ > 0) {
        state.twist += step_ * rows.front().speed;
    }
}

void FinalDrive::publish(std::span<const DriveRow> rows, std::span<double> signals) const noexcept {
    outputs_.write(signals, rows.front().shafts[output_shaft] != -1);
    if (track_steering_) {
        track_steering_->publish(rows, signals);
    }
    for (std::size_t i = 0; i < locks_.size(); ++i) {
        const Friction& friction = rows[i + 1].friction;
        locks_[i].outputs.write(signals, friction.capacity > 0 && friction.sliding == 0, friction.torque);
    }
}

} // namespace driveloop
