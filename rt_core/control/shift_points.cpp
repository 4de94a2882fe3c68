#include "rt_core/control/shift_points.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

std::string in_rpm(double speed) {
    return std::to_string(std::lround(speed / rpm)) + " rpm";
}

/// A round figure near `speed`, to suggest.
std::string about(double speed) {
    return in_rpm(10 * rpm * std::round(speed / (10 * rpm)));
}

/// Suggests the point that can be moved without breaking another rule.
ShiftProblem hunting(std::size_t lower, double up, double down, double drop, const EngineCurves& engine) {
    const std::string from = std::to_string(lower);
    const std::string to = std::to_string(lower + 1);
    ShiftProblem problem{.cause = "the gearbox would hunt: shifting up from gear " + from + " at " +
                                  in_rpm(up) + " lands at " + in_rpm(up * drop) + ", not above gear " + to +
                                  "'s downshift point of " + in_rpm(down)};
    const double lowest_down = 1.03 * engine.idle_speed;
    const double highest_up = 0.98 * engine.governed_speed;
    if (0.9 * up * drop > lowest_down) {
        problem.remedy = "Shift down from gear " + to + " at " + about(0.9 * up * drop) + ".";
    } else if (lowest_down < 0.98 * highest_up * drop) {
        problem.remedy = "Shift up from gear " + from + " at " +
                         about(std::min(lowest_down / (0.9 * drop), highest_up)) + " and down from gear " +
                         to + " at " + about(lowest_down) + ".";
    } else {
        problem.remedy = "The step between gears " + from + " and " + to +
                         " is wider than the engine's speed range: bring the ratios closer.";
    }
    return problem;
}

} // namespace

std::vector<ShiftProblem> check_shift_points(const ShiftPoints& points, const std::vector<double>& ratios,
                                             const EngineCurves& engine) {
    std::vector<ShiftProblem> problems;
    for (std::size_t n = 0; n + 1 < ratios.size(); ++n) {
        const double up = points.up[n];
        const double down = points.down[n];
        const double drop = ratios[n + 1] / ratios[n];
        if (up >= engine.governed_speed) {
            problems.push_back({true,
                                "gear " + std::to_string(n + 1) + " shifts up at " + in_rpm(up) +
                                    ", which is not below the governed speed of " +
                                    in_rpm(engine.governed_speed),
                                "Shift up at " + about(0.95 * engine.governed_speed) + "."});
        }
        if (down <= engine.idle_speed) {
            problems.push_back({false,
                                "gear " + std::to_string(n + 2) + " shifts down at " + in_rpm(down) +
                                    ", which is not above the idle speed of " + in_rpm(engine.idle_speed),
                                "Shift down at " + about(1.1 * engine.idle_speed) + "."});
        }
        if (up * drop <= down) {
            problems.push_back(hunting(n + 1, up, down, drop, engine));
        }
    }
    return problems;
}

} // namespace driveloop
