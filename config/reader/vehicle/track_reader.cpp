#include "config/reader/vehicle/track_reader.h"

#include "rt_core/track/track_steering.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Range place_range{-100, 100};
constexpr Range radius_range{0.02, 2};
constexpr double least_spacing = 0.02; // m

EndWheelSettings read_end_wheel(const Section& wheel) {
    return {wheel.value("x", Quantity::length, place_range),
            wheel.value("height", Quantity::length, {0.02, 10}),
            wheel.value("radius", Quantity::length, radius_range)};
}

std::vector<AxleSettings> read_road_wheels(const Section& wheels, double gauge) {
    const Checkpoint checkpoint(wheels);
    std::vector<double> places = wheels.values("x", Quantity::length, place_range);
    if (checkpoint.clean() && (places.size() < 2 || places.size() > most_road_wheels)) {
        wheels.refuse(
            "x",
            fmt::format("a track cannot have {} road wheel{}", places.size(), places.size() == 1 ? "" : "s"),
            fmt::format("Give the x of 2 to {} on one side, from the front.", most_road_wheels));
    }
    const bool counted = checkpoint.clean();
    places.resize(counted ? places.size() : 2);
    const auto each = [&](std::string_view key, Quantity quantity, Range range) {
        std::vector<double> values = counted ? read_each(wheels, key, quantity, range, places.size())
                                             : wheels.values(key, quantity, range);
        values.resize(places.size(), 1);
        return values;
    };
    const std::vector<double> mass = each("mass", Quantity::mass, positive);
    const std::vector<double> rate = each("spring_rate", Quantity::stiffness, positive);
    const std::vector<double> damping = each("damping", Quantity::damping, not_negative);
    const std::vector<double> rebound_damping =
        wheels.has("rebound_damping") ? each("rebound_damping", Quantity::damping, not_negative) : damping;
    const std::vector<double> bump = each("bump_travel", Quantity::length, {0, 2, true});
    const std::vector<double> rebound = each("rebound_travel", Quantity::length, {0, 2, true});
    const std::vector<double> stop =
        wheels.has("stop_rate") ? each("stop_rate", Quantity::stiffness, positive) : std::vector<double>{};
    std::vector<AxleSettings> pairs;
    pairs.reserve(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        pairs.push_back({.x = places[i],
                         .track = gauge,
                         .unsprung_mass = 2 * mass[i],
                         .spring_rate = rate[i],
                         .bump_damping = damping[i],
                         .rebound_damping = rebound_damping[i],
                         .bump_travel = bump[i],
                         .rebound_travel = rebound[i],
                         .stop_rate = stop.empty() ? 20 * rate[i] : stop[i]});
    }
    return pairs;
}

void check_layout(const Section& section, const TrackSettings& tracks) {
    const std::vector<AxleSettings>& wheels = tracks.road_wheels;
    for (std::size_t i = 1; i < wheels.size(); ++i) {
        if (wheels[i].x > wheels[i - 1].x - least_spacing) {
            section.section("road_wheels")
                .refuse("x", fmt::format("road wheel {} is not behind road wheel {}", i + 1, i),
                        "The x axis points forward, so list them from the greatest x to the least.");
            return;
        }
    }
    for (const auto& [key, wheel] : {std::pair{"sprocket", &tracks.sprocket}, {"idler", &tracks.idler}}) {
        const bool in_front = wheel == &tracks.front();
        if (in_front ? wheel->x < wheels.front().x + least_spacing
                     : wheel->x > wheels.back().x - least_spacing) {
            section.section(key).refuse(
                "x", fmt::format("the {} is not {} the road wheels", key, in_front ? "ahead of" : "behind"),
                fmt::format(
                    "Put one of the sprocket and the idler ahead of x = {:g} m, and the other behind {:g} m.",
                    wheels.front().x, wheels.back().x));
        }
        if (const double least = wheel->radius + tracks.thickness; wheel->height < least - 1e-9) {
            section.section(key).refuse(
                "height", fmt::format("the belt round the {} would be below the ground", key),
                fmt::format(
                    "Give the height of its centre: at least {:g} m, its radius and the belt's thickness.",
                    least));
        }
    }
    if (tracks.width >= tracks.gauge) {
        section.refuse(
            "width", "the two belts would overlap",
            fmt::format("Give one belt's width, which is less than the gauge of {:g} m.", tracks.gauge));
    }
}

void check_footing(const Section& table, const UnitSettings& unit, const TrackSettings& tracks) {
    const Section section = table.section("tracks");
    for (const MassProperties& body : {unit.body, laden_body(unit)}) {
        const std::vector<Vec2> loads = static_spring_forces(body, tracks.road_wheels);
        for (std::size_t i = 0; i < loads.size(); ++i) {
            const auto [least, most] = std::ranges::minmax(loads[i]);
            if (least <= 0 || body.centre.z <= 0 || body.centre.z > 4 * tracks.gauge) {
                table.section("body").refuse(
                    "cg",
                    fmt::format(
                        "the vehicle could not stand on all its road wheels with its centre of gravity at "
                        "[{:.3g}, {:.3g}, {:.3g}] m",
                        body.centre.x, body.centre.y, body.centre.z),
                    fmt::format("Give each cg as [forward, left, up] from the ground, near the middle of x = "
                                "{:g} to {:g} m.",
                                tracks.road_wheels.back().x, tracks.road_wheels.front().x));
                return;
            }
            if (most > 5 * tracks.road_wheels[i].spring_rate) {
                section.section("road_wheels")
                    .refuse(
                        "spring_rate",
                        fmt::format("a spring this soft would be {:.3g} m shorter under the hull's weight",
                                    most / tracks.road_wheels[i].spring_rate),
                        fmt::format("Check its unit; about {:.0f} N/mm would be usual here.", most / 120));
                return;
            }
            if (most > tracks.wheel_stiffness * tracks.road_wheel_radius / 8) {
                section.refuse("wheel_stiffness",
                               fmt::format("a load of {:.0f} N would crush road wheel {}", most, i + 1),
                               fmt::format("Check the masses, and give about {:.0f} N/mm.", most / 5));
                return;
            }
        }
    }
}

/// The sprockets are an axle that is bolted to the hull, with a small share of the belts' mass. Its wheels
/// have the inertia of all that turns with a belt.
void add_running_gear(const TrackSettings& tracks, UnitSettings& unit) {
    constexpr double on_sprockets = 0.01;
    const EndWheelSettings& front = tracks.front();
    const EndWheelSettings& rear = tracks.rear();
    const double height = (front.height + front.radius + rear.height + rear.radius) / 2;
    const double belt = (1 - on_sprockets) * tracks.belt_mass;
    double turning_mass = tracks.belt_mass;
    for (const double left : {tracks.gauge / 2, -tracks.gauge / 2}) {
        unit.body = joined(unit.body, {belt,
                                       {(front.x + rear.x) / 2, left, height / 2},
                                       point_inertia(belt / 10, {front.x - rear.x, 0, 0}) +
                                           point_inertia(belt / 4, {0, 0, height})});
        for (const AxleSettings& pair : tracks.road_wheels) {
            unit.body = joined(
                unit.body,
                {pair.unsprung_mass / 2, {pair.x, left, tracks.road_wheel_radius + tracks.thickness}, {}});
            turning_mass += pair.unsprung_mass / 8; // as a disc, once for the two sides
        }
    }
    const double mass = 2 * on_sprockets * tracks.belt_mass;
    unit.axles = {{.x = tracks.sprocket.x,
                   .track = tracks.gauge,
                   .unsprung_mass = mass,
                   .spring_rate = 1e8 * mass,
                   .bump_damping = 1e4 * mass,
                   .rebound_damping = 1e4 * mass,
                   .bump_travel = 1,
                   .rebound_travel = 1}};
    unit.tyres = {{.radius = tracks.sprocket.radius,
                   .width = tracks.width,
                   .inertia = turning_mass * square(tracks.sprocket.radius),
                   .stiffness = {unlimited, unlimited, unlimited},
                   .rolling_resistance = tracks.rolling_resistance}};
}

} // namespace

void read_tracks(const Section& table, UnitSettings& unit) {
    const Section section = table.section("tracks");
    const Section road_wheels = section.section("road_wheels");
    const Checkpoint checkpoint(section);
    TrackSettings tracks{.gauge = section.value("gauge", Quantity::length, {0.1, 20}),
                         .width = section.value("width", Quantity::length, {0.02, 3}),
                         .thickness = section.value_or("thickness", 0, Quantity::length, {0, 0.5}),
                         .belt_mass = section.value("belt_mass", Quantity::mass, positive),
                         .tension = section.value_or("tension", 0, Quantity::force, {0, 1e7}),
                         .sprocket = read_end_wheel(section.section("sprocket")),
                         .idler = read_end_wheel(section.section("idler"))};
    tracks.road_wheels = read_road_wheels(road_wheels, tracks.gauge);
    tracks.road_wheel_radius = road_wheels.value("radius", Quantity::length, radius_range);
    add_running_gear(tracks, unit);

    // Unless told otherwise, a wheel's tyre and pad give by this share of its radius under their load.
    constexpr double usual_deflection = 0.015;
    const double load =
        laden_body(unit).mass * standard_gravity / static_cast<double>(2 * tracks.road_wheels.size());
    tracks.wheel_stiffness =
        section.value_or("wheel_stiffness", load / (usual_deflection * tracks.road_wheel_radius),
                         Quantity::stiffness, {0, 1e10, true});
    tracks.run_stiffness =
        section.value_or("run_stiffness", tracks.wheel_stiffness / 2, Quantity::stiffness, {0, 1e10, true});
    tracks.grip = section.value_or("grip", 1, Quantity::number, {0.05, 3});
    tracks.shear_modulus = section.value_or("shear_modulus", 0.015, Quantity::length, {1e-3, 0.2});
    tracks.rolling_resistance = section.value("rolling_resistance", Quantity::number, {0, 0.5});
    tracks.resistance_per_speed = section.value_or("resistance_per_speed", 0, Quantity::number, {0, 0.1});
    if (checkpoint.clean()) {
        check_layout(section, tracks);
    }
    if (section.problem_count() == 0) {
        check_footing(table, unit, tracks);
    }
    unit.tracks = tracks;
}

SteeringSettings read_track_steering(const Section& steering, TrackSettings& tracks, double mass,
                                     DrivelineSettings& driveline) {
    const double radius = tracks.sprocket.radius;
    const double weight_torque = mass * standard_gravity * radius;
    const double pivot_speed = steering.value_or("pivot_speed", 1.5, Quantity::speed, {0, 20, true});
    tracks.steering = {.type = static_cast<TrackSteeringType>(
                           steering.choice("type", {"controlled_differential", "clutch_and_brake", "pivot"})),
                       .lock = steering.value("lock", Quantity::angle, {0, 100, true}),
                       .torque = steering.value_or("torque", 0.6 * weight_torque, Quantity::torque, positive),
                       .speed_ratio = steering.value_or("speed_ratio", 0.5, Quantity::number, {0, 0.95}),
                       .feathering = steering.flag_or("feathering", true),
                       .clutch_torque =
                           steering.value_or("clutch_torque", weight_torque, Quantity::torque, positive),
                       .pivot_gearing = 2 * pivot_speed / (radius * driveline.engine.curves.governed_speed),
                       .return_torque = steering.value_or("return_torque", 4, Quantity::torque, {0, 100})};
    driveline.final_drive.track_steering = tracks.steering;
    // To a driver, it is as if the last road wheel followed a steered first one.
    return {.ratio = tracks.steering.lock / math::atan(tracks.contact_length() * tightest_curvature(tracks)),
            .lock = tracks.steering.lock};
}

std::string summarise_tracks(const TrackSettings& tracks, double mass) {
    constexpr std::array steering{"a controlled differential", "clutch and brake", "a pivot drive"};
    return fmt::format(
        "{:.0f} kg on tracks with {} road wheels a side, {:.0f} kPa on the ground, sprocket at the {}, "
        "steered by {}",
        mass, tracks.road_wheels.size(),
        mass * standard_gravity / (2e3 * tracks.width * tracks.contact_length()),
        &tracks.sprocket == &tracks.front() ? "front" : "rear",
        steering.at(static_cast<std::size_t>(tracks.steering.type)));
}

} // namespace driveloop
