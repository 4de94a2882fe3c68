#include "config/reader/vehicle/parts.h"
#include "config/reader/world_reader.h"

#include <fmt/format.h>

namespace driveloop {

VehicleSettings read_vehicle(const Section& vehicle) {
    const std::vector<Section> axles = axle_sections(vehicle);
    VehicleSettings settings{.unit = read_unit(vehicle, axles),
                             .steering = read_steering(vehicle.section("steering"))};
    const Checkpoint driveline(vehicle);
    settings.driveline = read_driveline(vehicle, axles.size());
    settings.shifting = read_shifting(vehicle, settings.driveline.gearbox.ratios.size(),
                                      driveline.clean() ? &settings.driveline : nullptr);
    settings.brakes = read_brakes(vehicle.section("brakes"), axles);
    settings.assists = read_assists(vehicle);
    return settings;
}

std::string summarise(const VehicleSettings& vehicle) {
    const UnitSettings& unit = vehicle.unit;
    std::vector<double> axle_masses = static_wheel_loads(laden_body(unit), unit.axles);
    double mass = 0;
    for (double& axle : axle_masses) {
        axle *= 2 / standard_gravity;
        mass += axle;
    }
    const EngineCurves& engine = vehicle.driveline.engine.curves;
    double power = 0;
    for (const double speed : engine.full_load.x()) {
        power = std::max(power, speed * engine.full_load(speed));
    }
    const DrivelineSettings& driveline = vehicle.driveline;
    const WheelShares drive =
        wheel_shares(driveline.differentials, driveline.first_differential, 2 * unit.axles.size());
    const auto on_or_off = [](bool enabled) { return enabled ? "on" : "off"; };
    return fmt::format("{:.0f} kg on {} axles ({:.0f} kg), wheelbase {:.2f} m\n"
                       "engine {:.0f} kW and {:.0f} N·m, {:.0f} to {:.0f} rpm\n"
                       "{} gears, final drive {:.3g}, {} driven wheels\n"
                       "ABS {}, ESP {}, {}",
                       mass, unit.axles.size(), fmt::join(axle_masses, " + "),
                       unit.axles.front().x - unit.axles.back().x, power / 1000, engine.full_load.greatest(),
                       engine.idle_speed / rpm, engine.governed_speed / rpm, driveline.gearbox.ratios.size(),
                       overall_ratio(drive),
                       std::ranges::count_if(drive.weights, [](double weight) { return weight != 0; }),
                       on_or_off(vehicle.assists.abs.enabled), on_or_off(vehicle.assists.esp.enabled),
                       driveline.retarder.torque.greatest() > 0 ? "retarder" : "no retarder");
}

} // namespace driveloop
