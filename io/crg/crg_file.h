#pragma once

#include "io/files/source_files.h"
#include "rt_core/terrain/crg/crg_data.h"

namespace driveloop {

/// Reads an OpenCRG file and those that it refers to. Throws BadInput.
CrgData read_crg_file(SourceFiles& files);

} // namespace driveloop
