#include "drivers/can/descriptor.h"
#include "drivers/can/transport.h"
#include "io/can/slcan.h"
#include "tests/support/bad_input.h"
#include "tests/support/can_frames.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <net/if.h>
#include <sys/socket.h>

#include <cstdlib>
#include <cstring>

namespace driveloop {
namespace {

using Bytes = std::vector<std::uint8_t>;

class SocketPair : public testing::Test {
protected:
    SocketPair() {
        std::array<int, 2> ends{};
        EXPECT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()), 0);
        can = adopt_socketcan(ends[0], "pair");
        kernel = Descriptor(ends[1]);
    }

    /// The kernel's layout, by its offsets: identifier and flags, length, FD flags, and data from byte 8.
    static Bytes raw(std::size_t size, std::uint32_t id, std::uint8_t length, std::uint8_t flags,
                     const Bytes& data) {
        Bytes bytes(size);
        std::memcpy(bytes.data(), &id, sizeof id);
        bytes[4] = length;
        bytes[5] = flags;
        std::ranges::copy(data, bytes.begin() + 8);
        return bytes;
    }

    void give(const Bytes& bytes) const {
        EXPECT_EQ(send(kernel.get(), bytes.data(), bytes.size(), 0), bytes.size());
    }

    Bytes take() const {
        Bytes bytes(100);
        bytes.resize(static_cast<std::size_t>(
            std::max<ssize_t>(recv(kernel.get(), bytes.data(), bytes.size(), MSG_DONTWAIT), 0)));
        return bytes;
    }

    std::unique_ptr<CanTransport> can;
    Descriptor kernel;
};

TEST_F(SocketPair, FramesHaveTheKernelsLayoutBothWays) {
    const std::vector<std::pair<std::string, Bytes>> examples{
        {"123#1122", raw(16, 0x123, 2, 0, {0x11, 0x22})},
        {"0CF00400#F07D82302A00F07D",
         raw(16, 0x8CF00400, 8, 0, {0xF0, 0x7D, 0x82, 0x30, 0x2A, 0, 0xF0, 0x7D})},
        {"123#R3", raw(16, 0x40000123, 3, 0, {})},
        {"123##0AB", raw(72, 0x123, 1, 4, {0xAB})},
        {"00000123##1" + std::string(128, '7'), raw(72, 0x80000123, 64, 5, Bytes(64, 0x77))}};
    for (const auto& [text, bytes] : examples) {
        const std::vector<CanFrame> frames{frame_from(text)};
        can->send(frames);
        EXPECT_EQ(take(), bytes) << text;
        give(bytes);
        std::vector<CanFrame> received;
        can->receive(received);
        EXPECT_EQ(received, frames);
    }
}

TEST_F(SocketPair, ErrorFramesAndOddSizesAreCountedAndNotPassedOn) {
    give(raw(16, 0x20000040, 8, 0, {}));
    give(raw(16, 0x123, 9, 0, {}));
    give(raw(20, 0x123, 1, 0, {}));
    std::vector<CanFrame> received;
    can->receive(received);
    EXPECT_TRUE(received.empty());
    EXPECT_EQ(can->errors, 3U);
}

TEST_F(SocketPair, AFullQueueNeverBlocksAndEveryFrameIsSentOrCounted) {
    can->send(random_frames(5000));
    std::uint64_t arrived = 0;
    for (; !take().empty(); ++arrived) {
        can->send({});
    }
    EXPECT_GT(can->lost, 0U);
    EXPECT_EQ(arrived + can->lost, 5000U);
}

TEST(SocketCan, CarriesFramesOnVcan0OrSaysWhyItCannot) {
    const TransportSettings settings{.kind = TransportKind::socketcan, .interface = "vcan0"};
    if (!Descriptor(socket(PF_CAN, SOCK_RAW, 1))) {
        EXPECT_THAT(refusal_of([&] { open_socketcan(settings); }),
                    says("no SocketCAN", "slcan", "cannelloni", "log"));
    } else if (if_nametoindex("vcan0") == 0) {
        EXPECT_THAT(refusal_of([&] { open_socketcan(settings); }), says("vcan0", "ip link add"));
    } else {
        const auto sender = open_socketcan(settings);
        const auto receiver = open_socketcan(settings);
        const std::vector<CanFrame> sent = random_frames(100);
        std::vector<CanFrame> received;
        sender->send(sent);
        for (int tries = 0; tries < 1000 && received.size() < sent.size(); ++tries) {
            await_input(std::array{receiver->descriptor()}, 10'000'000);
            receiver->receive(received);
        }
        EXPECT_EQ(received, sent);
    }
}

/// Each frame is cut at another place, and the transport reads between the two pieces.
TEST(SlcanPort, LosesNoFrameThatIsSplitAcrossReads) {
    const Descriptor adapter(posix_openpt(O_RDWR | O_NOCTTY));
    ASSERT_TRUE(adapter && grantpt(adapter.get()) == 0 && unlockpt(adapter.get()) == 0);
    const auto port = open_slcan({.kind = TransportKind::slcan, .device = ptsname(adapter.get())}, 500e3);
    std::string opening(7, ' ');
    ASSERT_EQ(read(adapter.get(), opening.data(), opening.size()), 7);
    EXPECT_EQ(opening, "C\rS6\rO\r");

    const std::vector<CanFrame> sent = random_frames(10'000);
    std::vector<CanFrame> received;
    for (std::size_t i = 0; i < sent.size(); ++i) {
        const std::string line = slcan_line(sent[i]);
        const std::size_t cut = 1 + (i % (line.size() - 1));
        for (const std::string& piece : {line.substr(0, cut), line.substr(cut)}) {
            ASSERT_EQ(write(adapter.get(), piece.data(), piece.size()), piece.size());
            await_input(std::array{port->descriptor()}, 10'000'000'000);
            port->receive(received);
        }
    }
    EXPECT_TRUE(received == sent);
    EXPECT_EQ(port->errors, 0U);
}

} // namespace
} // namespace driveloop
