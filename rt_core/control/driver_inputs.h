#pragma once

#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <span>

namespace driveloop {

enum class Selector : std::int8_t { reverse = -1, neutral = 0, drive = 1, park = 2 };

struct DriverInputs {
    double throttle = 0;
    double brake = 0;
    double clutch = 0;
    double parking_brake = 0;
    double retarder = 0;
    double steering = 0; ///< rad at the rim
    Selector selector = Selector::neutral;
    int highest_gear = 0; ///< 0 for no limit
};

/// The `driver.*` signals.
struct DriverSignals {
    explicit DriverSignals(SignalTable& table);

    [[nodiscard]] DriverInputs read(std::span<const double> signals) const noexcept {
        return {signals[throttle],
                signals[brake],
                signals[clutch],
                signals[parking_brake],
                signals[retarder],
                signals[steering],
                static_cast<Selector>(signals[selector]),
                static_cast<int>(signals[highest_gear])};
    }

    SignalId throttle;
    SignalId brake;
    SignalId clutch;
    SignalId parking_brake;
    SignalId retarder;
    SignalId steering;
    SignalId selector;
    SignalId highest_gear;
};

} // namespace driveloop
