#include "config/reader/platform/geometry_reader.h"

#include "config/reader/vehicle/parts.h"
#include "rt_core/motion/workspace.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Range place_range{-20, 20}; // m

struct Quantities {
    Quantity position;
    Quantity speed;
    Quantity acceleration;
    Range range;
    double most_speed; ///< low enough to catch a figure in mm/s or rpm that lacks its unit
    double most_acceleration;
};
constexpr Quantities linear{Quantity::length, Quantity::speed, Quantity::acceleration, place_range, 10, 200};
constexpr Quantities angular{Quantity::angle,
                             Quantity::angular_speed,
                             Quantity::angular_accel,
                             {-179 * degree, 179 * degree},
                             50,
                             5000};

void read_rates(const Section& section, const Quantities& kind, AxisLimits& limits) {
    limits.speed = section.value_or("speed", limits.speed, kind.speed, {1e-3, kind.most_speed});
    limits.acceleration = section.value_or("acceleration", limits.acceleration, kind.acceleration,
                                           {1e-3, kind.most_acceleration});
}

void read_axis(const Section& axis, std::size_t a, GeometrySettings& geometry) {
    AxisLimits& limits = geometry.axes[a];
    if (axis.has("travel")) {
        const auto travel = a < 3 ? axis.values("travel", Quantity::length, place_range, 2)
                                  : axis.values("travel", Quantity::angle, {-80 * degree, 80 * degree}, 2);
        if (travel[0] > 0 || travel[1] < 0) {
            axis.refuse("travel", "the travel does not include the neutral pose",
                        "Give [lowest, highest], on either side of 0.");
        } else if (!geometry.free[a] && travel[1] > travel[0]) {
            axis.refuse("travel", fmt::format("this platform does not move in {}", pose_names[a]),
                        "Remove the travel, or add the axis to platform.geometry.axes.");
        }
        limits.low = travel[0];
        limits.high = travel[1];
    }
    read_rates(axis, a < 3 ? linear : angular, limits);
}

/// Changes what `section` gives. A stroke that is not given is the travel.
void read_actuator(const Section& section, PlatformLeg& leg) {
    const Quantities& kind = leg.crank ? angular : linear;
    const bool had_stroke = leg.bottom_end != leg.limits.low || leg.top_end != leg.limits.high;
    if (section.has("travel")) {
        const std::size_t problems = section.problem_count();
        const auto travel = section.values("travel", kind.position, kind.range, 2);
        if (travel[0] >= travel[1] && section.problem_count() == problems) {
            section.refuse("travel", "the travel does not rise", "Give [lowest, highest].");
        }
        leg.limits.low = travel[0];
        leg.limits.high = travel[1];
        if (!had_stroke) {
            std::tie(leg.bottom_end, leg.top_end) = std::tie(travel[0], travel[1]);
        }
    }
    if (section.has("stroke")) {
        const auto stroke = section.values("stroke", kind.position, kind.range, 2);
        std::tie(leg.bottom_end, leg.top_end) = std::tie(stroke[0], stroke[1]);
    }
    read_rates(section, kind, leg.limits);
}

Crank read_crank(const Section& leg) {
    const std::size_t problems = leg.problem_count();
    const Crank crank{read_vector(leg, "shaft", Quantity::number, place_range),
                      read_vector(leg, "arm", Quantity::length, place_range),
                      leg.value("rod", Quantity::length, {1e-3, place_range.high})};
    const double sizes = norm(crank.shaft) * norm(crank.arm);
    if (sizes < 1e-6 || std::abs(dot(crank.shaft, crank.arm)) > 0.01 * sizes) {
        if (leg.problem_count() == problems) {
            leg.refuse("arm", "the arm is not square to the shaft, or one of them has no length",
                       "Give the shaft's direction, and the way straight out from it to the rod's joint.");
        }
        return crank;
    }
    const Vec3 shaft = normalised(crank.shaft);
    return {shaft, crank.arm - dot(crank.arm, shaft) * shaft, crank.rod};
}

void read_legs(const Section& section, GeometrySettings& geometry) {
    const Section legs = section.section("leg");
    const Section actuator = section.section("actuator");
    const bool cranks = actuator.choice("type", {"linear", "crank"}, 0) == 1;
    PlatformLeg usual{.limits = {0, 0, cranks ? 2 : 0.3, cranks ? 40.0 : 5.0}};
    usual.crank = cranks ? std::optional(Crank{}) : std::nullopt;
    read_actuator(actuator, usual);
    geometry.legs.clear();
    while (geometry.legs.size() < most_legs && legs.has(std::to_string(geometry.legs.size() + 1))) {
        const std::string name = std::to_string(geometry.legs.size() + 1);
        const Section each = legs.section(name);
        PlatformLeg& leg = geometry.legs.emplace_back(usual);
        leg.base = read_vector(each, "base", Quantity::length, place_range);
        leg.top = read_vector(each, "top", Quantity::length, place_range);
        leg.crank = cranks ? std::optional(read_crank(each)) : std::nullopt;
        read_actuator(each, leg);
        if (!each.has("travel") && !actuator.has("travel")) {
            each.refuse(
                "travel", fmt::format("leg {} has no travel", name),
                "Give travel = [lowest, highest] here, or for all under [platform.geometry.actuator].");
        }
    }
}

void read_free_axes(const Section& section, GeometrySettings& geometry) {
    const std::size_t legs = geometry.legs.size();
    geometry.free = {legs > 4, legs > 4, legs > 2, true, true, legs > 4};
    if (section.has("axes")) {
        geometry.free = {};
        for (const std::string& name : section.texts("axes")) {
            const auto* found = std::ranges::find(pose_names, name);
            if (found == pose_names.end()) {
                section.refuse("axes", fmt::format("\"{}\" is no axis", name),
                               fmt::format("Give some of: {}.", fmt::join(pose_names, ", ")));
                return;
            }
            geometry.free.at(static_cast<std::size_t>(found - pose_names.begin())) = true;
        }
    }
    const auto axes = static_cast<std::size_t>(std::ranges::count(geometry.free, true));
    if (axes == 0 || axes > legs) {
        section.refuse(
            section.has("axes") ? "axes" : "leg", fmt::format("{} legs cannot drive {} axes", legs, axes),
            "Number the legs from 1 without a gap, and list the axes that the mechanism leaves free "
            "in `axes`: at least one, and no more than there are legs.");
    }
}

void read_mechanism(const Section& section, GeometrySettings& geometry) {
    if (section.has("leg")) {
        read_legs(section, geometry);
        read_free_axes(section, geometry);
        geometry.centre = read_vector(section, "centre", Quantity::length, place_range);
        geometry.settled = {};
        for (std::size_t a = 0; a < geometry.axes.size(); ++a) {
            // Far enough for the legs to be what limits it.
            geometry.axes[a].high = as_number(geometry.free[a]) * (a < 3 ? 2 : 45 * degree);
            geometry.axes[a].low = -geometry.axes[a].high;
        }
    } else {
        for (PlatformLeg& leg : geometry.legs) {
            read_actuator(section.section("actuator"), leg);
        }
    }
    if (section.has("head") || section.has("leg")) {
        geometry.head = read_vector(section, "head", Quantity::length, place_range);
    }
    const Section settled = section.section("settled");
    for (std::size_t a = 0; a < geometry.settled.size(); ++a) {
        const Quantities& kind = a < 3 ? linear : angular;
        geometry.settled[a] = settled.value_or(pose_names[a], geometry.settled[a], kind.position, kind.range);
        if (a == pose_axis::heave && geometry.settled[a] > 0) {
            settled.refuse("heave", "the settled pose lies above neutral",
                           "Heave is up, so give a negative one.");
        } else if (geometry.settled[a] != 0 && !geometry.free[a]) {
            settled.refuse(pose_names[a], fmt::format("this platform does not move in {}", pose_names[a]),
                           "Remove it, or add the axis to platform.geometry.axes.");
        }
    }
}

std::string describe(const Pose& pose) {
    std::vector<std::string> parts;
    for (std::size_t a = 0; a < pose.size(); ++a) {
        if (pose[a] != 0) {
            parts.push_back(a < 3 ? fmt::format("{} {:.0f} mm", pose_names[a], 1e3 * pose[a])
                                  : fmt::format("{} {:.1f} deg", pose_names[a], pose[a] / degree));
        }
    }
    return parts.empty() ? "neutral" : fmt::format("{}", fmt::join(parts, ", "));
}

/// The cause and the remedy.
std::pair<std::string, std::string> explain(const GeometryFlaw& flaw, const Geometry& geometry) {
    const PlatformLeg& leg = geometry.settings().legs[flaw.leg];
    const std::string name = fmt::format("leg {}", flaw.leg + 1);
    const std::string where = describe(flaw.pose);
    const auto shown = [&](double position) {
        return leg.crank ? fmt::format("{:.1f} deg", position / degree) : fmt::format("{:.4f} m", position);
    };
    const std::string position = shown(geometry.legs_at(flaw.pose)[flaw.leg]);
    switch (flaw.kind) {
    case GeometryFlaw::Kind::out_of_reach:
        return {fmt::format("{}'s arm and rod cannot reach the platform at {}", name, where),
                "Check its base, top, arm and rod, and the platform's centre."};
    case GeometryFlaw::Kind::out_of_range:
        if (flaw.pose == Pose{}) {
            return {fmt::format("{} cannot reach neutral: it would be at {}, and its travel is {} to {}",
                                name, position, shown(leg.limits.low), shown(leg.limits.high)),
                    "Check its joints and travel, and the platform's centre. It needs room on both sides."};
        }
        return {fmt::format("{} would be at {} at {}, and its stroke is {} to {}", name, position, where,
                            shown(leg.bottom_end), shown(leg.top_end)),
                "Give a stroke that takes in both the travel and the settled pose."};
    case GeometryFlaw::Kind::dead_centre:
        return {fmt::format("{} is singular at {}: its arm, at {}, is in line with its rod", name, where,
                            position),
                "Shorten its travel, or draw the arm square to the rod."};
    default:
        return {fmt::format(
                    "{} is singular at {}: it adds nothing to the other legs, and the platform is not held",
                    name, where),
                "Move its joints, shorten the travel, or take an axis that no leg drives out of `axes`."};
    }
}

/// Cuts an axis's travel to what the legs allow it alone, unless the file gives one.
void fit_travel_to_legs(const Section& platform, GeometrySettings& settings) {
    const std::vector<Pose> ends = edge_of_travel(Geometry(settings), 0);
    for (std::size_t a = 0; a < settings.axes.size(); ++a) {
        if (!platform.section(pose_names[a]).has("travel")) {
            settings.axes[a].low = ends[2 * a][a];
            settings.axes[a].high = ends[2 * a + 1][a];
        }
    }
}

} // namespace

GeometrySettings read_geometry(const Section& platform) {
    const std::size_t problems = platform.problem_count();
    const Section section = platform.section("geometry");
    GeometrySettings settings = reference_hexapod();
    read_mechanism(section, settings);
    bool changed = platform.has("geometry");
    for (std::size_t a = 0; a < pose_names.size(); ++a) {
        read_axis(platform.section(pose_names[a]), a, settings);
        changed = changed || platform.has(pose_names[a]);
    }
    if (!changed || platform.problem_count() != problems) {
        return reference_hexapod();
    }
    if (section.has("leg")) {
        fit_travel_to_legs(platform, settings);
    }
    const Geometry geometry(settings);
    if (const auto flaw = find_flaw(geometry)) {
        const auto [cause, remedy] = explain(*flaw, geometry);
        if (section.has("leg")) {
            section.section("leg").refuse(std::to_string(flaw->leg + 1), cause, remedy);
        } else {
            platform.refuse("geometry", cause, remedy);
        }
        return reference_hexapod();
    }
    return settings;
}

} // namespace driveloop
