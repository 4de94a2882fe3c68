#include "tests/support/drive.h"
#include "tests/tick_guard/guard.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

const Overrides troubled{"start.speed=20",
                         "vehicle.sensor.preset=typical",
                         "rig.hand_over=abs",
                         "fault.late.kind=delay",
                         "fault.late.signal=sensor.*",
                         "fault.late.delay=20 ms",
                         "fault.late.at=0.1",
                         "fault.foot.kind=force",
                         "fault.foot.signal=driver.throttle",
                         "fault.foot.value=1",
                         "fault.foot.when=body.x > 1 m",
                         "fault.leak.kind=air_leak",
                         "fault.leak.rate=1 bar/s",
                         "fault.leak.at=0",
                         "fault.tooth.kind=missing_tooth",
                         "fault.tooth.wheel=1L",
                         "fault.tooth.at=0",
                         "fault.burst.kind=blow_out",
                         "fault.burst.wheel=2R",
                         "fault.burst.at=0.2",
                         "fault.valve.kind=stuck_valve",
                         "fault.valve.valve=outlet",
                         "fault.valve.wheel=2L",
                         "fault.valve.at=0.2"};

const InputValues commands{
    {"driver.selector", 1},     {"outside.engine.mode", 1},         {"outside.engine.speed", 200},
    {"outside.brakes.mode", 2}, {"outside.brakes.deceleration", 1}, {"outside.wheel.1R.inlet_valve", 1}};

TEST(Bench, SensorsFaultsAndRequestsKeepTheRulesOfTheTickAndAreAllInASnapshot) {
    Drive drive(world_of("truck", troubled), commands);
    drive.run(0.15);
    Simulation& original = drive.simulation();
    Simulation copy = original;
    Offences offences;
    guard(offences, [&] {
        copy.step();
        copy = original;
        for (int tick = 0; tick < 500; ++tick) {
            original.step();
            copy.step();
        }
    });
    EXPECT_EQ(offences, Offences{});
    EXPECT_EQ(drive["fault.burst.active"], 1);
    EXPECT_TRUE(std::ranges::equal(original.signals(), copy.signals()));
}

TEST(Bench, NeitherAFaultNorAnOutsideControllerOutlastsTheSafetyLatch) {
    Drive drive(world_of("truck", troubled), commands);
    drive.set("brakes.outside", 1);
    drive.run(0.5);
    ASSERT_EQ(drive["driver.throttle"], 1);
    ASSERT_EQ(drive["wheel.1R.inlet_valve"], 1);
    ASSERT_EQ(drive["wheel.1R.brake_pressure"], 0);

    drive.set("safety.trip", static_cast<double>(Fault::cockpit_silent));
    drive.run(2);
    EXPECT_EQ(drive["driver.throttle"], 0);
    EXPECT_LT(drive["engine.torque"], 0);
    EXPECT_EQ(drive["wheel.1R.inlet_valve"], 0);
    EXPECT_GT(drive["wheel.1R.brake_pressure"], 1 * bar);
}

} // namespace
} // namespace driveloop
