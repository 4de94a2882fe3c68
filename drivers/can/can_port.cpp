#include "drivers/can/can_port.h"

#include "io/can/candump.h"
#include "io/udp/tick_phase.h"
#include "rt_core/loop/real_time_thread.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::int64_t short_wait = 20'000'000; // ns

std::vector<CanPort::Bus::Logged> read_log(const TransportSettings& settings) {
    const TextFile file = read_text_file(settings.log, candump_size_limit);
    const CandumpSurvey survey = survey_candump(file, settings.interface);
    if (settings.interface.empty() && survey.interfaces.size() > 1) {
        throw BadInput(settings.origin, file.name + " holds the frames of several buses",
                       fmt::format(R"(Choose one, as interface = "{}".)", survey.interfaces.front()));
    }
    std::vector<CanPort::Bus::Logged> log;
    std::optional<double> first;
    CandumpReader reader(file);
    while (const auto entry = reader.next()) {
        first = first.value_or(entry->time);
        if (settings.interface.empty() || entry->interface == settings.interface) {
            log.push_back({entry->time - *first, entry->frame});
        }
    }
    return log;
}

} // namespace

CanPort::Bus::Bus(BusRig settings, const BusPlant& plant) : rig(std::move(settings)), nodes(rig.bus, plant) {
    if (rig.transport.is_live()) {
        link = std::make_unique<BusLink>(rig);
    } else if (rig.transport.kind == TransportKind::log) {
        log = read_log(rig.transport);
    }
}

std::string CanPort::Bus::place() const {
    return link ? link->transport().place() : log.empty() ? "no transport" : rig.transport.log;
}

CanPort::CanPort(const std::vector<BusRig>& buses, const BusPlant& plant, Clock clock, int loop_priority)
    : clock_(clock), step_(plant.step), loop_priority_(loop_priority) {
    for (const BusRig& rig : buses) {
        if (const auto& link = buses_.emplace_back(std::make_unique<Bus>(rig, plant))->link) {
            links_.push_back(link.get());
        }
    }
}

CanPort::~CanPort() = default;

void CanPort::await_links(std::int64_t ns) const {
    std::vector<int> descriptors(links_.size());
    std::ranges::transform(links_, descriptors.begin(),
                           [](const BusLink* link) { return link->transport().descriptor(); });
    await_input(descriptors, ns);
}

void CanPort::start(const std::atomic<bool>& stop) {
    const std::int64_t began = monotonic_ns();
    while (!stop) {
        std::ranges::for_each(links_, &BusLink::idle);
        const auto absent = std::ranges::find_if(buses_, [](const auto& bus) {
            return bus->link && !bus->link->transport().connected() && bus->rig.transport.wait > 0;
        });
        if (absent == buses_.end()) {
            break;
        }
        const TransportSettings& settings = (*absent)->rig.transport;
        if (to_seconds(monotonic_ns() - began) > settings.wait) {
            throw BadInput(settings.origin,
                           fmt::format("nothing opened {} within {:g} s", (*absent)->place(), settings.wait),
                           "Start the ECU, such as `driveloop emulate ecu`, or give the bus a longer wait.");
        }
        await_links(short_wait);
    }
    if (clock_ == Clock::realtime && !links_.empty()) {
        thread_ = std::jthread([this](const std::stop_token& token) { serve(token); });
    }
}

void CanPort::serve(const std::stop_token& stop) {
    serve_loop_of_priority(loop_priority_);
    TickPhase phase(step_);
    while (!stop.stop_requested()) {
        if (beats_.collect()) {
            phase.observe(beats_.latest().tick, beats_.latest().wall_ns);
        }
        std::ranges::for_each(links_, &BusLink::exchange);
        const std::int64_t now = monotonic_ns();
        await_links(phase.next_look(now) - now);
    }
}

bool CanPort::await_ready() {
    const auto exchange = [&] {
        return std::ranges::count_if(links_, [](BusLink* link) { return !link->exchange_in_step(); }) == 0;
    };
    if (exchange()) {
        return true;
    }
    await_links(short_wait);
    return exchange();
}

void CanPort::record(std::size_t bus, std::span<const CanFrame> frames, bool sent,
                     const Tick& tick) noexcept {
    if (recording_ != nullptr) {
        for (const CanFrame& frame : frames) {
            recording_->put({tick.index, static_cast<std::uint8_t>(bus), sent, frame});
        }
    }
}

void CanPort::read(Tick& tick) noexcept {
    constexpr double rounding = 5e-7;                          // s: half of a log's last digit
    constexpr std::size_t most_taken = most_frames_a_tick / 2; // the rest is room for delayed frames
    // Hardware winds down in real time, in which nobody carries a lockstep bus's frames.
    ended_ = ended_ || (clock_ == Clock::lockstep && tick.trip == Fault::exiting);
    for (std::size_t i = 0; i < buses_.size() && !ended_; ++i) {
        Bus& bus = *buses_[i];
        bus.nodes.begin(tick);
        for (std::size_t taken = 0; taken < most_taken; ++taken) {
            if (const CanFrame* frame = bus.link ? bus.link->inbox.front() : nullptr) {
                bus.nodes.take(*frame, tick);
                bus.link->inbox.pop();
            } else if (tick.index > 0 && bus.played < bus.log.size() &&
                       bus.log[bus.played].time <= tick.time + rounding) {
                bus.nodes.take(bus.log[bus.played++].frame, tick);
            } else {
                break;
            }
        }
        bus.nodes.settle(tick, bus.link ? bus.link->lost() : 0);
        record(i, bus.nodes.heard(), false, tick);
    }
}

void CanPort::write(const Tick& tick) noexcept {
    for (std::size_t i = 0; i < buses_.size() && !ended_; ++i) {
        Bus& bus = *buses_[i];
        bus.nodes.speak(tick);
        record(i, bus.nodes.spoken(), true, tick);
        if (bus.link) {
            for (const CanFrame& frame : bus.nodes.spoken()) {
                bus.link->outbox.put(frame);
            }
        }
    }
    beats_.draft() = {tick.index, tick.wall_ns};
    beats_.post();
}

void CanPort::close() {
    thread_ = {};
    std::ranges::for_each(links_, &BusLink::exchange);
}

} // namespace driveloop
