#pragma once

#include "rt_core/signals/port.h"

#include <sys/types.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace driveloop {

/// This program, run again with other arguments. As a port it ends the run if it ends, so that a run never
/// waits for a peer that has died.
class SecondProcess final : public Port {
public:
    /// Throws std::system_error if it cannot be started.
    explicit SecondProcess(std::vector<std::string> arguments);
    ~SecondProcess() override;

    [[nodiscard]] bool finished() const noexcept override { return ended_; }

    /// Asks it to stop if it has not, and waits. Gives what it printed if it failed, and nothing otherwise.
    std::string close();

private:
    void collect_output(int pipe);

    pid_t id_ = 0;
    std::string output_;
    std::atomic<bool> ended_{false};
    std::thread reader_;
};

} // namespace driveloop
