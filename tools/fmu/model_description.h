#pragma once

#include "rt_core/signals/signal_table.h"
#include "tools/library/fmu_layout.h"

#include <string>
#include <vector>

namespace driveloop {

struct FmuDescription {
    std::string identifier; ///< a name in C, which the library inside is named after
    std::string title;
    std::string guid;
    double step = 0; ///< s
    std::vector<SignalId> signals;
    FmuParameterValues parameters{};
};

/// The modelDescription.xml of an FMI 2.0 co-simulation unit.
std::string model_description(const FmuDescription& unit, const SignalTable& table);

} // namespace driveloop
