#include "rt_core/collision/body_shape.h"

namespace driveloop {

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

} // namespace driveloop
