#include "config/reader/document.h"
#include "config/reader/packet/layout_reader.h"
#include "io/packet/packet_codec.h"
#include "rt_core/math/scalar.h"
#include "tests/support/bad_input.h"

#include <gtest/gtest.h>

#include <random>

namespace driveloop {
namespace {

using Octets = std::vector<std::uint8_t>;
using testing::ElementsAre;

Octets text_bytes(std::string_view text) {
    return {text.begin(), text.end()};
}

/// Over the signals a, b and c, which have no unit, then angle and heat.
PacketCodec codec_of(const std::string& fields, const std::string& head = "") {
    SignalTable table;
    for (const auto& [name, unit] :
         {std::pair{"a", "1"}, {"b", "1"}, {"c", "1"}, {"angle", "rad"}, {"heat", "K"}}) {
        table.add_input({.name = name, .unit = unit});
    }
    table.add_output({.name = "speed", .unit = "m/s"});
    const Document document = Document::parse(head + "\n[fields]\n" + fields, "rig.toml", FileKind::rig);
    const PacketLayout layout = read_packet_layout(document.root(), PacketDirection::received);
    document.finish();
    return {layout, table, PacketDirection::received};
}

Octets encoded(const PacketCodec& codec, std::vector<double> values, std::uint64_t count = 0) {
    values.resize(6);
    Octets packet(codec.size(), 0xEE);
    codec.encode(values, count, packet);
    return packet;
}

TEST(PacketChecksums, GiveThePublishedCheckValues) {
    using enum PacketChecksum;
    // The CRCs' are those of the CRC RevEng catalogue. The nine digits add up to 477.
    for (const auto& [checksum, check] : {std::pair{sum8, 0xDDU},
                                          {negated_sum8, 0x23},
                                          {xor8, 0x31},
                                          {sum16, 477},
                                          {crc8_smbus, 0xF4},
                                          {crc8_maxim, 0xA1},
                                          {crc8_sae_j1850, 0x4B},
                                          {crc16_modbus, 0x4B37},
                                          {crc16_xmodem, 0x31C3},
                                          {crc16_ccitt_false, 0x29B1},
                                          {crc32, 0xCBF43926}}) {
        EXPECT_EQ(checksum_of(checksum, text_bytes("123456789")), check) << static_cast<int>(checksum);
    }
    EXPECT_EQ(checksum_of(fletcher16, text_bytes("abcde")), 0xC8F0);
}

TEST(PacketCodec, EachTypeHasItsBytesInBothDirections) {
    const std::vector<std::tuple<std::string, double, Octets>> cases{
        {R"("u8")", 200, {0xC8}},
        {R"("u16")", 0x1234, {0x34, 0x12}},
        {R"("u24", byte_order = "big")", 0x123456, {0x12, 0x34, 0x56}},
        {R"("u32")", 0xFEDCBA98, {0x98, 0xBA, 0xDC, 0xFE}},
        {R"("i8")", -128, {0x80}},
        {R"("i16", byte_order = "big")", -2, {0xFF, 0xFE}},
        {R"("i24")", -0x10000, {0, 0, 0xFF}},
        {R"("i32")", 0x7FFFFFFF, {0xFF, 0xFF, 0xFF, 0x7F}},
        {R"("f32", byte_order = "big")", -1.5, {0xBF, 0xC0, 0, 0}},
        {R"("f64")", 1, {0, 0, 0, 0, 0, 0, 0xF0, 0x3F}},
        {R"("decimal", digits = 4)", 73, text_bytes("0073")},
        {R"("decimal", digits = 4, min = -999)", -73, text_bytes("-073")},
        {R"("hex", digits = 3)", 0xAB, text_bytes("0AB")},
        {R"("u16", scale = -100, offset = 1000)", 2.5, {0xEE, 0x02}}};
    for (const auto& [type, value, bytes] : cases) {
        PacketCodec codec = codec_of("x = { signal = \"a\", type = " + type + " }");
        EXPECT_EQ(encoded(codec, {value}), bytes) << type;
        std::vector<double> values(6);
        EXPECT_EQ(codec.decode(bytes, values), PacketVerdict::accepted) << type;
        EXPECT_EQ(values[0], value) << type;
    }
}

TEST(PacketCodec, LaysOutPublishedPackets) {
    // A request of Modbus RTU, which sends only its CRC low byte first.
    const PacketCodec modbus = codec_of(R"(unit = { bytes = "11 03" }
        first = { type = "u16", signal = "a" }
        count = { type = "u16", value = 3 }
        check = { checksum = "crc16_modbus", byte_order = "little" })",
                                        R"(byte_order = "big")");
    EXPECT_THAT(encoded(modbus, {0x6B}), ElementsAre(0x11, 0x03, 0x00, 0x6B, 0x00, 0x03, 0x76, 0x87));
    const PacketCodec text = codec_of(R"(start = { text = "$" }
        body = { text = "PMTK220," }
        period = { type = "decimal", digits = 4, signal = "a" }
        check = { checksum = "xor8", type = "hex", from = "body" }
        end = { text = "\r\n" })");
    EXPECT_EQ(encoded(text, {1000}), text_bytes("$PMTK220,10001F\r\n"));
}

TEST(PacketCodec, ConvertsUnitsAndPacksBitsCountersAndPadding) {
    PacketCodec codec = codec_of(R"(z = { type = "i16", signal = "angle", unit = "deg", scale = 10 }
        y = { type = "u8", signal = "heat", unit = "degC", offset = 40 }
        x = { type = "u8", bits = ["a", "", "b", "c"] }
        gap = { padding = 2 }
        n = { type = "u8", counter = true, modulo = 15 })");
    EXPECT_THAT(encoded(codec, {1, 0, 3, -90 * degree, 363.15}, 17),
                ElementsAre(0x7C, 0xFC, 130, 0b1001, 0, 0, 2));
    std::vector<double> values(6);
    ASSERT_EQ(codec.decode(Octets{0x84, 0x03, 60, 0b0110, 9, 9, 14}, values), PacketVerdict::accepted);
    EXPECT_THAT(values, ElementsAre(0, 1, 0, testing::DoubleEq(math::pi / 2), testing::DoubleEq(293.15), 0));
}

TEST(PacketCodec, WhatDoesNotFitStaysAtItsLimitAndIsCounted) {
    const PacketCodec codec = codec_of(R"(x = { type = "i8", signal = "a" }
        y = { type = "u8", signal = "b", offset = 128, min = 10, max = 245 }
        z = { type = "decimal", digits = 2, signal = "c" })");
    EXPECT_THAT(encoded(codec, {1e300, -500, -4}), ElementsAre(127, 10, '0', '0'));
    EXPECT_THAT(encoded(codec, {-129, std::nan(""), 100}), ElementsAre(0x80, 128, '9', '9'));
    Octets packet(4);
    EXPECT_EQ(codec.encode(std::array{127.4, HUGE_VAL, 99.6}, 0, packet), 2);
}

TEST(PacketCodec, NothingOfARefusedPacketIsFollowed) {
    PacketCodec codec = codec_of(R"(s = { bytes = "A5" }
        x = { type = "u8", signal = "a", max = 100 }
        n = { type = "u8", counter = true }
        k = { checksum = "xor8", from = "x" })");
    using enum PacketVerdict;
    std::vector<double> values(6);
    for (const auto& [packet, verdict, value] : {std::tuple{Octets{0xA5, 7, 255, 7 ^ 255}, accepted, 7},
                                                 {{0xA5, 8, 0}, malformed, 7},
                                                 {{0xA5, 8, 0, 8, 0}, malformed, 7},
                                                 {{0xA4, 8, 0, 8}, malformed, 7},
                                                 {{0xA5, 8, 0, 9}, bad_checksum, 7},
                                                 {{0xA5, 101, 0, 101}, out_of_range, 7},
                                                 {{0xA5, 8, 255, 8 ^ 255}, stale, 7},
                                                 {{0xA5, 8, 250, 8 ^ 250}, stale, 7},
                                                 {{0xA5, 9, 2, 9 ^ 2}, accepted, 9}}) {
        EXPECT_EQ(codec.decode(packet, values), verdict) << testing::PrintToString(packet);
        EXPECT_EQ(values[0], value);
    }
    codec.forget_counter();
    EXPECT_EQ(codec.decode(Octets{0xA5, 1, 0, 1}, values), accepted);
    EXPECT_EQ(codec_of(R"(x = { type = "f32", signal = "a" })").decode(Octets{0, 0, 0xC0, 0x7F}, values),
              out_of_range);
    EXPECT_EQ(codec_of(R"(x = { type = "f32", signal = "a" })").decode(Octets{0, 0, 0x80, 0x7F}, values),
              out_of_range);
    EXPECT_EQ(
        codec_of(R"(x = { type = "decimal", digits = 2, signal = "a" })").decode(text_bytes("1A"), values),
        malformed);
}

TEST(PacketFramer, FindsEveryPacketAmongRubbishThoughTheDataLookLikeTheStart) {
    const PacketCodec codec = codec_of(R"(s = { bytes = "FF FF" }
        x = { type = "u32", signal = "a" }
        k = { checksum = "crc32" })");
    PacketFramer framer(codec);
    std::mt19937 random(5);
    std::uint64_t rubbish = 0;
    for (int sent = 0; sent < 2000; ++sent) {
        const Octets packet = encoded(codec, {4294967295.0 - sent});
        // The start of one that was cut short.
        for (const std::uint8_t byte : std::span(packet).first(random() % 2 == 0 ? 0 : random() % 8)) {
            ASSERT_TRUE(framer.feed(byte).empty());
            ++rubbish;
        }
        std::span<const std::uint8_t> found;
        for (const std::uint8_t byte : packet) {
            found = framer.feed(byte);
        }
        ASSERT_THAT(found, testing::ElementsAreArray(packet)) << sent;
    }
    EXPECT_EQ(framer.skipped(), rubbish);
}

TEST(PacketLayout, MistakesAreNamedWithTheirLines) {
    for (const auto& [field, message] : std::vector<std::pair<std::string, std::string>>{
             {R"({ type = "u12", signal = "b" })", "u16"},
             {R"({ type = "u8" })", "holds nothing"},
             {R"({ type = "u8", signal = "angel" })", "Did you mean angle?"},
             {R"({ type = "u8", signal = "speed" })", "is an output"},
             {R"({ type = "u8", signal = "a" })", "twice"},
             {R"({ type = "u8", signal = "angle", unit = "mm" })", "does not convert"},
             {R"({ type = "u8", signal = "b", scale = 0 })", "scale of 0"},
             {R"({ type = "u8", signal = "b", max = 256 })", "255"},
             {R"({ type = "u8", signal = "b", min = 9, max = 3 })", "not above"},
             {R"({ type = "u8", value = 256 })", "cannot hold"},
             {R"({ type = "f32", counter = true })", "no sign or fraction"},
             {R"({ type = "hex", digits = 1, bits = ["b", "", "", "", "c"] })", "5 bits"},
             {R"({ bytes = "AA 5" })", "not a list of bytes"},
             {R"({ text = "" })", "empty"},
             {R"({ checksum = "sum8", from = "later" })", "no field before it"}}) {
        EXPECT_THAT(refusal_of([&] { codec_of("w = { type = \"u8\", signal = \"a\" }\nx = " + field); }),
                    says("rig.toml:4", message));
    }
}

} // namespace
} // namespace driveloop
