#pragma once

#include "io/text/csv_table.h"
#include "rt_core/contact/soil_bin.h"

namespace driveloop {

/// A wheel in a soil bin at one slip.
struct SlipPoint {
    double slip = 0;
    double load = 0; ///< N
    BinResult model;
    BinResult measured;
};

/// The measured means of the straight-ahead runs at each slip, to the nearest 0.05. Throws BadInput.
std::vector<SlipPoint> read_slip_points(const CsvTable& table);

} // namespace driveloop
