#include "config/reader/vehicle/chain_parts.h"

#include "config/reader/vehicle/track_reader.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

/// `first` is the number in the chain of the unit's first axle, from 0.
void check_order(const UnitSettings& unit, const std::vector<Section>& axles, std::size_t first) {
    const double line = turning_line(unit.axles);
    for (std::size_t a = 0; a < axles.size(); ++a) {
        if (a > 0 && unit.axles[a].x >= unit.axles[a - 1].x) {
            axles[a].refuse(
                "x", fmt::format("axle {} is not behind axle {}", first + a + 1, first + a),
                fmt::format("The x axis points forward, so give less than {:g} m.", unit.axles[a - 1].x));
        } else if (unit.axles[a].steered && first > 0) {
            axles[a].refuse("steered", "the steering wheel reaches only the first unit's axles",
                            "Set steered = false.");
        } else if (unit.axles[a].steered && std::abs(unit.axles[a].x - line) < 0.01) {
            axles[a].refuse("steered",
                            "this axle is on the line that the vehicle turns about, so it cannot steer",
                            "Set steered = false.");
        }
    }
}

void read_load_sharing(const std::vector<Section>& sections, std::vector<AxleSettings>& axles) {
    std::vector<std::string> tandems;
    for (std::size_t a = 0; a < axles.size(); ++a) {
        tandems.push_back(sections[a].text_or("tandem", ""));
        axles[a].liftable = sections[a].flag_or("liftable", false);
    }
    for (std::size_t a = 0; a < axles.size(); ++a) {
        if (tandems[a].empty()) {
            continue;
        }
        axles[a].tandem =
            static_cast<std::size_t>(std::ranges::find(tandems, tandems[a]) - tandems.begin()) + 1;
        if (std::ranges::count(tandems, tandems[a]) < 2) {
            sections[a].refuse("tandem", "no other axle of this unit is in the tandem " + tandems[a],
                               "Give the same name to each axle that shares the load.");
        }
    }
}

} // namespace

Mat3 read_inertia(const Section& body) {
    const Checkpoint checkpoint(body);
    const Vec3 moments = read_vector(body, "inertia", Quantity::inertia, positive);
    const auto [xy, xz, yz] =
        body.has("products") ? read_vector(body, "products", Quantity::inertia) : Vec3{};
    const Mat3 tensor{{moments.x, -xy, -xz}, {-xy, moments.y, -yz}, {-xz, -yz, moments.z}};
    const auto [least, middle, most] = principal_moments(tensor);
    if (checkpoint.clean() && (least <= 0 || least + middle < most * (1 - 1e-6))) {
        body.refuse(
            "inertia",
            fmt::format(
                "no body has this inertia: its principal moments are {:.5g}, {:.5g} and {:.5g} kg·m², and "
                "each must be positive and at most the sum of the other two",
                least, middle, most),
            "Check that roll, pitch and yaw are all of the sprung body alone, about its own centre of "
            "gravity.");
    }
    return tensor;
}

UnitSettings read_unit(const Section& section, const std::vector<Section>& axles, std::size_t first_axle,
                       std::span<const TyreSettings> tyres) {
    const Checkpoint checkpoint(section);
    const Section body = section.section("body");
    UnitSettings unit{.body = {body.value("mass", Quantity::mass, positive),
                               read_vector(body, "cg", Quantity::length), read_inertia(body)},
                      .payloads = read_payloads(section),
                      .tanks = read_tanks(section),
                      .drag_area = body.value_or("drag_area", 0, Quantity::area, not_negative),
                      .tyres = {tyres.begin(), tyres.end()}};
    if (first_axle == 0 && section.has("tracks")) {
        read_tracks(section, unit);
        if (axles.size() > 1) {
            axles[1].refuse("unit", "the vehicle has both tracks and axles",
                            "Name the trailer that this axle is on.");
        }
        return unit;
    }
    for (const Section& axle : axles) {
        unit.axles.push_back(read_axle(axle));
    }
    read_load_sharing(axles, unit.axles);
    if (checkpoint.clean() && !axles.empty()) {
        check_order(unit, axles, first_axle);
    }
    return unit;
}

SteeringSettings read_steering(const Section& steering) {
    const Checkpoint checkpoint(steering);
    const double assistance = steering.value_or("assistance", 0, Quantity::number, fraction);
    const SteeringSettings settings{
        .ratio = steering.value("ratio", Quantity::number, {0.1, 200}),
        .lock = steering.value("lock", Quantity::angle, positive),
        .ackermann = steering.value_or("ackermann", 1, Quantity::number, {-1, 2}),
        .caster_trail = steering.value_or("caster_trail", 0.02, Quantity::length, {-1, 1}),
        .scrub_radius = steering.value_or("scrub_radius", 0, Quantity::length, {-1, 1}),
        .kingpin_inclination = steering.value_or("kingpin_inclination", 0, Quantity::angle, {0, 45 * degree}),
        .assistance = assistance,
        .parking_assistance = steering.value_or("parking_assistance", assistance, Quantity::number, fraction),
        .assistance_speed = steering.value_or("assistance_speed", SteeringSettings{}.assistance_speed,
                                              Quantity::speed, positive)};
    constexpr double greatest_angle = 75 * degree;
    if (checkpoint.clean() && settings.lock > greatest_angle * settings.ratio) {
        steering.refuse("lock",
                        fmt::format("this lock turns the road wheels by {:.0f}°",
                                    settings.lock / settings.ratio / degree),
                        fmt::format("The lock is the rim's angle each way: give at most {:.0f} deg.",
                                    greatest_angle * settings.ratio / degree));
    }
    return settings;
}

} // namespace driveloop
