#pragma once

#include "io/text/units.h"

#include <array>
#include <string_view>
#include <vector>

namespace driveloop {

/// Powers of the metre, kilogram, second, kelvin and radian. Angle counts, so that N·m/deg is not a torque.
using Dimension = std::array<int, 5>;

struct UnitReading {
    Unit unit;
    Dimension dimension{};
};

/// Every way to read a unit: "lb" is a mass or a force, and "g" a mass or an acceleration. Empty if none.
///
/// A unit is a product of symbols with optional powers. Everything after a "/" divides, up to any ")".
std::vector<UnitReading> unit_readings(std::string_view text);

} // namespace driveloop
