#pragma once

#include "config/reader/appearance/appearance.h"

namespace driveloop {

/// The OBJ file that a [look] names, with the colours of its MTL files. Null after a problem.
std::shared_ptr<const BodyModel> read_body_model(const Section& look);

} // namespace driveloop
