#pragma once

#include <atomic>
#include <csignal>
#include <utility>
#include <vector>

namespace driveloop {

/// While it lives, the signals that would end the process ask for an orderly stop instead, however often
/// they come, and a closed pipe ends nothing. Only one may live at a time.
class StopSignals {
public:
    StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    StopSignals(StopSignals&&) = delete;
    StopSignals& operator=(StopSignals&&) = delete;
    ~StopSignals();

    /// Ignores Ctrl-Z too, which would leave hardware holding its last command.
    void forbid_suspending();

    [[nodiscard]] static const std::atomic<bool>& requested() noexcept;

private:
    void handle(int number, void (*handler)(int));

    std::vector<std::pair<int, struct sigaction>> previous_;
};

} // namespace driveloop
