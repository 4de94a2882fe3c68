#include "config/reader/vehicle/parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace driveloop {
namespace {

constexpr Column travel_column{"travel", Quantity::length, {-2, 2}};
constexpr Range small_angle{-45 * degree, 45 * degree};

/// Nothing if the key is absent or its table is wrong.
std::optional<Columns> read_rows(const Section& section, std::string_view key,
                                 const std::vector<Column>& columns) {
    if (!section.has(key)) {
        return std::nullopt;
    }
    Columns rows = section.table(key, columns);
    return rows.empty() || rows[0].empty() ? std::nullopt : std::optional(std::move(rows));
}

TravelCurve read_spring_table(const Section& section) {
    constexpr std::string_view key = "spring_by_travel";
    const auto rows = read_rows(section, key, {travel_column, {"force", Quantity::force}});
    if (!rows) {
        return {};
    }
    const std::vector<double>& forces = (*rows)[1];
    if (const auto row = std::ranges::adjacent_find(forces, std::greater_equal{}); row != forces.end()) {
        section.refuse(key, fmt::format("the force does not rise from {:g} N to the next row", *row),
                       "Give travel and force positive as the wheel moves up.");
        return {};
    }
    return TravelCurve::straight((*rows)[0], forces).zeroed();
}

TravelCurve read_damper_table(const Section& section) {
    constexpr std::string_view key = "damper_by_speed";
    auto rows = read_rows(section, key, {{"speed", Quantity::speed}, {"force", Quantity::force}});
    if (!rows) {
        return {};
    }
    std::vector<double>& speeds = (*rows)[0];
    std::vector<double>& forces = (*rows)[1];
    const auto rest = std::ranges::lower_bound(speeds, 0.0);
    if (rest == speeds.begin() || speeds.back() <= 0) {
        section.refuse(key, "the table does not cover both rebound and bump",
                       "Give rebound as negative speeds and forces, and bump as positive ones.");
        return {};
    }
    const auto row = rest - speeds.begin();
    if (*rest != 0) {
        speeds.insert(rest, 0);
        forces.insert(forces.begin() + row, 0);
    }
    if (!std::ranges::is_sorted(forces) || forces[static_cast<std::size_t>(row)] != 0) {
        section.refuse(key, "the force does not rise with the speed, through zero at rest",
                       "Give rebound as negative speeds and forces, and take off the gas spring's force.");
        return {};
    }
    return TravelCurve::straight(speeds, forces);
}

/// A table takes the place of the rates, so that it can be laid over a vehicle that has them. The rates are
/// then its own about the unladen position.
void read_springs_and_dampers(const Section& section, AxleSettings& axle) {
    constexpr double small_travel = 0.005; // m
    constexpr double usual_speed = 0.1;    // m/s
    ForceTables& tables = axle.tables;
    tables = {read_spring_table(section), read_damper_table(section)};
    if (const auto rows = read_rows(section, "damping_by_travel",
                                    {travel_column,
                                     {"bump", Quantity::damping, not_negative},
                                     {"rebound", Quantity::damping, not_negative}})) {
        tables.damping = {{(*rows)[0], (*rows)[1]}, {(*rows)[0], (*rows)[2]}};
    }
    axle.spring_rate = section.has("spring_by_travel")
                           ? section.value_or("spring_rate", 1, Quantity::stiffness, positive)
                           : section.value("spring_rate", Quantity::stiffness, positive);
    axle.bump_damping = section.has("damper_by_speed") || section.has("damping_by_travel")
                            ? section.value_or("damping", 0, Quantity::damping, not_negative)
                            : section.value("damping", Quantity::damping, not_negative);
    axle.rebound_damping =
        section.value_or("rebound_damping", axle.bump_damping, Quantity::damping, not_negative);
    if (!tables.spring.empty()) {
        axle.spring_rate = (tables.spring(small_travel) - tables.spring(-small_travel)) / (2 * small_travel);
    }
    if (!tables.damper.empty()) {
        axle.bump_damping = tables.damper(usual_speed) / usual_speed;
        axle.rebound_damping = -tables.damper(-usual_speed) / usual_speed;
    } else if (tables.damping) {
        axle.bump_damping = tables.damping->bump(0);
        axle.rebound_damping = tables.damping->rebound(0);
    }
}

void read_wheel_path(const Section& section, AxleSettings& axle) {
    const auto refuse_on_beam = [&](std::string_view key) {
        if (axle.solid && section.has(key)) {
            section.refuse(key, fmt::format("{} is for an independent axle, and this one is solid", key),
                           "Remove it. A solid axle has roll_centre_height, toe_in and roll_steer.");
        }
    };
    const auto read = [&](std::string_view key, const Column& column) {
        refuse_on_beam(key);
        const auto rows = read_rows(section, key, {travel_column, column});
        return rows ? TravelCurve::smooth((*rows)[0], (*rows)[1]) : TravelCurve();
    };
    axle.path = {.toe_in = read("toe_in_by_travel", {"toe", Quantity::angle, small_angle}),
                 .camber = read("camber_by_travel", {"camber", Quantity::angle, small_angle}),
                 .caster = read("caster_by_travel", {"caster", Quantity::angle, small_angle}),
                 .forward = read("longitudinal_path", {"forward", Quantity::length, {-100, 100}}).zeroed(),
                 .outward = read("lateral_path", {"outward", Quantity::length, {-10, 10}}).zeroed()};
    refuse_on_beam("camber");
    axle.camber = section.value_or("camber", 0, Quantity::angle, small_angle);
    if (!axle.path.outward.empty()) {
        axle.roll_centre_height = axle.path.outward.at(0).slope * axle.track / 2;
    }
    axle.roll_steer = section.value_or("roll_steer", 0, Quantity::number, {-1, 1});
    if (!axle.solid && axle.roll_steer != 0) {
        section.refuse("roll_steer", "roll_steer is for a solid axle, and this one is independent",
                       "Give toe_in_by_travel in its place.");
    }
}

} // namespace

AxleSettings read_axle(const Section& section) {
    AxleSettings axle{.solid = section.choice("suspension", {"independent", "solid"}) == 1,
                      .steered = section.flag_or("steered", false),
                      .x = section.value("x", Quantity::length, {-100, 100}),
                      .track = section.value("track", Quantity::length, {0.1, 20}),
                      .unsprung_mass = section.value("unsprung_mass", Quantity::mass, positive)};
    // A beam with a wheel at each end has about 0.7 of the inertia that it would with all its mass at the
    // hubs.
    axle.roll_inertia = section.value_or("roll_inertia", 0.7 * axle.unsprung_mass * square(axle.track / 2),
                                         Quantity::inertia, positive);
    axle.spring_track = section.value_or("spring_track", 0.55 * axle.track, Quantity::length, positive);
    read_springs_and_dampers(section, axle);
    axle.bump_travel = section.value("bump_travel", Quantity::length, positive);
    axle.rebound_travel = section.value("rebound_travel", Quantity::length, positive);
    axle.stop_rate = section.value_or("stop_rate", 20 * axle.spring_rate, Quantity::stiffness, positive);
    axle.anti_roll_rate = section.value_or("anti_roll_rate", 0, Quantity::angular_stiffness, not_negative);
    axle.roll_centre_height = section.value_or("roll_centre_height", 0, Quantity::length, {-1, 3});
    axle.toe_in = section.value_or("toe_in", 0, Quantity::angle, {-10 * degree, 10 * degree});
    read_wheel_path(section, axle);
    return axle;
}

} // namespace driveloop
