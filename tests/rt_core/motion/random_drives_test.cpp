#include "rt_core/world/model.h"
#include "tests/rt_core/motion/rigs.h"
#include "tests/support/drive.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace driveloop {
namespace {

constexpr double step = 0.001;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// One rig under one kind of cueing.
struct SeatOnTest {
    std::string name;
    MotionCueing cueing;
    MotionState state;
    LimitWatch watch;
};

struct Mishaps {
    int crashes = 0;
    int rollovers = 0;
    int resets = 0;
    int gain_changes = 0;
    int not_finite = 0;
};

WorldSettings random_world(unsigned seed, Dice& dice) {
    Overrides changes{fmt::format("start.speed={}", dice.between(17, 30))};
    switch (seed % 4) {
    case 0: // a wall all round
        changes.insert(changes.end(),
                       {"wall.yard.points=[[25, -20], [35, 20], [-20, 25], [-20, -25], [24, -20]]",
                        "wall.yard.height=2"});
        return world_of("car", changes);
    case 1: // top-heavy
        changes.insert(changes.end(), {"vehicle.payload.cargo.cg=[-3.9, 0, 2.6]", "vehicle.esp.enabled=false",
                                       "vehicle.roll_stability.enabled=false"});
        return world_of("truck", changes);
    case 2:
        changes.insert(changes.end(),
                       {"ground.rough.track.class=E", fmt::format("ground.rough.track.seed={}", seed)});
        return world_of("offroad_4x4", changes);
    default: // towards the jump
        changes.push_back(fmt::format("start.x={}", dice.between(95, 112)));
        return world_of("car", changes, "bumps");
    }
}

void reset(Drive& drive, std::vector<SeatOnTest>& seats) {
    drive.simulation().start();
    for (SeatOnTest& seat : seats) {
        seat.state.cueing = seat.cueing.initial_state().cueing; // the platform stays where it is
    }
}

/// One run of a vehicle feeds every seat.
void drive_at_random(unsigned seed, std::vector<SeatOnTest>& seats, Mishaps& mishaps) {
    Dice dice(seed);
    Drive drive(random_world(seed, dice), {{"driver.selector", 1}});
    Simulation& simulation = drive.simulation();
    const std::array odd_values{not_a_number, unlimited, -unlimited, 1e300};
    Trims trims{};
    double engagement = 1;
    bool crashed = false;
    bool rolled = false;
    for (int tenth = 0; tenth < 80; ++tenth) {
        if (dice.one_in(12)) {
            drive.set({{"driver.steering", dice.between(-7, 7)},
                       {"driver.throttle", dice.between(0, 1)},
                       {"driver.brake", as_number(dice.one_in(5))}});
        }
        if (dice.one_in(4)) {
            trims.at(static_cast<std::size_t>(dice.between(0, 10))) =
                dice.pick(std::array{-1.0, 1.0, 1.0, 5.0, not_a_number});
            engagement = dice.one_in(8) ? 0 : 1;
            ++mishaps.gain_changes;
        }
        if (dice.one_in(100)) {
            reset(drive, seats);
            ++mishaps.resets;
        }
        const int spoilt_steps = dice.one_in(30) ? dice.pick(std::array{1, 100}) : 0;
        mishaps.not_finite += std::min(spoilt_steps, 1);
        for (int i = 0; i < 100; ++i) {
            simulation.step();
            Ride ride = ride_of(simulation.model(), simulation.state());
            if (i < spoilt_steps) {
                *dice.pick(std::array{&ride.specific_force.y, &ride.angular_velocity.x, &ride.speed,
                                      &ride.engine_speed}) = dice.pick(odd_values);
            }
            for (SeatOnTest& seat : seats) {
                seat.cueing.update(seat.state, ride, trims, engagement);
                const std::string passed = seat.watch.judge(seat.state.limiter.pose);
                ASSERT_TRUE(passed.empty()) << passed << " on " << seat.name << " in drive " << seed;
            }
        }
        crashed = crashed || drive["impact.count"] > 0;
        rolled = rolled || std::abs(drive["body.roll"]) > 70 * degree;
    }
    mishaps.crashes += static_cast<int>(crashed);
    mishaps.rollovers += static_cast<int>(rolled);
}

// DRIVELOOP_MOTION_DRIVES=1000 runs the full set.
TEST(RandomDrives, PassNoLimitOnAnyRigWithEitherCueing) {
    const char* asked = std::getenv("DRIVELOOP_MOTION_DRIVES");
    const unsigned long count = asked == nullptr ? 12 : std::stoul(asked);
    std::vector<SeatOnTest> seats;
    for (const std::string rig : shipped_platforms) {
        for (const std::string kind : {"classical", "predictive"}) {
            const MotionSettings settings = motion_of(rig, {"cueing=" + kind});
            const MotionCueing cueing(settings, step);
            seats.push_back({fmt::format("{}, {}", rig, kind),
                             cueing,
                             cueing.initial_state(),
                             {settings.geometry, step}});
        }
    }
    Mishaps mishaps;
    for (unsigned seed = 0; seed < count; ++seed) {
        ASSERT_NO_FATAL_FAILURE(drive_at_random(seed, seats, mishaps));
    }
    fmt::print(
        "{} drives: {} with an impact, {} with a rollover; {} resets, {} changes of gain, {} spoilt rides\n",
        count, mishaps.crashes, mishaps.rollovers, mishaps.resets, mishaps.gain_changes, mishaps.not_finite);
    EXPECT_GT(std::min({mishaps.crashes, mishaps.rollovers, mishaps.resets, mishaps.not_finite}), 0);
    for (SeatOnTest& seat : seats) {
        EXPECT_TRUE(seat.watch.met_travel) << seat.name << " was not put to the test";
        // The cueing has come through too: it lets the platform back to neutral.
        for (int i = 0; i < 60000; ++i) {
            seat.cueing.update(seat.state, {});
        }
        EXPECT_LT(std::sqrt(dot(seat.state.limiter.pose, seat.state.limiter.pose)), 1e-3) << seat.name;
    }
}

} // namespace
} // namespace driveloop
