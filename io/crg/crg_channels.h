#pragma once

#include "io/crg/crg_header.h"
#include "io/crg/crg_rows.h"

namespace driveloop {

/// Which column of an OpenCRG file's rows holds what.
struct CrgChannels {
    struct LongSection {
        double v = 0; ///< m
        std::size_t column = 0;
    };

    CrgFormat format;
    std::size_t count = 0;
    std::map<std::string, std::size_t, std::less<>> line; ///< by "phi", "slope", "banking", "u", "x" or "y"
    std::vector<LongSection> sections;                    ///< at least two, from right to left
    bool numbered = false;
};

/// Throws BadInput.
CrgChannels read_crg_channels(const CrgHeader& header);

} // namespace driveloop
