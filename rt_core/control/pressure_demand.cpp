#include "rt_core/control/pressure_demand.h"

namespace driveloop {

void drive_valves(const std::vector<PressureDemand>& demands, const EcuCalibration& calibration,
                  const Sensors& sensors, BrakeValves& valves) noexcept {
    // Each valve opens enough to close its error in this time, which leaves room for the valve's own lag.
    const ValveRates& rates = calibration.valves;
    const double settling = 1.5 * rates.lag + 2 * calibration.period;
    valves.circuits = {};
    valves.pump = false;
    for (std::size_t w = 0; w < demands.size(); ++w) {
        if (demands[w].floor > sensors.supplies[w]) {
            valves.circuits[circuit_of(w)] = {.isolation = 1, .suction = 1};
        }
    }
    for (std::size_t w = 0; w < demands.size(); ++w) {
        const PressureDemand& demand = demands[w];
        valves.wheels[w] = {};
        if (valves.circuits[circuit_of(w)].isolation == 0 && demand.ceiling >= sensors.supplies[w]) {
            continue;
        }
        const double error =
            std::min(std::max(demand.floor, sensors.supplies[w]), demand.ceiling) - sensors.pressures[w];
        valves.wheels[w] = {
            1 - clamp01(error / (rates.build * settling)),
            clamp01(-error /
                    ((rates.release + rates.release_per_pressure * sensors.pressures[w]) * settling))};
        valves.pump = true;
    }
}

} // namespace driveloop
