#pragma once

#include "io/can/database.h"

#include <cstdint>
#include <span>

// Signals into the bytes of a message and back. Nothing here allocates.

namespace driveloop {

constexpr std::uint64_t all_ones(unsigned bits) noexcept {
    return bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
}

/// How long a message must be to hold the field. The two functions after it need one as long.
std::size_t bytes_needed(const BitField& field) noexcept;
std::uint64_t read_bits(std::span<const std::uint8_t> bytes, const BitField& field) noexcept;
void write_bits(std::span<std::uint8_t> bytes, const BitField& field, std::uint64_t bits) noexcept;

/// Whether these bytes hold the signal: they are long enough, and its multiplexers select it.
bool is_present(const CanMessage& message, const CanSignal& signal,
                std::span<const std::uint8_t> bytes) noexcept;

/// The bits as a whole number, with the sign of a signed signal.
std::int64_t raw_value(const CanSignal& signal, std::uint64_t bits) noexcept;
double decode_signal(const CanSignal& signal, std::uint64_t bits) noexcept;
/// False for J1939's "error", "not available" and reserved values.
bool is_available(const CanSignal& signal, std::uint64_t bits) noexcept;

struct EncodedSignal {
    std::uint64_t bits = 0;
    bool saturated = false;
};

/// The nearest value that both the stated range and the bits allow.
EncodedSignal encode_signal(const CanSignal& signal, double value) noexcept;

/// An empty frame of the message, as long as a bus needs it to be.
CanFrame frame_of(const CanMessage& message) noexcept;

} // namespace driveloop
