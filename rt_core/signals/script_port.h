#pragma once

#include "rt_core/signals/port.h"

namespace driveloop {

/// A port with no device or file behind it. A copy is a snapshot that can be run on, so a drive that is
/// rewound takes its scripts back with it. It must hold no pointer into itself or into a simulation's state.
class ScriptPort : public Port {
public:
    ScriptPort() = default;
    ScriptPort(const ScriptPort& /*other*/) noexcept : Port() {}
    ScriptPort& operator=(const ScriptPort& /*other*/) noexcept { return *this; }
    ScriptPort(ScriptPort&& /*other*/) noexcept : Port() {}
    ScriptPort& operator=(ScriptPort&& /*other*/) noexcept { return *this; }
    ~ScriptPort() override = default;
};

} // namespace driveloop
