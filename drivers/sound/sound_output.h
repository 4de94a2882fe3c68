#pragma once

#include "rt_core/signals/signal_table.h"

#include <memory>
#include <span>
#include <string>

namespace driveloop {

/// Plays the vehicle's sound on the default audio device, from a thread of SDL's.
class SoundOutput {
public:
    /// With no device it plays nothing, and trouble() says why. A sound whose signals the table lacks is left
    /// out. The table is not kept. `volume` is from 0 to 1.
    explicit SoundOutput(const SignalTable& table, double volume = 1);
    SoundOutput(const SoundOutput&) = delete;
    SoundOutput& operator=(const SoundOutput&) = delete;
    ~SoundOutput();

    /// A sentence for the user; empty if it is playing.
    [[nodiscard]] const std::string& trouble() const noexcept { return trouble_; }

    /// Call it from one thread with each frame's signals, indexed by SignalId. It never waits or allocates.
    /// The sound fades out once the calls stop for half a second, as they should during a pause.
    void play(std::span<const double> signals) noexcept;

private:
    struct Device;
    std::unique_ptr<Device> device_;
    std::string trouble_;
};

} // namespace driveloop
