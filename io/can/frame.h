#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace driveloop {

inline constexpr std::uint32_t greatest_standard_id = 0x7FF;
inline constexpr std::uint32_t greatest_extended_id = 0x1FFF'FFFF;
inline constexpr std::size_t classic_frame_bytes = 8;
inline constexpr std::size_t fd_frame_bytes = 64;

/// A classic or FD frame. Bytes past `size` are zero.
struct CanFrame {
    std::uint32_t id = 0;  ///< without flags
    bool extended = false; ///< the identifier has 29 bits, and not 11
    bool remote = false;   ///< it asks for `size` bytes and carries none
    bool fd = false;
    bool bit_rate_switch = false;
    std::uint8_t size = 0;
    std::array<std::uint8_t, fd_frame_bytes> data{};

    [[nodiscard]] std::span<std::uint8_t> bytes() noexcept { return {data.data(), remote ? 0U : size}; }
    [[nodiscard]] std::span<const std::uint8_t> bytes() const noexcept {
        return {data.data(), remote ? 0U : size};
    }
    bool operator==(const CanFrame&) const = default;
};

/// A frame on one of a run's buses, on the plant's clock.
struct BusFrame {
    std::uint64_t tick = 0; ///< in which it was sent or taken in
    std::uint8_t bus = 0;   ///< its place in the rig's list of buses
    bool sent = false;      ///< by the bench; otherwise received
    CanFrame frame;
};

/// The bytes that each data length code of an FD frame stands for.
inline constexpr std::array<std::uint8_t, 16> fd_sizes{0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 20, 24, 32, 48, 64};

/// The least data length code that holds `size` bytes.
constexpr std::uint8_t length_code(std::size_t size) noexcept {
    std::uint8_t code = 0;
    while (code < 15 && fd_sizes[code] < size) {
        ++code;
    }
    return code;
}

/// Whether a bus could carry it.
constexpr bool is_valid(const CanFrame& frame) noexcept {
    return frame.id <= (frame.extended ? greatest_extended_id : greatest_standard_id) &&
           (frame.fd ? !frame.remote && fd_sizes[length_code(frame.size)] == frame.size
                     : frame.size <= classic_frame_bytes);
}

// SocketCAN, cannelloni, DBC files and recordings all keep these flags above the identifier.
inline constexpr std::uint32_t extended_id_flag = 0x8000'0000;
inline constexpr std::uint32_t remote_id_flag = 0x4000'0000;
inline constexpr std::uint32_t error_id_flag = 0x2000'0000;

constexpr std::uint32_t flagged_id(const CanFrame& frame) noexcept {
    return frame.id | (frame.extended ? extended_id_flag : 0) | (frame.remote ? remote_id_flag : 0);
}

constexpr CanFrame frame_with_flagged_id(std::uint32_t id) noexcept {
    return {.id = id & greatest_extended_id,
            .extended = (id & extended_id_flag) != 0,
            .remote = (id & remote_id_flag) != 0};
}

} // namespace driveloop
