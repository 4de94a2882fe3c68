#include "rt_core/multibody/unit_layout.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

double spring_offset(const AxleSettings& axle) {
    return (axle.solid ? axle.spring_track : axle.track) / 2;
}

} // namespace

MassProperties laden_body(const UnitSettings& unit) {
    MassProperties laden = unit.body;
    for (const MassProperties& payload : unit.payloads) {
        laden = joined(laden, payload);
    }
    return laden;
}

// A rigid body compresses each spring by a + b x + c y. Force and both moments settle a, b and c.
std::vector<Vec2> static_spring_forces(const MassProperties& sprung, const std::vector<AxleSettings>& axles) {
    const auto place = [&](const AxleSettings& axle, double side) {
        return Vec3{1, axle.x - sprung.centre.x, side * spring_offset(axle) - sprung.centre.y};
    };
    Mat3 stiffness;
    for (const AxleSettings& axle : axles) {
        stiffness =
            stiffness + outer(axle.spring_rate, place(axle, 1)) + outer(axle.spring_rate, place(axle, -1));
    }
    const Vec3 sag = inverse(stiffness) * Vec3{sprung.mass * standard_gravity, 0, 0};
    std::vector<Vec2> forces;
    forces.reserve(axles.size());
    for (const AxleSettings& axle : axles) {
        forces.push_back(
            {axle.spring_rate * dot(sag, place(axle, 1)), axle.spring_rate * dot(sag, place(axle, -1))});
    }
    return forces;
}

std::vector<double> static_wheel_loads(const MassProperties& sprung, const std::vector<AxleSettings>& axles) {
    std::vector<double> loads;
    for (const Vec2& springs : static_spring_forces(sprung, axles)) {
        loads.push_back((springs[0] + springs[1] + axles[loads.size()].unsprung_mass * standard_gravity) / 2);
    }
    return loads;
}

double turning_line(const std::vector<AxleSettings>& axles) {
    double sum = 0;
    double count = 0;
    for (const AxleSettings& axle : axles) {
        sum += axle.steered ? 0 : axle.x;
        count += axle.steered ? 0 : 1;
    }
    return count > 0 ? sum / count : (axles.front().x + axles.back().x) / 2;
}

double roll_gradient(const UnitSettings& unit) {
    const MassProperties body = laden_body(unit);
    double springs = 0;
    double tyres = 0;
    double roll_axis = 0;
    for (std::size_t a = 0; a < unit.axles.size(); ++a) {
        const AxleSettings& axle = unit.axles[a];
        springs += 2 * axle.spring_rate * square(spring_offset(axle)) + axle.anti_roll_rate;
        tyres += unit.tyres[a].stiffness.z * square(axle.track) / 2;
        roll_axis += axle.roll_centre_height / static_cast<double>(unit.axles.size());
    }
    const double lean = body.mass * ((body.centre.z - roll_axis) / springs + body.centre.z / tyres);
    // The weight's own moment adds to the lean; a body that it would topple has no gradient to speak of.
    return lean / std::max(1 - lean * standard_gravity, 0.5);
}

} // namespace driveloop
