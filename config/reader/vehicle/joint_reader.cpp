#include "config/reader/bodies/shapes.h"
#include "config/reader/vehicle/chain_parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Range place_range{-100, 100};

/// In the order of JointType.
const std::vector<std::string>& type_names() {
    static const std::vector<std::string> names{"fifth_wheel", "ball", "drawbar", "turntable", "centre"};
    return names;
}

/// The usual travel each way in roll, pitch and yaw, in degrees, by JointType.
constexpr std::array<std::array<double, 3>, 5> usual_travel{
    {{0, 14, 100}, {25, 25, 90}, {25, 20, 90}, {0, 11, 54}, {12, 0, 40}}};

/// Reads springs and dampers, which are physical or else multiplied by a mass, with a 1 m arm for rotation.
class SpringReader {
public:
    SpringReader(const Section& joint, double mass)
        : scaled_(joint.choice("values", {"physical", "mass_scaled"}, 0) == 1), mass_(mass) {}

    /// `usual` is mass-scaled.
    [[nodiscard]] SpringDamper read(const Section& section, const std::string& prefix, SpringDamper usual,
                                    bool angular) const {
        return {value(section, prefix + "stiffness", usual.stiffness,
                      angular ? Quantity::angular_stiffness : Quantity::stiffness),
                value(section, prefix + "damping", usual.damping,
                      angular ? Quantity::angular_damping : Quantity::damping)};
    }

private:
    [[nodiscard]] double value(const Section& section, const std::string& key, double usual,
                               Quantity quantity) const {
        constexpr double greatest = 1e7; // per kg
        const Range range{0, scaled_ ? greatest : greatest * mass_, usual > 0 && key.ends_with("stiffness")};
        return scaled_ ? mass_ * section.value_or(key, usual, Quantity::number, range)
                       : section.value_or(key, mass_ * usual, quantity, range);
    }

    bool scaled_;
    double mass_;
};

JointAxis read_axis(const Section& section, const SpringReader& springs, double travel) {
    JointAxis axis{springs.read(section, "", {}, true), -travel, travel,
                   springs.read(section, "limit_", {300, 6}, true)};
    if (section.has("limits")) {
        const std::vector<double> limits =
            section.values("limits", Quantity::angle, {-math::pi, math::pi}, 2);
        axis.low = limits[0];
        axis.high = limits[1];
        if (axis.low > 0 || axis.high < 0) {
            section.refuse("limits", "these limits do not include the straight position",
                           "Give [lowest, highest], on either side of 0; [0, 0] locks the axis.");
        }
    }
    return axis;
}

void read_springs(const Section& section, double mass, const std::array<double, 3>& travel,
                  JointSettings& joint) {
    const SpringReader springs(section, mass);
    joint.holding = springs.read(section, "", {4000, 40}, false);
    constexpr std::array names{"roll", "pitch", "yaw"};
    for (std::size_t k = 0; k < 3; ++k) {
        joint.axes[k] = read_axis(section.section(names[k]), springs, travel[k] * degree);
    }
}

/// A place given as `x`, or by `key` as a distance outward from the front (+1) or rear (−1) of the unit's
/// shapes.
double read_x(const Section& section, const std::string& key, const Section& unit, double outward) {
    if (section.has("x") == section.has(key)) {
        section.refuse(key, section.has(key) ? "this place is given twice" : "this place is not given",
                       fmt::format("Give either {} or x.", key));
        return section.value_or("x", 0, Quantity::length) + section.value_or(key, 0, Quantity::length);
    }
    if (section.has("x")) {
        return section.value("x", Quantity::length, place_range);
    }
    const double distance = section.value(key, Quantity::length, place_range);
    const Bounds bounds = read_shape_bounds(unit);
    if (bounds.empty()) {
        section.refuse(key, fmt::format("{} is measured from the unit's end, and it has no shape", key),
                       "Give the unit a [shape.NAME], or give x instead.");
        return 0;
    }
    return (outward > 0 ? bounds.high.x : bounds.low.x) + outward * distance;
}

} // namespace

std::optional<Hitch> read_hitch(const Section& unit) {
    if (!unit.has("hitch")) {
        return std::nullopt;
    }
    const Section hitch = unit.section("hitch");
    return Hitch{static_cast<JointType>(hitch.choice("type", type_names())),
                 {read_x(hitch, "overhang", unit, -1), hitch.value_or("y", 0, Quantity::length, {-10, 10}),
                  hitch.value("height", Quantity::length, {0, 10})}};
}

JointSettings read_joint(const Section& unit, const std::string& pair, const Hitch& hitch, double mass) {
    const Section section = unit.section("joint");
    const Checkpoint checkpoint(section);
    const std::size_t type = section.choice("type", type_names());
    if (checkpoint.clean() && static_cast<JointType>(type) != hitch.type) {
        section.refuse("type",
                       fmt::format("{} do not fit: a {} joint cannot go on a {} hitch", pair,
                                   type_names()[type], type_names()[static_cast<std::size_t>(hitch.type)]),
                       "Give both the same type, or put a dolly between them.");
    }
    JointSettings joint{.type = static_cast<JointType>(type),
                        .hitch = hitch.place,
                        .pin = {read_x(section, "drawbar_length", unit, 1), 0,
                                section.value_or("height", hitch.place.z, Quantity::length, {0, 10})}};
    read_springs(section, mass, usual_travel[type], joint);
    const JointAxis& yaw = joint.axes[2];
    if (joint.type == JointType::centre) {
        joint.steering_rate =
            section.value_or("steering_rate", 25 * degree, Quantity::angular_speed, positive);
        joint.steering_torque = section.value_or("steering_torque", 6 * mass, Quantity::torque, positive);
    } else {
        joint.initial_yaw = section.value_or("initial_yaw", 0, Quantity::angle,
                                             {std::min(yaw.low, 0.0), std::max(yaw.high, 0.0)});
    }
    if (can_uncouple(joint.type)) {
        joint.breaking_force = section.value_or("breaking_force", unlimited, Quantity::force, positive);
    }
    joint.hinged = joint.type == JointType::drawbar && section.flag_or("hinged", false);
    return joint;
}

JointSettings read_anchor(const Section& anchor, double mass) {
    const Vec3 place = read_vector(anchor, "at", Quantity::length, place_range);
    JointSettings joint{.hitch = place, .pin = place};
    read_springs(anchor, mass, {unlimited, unlimited, unlimited}, joint);
    return joint;
}

LegSettings read_legs(const Section& legs, const JointSettings& joint, double mass) {
    const bool pair = joint.type == JointType::fifth_wheel;
    // Each leg gives about 4 mm under half the weight.
    return {.x = legs.value_or("x", joint.pin.x - (pair ? 2.4 : 0.3), Quantity::length, place_range),
            .track = legs.value_or("track", pair ? 1.4 : 0, Quantity::length, {0, 10}),
            .lift = legs.value_or("lift", pair ? 0.35 : 0.2, Quantity::length, {0, 5}),
            .winding_time = legs.value_or("winding_time", 8, Quantity::time, {0.1, 1000}),
            .friction = legs.value_or("friction", 0.6, Quantity::number, {0, 2}),
            .leg = {1200 * mass, 25 * mass}};
}

} // namespace driveloop
