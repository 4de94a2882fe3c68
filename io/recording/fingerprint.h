#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// A tick's fingerprint stands in for its signals, at a sixteenth of their size. The digest tells whether any
// bit of any signal has changed, and the checks tell in which signals. Both are part of the file format.

namespace driveloop {

/// Four bits of one value. They change with any single bit, and with any rounding error under 15 units in the
/// last place; another change is missed one time in 15.
std::uint8_t check_bits(double value) noexcept;

/// With h(i) a 32-bit hash of signal i: the sum of h(i) in the low half and of (i + 1) h(i) in the high half.
std::uint64_t digest(std::span<const double> signals) noexcept;

/// The signals that are known to differ from those of a fingerprint, in rising order.
std::vector<std::size_t> differing_signals(std::span<const double> signals, std::uint64_t recorded_digest,
                                           std::span<const std::uint8_t> recorded_checks);

} // namespace driveloop
