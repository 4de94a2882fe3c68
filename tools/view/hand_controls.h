#pragma once

#include "io/view/view_messages.h"

#include <functional>
#include <map>
#include <set>

namespace driveloop {

/// What a key or a gamepad's button works.
enum class Handle : std::uint8_t {
    throttle,
    brake,
    full_brake,
    clutch,
    left,
    right,
    drive,
    neutral,
    reverse,
    park,
    gear_up,
    gear_down,
    parking_brake,
    more_retarder,
    less_retarder,
    engine_brake,
    diff_lock,
    low_range,
    ignition,
    starter,
    arm,
    engage_platform,
    park_platform,
};

/// A gamepad's stick and triggers.
struct PadAxes {
    double throttle = 0; ///< 0 to 1
    double brake = 0;
    double turn = 0; ///< −1 to 1, left positive
};

/// Turns keys and a gamepad into pedals and switches. A held key moves its pedal at a driver's pace.
class HandControls {
public:
    using Signals = std::function<double(std::string_view)>;

    /// A switch moves from where the signals show it to be.
    void press(Handle handle, const Signals& signals);
    void release(Handle handle);
    /// With the switches that have moved since the last call. `elapsed` is in s, and `speed` in m/s.
    ViewControls advance(const PadAxes& pad, double speed, double elapsed);

private:
    /// Presses can come faster than the signals answer, so it goes by what it last asked for, for a while.
    [[nodiscard]] double position(const std::string& name, const Signals& signals) const;
    void set(const std::string& name, double value);

    std::set<Handle> held_;
    ViewPedals keys_;
    std::vector<std::pair<std::string, double>> moved_;
    std::map<std::string, double> asked_;
    double since_asked_ = 0; ///< s
};

} // namespace driveloop
