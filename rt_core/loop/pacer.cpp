#include "rt_core/loop/pacer.h"

#include <algorithm>
#include <cmath>

namespace driveloop {

Pacer::Pacer(HostClock& clock, double period, Timing& timing) noexcept
    : clock_(&clock), timing_(&timing), period_(period * ns_per_s), origin_(clock.now()), ended_(origin_) {}

std::int64_t Pacer::due(std::int64_t slot) const noexcept {
    return origin_ + std::llround(static_cast<double>(slot) * period_);
}

std::int64_t Pacer::begin_tick() noexcept {
    const std::int64_t due_at = due(++slot_);
    if (ended_ > due_at) {
        ++timing_->caught_up;
    } else {
        clock_->sleep_until(due_at);
    }
    thread_time_began_ = clock_->thread_time();
    began_ = clock_->now();
    timing_->lateness.add(began_ - due_at);
    return began_;
}

void Pacer::end_tick() noexcept {
    ended_ = clock_->now();
    const std::int64_t work = ended_ - began_;
    timing_->work.add(work);

    // Follow a host that wakes us on time and never preempts: there, only processor time puts us behind.
    // The ticks that queue up behind a long one of ours are then ours too.
    const std::int64_t own_work = std::min(work, clock_->thread_time() - thread_time_began_);
    own_backlog_ = std::max(0.0, own_backlog_ + static_cast<double>(own_work) - period_);
    if (ended_ > due(slot_ + 1)) {
        ++(own_backlog_ > 0 ? timing_->own_misses : timing_->host_misses);
    }
}

void Pacer::give_up_backlog() noexcept {
    const std::int64_t was_due = due(slot_);
    slot_ += static_cast<std::int64_t>(static_cast<double>(began_ - was_due) / period_);
    own_backlog_ = 0;
    ++timing_->stalls;
    timing_->given_up_ns += due(slot_) - was_due;
}

} // namespace driveloop
