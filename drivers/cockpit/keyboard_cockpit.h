#pragma once

#include "drivers/cockpit/key_controls.h"
#include "io/text/problems.h"
#include "rt_core/loop/ring.h"

#include <atomic>
#include <memory>
#include <string>
#include <thread>

namespace driveloop {

/// Drives from a terminal's keyboard. It needs no display, prints nothing, and leaves Ctrl-C working.
class KeyboardCockpit final : public Port {
public:
    /// Whether the file descriptor is a terminal that this process may read now.
    static bool available(int terminal = 0);

    /// Takes the terminal out of line mode until it is destroyed. Throws BadInput, at `origin`, without one.
    KeyboardCockpit(const SignalTable& table, KeyboardRole role, const Origin& origin = {}, int terminal = 0);
    ~KeyboardCockpit() override;

    void read(Tick& tick) noexcept override;
    /// After the quit key, or when the terminal has gone.
    [[nodiscard]] bool finished() const noexcept override { return finished_.load(); }

    /// The keys, in lines of at most 78 columns, with no newline at the end.
    [[nodiscard]] std::string help() const;

private:
    class KeyMode;

    void listen(int terminal, const std::stop_token& stop);

    KeyboardRole role_;
    KeyControls controls_;
    Ring<Key> keys_{256}; ///< keys beyond that are lost
    std::atomic<bool> finished_{false};
    std::unique_ptr<KeyMode> mode_;
    std::jthread thread_;
};

} // namespace driveloop
