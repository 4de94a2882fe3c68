#include "rt_core/scenario/dwell_series.h"
#include "rt_core/scenario/path.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

constexpr double pi = math::pi;
constexpr double interval = 0.005;
constexpr double omega = 2 * pi * 0.7;

TEST(Butterworth, HasTheTwelvePoleGainAndNoPhaseShift) {
    for (const double frequency : {1.0, 6.0, 9.0}) {
        std::vector<double> wave(2000);
        for (std::size_t i = 0; i < wave.size(); ++i) {
            wave[i] = std::sin(2 * pi * frequency * static_cast<double>(i) * interval);
        }
        const std::vector<double> filtered = phaseless_butterworth(wave, 6, interval);
        const double gain =
            1 / (1 + std::pow(std::tan(pi * frequency * interval) / std::tan(pi * 6 * interval), 12));
        for (std::size_t i = 900; i < 1100; ++i) {
            ASSERT_NEAR(filtered[i], gain * wave[i], 1e-9) << frequency;
        }
    }
}

double sine_with_dwell(double t) {
    if (t < 0 || t > 1 / 0.7 + 0.5) {
        return 0;
    }
    return t < 0.75 / 0.7 ? std::sin(omega * t) : std::sin(omega * std::max(t - 0.5, 0.75 / 0.7));
}

double bell(double t, double centre, double width) {
    return std::exp(-square((t - centre) / width));
}

/// Steered from 1.5 s on, with offsets and 25 Hz noise on the sensors.
template <typename YawRate>
DwellMetrics analysed(double direction, double amplitude, YawRate yaw_rate) {
    std::vector<DwellSample> samples;
    for (int i = 0; i < 1300; ++i) {
        const double t = i * interval - 1.5;
        const double noise = std::sin(2 * pi * 25 * t);
        samples.push_back({direction * amplitude * sine_with_dwell(t) + 0.02,
                           direction * yaw_rate(t) + 0.03 + 0.05 * noise,
                           direction * (t > 0 ? 4 * (1 - std::cos(3 * t)) : 0) - 0.4 + noise});
    }
    return analyse_dwell(samples, interval, direction);
}

TEST(DwellAnalysis, FindsTheEventsAndCriteriaOfAKnownResponse) {
    // The first peak after the reversal is the reference, though a greater one follows.
    const auto yaw_rate = [](double t) {
        return 0.4 * bell(t, 0.5, 0.15) - 0.5 * bell(t, 1.3, 0.2) - 0.7 * bell(t, 3.2, 0.6);
    };
    for (const double direction : {1, -1}) {
        const DwellMetrics metrics = analysed(direction, 100 * degree, yaw_rate);
        EXPECT_NEAR(metrics.beginning, 1.5 + std::asin(0.05) / omega, 0.003);
        // Filtering rounds the corner at the end of the steer, which delays the zero by under a quarter
        // period.
        EXPECT_NEAR(metrics.completion, 1.5 + 1.9286 + 0.0125, 0.0125);
        EXPECT_NEAR(metrics.peak_yaw_rate, -0.5 * direction, 0.001);
        EXPECT_NEAR(metrics.early_ratio, yaw_rate(metrics.completion - 1.5 + 1) / -0.5, 0.003);
        EXPECT_NEAR(metrics.late_ratio, yaw_rate(metrics.completion - 1.5 + 1.75) / -0.5, 0.003);
        const double t0 = metrics.beginning - 1.5;
        const double displacement = 2 * square(1.07) +
                                    4 * (std::cos(3 * (t0 + 1.07)) - std::cos(3 * t0)) / 9 +
                                    4 * 1.07 * std::sin(3 * t0) / 3;
        EXPECT_NEAR(metrics.displacement, displacement, 0.003);
    }
}

TEST(DwellAnalysis, ZeroesASteerTooGentleForTheTrigger) {
    const auto yaw_rate = [](double t) { return 0.2 * bell(t, 0.5, 0.15) - 0.1 * bell(t, 1.3, 0.2); };
    const DwellMetrics metrics = analysed(1, 15 * degree, yaw_rate);
    EXPECT_NEAR(metrics.beginning, 1.5 + std::asin(1.0 / 3) / omega, 0.003);
    EXPECT_NEAR(metrics.peak_yaw_rate, -0.1, 0.001);
}

TEST(DwellAnalysis, ASpinThatNeverReversesFails) {
    const DwellMetrics metrics = analysed(1, 100 * degree, [](double t) { return smooth_step(t); });
    EXPECT_FALSE(DwellResult().passes({.metrics = metrics}));
}

TEST(DwellSeries, RisesByHalfAToTheLastRunOfTheStandard) {
    for (const auto& [reference, runs, last] :
         {std::tuple{20.0, 25U, 270.0}, {41.0, 12U, 270.0}, {44.0, 11U, 286.0}, {60.0, 8U, 300.0}}) {
        EXPECT_NEAR(dwell_amplitude(reference * degree, 0).value_or(0), 1.5 * reference * degree, 1e-12);
        EXPECT_NEAR(dwell_amplitude(reference * degree, runs - 1).value_or(0), last * degree, 1e-12);
        EXPECT_FALSE(dwell_amplitude(reference * degree, runs)) << reference;
    }
}

TEST(SteeringRobot, DrawsEachShapeWithinItsRate) {
    const auto expect = [](const SteerProfile& profile, double length, const auto& wanted) {
        SteeringRobot robot;
        robot.begin(profile, 0.1, 10);
        for (int tick = 1; tick < 5000; ++tick) {
            const double t = tick * 0.001;
            ASSERT_NEAR(robot.steer(10 + t), 0.1 + wanted(std::min(t, length)), 1e-9) << t;
            ASSERT_TRUE(std::abs(t - length) < 0.002 || robot.done() == (t > length)) << t;
        }
    };
    expect({SteerShape::ramp, -0.9, 0.5}, 2, [](double t) { return -0.5 * t; });
    expect({SteerShape::step, 1.1}, 1 / (1500 * degree), [](double t) { return 1500 * degree * t; });
    expect({SteerShape::sine_with_dwell, 2}, 1 / 0.7 + 0.5, [](double t) { return 2 * sine_with_dwell(t); });
    expect({.shape = SteerShape::sine, .angle = 1, .frequency = 0.5, .duration = 4}, 4,
           [](double t) { return std::sin(pi * t); });
    expect({.shape = SteerShape::sweep, .angle = 1, .frequency = 0.5, .end_frequency = 1.5, .duration = 4}, 4,
           [](double t) { return std::sin(2 * pi * (0.5 * t + t * t / 8)); });
}

TEST(GroundPath, StraightsAndArcsJoin) {
    const GroundPath path({1, 2, 0}, {{10}, {10 * pi, -0.05}});
    const GroundPose past_the_end = path.at(path.length() + 5).pose;
    EXPECT_NEAR(past_the_end.x, 31, 1e-9);
    EXPECT_NEAR(past_the_end.y, -23, 1e-9);
    EXPECT_NEAR(past_the_end.heading, -pi / 2, 1e-9);
    EXPECT_NEAR(path.at(-4).pose.x, -3, 1e-9);
}

TEST(GroundPath, ASplineThroughACircleIsThatCircle) {
    std::vector<double> x;
    std::vector<double> y;
    for (int i = 0; i <= 36; ++i) {
        x.push_back(50 * std::cos(i * 10 * degree));
        y.push_back(50 * std::sin(i * 10 * degree));
    }
    const GroundPath path(x, y);
    EXPECT_NEAR(path.length(), 100 * pi, 0.05);
    for (int distance = 50; distance < 260; ++distance) {
        const auto [pose, curvature] = path.at(distance);
        ASSERT_NEAR(std::hypot(pose.x, pose.y), 50, 1e-3);
        ASSERT_NEAR(curvature, 0.02, 2e-4);
    }
}

} // namespace
} // namespace driveloop
