#pragma once

// What the program that packs an FMU and the library inside it agree on.

#include "rt_core/world/vehicle.h"

#include <array>

namespace driveloop {

/// In the FMU's resources: the resolved settings, whose first line is this mark and the GUID.
inline constexpr const char* fmu_settings_name = "settings.toml";
inline constexpr const char* fmu_guid_mark = "# guid ";

struct FmuParameter {
    const char* key; ///< of the settings, and its name in the FMU
    const char* unit;
    const char* meaning;
};

/// A signal's value reference is its SignalId, and these follow the last signal.
inline constexpr std::array fmu_parameters{
    FmuParameter{"start.x", "m", "where the vehicle starts, along world x"},
    FmuParameter{"start.y", "m", "where the vehicle starts, along world y"},
    FmuParameter{"start.heading", "rad", "the heading at the start, left positive"},
    FmuParameter{"start.speed", "m/s", "the speed at the start, negative in reverse"},
};

using FmuParameterValues = std::array<double, fmu_parameters.size()>;

inline FmuParameterValues fmu_parameters_of(const StartSettings& start) {
    return {start.x, start.y, start.heading, start.speed};
}

} // namespace driveloop
