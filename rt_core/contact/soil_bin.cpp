#include "rt_core/contact/soil_bin.h"

#include "rt_core/terrain/soil/berms.h"

namespace driveloop {
namespace {

GroundSettings all_soil() {
    GroundSettings ground;
    ground.soil_regions.push_back({.length = unlimited, .width = unlimited});
    return ground;
}

struct Traction {
    Vec2 force{};       ///< N, forward and up
    double sliding = 0; ///< m/s, as WheelOnSoil::press counts it
};

/// The pressure acts through the hub, and the shear at right angles to it.
Traction traction(const SoilSupport& support, const BinPass& pass) {
    const double lean = support.lean;
    const double secant = std::sqrt(1 + square(lean));
    Traction result;
    double shear = 0;
    double rim = pass.speed / secant;
    if (pass.slip) {
        rim = pass.speed * (*pass.slip > 0 ? 1 / (1 - *pass.slip) : 1 + *pass.slip);
        const double slip = rim - pass.speed / secant;
        const double share = support.tread.mobilised(std::abs(slip), rim);
        shear =
            std::copysign(share * support.tread.strength(secant * support.load, Surface().friction), slip);
        result.sliding = share * std::abs(slip);
    }
    const double bulldozing = pass.speed * support.bulldozing_rates({pass.speed, 0}, rim)[0];
    result.force = {lean * support.load + shear / secant - bulldozing, support.load - lean * shear / secant};
    return result;
}

} // namespace

SoilBin::SoilBin(const SoilSettings& soil, double step)
    : ground_(all_soil()), soil_({.regions = {soil}, .tiles = 8192}, step), state_(soil_.initial_state()) {}

BinResult SoilBin::run(const TyreSettings& tyre, const BinPass& pass) {
    const auto [sin, cos] = math::sin_cos(pass.heading);
    WheelPlace place{.axes = {{cos, sin, 0}, {-sin, cos, 0}, {0, 0, 1}}};
    const double advance = pass.speed * soil_.step();
    const auto half = static_cast<std::int64_t>(7 * tyre.radius / advance);
    WheelOnSoil wheel;
    Traction now;
    BinResult sum;
    double samples = 0;
    for (std::int64_t i = -half; i < half; ++i) {
        place.foot = (static_cast<double>(i) * advance) * place.axes.x + Vec3{0, 0, tyre.radius};
        wheel.press(field(), tyre, place, now.sliding * soil_.step());
        move_loose_soil(field());
        now = traction(wheel.support(), pass);
        // The carriage has no inertia: the wheel moves towards balance, no faster than it travels.
        const double wanted = (pass.load - now.force[1]) / (2 * wheel.support().stiffness + 1e-9);
        place.overlap += limited(wanted, advance);
        if (i > 0 && i < half * 3 / 4) {
            sum.pull += now.force[0];
            sum.sinkage += wheel.support().sinkage;
            ++samples;
        }
    }
    for (int i = 0; i < 100'000 && state_.tiles.queued() > 0; ++i) {
        move_loose_soil(field());
    }
    return {sum.pull / samples, sum.sinkage / samples};
}

TyreSettings rigid_wheel(double radius, double width) {
    return {.radius = radius, .width = width, .stiffness = {.z = 1e10 * width}};
}

} // namespace driveloop
