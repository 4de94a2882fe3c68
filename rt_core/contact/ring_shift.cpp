#include "rt_core/contact/ring_shift.h"

namespace driveloop {
namespace {

constexpr int most_rounds = 5;
constexpr double settled = 1e-6; ///< m

/// Shifts that clear one part of the ground: those that go at least `length` along `normal`.
struct Bound {
    RingShift least;
    std::size_t part = 0; ///< a stretch of the profile by its first vertex, or the vertex count for the side

    [[nodiscard]] double shortfall(const Vec3& shift) const noexcept {
        return least.length - dot(least.normal, shift);
    }
};

/// From the ring's centre, within the ring's plane.
PlanPoint seen_from(const ProfileVertex& vertex, const Vec3& centre) noexcept {
    return {vertex.x + centre.y * vertex.x_by_y - centre.x, vertex.z + centre.y * vertex.z_by_y - centre.z};
}

class Surroundings {
public:
    Surroundings(std::span<const ProfileVertex> profile, const std::optional<SideFace>& side,
                 double radius) noexcept
        : profile_(profile), side_(side), radius_(radius) {}

    /// A part's bound, taken as flat about a shift.
    [[nodiscard]] Bound bound(std::size_t part, const Vec3& shift) const noexcept {
        if (side_ && part == profile_.size()) {
            return {{side_->normal, side_->depth}, part};
        }
        const PlanPoint from = seen_from(profile_[part], shift);
        const PlanPoint to = seen_from(profile_[part + 1], shift);
        const double share = share_along(from, to, {});
        const Vec3 point{blend(from.x, to.x, share), 0, blend(from.y, to.y, share)};
        // Between its ends a stretch has an outside, so that it pushes the right way however deep the hub is.
        const bool at_end = (share == 0 || share == 1) && dot(point, point) > 0;
        const Vec3 out = normalised(at_end ? -point : Vec3{from.y - to.y, 0, to.x - from.x + 1e-30});
        const double aside = out.x * blend(profile_[part].x_by_y, profile_[part + 1].x_by_y, share) +
                             out.z * blend(profile_[part].z_by_y, profile_[part + 1].z_by_y, share);
        const double upright = 1 / std::sqrt(1 + square(aside));
        const Vec3 normal = upright * Vec3{out.x, -aside, out.z};
        return {{normal, upright * (radius_ + dot(point, out)) + dot(normal, shift)}, part};
    }

    /// The part that reaches furthest into the shifted ring.
    [[nodiscard]] Bound deepest(const Vec3& shift) const noexcept {
        std::size_t nearest = 0;
        double least = unlimited;
        PlanPoint from = seen_from(profile_[0], shift);
        for (std::size_t i = 0; i + 1 < profile_.size(); ++i) {
            const PlanPoint to = seen_from(profile_[i + 1], shift);
            const double share = share_along(from, to, {});
            const double distance = square(blend(from.x, to.x, share)) + square(blend(from.y, to.y, share));
            nearest = distance < least ? i : nearest;
            least = std::min(least, distance);
            from = to;
        }
        const Bound ahead = bound(nearest, shift);
        const Bound beside = side_ ? bound(profile_.size(), shift) : ahead;
        return beside.shortfall(shift) > ahead.shortfall(shift) ? beside : ahead;
    }

private:
    std::span<const ProfileVertex> profile_;
    std::optional<SideFace> side_;
    double radius_;
};

/// A shift, and the one or two parts that hold the ring there.
struct Seat {
    Vec3 shift;
    std::size_t first = 0;
    std::size_t second = 0;
};

Seat seat_on(const Bound& a) noexcept {
    return {std::max(a.least.length, 0.0) * a.least.normal, a.part, a.part};
}

Seat seat_on(const Bound& a, const Bound& b) noexcept {
    const double cos = dot(a.least.normal, b.least.normal);
    const double of_a = a.least.length - cos * b.least.length;
    const double of_b = b.least.length - cos * a.least.length;
    const double sin2 = 1 - cos * cos;
    if (of_a <= 0 || of_b <= 0 || sin2 < 1e-10) {
        return seat_on(a.least.length > b.least.length ? a : b);
    }
    return {(of_a / sin2) * a.least.normal + (of_b / sin2) * b.least.normal, a.part, b.part};
}

} // namespace

// Each round adds the part that still reaches in furthest, and keeps the two that need the longest shift.
RingShift least_shift(std::span<const ProfileVertex> profile, const std::optional<SideFace>& side,
                      double radius) noexcept {
    const Surroundings around(profile, side, radius);
    const Bound first = around.deepest({});
    if (!(first.least.length > settled)) {
        return first.least;
    }
    Seat seat = seat_on(first);
    for (int round = 0; round < most_rounds; ++round) {
        const Bound next = around.deepest(seat.shift);
        if (seat.first == seat.second && next.shortfall(seat.shift) < settled) {
            break;
        }
        const Bound a = around.bound(seat.first, seat.shift);
        const Bound b = around.bound(seat.second, seat.shift);
        const Vec3 before = seat.shift;
        seat = std::ranges::max({seat_on(a, b), seat_on(a, next), seat_on(b, next)}, {},
                                [](const Seat& each) { return dot(each.shift, each.shift); });
        // Between faces that nearly oppose each other, flat bounds meet much further off than the real ones.
        seat.shift = std::min(1.0, 2 * radius / (norm(seat.shift) + 1e-30)) * seat.shift;
        if (norm(seat.shift - before) < settled) {
            break;
        }
    }
    const double length = norm(seat.shift);
    return length > 0 ? RingShift{(1 / length) * seat.shift, length} : first.least;
}

} // namespace driveloop
