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
    settings.control = read_control(vehicle, settings.driveline, driveline.clean());
    settings.brakes = read_brakes(vehicle, axles);
    return settings;
}

namespace {

std::string list_assists(const ControllerSettings& control) {
    const AssistSettings& assists = control.assists;
    std::vector<std::string> names;
    for (const auto& [fitted, name] : {std::pair{assists.abs.enabled, "ABS"},
                                       {assists.esp.enabled, "ESP"},
                                       {assists.traction.enabled, "traction control"},
                                       {assists.roll_stability.enabled, "roll stability"},
                                       {assists.hill_hold.enabled, "hill hold"},
                                       {control.speed.cruise_enabled, "cruise control"},
                                       {control.speed.limiter_enabled, "speed limiter"}}) {
        if (fitted) {
            names.emplace_back(name);
        }
    }
    return names.empty() ? "no assists" : fmt::format("{}", fmt::join(names, ", "));
}

} // namespace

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
        wheel_shares(driveline.final_drive.differentials, driveline.final_drive.first, 2 * unit.axles.size());
    constexpr std::array gearbox_types{"automatic", "automated manual", "manual"};
    return fmt::format(
        "{:.0f} kg on {} axles ({:.0f} kg), wheelbase {:.2f} m\n"
        "{} {:.0f} kW and {:.0f} N·m, {:.0f} to {:.0f} rpm\n"
        "{}-speed {}, final drive {:.3g}{}, {} driven wheels\n"
        "{} brakes, {}; {}",
        mass, unit.axles.size(), fmt::join(axle_masses, " + "), unit.axles.front().x - unit.axles.back().x,
        driveline.engine.electric() ? "motor" : "engine", power / 1000, engine.full_load.greatest(),
        engine.idle_speed / rpm, engine.governed_speed / rpm, driveline.gearbox.ratios.size(),
        gearbox_types.at(static_cast<std::size_t>(driveline.gearbox.type)), overall_ratio(drive),
        driveline.final_drive.low_range != 1 ? " with low range" : "",
        std::ranges::count_if(drive.weights, [](double weight) { return weight != 0; }),
        vehicle.brakes.air ? "air" : "hydraulic",
        driveline.retarder.torque.greatest() > 0 ? "retarder" : "no retarder", list_assists(vehicle.control));
}

} // namespace driveloop
