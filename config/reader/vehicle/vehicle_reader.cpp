#include "config/reader/vehicle/parts.h"
#include "config/reader/vehicle/track_reader.h"
#include "config/reader/world_reader.h"

#include <fmt/format.h>

namespace driveloop {

namespace {

void read_trailers(const Section& vehicle, const std::vector<Section>& axles, VehicleSettings& settings) {
    const std::vector<Section> units = unit_sections(vehicle);
    for (std::size_t u = own_unit_count(settings); u < units.size(); ++u) {
        const auto own =
            std::span(axles).subspan(axles_before(settings, u), settings.unit_at(u).axles.size());
        settings.trailers.push_back(
            read_trailer_brakes(units[u], {own.begin(), own.end()}, laden_body(settings.unit_at(u)).mass));
        if (settings.trailers.back().brakes.air && !settings.brakes.air) {
            units[u].section("brakes").refuse(
                "type",
                fmt::format("the vehicle has no air for the brakes of {}", settings.followers[u - 1].name),
                R"(Give the trailer type = "hydraulic", or the vehicle air brakes.)");
        }
    }
}

/// A line for each unit behind the first.
std::string list_followers(const VehicleSettings& vehicle, const std::vector<UnitAtRest>& laden) {
    constexpr std::array joints{"fifth wheel", "ball", "drawbar", "turntable", "centre joint"};
    std::string lines;
    for (std::size_t u = 1; u < laden.size(); ++u) {
        const FollowerSettings& follower = vehicle.followers[u - 1];
        lines += fmt::format("{} puts {:.0f} kg on its {}, {:.2f} m ahead of its axles{}\n", follower.name,
                             laden[u].pin_load / standard_gravity,
                             joints.at(static_cast<std::size_t>(follower.joint.type)),
                             follower.joint.pin.x - turning_line(follower.unit.axles),
                             follower.parked ? "; it starts parked" : "");
    }
    return lines;
}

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

VehicleSettings read_vehicle(const Section& vehicle) {
    const std::vector<Section> axles = axle_sections(vehicle);
    VehicleSettings settings{read_chain(vehicle, axles)};
    const auto own_axles = std::span(axles).first(axles_before(settings, own_unit_count(settings)));
    const Checkpoint driveline(vehicle);
    settings.driveline = read_driveline(vehicle, own_axles.size());
    settings.control = read_control(vehicle, settings.driveline, driveline.clean());
    settings.steering = settings.unit.tracks
                            ? read_track_steering(vehicle.section("steering"), *settings.unit.tracks,
                                                  laden_body(settings.unit).mass, settings.driveline)
                            : read_steering(vehicle.section("steering"));
    settings.brakes = read_brakes(vehicle, {own_axles.begin(), own_axles.end()});
    read_trailers(vehicle, axles, settings);
    if (const Section driver = vehicle.section("driver"); driver.has("head")) {
        settings.head = read_vector(driver, "head", Quantity::length, {-30, 30});
    }
    return settings;
}

std::string summarise(const VehicleSettings& vehicle) {
    const std::vector<UnitAtRest> laden = chain_at_rest(vehicle, true);
    std::vector<double> axle_masses;
    double mass = 0;
    for (const UnitAtRest& unit : laden) {
        for (const double load : unit.wheel_loads) {
            mass += axle_masses.emplace_back(2 * load / standard_gravity);
        }
    }
    // To the last axle of the first unit, or of the second if the first has only one.
    const std::size_t rear = vehicle.unit.axles.size() > 1 || vehicle.followers.empty() ? 0 : 1;
    const double wheelbase =
        vehicle.unit.axles.front().x - vehicle.unit_at(rear).axles.back().x - frame_offset(vehicle, rear).x;
    const std::string stance =
        vehicle.unit.tracks ? summarise_tracks(*vehicle.unit.tracks, axle_masses.front())
                            : fmt::format("{:.0f} kg on {} axles ({:.0f} kg), wheelbase {:.2f} m", mass,
                                          axle_masses.size(), fmt::join(axle_masses, " + "), wheelbase);
    const EngineCurves& engine = vehicle.driveline.engine.curves;
    double power = 0;
    for (const double speed : engine.full_load.x()) {
        power = std::max(power, speed * engine.full_load(speed));
    }
    const DrivelineSettings& driveline = vehicle.driveline;
    const WheelShares drive = wheel_shares(driveline.final_drive.differentials, driveline.final_drive.first,
                                           2 * axle_masses.size());
    constexpr std::array gearbox_types{"automatic", "automated manual", "manual"};
    return fmt::format(
        "{}\n{}"
        "{} {:.0f} kW and {:.0f} N·m, {:.0f} to {:.0f} rpm\n"
        "{}-speed {}, final drive {:.3g}{}, {} driven wheels\n"
        "{} brakes, {}; {}",
        stance, list_followers(vehicle, laden), driveline.engine.electric() ? "motor" : "engine",
        power / 1000, engine.full_load.greatest(), engine.idle_speed / rpm, engine.governed_speed / rpm,
        driveline.gearbox.ratios.size(), gearbox_types.at(static_cast<std::size_t>(driveline.gearbox.type)),
        overall_ratio(drive), driveline.final_drive.low_range != 1 ? " with low range" : "",
        std::ranges::count_if(drive.weights, [](double weight) { return weight != 0; }),
        vehicle.brakes.air ? "air" : "hydraulic",
        driveline.retarder.torque.greatest() > 0 ? "retarder" : "no retarder", list_assists(vehicle.control));
}

} // namespace driveloop
