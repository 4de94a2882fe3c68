#include "rt_core/math/ldlt.h"
#include "rt_core/math/scalar.h"
#include "rt_core/multibody/tank.h"

namespace driveloop {
namespace {

/// The liquid's cross section at rest. Heights are from the tank's axis, in m.
struct WettedSection {
    double surface = 0;
    double half_width = 0; ///< of the surface
    double area = 0;
    double centre = 0;
};

double half_width(const TankSettings& tank, double height) {
    const double share = 2 * height / tank.size.z;
    return tank.size.y / 2 * (tank.shape == TankShape::box ? 1 : std::sqrt(std::max(1 - square(share), 0.0)));
}

WettedSection wetted_section(const TankSettings& tank) {
    const auto [length, width, height] = tank.size;
    if (tank.shape == TankShape::box) {
        return {(tank.fill - 0.5) * height, width / 2, tank.fill * width * height,
                (tank.fill - 1) * height / 2};
    }
    // A segment of the unit circle with half the angle φ has the area φ − sin φ cos φ.
    const double area = math::pi * tank.fill;
    double low = 0;
    double high = math::pi;
    for (int halvings = 0; halvings < 50; ++halvings) {
        const double middle = (low + high) / 2;
        (middle - math::sin_cos(2 * middle).sin / 2 < area ? low : high) = middle;
    }
    const auto [sin, cos] = math::sin_cos(high);
    return {-cos * height / 2, sin * width / 2, area * width * height / 4,
            area > 0 ? -sin * sin * sin * height / (3 * area) : -height / 2};
}

// The flow's potential φ is harmonic, and the first mode makes ω²/g = ∫|∇φ|² dA / ∫φ² dy least, over the
// wetted section and along the surface. The Ritz functions are Im (z + i y)ᵏ from the middle of the surface,
// which are harmonic and odd in y. Inverse iteration finds the least quotient.
class SwayFlow {
public:
    SwayFlow(const TankSettings& tank, const WettedSection& section) {
        const double depth = section.surface + tank.size.z / 2;
        const double unit = std::max(depth, section.half_width);
        for (std::size_t j = 0; j < strips; ++j) {
            const double across = (static_cast<double>(j) + 0.5) / strips;
            for (std::size_t i = 0; i < strips; ++i) {
                const double z = -depth * (static_cast<double>(i) + 0.5) / strips;
                const double reach = half_width(tank, section.surface + z);
                add_flow(across * reach / unit, z / unit, reach * depth / square(unit * strips));
            }
            add_surface(across * section.half_width / unit, section.half_width / strips);
        }
    }

    /// ω²/g, in 1/m.
    double least_quotient() {
        factor_ldlt(flow_.data(), terms);
        Terms mode{1};
        double growth = 1;
        for (int i = 0; i < 40; ++i) {
            Terms next{};
            for (std::size_t k = 0; k < terms * terms; ++k) {
                next[k / terms] += surface_[k] * mode[k % terms] / growth;
            }
            solve_ldlt(flow_.data(), next.data(), terms);
            mode = next;
            growth = mode[0];
        }
        return 1 / growth;
    }

private:
    static constexpr std::size_t terms = 7;
    static constexpr std::size_t strips = 64;
    using Terms = std::array<double, terms>;

    /// (z + i y)ᵏ for k from 0, as real and imaginary parts.
    static std::array<Vec2, terms + 1> powers(double y, double z) {
        std::array<Vec2, terms + 1> powers{Vec2{1, 0}};
        for (std::size_t k = 0; k < terms; ++k) {
            powers[k + 1] = {powers[k][0] * z - powers[k][1] * y, powers[k][0] * y + powers[k][1] * z};
        }
        return powers;
    }
    void add_flow(double y, double z, double area) {
        const auto power = powers(y, z);
        for (std::size_t j = 0; j < terms; ++j) {
            for (std::size_t k = 0; k < terms; ++k) {
                flow_[j * terms + k] +=
                    area * static_cast<double>((j + 1) * (k + 1)) * dot(power[j], power[k]);
            }
        }
    }
    void add_surface(double y, double length) {
        const auto power = powers(y, 0);
        for (std::size_t k = 0; k < terms * terms; ++k) {
            surface_[k] += length * power[k / terms + 1][1] * power[k % terms + 1][1];
        }
    }

    std::array<double, terms * terms> flow_{};
    std::array<double, terms * terms> surface_{};
};

SloshMode mode_of(double arm, double quotient, double greatest_shift) {
    const double share = greatest_shift / arm;
    return {arm, std::sqrt(standard_gravity * quotient),
            share < 0.999 ? math::atan2(share, std::sqrt(1 - square(share))) : unlimited};
}

} // namespace

bool can_slosh(const TankSettings& tank) {
    return tank.sloshes && tank.fill >= 0.01 && tank.fill <= 0.99;
}

MassProperties liquid_at_rest(const TankSettings& tank) {
    const WettedSection section = wetted_section(tank);
    const double mass = tank.density * section.area * tank.size.x;
    // For its inertia the section is taken as a rectangle of its depth and area.
    const double depth = section.surface + tank.size.z / 2;
    const double width = depth > 0 ? section.area / depth : 0;
    return {mass, tank.centre + Vec3{0, 0, section.centre}, box_inertia(mass, {tank.size.x, width, depth})};
}

std::array<SloshMode, 2> slosh_modes(const TankSettings& tank) {
    const WettedSection section = wetted_section(tank);
    const double width = 2 * section.half_width;
    const double depth = section.area / width;
    const double length = tank.size.x / tank.compartments;
    // Surge is a standing wave in a channel of the mean depth: ω²/g = k tanh(k depth).
    const double wave_number = math::pi / length;
    const double decay = math::exp(-2 * wave_number * depth);
    return {mode_of(square(width) / (12 * depth), SwayFlow(tank, section).least_quotient(),
                    -section.centre * tank.size.y / tank.size.z),
            mode_of(square(length) / (12 * depth), wave_number * (1 - decay) / (1 + decay),
                    length * (1 - tank.fill) / 2)};
}

} // namespace driveloop
