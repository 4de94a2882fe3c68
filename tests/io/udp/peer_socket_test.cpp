#include "io/udp/peer_socket.h"

#include <gtest/gtest.h>

#include <system_error>

namespace driveloop {
namespace {

constexpr std::int64_t patience_ns = 60'000'000'000;

class Favourite : public testing::Test {
public:
    void send(UdpSocket& from, std::uint8_t mark) const { from.send(listener.local(), std::span(&mark, 1)); }

    /// The mark of the next datagram, or −1.
    int next() {
        const std::int64_t give_up = monotonic_ns() + patience_ns;
        while (monotonic_ns() < give_up) {
            if (const auto datagram = listener.receive()) {
                return datagram->bytes.front();
            }
            listener.wait_until(give_up);
        }
        return -1;
    }

    PeerSocket listener{{loopback, 0}};
    UdpSocket peer{{loopback, 0}};
    UdpSocket other{{loopback, 0}};
};

TEST_F(Favourite, IsHeardFirstThoughOthersHaveFilledTheQueue) {
    constexpr int flood = 20'000;
    listener.favour(peer.local());
    ASSERT_FALSE(listener.receive());
    for (int count = 0; count < flood; ++count) {
        send(other, 0);
    }
    for (std::uint8_t mark = 1; mark <= 100; ++mark) {
        send(peer, mark);
    }
    for (int mark = 1; mark <= 100; ++mark) {
        ASSERT_EQ(next(), mark);
    }
    int kept = 0;
    while (listener.receive()) {
        ++kept;
    }
    EXPECT_GT(kept, 0);
    EXPECT_LT(kept, flood) << "the queue must have overflowed";
}

TEST_F(Favourite, KeepsItsOrderWhenItIsChosen) {
    send(peer, 1);
    send(peer, 2);
    ASSERT_EQ(next(), 1);
    listener.favour(peer.local());
    send(peer, 3);
    EXPECT_EQ(next(), 2);
    EXPECT_EQ(next(), 3);
}

TEST_F(Favourite, IsHeardWhileOthersAreIgnored) {
    listener.favour(peer.local());
    ASSERT_FALSE(listener.receive());
    listener.ignore_others_until(monotonic_ns() + (2 * patience_ns));
    send(other, 1);
    send(peer, 2);
    EXPECT_EQ(next(), 2);
    EXPECT_FALSE(listener.receive());
    listener.ignore_others_until(0);
    EXPECT_EQ(next(), 1);
}

TEST_F(Favourite, DoesNotOpenThePortToOtherPrograms) {
    listener.favour(peer.local());
    EXPECT_THROW(PeerSocket{listener.local()}, std::system_error);
}

} // namespace
} // namespace driveloop
