#include "io/can/rest_bus.h"

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double load_window = 0.1; // s

} // namespace

// From the start bit to the end of the CRC, a classic frame has 34 + 8 n bits, or 54 + 8 n with a 29-bit
// identifier. A stuff bit may follow the first five of them and then every four. Another 13 end the frame and
// part it from the next. An FD frame switches after 17 or 36 bits; its CRC field has 27 or 32 with its own
// stuff bits.
double time_on_bus(const CanFrame& frame, double bit_rate, double data_bit_rate) noexcept {
    const auto stuffed = [](std::size_t bits) {
        const std::size_t stuff_bits = (bits - 1) / 4;
        return static_cast<double>(bits + stuff_bits);
    };
    const std::size_t data = 8 * frame.bytes().size();
    if (!frame.fd) {
        return (stuffed((frame.extended ? 54 : 34) + data) + 13) / bit_rate;
    }
    const std::size_t head = frame.extended ? 36 : 17;
    const double body = stuffed(head + 5 + data) - stuffed(head) + (frame.size > 16 ? 32 : 27);
    return ((stuffed(head) + 13) / bit_rate) + (body / (frame.bit_rate_switch ? data_bit_rate : bit_rate));
}

RestBus::RestBus(const BusSettings& settings, const BusPlant& plant)
    : settings_(&settings), step_(plant.step), first_signal_(plant.table->id(settings.prefix() + "load")),
      j1939_(settings.j1939 ? std::make_unique<J1939Stack>(*settings.j1939, settings.prefix(), plant)
                            : nullptr),
      faults_in_(settings.faults, plant), faults_out_(settings.faults, plant),
      busy_(static_cast<std::size_t>(std::lround(load_window / plant.step))) {
    Problems problems;
    for (const SentMessage& message : settings.sent) {
        outgoing_.emplace_back(message, plant, problems);
    }
    for (const ReceivedMessage& message : settings.received) {
        incoming_.emplace_back(message, settings, plant, problems);
    }
    problems.throw_if_any();
}

void RestBus::begin(const Tick& tick) noexcept {
    heard_.clear();
    made_.clear();
    spoken_.clear();
    faults_in_.release(tick, heard_);
}

void RestBus::deliver(std::uint32_t id, bool extended, std::span<const std::uint8_t> bytes,
                      Tick& tick) noexcept {
    for (Incoming& message : incoming_) {
        if (message.settings().matches(id, extended)) {
            message.take(id, bytes, tick, counts_);
        }
    }
}

void RestBus::hear_j1939(const CanFrame& frame, Tick& tick) noexcept {
    if (const auto whole = j1939_->hear(frame, tick, made_, counts_)) {
        deliver(whole->id.whole(), true, whole->bytes, tick);
    }
    const auto request = J1939Request::in(frame);
    if (!request) {
        return;
    }
    bool answered = j1939_->answer(*request, made_);
    for (Outgoing& message : outgoing_) {
        const CanMessage& layout = message.settings().message;
        if (layout.j1939 && request->is_for(J1939Id::of(layout.id))) {
            send(message, tick, request->reply_to());
            answered = true;
        }
    }
    if (!answered) {
        j1939_->refuse(*request, made_);
    }
}

void RestBus::note_silence(const Incoming& message, const Tick& tick) noexcept {
    // A node that hears nothing may stop answering, so faults in either direction count.
    const double since = message.last_heard().value_or(0);
    const auto acted = [&](const FrameFaults& faults) {
        const auto last = faults.last_acted();
        return last && static_cast<double>(*last) * step_ >= since;
    };
    const bool injected = acted(faults_in_) || acted(faults_out_);
    if (!silence_ || (silence_->injected && !injected)) {
        silence_ = {&message.settings(), tick.time, message.last_heard().has_value(), injected};
    }
}

void RestBus::settle(Tick& tick, std::uint64_t lost_outside) noexcept {
    for (const CanFrame& frame : heard_.frames()) {
        ++counts_.received;
        if (!frame.remote) {
            deliver(frame.id, frame.extended, frame.bytes(), tick);
        }
        if (j1939_ && frame.extended && !frame.remote) {
            hear_j1939(frame, tick);
        }
    }
    std::uint64_t silent = 0;
    for (Incoming& message : incoming_) {
        if (message.check_age(tick)) {
            note_silence(message, tick);
        }
        silent += message.is_silent() ? 1 : 0;
    }
    if (j1939_) {
        j1939_->set_inputs(tick, counts_);
    }
    lost_outside_ = lost_outside;
    const BusCounts all = counts();
    SignalId id = first_signal_; // in the order of BusSettings::signals()
    tick.inputs[id] = load_;
    for (const std::uint64_t count :
         {all.sent, all.received, all.lost + all.missing, all.rejected(), all.saturated, silent}) {
        tick.inputs[++id] = static_cast<double>(count);
    }
}

void RestBus::send(Outgoing& message, const Tick& tick, std::uint8_t asker) noexcept {
    const CanMessage& layout = message.settings().message;
    J1939Id id = J1939Id::of(layout.id);
    if (j1939_ && layout.j1939 && !j1939_->may_speak(id.source, tick.time)) {
        return;
    }
    if (const auto& reporter = message.settings().reporter) {
        counts_.saturated += j1939_->report(*reporter, id.group, tick.signals, message.composer());
    }
    const std::span<const std::uint8_t> bytes = message.compose(tick.signals);
    if (j1939_ && layout.j1939 && bytes.size() > classic_frame_bytes) {
        id.destination = asker == j1939_global_address ? id.destination : asker;
        j1939_->send_long({id, bytes});
        return;
    }
    CanFrame frame = frame_of(layout);
    std::ranges::copy(bytes, frame.data.begin());
    made_.add(frame);
}

void RestBus::speak(const Tick& tick) noexcept {
    if (j1939_) {
        j1939_->speak(tick, made_);
    }
    for (Outgoing& message : outgoing_) {
        // A period may be shorter than the step, and the shortest that is allowed bounds this.
        while (message.take_turn(tick.time, tick.signals)) {
            send(message, tick, j1939_global_address);
        }
    }
    faults_out_.release(tick, spoken_);
    for (const CanFrame& frame : made_.frames()) {
        faults_out_.pass(frame, tick, spoken_);
    }
    counts_.sent += spoken().size();
    weigh(tick);
}

void RestBus::weigh(const Tick& tick) noexcept {
    std::int64_t& busy = busy_[tick.index % busy_.size()];
    busy_sum_ -= busy;
    busy = 0;
    for (const auto frames : {heard(), spoken()}) {
        for (const CanFrame& frame : frames) {
            busy +=
                std::llround(time_on_bus(frame, settings_->bit_rate, settings_->data_bit_rate) * ns_per_s);
        }
    }
    busy_sum_ += busy;
    load_ = to_seconds(busy_sum_) / (static_cast<double>(busy_.size()) * step_);
    peak_load_ = std::max(peak_load_, load_);
}

BusCounts RestBus::counts() const noexcept {
    BusCounts all = counts_;
    all.lost = lost_outside_ + heard_.lost() + made_.lost() + spoken_.lost() + faults_in_.lost() +
               faults_out_.lost();
    all.faulted = faults_in_.faulted() + faults_out_.faulted();
    all.failed_transfers = j1939_ ? j1939_->failed_transfers() : 0;
    for (const Outgoing& message : outgoing_) {
        all.saturated += message.saturated();
    }
    return all;
}

std::vector<std::string> RestBus::saturated_signals() const {
    std::vector<std::string> names;
    for (const Outgoing& message : outgoing_) {
        if (const CanSignal* signal = message.last_saturated()) {
            names.push_back(message.settings().message.name + '.' + signal->name);
        }
    }
    return names;
}

} // namespace driveloop
