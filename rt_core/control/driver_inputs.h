#pragma once

#include "rt_core/math/curve.h"
#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <optional>
#include <span>

namespace driveloop {

enum class Selector : std::int8_t { reverse = -1, neutral = 0, drive = 1, park = 2 };

/// Pedals and levers are 0 to 1.
struct DriverInputs {
    double throttle = 0;
    double brake = 0;
    double clutch = 0;
    double parking_brake = 0;
    double retarder = 0;
    double engine_brake = 0;
    double steering = 0; ///< rad at the rim
    Selector selector = Selector::neutral;
    int gear = 0;         ///< 0 leaves the choice to the selector
    int highest_gear = 0; ///< 0 for no limit
    bool auto_clutch = false;
    bool ignition_off = false;
    bool starter = false;
};

/// The `driver.*` signals that every vehicle answers.
struct DriverSignals {
    explicit DriverSignals(SignalTable& table);

    [[nodiscard]] DriverInputs read(std::span<const double> signals) const noexcept {
        return {signals[throttle],
                signals[brake],
                signals[clutch],
                signals[parking_brake],
                signals[retarder],
                signals[engine_brake],
                signals[steering],
                static_cast<Selector>(signals[selector]),
                static_cast<int>(signals[gear]),
                static_cast<int>(signals[highest_gear]),
                signals[auto_clutch] != 0,
                signals[ignition_off] != 0,
                signals[starter] != 0};
    }

    SignalId throttle;
    SignalId brake;
    SignalId clutch;
    SignalId parking_brake;
    SignalId retarder;
    SignalId engine_brake;
    SignalId steering;
    SignalId selector;
    SignalId gear;
    SignalId highest_gear;
    SignalId auto_clutch;
    SignalId ignition_off;
    SignalId starter;
};

/// Makes one pedal or lever work an actuator, along a curve from 0-1 to 0-1.
struct PedalLink {
    double DriverInputs::* pedal = nullptr;
    double DriverInputs::* actuator = nullptr;
    Curve curve;
};

/// A link from a pedal to its own actuator takes the place of the straight line. Where several pedals work
/// one actuator, the greatest demand counts.
DriverInputs map_pedals(const std::vector<PedalLink>& links, const DriverInputs& pedals) noexcept;

} // namespace driveloop
