#include "rt_core/math/rotation.h"
#include "rt_core/motion/perception.h"
#include "tests/rt_core/motion/rigs.h"
#include "tests/support/drive.h"

#include <gtest/gtest.h>

#include <complex>

namespace driveloop {
namespace {

constexpr double step = 0.001;

TEST(Washout, HeaveHasTheThirdOrderResponse) {
    const Washout washout({}, {0, 0, 1.2}, step);
    for (const double omega : {0.5, 3.0, 12.0}) {
        WashoutState state;
        double amplitude = 0;
        for (int i = 0; i < 60000; ++i) {
            const double heave = washout.update(state, {0, 0, std::sin(omega * i * step), 0, 0, 0})[2];
            amplitude = i > 45000 ? std::max(amplitude, heave) : 0;
        }
        const std::complex s(0.0, omega);
        EXPECT_NEAR(amplitude / std::abs(s / ((s + 4.0) * (s + 4.0) * (s + 0.4))), 1, 0.01);
    }
}

TEST(Washout, ALastingForceBecomesSlowTiltAndThePlatformReturnsToCentre) {
    const Washout washout({}, {0, 0, 1.2}, step);
    WashoutState state;
    Pose pose{};
    for (int i = 0; i < 60000; ++i) {
        const Pose next = washout.update(state, {0.8, 1.2, 0, 0, 0, 0.1});
        ASSERT_LE(std::abs(next[3] - pose[3]), 3 * degree * step * (1 + 1e-9));
        if (i == 300) {
            EXPECT_GT(std::min({next[0], next[1], next[5]}), 0) << "each onset is the way of the vehicle's";
        }
        pose = next;
    }
    EXPECT_NEAR(standard_gravity * pose[3], 1.2, 1e-6);
    EXPECT_NEAR(standard_gravity * pose[4], -0.8, 1e-6);
    EXPECT_NEAR(std::abs(pose[0]) + std::abs(pose[1]) + std::abs(pose[2]) + std::abs(pose[5]), 0, 1e-4);
}

/// A platform with a driver on it.
struct Rider {
    explicit Rider(const MotionSettings& settings) : cueing(settings, step), state(cueing.initial_state()) {}

    /// Gives the stimulus at the head.
    Pose take(const Ride& ride, const Trims& trims = {}) {
        const Pose before = state.limiter.speed;
        cueing.update(state, ride, trims);
        acceleration = scaled(1 / step, moved(state.limiter.speed, -1, before));
        return stimulus_on_platform(state.limiter.pose, state.limiter.speed, acceleration,
                                    cueing.settings().geometry.head);
    }

    MotionCueing cueing;
    MotionState state;
    Pose acceleration{};
};

constexpr std::array both_kinds{CueingKind::classical, CueingKind::predictive};

TEST(Perception, HasThePublishedResponses) {
    const Perception perception(0.005);
    for (const double omega : {0.2, 2.0, 15.0}) {
        PerceptionState state;
        Pose peaks{};
        for (int i = 0; i < 40000; ++i) {
            const Pose felt = perception.feel(state, scaled(std::sin(omega * i * 0.005), {1, 1, 1, 1, 1, 1}));
            peaks = i > 33000 ? Pose{std::max(peaks[0], felt[0]), std::max(peaks[1], felt[3])} : Pose{};
        }
        const std::complex s(0.0, omega);
        const auto otolith = 0.5 * (10.0 * s + 1.0) / ((5.0 * s + 1.0) * (0.016 * s + 1.0));
        const auto canal = 5.73 * 80 * s * s / ((5.73 * s + 1.0) * (80.0 * s + 1.0));
        EXPECT_NEAR(peaks[0] * 0.17 / std::abs(otolith), 1, 0.01);
        EXPECT_NEAR(peaks[1] * 3 * degree / std::abs(canal), 1, 0.01);
    }
}

TEST(Perception, TheStimulusIsWhatAnAccelerometerAtTheHeadWouldRead) {
    const Pose pose{0.1, -0.05, 0.02, 0.2, -0.15, 0.3};
    const Pose speed{0.2, 0.1, -0.1, 0.4, 0.3, -0.5};
    const Pose acceleration{1, -2, 0.5, 2, -1, 1.5};
    const Vec3 head{-0.2, 0.3, 1.1};
    const auto head_at = [&](double time) {
        const Pose now = moved(moved(pose, time, speed), square(time) / 2, acceleration);
        return linear_part(now) + to_matrix(from_angles(angular_part(now))) * head;
    };
    const Vec3 expected = transposed_times(to_matrix(from_angles(angular_part(pose))),
                                           1e8 * (head_at(1e-4) - 2 * head_at(0) + head_at(-1e-4)) +
                                               Vec3{0, 0, standard_gravity});
    const Vec3 force = linear_part(stimulus_on_platform(pose, speed, acceleration, head));
    EXPECT_LT(norm(force + Vec3{0, 0, standard_gravity} - expected), 1e-5);
}

TEST(Cueing, TheHeadIsGivenTheOnsetAndThenTheLastingForce) {
    for (const CueingKind kind : both_kinds) {
        Rider rider({.kind = kind});
        for (int i = 1; i <= 20000; ++i) {
            const double given = rider.take({{1, 0, standard_gravity}})[0];
            ASSERT_TRUE(i != 30 || given > 0.15) << given;
            ASSERT_TRUE(i < 20000 || std::abs(given - 0.4) < 0.06) << given;
        }
    }
}

// The reversed cue that users of washout meet when a long bend ends. The limits are what was measured, to
// keep it from growing.
TEST(Cueing, TheEndOfALongBendGivesLittleWrongWayCue) {
    struct Limits {
        double force; ///< m/s²
        double time;  ///< s beyond the threshold
        double tilt_rate;
    };
    for (const auto& [kind, limits] : {std::pair{CueingKind::classical, Limits{0.26, 0.25, 3.001}},
                                       {CueingKind::predictive, Limits{0.07, 0, 18.5}}}) {
        Rider rider({.kind = kind});
        Limits found{};
        for (int i = 0; i < 25000; ++i) {
            const double share = clamp01(std::min(i, 10500 - i) / 500.0); // the steering takes 0.5 s
            const Pose given = rider.take({{0, 0.4 * standard_gravity * share, standard_gravity}});
            found.force = std::max(found.force, -given[1]);
            found.time += -given[1] > perception_thresholds[1] ? step : 0;
            found.tilt_rate = std::max(found.tilt_rate, std::abs(given[3]) / degree);
        }
        EXPECT_LE(found.force, limits.force);
        EXPECT_LE(found.time, limits.time);
        EXPECT_LE(found.tilt_rate, limits.tilt_rate);
    }
}

TEST(Cueing, EveryTrimChangesLiveWithoutABump) {
    const Ride bend{{1.5, 2, standard_gravity}, {0, 0, 0.1}};
    for (const CueingKind kind : both_kinds) {
        Rider settled({.kind = kind, .gains = {0.2, 0.2, 0.2, 0.5, 0.5, 0.5}});
        for (int i = 0; i < 30000; ++i) {
            settled.take(bend);
        }
        const Pose before = settled.take(bend);
        for (const double change : {-1.0, 1.0}) {
            Rider rider = settled;
            Trims trims{};
            trims[pose_axis::sway] = trims[trim::washout] = trims[trim::tilt] = change;
            Pose last = before;
            for (int i = 0; i < 15000; ++i) {
                const Pose given = rider.take(bend, trims);
                ASSERT_LT(std::abs(given[1] - last[1]), 0.1 * perception_thresholds[1]) << i;
                ASSERT_FALSE(rider.state.limiter.limited);
                last = given;
            }
            EXPECT_NEAR(last[1], (1 + change) * before[1], 0.05);
            EXPECT_NEAR(last[0], before[0], 0.05);
        }
    }
}

TEST(Vibration, HasTheStrengthsThatAreSet) {
    const auto feel = [](const VibrationSettings& vibration, const Ride& ride, std::size_t axis) {
        Rider rider({.vibration = vibration});
        std::array<double, 3> found{}; // RMS, peak and Hz
        for (int i = 0; i < 12000; ++i) {
            const double before = rider.acceleration[axis];
            rider.take(i < 2000 ? Ride{.speed = ride.speed, .engine_speed = ride.engine_speed} : ride);
            const double now = rider.acceleration[axis];
            found = i < 2000 ? found
                             : std::array{std::hypot(found[0], now / 100), std::max(found[1], std::abs(now)),
                                          found[2] + (before < 0 && now >= 0 ? 0.1 : 0)};
        }
        return found;
    };
    EXPECT_NEAR(feel({.road = 0.2}, {.speed = 50 / 3.6}, pose_axis::heave)[0], 0.1, 0.003);
    EXPECT_EQ(feel({.road = 0.2, .engine = 0.2, .shift = 0.2}, {}, pose_axis::heave)[1], 0);
    const auto engine = feel({.engine = 0.3}, {.engine_speed = 1800 * rpm}, pose_axis::heave);
    EXPECT_NEAR(engine[1], 0.3, 0.003);
    EXPECT_NEAR(engine[2], 15, 0.11);
    EXPECT_EQ(feel({.engine = 0.3}, {.engine_speed = 5000 * rpm}, pose_axis::heave)[1], 0)
        << "too high to give";
    EXPECT_NEAR(feel({.shift = 0.5}, {.gear = 2}, pose_axis::surge)[1], 0.5, 0.005);
}

TEST(Forecast, LearnsASlalom) {
    Forecast forecast;
    const auto slalom = [](double time) { return std::sin(2 * time); };
    for (int i = 0; i <= 1500; ++i) {
        forecast.add(slalom(i * Forecast::period), 2);
    }
    const std::array times{0.0, 0.5, 1.0, 1.5};
    std::array<double, 4> values{};
    forecast.predict(times, 2, values);
    for (std::size_t k = 0; k < times.size(); ++k) {
        EXPECT_NEAR(values[k], slalom(15 + times[k]), 0.25);
    }
}

TEST(Forecast, KnowsAWeaveWithinOneSwingAndLetsGoWhenItEnds) {
    for (const double omega : {1.5, 2.4, 3.5}) {
        const double period = 2 * math::pi / omega;
        const auto weave = [&](double time) { return 0.3 * std::sin(omega * time); };
        TurnForecast forecast;
        int samples = 0;
        const auto expected_at = [&](double time) {
            for (; samples * Forecast::period < time; ++samples) {
                forecast.add(weave(std::min(samples * Forecast::period, 3 * period)));
            }
            std::array<double, 1> value{};
            forecast.predict(std::array{period / 4}, value);
            return value[0];
        };
        // At a crest a held turn would stay, and a weave comes back through zero.
        EXPECT_NEAR(expected_at(0.75 * period), 0, 0.1) << omega;
        EXPECT_NEAR(expected_at(2 * period), 0.3, 0.1) << omega;
        EXPECT_NEAR(expected_at(3 * period + 0.2), 0, 0.01) << omega;
    }
}

TEST(Forecast, BrakingLastsUntilTheVehicleWouldStand) {
    for (const double direction : {1.0, -1.0}) {
        CueForecast forecast;
        std::array<Pose, CueForecast::time_count> expected{};
        for (int i = 0; i <= 300; ++i) { // from 20 to 5 m/s at 5 m/s², which leaves 1 s
            const Ride ride{.speed = direction * (20 - 5 * i * Forecast::period)};
            expected = forecast.foresee({-5 * direction}, ride, {1, 1, 1, 1, 1, 1}, {0, 0.5, 1.5});
        }
        EXPECT_NEAR(expected[1][pose_axis::surge], -5 * direction, 0.5);
        EXPECT_NEAR(expected[2][pose_axis::surge], 0, 0.25);
    }
}

TEST(Platform, TheCueIsTakenAtTheDriversHead) {
    const InputValues circling{{"driver.selector", 1}, {"driver.throttle", 0.15}, {"driver.steering", 3}};
    Drive left(world_of("car", {"vehicle.driver.head=[-1.5, 0.5, 1.15]"}), circling);
    Drive right(world_of("car", {"vehicle.driver.head=[-1.5, -0.5, 1.15]"}), circling);
    left.run(12);
    right.run(12);
    ASSERT_GT(left["body.yaw_rate"], 0.3);
    EXPECT_NEAR((right["head.fy"] - left["head.fy"]) / square(left["body.yaw_rate"]), 1, 0.01) << "ω² × 1 m";
}

/// Runs until `done`, holding the model's own signals against the limits. Gives the s that were held back.
double watch_signals(Drive& drive, double seconds, const std::function<bool()>& done, LimitWatch& watch) {
    const auto signals =
        drive.simulation().signals().subspan(drive.simulation().table().id("motion.surge"), 6);
    double limited = 0;
    std::string passed;
    EXPECT_TRUE(drive.run_until(seconds, [&] {
        passed = watch.judge({signals[0], signals[1], signals[2], signals[3], signals[4], signals[5]});
        limited += step * drive["cueing.limited"];
        return !passed.empty() || done();
    }));
    EXPECT_EQ(passed, "");
    return limited;
}

// Users of other simulators have been kicked when an Euler angle jumped.
TEST(Platform, IsNotKickedWhenAnAngleFlips) {
    Drive car(world_of("car", {"start.speed=8", "vehicle.esp.enabled=false"}),
              {{"driver.selector", 1}, {"driver.throttle", 0.1}, {"driver.steering", 2.5}});
    LimitWatch watch(reference_hexapod(), step);
    const auto heading = [&] { return std::remainder(car["body.yaw"], 2 * math::pi); };
    watch_signals(car, 20, [&] { return heading() > 3; }, watch);
    const double yaw = car["motion.yaw"];
    EXPECT_EQ(watch_signals(car, 5, [&] { return heading() < 0 && heading() > -3; }, watch), 0);
    EXPECT_NEAR(car["motion.yaw"], yaw, 0.01);

    Drive spinning(world_of("car", {"start.speed=25", "start.yaw_rate=5 rad/s", "ground.friction=0.2",
                                    "vehicle.esp.enabled=false"}));
    watch = {reference_hexapod(), step};
    watch_signals(spinning, 5, [&] { return spinning["body.vx"] < -5 && spinning["body.vy"] > 5; }, watch);

    Drive truck(world_of("truck", {"start.speed=25", "vehicle.payload.cargo.cg=[-3.9, 0, 2.6]",
                                   "vehicle.esp.enabled=false", "vehicle.roll_stability.enabled=false"}));
    watch = {reference_hexapod(), step};
    truck.set("driver.steering", 5);
    watch_signals(
        truck, 20, [&] { return std::abs(truck["body.roll"]) > 1.3 && truck["body.speed"] < 1; }, watch);
    EXPECT_TRUE(watch.met_speed);
}

} // namespace
} // namespace driveloop
