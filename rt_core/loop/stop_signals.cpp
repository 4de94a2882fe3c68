#include "rt_core/loop/stop_signals.h"

namespace driveloop {
namespace {

std::atomic<bool>& stop_flag() noexcept {
    static constinit std::atomic<bool> flag{false};
    return flag;
}

void request_stop(int /*number*/) {
    stop_flag().store(true, std::memory_order_relaxed);
}

bool ignored(int number) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    return action.sa_handler == SIG_IGN;
}

} // namespace

StopSignals::StopSignals() {
    stop_flag() = false;
    for (const int number : {SIGINT, SIGTERM, SIGQUIT}) {
        handle(number, request_stop);
    }
    // Under nohup the run is meant to outlive its terminal.
    if (!ignored(SIGHUP)) {
        handle(SIGHUP, request_stop);
    }
    handle(SIGPIPE, SIG_IGN);
}

StopSignals::~StopSignals() {
    for (; !previous_.empty(); previous_.pop_back()) {
        sigaction(previous_.back().first, &previous_.back().second, nullptr);
    }
}

void StopSignals::forbid_suspending() {
    handle(SIGTSTP, SIG_IGN);
}

const std::atomic<bool>& StopSignals::requested() noexcept {
    return stop_flag();
}

void StopSignals::handle(int number, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    auto& previous = previous_.emplace_back(number, action).second;
    sigaction(number, &action, &previous);
}

} // namespace driveloop
