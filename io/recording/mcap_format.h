#pragma once

// The MCAP container, major version 0: https://mcap.dev/spec

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace driveloop {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline constexpr std::array<std::uint8_t, 8> mcap_magic{0x89, 'M', 'C', 'A', 'P', '0', '\r', '\n'};

enum class McapOpcode : std::uint8_t {
    header = 0x01,
    footer = 0x02,
    schema = 0x03,
    channel = 0x04,
    message = 0x05,
    chunk = 0x06,
    message_index = 0x07,
    chunk_index = 0x08,
    statistics = 0x0B,
    summary_offset = 0x0E,
    data_end = 0x0F,
};

/// Continues the CRC-32 `so_far` over more bytes.
std::uint32_t mcap_crc(ByteView bytes, std::uint32_t so_far = 0);

} // namespace driveloop
