#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "drivers/platform/base_protocol.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace driveloop {
namespace {

using Packet = std::vector<std::uint8_t>;
using testing::HasSubstr;

Packet from_hex(std::string text) {
    std::erase(text, ' ');
    Packet bytes;
    for (std::size_t i = 0; i < text.size(); i += 2) {
        bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(i, 2), nullptr, 16)));
    }
    return bytes;
}

Packet from_text(std::string_view text) {
    return {text.begin(), text.end()};
}

/// Three upright legs with 0.1 m of stroke, half way up it: at x = 0.5, and at x = −0.5 on either side.
GeometrySettings tripod() {
    GeometrySettings rig{.centre = {0, 0, 1}, .free = {false, false, true, true, true, false}};
    for (const Vec3& place : {Vec3{0.5, 0, 0}, Vec3{-0.5, 0.5, 0}, Vec3{-0.5, -0.5, 0}}) {
        rig.legs.push_back({.base = place, .top = place, .bottom_end = 0.95, .top_end = 1.05});
    }
    return rig;
}

/// A protocol with the settings that a rig file would give it.
struct Spoken {
    explicit Spoken(const std::string& rig, const std::vector<std::string>& changes = {},
                    const GeometrySettings& geometry = reference_hexapod()) {
        SetupRequest request{.rig = rig};
        for (const std::string& change : changes) {
            request.overrides.push_back("rig.platform.base." + change);
        }
        protocol = make_protocol(*read_setup(load_setup(request)).rig.base, geometry);
    }

    [[nodiscard]] Packet pack(BaseOrder order, const Pose& pose = {}) const {
        const auto bytes = protocol->pack(order, pose, PlatformMode::running);
        return {bytes.begin(), bytes.end()};
    }
    bool hear(const Packet& bytes) { return protocol->unpack(bytes, report, counts); }

    std::unique_ptr<BaseProtocol> protocol;
    BaseReport report;
    BaseCounts counts;
};

// Each a power of two: 1/8 is 3E000000 in single precision, and each halving takes 00800000 off that.
constexpr Pose distinct{1. / 8, 1. / 16, 1. / 32, 1. / 64, 1. / 128, 1. / 256};

TEST(Moog2000E, PacksThePublishedExample) {
    EXPECT_EQ(Spoken("moog_2000e").pack(BaseOrder::follow),
              from_hex("00000082 00000000 00000000 BE6A161E 00000000 00000000 00000000 00000000"));
}

TEST(Moog2000E, PutsEachAxisInItsPlaceWithItsSign) {
    // Roll, pitch nose up, heave down from 0, surge, yaw nose right, lateral to the right.
    EXPECT_EQ(Spoken("moog_2000e", {"neutral_heave=0"}).pack(BaseOrder::follow, distinct),
              from_hex("00000082 3C800000 BC000000 BD000000 3E000000 BB800000 BD800000 00000000"));
    EXPECT_EQ(Spoken("moog_2000e", {"neutral_heave=0", "reversed=yaw"}).pack(BaseOrder::follow, distinct),
              from_hex("00000082 3C800000 BC000000 BD000000 3E000000 3B800000 BD800000 00000000"));
}

TEST(Moog2000E, StartsOnlyOnceTheBaseIsInDofMode) {
    Spoken base("moog_2000e");
    const std::string zeros(56, '0');
    ASSERT_TRUE(base.hear(from_hex("00000000 00000001 00000001" + zeros)));
    EXPECT_EQ(base.pack(BaseOrder::engage)[3], 170);
    ASSERT_TRUE(base.hear(from_hex("00000000 00000001 000000A1" + zeros)));
    EXPECT_EQ(base.pack(BaseOrder::engage)[3], 175);
    EXPECT_EQ(base.pack(BaseOrder::greet)[3], 170);
    EXPECT_EQ(base.pack(BaseOrder::park)[3], 210);
    EXPECT_EQ(base.pack(BaseOrder::reset)[3], 160);
}

TEST(Moog2000E, ReadsAReplyAndNamesItsFaults) {
    Spoken base("moog_2000e", {"neutral_heave=0"});
    const std::string pose = "3C800000 BC000000 BD000000 3E000000 BB800000 BD800000 00000000";
    ASSERT_TRUE(base.hear(from_hex("00000000 00000080 00000027" + pose)));
    EXPECT_EQ(base.report.pose, distinct);
    EXPECT_EQ(base.report.activity, BaseActivity::lowering);
    EXPECT_FALSE(base.report.emergency_stop);
    EXPECT_EQ(base.protocol->explain(base.report), "");

    ASSERT_TRUE(base.hear(from_hex("00018400 00000000 0000002A" + pose)));
    EXPECT_EQ(base.report.activity, BaseActivity::faulted);
    EXPECT_TRUE(base.report.emergency_stop);
    EXPECT_EQ(
        base.protocol->explain(base.report),
        "a motor is too hot; its emergency stop opened; bit 16 of fault word 1 is set; it is in fault 3, "
        "which no reset clears");
}

TEST(MoogMbe, PacksThePublishedExample) {
    EXPECT_EQ(Spoken("moog_mbe").pack(BaseOrder::follow),
              from_hex("00000024 00000001 00000000 00000064 00000000 03E80040 00000000 00000000 00000000 "
                       "00000000 00000000 BE6147AE 00000000"));
}

TEST(MoogMbe, PutsEachAxisInItsPlaceAndCounts) {
    const Spoken base("moog_mbe", {"neutral_heave=0", "rate=500"});
    EXPECT_EQ(base.pack(BaseOrder::greet)[19], 2);
    EXPECT_EQ(base.pack(BaseOrder::reset)[19], 3);
    EXPECT_EQ(base.pack(BaseOrder::park, distinct),
              from_hex("00000024 00000003 00000000 00000064 00000002 01F40040 3C800000 BC000000 BB800000 "
                       "3E000000 BD800000 BD000000 00000000"));
}

Packet mbe_reply(const std::string& count, const std::string& status = "03E80003",
                 const std::string& faults = "00000000 00000000 00000000") {
    return from_hex("00000034" + count + "00000000 000000C8" + status + "00000000" + faults +
                    "00000001 3C800000 BC000000 BB800000 3E000000 BD800000 BD000000 00000000");
}

TEST(MoogMbe, ReadsAReplyAndNamesItsFaults) {
    Spoken base("moog_mbe", {"neutral_heave=0"});
    ASSERT_TRUE(base.hear(mbe_reply("00000001", "03E80001")));
    EXPECT_EQ(base.report.pose, distinct);
    EXPECT_EQ(base.pack(BaseOrder::engage)[19], 1);
    ASSERT_TRUE(base.hear(mbe_reply("00000002", "03E80002")));
    EXPECT_EQ(base.pack(BaseOrder::engage)[19], 0) << "engage is accepted only when it is ready";

    ASSERT_TRUE(base.hear(mbe_reply("00000003", "03E80009", "00000001 00010000 00000002")));
    EXPECT_TRUE(base.report.emergency_stop);
    EXPECT_EQ(base.protocol->explain(base.report),
              "the host's commands stopped coming; its emergency stop opened; "
              "it passed its speed limit; it is in fault 2");
}

TEST(MoogMbe, CountsLateAndMalformedRepliesAndKeepsItsReport) {
    Spoken base("moog_mbe");
    ASSERT_TRUE(base.hear(mbe_reply("FFFFFFFF")));
    ASSERT_TRUE(base.hear(mbe_reply("00000000"))) << "the count wraps";
    for (const char* count : {"00000000", "FFFFFFFE"}) {
        EXPECT_FALSE(base.hear(mbe_reply(count, "03E80009")));
    }
    EXPECT_EQ(base.counts.late, 2U);

    // The length, the id, the state, a pose that is not finite, and one that is absurd.
    for (const auto& [offset, byte] :
         {std::pair<std::size_t, std::uint8_t>{3, 0x30}, {15, 100}, {19, 7}, {40, 0x7F}, {52, 0x4E}}) {
        Packet reply = mbe_reply("00000009", "03E80009");
        reply[offset] = byte;
        EXPECT_FALSE(base.hear(reply)) << offset;
    }
    for (const std::size_t size : {0U, 12U, 67U, 69U}) {
        Packet reply = mbe_reply("00000009", "03E80009");
        reply.resize(size);
        EXPECT_FALSE(base.hear(reply)) << size;
    }
    EXPECT_EQ(base.counts.malformed, 9U);
    EXPECT_EQ(base.counts.replies, 2U);
    EXPECT_EQ(base.report.activity, BaseActivity::engaged);
}

TEST(Thanos, PacksEightBigEndianPositions) {
    const Spoken usual("thanos", {}, tripod());
    EXPECT_EQ(usual.pack(BaseOrder::follow), from_hex("FFFF 8000 8000 8000 8000 8000 8000 8000 8000 0A0D"));
    EXPECT_EQ(usual.pack(BaseOrder::follow, {0, 0, 1}),
              from_hex("FFFF FF78 FF78 FF78 8000 8000 8000 8000 8000 0A0D"));
    EXPECT_EQ(usual.pack(BaseOrder::rest), Packet());

    // Three quarters of the way from 1000 to 41000 is 31000, or 7918; reversed it is 11000, or 2AF8.
    const Spoken wired("thanos", {"counts=[1000, 41000]", "outputs=[8, 1, 3]", "reversed=2"}, tripod());
    EXPECT_EQ(wired.pack(BaseOrder::follow, {0, 0, 0.025}),
              from_hex("FFFF 2AF8 8000 7918 8000 8000 8000 8000 7918 0A0D"));
}

TEST(Smc3, SendsTargetsBeforeItEnablesTheMotors) {
    const Spoken base("smc3", {"counts=[0, 1000]", "reversed=3"}, tripod());
    EXPECT_EQ(base.pack(BaseOrder::rest), from_text("[rdA][rdB][rdC]"));
    // 600 is 0258, and 400 is 0190.
    const Pose raised{0, 0, 0.01};
    EXPECT_EQ(base.pack(BaseOrder::follow, raised),
              from_text("[A\x02\x58][B\x02\x58][C\x01\x90][ena][rdA][rdB][rdC]"));
    EXPECT_EQ(base.pack(BaseOrder::follow, raised),
              from_text("[A\x02\x58][B\x02\x58][C\x01\x90][rdA][rdB][rdC]"));
}

TEST(Smc3, FramesByLengthHoweverTheStreamIsCut) {
    // Data that look like brackets, a status packet, and a packet that has lost its start. 91 × 4 + 1.5 =
    // 365.5.
    const Packet stream = from_text("[A[]][a12]3][B[[][C[]]");
    for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
        Spoken base("smc3", {"counts=[0, 1000]"}, tripod());
        base.hear({stream.begin(), stream.begin() + static_cast<std::ptrdiff_t>(cut)});
        base.hear({stream.begin() + static_cast<std::ptrdiff_t>(cut), stream.end()});
        EXPECT_EQ(base.counts.replies, 1U);
        EXPECT_EQ(base.counts.malformed, 1U);
        EXPECT_NEAR(base.report.pose[pose_axis::heave], 0.03655 - 0.05, 1e-9);
    }
    Spoken swapped("smc3", {"counts=[0, 1000]", "feedback_first=target"}, tripod());
    ASSERT_TRUE(swapped.hear(from_text("[A1d][B2d][C3d]")));
    EXPECT_NEAR(swapped.report.pose[pose_axis::heave], 0.04015 - 0.05, 1e-9);
}

TEST(BaseProtocols, RefuseARigThatTheyCannotDrive) {
    const auto refusal = [](const std::string& rig, const std::vector<std::string>& changes,
                            const GeometrySettings& geometry) -> std::string {
        try {
            const Spoken base(rig, changes, geometry);
        } catch (const BadInput& error) {
            return error.problems().front().cause;
        }
        return "accepted";
    };
    EXPECT_THAT(refusal("smc3", {}, reference_hexapod()), HasSubstr("6 legs, and the controller drives 3"));
    EXPECT_THAT(refusal("moog_mbe", {}, tripod()), HasSubstr("is a hexapod"));
    EXPECT_THAT(refusal("thanos", {"outputs=[1, 2]"}, tripod()), HasSubstr("2 for 3 legs"));
    EXPECT_THAT(refusal("thanos", {"outputs=[1, 2, 2]"}, tripod()), HasSubstr("comes twice"));
    EXPECT_THAT(refusal("thanos", {"reversed=4"}, tripod()), HasSubstr("no leg 4"));
    EXPECT_THAT(refusal("thanos", {"baud=9600"}, tripod()), HasSubstr("cannot carry 20 bytes"));
    EXPECT_THAT(refusal("moog_mbe", {"to=192.0.2.1:16384"}, reference_hexapod()),
                HasSubstr("cannot be reached"));
    EXPECT_THAT(refusal("packet_base", {}, reference_hexapod()), HasSubstr("where the whole platform goes"));
}

} // namespace
} // namespace driveloop
