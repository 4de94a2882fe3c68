#include "tools/rewind/rewindable_drive.h"

#include "config/reader/station_reader.h"
#include "tools/run/run_ports.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

namespace driveloop {
namespace {

constexpr double press_time = 0.05; // s for which a button is down, and then up

} // namespace

RewindableDrive::RewindableDrive(const RunPlan& plan, Simulation& simulation, RunPorts& ports,
                                 DriveWatcher& watcher, bool waits)
    : simulation_(&simulation), scripts_(&ports.scripts()), recorder_(ports.recorder()),
      live_ports_(ports.all()), waits_(waits),
      last_tick_(std::ceil((plan.run.duration.value_or(unlimited) / simulation.step_length()) - 1e-6)),
      trip_(simulation.table().id("safety.trip")), frozen_signal_(simulation.table().find(frozen_signal)),
      rewinds_signal_(simulation.table().find(rewinds_signal)), asked_(simulation.table().size()),
      blended_(asked_), shown_(asked_), cab_(simulation), history_(simulation, *scripts_, watcher) {
    std::erase_if(live_ports_, [&](const Port* port) { return port == scripts_ || port == recorder_; });
    const std::vector<SignalInfo> of_rig = plan.rig.signals();
    for (const SignalId id : simulation.table().inputs()) {
        const std::string& name = simulation.table()[id].name;
        const bool is_rigs = name.starts_with("safety.") || name.starts_with("cueing.") ||
                             std::ranges::count(of_rig, name, &SignalInfo::name) > 0;
        (is_rigs ? rig_inputs_ : drive_inputs_).push_back(id);
    }
}

std::optional<std::uint64_t> RewindableDrive::give(const DriveOrder& order) {
    const std::scoped_lock lock(giving_);
    return orders_.put(order) ? std::optional(++given_) : std::nullopt;
}

DriveStatus RewindableDrive::status() const noexcept {
    using enum DriveStatus::Phase;
    return {.phase = !frozen_              ? running
                     : wanted_ || winding_ ? winding
                     : over_               ? over
                     : resuming_           ? resuming
                                           : frozen,
            .tick = tick_,
            .earliest = history_.earliest(),
            .latest = latest_,
            .rewinds = rewinds_,
            .orders = taken_,
            .outran_history = outran_history_};
}

void RewindableDrive::freeze() noexcept {
    resuming_ = false;
    if (!frozen_) {
        frozen_ = true;
        held_ = false;
        cab_.freeze();
    }
}

void RewindableDrive::obey(const DriveOrder& order) noexcept {
    using Kind = DriveOrder::Kind;
    switch (order.kind) {
    case Kind::freeze:
        freeze();
        break;
    case Kind::resume:
        resuming_ = frozen_;
        break;
    case Kind::wind_to:
    case Kind::wind_by: {
        freeze();
        const std::uint64_t from =
            order.kind == Kind::wind_by ? wanted_.value_or(winding_.value_or(tick_)) : 0;
        const double wanted =
            static_cast<double>(from) + std::round(order.value / simulation_->step_length());
        wanted_ = static_cast<std::uint64_t>(std::clamp(wanted, 0.0, static_cast<double>(latest_)));
        break;
    }
    case Kind::end:
        freeze();
        ending_ = true;
        break;
    case Kind::set:
        asked_[order.input] = order.value;
        break;
    case Kind::press:
        pressed_ = order.input;
        pressed_for_ = 0;
        break;
    }
}

void RewindableDrive::note_if_over() noexcept {
    over_ = scripts_->finished() || static_cast<double>(tick_) >= last_tick_;
}

void RewindableDrive::wind() noexcept {
    if (const auto arrived = winding_ ? history_.arrive() : std::nullopt) {
        tick_ = *arrived;
        winding_.reset();
        held_ = false;
        ++windings_;
        // Faults and switches go back with the drive. A cockpit then says again where its own controls are.
        for (const SignalId id : drive_inputs_) {
            asked_[id] = simulation_->inputs()[id];
        }
        note_if_over();
    }
    if (wanted_ && !winding_ && history_.has_room()) {
        history_.wind_to(*wanted_);
        winding_ = std::exchange(wanted_, std::nullopt);
    }
}

void RewindableDrive::show() noexcept {
    std::ranges::copy(simulation_->signals(), shown_.begin());
    if (frozen_signal_ && rewinds_signal_) {
        shown_[*frozen_signal_] = as_number(frozen_);
        shown_[*rewinds_signal_] = static_cast<double>(windings_);
    }
}

void RewindableDrive::drive() {
    std::ranges::copy(asked_, blended_.begin());
    cab_.blend_inputs(blended_);
    history_.add(tick_, blended_);
    std::ranges::copy(blended_, simulation_->inputs().begin());
    driven_ = drive_tick(*simulation_, *scripts_, tick_);
    // What a script sets holds until it is written again, like any input.
    for (const SignalId id : simulation_->table().inputs()) {
        asked_[id] = driven_->inputs[id] != blended_[id] ? driven_->inputs[id] : asked_[id];
    }
    latest_ = tick_;
    note_if_over();
    show();
    cab_.blend_outputs(shown_);
}

void RewindableDrive::hold() noexcept {
    show();
    for (const SignalId id : rig_inputs_) {
        shown_[id] = std::clamp(asked_[id], simulation_->table()[id].low, simulation_->table()[id].high);
    }
    cab_.hold(asked_, shown_);
}

void RewindableDrive::start() {
    drive();
    if (waits_) {
        freeze();
        cab_.start_faded();
    }
}

void RewindableDrive::step() noexcept {
    // A button goes up again before the next is pressed.
    const DriveOrder* order = orders_.front();
    if (order && (order->kind != DriveOrder::Kind::press || !pressed_)) {
        obey(*order);
        orders_.pop();
        ++taken_;
    }
    if (pressed_) {
        asked_[*pressed_] = as_number(pressed_for_ < press_time);
        pressed_for_ += simulation_->step_length();
        pressed_ = pressed_for_ < 2 * press_time ? pressed_ : std::nullopt;
    }
    outran_history_ = frozen_ ? outran_history_ : !history_.has_room();
    if (ending_ || asked_[trip_] == static_cast<double>(Fault::exiting) ||
        (!frozen_ && (over_ || outran_history_))) {
        freeze();
    }

    const bool was_held = std::exchange(held_, true);
    wind();
    if (resuming_ && !wanted_ && !winding_ && was_held && held_ && cab_.has_faded() && history_.has_room()) {
        resuming_ = false;
        frozen_ = over_;
        if (!frozen_) {
            rewinds_ += tick_ < latest_ ? 1 : 0;
            cab_.hand_over();
        }
    }
    if (frozen_) {
        hold();
    } else {
        ++tick_;
        drive();
    }
}

void RewindableDrive::write(const Tick& /*tick*/) noexcept {
    if (recorder_) {
        driven_ ? recorder_->write(*driven_) : recorder_->skip();
    }
    driven_.reset();
}

bool RewindableDrive::await_ready() {
    // With no clock to pace it, a frozen drive would spin.
    if (!history_.has_room() || (frozen_ && cab_.has_faded())) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return history_.has_room() && (recorder_ == nullptr || recorder_->await_ready());
}

} // namespace driveloop
