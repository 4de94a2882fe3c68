#include "tools/proving/catalogue.h"

#include "rt_core/driveline/driveline.h"
#include "tools/proving/proving_vehicle.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

/// The round speed in km/h that most tests start from.
double reference_speed(double top_speed) {
    const double top = top_speed / kilometre_an_hour;
    for (const auto& [needed, speed] : {std::pair{125.0, 100.0}, {86.0, 80.0}, {57.0, 50.0}, {35.0, 30.0}}) {
        if (top > needed) {
            return speed;
        }
    }
    return std::max(std::floor(0.8 * top), 1.0);
}

/// The highest gear that keeps the engine well above idle at `speed`.
int gear_for(const ProvingVehicle& vehicle, double speed) {
    const EngineCurves& engine = vehicle.driveline().engine.curves;
    int gear = vehicle.gears();
    while (gear > 1 &&
           vehicle.speed_in_gear(gear, blend(engine.idle_speed, engine.governed_speed, 0.3)) > speed) {
        --gear;
    }
    return gear;
}

std::vector<ProvingConditions> conditions_for(const std::string& test, const ProvingVehicle& slowest,
                                              int gears) {
    const double reference = reference_speed(slowest.facts().likely_top_speed);
    const auto part = [&](double share) { return share * reference * kilometre_an_hour; };
    if (test == "gear_speed") {
        std::vector<ProvingConditions> each;
        for (int gear = 1; gear <= gears; ++gear) {
            each.push_back({.gear = gear});
        }
        return each;
    }
    if (test == "coast") {
        return {{part(1), part(0.8)},
                {part(0.6), part(0.5)},
                {part(0.3), part(0.2)},
                {.from = part(1), .to = part(0.8), .gear = gear_for(slowest, part(0.8))}};
    }
    if (test == "acceleration") {
        return {{0.0, part(0.5)}, {0.0, part(1)}, {part(0.6), part(1)}};
    }
    if (test == "braking") {
        return {{.from = part(1), .pedal = 0.3}, {.from = part(1)}};
    }
    if (test == "retarder") {
        return {{part(1), part(0.5)}};
    }
    if (test == "brake_fade" || test == "step_steer") {
        return {{.from = part(test == "brake_fade" && reference > 50 ? 60 / reference : 1)}};
    }
    return {{}};
}

} // namespace

const std::vector<ProvingTest>& proving_tests() {
    static const std::vector<ProvingTest> tests = [] {
        std::vector<ProvingTest> all;
        for (const auto part : {driving_tests, braking_tests, terrain_tests, stance_tests, cornering_tests,
                                lane_change_tests, regulation_tests}) {
            std::ranges::move(part(), std::back_inserter(all));
        }
        return all;
    }();
    return tests;
}

const ProvingTest* find_proving_test(std::string_view name) {
    const auto found = std::ranges::find(proving_tests(), name, &ProvingTest::name);
    return found == proving_tests().end() ? nullptr : &*found;
}

std::vector<std::string> proving_test_names() {
    std::vector<std::string> names(proving_tests().size());
    std::ranges::transform(proving_tests(), names.begin(), &ProvingTest::name);
    return names;
}

std::vector<ProvingRun> standard_runs(const std::vector<ProvingVehicle>& vehicles) {
    const ProvingVehicle& slowest = *std::ranges::min_element(
        vehicles, {}, [](const ProvingVehicle& vehicle) { return vehicle.facts().likely_top_speed; });
    const int gears = std::ranges::max_element(vehicles, {}, &ProvingVehicle::gears)->gears();
    std::vector<ProvingRun> runs;
    for (const ProvingTest& test : proving_tests()) {
        for (const ProvingConditions& conditions : conditions_for(test.name, slowest, gears)) {
            runs.push_back({&test, conditions});
        }
    }
    return runs;
}

} // namespace driveloop
