#include "tests/tools/platform_bench.h"
#include "tools/commissioning/exercise.h"

#include <complex>

namespace driveloop {
namespace {

/// Plays an exercise on an emulated base with a lag of 0.1 s.
nlohmann::ordered_json play(PlatformBench& bench, Exercise& exercise) {
    EXPECT_TRUE(bench.raise());
    bench.request.cue = {};
    for (const double end = bench.time + bench.rig.base.fade_time + 1; bench.time < end;) {
        bench.exchange();
    }
    double time = 0;
    while (const auto cue = exercise.cue(time)) {
        bench.request.cue = cue->pose;
        bench.exchange();
        const PlatformStatus& now = bench.status();
        EXPECT_FALSE(now.limited);
        exercise.take({time, time, *cue, now.sent, now.base.report.pose, now.base.fresh});
        time += bench.period;
    }
    EXPECT_EQ(bench.drive().breaches(), 0);
    return exercise.findings(true).figures;
}

TEST(Commissioning, TheDelayIsTheLagAndOnePacket) {
    for (const char* rig : {"moog_2000e", "smc3"}) {
        PlatformBench bench(rig);
        const auto found = play(bench, *make_delay_test({.axis = "roll", .size = "4 deg"}, bench.rig));
        // SMC3 reports only 8 bits.
        const double tolerance = bench.rig.base.kind == BaseKind::smc3 ? 0.005 : 0.001;
        EXPECT_NEAR(found["lag"].get<double>(), 0.1, tolerance) << rig;
        EXPECT_NEAR(found["dead_time"].get<double>(), bench.period, tolerance) << rig;
    }
}

/// The lag, half a period for holding each command, and one for reading the reply.
std::complex<double> emulated_response(double omega, double period) {
    return std::polar(1.0, -1.5 * omega * period) / std::complex(1.0, 0.1 * omega);
}

TEST(Commissioning, ASweepFindsAFirstOrderLag) {
    PlatformBench bench("moog_mbe", {}, {"rig.platform.base.rate=250"});
    const auto found = play(bench, *make_sweep({.axis = "sway", .points = "4"}, bench.rig));
    ASSERT_EQ(found["points"].size(), 4U);
    for (const auto& point : found["points"]) {
        const auto expected =
            emulated_response(2 * math::pi * point["frequency"].get<double>(), bench.period);
        EXPECT_NEAR(point["gain"].get<double>(), std::abs(expected), 0.003);
        EXPECT_NEAR(point["phase"].get<double>(), std::arg(expected), 0.005);
    }
}

TEST(Commissioning, TheResponseTestSeesCueingAndBaseTogether) {
    PlatformBench bench("moog_mbe", {}, {"rig.platform.base.rate=250"});
    const auto found = play(bench, *make_response_test({.axis = "heave", .from = "6 rad/s"}, bench.rig));
    ASSERT_EQ(found["points"].size(), 3U);
    for (const auto& point : found["points"]) {
        const std::complex s(0.0, point["angular_frequency"].get<double>());
        const auto washout = 0.4 * s * s * s / ((s + 4.0) * (s + 4.0) * (s + 0.4));
        const auto measured = std::polar(point["gain"].get<double>(), point["phase"].get<double>());
        EXPECT_LT(std::abs(measured / (washout * emulated_response(s.imag(), bench.period)) - 1.0), 0.03);
    }
}

} // namespace
} // namespace driveloop
