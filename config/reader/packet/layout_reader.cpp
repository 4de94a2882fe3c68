#include "config/reader/packet/layout_reader.h"

#include "io/packet/packet_number.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace driveloop {
namespace {

struct NamedType {
    const char* word;
    NumberType type;
    std::size_t size; ///< 0 if `digits` gives it
};

using enum NumberType;
constexpr auto named_types = std::to_array<NamedType>({{"u8", unsigned_whole, 1},
                                                       {"u16", unsigned_whole, 2},
                                                       {"u24", unsigned_whole, 3},
                                                       {"u32", unsigned_whole, 4},
                                                       {"i8", signed_whole, 1},
                                                       {"i16", signed_whole, 2},
                                                       {"i24", signed_whole, 3},
                                                       {"i32", signed_whole, 4},
                                                       {"f32", floating, 4},
                                                       {"f64", floating, 8},
                                                       {"decimal", decimal, 0},
                                                       {"hex", hex, 0}});

bool read_big_endian(const Section& table, bool fallback) {
    return table.choice("byte_order", {"little", "big"}, fallback ? 1 : 0) == 1;
}

void read_type(const Section& table, PacketField& field) {
    std::vector<std::string> words;
    std::ranges::transform(named_types, std::back_inserter(words), &NamedType::word);
    const NamedType& named = named_types.at(table.choice("type", words));
    field.type = named.type;
    field.size = named.size > 0 ? named.size : static_cast<std::size_t>(table.whole("digits", {1, 10}));
    field.big_endian = read_big_endian(table, field.big_endian);
}

/// For a counter or bits. Gives how many values it can take.
double read_unsigned_type(const Section& table, PacketField& field) {
    read_type(table, field);
    if (field.type == signed_whole || field.type == floating) {
        table.refuse("type", "a counter or a field of bits has no sign or fraction",
                     "Choose u8, u16, u24, u32, decimal or hex.");
        field.type = unsigned_whole;
        field.size = 4;
    }
    field.low = 0;
    return number_range(field).second + 1;
}

std::vector<std::uint8_t> read_bytes(const Section& table) {
    const std::string text = table.text("bytes");
    const std::string pairs = replaced(replaced(replaced(text, "0x", ""), ",", ""), " ", "");
    std::vector<std::uint8_t> bytes(pairs.size() / 2);
    bool sound = pairs.size() % 2 == 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const char* const pair = &pairs[2 * index];
        sound = sound && std::from_chars(pair, pair + 2, bytes[index], 16).ptr == pair + 2;
    }
    if (!sound) {
        table.refuse("bytes", in_quotes(text) + " is not a list of bytes",
                     R"(Write each as two hexadecimal digits, as "AA 05".)");
    }
    return bytes;
}

void read_constant(const Section& table, PacketField& field) {
    field.role = FieldRole::constant;
    const std::size_t problems = table.problem_count();
    if (table.has("value")) {
        read_type(table, field);
        const double value = table.value("value", Quantity::number);
        const auto [least, greatest] = number_range(field);
        field.bytes.resize(field.size);
        if (value < least || value > greatest || (field.type != floating && value != std::round(value))) {
            table.refuse("value", fmt::format("this type cannot hold {}", value),
                         fmt::format("Give a whole number from {} to {}, or another type.", least, greatest));
        } else {
            write_number(field, value, field.bytes);
        }
    } else if (table.has("text")) {
        const std::string text = table.text("text");
        field.bytes.assign(text.begin(), text.end());
    } else {
        field.bytes = read_bytes(table);
    }
    field.size = field.bytes.size();
    if (field.size == 0 && table.problem_count() == problems) {
        table.refuse("", "the constant is empty", "Give at least one byte, or remove the field.");
    }
}

void read_signal(const Section& table, PacketField& field) {
    field.role = FieldRole::signal;
    const std::size_t problems = table.problem_count();
    read_type(table, field);
    field.signals = {table.text("signal")};
    field.unit = table.text_or("unit", "");
    field.scale = table.value_or("scale", 1, Quantity::number);
    field.offset = table.value_or("offset", 0, Quantity::number);
    const auto [least, greatest] = number_range(field);
    // A receiver of digits that has not asked for a minus sign would misread one.
    field.low = table.value_or("min", field.type == decimal ? 0 : least, Quantity::number, {least, greatest});
    field.high = table.value_or("max", greatest, Quantity::number, {least, greatest});
    if (table.problem_count() != problems) {
        return;
    }
    if (field.signals.front().empty()) {
        table.refuse("signal", "the signal has no name", "`driveloop signals` lists them.");
    } else if (field.scale == 0) {
        table.refuse("scale", "a scale of 0 leaves nothing of the signal", "Give another scale, or a value.");
    } else if (field.low >= field.high) {
        table.refuse(table.has("max") ? "max" : "min", "max is not above min",
                     "Both are numbers as the packet holds them. A negative scale turns a signal round.");
    }
}

void read_bits(const Section& table, PacketField& field) {
    field.role = FieldRole::bits;
    const double room = std::floor(std::log2(read_unsigned_type(table, field)));
    field.signals = table.texts("bits");
    if (static_cast<double>(field.signals.size()) > room) {
        table.refuse("bits",
                     fmt::format("there are {} bits, but the type has {}", field.signals.size(), room),
                     "Choose a wider type, or use two fields.");
        field.signals.clear();
    }
}

void read_counter(const Section& table, PacketField& field, const PacketLayout& before) {
    field.role = FieldRole::counter;
    const double room = read_unsigned_type(table, field);
    const double values = table.value_or("modulo", room, Quantity::number, {2, room});
    field.counter_values = static_cast<std::uint64_t>(std::max(values, 2.0));
    field.high = static_cast<double>(field.counter_values - 1);
    if (values != std::round(values)) {
        table.refuse("modulo", "a counter has a whole number of values", "Give one more than its greatest.");
    }
    if (!table.flag_or("counter", true) ||
        std::ranges::count(before.fields, FieldRole::counter, &PacketField::role) > 0) {
        table.refuse("counter", "a packet has one counter at most, marked counter = true",
                     "For bytes that do not count, write padding = 1, say.");
    }
}

void read_checksum(const Section& table, PacketField& field, const PacketLayout& before) {
    field.role = FieldRole::checksum;
    field.checksum = static_cast<PacketChecksum>(table.choice(
        "checksum", {"sum8", "negated_sum8", "xor8", "sum16", "fletcher16", "crc8_smbus", "crc8_maxim",
                     "crc8_sae_j1850", "crc16_modbus", "crc16_xmodem", "crc16_ccitt_false", "crc32"}));
    const bool as_text = table.choice("type", {"binary", "hex"}, 0) == 1;
    field.type = as_text ? hex : unsigned_whole;
    field.size = checksum_size(field.checksum) * (as_text ? 2 : 1);
    field.big_endian = read_big_endian(table, field.big_endian);

    const std::string from = table.text_or("from", before.fields.empty() ? "" : before.fields.front().name);
    const auto first = std::ranges::find(before.fields, from, &PacketField::name);
    if (first != before.fields.end()) {
        field.covers_from = first->start;
    } else {
        table.refuse("from",
                     from.empty() ? "the checksum covers nothing"
                                  : "no field before it is called " + in_quotes(from),
                     "A checksum covers the fields from the one that from names up to itself.");
    }
}

PacketField read_field(const Section& table, PacketField field, const PacketLayout& before) {
    if (table.has("signal")) {
        read_signal(table, field);
    } else if (table.has("bits")) {
        read_bits(table, field);
    } else if (table.has("counter")) {
        read_counter(table, field, before);
    } else if (table.has("checksum")) {
        read_checksum(table, field, before);
    } else if (table.has("bytes") || table.has("text") || table.has("value")) {
        read_constant(table, field);
    } else if (table.has("padding")) {
        field.size = static_cast<std::size_t>(table.whole("padding", {1, greatest_packet_size}));
    } else {
        static_cast<void>(table.text_or("type", "")); // it is not what is wrong
        table.refuse("", "the field " + in_quotes(field.name) + " holds nothing",
                     "Give it one of: signal, bits, counter, checksum, bytes, text, value, padding.");
    }
    field.start = before.size();
    return field;
}

void refuse_rivals(const Section& fields, const PacketLayout& before, const PacketField& field) {
    for (const std::string& signal : field.signals) {
        if (!signal.empty() && (before.carries(signal) || std::ranges::count(field.signals, signal) > 1)) {
            fields.refuse(field.name, "the packet sets " + in_quotes(signal) + " twice",
                          "Keep one of the two.");
            return;
        }
    }
}

} // namespace

PacketLayout read_packet_layout(const Section& packet, PacketDirection direction) {
    const bool big_endian = read_big_endian(packet, false);
    const Section fields = packet.section("fields");
    PacketLayout layout{.origin = packet.origin("fields")};
    for (const std::string& name : fields.keys()) {
        PacketField field =
            read_field(fields.section(name),
                       {.name = name, .big_endian = big_endian, .origin = fields.origin(name)}, layout);
        if (direction == PacketDirection::received) {
            refuse_rivals(fields, layout, field);
        }
        layout.fields.push_back(std::move(field));
    }
    if (layout.fields.empty()) {
        packet.refuse("fields", "the packet has no fields",
                      R"(List them in order, as fields.speed = { type = "f32", signal = "body.speed" }.)");
    } else if (layout.size() > greatest_packet_size) {
        packet.refuse("fields", fmt::format("the packet is {} bytes long", layout.size()),
                      fmt::format("Keep it to {}, or make two.", greatest_packet_size));
    }
    return layout;
}

} // namespace driveloop
