#include "tests/tools/platform_bench.h"

#include <gmock/gmock.h>

#include <random>

namespace driveloop {
namespace {

using enum PlatformMode;
using testing::HasSubstr;

constexpr double stillness = 1e-3;

/// Whatever a test does, the emulator must never have been sent past a limit or anything malformed.
class EachBase : public testing::TestWithParam<const char*>, protected PlatformBench {
protected:
    EachBase() : PlatformBench(GetParam()) {}

    void SetUp() override {
        ASSERT_TRUE(raise()) << words();
        run(3);
        ASSERT_GT(movement(), 10 * stillness);
    }

    void TearDown() override {
        EXPECT_EQ(drive().breaches(), 0) << drive().describe();
        EXPECT_EQ(base->counts().malformed, 0U);
        EXPECT_EQ(status().counts.malformed, 0U);
    }

    void expect_rest_in(PlatformFault cause) {
        run(8);
        EXPECT_EQ(status().mode, fault);
        EXPECT_EQ(status().fault, cause);
        EXPECT_LT(movement(), stillness);
        EXPECT_TRUE(status().idle);
    }

    /// Nothing moves when the cause goes, nor at the first press; the second raises it.
    void expect_two_presses_to_run() {
        const PlatformFault cause = status().fault;
        run(rig.base.quiet_time + 1);
        EXPECT_EQ(status().fault, cause);
        EXPECT_LT(movement(), 20 * stillness);
        request.engage = true;
        run(2);
        EXPECT_EQ(status().fault, PlatformFault::none) << words();
        EXPECT_LT(movement(), stillness);
        EXPECT_TRUE(raise()) << words();
        run(3);
        EXPECT_EQ(status().mode, running);
    }

    [[nodiscard]] bool reports_pose() const { return driver->abilities().reports_pose; }
};

TEST_P(EachBase, FollowsTheCueAndParks) {
    EXPECT_EQ(status().sent, request.cue);
    const Pose gap = moved(drive().pose_at(drive().demand()), -1, request.cue);
    EXPECT_LT(std::sqrt(dot(gap, gap)), 0.002);
    request.park = true;
    step();
    EXPECT_EQ(status().mode, parking);
    ASSERT_TRUE(reaches(parked));
    EXPECT_TRUE(until([&] { return status().idle; }));
    EXPECT_TRUE(drive().at_home());
    EXPECT_LT(movement(), stillness);
    EXPECT_TRUE(raise());
}

TEST_P(EachBase, HoldsAtNeutralThroughAPause) {
    request.supply = CueSupply::resting;
    run(rig.base.fade_time + 1);
    EXPECT_EQ(status().mode, holding);
    EXPECT_EQ(status().sent, Pose{});
    EXPECT_EQ(drive().state(), DriveState::engaged);
    request.supply = CueSupply::live;
    run(3);
    EXPECT_EQ(status().sent, request.cue);
}

TEST_P(EachBase, StaysAtNeutralAfterAStallUntilEngagedAndParksIfLeft) {
    const auto stall = [&] {
        request.supply = CueSupply::stalled;
        step();
        request.supply = CueSupply::live;
        run(3);
    };
    stall();
    EXPECT_EQ(words(), "holding: the simulation stalled");
    EXPECT_EQ(status().sent, Pose{});
    request.engage = true;
    step();
    EXPECT_EQ(status().mode, running);
    stall();
    run(rig.base.hold_time);
    expect_rest_in(PlatformFault::simulation_stalled);
    EXPECT_TRUE(drive().at_home());
}

TEST_P(EachBase, LeavesOnlyOnceItHasParked) {
    request.leaving = true;
    ASSERT_TRUE(until([&] { return status().left; }));
    EXPECT_TRUE(status().lowered);
    EXPECT_EQ(status().fault, PlatformFault::none);
    EXPECT_EQ(drive().trouble(), DriveTrouble::none);
    drive().advance(0.3);
    EXPECT_TRUE(drive().at_home());
}

TEST_P(EachBase, APulledCableEndsAtRest) {
    pull_cable(true);
    expect_rest_in(PlatformFault::link_lost);
    EXPECT_TRUE(drive().at_home());
    request.engage = true;
    run(2);
    EXPECT_EQ(status().mode, fault);
    pull_cable(false);
    expect_two_presses_to_run();
}

TEST_P(EachBase, AnEmergencyStopEndsAtRestAndItsReleaseMovesNothing) {
    drive().inflict(DriveTrouble::emergency_stop);
    request.stop = rig.base.kind == BaseKind::thanos; // it can tell the host nothing
    expect_rest_in(rig.base.kind == BaseKind::smc3 ? PlatformFault::feedback_strayed
                                                   : PlatformFault::emergency_stop);
    request.engage = request.stop || rig.base.kind != BaseKind::smc3;
    run(2);
    EXPECT_EQ(status().mode, fault) << "cleared while the stop was still pressed";
    drive().mend();
    request.stop = false;
    if (!reports_pose()) {
        drive().command(drive().position()); // the controller takes up where it stands, and parks itself
    }
    run(reports_pose() ? 0 : 5);
    expect_two_presses_to_run();
}

TEST_P(EachBase, AHostThatIsHeldUpDoesNotTakeUpWhereItLeftOff) {
    hold_up(2);
    expect_rest_in(PlatformFault::stream_stalled);
    expect_two_presses_to_run();
}

TEST_P(EachBase, ARestartBeginsFromWhereTheBaseIs) {
    for (const double absence : {0.0, 2.0, 6.0}) {
        SCOPED_TRACE(absence);
        hold_up(absence);
        restart_driver();
        run(rig.base.quiet_time + 6);
        request.engage = status().fault != PlatformFault::none;
        run(1.5);
        ASSERT_TRUE(raise()) << words();
        run(3);
    }
}

TEST_P(EachBase, NoOrderOfPressesAndTroublesPassesALimit) {
    std::minstd_rand random(7);
    int runs = 0;
    for (int event = 0; event < 80; ++event) {
        const auto choice = random() % 8;
        request.engage = choice < 4;
        request.park = choice == 4 && event % 2 == 0;
        request.jumped = choice == 5;
        time += choice == 5 ? 1 : 0;
        request.supply = choice == 6 ? static_cast<CueSupply>(random() % 4) : CueSupply::live;
        run(std::uniform_real_distribution(0.0, 2.0)(random));
        runs += status().mode == running ? 1 : 0;
    }
    EXPECT_GT(runs, 10);
    request.leaving = true;
    EXPECT_TRUE(until([&] { return status().left && status().lowered; }));
}

INSTANTIATE_TEST_SUITE_P(Platform, EachBase,
                         testing::Values("moog_2000e", "moog_mbe", "thanos", "smc3", "packet_base"),
                         [](const auto& each) { return std::string(each.param); });

class EachBaseWithFeedback : public EachBase {};

TEST_P(EachBaseWithFeedback, AJammedLegIsAFaultAndIsNotStrainedAgainst) {
    drive().jam();
    ASSERT_TRUE(until([&] { return status().mode == fault; }, 3));
    expect_rest_in(PlatformFault::feedback_strayed);
    drive().mend();
    run(1);
    expect_two_presses_to_run();
}

TEST_P(EachBaseWithFeedback, ABaseFaultIsNamed) {
    drive().inflict(DriveTrouble::amplifier);
    const bool can_say = rig.base.kind != BaseKind::smc3;
    expect_rest_in(can_say ? PlatformFault::base_fault : PlatformFault::feedback_strayed);
    EXPECT_EQ(words().find("the base says") != std::string::npos, can_say) << words();
    drive().mend();
    expect_two_presses_to_run();
}

INSTANTIATE_TEST_SUITE_P(Platform, EachBaseWithFeedback,
                         testing::Values("moog_2000e", "moog_mbe", "smc3", "packet_base"),
                         [](const auto& each) { return std::string(each.param); });

TEST(PlatformStates, NothingRisesWithoutAPressAndItWaitsAtNeutralForTheDriver) {
    PlatformBench bench("moog_2000e");
    bench.run(5);
    EXPECT_EQ(bench.status().mode, parked);
    EXPECT_TRUE(bench.drive().at_home());
    bench.request = {.supply = CueSupply::resting, .engage = true};
    EXPECT_TRUE(bench.reaches(rising));
    EXPECT_TRUE(bench.reaches(ready));
    EXPECT_LT(bench.movement(), stillness);
}

TEST(PlatformStates, RidesOutLostPackets) {
    for (const char* rig : {"moog_2000e", "moog_mbe", "thanos", "smc3", "packet_base"}) {
        PlatformBench bench(rig, {.loss = 0.1});
        ASSERT_TRUE(bench.raise()) << rig;
        bench.run(10);
        EXPECT_EQ(bench.words(), "running") << rig;
        EXPECT_EQ(bench.drive().breaches(), 0) << rig;
        EXPECT_GT(bench.base->counts().lost, 50U) << rig;
    }
}

TEST(PlatformStates, ABaseThatNeverArrivesIsToldToPark) {
    PlatformBench bench("moog_2000e", {.lift_time = 8}, {"rig.platform.base.patience=4"});
    EXPECT_FALSE(bench.raise());
    EXPECT_EQ(bench.status().fault, PlatformFault::base_overdue);
    EXPECT_TRUE(bench.drive().at_home());
}

TEST(PlatformStates, ABaseThatLetsGoByItselfIsNotEngagedAgain) {
    PlatformBench bench("moog_2000e");
    ASSERT_TRUE(bench.raise());
    bench.drive().lower();
    bench.run(8);
    EXPECT_EQ(bench.status().fault, PlatformFault::base_disengaged);
    EXPECT_EQ(bench.drive().state(), DriveState::idle);
}

TEST(PlatformStates, ABaseThatGivesUpRisingIsNotEngagedAgain) {
    PlatformBench bench("moog_2000e");
    ASSERT_TRUE(bench.until([&] { return bench.status().attentive; }));
    bench.request.engage = true;
    bench.run(1);
    bench.drive().lower();
    bench.run(8);
    EXPECT_EQ(bench.status().fault, PlatformFault::base_disengaged);
    EXPECT_EQ(bench.drive().state(), DriveState::idle);
}

TEST(PlatformStates, AfterAShortPauseOfTheHostTheCommandStartsFromRest) {
    PlatformBench bench("packet_base");
    ASSERT_TRUE(bench.raise());
    bench.run(3);
    const auto stride = [&] {
        const Pose before = bench.status().sent;
        bench.step();
        const Pose way = moved(bench.status().sent, -1, before);
        return std::sqrt(dot(way, way));
    };
    const double usual = stride();
    bench.hold_up(0.15);
    EXPECT_LT(stride(), 0.01 * usual);
    bench.run(3);
    EXPECT_EQ(bench.status().sent, bench.request.cue);
    EXPECT_EQ(bench.drive().breaches(), 0) << bench.drive().describe();
}

/// A sequencer alone, at neutral, whose base reports what the test says.
struct ToldSequencer {
    BaseRig rig = load_base_rig({.rig = "packet_base"});
    PlatformSequencer sequencer{rig.base, rig.geometry(), {.replies = true, .reports_pose = true}};
    BaseNews news{.contact = BaseContact::good, .fresh = true};

    ToldSequencer() {
        sequencer.step({.engage = true}, news);
        run(1);
    }

    /// Gives the greatest speed of the roll that is sent, in rad/s.
    double run(double duration) {
        double most = 0;
        for (int n = 0; n < duration * rig.base.rate; ++n) {
            const double before = sequencer.pose()[pose_axis::roll];
            sequencer.step({}, news);
            most = std::max(most, std::abs(sequencer.pose()[pose_axis::roll] - before) * rig.base.rate);
        }
        return most;
    }
};

TEST(PlatformStates, TheCommandNeverLeapsToFeedbackThatIsWrong) {
    ToldSequencer told;
    const AxisLimits roll = told.rig.geometry().axes[pose_axis::roll];
    told.news.report.pose[pose_axis::roll] = roll.high / 2;
    EXPECT_LT(told.run(6), 0.2 * roll.speed);
    EXPECT_EQ(told.sequencer.fault(), PlatformFault::feedback_strayed);
    EXPECT_NEAR(told.sequencer.pose()[pose_axis::roll], roll.high / 2, 0.03 * roll.high);
}

TEST(PlatformStates, TheTargetFollowsASeatThatSagsUnderTheEmergencyStop) {
    ToldSequencer told;
    told.news.report.emergency_stop = true;
    told.run(3);
    told.news.report.pose[pose_axis::roll] = 0.05;
    told.run(0.05);
    EXPECT_EQ(told.sequencer.pose(), told.news.report.pose);
}

/// The emulator's checks must be able to fail.
TEST(EmulatedBase, RefusesWhatABaseCouldNotFollow) {
    const auto verdict = [](const std::function<double(double)>& heave) {
        PlatformBench bench("moog_2000e");
        bench.request.supply = CueSupply::resting;
        bench.run(1);
        bench.request.engage = true;
        EXPECT_TRUE(bench.reaches(ready));
        const auto protocol = make_protocol(bench.rig.base, bench.rig.geometry());
        for (int n = 0; n < 180; ++n) {
            bench.base->hear(protocol->pack(BaseOrder::follow, {0, 0, heave(n / 60.0)}, running));
            bench.base->advance(bench.period);
        }
        return bench.drive().describe();
    };
    EXPECT_EQ(verdict([](double t) { return 0.05 * (1 - std::cos(t)); }), "engaged");
    EXPECT_THAT(verdict([](double t) { return 0.05 * t * t; }),
                HasSubstr("heave was sent beyond its travel"));
    EXPECT_THAT(verdict([](double t) { return 0.5 * t * t; }), HasSubstr("heave was sent too fast"));
    EXPECT_THAT(verdict([](double t) { return 0.2 * t; }), HasSubstr("heave was accelerated too hard"));

    PlatformBench seat("thanos");
    seat.base->hear(make_protocol(seat.rig.base, seat.rig.geometry())->pack(BaseOrder::follow, {}, running));
    seat.base->advance(0.01);
    seat.base->hear(make_protocol(seat.rig.base, seat.rig.geometry())->pack(BaseOrder::follow, {}, running));
    EXPECT_THAT(seat.drive().describe(), HasSubstr("far from where it stood"));
}

} // namespace
} // namespace driveloop
