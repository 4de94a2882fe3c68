#include "io/can/cannelloni.h"

#include "io/can/signal_codec.h"

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::uint8_t version = 2;
constexpr std::uint8_t data_operation = 0;
constexpr std::size_t header_bytes = 5;
constexpr std::size_t longest_datagram = 1452; // in 1500 bytes, over IPv6 too
constexpr std::uint8_t fd_flag = 0x80;
constexpr BitField count_field{31, 16, true};
constexpr BitField id_field{7, 32, true};

std::size_t head_bytes(const CanFrame& frame) {
    return frame.fd ? 6 : 5;
}

} // namespace

std::vector<std::uint8_t> pack_cannelloni(std::span<const CanFrame>& frames, std::uint8_t sequence) {
    std::vector<std::uint8_t> bytes{version, data_operation, sequence, 0, 0};
    std::size_t count = 0;
    for (const CanFrame& frame : frames) {
        const std::size_t at = bytes.size();
        const std::size_t size = head_bytes(frame) + frame.bytes().size();
        if (at + size > longest_datagram) {
            break;
        }
        bytes.resize(at + size);
        const auto entry = std::span(bytes).subspan(at);
        write_bits(entry, id_field, flagged_id(frame));
        entry[4] = frame.size | (frame.fd ? fd_flag : 0);
        if (frame.fd) {
            entry[5] = frame.bit_rate_switch ? 1 : 0;
        }
        std::ranges::copy(frame.bytes(), entry.subspan(head_bytes(frame)).begin());
        ++count;
    }
    write_bits(bytes, count_field, count);
    frames = frames.subspan(count);
    return bytes;
}

std::optional<std::uint8_t> unpack_cannelloni(std::span<const std::uint8_t> datagram,
                                              std::vector<CanFrame>& frames) {
    if (datagram.size() < header_bytes || datagram[0] != version || datagram[1] != data_operation) {
        return std::nullopt;
    }
    const std::size_t before = frames.size();
    std::span<const std::uint8_t> rest = datagram.subspan(header_bytes);
    std::uint64_t left = read_bits(datagram, count_field);
    for (; left > 0 && rest.size() >= 5; --left) {
        const auto id = static_cast<std::uint32_t>(read_bits(rest, id_field));
        const bool error = (id & error_id_flag) != 0;
        CanFrame frame = frame_with_flagged_id(error ? 0 : id);
        frame.fd = (rest[4] & fd_flag) != 0;
        frame.size = rest[4] & (fd_flag - 1);
        if (!is_valid(frame) || rest.size() < head_bytes(frame) + frame.bytes().size()) {
            break;
        }
        frame.bit_rate_switch = frame.fd && (rest[5] & 1U) != 0;
        std::ranges::copy(rest.subspan(head_bytes(frame), frame.bytes().size()), frame.data.begin());
        rest = rest.subspan(head_bytes(frame) + frame.bytes().size());
        if (!error) {
            frames.push_back(frame);
        }
    }
    if (left > 0) {
        frames.resize(before);
        return std::nullopt;
    }
    return datagram[2];
}

} // namespace driveloop
