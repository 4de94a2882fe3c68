#include "rt_core/loop/real_time_thread.h"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <fstream>
#include <system_error>
#include <utility>

namespace driveloop {
namespace {

/// Has the kernel map the stack that a tick will use, so that no tick takes the page fault.
[[gnu::noinline]] void touch_stack() {
    constexpr std::size_t page = 4096;
    std::array<volatile char, 128 * page> stack{};
    for (std::size_t at = 0; at < stack.size(); at += page) {
        stack[at] = 1;
    }
}

std::optional<int> last_isolated_cpu() {
    const std::string list = isolated_cpus();
    if (list.empty()) {
        return std::nullopt;
    }
    return std::stoi(list.substr(list.find_last_of(",-") + 1));
}

std::string raise_limit(const std::string& limit) {
    return "add \"YOUR_USER - " + limit + "\" to /etc/security/limits.d/driveloop.conf and log in again";
}

} // namespace

std::string isolated_cpus() {
    std::string list;
    std::ifstream("/sys/devices/system/cpu/isolated") >> list;
    return list;
}

void serve_loop_of_priority(int priority) noexcept {
    prctl(PR_SET_TIMERSLACK, 1UL); // in case it stays an ordinary thread
    // A thread that asks to be just above the loop may pass the user's limit, and then takes the loop's own.
    for (int tried = priority - 1; tried > 0 && tried >= priority - 2; --tried) {
        const sched_param parameters{.sched_priority = tried};
        if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &parameters) == 0) {
            return;
        }
    }
}

RealTimeThread::RealTimeThread(const RealTimeSettings& settings)
    : old_policy_(sched_getscheduler(0)), old_timer_slack_(prctl(PR_GET_TIMERSLACK)) {
    sched_getparam(0, &old_priority_);
    sched_getaffinity(0, sizeof old_cpus_, &old_cpus_);

    touch_stack();
    if (settings.lock_memory) {
        lock_memory();
    }
    if (const auto cpu = settings.cpu ? settings.cpu : last_isolated_cpu()) {
        stay_on(*cpu);
    }
    // By default the kernel may wake an ordinary thread 50 µs late, to save power.
    const int result = prctl(PR_SET_TIMERSLACK, 1UL);
    note(result, "timer_slack", "exact timers", "allow prctl in the sandbox that runs the program");
    if (settings.priority > 0) {
        raise_priority(settings.priority);
    }
}

RealTimeThread::~RealTimeThread() {
    sched_setscheduler(0, old_policy_, &old_priority_);
    prctl(PR_SET_TIMERSLACK, static_cast<unsigned long>(old_timer_slack_));
    sched_setaffinity(0, sizeof old_cpus_, &old_cpus_);
    munlockall();
}

void RealTimeThread::note(int result, const char* name, std::string what, std::string remedy) {
    std::string refusal = result == 0 ? "" : std::generic_category().message(errno);
    requests_.push_back({name, std::move(what), std::move(refusal), std::move(remedy)});
}

void RealTimeThread::lock_memory() {
    // The tick allocates nothing, and MCL_FUTURE would make other threads' allocations fail at the limit.
    const int result = mlockall(MCL_CURRENT);
    note(result, "memory_lock", "locked memory", raise_limit("memlock unlimited"));
}

void RealTimeThread::stay_on(int cpu) {
    cpu_set_t cpus{};
    CPU_SET(static_cast<std::size_t>(cpu), &cpus);
    const int result = sched_setaffinity(0, sizeof cpus, &cpus);
    note(result, "affinity", "affinity to CPU " + std::to_string(cpu),
         "set rig.timing.cpu to a processor that this process may use; lscpu -e lists them");
}

void RealTimeThread::raise_priority(int priority) {
    const sched_param parameters{.sched_priority = priority};
    const int result = sched_setscheduler(0, SCHED_FIFO, &parameters);
    note(result, "priority", "SCHED_FIFO priority " + std::to_string(priority),
         raise_limit("rtprio " + std::to_string(priority)) + "; a container needs CAP_SYS_NICE");
}

} // namespace driveloop
