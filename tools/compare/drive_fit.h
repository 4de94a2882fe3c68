#pragma once

#include "config/reader/comparison/fitted_setting.h"
#include "tools/compare/trace.h"

#include <string>
#include <vector>

namespace driveloop {

struct FittedValue {
    FittedSetting setting;
    double value = 0;
    int at_bound = 0; ///< −1 at its lowest, 1 at its highest
};

struct DriveFit {
    std::vector<FittedValue> parameters;
    /// Each names parameters that can move together, or one that can move alone, with next to no effect.
    std::vector<std::vector<std::string>> unsettled;
    int iterations = 0;
    bool converged = false;

    [[nodiscard]] std::vector<double> values() const;
};

/// Moves the setup's parameters to match the trace over the stretch, and looks at no compared row outside it.
/// `jobs` is 0 for all cores. Throws BadInput if the stretch holds nothing to match.
DriveFit fit_drive(const AdjustableSetup& setup, const Trace& trace, Stretch stretch, unsigned jobs);

} // namespace driveloop
