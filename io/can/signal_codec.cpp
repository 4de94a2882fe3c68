#include "io/can/signal_codec.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace driveloop {
namespace {

/// A big-endian field is one run of bits if each byte is counted from its top. This is where it begins.
constexpr unsigned first_position(const BitField& field) noexcept {
    return field.big_endian ? field.start ^ 7U : field.start;
}

/// Calls `piece(byte, lowest bit in that byte, lowest bit in the value, bits)` for each byte of the field.
void for_each_piece(const BitField& field, const auto& piece) noexcept {
    for (unsigned done = 0; done < field.length;) {
        const unsigned position = first_position(field) + done;
        const unsigned bits = std::min(8 - (position % 8), field.length - done);
        if (field.big_endian) {
            piece(position / 8, 8 - (position % 8) - bits, field.length - done - bits, bits);
        } else {
            piece(position / 8, position % 8, done, bits);
        }
        done += bits;
    }
}

bool has_reserved_values(const CanSignal& signal) noexcept {
    return signal.j1939 && signal.type == RawType::unsigned_whole && signal.field.length > 1;
}

/// 0xFA and then ones; of a field shorter than a byte, all but the last two values.
std::uint64_t greatest_valid_j1939(unsigned length) noexcept {
    return length < 8 ? all_ones(length) - 2 : (std::uint64_t{0xFB} << (length - 8)) - 1;
}

/// Whether the stated range takes in a short field's last two values, as that of a command's mode does.
bool uses_all_values(const CanSignal& signal) noexcept {
    return signal.field.length < 8 && signal.high >= decode_signal(signal, all_ones(signal.field.length));
}

EncodedSignal encode_float(const CanSignal& signal, double value) noexcept {
    const double held = signal.low < signal.high ? std::clamp(value, signal.low, signal.high) : value;
    const double raw = (held - signal.offset) / signal.scale;
    if (signal.type == RawType::float64) {
        return {std::bit_cast<std::uint64_t>(raw), held != value};
    }
    constexpr double largest = std::numeric_limits<float>::max();
    return {std::bit_cast<std::uint32_t>(static_cast<float>(std::clamp(raw, -largest, largest))),
            held != value || std::abs(raw) > largest};
}

} // namespace

std::size_t bytes_needed(const BitField& field) noexcept {
    return (std::size_t{first_position(field)} + field.length + 7) / 8;
}

std::uint64_t read_bits(std::span<const std::uint8_t> bytes, const BitField& field) noexcept {
    std::uint64_t value = 0;
    for_each_piece(field, [&](unsigned byte, unsigned in_byte, unsigned in_value, unsigned bits) {
        value |= ((std::uint64_t{bytes[byte]} >> in_byte) & all_ones(bits)) << in_value;
    });
    return value;
}

void write_bits(std::span<std::uint8_t> bytes, const BitField& field, std::uint64_t bits) noexcept {
    for_each_piece(field, [&](unsigned byte, unsigned in_byte, unsigned in_value, unsigned count) {
        const std::uint64_t mask = all_ones(count) << in_byte;
        bytes[byte] =
            static_cast<std::uint8_t>((bytes[byte] & ~mask) | (((bits >> in_value) << in_byte) & mask));
    });
}

bool is_present(const CanMessage& message, const CanSignal& signal,
                std::span<const std::uint8_t> bytes) noexcept {
    if (bytes_needed(signal.field) > bytes.size()) {
        return false;
    }
    if (!signal.multiplexer) {
        return true;
    }
    // The reader of DBC files refuses multiplexers that select one another, so this ends.
    const CanSignal& multiplexer = message.signals[*signal.multiplexer];
    if (!is_present(message, multiplexer, bytes)) {
        return false;
    }
    const std::uint64_t page = read_bits(bytes, multiplexer.field);
    return std::ranges::any_of(signal.selected_by, [&](const CanSignal::RawRange& range) {
        return range.first <= page && page <= range.last;
    });
}

std::int64_t raw_value(const CanSignal& signal, std::uint64_t bits) noexcept {
    const unsigned spare = signal.type == RawType::signed_whole ? 64 - signal.field.length : 0;
    return static_cast<std::int64_t>(bits << spare) >> spare;
}

double decode_signal(const CanSignal& signal, std::uint64_t bits) noexcept {
    auto raw = static_cast<double>(bits);
    if (signal.type == RawType::signed_whole) {
        raw = static_cast<double>(raw_value(signal, bits));
    } else if (signal.type == RawType::float32) {
        raw = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    } else if (signal.type == RawType::float64) {
        raw = std::bit_cast<double>(bits);
    }
    return (raw * signal.scale) + signal.offset;
}

bool is_available(const CanSignal& signal, std::uint64_t bits) noexcept {
    return !has_reserved_values(signal) || bits <= greatest_valid_j1939(signal.field.length) ||
           uses_all_values(signal);
}

EncodedSignal encode_signal(const CanSignal& signal, double value) noexcept {
    if (signal.type == RawType::float32 || signal.type == RawType::float64) {
        return encode_float(signal, value);
    }
    const unsigned length = signal.field.length;
    const bool is_signed = signal.type == RawType::signed_whole;
    const auto raw_of = [&](double physical) {
        return std::round((physical - signal.offset) / signal.scale);
    };
    const double wanted = raw_of(value);
    double raw = std::isnan(wanted) ? 0 : wanted;
    if (signal.low < signal.high) {
        const auto [least, most] = std::minmax({raw_of(signal.low), raw_of(signal.high)});
        raw = std::clamp(raw, least, most);
    }
    std::uint64_t greatest = all_ones(is_signed ? length - 1 : length);
    if (has_reserved_values(signal) && (!uses_all_values(signal) || wanted > static_cast<double>(greatest))) {
        greatest = greatest_valid_j1939(length);
    }
    raw = std::clamp(raw, is_signed ? -static_cast<double>(greatest + 1) : 0, static_cast<double>(greatest));
    // Past 53 bits, `greatest` rounds up as a double.
    const std::uint64_t bits = raw == static_cast<double>(greatest) ? greatest
                               : is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(raw))
                                           : static_cast<std::uint64_t>(raw);
    return {bits & all_ones(length), raw != wanted};
}

CanFrame frame_of(const CanMessage& message) noexcept {
    return {.id = message.id,
            .extended = message.extended,
            .fd = message.fd,
            .bit_rate_switch = message.bit_rate_switch,
            .size = fd_sizes[length_code(message.size)]};
}

} // namespace driveloop
