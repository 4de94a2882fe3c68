#include "io/packet/packet_checksum.h"

#include "io/can/protection.h"

#include <functional>
#include <numeric>

namespace driveloop {
namespace {

std::uint32_t sum(std::span<const std::uint8_t> bytes) noexcept {
    return std::accumulate(bytes.begin(), bytes.end(), 0U);
}

std::uint32_t fletcher16(std::span<const std::uint8_t> bytes) noexcept {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    for (const std::uint8_t byte : bytes) {
        first = (first + byte) % 255;
        second = (second + first) % 255;
    }
    return (second << 8U) | first;
}

std::uint32_t plain_crc(Crc crc, std::span<const std::uint8_t> bytes) noexcept {
    for (const std::uint8_t byte : bytes) {
        crc.feed(byte);
    }
    return crc.result();
}

/// It takes each byte's lowest bit first, so the polynomial is written backwards.
std::uint32_t reflected_crc(std::uint32_t polynomial, std::uint32_t remainder,
                            std::span<const std::uint8_t> bytes) noexcept {
    for (const std::uint8_t byte : bytes) {
        remainder ^= byte;
        for (int bit = 0; bit < 8; ++bit) {
            remainder = (remainder >> 1U) ^ ((remainder & 1U) != 0 ? polynomial : 0);
        }
    }
    return remainder;
}

} // namespace

std::size_t checksum_size(PacketChecksum checksum) noexcept {
    using enum PacketChecksum;
    switch (checksum) {
    case crc32:
        return 4;
    case sum16:
    case fletcher16:
    case crc16_modbus:
    case crc16_xmodem:
    case crc16_ccitt_false:
        return 2;
    default:
        return 1;
    }
}

std::uint32_t checksum_of(PacketChecksum checksum, std::span<const std::uint8_t> bytes) noexcept {
    switch (checksum) {
    case PacketChecksum::sum8:
        return sum(bytes) & 0xFFU;
    case PacketChecksum::negated_sum8:
        return (0U - sum(bytes)) & 0xFFU;
    case PacketChecksum::xor8:
        return std::accumulate(bytes.begin(), bytes.end(), 0U, std::bit_xor<>());
    case PacketChecksum::sum16:
        return sum(bytes) & 0xFFFFU;
    case PacketChecksum::fletcher16:
        return fletcher16(bytes);
    case PacketChecksum::crc8_smbus:
        return plain_crc({8, 0x07, 0, 0}, bytes);
    case PacketChecksum::crc8_maxim:
        return reflected_crc(0x8C, 0, bytes);
    case PacketChecksum::crc8_sae_j1850:
        return plain_crc(crc_sae_j1850, bytes);
    case PacketChecksum::crc16_modbus:
        return reflected_crc(0xA001, 0xFFFF, bytes);
    case PacketChecksum::crc16_xmodem:
        return plain_crc({16, 0x1021, 0, 0}, bytes);
    case PacketChecksum::crc16_ccitt_false:
        return plain_crc(crc_ccitt_false, bytes);
    case PacketChecksum::crc32:
        return ~reflected_crc(0xEDB88320, 0xFFFFFFFF, bytes);
    }
    return 0;
}

} // namespace driveloop
