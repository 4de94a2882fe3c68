#pragma once

#include "config/reader/section.h"
#include "io/view/view_settings.h"

namespace driveloop {

/// A rig's [view], which may be absent.
ViewSettings read_view(const Section& view);

/// A line for `check`, with its newline; empty if the rig listens for no view.
std::string summarise(const ViewSettings& view);

} // namespace driveloop
