#pragma once

#include "io/tyre/tir_entries.h"

namespace driveloop {

/// Each of a property file's units, in SI.
struct TirUnits {
    double length = 1;
    double force = 1;
    double angle = 1;
    double mass = 1;
    double time = 1;
    std::optional<double> pressure; ///< few files name one

    /// A pressure as written, in Pa.
    [[nodiscard]] double to_pascals(double written) const;
};

/// A unit that is not given is SI, and one that is not known adds a problem.
TirUnits read_tir_units(TirEntries& entries);

} // namespace driveloop
