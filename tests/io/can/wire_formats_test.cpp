#include "io/can/candump.h"
#include "io/can/cannelloni.h"
#include "io/can/composer.h"
#include "io/can/protection.h"
#include "io/can/rest_bus.h"
#include "io/can/slcan.h"
#include "io/j1939/messages.h"
#include "tests/support/bad_input.h"
#include "tests/support/can_frames.h"

#include <gtest/gtest.h>

#include <map>

// The expected bytes are the worked examples and check values of each format's own documents.
namespace driveloop {
namespace {

using Bytes = std::vector<std::uint8_t>;

TEST(Candump, ReadsAndWritesEachKindOfFrame) {
    const std::vector<std::pair<std::string, CanFrame>> examples{
        {"123#1122", {.id = 0x123, .size = 2, .data = {0x11, 0x22}}},
        {"0CF00400#F07D82302A00F07D",
         {.id = 0x0CF00400,
          .extended = true,
          .size = 8,
          .data = {0xF0, 0x7D, 0x82, 0x30, 0x2A, 0, 0xF0, 0x7D}}},
        {"123#R", {.id = 0x123, .remote = true}},
        {"123#R4", {.id = 0x123, .remote = true, .size = 4}},
        {"123##1112233",
         {.id = 0x123, .fd = true, .bit_rate_switch = true, .size = 3, .data = {0x11, 0x22, 0x33}}}};
    for (const auto& [text, frame] : examples) {
        EXPECT_EQ(candump_line(1.5, "can0", frame), "(1.500000) can0 " + text);
        for (const std::string direction : {"", " R", " T"}) {
            EXPECT_EQ(frame_from(text + direction), frame) << text;
        }
    }
}

TEST(Candump, NamesTheLineThatIsNoFrame) {
    for (const std::string frame :
         {"123#112", "800#11", "123#112233445566778899", "123", "123#1G", "123##"}) {
        const TextFile file{"a.log", "(1.0) can0 123#11\n(2.0) can0 " + frame + "\n"};
        EXPECT_THAT(refusal_of([&] { survey_candump(file); }), says("a.log:2", frame));
    }
}

TEST(Slcan, ReadsAndWritesEachKindOfFrame) {
    for (const auto& [line, text] : std::map<std::string, std::string>{
             {"t1232AABB", "123#AABB"},
             {"T0CF004008F07D82302A00F07D", "0CF00400#F07D82302A00F07D"},
             {"r1232", "123#R2"},
             {"R0CF004000", "0CF00400#R"},
             {"b1239000102030405060708090A0B", "123##1000102030405060708090A0B"}}) {
        EXPECT_EQ(slcan_line(frame_from(text)), line + '\r');
        EXPECT_EQ(slcan_frame(line), frame_from(text));
        EXPECT_EQ(slcan_frame(line + "EA5F"), frame_from(text)) << "with a time stamp";
    }
    for (const char* line : {"t1232AA", "t1239AABBCCDDEEFF001122334455", "t8001AA", "t12", "z", ""}) {
        EXPECT_EQ(slcan_frame(line), std::nullopt) << line;
    }
    int code = 0;
    for (const double rate : {10, 20, 50, 100, 125, 250, 500, 750, 1000}) {
        EXPECT_EQ(slcan_bit_rate_command(rate * 1000), "S" + std::to_string(code++));
    }
}

TEST(Slcan, LosesNoFrameWhenEveryByteComesAlone) {
    const std::vector<CanFrame> sent = random_frames(10'000);
    std::string stream;
    for (const CanFrame& frame : sent) {
        stream += slcan_line(frame) + std::array{"", "z\r", "\a", "\n", "\r"}.at(frame.id % 5);
    }
    SlcanLines lines;
    std::vector<CanFrame> received;
    for (const char byte : stream) {
        if (const auto frame = slcan_frame(lines.feed(byte).value_or(""))) {
            received.push_back(*frame);
        }
    }
    EXPECT_TRUE(received == sent);
}

TEST(Cannelloni, MatchesItsExampleAndRefusesEveryTruncation) {
    const std::vector<CanFrame> frames{frame_from("0CF00400#F07D82302A00F07D")};
    const Bytes datagram{2, 0, 7, 0, 1, 0x8C, 0xF0, 4, 0, 8, 0xF0, 0x7D, 0x82, 0x30, 0x2A, 0, 0xF0, 0x7D};
    std::span<const CanFrame> rest = frames;
    EXPECT_EQ(pack_cannelloni(rest, 7), datagram);
    std::vector<CanFrame> received;
    for (std::size_t size = 0; size < datagram.size(); ++size) {
        EXPECT_EQ(unpack_cannelloni(std::span(datagram).first(size), received), std::nullopt);
    }
    EXPECT_EQ(unpack_cannelloni(Bytes{2, 1, 7, 0, 0}, received), std::nullopt) << "another operation";
    EXPECT_EQ(unpack_cannelloni(datagram, received), 7);
    EXPECT_EQ(received, frames);
}

TEST(Cannelloni, GivesFlagsOnlyToFdFramesAndNoDataToRemoteOnes) {
    const std::vector<CanFrame> frames{frame_from("123##1AB"), frame_from("124#R3")};
    std::span<const CanFrame> rest = frames;
    EXPECT_EQ(pack_cannelloni(rest, 0),
              (Bytes{2, 0, 0, 0, 2, 0, 0, 1, 0x23, 0x81, 1, 0xAB, 0x40, 0, 1, 0x24, 3}));
}

TEST(Cannelloni, CarriesABurstInDatagramsThatFitAnEthernetPacket) {
    const std::vector<CanFrame> sent = random_frames(10'000);
    std::vector<CanFrame> received;
    for (std::span<const CanFrame> rest = sent; !rest.empty();) {
        const Bytes datagram = pack_cannelloni(rest, 0);
        ASSERT_LE(datagram.size(), 1500U - 20 - 8);
        unpack_cannelloni(datagram, received);
    }
    EXPECT_TRUE(received == sent);
}

TEST(Protection, CrcsGiveTheirCheckValues) {
    for (auto [crc, check] : {std::pair{crc_sae_j1850, 0x4BU},
                              {crc_e2e_1, 0x37U},
                              {crc_8h2f, 0xDFU},
                              {crc_ccitt_false, 0x29B1U}}) {
        for (const char digit : std::string_view("123456789")) {
            crc.feed(static_cast<std::uint8_t>(digit));
        }
        EXPECT_EQ(crc.result(), check);
    }
}

std::string sealed(Checksum scheme, const std::string& text, std::uint64_t count, std::uint16_t data_id = 0,
                   DataIdMode mode = DataIdMode::both) {
    CanFrame frame = frame_from(text);
    Protection protection = Protection::usual(scheme, frame.size);
    protection.data_id = data_id;
    protection.data_id_mode = mode;
    protection.seal(frame.id, frame.bytes(), count);
    EXPECT_TRUE(protection.checksum_holds(frame.id, frame.bytes()));
    CanFrame damaged = frame;
    damaged.data[3] ^= 1U;
    EXPECT_FALSE(protection.checksum_holds(frame.id, damaged.bytes()));
    return candump_text(frame);
}

TEST(Protection, ProfilesGiveTheirTestVectors) {
    const std::string zeros = "001#0000000000000000";
    EXPECT_EQ(sealed(Checksum::e2e_1, zeros, 0, 0x123), "001#CC00000000000000");
    EXPECT_EQ(sealed(Checksum::e2e_1, zeros, 1, 0x123), "001#9101000000000000");
    EXPECT_EQ(sealed(Checksum::e2e_1, zeros, 15, 0x123), "001#CC00000000000000") << "it counts to 14";
    EXPECT_EQ(sealed(Checksum::e2e_2, zeros, 1), "001#4501000000000000");
    EXPECT_EQ(sealed(Checksum::e2e_5, zeros, 0, 0x1234), "001#1CCA000000000000");
    EXPECT_EQ(sealed(Checksum::e2e_5, zeros, 1, 0x1234), "001#CF8D010000000000");
    EXPECT_EQ(sealed(Checksum::e2e_11, zeros, 0, 0x123, DataIdMode::nibble), "001#2A10000000000000");
    EXPECT_EQ(sealed(Checksum::e2e_11, zeros, 1, 0x123, DataIdMode::nibble), "001#7711000000000000");
    for (const std::uint64_t count : {2U, 3U}) {
        EXPECT_EQ(sealed(Checksum::e2e_1, zeros, count, 0x4523, DataIdMode::alternating),
                  sealed(Checksum::e2e_1, zeros, count, count == 2 ? 0x23 : 0x45, DataIdMode::low));
    }
    EXPECT_EQ(sealed(Checksum::toyota, "2E4#8102030400", 0), "2E4#8102030475");
    EXPECT_EQ(sealed(Checksum::honda, "0E4#8102030400", 2), "0E4#8102030422");
}

std::string composed(std::uint32_t group, std::uint32_t id, const std::map<unsigned, double>& values) {
    Composer composer(j1939_message(group));
    for (const auto& [spn, value] : values) {
        composer.set(place_of_spn(group, spn), value);
    }
    return candump_text(j1939_frame(J1939Id::of(id), composer.compose()));
}

TEST(J1939, CommandsMatchTheirExamples) {
    const std::string xbr = composed(pgn::xbr, 0x0C040B2A, {{2920, -3}, {2914, 0}, {2915, 2}, {2916, 2}});
    EXPECT_EQ(sealed(Checksum::xbr, xbr, 5), "0C040B2A#7F65E8FFFFFFFF35");
    const std::string tsc1 = composed(pgn::tsc1, 0x0C00000B, {{695, 3}, {696, 0}, {897, 1}, {518, 40}});
    EXPECT_EQ(sealed(Checksum::tsc1, tsc1, 5), "0C00000B#D3FFFFA5FFFFFF25");
}

TEST(J1939, AnAddressIsNoPartOfTheGroup) {
    const J1939Id xbr = J1939Id::of(0x0C040B2A);
    EXPECT_EQ(std::tuple(xbr.priority, xbr.group, xbr.destination, xbr.source),
              std::tuple(3, 1024U, 0x0B, 0x2A));
    const J1939Id hrw = J1939Id::of(0x08FE6E0B);
    EXPECT_EQ(std::tuple(hrw.priority, hrw.group, hrw.destination, hrw.source),
              std::tuple(2, 65134U, 255, 11));
}

TEST(J1939, AMessageWithNothingSetIsAllOnes) {
    for (const CanMessage& message : j1939_database().messages) {
        Composer composer(message);
        const auto bytes = composer.compose();
        EXPECT_EQ(Bytes(bytes.begin(), bytes.end()), Bytes(message.size, 0xFF)) << message.name;
    }
}

TEST(J1939, AValueOverTheRangeStopsAtTheValidMaximum) {
    const std::map<unsigned, std::uint64_t> greatest{{2, 1}, {8, 250}, {16, 0xFAFF}, {32, 0xFAFFFFFF}};
    int compared = 0;
    for (const auto& [length, bits] : greatest) {
        // DBC files often state a range that takes in the reserved values.
        for (const double high : {0.0, static_cast<double>(all_ones(length)), 1e12}) {
            const CanSignal signal{.field = {0, length}, .high = high, .j1939 = true};
            const EncodedSignal encoded = encode_signal(signal, static_cast<double>(all_ones(length)) + 1);
            EXPECT_EQ(std::pair(encoded.bits, encoded.saturated), std::pair(bits, true));
        }
    }
    for (const CanMessage& message : j1939_database().messages) {
        for (const CanSignal& signal : message.signals) {
            if (signal.j1939 && greatest.contains(signal.field.length)) {
                EXPECT_EQ(encode_signal(signal, 1e9).bits, greatest.at(signal.field.length)) << signal.name;
                EXPECT_FALSE(is_available(signal, greatest.at(signal.field.length) + 1));
                ++compared;
            }
        }
    }
    EXPECT_GT(compared, 100);
}

TEST(SignalCodec, SaturatesTheLongestSignals) {
    const CanSignal whole{.field = {0, 64}};
    const CanSignal with_sign{.field = {0, 64}, .type = RawType::signed_whole};
    EXPECT_EQ(encode_signal(whole, 1e30).bits, 0xFFFF'FFFF'FFFF'FFFFU);
    EXPECT_EQ(encode_signal(whole, -1).bits, 0U);
    EXPECT_EQ(encode_signal(with_sign, 1e30).bits, 0x7FFF'FFFF'FFFF'FFFFU);
    EXPECT_EQ(encode_signal(with_sign, -1e30).bits, 0x8000'0000'0000'0000U);
}

// Davis, Burns, Bril and Lukkien, "Controller Area Network (CAN) schedulability analysis", 2007.
TEST(BusLoad, AFrameTakesItsWorstCaseLength) {
    for (std::uint8_t size = 0; size <= 8; ++size) {
        EXPECT_DOUBLE_EQ(time_on_bus({.size = size}, 1, 1), 55 + (10 * size));
        EXPECT_DOUBLE_EQ(time_on_bus({.extended = true, .size = size}, 1, 1), 80 + (10 * size));
    }
}

} // namespace
} // namespace driveloop
