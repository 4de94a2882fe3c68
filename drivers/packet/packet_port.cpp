#include "drivers/packet/packet_port.h"

#include "drivers/cockpit/usb_settings.h"
#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/real_time_thread.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace driveloop {
namespace {

constexpr std::int64_t poll_interval_ns = 1'000'000;
/// Without a tick for this long, whatever moves hardware is brought to rest.
constexpr std::int64_t stall_ns = 100'000'000;
constexpr std::size_t most_arrivals = 256;

std::vector<SignalId> signals_in(const std::optional<PacketLayout>& layout, const SignalTable& table,
                                 PacketDirection direction) {
    return layout ? PacketCodec(*layout, table, direction).signals() : std::vector<SignalId>();
}

SignalTable part_of(const SignalTable& table, const std::vector<SignalId>& ids) {
    SignalTable part;
    for (const SignalId id : ids) {
        part.add_output(table[id]);
    }
    return part;
}

} // namespace

void check_packet_signals(const PacketSettings& settings, const SignalTable& table) {
    Problems problems;
    for (const PacketDirection direction : {PacketDirection::sent, PacketDirection::received}) {
        try {
            signals_in(direction == PacketDirection::sent ? settings.sent : settings.received, table,
                       direction);
        } catch (const BadInput& error) {
            problems.add(error);
        }
    }
    problems.throw_if_any();
}

PacketPort::PacketPort(const PacketSettings& settings, const SignalTable& table, double step,
                       int loop_priority)
    : settings_(settings), outputs_(signals_in(settings.sent, table, PacketDirection::sent)),
      sent_table_(part_of(table, outputs_)),
      applied_(signals_in(settings.received, table, PacketDirection::received).size(), std::nan("")),
      departures_(std::vector<double>(outputs_.size())), arrivals_(most_arrivals, applied_),
      guard_(sent_table_, step), decoded_(table.size()), seen_released_(applied_.size()) {
    if (settings.sent) {
        packet_.resize(encoder_.emplace(*settings.sent, sent_table_, PacketDirection::sent).size());
        moves_hardware_ = std::ranges::any_of(outputs_, [&](SignalId id) { return table[id].max_rate > 0; });
    }
    if (settings.received) {
        for (const SignalId id :
             decoder_.emplace(*settings.received, table, PacketDirection::received).signals()) {
            inputs_.push_back({id, table[id].whole, needs_fresh_press(table[id].name)});
        }
    }
    link_ = open_packet_link(settings.link, decoder_ ? &*decoder_ : nullptr, counts_);
    place_ = link_->place();
    thread_ = std::jthread([this, loop_priority](const std::stop_token& stop) {
        serve_loop_of_priority(loop_priority);
        serve(stop);
    });
}

PacketCounts PacketPort::close() {
    thread_ = {};
    return counts_;
}

bool PacketPort::apply(const std::vector<double>& values, Tick& tick) noexcept {
    bool switched = false;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        // A switch writes only when it changes, so that the keyboard can share its signal.
        const bool changed = std::exchange(applied_[index], values[index]) != values[index];
        if (changed || !inputs_[index].whole) {
            tick.inputs[inputs_[index].id] = values[index];
        }
        switched = switched || (changed && inputs_[index].whole);
    }
    return switched;
}

void PacketPort::read(Tick& tick) noexcept {
    // Each change of a switch gets a tick of its own, so that a short press is not lost.
    bool switched = false;
    for (std::size_t taken = 0; taken < most_arrivals && !switched && arrivals_.front(); ++taken) {
        switched = apply(*arrivals_.front(), tick);
        arrivals_.pop();
    }
    if (!settings_.cockpit) {
        return;
    }
    const std::int64_t heard = heard_ns_.load(std::memory_order_relaxed);
    const std::uint64_t interruptions = interruptions_.load(std::memory_order_relaxed);
    const bool interrupted = std::exchange(interruptions_seen_, interruptions) != interruptions;
    if (!connected_.load(std::memory_order_relaxed)) {
        tick.raise(Fault::device_unplugged);
    } else if (heard == 0 || tick.index == 0) {
        tick.raise(Fault::not_armed);
    } else if (interrupted || to_seconds(tick.wall_ns - heard) > settings_.timeout) {
        tick.raise(Fault::cockpit_silent);
    }
}

void PacketPort::write(const Tick& tick) noexcept {
    std::ranges::transform(outputs_, departures_.draft().begin(),
                           [&](SignalId id) { return tick.signals[id]; });
    departures_.post();
}

bool PacketPort::take(std::span<const std::uint8_t> packet) {
    const PacketVerdict verdict = decoder_ ? decoder_->decode(packet, decoded_) : PacketVerdict::malformed;
    const std::array counters{&counts_.accepted, &counts_.malformed, &counts_.bad_checksum,
                              &counts_.out_of_range, &counts_.stale}; // as in PacketVerdict
    ++*counters.at(static_cast<std::size_t>(verdict));
    if (verdict != PacketVerdict::accepted) {
        return false;
    }
    if (std::vector<double>* values = arrivals_.claim()) {
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const double value = decoded_[inputs_[index].id];
            seen_released_[index] = seen_released_[index] || value == 0;
            (*values)[index] = inputs_[index].needs_fresh_press && !seen_released_[index] ? 0 : value;
        }
        arrivals_.push();
    }
    live_ = true;
    heard_ns_.store(monotonic_ns(), std::memory_order_relaxed);
    return true;
}

void PacketPort::watch_silence() {
    connected_.store(link_->connected(), std::memory_order_relaxed);
    const double quiet = to_seconds(monotonic_ns() - heard_ns_.load(std::memory_order_relaxed));
    if (!decoder_ || !live_ || (quiet <= settings_.timeout && link_->connected())) {
        return;
    }
    live_ = false;
    interruptions_.store(++counts_.silences, std::memory_order_relaxed);
    seen_released_.assign(seen_released_.size(), false);
    decoder_->forget_counter();
    link_->forget_peer();
}

void PacketPort::send() {
    if (encoder_) {
        counts_.saturated += encoder_->encode(guard_.values(), counts_.sent, packet_) > 0 ? 1U : 0U;
        link_->send(packet_);
    }
}

void PacketPort::serve(const std::stop_token& stop) {
    const PacketLink::Listener listener = [this](std::span<const std::uint8_t> packet) {
        return take(packet);
    };
    const std::int64_t period = std::llround(ns_per_s / settings_.rate);
    HostClock clock;
    std::optional<std::int64_t> ticked;
    std::int64_t due = clock.now();
    while (!stop.stop_requested()) {
        watch_silence();
        link_->receive(listener);
        const std::int64_t now = clock.now();
        ticked = departures_.collect() ? now : ticked;
        guard_.follow(departures_.latest(), !ticked || now - *ticked > stall_ns, now);
        if (now >= due) {
            if (ticked) {
                send();
            }
            due += period * (1 + (now - due) / period); // what was missed is not made up in a burst
        }
        clock.sleep_until(std::min(due, now + poll_interval_ns));
    }
    if (departures_.collect() || ticked) {
        guard_.follow(departures_.latest(), true, clock.now() + stall_ns);
        send();
    }
}

} // namespace driveloop
