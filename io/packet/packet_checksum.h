#pragma once

#include <cstdint>
#include <span>

namespace driveloop {

/// In the order of the rig's words for them. The CRCs have their names in the CRC RevEng catalogue.
enum class PacketChecksum : std::uint8_t {
    sum8,
    negated_sum8,
    xor8,
    sum16,
    fletcher16,
    crc8_smbus,
    crc8_maxim,
    crc8_sae_j1850,
    crc16_modbus,
    crc16_xmodem,
    crc16_ccitt_false,
    crc32,
};

/// In bytes.
std::size_t checksum_size(PacketChecksum checksum) noexcept;
std::uint32_t checksum_of(PacketChecksum checksum, std::span<const std::uint8_t> bytes) noexcept;

} // namespace driveloop
