#pragma once

#include "io/can/frame.h"

#include <algorithm>
#include <cstdint>
#include <span>

namespace driveloop {

inline constexpr std::uint8_t j1939_null_address = 254; ///< in a DBC file: any source
inline constexpr std::uint8_t j1939_global_address = 255;
inline constexpr std::size_t j1939_longest_message = 1785; ///< bytes: 255 packets of 7

/// Parameter group numbers.
namespace pgn {
inline constexpr std::uint32_t tsc1 = 0, tc1 = 256, xbr = 1024;
inline constexpr std::uint32_t acknowledgement = 59392, request = 59904, address_claim = 60928;
inline constexpr std::uint32_t transport_data = 60160, transport_control = 60416;
inline constexpr std::uint32_t erc1 = 61440, ebc1 = 61441, etc1 = 61442, eec2 = 61443, eec1 = 61444;
inline constexpr std::uint32_t etc2 = 61445, vdc2 = 61449, vdc1 = 65103, hrw = 65134, ebc2 = 65215;
inline constexpr std::uint32_t dm1 = 65226, ec1 = 65251, ccvs = 65265;
} // namespace pgn

/// The parts of a 29-bit identifier.
struct J1939Id {
    std::uint8_t priority = 6;
    std::uint32_t group = 0;
    std::uint8_t source = 0;
    std::uint8_t destination = j1939_global_address;

    /// Below a format byte of 240, the next byte is a destination and no part of the group's number.
    static constexpr bool is_addressed(std::uint32_t group) noexcept { return ((group >> 8U) & 0xFFU) < 240; }

    static constexpr J1939Id of(std::uint32_t id) noexcept {
        const std::uint32_t middle = (id >> 8U) & 0x3'FFFFU;
        const bool addressed = is_addressed(middle);
        return {static_cast<std::uint8_t>((id >> 26U) & 7U), addressed ? middle & ~0xFFU : middle,
                static_cast<std::uint8_t>(id),
                addressed ? static_cast<std::uint8_t>(middle) : j1939_global_address};
    }

    [[nodiscard]] constexpr std::uint32_t whole() const noexcept {
        return std::uint32_t{priority} << 26U | (is_addressed(group) ? group | destination : group) << 8U |
               source;
    }
};

/// A whole message, however many frames carried it.
struct J1939Message {
    J1939Id id;
    std::span<const std::uint8_t> bytes;
};

/// Eight bytes: those given, and then ones.
inline CanFrame j1939_frame(const J1939Id& id, std::span<const std::uint8_t> bytes) noexcept {
    CanFrame frame{.id = id.whole(), .extended = true, .size = classic_frame_bytes};
    std::ranges::fill(frame.bytes(), 0xFF);
    std::copy_n(bytes.begin(), std::min(bytes.size(), classic_frame_bytes), frame.data.begin());
    return frame;
}

} // namespace driveloop
