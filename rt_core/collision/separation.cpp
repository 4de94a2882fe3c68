#include "rt_core/collision/separation.h"

#include <optional>

// Distance is by Gilbert, Johnson and Keerthi's method: the point of the set (first − second) that is nearest
// to the origin, approached through simplices of its support points.
//
// An overlap needs no second method. The best of the faces' normals gives a way out; the shapes are drawn
// apart along it until they are just clear, and the direction of their distance is then a way out that is no
// longer. A few rounds of that find the crossing edges or the curved side that no face stands for.
namespace driveloop {
namespace {

constexpr int most_support_points = 32;
constexpr int most_rounds = 4;
constexpr double touching = 1e-5; // m: any nearer, and the distance has no reliable direction

struct SimplexCorner {
    Vec3 difference; ///< first − second
    Vec3 on_first;
    double weight = 1;
};

struct Simplex {
    std::array<SimplexCorner, 4> corners;
    std::size_t size = 0;

    [[nodiscard]] Vec3 mean(Vec3 SimplexCorner::* member) const noexcept {
        Vec3 sum;
        for (std::size_t i = 0; i < size; ++i) {
            sum += corners[i].weight * corners[i].*member;
        }
        return sum;
    }
    [[nodiscard]] double squared_distance() const noexcept {
        const Vec3 nearest = mean(&SimplexCorner::difference);
        return dot(nearest, nearest);
    }
};

const Simplex& nearer(const Simplex& a, const Simplex& b) noexcept {
    return a.squared_distance() <= b.squared_distance() ? a : b;
}

Simplex nearest_on_edge(SimplexCorner a, SimplexCorner b) noexcept {
    const Vec3 run = b.difference - a.difference;
    const double share = dot(run, run) > 0 ? clamp01(-dot(a.difference, run) / dot(run, run)) : 0;
    a.weight = 1 - share;
    b.weight = share;
    return share == 0 ? Simplex{{a}, 1} : share == 1 ? Simplex{{b}, 1} : Simplex{{a, b}, 2};
}

/// `c` is the newest corner, which the nearest feature always has.
Simplex nearest_on_triangle(SimplexCorner a, SimplexCorner b, SimplexCorner c) noexcept {
    const Vec3 normal = cross(b.difference - a.difference, c.difference - a.difference);
    if (const double area = dot(normal, normal); area > 1e-24) {
        a.weight = dot(normal, cross(b.difference, c.difference)) / area;
        b.weight = dot(normal, cross(c.difference, a.difference)) / area;
        c.weight = 1 - a.weight - b.weight;
        if (a.weight > 0 && b.weight > 0 && c.weight > 0) {
            return {{a, b, c}, 3};
        }
    }
    return nearer(nearest_on_edge(a, c), nearest_on_edge(b, c));
}

bool holds_origin(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) noexcept {
    const auto [least, most] =
        std::minmax({dot(b, cross(c, d)), -dot(a, cross(c, d)), dot(a, cross(b, d)), -dot(a, cross(b, c))});
    return least > 0 || most < 0;
}

/// A sphere is its centre, and its radius is taken off afterwards.
double rounding(const PlacedShape& placed) noexcept {
    return placed.shape->kind == ShapeKind::sphere ? placed.shape->radius : 0;
}

Vec3 core_support(const PlacedShape& placed, const Vec3& direction) noexcept {
    return placed.shape->kind == ShapeKind::sphere ? placed.centre : placed.support(direction);
}

/// Nothing if the cores touch.
std::optional<Separation> distance_between(const PlacedShape& first, const PlacedShape& second) noexcept {
    Simplex simplex{{SimplexCorner{first.centre - second.centre, first.centre}}, 1};
    Vec3 nearest = simplex.corners[0].difference;
    for (int i = 0; i < most_support_points && dot(nearest, nearest) > square(touching); ++i) {
        const Vec3 on_first = core_support(first, -nearest);
        const SimplexCorner added{on_first - core_support(second, nearest), on_first};
        if (dot(nearest, nearest - added.difference) <= 1e-9 * dot(nearest, nearest)) {
            break;
        }
        const auto& [a, b, c, unused] = simplex.corners;
        if (simplex.size == 3 && dot(nearest, added.difference) < 0 &&
            holds_origin(a.difference, b.difference, c.difference, added.difference)) {
            return std::nullopt;
        }
        Simplex next = simplex.size == 1 ? nearest_on_edge(a, added) : nearest_on_triangle(a, b, added);
        if (simplex.size == 3) {
            next = nearer(next, nearer(nearest_on_triangle(a, c, added), nearest_on_triangle(b, c, added)));
        }
        if (!(next.squared_distance() < dot(nearest, nearest))) {
            break;
        }
        simplex = next;
        nearest = simplex.mean(&SimplexCorner::difference);
    }
    const double distance = norm(nearest);
    if (!(distance > touching)) {
        return std::nullopt;
    }
    const Vec3 normal = (1 / distance) * nearest;
    const double gap = distance - rounding(first) - rounding(second);
    return Separation{normal, gap,
                      simplex.mean(&SimplexCorner::on_first) - (rounding(first) + gap / 2) * normal};
}

Separation best_face(const PlacedShape& first, const PlacedShape& second) noexcept {
    Separation best{.gap = -unlimited, .point = 0.5 * (first.centre + second.centre)};
    const auto attempt = [&](const Vec3& direction) {
        if (dot(direction, direction) > 1e-12) {
            const Vec3 normal = normalised(direction);
            if (const double gap = gap_along(first, second, normal); gap > best.gap) {
                best = {normal, gap, best.point};
            }
        }
    };
    const Vec3 apart = first.centre - second.centre;
    attempt(apart);
    attempt(no_rotation.z);
    for (const auto& [placed, sign] : {std::pair{&first, -1.0}, {&second, 1.0}}) {
        for (const Polyhedron::Face& face : placed->shape->polyhedron.faces) {
            attempt(sign * (placed->axes * face.normal));
        }
        if (placed->shape->kind == ShapeKind::cylinder) {
            attempt(placed->axes.z);
            attempt(-placed->axes.z);
            attempt(square_to(apart, placed->axes.z));
        }
    }
    return best;
}

} // namespace

Separation separation_of(const PlacedShape& first, const PlacedShape& second) noexcept {
    if (const auto apart = distance_between(first, second)) {
        return *apart;
    }
    constexpr double clearance = 0.002; // m
    Separation best = best_face(first, second);
    for (int round = 0; round < most_rounds; ++round) {
        const Vec3 shift = (clearance - best.gap) * best.normal;
        const auto apart = distance_between({first.shape, first.centre + shift, first.axes}, second);
        if (!apart) {
            break;
        }
        best.point = apart->point - 0.5 * shift;
        const double gap = gap_along(first, second, apart->normal);
        if (gap < best.gap + 1e-7) {
            break;
        }
        best = {apart->normal, gap, best.point};
    }
    return best;
}

} // namespace driveloop
