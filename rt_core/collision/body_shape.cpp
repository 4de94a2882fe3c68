#include "rt_core/collision/body_shape.h"

namespace driveloop {
namespace {

/// The integrals of 1, r and r rᵀ over a volume.
struct VolumeMoments {
    double volume = 0;
    Vec3 first;
    Mat3 second;
};

/// A tetrahedron with corners p has ∫ r rᵀ dV = V/20 (Σ p pᵀ + (Σ p)(Σ p)ᵀ).
void add_tetrahedron(VolumeMoments& sum, const std::array<Vec3, 4>& p) {
    const double volume = dot(p[1] - p[0], cross(p[2] - p[0], p[3] - p[0])) / 6;
    const Vec3 total = p[0] + p[1] + p[2] + p[3];
    sum.volume += volume;
    sum.first += (volume / 4) * total;
    for (const Vec3& each : {p[0], p[1], p[2], p[3], total}) {
        sum.second = sum.second + outer(volume / 20, each);
    }
}

void add_solid(VolumeMoments& sum, const BodyShape& shape) {
    const auto corner = [&](std::size_t index) {
        return shape.centre + shape.axes * shape.polyhedron.vertices[index];
    };
    if (shape.kind == ShapeKind::polyhedron) {
        for (const Polyhedron::Face& face : shape.polyhedron.faces) {
            const auto& c = face.corners;
            for (std::size_t i = 2; i < c.size(); ++i) {
                add_tetrahedron(sum, {shape.centre, corner(c[0]), corner(c[i - 1]), corner(c[i])});
            }
        }
        return;
    }
    const bool sphere = shape.kind == ShapeKind::sphere;
    const double r2 = square(shape.radius);
    const double volume = math::pi * r2 * (sphere ? 4 * shape.radius / 3 : 2 * shape.half_length);
    const double across = volume * r2 / (sphere ? 5 : 4);
    const double along = sphere ? across : volume * square(shape.half_length) / 3;
    sum.volume += volume;
    sum.first += volume * shape.centre;
    sum.second = sum.second + outer(volume, shape.centre) + outer(across, shape.axes.x) +
                 outer(across, shape.axes.y) + outer(along, shape.axes.z);
}

} // namespace

Vec3 BodyShape::support(const Vec3& direction) const noexcept {
    if (kind == ShapeKind::sphere) {
        return radius * normalised(direction);
    }
    if (kind == ShapeKind::cylinder) {
        const double across = std::sqrt(square(direction.x) + square(direction.y));
        const double scale = across > 0 ? radius / across : 0;
        return {scale * direction.x, scale * direction.y, direction.z < 0 ? -half_length : half_length};
    }
    Vec3 farthest;
    double most = -unlimited;
    for (const Vec3& vertex : polyhedron.vertices) {
        if (const double reach = dot(vertex, direction); reach > most) {
            most = reach;
            farthest = vertex;
        }
    }
    return farthest;
}

Bounds BodyShape::bounds() const noexcept {
    Bounds box;
    for (const Vec3& axis : {no_rotation.x, no_rotation.y, no_rotation.z}) {
        box.include(centre + axes * support(transposed_times(axes, axis)));
        box.include(centre + axes * support(transposed_times(axes, -axis)));
    }
    return box;
}

double BodyShape::outer_radius() const noexcept {
    double farthest = std::sqrt(square(radius) + square(half_length));
    for (const Vec3& vertex : polyhedron.vertices) {
        farthest = std::max(farthest, norm(vertex));
    }
    return farthest;
}

double BodyShape::inner_radius() const noexcept {
    if (kind != ShapeKind::polyhedron) {
        return kind == ShapeKind::sphere ? radius : std::min(radius, half_length);
    }
    double nearest = unlimited;
    for (const Polyhedron::Face& face : polyhedron.faces) {
        nearest = std::min(nearest, dot(face.normal, polyhedron.vertices[face.corners.front()]));
    }
    return nearest;
}

Polyhedron make_box(const Vec3& size) {
    Polyhedron box{.faces = {{{-1, 0, 0}, {0, 4, 6, 2}},
                             {{1, 0, 0}, {1, 3, 7, 5}},
                             {{0, -1, 0}, {0, 1, 5, 4}},
                             {{0, 1, 0}, {2, 6, 7, 3}},
                             {{0, 0, -1}, {0, 2, 3, 1}},
                             {{0, 0, 1}, {4, 5, 7, 6}}}};
    for (const double z : {-0.5, 0.5}) {
        for (const double y : {-0.5, 0.5}) {
            for (const double x : {-0.5, 0.5}) {
                box.vertices.push_back({x * size.x, y * size.y, z * size.z});
            }
        }
    }
    return box;
}

Bounds bounds_of(const std::vector<BodyShape>& shapes) noexcept {
    Bounds whole;
    for (const BodyShape& shape : shapes) {
        const Bounds part = shape.bounds();
        whole.include(part.low);
        whole.include(part.high);
    }
    return whole;
}

MassProperties mass_of_solids(const std::vector<BodyShape>& shapes, double mass) {
    VolumeMoments sum;
    for (const BodyShape& shape : shapes) {
        add_solid(sum, shape);
    }
    const Vec3 centre = (1 / sum.volume) * sum.first;
    const Mat3 spread = sum.second + outer(-sum.volume, centre);
    const double trace = spread.x.x + spread.y.y + spread.z.z;
    const double density = mass / sum.volume;
    return {mass,
            centre,
            {density * (trace * no_rotation.x - spread.x), density * (trace * no_rotation.y - spread.y),
             density * (trace * no_rotation.z - spread.z)}};
}

} // namespace driveloop
