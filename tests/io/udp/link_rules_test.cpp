// The link's rules, on a scripted clock and with no socket.

#include "io/udp/cockpit_feed.h"
#include "io/udp/link_server.h"
#include "io/udp/tick_phase.h"
#include "tests/io/bare_signals.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace driveloop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::int64_t ms = 1'000'000;

struct Sender {
    Endpoint endpoint;
    std::uint64_t run = 1;
    std::uint64_t sequence = 0;
};

class LinkRules : public testing::Test, public BareSignals {
public:
    LinkRules() : BareSignals(2000) { open({}); }

    void open(const UdpSettings& settings, bool lockstep = false) {
        server = std::make_unique<LinkServer>(settings, table, step, lockstep,
                                              [this](const Endpoint& to, auto bytes) {
                                                  EXPECT_LE(bytes.size(), largest_sent_datagram);
                                                  sent[to.port].push_back(decode(bytes).value_or(Datagram{}));
                                                  return true;
                                              });
        feed = std::make_unique<CockpitFeed>(table, 100 * ms);
    }

    void deliver(const Sender& from, const Datagram& datagram) const {
        server->receive(from.endpoint, encode(datagram), now);
    }
    void send(Sender& from, DatagramBody body) {
        deliver(from, {{from.run, ++from.sequence, now}, std::move(body)});
    }
    void drive(Sender& from, double pedal, double button) {
        send(from, Inputs{{"driver.throttle", "safety.arm"}, {pedal, button}});
    }

    /// Gives the last tick's fault.
    Fault run_ticks(int count = 1) {
        for (int i = 0; i < count; ++i) {
            next_tick(now += ms);
            feed->apply(server->cockpit(), tick);
            pulses += static_cast<int>(inputs[arm]);
            server->take_frame({tick.index, tick.time, now, feed->applied(), 0, signals}, now);
            server->serve(now);
        }
        return tick.trip;
    }

    void arm_cockpit() {
        drive(cockpit, 0, 0);
        drive(cockpit, 0, 1);
        run_ticks(3);
        ASSERT_EQ(std::exchange(pulses, 0), 1);
    }

    /// Takes all of one kind that a peer has been sent.
    template <typename T>
    std::vector<T> received(const Sender& peer) {
        std::vector<T> bodies;
        for (const Datagram& datagram : std::exchange(sent[peer.endpoint.port], {})) {
            if (const T* body = std::get_if<T>(&datagram.body)) {
                bodies.push_back(*body);
            }
        }
        return bodies;
    }

    std::unique_ptr<LinkServer> server;
    std::unique_ptr<CockpitFeed> feed;
    std::map<std::uint16_t, std::vector<Datagram>> sent;
    std::int64_t now = 1000 * ms;
    int pulses = 0;
    Sender cockpit{{loopback, 1}, 11};
    Sender other{{loopback, 2}, 22};
};

TEST_F(LinkRules, ListsThousandsOfSignalsInPagesThatFit) {
    std::vector<std::string> names;
    while (names.size() < table.size()) {
        send(other, ListRequest{static_cast<std::uint32_t>(names.size())});
        const SignalPage page = received<SignalPage>(other).at(0);
        ASSERT_FALSE(page.signals.empty());
        ASSERT_EQ(page.total, table.size());
        for (const SignalInfo& signal : page.signals) {
            names.push_back(signal.name);
        }
    }
    EXPECT_EQ(names, table.names());
    send(other, ListRequest{UINT32_MAX});
    EXPECT_TRUE(received<SignalPage>(other).at(0).signals.empty());
}

TEST_F(LinkRules, EachSubscriberGetsItsOwnSignalsAtItsOwnRate) {
    const Sender platform{{loopback, 3}};
    open({.destinations = {{.endpoint = platform.endpoint, .signals = {"motion.*"}, .rate = 60}}});
    signals[speed] = 7;
    send(other, Subscribe{{"body.speed", "motion.*", "body.speed"}, 100});
    send(cockpit, Subscribe{{"body.speed"}, 0});
    run_ticks(999);
    const auto frames = received<Outputs>(other);
    ASSERT_EQ(frames.size(), 100);
    EXPECT_EQ(frames.back().tick, 990);
    EXPECT_THAT(frames.back().signals, ElementsAre(speed, heave));
    EXPECT_THAT(frames.back().values, ElementsAre(7, 0));
    EXPECT_EQ(received<Outputs>(cockpit).size(), 999);
    EXPECT_EQ(received<Outputs>(platform).size(), 60);
}

TEST_F(LinkRules, ALongSubscriptionComesInParts) {
    send(other, Subscribe{{"*"}, 1});
    run_ticks();
    const auto parts = received<Outputs>(other);
    std::size_t count = 0;
    for (const Outputs& part : parts) {
        EXPECT_EQ(part.parts, parts.size());
        EXPECT_EQ(part.signals.front(), count);
        count += part.values.size();
    }
    EXPECT_EQ(count, table.size());
}

TEST_F(LinkRules, ASubscriptionLapsesUnlessRenewed) {
    send(other, Subscribe{{"body.speed"}, 1});
    run_ticks();
    server->serve(now += 5001 * ms);
    EXPECT_EQ(received<Outputs>(other).size(), 1);
}

TEST_F(LinkRules, UnknownNamesAreRefusedWithTheNearest) {
    send(other, Subscribe{{"body.sped"}, 0});
    EXPECT_THAT(received<Refusal>(other).at(0).reason, HasSubstr("body.speed"));
    send(cockpit, Inputs{{"driver.steering", "driver.throtle"}, {1, 1}});
    EXPECT_THAT(received<Refusal>(cockpit).at(0).reason, HasSubstr("driver.throttle"));
    send(cockpit, Inputs{{"safety.trip"}, {0}});
    send(cockpit, Inputs{{"body.speed"}, {0}});
    EXPECT_EQ(server->counts().refused, 4);
    EXPECT_EQ(run_ticks(2), Fault::not_armed);
    EXPECT_EQ(inputs[steering], 0);
}

TEST_F(LinkRules, OutputsEchoTheLastInputApplied) {
    inputs[steering] = 0.25; // another port's
    send(other, Subscribe{{"body.speed"}, 0});
    drive(cockpit, 0.5, 0);
    const std::int64_t sent_at = now;
    run_ticks();
    const Stamp echo = received<Outputs>(other).at(0).input;
    EXPECT_EQ(std::tuple(echo.run, echo.sequence, echo.time_ns), std::tuple(cockpit.run, 1, sent_at));
    EXPECT_EQ(inputs[throttle], 0.5);
    EXPECT_EQ(inputs[steering], 0.25);
}

TEST_F(LinkRules, BadDatagramsAreCountedAndNeitherDriveNorKeepTheCockpitAlive) {
    arm_cockpit();
    const Inputs full{{"driver.throttle"}, {1}};
    Sender stranger{{IpAddress::parse("192.0.2.1").value_or(loopback), 9}};
    for (int i = 0; i < 9; ++i) {
        deliver(cockpit, {{cockpit.run, 1, now}, full});
        deliver(cockpit, {{cockpit.run, 2, now}, full});
        deliver(cockpit, {{cockpit.run, 50, now}, full, link_version + 1});
        deliver(cockpit,
                {{cockpit.run, 50, now}, Inputs{{"driver.throttle"}, {i % 2 == 0 ? NAN : INFINITY}}});
        deliver(cockpit, {{cockpit.run, 50, now}, Inputs{{"driver.throttle"}, {1, 1}}});
        deliver(cockpit, {{0, 50, now}, full});
        send(other, full);
        send(stranger, full);
        ASSERT_EQ(run_ticks(10), Fault::none);
        ASSERT_EQ(inputs[throttle], 0);
    }
    EXPECT_EQ(summarise(server->counts()).substr(summarise(server->counts()).find('(')),
              "(9 stale, 9 repeated, 18 malformed, 9 non_finite, 9 wrong_version, 9 not_allowed, "
              "9 second_cockpit)");
    EXPECT_TRUE(sent[stranger.endpoint.port].empty());
    EXPECT_EQ(run_ticks(7), Fault::none);
    EXPECT_EQ(run_ticks(), Fault::cockpit_silent) << "101 ms after the last good input";
}

TEST_F(LinkRules, DamagedDatagramsFromManyPortsDoNotDisplaceTheCockpit) {
    arm_cockpit();
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp)
    const std::vector<DatagramBody> bodies{Inputs{{"driver.throttle"}, {1}}, Goodbye{}, ListRequest{2005},
                                           Subscribe{{"body.speed"}, 10}, Outputs{}};
    const std::uint64_t count = 5000;
    for (std::uint64_t i = 0; i < count; ++i) {
        auto bytes = encode({{i + 1, 1, now}, bodies[i % bodies.size()]});
        bytes[random() % bytes.size()] ^= static_cast<std::uint8_t>(1U << (random() % 8));
        bytes.resize(i % 7 == 0 ? random() % bytes.size() : bytes.size());
        server->receive({loopback, static_cast<std::uint16_t>(100 + (i % 501))}, bytes, now);
    }
    EXPECT_EQ(server->counts().accepted + server->counts().dropped(), count + 2);
    deliver(cockpit, {{cockpit.run, 1, now}, Inputs{{"driver.throttle"}, {1}}});
    EXPECT_EQ(run_ticks(), Fault::none);
    EXPECT_EQ(inputs[throttle], 0);
    send(cockpit, Subscribe{{"body.speed"}, 0});
    run_ticks();
    EXPECT_EQ(received<Outputs>(cockpit).size(), 1);
}

TEST_F(LinkRules, AnAllowListIsTheWholeList) {
    other.endpoint.address = IpAddress::parse("192.0.2.1").value_or(loopback);
    open({.allow = {other.endpoint.address}});
    drive(cockpit, 1, 0);
    drive(other, 0.5, 0);
    run_ticks();
    EXPECT_EQ(inputs[throttle], 0.5);
    EXPECT_EQ(server->counts().not_allowed, 1);
}

TEST_F(LinkRules, AShortArmPulseArrivesWithThePedalsItWasSentWith) {
    EXPECT_EQ(run_ticks(500), Fault::not_armed);
    drive(cockpit, 0, 0);
    drive(cockpit, 0, 1);
    drive(cockpit, 0.8, 0);
    EXPECT_EQ(run_ticks(), Fault::none);
    EXPECT_EQ(std::pair(inputs[arm], inputs[throttle]), std::pair(1.0, 0.0));
    run_ticks();
    EXPECT_EQ(std::pair(inputs[arm], inputs[throttle]), std::pair(0.0, 0.8));
}

TEST_F(LinkRules, ACockpitThatRestartsAtOnceWithArmHeldMustArmAfresh) {
    arm_cockpit();
    send(cockpit, Inputs{{"driver.steering", "safety.arm"}, {2, 0}});
    run_ticks();
    Sender restarted{cockpit.endpoint, 12};
    drive(restarted, 0, 1);
    EXPECT_EQ(run_ticks(), Fault::cockpit_restarted);
    EXPECT_EQ(inputs[steering], 0);

    drive(cockpit, 1, 0); // delayed in the network
    EXPECT_EQ(server->counts().stale, 1);
    drive(restarted, 0, 1);
    EXPECT_EQ(run_ticks(5), Fault::none);
    EXPECT_EQ(pulses, 0);
    drive(restarted, 0, 0);
    drive(restarted, 0, 1);
    run_ticks(5);
    EXPECT_EQ(pulses, 1);
}

TEST_F(LinkRules, AfterSilenceAnyCockpitIsTakenButMustArmAfresh) {
    arm_cockpit();
    for (Sender* next : {&cockpit, &other}) {
        drive(cockpit, 0, 0);
        now += 101 * ms; // no tick sees the silence while it lasts
        drive(*next, 0, 1);
        EXPECT_EQ(run_ticks(), Fault::cockpit_silent);
        EXPECT_EQ(run_ticks(5), Fault::none);
        EXPECT_EQ(pulses, 0);
    }
}

TEST_F(LinkRules, TheLoopNoticesSilenceWithoutTheLinksThread) {
    arm_cockpit();
    next_tick(now + (100 * ms));
    feed->apply(server->cockpit(), tick);
    EXPECT_EQ(tick.trip, Fault::cockpit_silent);
}

TEST_F(LinkRules, OnlyTheCockpitsOwnGoodbyeCountsAndItIsNoFailure) {
    arm_cockpit();
    send(other, Goodbye{});
    EXPECT_EQ(run_ticks(), Fault::none);
    send(cockpit, Goodbye{});
    deliver(cockpit, {{cockpit.run, 2, now}, Inputs{}});
    EXPECT_EQ(run_ticks(300), Fault::exiting);
}

TEST_F(LinkRules, HardwareIsTakenToRestInAStallAndEasedBackAfterIt) {
    send(other, Subscribe{{"motion.heave", "body.speed"}, 0});
    signals[speed] = 9;
    signals[heave] = 0.1;
    run_ticks(300);
    for (int i = 0; i < 400; ++i) {
        server->serve(now += ms);
    }
    const Outputs at_rest = std::get<Outputs>(sent[2].back().body);
    EXPECT_TRUE(at_rest.stalled);
    EXPECT_THAT(at_rest.values, ElementsAre(0, 9));
    now += 2000 * ms; // the link's thread is held up too
    run_ticks(300);

    const auto frames = received<Outputs>(other);
    EXPECT_GE(frames.size(), 995);
    for (std::size_t i = 1; i < frames.size(); ++i) {
        ASSERT_LE(std::abs(frames[i].values[0] - frames[i - 1].values[0]), heave_rate * 0.00501) << i;
    }
    EXPECT_EQ(frames[299].values[0], 0.1);
    EXPECT_NEAR(frames[497].values[0], 0.1 - (heave_rate * 0.1), 1e-3) << "100 ms into the fall";
    EXPECT_EQ(frames.back().values[0], 0.1);
}

TEST_F(LinkRules, InLockstepAResentInputIsAnsweredAgainAndNeverSteppedTwice) {
    open({}, true);
    send(cockpit, Subscribe{{"motion.heave"}, 1});
    const Datagram input{{cockpit.run, 2, now}, Inputs{}};
    deliver(cockpit, input);
    deliver(cockpit, input);
    deliver(cockpit, {{cockpit.run, 3, now}, Inputs{}}); // too early
    EXPECT_EQ(server->cockpit().commands, 1);
    EXPECT_TRUE(received<Outputs>(cockpit).empty());

    signals[heave] = 0.1;
    server->take_frame({10, 0.01, now, input.stamp, 1, signals}, now);
    server->serve(now += 60'000 * ms);
    deliver(cockpit, input);
    const auto answers = received<Outputs>(cockpit);
    ASSERT_EQ(answers.size(), 2);
    EXPECT_EQ(answers[1].tick, 10);
    EXPECT_THAT(answers[1].values, ElementsAre(0.1));
    EXPECT_TRUE(server->cockpit().live);
}

TEST(TickPhase, LooksJustAfterEachTickDespiteLateOnesAndAStall) {
    TickPhase phase(0.001);
    std::int64_t origin = 123'456'789;
    for (std::int64_t tick = 1; tick < 400; ++tick) {
        origin += tick == 200 ? 250 * ms : 0;
        const std::int64_t began = origin + (tick * ms) + (tick % 10 == 0 ? 600'000 : 5'000);
        phase.observe(static_cast<std::uint64_t>(tick), began);
        const std::int64_t after_next = phase.next_look(began + 50'000) - (origin + ((tick + 1) * ms));
        ASSERT_GT(after_next, 5'000) << tick;
        ASSERT_LT(after_next, 50'000) << tick;
    }
}

} // namespace
} // namespace driveloop
