#pragma once

#include "io/can/bus_counts.h"
#include "io/can/tie.h"
#include "rt_core/signals/port.h"

#include <span>
#include <vector>

namespace driveloop {

/// Checks a message's checksum and counter, and counts what it finds. Gives false if it is to be refused.
bool is_sound(const Protection& protection, CounterWatch& counter, std::uint32_t id,
              std::span<const std::uint8_t> bytes, BusCounts& counts) noexcept;

/// A message that sets inputs of the plant. Only its constructor allocates.
class Incoming {
public:
    /// The settings must outlive it. It adds what is wrong with the ties to `problems`.
    Incoming(const ReceivedMessage& settings, const BusSettings& bus, const BusPlant& plant,
             Problems& problems);

    [[nodiscard]] const ReceivedMessage& settings() const noexcept { return *settings_; }

    void take(std::uint32_t id, std::span<const std::uint8_t> bytes, Tick& tick, BusCounts& counts) noexcept;
    /// After the tick's frames. Gives true if the message has just fallen silent, and its inputs back.
    bool check_age(Tick& tick) noexcept;

    [[nodiscard]] bool is_silent() const noexcept { return silent_; }
    /// When it was last accepted, in s.
    [[nodiscard]] std::optional<double> last_heard() const noexcept { return last_heard_; }

private:
    const ReceivedMessage* settings_;
    const SignalTable* table_;
    double first_timeout_;
    SignalId age_;
    std::size_t least_size_;
    std::vector<Tie> ties_;
    CounterWatch counter_;
    std::optional<double> last_heard_;
    bool silent_ = false;
};

} // namespace driveloop
