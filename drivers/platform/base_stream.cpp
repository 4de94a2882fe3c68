#include "drivers/platform/base_stream.h"

#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/real_time_thread.h"

#include <fmt/core.h>

#include <cmath>

namespace driveloop {
namespace {

constexpr int most_reads = 4096; // in a step, so that a flood cannot hold up the stream
constexpr std::int64_t most_periods_behind = 2;

} // namespace

BaseStream::BaseStream(const BaseSettings& settings, const GeometrySettings& rig, PlatformPilot& pilot,
                       int loop_priority, const std::atomic<bool>& stop)
    : driver_(settings, rig), link_(settings.link), pilot_(&pilot), stop_(&stop),
      period_ns_(std::llround(ns_per_s / settings.rate)), copies_(settings.moog.send_twice ? 2 : 1),
      thread_([this, loop_priority](const std::stop_token& closing) { serve(closing, loop_priority); }) {
    await_base(settings);
}

void BaseStream::await_base(const BaseSettings& settings) {
    const std::int64_t began = monotonic_ns();
    for (PlatformStatus now = status(); !now.attentive && !*stop_; now = status()) {
        const bool heard = now.base.contact == BaseContact::good;
        const double allowed = settings.quiet_time + (heard ? settings.patience : settings.wait);
        if (to_seconds(monotonic_ns() - began) > allowed) {
            const std::string place = settings.link.place();
            if (heard) {
                throw BadInput(settings.link.origin,
                               fmt::format("the base at {} was not ready within {:g} s", place, allowed),
                               "Look at its own display, or give it more patience.");
            }
            throw BadInput(
                settings.link.origin,
                fmt::format("no base answered at {} within {:g} s{}", place, settings.wait,
                            now.counts.malformed > 0 ? ", though something replied in another format" : ""),
                "Check its power, cable and protocol. To rehearse, start `driveloop emulate platform`.");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

void BaseStream::close() {
    thread_ = {};
}

PlatformStatus BaseStream::status() {
    const std::scoped_lock lock(readers_);
    statuses_.collect();
    return statuses_.latest();
}

void BaseStream::serve(const std::stop_token& closing, int loop_priority) {
    // Just above the loop, so that physics that never returns cannot starve it.
    serve_loop_of_priority(loop_priority > 0 ? std::min(loop_priority + 2, 100) : 0);
    HostClock clock;
    std::int64_t due = clock.now();
    std::int64_t before = due;
    while (!closing.stop_requested() || !driver_.status().left) {
        clock.sleep_until(due);
        const std::int64_t now = clock.now();
        // Catching up would play the motion in a burst, so time that is lost stays lost.
        if (const std::int64_t behind = (now - due) / period_ns_; behind >= most_periods_behind) {
            driver_.status().counts.missed_steps += static_cast<std::uint64_t>(behind);
            due += behind * period_ns_;
        }
        exchange(now, to_seconds(now - before), closing.stop_requested() || *stop_);
        before = now;
        due += period_ns_;
    }
}

void BaseStream::exchange(std::int64_t now, double elapsed, bool leaving) {
    driver_.wake(elapsed);
    for (int reads = 0; reads < most_reads; ++reads) {
        const std::optional<LinkBytes> bytes = link_.receive();
        if (!bytes) {
            break;
        }
        driver_.receive(*bytes);
    }
    PlatformRequest request = pilot_->ask(now);
    request.leaving = request.leaving || leaving;
    const LinkBytes packet = driver_.step(request);

    PlatformStatus& status = driver_.status();
    bool works = link_.plugged_in();
    for (int copy = 0; copy < copies_ && !packet.empty(); ++copy) {
        works = link_.send(packet);
        ++(works ? status.counts.sent : status.counts.unsent);
    }
    driver_.note_link(works);
    status.counts.foreign = link_.foreign();
    pilot_->tell(status, now);
    statuses_.draft() = status;
    statuses_.post();
}

} // namespace driveloop
