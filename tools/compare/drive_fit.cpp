#include "tools/compare/drive_fit.h"

#include "tools/compare/signal_error.h"
#include "tools/fit/least_squares.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace driveloop {
namespace {

std::vector<SignalError> errors_of(const ComparisonSettings& setup, const Trace& trace, Stretch stretch) {
    const ReplayedDrive drive = replay_drive(setup, trace, stretch.to);
    return drive.failed_at ? std::vector<SignalError>() : measure_errors(setup, trace, drive, stretch);
}

/// Each signal's squares add up to its RMS error over its scale, squared, however often it was sampled.
std::vector<double> residuals_of(const std::vector<SignalError>& errors) {
    std::vector<double> residuals;
    for (const SignalError& error : errors) {
        const double scale = error.fit_scale * std::sqrt(static_cast<double>(error.times.size()));
        for (std::size_t i = 0; i < error.times.size() && scale > 0; ++i) {
            residuals.push_back((error.simulated[i] - error.logged[i]) / scale);
        }
    }
    return residuals;
}

/// Directions along which a move of a tenth changes the signals by less than a hundredth of their tolerance.
std::vector<std::vector<std::string>> weak_groups(const FitResult& result,
                                                  const std::vector<FittedSetting>& settings) {
    constexpr double least_strength = 0.1;
    constexpr double least_weight = 0.3;
    std::vector<std::vector<std::string>> groups;
    for (const FitDirection& direction : result.directions) {
        std::vector<std::string> names;
        for (std::size_t j = 0; j < settings.size() && direction.strength < least_strength; ++j) {
            if (std::abs(direction.weights[j]) > least_weight) {
                names.push_back(settings[j].name);
            }
        }
        if (!names.empty() && std::ranges::find(groups, names) == groups.end()) {
            groups.push_back(std::move(names));
        }
    }
    return groups;
}

} // namespace

std::vector<double> DriveFit::values() const {
    std::vector<double> all(parameters.size());
    std::ranges::transform(parameters, all.begin(), &FittedValue::value);
    return all;
}

DriveFit fit_drive(const AdjustableSetup& setup, const Trace& trace, Stretch stretch, unsigned jobs) {
    std::vector<FitParameter> parameters;
    std::vector<double> starts;
    for (const FittedSetting& each : setup.settings()) {
        // A change is relative, unless the value may be zero.
        const bool one_sign = each.lowest * each.highest > 0;
        parameters.push_back(
            {each.start, each.lowest, each.highest, one_sign ? 0 : each.highest - each.lowest});
        starts.push_back(each.start);
    }
    const auto count =
        static_cast<double>(residuals_of(errors_of(setup.read(starts), trace, stretch)).size());
    if (count == 0) {
        throw BadInput(
            {"--fit"},
            fmt::format("there is nothing to match from {:.10g} to {:.10g} s", stretch.from, stretch.to),
            "Compare a signal that has a tolerance and a column there, and check that the replay "
            "runs without --fit.");
    }
    const bool shows = isatty(STDERR_FILENO) == 1;
    FitOptions options{.difference = 0.005, .least_gain = 1e-3, .jobs = jobs};
    options.progress = [&](int iteration, double rms) {
        std::cerr << (shows ? fmt::format("\rFitting: round {}, error {:.3g} of the tolerances\x1b[K",
                                          iteration, rms * std::sqrt(count))
                            : "");
    };
    const auto residuals = [&](const std::vector<double>& values) {
        try {
            return residuals_of(errors_of(setup.read(values), trace, stretch));
        } catch (const BadInput&) {
            return std::vector<double>(); // no vehicle can have these values together
        }
    };
    const FitResult result = fit_least_squares(parameters, residuals, options);
    std::cerr << (shows ? "\r\x1b[K" : "");

    DriveFit fit{{}, weak_groups(result, setup.settings()), result.iterations, result.converged};
    for (std::size_t j = 0; j < parameters.size(); ++j) {
        fit.parameters.push_back({setup.settings()[j], result.parameters[j], result.at_bound[j]});
    }
    return fit;
}

} // namespace driveloop
