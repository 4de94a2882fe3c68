#pragma once

#include "config/reader/setup.h"

#include <string>

namespace driveloop {

struct FmuRequest {
    SetupRequest setup;
    std::string path;
    std::string signals; ///< names or patterns; all if empty
};

/// Writes an FMI 2.0 co-simulation unit that needs none of the files it was made from, and says what it
/// holds. Throws BadInput.
std::string pack_fmu(const FmuRequest& request);

} // namespace driveloop
