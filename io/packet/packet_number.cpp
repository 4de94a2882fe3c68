#include "io/packet/packet_number.h"

#include <bit>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::string_view digits = "0123456789ABCDEF";

bool is_text(NumberType type) noexcept {
    return type == NumberType::decimal || type == NumberType::hex;
}

unsigned base_of(NumberType type) noexcept {
    return type == NumberType::decimal ? 10 : type == NumberType::hex ? 16 : 256;
}

/// Where the digit or byte of this significance lies. Text begins with the most significant.
std::size_t place_of(const PacketField& field, std::size_t significance) noexcept {
    return field.start +
           (field.big_endian || is_text(field.type) ? field.size - 1 - significance : significance);
}

std::optional<double> read_text(const PacketField& field, std::span<const std::uint8_t> packet) noexcept {
    std::span<const std::uint8_t> text = packet.subspan(field.start, field.size);
    // printf pads with spaces unless it is told otherwise.
    while (text.size() > 1 && text.front() == ' ') {
        text = text.subspan(1);
    }
    const bool negative = field.type == NumberType::decimal && text.size() > 1 && text.front() == '-';
    double number = 0;
    for (const std::uint8_t letter : text.subspan(negative ? 1 : 0)) {
        const std::size_t digit = digits.find(static_cast<char>(letter >= 'a' ? letter - 'a' + 'A' : letter));
        if (digit >= base_of(field.type)) {
            return std::nullopt;
        }
        number = number * base_of(field.type) + static_cast<double>(digit);
    }
    return negative ? -number : number;
}

} // namespace

std::pair<double, double> number_range(const PacketField& field) noexcept {
    if (field.type == NumberType::floating) {
        const double greatest =
            field.size == 4 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
        return {-greatest, greatest};
    }
    const double values = std::pow(base_of(field.type), static_cast<double>(field.size));
    if (field.type == NumberType::signed_whole) {
        return {-values / 2, values / 2 - 1};
    }
    return {field.type == NumberType::decimal ? 1 - values / 10 : 0, values - 1};
}

void write_number(const PacketField& field, double number, std::span<std::uint8_t> packet) noexcept {
    std::uint64_t bits = 0;
    bool minus = false;
    if (field.type == NumberType::floating) {
        bits = field.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                               : std::bit_cast<std::uint64_t>(number);
    } else {
        const std::int64_t whole = std::llround(number);
        minus = field.type == NumberType::decimal && whole < 0;
        bits = static_cast<std::uint64_t>(minus ? -whole : whole);
    }
    const unsigned base = base_of(field.type);
    for (std::size_t significance = 0; significance < field.size; ++significance, bits /= base) {
        packet[place_of(field, significance)] = is_text(field.type)
                                                    ? static_cast<std::uint8_t>(digits[bits % base])
                                                    : static_cast<std::uint8_t>(bits);
    }
    if (minus) {
        packet[field.start] = '-';
    }
}

std::optional<double> read_number(const PacketField& field, std::span<const std::uint8_t> packet) noexcept {
    if (is_text(field.type)) {
        return read_text(field, packet);
    }
    std::uint64_t bits = 0;
    for (std::size_t significance = 0; significance < field.size; ++significance) {
        bits |= std::uint64_t{packet[place_of(field, significance)]} << (8 * significance);
    }
    if (field.type == NumberType::floating) {
        return field.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                               : std::bit_cast<double>(bits);
    }
    const auto [least, greatest] = number_range(field);
    const auto number = static_cast<double>(bits);
    return number > greatest ? number + 2 * least : number; // two's complement
}

} // namespace driveloop
