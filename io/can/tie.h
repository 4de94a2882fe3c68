#pragma once

#include "io/can/bus_settings.h"

#include <string>

namespace driveloop {

/// A signal of a message, joined to one of the plant. On the bus it is the plant's SI value × gain + offset.
struct Tie {
    std::size_t signal = 0;
    SignalId plant = 0;
    double gain = 1;
    double offset = 0;
    double fallback = 0;

    [[nodiscard]] double to_bus(double value) const noexcept { return (value * gain) + offset; }
    [[nodiscard]] double to_plant(double value) const noexcept { return (value - offset) / gain; }
};

/// Throws BadInput, with the nearest name, if the plant has no such signal.
SignalId plant_signal(const SignalTable& table, const std::string& name, const Origin& origin,
                      bool input = false);

/// Throws BadInput if the signal is unknown, if its unit does not convert, or if it must be an `input` and is
/// not.
Tie make_tie(const TieSettings& settings, const BusPlant& plant, bool input);

/// The SI unit for a DBC file's; "1" if it is none that is known.
std::string si_unit_for(const std::string& unit);

} // namespace driveloop
