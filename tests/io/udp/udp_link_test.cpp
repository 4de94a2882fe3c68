// The link with its real thread and socket, on loopback.

#include "io/udp/link_client.h"
#include "io/udp/udp_link.h"
#include "tests/io/bare_signals.h"

#include <gmock/gmock.h>

namespace driveloop {
namespace {

constexpr std::int64_t patience_ns = 60'000'000'000;

class LiveLink : public testing::Test, public BareSignals {
public:
    void open(bool lockstep) {
        link = std::make_unique<UdpLink>(settings, table, step, lockstep);
        client = std::make_unique<LinkClient>(Endpoint::parse(link->address()).value_or(Endpoint{}));
        link->read(tick);
        link->write(tick);
    }

    void run_tick() {
        next_tick(monotonic_ns());
        link->read(tick);
        link->write(tick);
    }

    [[nodiscard]] DatagramBody next_body() const {
        return client->receive(monotonic_ns() + patience_ns).value_or(Datagram{}).body;
    }

    static bool eventually(const std::function<bool()>& condition) {
        const std::int64_t give_up = monotonic_ns() + patience_ns;
        while (monotonic_ns() < give_up) {
            if (condition()) {
                return true;
            }
        }
        return false;
    }

    UdpSettings settings{.local = {loopback, 0}, .silence = 60, .ticks_per_input = 4};
    std::unique_ptr<UdpLink> link;
    std::unique_ptr<LinkClient> client;
};

TEST_F(LiveLink, APortInUseIsBadInputAtTheRigsLine) {
    const UdpSocket holder({loopback, 0});
    settings.local = holder.local();
    settings.origin = {"rig.toml", 7};
    EXPECT_THAT([&] { open(false); },
                testing::ThrowsMessage<BadInput>(testing::StartsWith(
                    "rig.toml:7: the UDP port " + to_string(holder.local()) + " is in use")));
}

TEST_F(LiveLink, InLockstepEachInputGivesItsTicksAndIsAnswered) {
    open(true);
    EXPECT_EQ(tick.trip, Fault::not_armed);
    for (std::uint64_t round = 1; round <= 3; ++round) {
        EXPECT_FALSE(link->await_ready());
        const Datagram input = client->send(Inputs{{"driver.throttle"}, {0.25 * static_cast<double>(round)}});
        ASSERT_TRUE(eventually([&] { return link->await_ready(); }));
        while (link->await_ready()) {
            run_tick();
            ASSERT_EQ(inputs[throttle], 0.25 * static_cast<double>(round));
        }
        const auto answer = std::get<Outputs>(next_body());
        EXPECT_EQ(answer.tick, 4 * round);
        EXPECT_EQ(answer.input.sequence, input.stamp.sequence);
    }
    client->send(Goodbye{});
    EXPECT_TRUE(eventually([&] { return !link->await_ready() && link->finished(); }));
}

TEST_F(LiveLink, ClosingSendsTheLastFrameAtRestAndThenGoodbye) {
    settings.cockpit = false;
    signals[heave] = 0.02;
    open(false);
    EXPECT_EQ(tick.trip, Fault::none);
    client->send(Subscribe{{"motion.heave", "body.speed"}, 100});
    ASSERT_TRUE(eventually([&] {
        client->send(Subscribe{{"motion.heave", "body.speed"}, 100});
        return std::get<Outputs>(next_body()).values[0] == 0.02;
    }));
    signals[speed] = 3;
    run_tick();
    link->close();

    Outputs last;
    DatagramBody body = next_body();
    for (; std::holds_alternative<Outputs>(body); body = next_body()) {
        last = std::get<Outputs>(body);
    }
    EXPECT_TRUE(std::holds_alternative<Goodbye>(body));
    EXPECT_EQ(last.tick, 1);
    EXPECT_THAT(last.values, testing::ElementsAre(0, 3));
}

TEST(Endpoint, IsReadAsItIsWritten) {
    for (const char* text : {"127.0.0.1:28700", "[::1]:1", "192.0.2.1:65535"}) {
        EXPECT_EQ(to_string(Endpoint::parse(text).value_or(Endpoint{})), text);
    }
    for (const char* text :
         {"", "127.0.0.1", "127.0.0.1:", "::1:5", "127.0.0.1:65536", "rig:5", "[::1]:5x"}) {
        EXPECT_FALSE(Endpoint::parse(text)) << text;
    }
}

} // namespace
} // namespace driveloop
