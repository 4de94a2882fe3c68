#pragma once

#include "rt_core/driveline/engine_table.h"

#include <string>
#include <vector>

namespace driveloop {

/// Gearbox input speeds in rad/s. Entry n is for the shift between gear n + 1 and the gear above it.
struct ShiftPoints {
    std::vector<double> up;
    std::vector<double> down;
};

/// A shift point that breaks a rule.
struct ShiftProblem {
    bool in_upshift = false;
    std::string cause;
    std::string remedy;
};

/// The three rules: shift up below the governed speed; shift down above idle; and land, after an upshift,
/// above the new gear's downshift point, which also keeps a downshift from landing above the upshift point.
std::vector<ShiftProblem> check_shift_points(const ShiftPoints& points, const std::vector<double>& ratios,
                                             const EngineCurves& engine);

} // namespace driveloop
