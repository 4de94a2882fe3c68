#pragma once

#include "rt_core/brakes/valves.h"

#include <array>

namespace driveloop {

/// The control law of the emulated ABS unit. It knows nothing of the vehicle, and shares nothing with the
/// built-in ABS.
class AbsLogic {
public:
    static constexpr std::size_t wheels = 4;

    struct Readings {
        std::array<double, wheels> speeds{};    ///< m/s
        std::array<double, wheels> pressures{}; ///< bar
        double acceleration = 0;                ///< m/s², forward
        bool braking = false;
    };

    /// `period` is the time in s since the last call.
    void update(const Readings& readings, double period);

    [[nodiscard]] const WheelValves& valves(std::size_t wheel) const { return wheels_.at(wheel).valves; }
    [[nodiscard]] bool active() const;

private:
    struct Wheel {
        double speed = 0;        ///< m/s
        double acceleration = 0; ///< m/s², smoothed
        bool cycling = false;    ///< it has been released in this stop
        double pressure = 0;     ///< bar
        double lost_at = 0;      ///< bar at which it last ran away
        double released_for = 0; ///< s
        double stable_for = 0;   ///< s
        double opening_owed = 0; ///< share of a cycle
        WheelValves valves;
    };

    void control(Wheel& wheel, double acceleration, double period) const;

    std::array<Wheel, wheels> wheels_{};
    double reference_ = 0; ///< m/s: the estimate of the vehicle's speed
};

} // namespace driveloop
