#include "tools/commissioning/lag_fit.h"

#include "tools/fit/least_squares.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

std::vector<double> lagged(const std::vector<FollowedPoint>& trace, double lag) {
    std::vector<double> result{trace.front().sent};
    for (std::size_t i = 1; i < trace.size(); ++i) {
        const double kept = std::exp((trace[i - 1].time - trace[i].time) / lag);
        result.push_back(std::lerp(trace[i - 1].sent, result.back(), kept));
    }
    return result;
}

} // namespace

LagFit fit_lag(const std::vector<FollowedPoint>& trace, double size) {
    const auto residuals = [&](const std::vector<double>& guess) {
        const std::vector<double> model = lagged(trace, guess[1]);
        std::vector<double> errors;
        std::size_t before = 0;
        for (const FollowedPoint& point : trace) {
            const double then = point.time - guess[0];
            while (before + 2 < trace.size() && trace[before + 1].time <= then) {
                ++before;
            }
            const double share = (then - trace[before].time) / (trace[before + 1].time - trace[before].time);
            const double value = std::lerp(model[before], model[before + 1], std::clamp(share, 0.0, 1.0));
            if (point.fresh) {
                errors.push_back((guess[2] * value - point.actual) / size + guess[3]);
            }
        }
        return errors;
    };
    const FitResult fit =
        fit_least_squares({{0.02, 0, 2, 0.05}, {0.05, 1e-4, 5, 0.05}, {1, -3, 3, 1}, {0, -1, 1, 1}},
                          residuals, {.most_iterations = 60, .least_gain = 1e-6, .jobs = 1});
    return {fit.parameters[0], fit.parameters[1], fit.parameters[2], fit.rms};
}

} // namespace driveloop
