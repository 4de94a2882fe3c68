#pragma once

#include "io/packet/packet_checksum.h"
#include "io/text/problems.h"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr std::size_t greatest_packet_size = 1024;

enum class PacketDirection : std::uint8_t { sent, received };

/// How a number is written. `decimal` and `hex` are ASCII digits, padded with zeros to the field's size.
enum class NumberType : std::uint8_t { unsigned_whole, signed_whole, floating, decimal, hex };

enum class FieldRole : std::uint8_t {
    constant, ///< `bytes`, which a received packet must match
    padding,  ///< zeros, which a received packet need not have
    signal,
    bits, ///< a switch in each bit
    counter,
    checksum,
};

struct PacketField {
    std::string name;
    FieldRole role = FieldRole::padding;
    std::size_t start = 0; ///< bytes from the packet's first
    std::size_t size = 1;  ///< bytes
    NumberType type = NumberType::unsigned_whole;
    bool big_endian = false;

    std::vector<std::uint8_t> bytes;
    /// One for a signal; for bits, one each from the lowest, and empty for a bit that is not used.
    std::vector<std::string> signals;
    /// The number in the packet is (the signal in `unit`) × scale + offset, kept within low and high.
    std::string unit; ///< empty for SI
    double scale = 1;
    double offset = 0;
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    std::uint64_t counter_values = 0; ///< it counts from 0 to one less
    PacketChecksum checksum = PacketChecksum::sum8;
    std::size_t covers_from = 0; ///< a checksum covers the bytes from here up to its own
    Origin origin;
};

/// A packet of fixed length, as the user laid it out.
struct PacketLayout {
    std::vector<PacketField> fields; ///< in order, with no gaps
    Origin origin;

    [[nodiscard]] std::size_t size() const noexcept {
        return fields.empty() ? 0 : fields.back().start + fields.back().size;
    }
    /// Whether a packet can be found in a stream of bytes: it has a constant or a checksum.
    [[nodiscard]] bool can_be_framed() const noexcept;
    /// Whether a field carries the signal.
    [[nodiscard]] bool carries(std::string_view signal) const noexcept;
};

} // namespace driveloop
