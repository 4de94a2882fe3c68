#include "rt_core/multibody/chain_layout.h"

#include "rt_core/math/ldlt.h"

namespace driveloop {
namespace {

constexpr std::array<Vec3, 3> sag_terms{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

Vec3 place_of(const Vec3& point) {
    return {1, point.x, point.y};
}

/// Three unknowns for each unit: the terms of its sag.
class SagEquations {
public:
    explicit SagEquations(std::size_t units) : size_(3 * units), matrix_(size_ * size_), values_(size_) {}

    void add_block(std::size_t row, std::size_t column, const Mat3& block) {
        for (std::size_t k = 0; k < 9; ++k) {
            matrix_[(3 * row + k / 3) * size_ + 3 * column + k % 3] +=
                dot(sag_terms[k / 3], block * sag_terms[k % 3]);
        }
    }
    /// A spring between the sags at two places.
    void tie(std::size_t leader, const Vec3& hitch, std::size_t follower, const Vec3& pin, double rate) {
        add_block(leader, leader, outer(rate, hitch));
        add_block(follower, follower, outer(rate, pin));
        add_block(follower, leader, {-rate * hitch.x * pin, -rate * hitch.y * pin, -rate * hitch.z * pin});
    }
    void load(std::size_t unit, const Vec3& weight) {
        for (std::size_t k = 0; k < 3; ++k) {
            values_[3 * unit + k] = dot(sag_terms[k], weight);
        }
    }
    void solve() {
        factor_ldlt(matrix_.data(), size_);
        solve_ldlt(matrix_.data(), values_.data(), size_);
    }
    [[nodiscard]] Vec3 sag(std::size_t unit) const {
        return {values_[3 * unit], values_[3 * unit + 1], values_[3 * unit + 2]};
    }

private:
    std::size_t size_;
    std::vector<double> matrix_;
    std::vector<double> values_;
};

double vertical_rate(const JointSettings& joint) {
    return joint.hinged ? 0 : joint.holding.stiffness;
}

double turning_rate(const JointAxis& axis) {
    return axis.spring.stiffness + (axis.locked() ? axis.stop.stiffness : 0);
}

/// The road wheels' forces, as those of one axle.
std::vector<Vec2> summed(const std::vector<Vec2>& forces) {
    Vec2 sum{};
    for (const Vec2& pair : forces) {
        add_scaled(sum, 1, pair);
    }
    return {sum};
}

} // namespace

std::size_t axles_before(const ChainSettings& chain, std::size_t unit) {
    std::size_t count = 0;
    for (std::size_t u = 0; u < unit; ++u) {
        count += chain.unit_at(u).axles.size();
    }
    return count;
}

std::vector<TyreSettings> axle_tyres(const ChainSettings& chain) {
    std::vector<TyreSettings> tyres = chain.unit.tyres;
    for (const FollowerSettings& follower : chain.followers) {
        tyres.insert(tyres.end(), follower.unit.tyres.begin(), follower.unit.tyres.end());
    }
    return tyres;
}

std::size_t own_unit_count(const ChainSettings& chain) {
    const auto trailer = std::ranges::find_if(
        chain.followers, [](const FollowerSettings& follower) { return can_uncouple(follower.joint.type); });
    return static_cast<std::size_t>(trailer - chain.followers.begin()) + 1;
}

Vec3 frame_offset(const ChainSettings& chain, std::size_t unit) {
    if (unit == 0) {
        return {};
    }
    const FollowerSettings& follower = chain.followers[unit - 1];
    return frame_offset(chain, follower.leader) + follower.joint.hitch - follower.joint.pin;
}

std::vector<UnitAtRest> chain_at_rest(const ChainSettings& chain, bool laden) {
    SagEquations equations(chain.unit_count());
    for (std::size_t u = 0; u < chain.unit_count(); ++u) {
        const UnitSettings& unit = chain.unit_at(u);
        const MassProperties body = laden ? laden_body(unit) : unit.body;
        // With a trace of stiffness, a unit that nothing holds level shows as a huge sag, which is refused.
        equations.add_block(u, u, support_stiffness(unit.supports()) + outer(1e-3, sag_terms[1]));
        equations.load(u, body.mass * standard_gravity * place_of(body.centre));
        if (u > 0) {
            const std::size_t leader = chain.followers[u - 1].leader;
            const JointSettings& joint = chain.followers[u - 1].joint;
            equations.tie(leader, place_of(joint.hitch), u, place_of(joint.pin), vertical_rate(joint));
            equations.tie(leader, sag_terms[2], u, sag_terms[2], turning_rate(joint.axes[0]));
            equations.tie(leader, sag_terms[1], u, sag_terms[1], turning_rate(joint.axes[1]));
        }
    }
    equations.solve();

    std::vector<UnitAtRest> units(chain.unit_count());
    for (std::size_t u = 0; u < units.size(); ++u) {
        UnitAtRest& unit = units[u];
        unit.sag = equations.sag(u);
        unit.springs = spring_forces(chain.unit_at(u).supports(), unit.sag);
        unit.wheel_loads = wheel_loads(chain.unit_at(u).axles,
                                       chain.unit_at(u).tracks ? summed(unit.springs) : unit.springs);
        if (u > 0) {
            const FollowerSettings& follower = chain.followers[u - 1];
            unit.pin_load = vertical_rate(follower.joint) *
                            (dot(unit.sag, place_of(follower.joint.pin)) -
                             dot(units[follower.leader].sag, place_of(follower.joint.hitch)));
        }
    }
    return units;
}

} // namespace driveloop
