#include "tests/drivers/telemetry_bench.h"

#include <gtest/gtest.h>

#include <complex>

namespace driveloop {
namespace {

using std::numbers::pi;

// Offsets in MotionSim.
constexpr std::size_t sway = 28;
constexpr std::size_t heave = 36;
constexpr std::size_t roll = 52;
constexpr std::size_t yaw = 60;
constexpr std::size_t roll_rate = 64;
constexpr std::size_t roll_acceleration = 76;

/// What a receiver at 60 Hz finds at `heard` Hz, as a phasor, of a heave of cos(2π `shaken` t).
std::complex<double> response(double shaken, double heard, const std::string& keys = "") {
    TelemetryBench bench("format = 'motionsim'\nrate = 60\n" + keys);
    const auto shake = [&](double time) { bench["body.az"] = std::cos(2 * pi * shaken * time); };
    bench.run_to(1.999, shake);
    const Datagrams packets = bench.run_to(2.999, shake);
    EXPECT_EQ(packets.size(), 60);
    std::complex<double> sum;
    for (std::size_t index = 0; index < packets.size(); ++index) {
        sum += std::polar(1.0, -2 * pi * heard * static_cast<double>(index) / 60) *
               double{real_at(packets[index], heave)};
    }
    return sum / 30.0;
}

TEST(TelemetrySampling, ShakingAt61HzDoesNotBecomeAOneHertzHeave) {
    EXPECT_NEAR(std::abs(response(61, 1, "filter = false")), 1, 0.01);
    for (const double shaken : {59, 61, 119, 121, 181}) {
        EXPECT_LT(std::abs(response(shaken, 1)), 1e-4) << shaken;
    }
}

TEST(TelemetrySampling, TheGainIsSincCubedAndTheDelayOneAndAHalfPeriods) {
    for (const auto& [shaken, heard] : {std::pair{1.0, 1.0}, {5, 5}, {12, 12}, {40, -20}, {70, 10}}) {
        const double x = pi * shaken / 60;
        const auto expected = std::pow(std::sin(x) / x, 3) * std::polar(1.0, -2 * pi * shaken * 1.5 / 60);
        EXPECT_LT(std::abs(response(shaken, heard) - expected), 1e-4) << shaken;
    }
}

TEST(TelemetrySampling, PositionsAreEvenlySpacedThoughThePeriodIsNoWholeNumberOfSteps) {
    TelemetryBench bench("format = 'codemasters'\nrate = 60");
    const Datagrams packets = bench.run_to(1, [&](double time) { bench["body.x"] = 30 * time; });
    ASSERT_EQ(packets.size(), 61);
    for (std::size_t index = 4; index < packets.size(); ++index) {
        EXPECT_FLOAT_EQ(real_at(packets[index], 0), static_cast<float>(index) / 60);
        // Taking the nearest tick would be out by 20 mm.
        EXPECT_NEAR(real_at(packets[index], 24) - real_at(packets[index - 1], 24), 0.5, 1e-4);
    }
}

TEST(TelemetrySampling, AHeadingThatWrapsIsNotSmearedThroughZero) {
    TelemetryBench bench("format = 'motionsim'\nrate = 100");
    const Datagrams packets =
        bench.run_to(3, [&](double time) { bench["body.yaw"] = std::remainder(3 * time, 2 * pi); });
    for (std::size_t index = 3; index < packets.size(); ++index) {
        const double expected = 3 * (static_cast<double>(index) - 1.5) / 100;
        ASSERT_NEAR(std::remainder(real_at(packets[index], yaw) - expected, 2 * pi), 0, 1e-5) << index;
    }
}

TEST(TelemetrySampling, TheMotionFadesInAndAFaultFadesItOut) {
    TelemetryBench bench("format = 'motionsim'\nrate = 100");
    bench["body.ay"] = bench["body.roll"] = bench["body.roll_rate"] = 0.8;
    bench["body.yaw"] = 1;
    Datagrams packets = bench.run_to(2);
    bench["safety.fault"] = 2;
    std::ranges::copy(bench.run_to(3.6), std::back_inserter(packets));
    for (const std::size_t offset : {sway, roll, roll_rate}) {
        EXPECT_NEAR(real_at(packets.front(), offset), 0, 1e-5);
        EXPECT_FLOAT_EQ(real_at(packets.at(200), offset), 0.8F);
        EXPECT_NEAR(real_at(packets.back(), offset), 0, 1e-12);
        for (std::size_t index = 1; index < packets.size(); ++index) {
            // A smooth step over 1.5 s is steepest at 1 / s.
            ASSERT_LE(std::abs(real_at(packets[index], offset) - real_at(packets[index - 1], offset)),
                      0.00801);
        }
    }
    EXPECT_FLOAT_EQ(real_at(packets.back(), yaw), 1);
}

TEST(TelemetrySampling, AJumpOrANanInTheStateGivesNoSpike) {
    TelemetryBench bench("format = 'motionsim'\nrate = 100");
    bench.run_to(2);
    bench["body.roll_rate"] = 1;
    bench["body.yaw"] = pi;
    bench["body.az"] = bench["body.x"] = std::nan("");
    for (const auto& packet : bench.run_to(2.1)) {
        EXPECT_LT(std::abs(real_at(packet, roll_acceleration)), 4); // not the 1000 rad/s² of the one tick
        for (std::size_t offset = 4; offset < packet.size(); offset += 4) {
            ASSERT_LT(std::abs(real_at(packet, offset)), 4) << offset;
        }
    }
}

TEST(TelemetrySampling, ATestAxisMovesAloneAndInItsPositiveSense) {
    const double five_degrees = 5 * pi / 180;
    const std::vector<std::tuple<std::string, std::size_t, double>> axes{
        {"surge", 32, -1},           {"sway", sway, 1},
        {"heave", heave, 1},         {"roll", roll, five_degrees},
        {"pitch", 56, five_degrees}, {"yaw", yaw, five_degrees}};
    for (const auto& [axis, moved, peak] : axes) {
        TelemetryBench bench("format = 'motionsim'\nrate = 10\nfilter = false\ntest_axis = '" + axis + "'");
        bench["body.ax"] = bench["body.pitch"] = 0.3;
        const Datagrams packets = bench.run_to(11);
        for (const auto& [other, offset, unused] : axes) {
            EXPECT_NEAR(real_at(packets.back(), offset), offset == moved ? peak : 0, 1e-6)
                << axis << ' ' << other;
        }
        for (const std::size_t velocity : {16U, 20U, 24U}) {
            EXPECT_NEAR(real_at(packets.at(100), velocity), 0, 1e-6)
                << axis << " has stopped after each round";
        }
    }
}

} // namespace
} // namespace driveloop
