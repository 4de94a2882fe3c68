#include "tools/emulators/cockpit_emulator.h"

#include "io/text/problems.h"
#include "rt_core/loop/host_clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::int64_t retry_ns = 50'000'000;
constexpr int goodbyes = 3; // one may be lost

void set_input(Inputs& inputs, const std::string& name, double value) {
    const auto found = std::ranges::find(inputs.names, name);
    if (found == inputs.names.end()) {
        inputs.names.push_back(name);
        inputs.values.push_back(value);
    } else {
        inputs.values[static_cast<std::size_t>(found - inputs.names.begin())] = value;
    }
}

} // namespace

CockpitEmulator::CockpitEmulator(const Endpoint& simulator, double rate, double patience,
                                 const std::atomic<bool>& stop)
    : link_(simulator), period_ns_(std::llround(ns_per_s / rate)),
      patience_ns_(std::llround(patience * ns_per_s)), stop_(&stop) {}

CockpitEmulator::~CockpitEmulator() {
    for (int i = 0; i < goodbyes; ++i) {
        link_.send(Goodbye{});
    }
}

bool CockpitEmulator::connect() {
    const std::int64_t give_up = monotonic_ns() + patience_ns_;
    while (goes_on()) {
        link_.send(ListRequest{static_cast<std::uint32_t>(table_.size())});
        const std::int64_t retry = monotonic_ns() + retry_ns;
        while (const auto datagram = link_.receive(retry)) {
            const auto* page = std::get_if<SignalPage>(&datagram->body);
            if (page != nullptr && page->first == table_.size()) {
                take_page(*page);
                if (table_.size() >= page->total) {
                    return true;
                }
                break;
            }
        }
        if (monotonic_ns() > give_up) {
            throw BadInput({},
                           fmt::format("no simulator answered at {} within {:g} s",
                                       to_string(link_.simulator()), to_seconds(patience_ns_)),
                           "Start one with `driveloop run --rig udp`. From another host, its rig must allow "
                           "this one.");
        }
    }
    return false;
}

void CockpitEmulator::take_page(const SignalPage& page) {
    for (const SignalInfo& signal : page.signals) {
        signal.input ? table_.add_input(signal) : table_.add_output(signal);
    }
    lockstep_ = page.ticks_per_input > 0;
}

bool CockpitEmulator::arm(CockpitScript script) {
    script_ = std::move(script);
    inputs_.assign(table_.size(), 0);
    signals_.assign(table_.size(), 0);
    tick_ = {.inputs = inputs_, .signals = signals_};
    script_.port->read(tick_);
    Inputs at_rest = script_inputs();
    set_input(at_rest, "driver.throttle", 0);

    subscription_ = {.names = {"safety.fault"}, .rate = ns_per_s / static_cast<double>(period_ns_)};
    for (const SignalId id : script_.watched) {
        subscription_.names.push_back(table_[id].name);
    }

    heard_ns_ = monotonic_ns();
    const std::int64_t give_up = heard_ns_ + patience_ns_;
    for (bool pressed = false; goes_on(); pressed = !pressed) {
        link_.send(subscription_);
        set_input(at_rest, "safety.arm", pressed ? 1 : 0);
        exchange(at_rest);
        if (applied_ > 0 && fault() == Fault::none) {
            return true;
        }
        if (monotonic_ns() > give_up) {
            throw std::runtime_error(fmt::format(
                "could not arm: {}", applied_ == 0 && !refusal_.empty() ? refusal_ : describe(fault())));
        }
    }
    return false;
}

void CockpitEmulator::drive() {
    const double armed_at = simulated_time_;
    while (goes_on() && !script_.port->finished()) {
        if (fault() == Fault::exiting) {
            ending_ = Ending::run_ended;
            return;
        }
        if (fault() != Fault::none) {
            throw std::runtime_error(
                fmt::format("the drive was cut short after {:.1f} s: {}", tick_.time, describe(fault())));
        }
        ++tick_.index;
        tick_.time = simulated_time_ - armed_at;
        script_.port->read(tick_);
        exchange(script_inputs());
    }
}

Inputs CockpitEmulator::script_inputs() const {
    Inputs inputs;
    for (const SignalId id : script_.inputs) {
        inputs.names.push_back(table_[id].name);
        inputs.values.push_back(inputs_[id]);
    }
    return inputs;
}

/// Sends one input. In lockstep it then waits for the answer; otherwise, until the next input is due.
void CockpitEmulator::exchange(Inputs inputs) {
    const Datagram sent = link_.send(std::move(inputs));
    const std::uint64_t sequence = sent.stamp.sequence;
    if (!lockstep_) {
        send_due_ns_ = std::max(send_due_ns_ + period_ns_, sent.stamp.time_ns + (period_ns_ / 2));
        listen(send_due_ns_, sequence);
        return;
    }
    listen(monotonic_ns() + retry_ns, sequence);
    while (applied_ < sequence && goes_on()) {
        link_.send(subscription_); // it may be this that was lost
        link_.resend(sent);
        listen(monotonic_ns() + retry_ns, sequence);
    }
}

void CockpitEmulator::listen(std::int64_t until, std::uint64_t sequence) {
    while (const auto datagram = link_.receive(until)) {
        if (const auto* outputs = std::get_if<Outputs>(&datagram->body)) {
            take_outputs(*outputs);
        } else if (const auto* refusal = std::get_if<Refusal>(&datagram->body)) {
            if (!refusal->temporary) {
                throw BadInput({to_string(link_.simulator())}, refusal->reason, "");
            }
            refusal_ = refusal->reason;
        } else if (std::holds_alternative<Goodbye>(datagram->body)) {
            ending_ = Ending::run_ended;
        }
        if (ending_ || (lockstep_ && applied_ >= sequence)) {
            return;
        }
    }
    if (monotonic_ns() - heard_ns_ > patience_ns_) {
        throw std::runtime_error(applied_ == 0 && !refusal_.empty() ? "could not arm: " + refusal_
                                                                    : "the simulator stopped answering");
    }
}

void CockpitEmulator::take_outputs(const Outputs& outputs) {
    if (outputs.input.run != link_.run() || outputs.signals.empty()) {
        return;
    }
    for (std::size_t i = 0; i < outputs.signals.size(); ++i) {
        signals_.at(outputs.signals[i]) = outputs.values[i];
    }
    simulated_time_ = outputs.time;
    applied_ = outputs.input.sequence;
    heard_ns_ = monotonic_ns();
}

bool CockpitEmulator::goes_on() {
    if (!ending_ && stop_->load()) {
        ending_ = Ending::stopped;
    }
    return !ending_;
}

Fault CockpitEmulator::fault() const {
    const double number = signals_[table_.id("safety.fault")];
    return number >= 0 && number <= UINT8_MAX ? static_cast<Fault>(number) : Fault::non_finite_state;
}

} // namespace driveloop
