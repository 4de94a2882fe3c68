#include "rt_core/loop/host_clock.h"

#include <cerrno>
#include <ctime>

namespace driveloop {
namespace {

constexpr std::int64_t second = 1'000'000'000;

std::int64_t read_clock(clockid_t clock) noexcept {
    timespec time{};
    clock_gettime(clock, &time);
    return (time.tv_sec * second) + time.tv_nsec;
}

} // namespace

std::int64_t HostClock::now() noexcept {
    return read_clock(CLOCK_MONOTONIC);
}

std::int64_t HostClock::thread_time() noexcept {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void HostClock::sleep_until(std::int64_t time) noexcept {
    const timespec until{.tv_sec = time / second, .tv_nsec = time % second};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr) == EINTR) {
    }
}

} // namespace driveloop
