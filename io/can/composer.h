#pragma once

#include "io/can/signal_codec.h"

#include <optional>
#include <span>
#include <vector>

namespace driveloop {

/// Builds the bytes of one message from values of its signals. Only its constructor allocates.
class Composer {
public:
    /// The message must outlive it.
    explicit Composer(const CanMessage& message);

    /// Forgets what was set, so that each signal is at its start value. For J1939 that is "not available".
    void clear() noexcept;
    /// `signal` is a place in the message's list. Gives false if the value had to be saturated.
    bool set(std::size_t signal, double value) noexcept;
    void set_bits(std::size_t signal, std::uint64_t bits) noexcept { bits_[signal] = bits; }

    /// Lays out the signals that the multiplexers select. The bytes last until the next call.
    std::span<std::uint8_t> compose() noexcept;

private:
    const CanMessage* message_;
    std::vector<std::size_t> order_; ///< multiplexers before the signals that they select
    std::vector<std::optional<std::uint64_t>> bits_;
    std::vector<std::uint8_t> bytes_;
};

} // namespace driveloop
