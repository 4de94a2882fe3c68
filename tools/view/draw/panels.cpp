#include "tools/view/draw/panels.h"

#include "rt_core/math/rotation.h"

namespace driveloop {
namespace {

constexpr double hair = 1e-7; ///< m

/// What is left of a panel within a half space; no points if that has no area.
Facet clipped(const Facet& panel, const HalfSpace& half) {
    Facet kept{{}, panel.normal, panel.finish, panel.whole_face};
    const auto beyond = [&](const Facet::Point& point) { return dot(half.normal, point.place) - half.reach; };
    for (std::size_t i = 0; i < panel.points.size(); ++i) {
        const Facet::Point& from = panel.points[i];
        const Facet::Point& to = panel.points[(i + 1) % panel.points.size()];
        const double here = beyond(from);
        const double there = beyond(to);
        if (here <= hair) {
            kept.points.push_back(from);
        }
        if (std::min(here, there) < -hair && std::max(here, there) > hair) {
            const double share = here / (here - there);
            kept.points.push_back({from.place + share * (to.place - from.place),
                                   from.normal + share * (to.normal - from.normal)});
        }
    }
    kept.points.resize(kept.points.size() < 3 ? 0 : kept.points.size());
    return kept;
}

Facet clipped(Facet panel, const Region& region) {
    for (const HalfSpace& half : region) {
        panel = clipped(panel, half);
    }
    return panel;
}

Panels faces_of(const Region& region, const Vec3& middle, const Finish& finish) {
    constexpr double wide = 2e4; // m
    Panels panels;
    for (const auto& [normal, reach] : region) {
        const Vec3 centre = middle + (reach - dot(normal, middle)) * normal;
        const Vec3 u = wide * any_square_to(normal);
        const Vec3 v = cross(normal, u);
        Facet face = clipped(flat_panel({centre - u, centre - v, centre + u, centre + v}, finish), region);
        if (!face.points.empty()) {
            panels.push_back(std::move(face));
        }
    }
    return panels;
}

/// The normals of planes that round off a polyhedron's sharp edges.
std::vector<Vec3> bevel_normals(const BodyShape& shape) {
    std::vector<Vec3> normals;
    const auto& faces = shape.polyhedron.faces;
    for (const auto& one : faces) {
        for (const auto& other : faces) {
            const auto shared = std::ranges::count_if(one.corners, [&](std::uint8_t corner) {
                return std::ranges::count(other.corners, corner) > 0;
            });
            if (shared >= 2 && dot(one.normal, other.normal) < 0.9) {
                normals.push_back(shape.axes * normalised(1.8 * one.normal + other.normal));
            }
        }
    }
    return normals;
}

// The rounded solid is the shape shrunk by the radius and then swept by a ball. Each bevel touches that.
Panels rounded(const BodyShape& shape, double radius, const Finish& finish) {
    Region region = region_of(shape);
    const Region faces = region;
    Region shrunk = region;
    for (HalfSpace& half : shrunk) {
        half.reach -= radius;
    }
    std::vector<Vec3> core;
    for (const Facet& face : faces_of(shrunk, shape.centre, finish)) {
        std::ranges::transform(face.points, std::back_inserter(core), &Facet::Point::place);
    }
    for (const Vec3& normal : bevel_normals(shape)) {
        const auto along = [&](const Vec3& point) { return dot(normal, point); };
        region.push_back({normal, along(std::ranges::max(core, {}, along)) + radius});
    }
    Panels panels = faces_of(region, shape.centre, finish);
    for (Facet& panel : panels) {
        panel.whole_face = std::ranges::any_of(
            faces, [&](const HalfSpace& face) { return dot(face.normal, panel.normal) > 1 - 1e-9; });
        for (Facet::Point& point : panel.points) {
            const Vec3 centre =
                std::ranges::min(core, {}, [&](const Vec3& at) { return norm(at - point.place); });
            point.normal =
                normalised(normalised(point.place - centre) + (panel.whole_face ? 1.5 : 0.3) * panel.normal);
        }
    }
    return panels;
}

Panels round_solid(const BodyShape& shape, double rounding, const Finish& finish) {
    const double edge = shape.kind == ShapeKind::sphere ? shape.radius : rounding;
    const double half = shape.kind == ShapeKind::sphere ? shape.radius : shape.half_length;
    const int steps = edge > 0 ? 4 : 0;
    std::vector<PlanPoint> profile{{0, -half}};
    for (const double end : {-1.0, 1.0}) {
        for (int step = 0; step <= steps; ++step) {
            const double angle = math::pi / 2 * (step / 4.0 + std::min(end, 0.0));
            profile.push_back(
                {shape.radius - edge + edge * std::cos(angle), end * (half - edge) + edge * std::sin(angle)});
        }
    }
    profile.push_back({0, half});
    Panels panels;
    append(panels, lathe(profile, shape.radius > 0.3 ? 28 : 12, finish), {shape.centre, shape.axes});
    return panels;
}

} // namespace

Mat3 turned_by(const Vec3& angles) {
    return to_matrix(from_angles(angles));
}

Placement spanning(const Vec3& from, const Vec3& to) {
    const Vec3 run = norm(to - from) > hair ? to - from : Vec3{0, 0, hair};
    const Vec3 across = any_square_to(normalised(run));
    return {from, {across, cross(normalised(run), across), run}};
}

Region region_between(const Vec3& one_corner, const Vec3& other) {
    Bounds box;
    box.include(one_corner);
    box.include(other);
    return {{{1, 0, 0}, box.high.x},  {{0, 1, 0}, box.high.y},  {{0, 0, 1}, box.high.z},
            {{-1, 0, 0}, -box.low.x}, {{0, -1, 0}, -box.low.y}, {{0, 0, -1}, -box.low.z}};
}

Region region_of(const BodyShape& shape) {
    if (shape.kind != ShapeKind::polyhedron) {
        return region_between(shape.bounds().low, shape.bounds().high);
    }
    Region region;
    for (const auto& face : shape.polyhedron.faces) {
        const Vec3 normal = shape.axes * face.normal;
        region.push_back(
            {normal, dot(normal, shape.centre + shape.axes * shape.polyhedron.vertices[face.corners[0]])});
    }
    return region;
}

Region region_within(const Facet& panel, double margin) {
    Region region;
    for (std::size_t i = 0; i < panel.points.size(); ++i) {
        const Vec3& from = panel.points[i].place;
        if (const Vec3 run = panel.points[(i + 1) % panel.points.size()].place - from; norm(run) > 1e-4) {
            const Vec3 outward = normalised(cross(run, panel.normal));
            region.push_back({outward, dot(outward, from) - margin});
        }
    }
    return region;
}

double reach_within(const Region& region, const Vec3& from, const Vec3& direction) {
    double least = unlimited;
    for (const auto& [normal, reach] : region) {
        if (dot(normal, direction) > hair) {
            least = std::min(least, (reach - dot(normal, from)) / dot(normal, direction));
        }
    }
    return least;
}

Panels carve(Panels& panels, const Region& region, const Vec3& facing, double cosine) {
    Panels outside;
    Panels inside;
    for (Facet& panel : panels) {
        if (dot(panel.normal, facing) < cosine || clipped(panel, region).points.empty()) {
            outside.push_back(std::move(panel));
            continue;
        }
        for (const auto& [normal, reach] : region) {
            if (Facet beyond = clipped(panel, {-normal, -reach - 3 * hair}); !beyond.points.empty()) {
                outside.push_back(std::move(beyond));
            }
            panel = clipped(panel, {normal, reach});
        }
        inside.push_back(std::move(panel));
    }
    panels = std::move(outside);
    return inside;
}

void paint(Panels& panels, const Region& region, const Finish& finish, const Vec3& facing, double cosine) {
    for (Facet& piece : carve(panels, region, facing, cosine)) {
        piece.finish = finish;
        panels.push_back(std::move(piece));
    }
}

void append(Panels& panels, const Panels& more, const Placement& placement) {
    for (Facet panel : more) {
        panel.normal = normalised(placement.rotation * panel.normal);
        for (Facet::Point& point : panel.points) {
            point = {placement * point.place, placement.rotation * point.normal};
        }
        panels.push_back(std::move(panel));
    }
}

Facet flat_panel(const std::vector<Vec3>& corners, const Finish& finish) {
    Vec3 area;
    for (std::size_t i = 2; i < corners.size(); ++i) {
        area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    }
    Facet panel{{}, norm(area) > 0 ? normalised(area) : no_rotation.z, finish, true};
    for (const Vec3& corner : corners) {
        panel.points.push_back({corner, panel.normal});
    }
    return panel;
}

Panels solid_of(const BodyShape& shape, double rounding, const Finish& finish) {
    rounding = std::min(rounding, 0.6 * shape.inner_radius());
    if (shape.kind != ShapeKind::polyhedron) {
        return round_solid(shape, rounding, finish);
    }
    if (rounding > 0) {
        return rounded(shape, rounding, finish);
    }
    Panels panels;
    for (const auto& face : shape.polyhedron.faces) {
        std::vector<Vec3> corners(face.corners.size());
        std::ranges::transform(face.corners, corners.begin(), [&](std::uint8_t corner) {
            return shape.centre + shape.axes * shape.polyhedron.vertices[corner];
        });
        panels.push_back(flat_panel(corners, finish));
    }
    return panels;
}

Panels block(const Vec3& one_corner, const Vec3& other, const Finish& finish, double rounding) {
    const Vec3 size = other - one_corner;
    const auto side = [](double length) { return std::max(std::abs(length), 1e-3); };
    return solid_of({.centre = 0.5 * (one_corner + other),
                     .polyhedron = make_box({side(size.x), side(size.y), side(size.z)})},
                    rounding, finish);
}

Panels lathe(const std::vector<PlanPoint>& profile, int sides, const Finish& finish) {
    // As a vector of radius and height, for the stretch that begins at a point.
    const auto normal_of = [&](std::size_t i) {
        const Vec3 normal{profile[i + 1].y - profile[i].y, 0, profile[i].x - profile[i + 1].x};
        return norm(normal) > hair ? normalised(normal) : Vec3{};
    };
    const auto smoothed = [&](std::size_t own, std::size_t neighbour) {
        const bool joins = neighbour + 1 < profile.size() && dot(normal_of(own), normal_of(neighbour)) > 0.65;
        return joins ? normalised(normal_of(own) + normal_of(neighbour)) : normal_of(own);
    };
    Panels panels;
    for (std::size_t i = 0; i + 1 < profile.size(); ++i) {
        const std::array normals{smoothed(i, i > 0 ? i - 1 : i), smoothed(i, i + 1)};
        for (int side = 0; side < sides && norm(normal_of(i)) > 0; ++side) {
            const auto point = [&](std::size_t end, double turn) {
                const auto [sin, cos] = math::sin_cos(2 * math::pi * (side + turn) / sides);
                const auto [radius, height] = profile[i + end];
                const Vec3& normal = normals.at(end);
                return Facet::Point{{radius * cos, radius * sin, height},
                                    {normal.x * cos, normal.x * sin, normal.z}};
            };
            panels.push_back(
                {{point(0, 0), point(0, 1), point(1, 1), point(1, 0)}, point(0, 0.5).normal, finish});
        }
    }
    return panels;
}

Panels tube(const Vec3& from, const Vec3& to, double radius, const Finish& finish, int sides) {
    const double length = std::max(norm(to - from), hair);
    Placement along = spanning(from, to);
    along.rotation.z = normalised(along.rotation.z);
    Panels panels;
    append(panels, lathe({{0, 0}, {radius, 0}, {radius, length}, {0, length}}, sides, finish), along);
    return panels;
}

} // namespace driveloop
