#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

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

MassProperties read_payload(const Section& payload) {
    MassProperties load{payload.value("mass", Quantity::mass, not_negative),
                        read_vector(payload, "cg", Quantity::length),
                        {}};
    if (payload.has("inertia")) {
        load.inertia = read_inertia(payload);
    } else if (payload.has("size")) {
        const auto [length, width, height] = read_vector(payload, "size", Quantity::length, not_negative);
        for (const Vec3& edge : {Vec3{length, 0, 0}, Vec3{0, width, 0}, Vec3{0, 0, height}}) {
            load.inertia = load.inertia + point_inertia(load.mass / 12, edge);
        }
    }
    return load;
}

void check_order(const UnitSettings& unit, const std::vector<Section>& axles) {
    const double line = turning_line(unit.axles);
    for (std::size_t a = 0; a < axles.size(); ++a) {
        if (a > 0 && unit.axles[a].x >= unit.axles[a - 1].x) {
            axles[a].refuse(
                "x", fmt::format("axle {} is not behind axle {}", a + 1, a),
                fmt::format("The x axis points forward, so give less than {:g} m.", unit.axles[a - 1].x));
        } else if (unit.axles[a].steered && std::abs(unit.axles[a].x - line) < 0.01) {
            axles[a].refuse("steered",
                            "this axle is on the line that the vehicle turns about, so it cannot steer",
                            "Set steered = false.");
        }
    }
}

void check_stance(const Section& vehicle, const UnitSettings& unit, const std::vector<Section>& axles) {
    const Vec3 centre = laden_body(unit).centre;
    const double track = std::ranges::max(unit.axles, {}, &AxleSettings::track).track;
    if (2 * std::max(std::abs(centre.y), std::abs(unit.body.centre.y)) >= track || centre.z <= 0 ||
        centre.z > 4 * track) {
        vehicle.section("body").refuse(
            "cg",
            fmt::format("the vehicle could not stand: with its payloads, its centre of gravity is {:.3g} m "
                        "left of centre and {:.3g} m high, on a track of {:.3g} m",
                        centre.y, centre.z, track),
            "Give each cg as [forward, left, up] from the ground, and check its units.");
        return;
    }
    const std::vector<Vec2> forces = static_spring_forces(unit.body, unit.axles);
    for (std::size_t a = 0; a < axles.size(); ++a) {
        const double force = (forces[a][0] + forces[a][1]) / 2;
        if (force > 5 * unit.axles[a].spring_rate) {
            axles[a].refuse(
                "spring_rate",
                fmt::format("a spring this soft would be {:.3g} m shorter under the body's weight",
                            force / unit.axles[a].spring_rate),
                fmt::format("Check its unit; about {:.0f} N/mm would be usual here.", force / 150));
        }
    }
}

void check_balance(const Section& vehicle, const UnitSettings& unit, const std::vector<Section>& axles) {
    for (const bool laden : {false, true}) {
        const std::vector<double> loads =
            static_wheel_loads(laden ? laden_body(unit) : unit.body, unit.axles);
        for (std::size_t a = 0; a < axles.size(); ++a) {
            if (loads[a] <= 0) {
                (laden ? vehicle : vehicle.section("body"))
                    .refuse(
                        laden ? "payload" : "cg",
                        fmt::format("the vehicle would tip: axle {} carries no weight", a + 1),
                        fmt::format("Put the centre of gravity between the axles, from x = {:g} to {:g} m.",
                                    unit.axles.back().x, unit.axles.front().x));
                return;
            }
            if (loads[a] > unit.tyres[a].stiffness.z * unit.tyres[a].radius / 2) {
                axles[a].refuse("tyre",
                                fmt::format("a load of {:.0f} N would flatten this axle's tyres", loads[a]),
                                "Check the masses, and the tyre's vertical_stiffness and radius.");
                return;
            }
        }
    }
}

} // namespace

UnitSettings read_unit(const Section& vehicle, const std::vector<Section>& axles) {
    const Checkpoint checkpoint(vehicle);
    const Section body = vehicle.section("body");
    UnitSettings unit{.body = {body.value("mass", Quantity::mass, positive),
                               read_vector(body, "cg", Quantity::length), read_inertia(body)},
                      .drag_area = body.value_or("drag_area", 0, Quantity::area, not_negative)};
    const Section payloads = vehicle.section("payload");
    for (const std::string& name : payloads.keys()) {
        unit.payloads.push_back(read_payload(payloads.section(name)));
    }
    for (const Section& axle : axles) {
        unit.axles.push_back(read_axle(axle));
    }
    unit.tyres = read_axle_tyres(vehicle, axles);
    if (checkpoint.clean() && axles.size() >= 2) {
        check_order(unit, axles);
    }
    if (checkpoint.clean() && axles.size() >= 2) {
        check_balance(vehicle, unit, axles);
    }
    if (checkpoint.clean() && axles.size() >= 2) {
        check_stance(vehicle, unit, axles);
    }
    return unit;
}

SteeringSettings read_steering(const Section& steering) {
    const Checkpoint checkpoint(steering);
    const SteeringSettings settings{
        .ratio = steering.value("ratio", Quantity::number, {0.1, 200}),
        .lock = steering.value("lock", Quantity::angle, positive),
        .ackermann = steering.value_or("ackermann", 1, Quantity::number, {-1, 2}),
        .caster_trail = steering.value_or("caster_trail", 0.02, Quantity::length, {-1, 1}),
        .scrub_radius = steering.value_or("scrub_radius", 0, Quantity::length, {-1, 1}),
        .kingpin_inclination = steering.value_or("kingpin_inclination", 0, Quantity::angle, {0, 45 * degree}),
        .assistance = steering.value_or("assistance", 0, Quantity::number, fraction)};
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
