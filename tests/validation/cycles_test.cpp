#include "io/files/cycle_file.h"
#include "rt_core/control/cycle_driver.h"
#include "tests/support/drive.h"
#include "tests/support/reference_data.h"

#include <gtest/gtest.h>

#include <set>

namespace driveloop {
namespace {

/// The share of each tenth of a second that is within 0.89 m/s of the trace's range over ±1 s.
double share_in_band(const std::string& vehicle, const SpeedTrace& trace) {
    Drive drive(world_of(vehicle));
    Simulation& simulation = drive.simulation();
    CycleDriver driver(simulation, trace);
    const Curve wanted(trace.time, trace.speed);
    Tick tick{.inputs = simulation.inputs(), .signals = simulation.signals()};
    driver.read(tick);
    simulation.start();
    double samples = 0;
    double inside = 0;
    while (!driver.finished()) {
        tick.time = static_cast<double>(++tick.index) * simulation.step_length();
        driver.read(tick);
        simulation.step();
        driver.write(tick);
        if (tick.index % 100 == 0) {
            std::vector<double> nearby;
            for (int tenth = -10; tenth <= 10; ++tenth) {
                nearby.push_back(wanted(tick.time + tenth / 10.0));
            }
            const auto [low, high] = std::ranges::minmax(nearby);
            inside += as_number(drive["body.speed"] >= low - 0.89 && drive["body.speed"] <= high + 0.89);
            ++samples;
        }
    }
    EXPECT_NEAR(driver.score().share_in_band, inside / samples, 0.005);
    EXPECT_EQ(drive["solver.capped"], 0);
    EXPECT_LT(std::abs(drive["energy.residual"]), 0.005 * drive["energy.engine"]) << vehicle;
    return inside / samples;
}

class Cycle : public testing::TestWithParam<std::pair<std::string, std::string>> {};

TEST_P(Cycle, IsFollowedWithinTheBand) {
    const auto path = reference_data("drivetrain/cycles/" + GetParam().second + ".csv");
    if (!path) {
        GTEST_SKIP() << no_reference_data;
    }
    EXPECT_GE(share_in_band(GetParam().first, read_cycle(*path)), 0.99);
}

INSTANTIATE_TEST_SUITE_P(Public, Cycle,
                         testing::Values(std::pair{"car", "udds"}, std::pair{"car", "hwfet"},
                                         std::pair{"car", "wltc_3b"},
                                         std::pair{"truck", "HHDDTCruiseSmooth"}),
                         [](const auto& test) { return test.param.second; });

TEST(HardCycle, EveryVehicleFollowsATownCycleWithItsLedgerClosed) {
    const SpeedTrace town{{0, 3, 13, 25, 33, 38, 50, 68, 80, 90, 98, 108, 125, 130},
                          {0, 0, 8, 8, 0, 0, 9, 15, 15, 7, 7, 12, 0, 0}};
    // These have not the speed or the power for it, and drive it at half its speeds.
    const std::set<std::string> slow{"loader", "semi", "tanker", "tracked", "truck_8x8"};
    SpeedTrace halved = town;
    std::ranges::for_each(halved.speed, [](double& speed) { speed /= 2; });
    const std::vector<std::string> vehicles = shipped_names(FileKind::vehicle);
    EXPECT_GE(vehicles.size(), 13);
    for (const std::string& vehicle : vehicles) {
        EXPECT_GE(share_in_band(vehicle, slow.contains(vehicle) ? halved : town), 0.99) << vehicle;
    }
}

TEST(HardCycle, CarFollowsSharpLaunchesAndStops) {
    const SpeedTrace trace{{0, 3, 7, 12, 22, 30, 34, 38, 48, 60, 68, 72, 75, 78, 81, 84, 88},
                           {0, 0, 14, 23, 33, 33, 18, 18, 31, 36, 0, 0, 11, 2, 12, 0, 0}};
    EXPECT_GE(share_in_band("car", trace), 0.99);
}

TEST(HardCycle, OneBeyondTheVehicleIsScoredAsMissed) {
    EXPECT_LT(share_in_band("truck", {{0, 5, 30}, {0, 30, 30}}), 0.2);
}

} // namespace
} // namespace driveloop
