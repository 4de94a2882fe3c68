#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace driveloop {

/// A broken part of the vehicle.
struct PlantFault {
    enum class Kind : std::uint8_t { stuck_valve, missing_tooth, air_leak, failed_circuit, blow_out };
    enum class Valve : std::uint8_t { inlet, outlet, isolation, suction, pump };

    Kind kind = Kind::stuck_valve;
    std::string name; ///< of the fault whose output says when it is broken
    /// Numbered through the whole chain. A circuit is given by one of the wheels that it serves.
    std::size_t wheel = 0;
    Valve valve = Valve::inlet;
    std::optional<double> coil; ///< the drive that a valve acts as if it had; without one, that of the moment
    int teeth = 1;              ///< missing side by side
    double leak = 0;            ///< Pa/s from a tank at the governor's cut-out pressure
    double time = 0.1;          ///< s in which a tyre deflates
    double air_lost = 1;        ///< the share of it
};

} // namespace driveloop
