#pragma once

#include "io/text/csv_table.h"
#include "tools/tyre/tyre_rig.h"

namespace driveloop {

struct EvaluatedPoints {
    std::string csv; ///< the table's columns, then the forces and moments
    std::vector<std::string> notices;
};

/// The tyre's steady state at each row. Throws BadInput.
EvaluatedPoints evaluate_points(const TyreRig& rig, const CsvTable& table);

} // namespace driveloop
