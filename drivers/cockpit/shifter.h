#pragma once

#include <optional>

namespace driveloop {

/// A lorry's gear lever as the driver has set it. Controls name these as `shifter.gate`, `.range` and
/// `.split`.
struct ShifterSwitches {
    double gate = 0;  ///< from 1; −1 for reverse, and 0 between the gates
    double range = 0; ///< the gates that high range adds; 0 in low
    double split = 0; ///< 1 for the upper half of a gear
};

/// Turns an H-pattern with range and split switches into the number of a gear. Both switches only preselect,
/// as their air valves do: the range changes as the lever passes through neutral, and the split then or when
/// the clutch is pressed.
class Shifter {
public:
    /// Without a clutch pedal, the split changes at once.
    Shifter(bool has_splitter, bool has_clutch) noexcept
        : has_splitter_(has_splitter), has_clutch_(has_clutch) {}

    /// Gives the gear if it has changed: −1 for reverse, 0 for neutral. `clutch` is the pedal, 0 to 1.
    std::optional<int> update(const ShifterSwitches& switches, double clutch) noexcept;

private:
    bool has_splitter_;
    bool has_clutch_;
    ShifterSwitches engaged_;
    int gear_ = 0;
};

} // namespace driveloop
