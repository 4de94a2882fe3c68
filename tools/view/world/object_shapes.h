#pragma once

#include "rt_core/collision/bodies.h"
#include "tools/view/draw/panels.h"

namespace driveloop {

/// An object, a wall or an animation in its own frame, dressed as its shapes suggest: a cone or a post gets
/// bands, and a block that is big enough for a building gets windows.
Panels object_panels(const BodySettings& body, const Appearance& appearance);

} // namespace driveloop
