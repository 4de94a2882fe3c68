#include "io/can/protection.h"

#include "io/can/signal_codec.h"

#include <algorithm>

namespace driveloop {
namespace {

using ByteSpan = std::span<const std::uint8_t>;

/// Profile 1's nibble mode sends bits 8 to 11 of the data identifier here.
constexpr BitField data_id_nibble{12, 4};

bool sends_nibble(const Protection& protection) noexcept {
    return (protection.scheme == Checksum::e2e_1 || protection.scheme == Checksum::e2e_11) &&
           protection.data_id_mode == DataIdMode::nibble;
}

std::uint8_t low_byte(unsigned value) noexcept {
    return static_cast<std::uint8_t>(value);
}

/// Every byte that holds no part of the checksum.
void for_each_covered(const Protection& protection, ByteSpan bytes, const auto& action) noexcept {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (i < protection.checksum.start / 8 || i >= bytes_needed(protection.checksum)) {
            action(bytes[i]);
        }
    }
}

Crc with_data(Crc crc, const Protection& protection, ByteSpan bytes) noexcept {
    for_each_covered(protection, bytes, [&](std::uint8_t byte) { crc.feed(byte); });
    return crc;
}

unsigned profile_1(const Protection& protection, ByteSpan bytes, unsigned counter) noexcept {
    const DataIdMode mode = protection.data_id_mode;
    const std::uint8_t high = low_byte(protection.data_id >> 8U);
    Crc crc = crc_e2e_1;
    crc.feed(mode == DataIdMode::alternating && counter % 2 == 1 ? high : low_byte(protection.data_id));
    if (mode == DataIdMode::both || mode == DataIdMode::nibble) {
        crc.feed(mode == DataIdMode::both ? high : 0);
    }
    return with_data(crc, protection, bytes).result();
}

/// The sum of a number's digits, each of `bits` bits.
unsigned digit_sum(std::uint32_t number, unsigned bits) noexcept {
    unsigned sum = 0;
    for (; number != 0; number >>= bits) {
        sum += number & ((1U << bits) - 1);
    }
    return sum;
}

unsigned honda(const Protection& protection, std::uint32_t id, ByteSpan bytes) noexcept {
    unsigned sum = digit_sum(id, 4) - static_cast<unsigned>(read_bits(bytes, protection.checksum));
    for (const std::uint8_t byte : bytes) {
        sum += digit_sum(byte, 4);
    }
    return (8 - sum + (id > greatest_standard_id ? 3 : 0)) % 16;
}

unsigned checksum_of(const Protection& protection, std::uint32_t id, ByteSpan bytes) noexcept {
    const auto counter = static_cast<unsigned>(read_bits(bytes, protection.counter));
    unsigned sum = digit_sum(id, 8);
    for_each_covered(protection, bytes, [&](std::uint8_t byte) { sum += byte; });
    switch (protection.scheme) {
    case Checksum::none:
        break;
    case Checksum::sae_j1850:
        return with_data(crc_sae_j1850, protection, bytes).result();
    case Checksum::autosar_8h2f:
        return with_data(crc_8h2f, protection, bytes).result();
    case Checksum::ccitt_false:
        return with_data(crc_ccitt_false, protection, bytes).result();
    case Checksum::e2e_1:
    case Checksum::e2e_11:
        return profile_1(protection, bytes, counter);
    case Checksum::e2e_2: {
        Crc crc = with_data(crc_8h2f, protection, bytes);
        crc.feed(protection.data_ids[counter % 16]);
        return crc.result();
    }
    case Checksum::e2e_5: {
        Crc crc = with_data(crc_ccitt_false, protection, bytes);
        crc.feed(low_byte(protection.data_id));
        crc.feed(low_byte(protection.data_id >> 8U));
        return crc.result();
    }
    case Checksum::toyota:
        return (sum + static_cast<unsigned>(bytes.size())) % 256;
    case Checksum::honda:
        return honda(protection, id, bytes);
    case Checksum::xbr:
        sum += counter;
        return (sum + (sum / 16)) % 16;
    case Checksum::tsc1:
        sum += counter;
        return (sum + (sum / 8) + ((sum / 64) % 4)) % 8;
    }
    return 0;
}

} // namespace

void Crc::feed(std::uint8_t byte) noexcept {
    remainder ^= unsigned{byte} << (width - 8);
    for (int bit = 0; bit < 8; ++bit) {
        const bool top = (remainder >> (width - 1)) != 0;
        remainder = ((remainder << 1U) ^ (top ? polynomial : 0)) & ((1U << width) - 1);
    }
}

Protection Protection::usual(Checksum scheme, std::size_t size) noexcept {
    const auto last_byte = static_cast<unsigned>(8 * (std::max<std::size_t>(size, 1) - 1));
    switch (scheme) {
    case Checksum::none:
        break;
    case Checksum::sae_j1850:
    case Checksum::autosar_8h2f:
        return {scheme, {0, 8}};
    case Checksum::ccitt_false:
        return {scheme, {0, 16}};
    case Checksum::e2e_1:
    case Checksum::e2e_11:
        return {scheme, {0, 8}, {8, 4}, 15};
    case Checksum::e2e_2:
        return {scheme, {0, 8}, {8, 4}, 16};
    case Checksum::e2e_5:
        return {scheme, {0, 16}, {16, 8}, 256};
    case Checksum::toyota:
        return {scheme, {last_byte, 8}};
    case Checksum::honda:
        return {scheme, {last_byte, 4}, {last_byte + 4, 2}, 4};
    case Checksum::xbr:
        return {scheme, {60, 4}, {56, 4}, 16};
    case Checksum::tsc1:
        return {scheme, {60, 4}, {56, 4}, 8};
    }
    return {};
}

std::size_t Protection::least_size() const noexcept {
    return std::max({bytes_needed(checksum), bytes_needed(counter),
                     sends_nibble(*this) ? bytes_needed(data_id_nibble) : 0});
}

void Protection::seal(std::uint32_t id, std::span<std::uint8_t> bytes, std::uint64_t count) const noexcept {
    if (counter.length > 0) {
        write_bits(bytes, counter, count % counter_values);
    }
    if (sends_nibble(*this)) {
        write_bits(bytes, data_id_nibble, data_id >> 8U);
    }
    if (scheme != Checksum::none) {
        write_bits(bytes, checksum, checksum_of(*this, id, bytes));
    }
}

bool Protection::checksum_holds(std::uint32_t id, std::span<const std::uint8_t> bytes) const noexcept {
    return scheme == Checksum::none ||
           (read_bits(bytes, checksum) == checksum_of(*this, id, bytes) &&
            (!sends_nibble(*this) || read_bits(bytes, data_id_nibble) == ((data_id >> 8U) & 15U)));
}

std::uint64_t CounterWatch::advance(const Protection& protection,
                                    std::span<const std::uint8_t> bytes) noexcept {
    const std::uint64_t values = protection.counter_values;
    const std::uint64_t counter = read_bits(bytes, protection.counter);
    if (protection.counter.length == 0 || counter >= values) {
        return protection.counter.length == 0 ? 1 : 0;
    }
    const std::uint64_t moved = last_ ? (counter + values - *last_) % values : 1;
    last_ = counter;
    return moved;
}

} // namespace driveloop
