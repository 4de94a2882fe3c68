#include "rt_core/loop/mailbox.h"
#include "rt_core/loop/pacer.h"
#include "rt_core/loop/punctual_clock.h"
#include "rt_core/loop/real_time_thread.h"
#include "rt_core/loop/ring.h"
#include "tests/rt_core/loop/scripted_clock.h"

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <thread>

namespace driveloop {
namespace {

TEST(Histogram, QuantilesAreNeverLowAndAtMostOneBinHigh) {
    Histogram histogram;
    for (std::int64_t value = 1; value <= 100'000; ++value) {
        histogram.add(value * 37);
    }
    for (const auto& [share, rank] : {std::pair{0.5, 50'000}, {0.99, 99'000}, {0.999, 99'900}}) {
        const std::int64_t exact = rank * std::int64_t{37};
        EXPECT_GE(histogram.quantile(share), exact);
        EXPECT_LE(histogram.quantile(share), exact + (exact / 64));
    }
    EXPECT_EQ(histogram.quantile(1), 3'700'000);
    EXPECT_EQ(histogram.greatest(), 3'700'000);
}

TEST(Histogram, TakesAnyDuration) {
    Histogram histogram;
    EXPECT_EQ(histogram.quantile(0.5), 0);
    histogram.add(-5);
    histogram.add(127);
    histogram.add(std::numeric_limits<std::int64_t>::max());
    EXPECT_EQ(histogram.quantile(0.1), 0);
    EXPECT_EQ(histogram.quantile(0.5), 127);
    EXPECT_EQ(histogram.quantile(0.9), std::numeric_limits<std::int64_t>::max());
}

class Pacing : public testing::Test {
protected:
    /// Runs ticks that each compute for `work`, and gives the last one's beginning, from the origin.
    std::int64_t run(int ticks, std::int64_t work = 100 * microsecond) {
        std::int64_t began = 0;
        for (int tick = 0; tick < ticks; ++tick) {
            began = pacer.begin_tick();
            clock.compute(work);
            pacer.end_tick();
        }
        return began - ScriptedClock::boot;
    }

    ScriptedClock clock;
    Timing timing;
    Pacer pacer{clock, 0.001, timing};
};

TEST_F(Pacing, LatenessAndWorkAreMeasuredApart) {
    run(5);
    clock.oversleep_once(30 * microsecond);
    EXPECT_EQ(run(5), 10 * millisecond);
    EXPECT_EQ(timing.lateness.quantile(0.5), 0);
    EXPECT_EQ(timing.lateness.greatest(), 30 * microsecond);
    EXPECT_EQ(timing.work.greatest(), 100 * microsecond);
    EXPECT_EQ(timing.misses() + timing.caught_up, 0U);
}

TEST_F(Pacing, ALateWakeIsCaughtUpInPhaseAndIsTheHosts) {
    // Woken 5 ms late, tick k ends 5.1 - 0.9 k ms after it was due: over 1 ms for k = 0 to 4.
    clock.oversleep_once(5 * millisecond);
    EXPECT_EQ(run(20), 20 * millisecond);
    EXPECT_EQ(timing.ticks(), 20U);
    EXPECT_EQ(timing.host_misses, 5U);
    EXPECT_EQ(timing.own_misses, 0U);
    EXPECT_EQ(timing.caught_up, 5U);
}

TEST_F(Pacing, OurLongTickAndThoseQueuedBehindItAreOurs) {
    // They end 3.5, 2.6, 1.7 and 0.8 ms after they were due.
    run(1, 3500 * microsecond);
    EXPECT_EQ(run(9), 10 * millisecond);
    EXPECT_EQ(timing.own_misses, 3U);
    EXPECT_EQ(timing.host_misses, 0U);
}

TEST_F(Pacing, PreemptionInsideATickIsTheHosts) {
    pacer.begin_tick();
    clock.compute(100 * microsecond);
    clock.preempt(3400 * microsecond);
    pacer.end_tick();
    run(9);
    EXPECT_EQ(timing.work.greatest(), 3500 * microsecond);
    EXPECT_EQ(timing.host_misses, 3U);
    EXPECT_EQ(timing.own_misses, 0U);
}

TEST_F(Pacing, GivingUpABacklogKeepsTheGrid) {
    clock.oversleep_once(500'300 * microsecond);
    pacer.begin_tick();
    pacer.give_up_backlog();
    pacer.end_tick();
    EXPECT_EQ(run(1), 502 * millisecond);
    EXPECT_EQ(timing.given_up_ns, 500 * millisecond);
    EXPECT_EQ(timing.caught_up, 0U);
}

TEST_F(Pacing, APeriodOfNoWholeNanosecondsDoesNotDrift) {
    pacer = Pacer(clock, 1.0 / 3000, timing);
    EXPECT_EQ(run(300'000), 100'000 * millisecond);
}

TEST(HostClock, SleepsUntilTheTimeWithoutUsingTheProcessor) {
    HostClock clock;
    const std::int64_t used = clock.thread_time();
    const std::int64_t until = clock.now() + (200 * millisecond);
    clock.sleep_until(until);
    EXPECT_GE(clock.now(), until);
    EXPECT_LT(clock.thread_time() - used, 100 * millisecond);
}

TEST(PunctualClock, IsNeverEarlyAndSleepsForMostOfTheWait) {
    PunctualClock clock(0.001);
    const std::int64_t used = clock.thread_time();
    for (int tick = 0; tick < 100; ++tick) {
        const std::int64_t until = clock.now() + (2 * millisecond);
        clock.sleep_until(until);
        ASSERT_GE(clock.now(), until);
    }
    EXPECT_LT(clock.thread_time() - used, 100 * millisecond);
}

TEST(RealTimeThread, SaysWhatTheSystemDidAndPutsItBack) {
    const int policy = sched_getscheduler(0);
    {
        const RealTimeThread thread({.priority = 7, .cpu = CPU_SETSIZE - 1, .lock_memory = false});
        const std::vector<HostRequest>& requests = thread.requests();
        ASSERT_EQ(requests.size(), 3U);
        EXPECT_EQ(requests.front().name, "affinity");
        EXPECT_FALSE(requests.front().granted());
        EXPECT_EQ(requests.back().name, "priority");
        EXPECT_EQ(requests.back().granted(), sched_getscheduler(0) == SCHED_FIFO);
    }
    EXPECT_EQ(sched_getscheduler(0), policy);
}

/// Wide enough that a copy made while it is written would be seen as torn.
using Message = std::array<std::uint64_t, 32>;
constexpr std::uint64_t messages = 100'000;

bool whole(const Message& message) {
    return message.front() == message[15] && message.front() == message.back();
}

TEST(Mailbox, GivesOnlyTheNewestValue) {
    Mailbox<int> mailbox(7);
    EXPECT_FALSE(mailbox.collect());
    EXPECT_EQ(mailbox.latest(), 7);
    for (const int value : {1, 2, 3}) {
        mailbox.draft() = value;
        mailbox.post();
    }
    EXPECT_TRUE(mailbox.collect());
    EXPECT_FALSE(mailbox.collect());
    EXPECT_EQ(mailbox.latest(), 3);
}

TEST(Mailbox, ValuesCrossThreadsWholeAndInOrder) {
    Mailbox<Message> mailbox;
    const std::jthread writer([&] {
        for (std::uint64_t number = 1; number <= messages; ++number) {
            mailbox.draft().fill(number);
            mailbox.post();
        }
    });
    for (std::uint64_t last = 0; last < messages;) {
        if (mailbox.collect()) {
            ASSERT_TRUE(whole(mailbox.latest()));
            ASSERT_GT(mailbox.latest().front(), last);
            last = mailbox.latest().front();
        }
    }
}

TEST(Ring, LosesAndCountsTheNewestWhenFull) {
    Ring<int> ring(2);
    for (const int value : {1, 2, 3}) {
        if (int* slot = ring.claim()) {
            *slot = value;
            ring.push();
        }
    }
    EXPECT_EQ(ring.lost(), 1U);
    for (const int value : {1, 2}) {
        EXPECT_EQ(*ring.front(), value);
        ring.pop();
    }
    EXPECT_EQ(ring.front(), nullptr);
}

TEST(Ring, EveryItemCrossesThreadsInOrderOrIsCountedLost) {
    Ring<Message> ring(100);
    const std::jthread writer([&] {
        for (std::uint64_t number = 1; number <= messages; ++number) {
            if (Message* slot = ring.claim()) {
                slot->fill(number);
                ring.push();
            }
        }
    });
    std::uint64_t last = 0;
    for (std::uint64_t received = 0; received + ring.lost() < messages;) {
        if (const Message* message = ring.front()) {
            ASSERT_TRUE(whole(*message));
            ASSERT_GT(message->front(), last);
            last = message->front();
            ring.pop();
            ++received;
        }
    }
    EXPECT_EQ(ring.front(), nullptr);
}

} // namespace
} // namespace driveloop
