#include "tools/view/vehicle/cab.h"

namespace driveloop {
namespace {

constexpr Finish fascia{{64, 66, 71}, Sheen::trim};
constexpr Finish dark{{34, 35, 38}, Sheen::trim};
constexpr Finish bright{{150, 154, 160}, Sheen::trim};

Panels steering_rim(double radius) {
    constexpr double grip = 0.017; // m
    std::vector<PlanPoint> section;
    for (int step = 0; step <= 10; ++step) {
        section.push_back(
            {radius + grip * std::cos(step * math::pi / 5), grip * std::sin(step * math::pi / 5)});
    }
    Panels rim = lathe(section, 48, {{44, 44, 47}, Sheen::trim});
    paint(rim, region_between({0, -0.009, -1}, {1, 0.009, 1}), {{255, 190, 60}, Sheen::trim});
    append(rim, block({-0.06, -0.08, -0.05}, {0.06, 0.08, 0.015}, fascia, 0.02));
    append(rim, block({-0.02, -radius, -0.02}, {0.025, radius, 0}, dark, 0.008));
    append(rim, block({-radius, -0.025, -0.02}, {0, 0.025, 0}, dark, 0.008));
    return rim;
}

void add_vents(Panels& dashboard, const Vec3& middle) {
    append(dashboard,
           block(middle - Vec3{0.004, 0.085, 0.034}, middle + Vec3{0.05, 0.085, 0.034}, dark, 0.008));
    for (const double z : {-0.016, 0.0, 0.016}) {
        append(dashboard,
               block(middle + Vec3{-0.007, -0.072, z - 0.0015}, middle + Vec3{0, 0.072, z + 0.0015}, bright));
    }
}

} // namespace

std::vector<Mirror> mirrors_of(const BodyPlan& plan) {
    if (!plan.eye) {
        return {};
    }
    const Vec3& eye = *plan.eye;
    const bool tall = eye.z > 1.7;
    const double half_width = tall ? 0.24 : 0.36;
    std::vector<Mirror> mirrors;
    for (const double side : {1.0, -1.0}) {
        mirrors.push_back(
            {side > 0 ? Mirror::Side::left : Mirror::Side::right,
             {{eye.x + 0.65, side * (plan.bounds.high.y + (tall ? 0.28 : 0.14)), eye.z - (tall ? 0.1 : 0.25)},
              turned_by({0, tall ? 0.14 : 0.03, math::pi - side * 0.62 * half_width})},
             half_width,
             tall ? 0.42 : 0.23});
    }
    if (plan.style == BodyStyle::car) {
        mirrors.push_back({Mirror::Side::centre,
                           {{plan.bounds.low.x, 0, eye.z}, turned_by({0, 0.02, math::pi})},
                           0.42,
                           0.12});
    }
    return mirrors;
}

Panels mirror_housings(const BodyPlan& plan) {
    Panels housings;
    for (const Mirror& mirror : mirrors_of(plan)) {
        if (mirror.side != Mirror::Side::centre && plan.cab) {
            const Vec3& at = mirror.view.position;
            const Vec3 half{0.04, 0.1, mirror.half_height > mirror.half_width ? 0.24 : 0.06};
            append(housings, block(at - half, at + half, {{30, 31, 34}, Sheen::paint}, 0.03));
            append(housings, tube(at, {at.x + 0.1, 0.7 * at.y, at.z - 0.1}, 0.018, {{30, 31, 34}}));
        }
    }
    return housings;
}

CabFittings fit_cab(const BodyPlan& plan) {
    const Vec3 eye = plan.eye.value_or(Vec3{});
    const Region cab = region_of(plan.shapes[plan.cab.value_or(0)]);
    const bool heavy = plan.style == BodyStyle::truck || plan.style == BodyStyle::bus;
    const double top = eye.z - (heavy ? 0.42 : 0.31);
    const Vec3 level{eye.x, eye.y, top};
    const double screen = eye.x + reach_within(cab, level, no_rotation.x);
    const double half = reach_within(cab, {eye.x, 0, top}, no_rotation.y) - 0.01;
    // All is drawn towards the eye if the windscreen leaves too little room, which looks the same from there.
    const double scale = std::clamp((screen - eye.x) / 0.95, 0.3, 1.0);
    const double edge = eye.x + 0.72 * scale;

    CabFittings fittings{block({edge, -half, top - 0.55}, {screen - 0.01, half, top}, fascia, 0.05)};
    for (const double y : {-0.44, -0.64, 0.44, 0.64, -half - eye.y + 0.2, half - eye.y - 0.2}) {
        if (const double at = eye.y + y; std::abs(at) < half - 0.1 && (std::abs(y) > 0.85 || y * eye.y < 0)) {
            add_vents(fittings.dashboard, {edge, at, top - 0.09});
        }
    }
    append(fittings.dashboard, block({eye.x - 1, -half, top - 0.6}, {screen - 0.01, half, top - 0.55}, dark));

    // The instruments face the eye from a pod on the dashboard, and the rim passes under them.
    const Mat3 sight = turned_by({0, 0.405, 0});
    const Placement pod{eye + 0.7 * scale * sight.x, {scale * sight.x, scale * sight.y, scale * sight.z}};
    append(fittings.dashboard, block({0.002, -0.24, -0.16}, {0.12, 0.24, 0.09}, dark, 0.03), pod);
    fittings.panel_corner = pod * Vec3{0, 0.215, -0.078};
    fittings.panel_right = -0.43 * pod.rotation.y;
    fittings.panel_up = 0.156 * pod.rotation.z;

    const double radius = heavy ? 0.225 : 0.185;
    const Mat3 axes = turned_by({0, heavy ? -0.75 : -1.15, 0});
    fittings.rim = steering_rim(radius);
    fittings.column = {eye + scale * (0.6 * turned_by({0, 0.548, 0}).x - radius * axes.x),
                       {scale * axes.x, scale * axes.y, scale * axes.z}};
    append(fittings.dashboard, tube({0, 0, -0.35}, {0, 0, -0.04}, 0.045, dark), fittings.column);
    return fittings;
}

} // namespace driveloop
