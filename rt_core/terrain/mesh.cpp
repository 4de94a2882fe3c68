#include "rt_core/terrain/mesh.h"

#include "rt_core/terrain/box_tree.h"

namespace driveloop {
namespace {

using Triangle = TriangleMesh::Triangle;

constexpr double largest_obstacle = 20; ///< m each way
constexpr double run_up = 15;           ///< m from the start to an obstacle
constexpr double seam = 1e-7;           ///< m by which faces overlap, so that no point falls between two

PlanBox box_of(const TriangleMesh& mesh, const Triangle& triangle) {
    PlanBox box;
    for (const std::uint32_t corner : triangle) {
        box.include(PlanPoint{mesh.vertices[corner].x, mesh.vertices[corner].y});
    }
    return box.widened(seam);
}

struct Winding {
    bool closed = false;
    bool inside_out = false;
};

/// A closed mesh shows as much of its faces from below as from above, and holds a volume.
Winding winding_of(const TriangleMesh& mesh) {
    double upward = 0;
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const double area = mesh.area(triangle).z;
        upward += area;
        for (const std::uint32_t corner : triangle) {
            volume += area * (mesh.vertices[corner].z - mesh.vertices[0].z) / 3;
        }
    }
    const double seen = mesh.areas_seen().z;
    const bool closed = std::abs(upward) < 1e-4 * seen && std::abs(volume) > 1e-4 * seen;
    return {closed, (closed ? volume : upward) < 0};
}

/// What a vertical line through the mesh meets, about some height.
struct Levels {
    std::optional<LayerPoint> floor; ///< the highest face at or below that height
    std::optional<LayerPoint> above; ///< the lowest face over it
    bool above_faces_up = false;
    int entered = 0; ///< undersides, less top sides, at or below that height

    [[nodiscard]] bool in_solid() const noexcept { return above_faces_up && entered > 0; }
};

class MeshLayer final : public Layer {
public:
    explicit MeshLayer(TriangleMesh mesh)
        : mesh_(std::move(mesh)), winding_(winding_of(mesh_)), obstacle_(is_obstacle(mesh_)) {
        std::vector<Triangle>& triangles = mesh_.triangles;
        std::erase_if(triangles, [&](const Triangle& triangle) {
            const Vec3 area = mesh_.area(triangle);
            return std::abs(area.z) <=
                   1e-9 * norm(area); // upright: it shows as a step between its neighbours
        });
        std::vector<PlanBox> boxes(triangles.size());
        const auto box = [&](const Triangle& triangle) { return box_of(mesh_, triangle); };
        std::ranges::transform(triangles, boxes.begin(), box);
        std::vector<Triangle> sorted(triangles.size());
        std::ranges::transform(order_by_place(boxes), sorted.begin(),
                               [&](std::size_t i) { return triangles[i]; });
        triangles = std::move(sorted);
        std::ranges::transform(triangles, boxes.begin(), box);
        tree_ = BoxTree(boxes, 4);
    }

    [[nodiscard]] const TriangleMesh& mesh() const noexcept { return mesh_; }
    [[nodiscard]] PlanBox extent() const noexcept override { return tree_.box(); }

    [[nodiscard]] std::optional<LayerPoint> at(double x, double y) const noexcept override {
        return under(x, y, unlimited);
    }
    [[nodiscard]] std::optional<LayerPoint> under(double x, double y, double z) const noexcept override {
        const Levels found = levels({x, y}, z + step_up_reach);
        return found.floor && !found.in_solid() ? found.floor : found.above;
    }
    [[nodiscard]] bool encloses(double x, double y, double z) const noexcept override {
        return levels({x, y}, z + step_up_reach).in_solid();
    }

    [[nodiscard]] std::optional<LayerPoint> beyond(double x, double y) const noexcept override {
        std::optional<LayerPoint> nearest;
        double least = unlimited;
        tree_.near({x, y}, least, [&](std::size_t index) {
            const Triangle& triangle = mesh_.triangles[index];
            if (winding_.closed && !faces_up(mesh_.area(triangle))) {
                return;
            }
            for (std::size_t side = 0; side < 3; ++side) {
                const Vec3& from = mesh_.vertices[triangle[side]];
                const Vec3& to = mesh_.vertices[triangle[(side + 1) % 3]];
                const Vec3 run = to - from;
                const double share = share_along({from.x, from.y}, {to.x, to.y}, {x, y});
                const double squared =
                    square(from.x - x + share * run.x) + square(from.y - y + share * run.y);
                if (squared < least) {
                    least = squared;
                    const double rise = share > 0 && share < 1 ? run.z / (square(run.x) + square(run.y)) : 0;
                    nearest = LayerPoint{from.z + share * run.z, rise * run.x, rise * run.y};
                }
            }
        });
        return nearest;
    }

    [[nodiscard]] PlanPose start() const override {
        return obstacle_ ? PlanPose{extent().low.x - run_up, extent().centre().y, 0} : Layer::start();
    }

private:
    [[nodiscard]] bool faces_up(const Vec3& area) const noexcept {
        return (area.z > 0) != winding_.inside_out;
    }

    [[nodiscard]] bool holds(const Triangle& triangle, PlanPoint p) const noexcept {
        bool left = false;
        bool right = false;
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec3& from = mesh_.vertices[triangle[side]];
            const Vec3 run = mesh_.vertices[triangle[(side + 1) % 3]] - from;
            const double turn = run.x * (p.y - from.y) - run.y * (p.x - from.x);
            const double slack = seam * (std::abs(run.x) + std::abs(run.y));
            left = left || turn > slack;
            right = right || turn < -slack;
        }
        return !(left && right) && (left || right);
    }

    [[nodiscard]] Levels levels(PlanPoint p, double z) const noexcept {
        Levels found;
        tree_.at(p, [&](std::size_t index) {
            const Triangle& triangle = mesh_.triangles[index];
            if (!holds(triangle, p)) {
                return;
            }
            const Vec3 area = mesh_.area(triangle);
            const Vec3& corner = mesh_.vertices[triangle[0]];
            LayerPoint point{corner.z, -area.x / area.z, -area.y / area.z};
            point.height += point.slope_x * (p.x - corner.x) + point.slope_y * (p.y - corner.y);
            if (point.height <= z) {
                found.entered += faces_up(area) ? -1 : 1;
                if (!found.floor || point.height > found.floor->height) {
                    found.floor = point;
                }
            } else if (!found.above || point.height < found.above->height) {
                found.above = point;
                found.above_faces_up = faces_up(area);
            }
        });
        return found;
    }

    TriangleMesh mesh_;
    Winding winding_;
    bool obstacle_;
    BoxTree tree_;
};

} // namespace

Vec3 TriangleMesh::areas_seen() const noexcept {
    Vec3 sum;
    for (const Triangle& triangle : triangles) {
        const Vec3 face = area(triangle);
        sum += {std::abs(face.x), std::abs(face.y), std::abs(face.z)};
    }
    return sum;
}

bool is_obstacle(const TriangleMesh& mesh) {
    PlanBox box;
    for (const Triangle& triangle : mesh.triangles) {
        box.include(box_of(mesh, triangle));
    }
    const auto [lowest, highest] = std::ranges::minmax(mesh.vertices, {}, &Vec3::z);
    return std::max(box.length(), box.width()) < largest_obstacle && lowest.z < step_up_reach &&
           highest.z > 0 && winding_of(mesh).closed;
}

std::shared_ptr<const Layer> make_mesh(TriangleMesh mesh) {
    return std::make_shared<MeshLayer>(std::move(mesh));
}

const TriangleMesh* mesh_of(const Layer& layer) {
    const auto* mesh = dynamic_cast<const MeshLayer*>(&layer);
    return mesh != nullptr ? &mesh->mesh() : nullptr;
}

} // namespace driveloop
