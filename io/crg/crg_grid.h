#pragma once

#include "io/crg/crg_header.h"
#include "rt_core/terrain/crg/crg_data.h"

namespace driveloop {

inline constexpr std::size_t most_crg_heights = 150'000'000;
inline constexpr std::size_t most_crg_cross_sections = 10'000'000;

/// The road of a header that has data. Throws BadInput.
CrgGrid read_crg_grid(const CrgHeader& header);

} // namespace driveloop
