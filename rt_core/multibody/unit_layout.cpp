#include "rt_core/multibody/unit_layout.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

double spring_offset(const AxleSettings& axle) {
    return (axle.solid ? axle.spring_track : axle.track) / 2;
}

/// One spring's rate, and (1, x, y) of the point whose sag compresses it.
struct Support {
    double rate = 0;
    Vec3 place;
};

/// The springs of a tandem's side bear equal forces, so each acts as their mean: in series, at their middle.
Support support(const std::vector<AxleSettings>& axles, const AxleSettings& axle, double side) {
    double count = 0;
    double compliance = 0;
    Vec3 sum;
    for (const AxleSettings& other : axles) {
        if (&other == &axle || (axle.tandem != 0 && other.tandem == axle.tandem)) {
            ++count;
            compliance += 1 / other.spring_rate;
            sum += {1, other.x, side * spring_offset(other)};
        }
    }
    return {count / compliance, (1 / count) * sum};
}

} // namespace

MassProperties laden_body(const UnitSettings& unit) {
    MassProperties laden = unit.body;
    for (const MassProperties& payload : unit.payloads) {
        laden = joined(laden, payload);
    }
    for (const TankSettings& tank : unit.tanks) {
        laden = joined(laden, liquid_at_rest(tank));
    }
    return laden;
}

Mat3 support_stiffness(const std::vector<AxleSettings>& axles) {
    Mat3 stiffness;
    for (const AxleSettings& axle : axles) {
        for (const double side : {1, -1}) {
            const auto [rate, place] = support(axles, axle, side);
            stiffness = stiffness + outer(rate, place);
        }
    }
    return stiffness;
}

std::vector<Vec2> spring_forces(const std::vector<AxleSettings>& axles, const Vec3& sag) {
    std::vector<Vec2> forces;
    for (const AxleSettings& axle : axles) {
        const Support left = support(axles, axle, 1);
        const Support right = support(axles, axle, -1);
        forces.push_back({left.rate * dot(sag, left.place), right.rate * dot(sag, right.place)});
    }
    return forces;
}

std::vector<double> wheel_loads(const std::vector<AxleSettings>& axles, const std::vector<Vec2>& springs) {
    std::vector<double> loads(axles.size());
    for (std::size_t a = 0; a < axles.size(); ++a) {
        loads[a] = (springs[a][0] + springs[a][1] + axles[a].unsprung_mass * standard_gravity) / 2;
    }
    return loads;
}

std::vector<Vec2> static_spring_forces(const MassProperties& sprung, const std::vector<AxleSettings>& axles) {
    const Vec3 weight = sprung.mass * standard_gravity * Vec3{1, sprung.centre.x, sprung.centre.y};
    return spring_forces(axles, inverse(support_stiffness(axles)) * weight);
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
    for (std::size_t a = 0; a < unit.supports().size(); ++a) {
        const AxleSettings& axle = unit.supports()[a];
        springs += 2 * axle.spring_rate * square(spring_offset(axle)) + axle.anti_roll_rate;
        tyres +=
            (unit.tracks ? unit.tracks->wheel_stiffness : unit.tyres[a].stiffness.z) * square(axle.track) / 2;
        roll_axis += axle.roll_centre_height / static_cast<double>(unit.supports().size());
    }
    const double lean = body.mass * ((body.centre.z - roll_axis) / springs + body.centre.z / tyres);
    // The weight's own moment adds to the lean; a body that it would topple has no gradient to speak of.
    return lean / std::max(1 - lean * standard_gravity, 0.5);
}

} // namespace driveloop
