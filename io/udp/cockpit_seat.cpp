#include "io/udp/cockpit_seat.h"

#include <cmath>
#include <limits>

namespace driveloop {

CockpitSeat::CockpitSeat(const SignalTable& table, std::int64_t silence_ns, bool lockstep)
    : silence_ns_(silence_ns), lockstep_(lockstep) {
    for (std::size_t place = 0; place < table.inputs().size(); ++place) {
        places_.emplace(table[table.inputs()[place]].name, place);
    }
    places_.erase("safety.trip"); // the loop's own
    arm_place_ = places_.at("safety.arm");
    state_.latest.values.assign(table.inputs().size(), std::numeric_limits<double>::quiet_NaN());
    state_.arming = state_.latest;
}

bool CockpitSeat::is_held_by(const Endpoint& peer) const noexcept {
    return state_.live && peer == holder_;
}

bool CockpitSeat::is_open_to(const Endpoint& peer, std::int64_t now) const noexcept {
    return !state_.live || peer == holder_ || now - state_.heard_ns > silence_ns_;
}

std::vector<std::string> CockpitSeat::input_names() const {
    std::vector<std::string> names;
    names.reserve(places_.size());
    for (const auto& [name, place] : places_) {
        names.push_back(name);
    }
    return names;
}

void CockpitSeat::obey(const Endpoint& peer, const Stamp& stamp, const Inputs& inputs, std::int64_t now) {
    notice_silence(now);
    if (!is_held_by(peer) || stamp.run != state_.latest.stamp.run) {
        seat(peer, stamp.run);
    }
    bool rose = false;
    for (std::size_t i = 0; i < inputs.names.size(); ++i) {
        const std::size_t place = places_.at(inputs.names[i]);
        if (place == arm_place_) {
            const bool pressed = inputs.values[i] >= 0.5;
            rose = pressed && arm_released_;
            arm_released_ = !pressed;
        } else {
            state_.latest.values[place] = inputs.values[i];
        }
    }
    state_.latest.stamp = stamp;
    state_.heard_ns = now;
    ++state_.commands;
    if (rose) {
        state_.arming = state_.latest;
        state_.arming_number = state_.commands;
    }
}

void CockpitSeat::seat(const Endpoint& peer, std::uint64_t run) {
    if (state_.live) {
        vacate(Fault::cockpit_restarted);
    }
    if (run != state_.latest.stamp.run) {
        // A new cockpit inherits nothing from the last.
        for (double& value : state_.latest.values) {
            value = std::isnan(value) ? value : 0;
        }
    }
    holder_ = peer;
    state_.live = true;
}

void CockpitSeat::notice_silence(std::int64_t now) {
    if (state_.live && !lockstep_ && now - state_.heard_ns > silence_ns_) {
        vacate(Fault::cockpit_silent);
    }
}

void CockpitSeat::vacate(Fault reason) {
    state_.live = false;
    state_.interruption = reason;
    ++state_.interruptions;
    state_.arming_number = 0;
    arm_released_ = false;
}

} // namespace driveloop
