#include "tools/view/world/roadworks.h"

#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/terrain/spline_road.h"

namespace driveloop {
namespace {

constexpr Finish white{{235, 235, 230}};
constexpr Finish steel{{150, 154, 158}, Sheen::paint};
constexpr Finish kerbstone{{178, 176, 168}, Sheen::matt, Grain::paved};

Vec3 level(const Vec3& vector) {
    return {vector.x, vector.y, 0};
}

/// The level vector that moves a point of a line 1 m to the left of the stretches on both its sides.
Vec3 left_of(const std::vector<Vec3>& line, std::size_t i) {
    const bool closed = norm(level(line.front() - line.back())) < 1e-6;
    const std::size_t last = line.size() - 1;
    const auto side = [&](std::size_t from) {
        return normalised(cross(no_rotation.z, line[from + 1] - line[from]));
    };
    const Vec3 before = side(i > 0 ? i - 1 : closed ? last - 1 : 0);
    const Vec3 after = side(i < last ? i : closed ? 0 : last - 1);
    return (1 / std::max(1 + dot(before, after), 0.3)) * (before + after);
}

std::vector<Vec3> beside(const std::vector<Vec3>& line, double offset) {
    std::vector<Vec3> moved = line;
    for (std::size_t i = 0; i < line.size(); ++i) {
        moved[i] += offset * left_of(line, i);
    }
    return moved;
}

/// A layer's point in the world, where nothing under it adds to its height.
Vec3 in_world(const Vec3& own, const PlacedLayer& placed, const GroundSettings& ground) {
    const auto [x, y] = PlanFrame(placed.pose).to_world({own.x, own.y});
    return {x, y, own.z + placed.height + ground.grade * x + ground.cross_grade * y};
}

/// The stretches of a road's centre line along which no other road of its level and surface meets it.
std::vector<std::vector<Vec3>> between_junctions(const std::vector<Vec3>& line, double width,
                                                 const PlacedLayer& own, const GroundSettings& ground) {
    const auto on_another = [&](const Vec3& point) {
        return std::ranges::any_of(ground.layers, [&](const PlacedLayer& other) {
            if (&other == &own || !other.summary.starts_with("road ") || other.surface != own.surface) {
                return false;
            }
            const auto [x, y] = PlanFrame(other.pose).to_own({point.x, point.y});
            const std::optional<LayerPoint> there = other.layer->at(x, y);
            return there && there->fade == 0 &&
                   std::abs(in_world({x, y, there->height}, other, ground).z - point.z) < 2;
        });
    };
    std::vector<std::vector<Vec3>> stretches(1);
    for (std::size_t i = 0; i < line.size(); ++i) {
        const Vec3 edge = (width / 2 - 0.3) * left_of(line, i);
        if (on_another(line[i]) || on_another(line[i] + edge) || on_another(line[i] - edge)) {
            stretches.emplace_back();
        } else {
            stretches.back().push_back(line[i]);
        }
    }
    std::erase_if(stretches, [](const std::vector<Vec3>& stretch) { return stretch.size() < 2; });
    return stretches;
}

/// Gravel has no paint, but a road under snow or slush has.
int usual_lanes(const SplineRoadSettings& road, const Finish& finish, const Surface& surface) {
    const bool gravel = finish.alpha > Grain::paved && surface.friction > 0.45;
    return gravel ? 0 : road.width < 5.5 ? 1 : 2;
}

Panels mesh_panels(const TriangleMesh& mesh, const PlacedLayer& placed, const GroundSettings& ground,
                   const Finish& finish) {
    // The layer keeps no upright faces, so an edge that only one face has is given a wall down to the lowest.
    constexpr double headroom = 2.5; // m; a higher edge may be a bridge's, and gets only a fascia
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> uses;
    Panels panels;
    const auto corner = [&](std::uint32_t index) { return in_world(mesh.vertices[index], placed, ground); };
    for (const auto& [a, b, c] : mesh.triangles) {
        panels.push_back(flat_panel({corner(a), corner(b), corner(c)}, finish));
        for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
            ++uses[std::minmax(from, to)];
        }
    }
    const double lowest = std::ranges::min(mesh.vertices, {}, &Vec3::z).z;
    for (const auto& [edge, count] : uses) {
        const auto foot = [&](std::uint32_t index) {
            const double drop = mesh.vertices[index].z - lowest;
            return corner(index) - Vec3{0, 0, drop > headroom ? 0.5 : drop};
        };
        if (count == 1) {
            panels.push_back(flat_panel(
                {corner(edge.first), foot(edge.first), foot(edge.second), corner(edge.second)}, finish));
        }
    }
    return panels;
}

} // namespace

Roadworks::Roadworks(const Landscape& landscape, const GroundSettings& ground, const Appearance& appearance,
                     const LessonSettings* lesson, Lettering lettering)
    : landscape_(&landscape), lettering_(std::move(lettering)) {
    std::size_t roads = 0;
    for (const PlacedLayer& placed : ground.layers) {
        const Finish& finish = landscape.finish(placed.surface.value_or(0));
        if (const std::optional<SplineRoadSettings> road = road_of(*placed.layer)) {
            std::vector<Vec3> line = road->points;
            std::ranges::transform(line, line.begin(),
                                   [&](const Vec3& own) { return in_world(own, placed, ground); });
            const int usual = usual_lanes(*road, finish, ground.surfaces[placed.surface.value_or(0)]);
            const int lanes = roads < appearance.lanes.size() ? appearance.lanes[roads] : -1;
            ++roads;
            for (const std::vector<Vec3>& stretch : between_junctions(line, road->width, placed, ground)) {
                mark_road(stretch, *road, lanes < 0 ? usual : lanes);
            }
            if (Landscape::is_drawn_apart(placed)) {
                add_bridge(line, *road, finish);
            } else {
                add_posts(line, road->width / 2 + 0.9);
            }
        } else if (Landscape::is_kerb(placed)) {
            add_kerb(placed, placed.surface ? finish : kerbstone);
        } else if (Landscape::is_drawn_apart(placed)) {
            const Panels panels = mesh_panels(*mesh_of(*placed.layer), placed, ground, finish);
            paving_.at(in_world(mesh_of(*placed.layer)->vertices.front(), placed, ground)).add(panels);
        }
    }
    std::ranges::for_each(appearance.markings, [&](const Marking& marking) { paint_marking(marking); });
    std::ranges::for_each(appearance.signs, [&](const Sign& sign) { add_sign(sign); });
    if (lesson != nullptr) {
        paint_areas(*lesson);
    }
}

void Roadworks::paint_line(const std::vector<Vec3>& line, const Marking& style) {
    const double period = style.dash + style.gap;
    double along = 0;
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        const double length = norm(level(line[i + 1] - line[i]));
        Mesh& mesh = paint_.at(line[i]);
        const auto corner = [&](double distance, double side) {
            const double share = (distance - along) / length;
            const Vec3 at =
                line[i] + share * (line[i + 1] - line[i]) +
                side * style.width / 2 * ((1 - share) * left_of(line, i) + share * left_of(line, i + 1));
            const GroundPoint below = landscape_->ground().at(at.x, at.y, at.z + 1);
            return mesh.add({at.x, at.y, below.height}, below.normal, {style.colour, Sheen::matt, 225});
        };
        const auto stroke = [&](double from, double to) {
            if (from < to) {
                mesh.join(corner(from, -1), corner(to, -1), corner(to, 1), corner(from, 1));
            }
        };
        if (period == 0) {
            stroke(along, along + length);
        }
        for (int dash = period > 0 ? static_cast<int>(along / period) : 0;
             period > 0 && dash * period < along + length; ++dash) {
            stroke(std::max(dash * period, along), std::min(dash * period + style.dash, along + length));
        }
        along += length;
    }
}

void Roadworks::paint_marking(const Marking& marking) {
    std::vector<Vec3> line;
    for (const PlanPoint to : marking.points) {
        const PlanPoint from = line.empty() ? to : PlanPoint{line.back().x, line.back().y};
        const double length = std::hypot(to.x - from.x, to.y - from.y);
        const int parts = line.empty() ? 1 : length < 1e-3 ? 0 : static_cast<int>(std::ceil(length / 2));
        for (int part = 1; part <= parts; ++part) {
            const double share = static_cast<double>(part) / parts;
            line.push_back(landscape_->on_top({blend(from.x, to.x, share), blend(from.y, to.y, share)}));
        }
    }
    paint_line(line, marking);
}

void Roadworks::paint_areas(const LessonSettings& lesson) {
    for (const MarkedArea& area : lesson.areas) {
        const PlanFrame frame(area.pose);
        const double x = area.length / 2;
        const double y = area.width / 2;
        if (area.paint == MarkedArea::Paint::fill) {
            paint_marking({{frame.to_world({-x, 0}), frame.to_world({x, 0})}, area.width, area.colour});
        } else if (area.paint == MarkedArea::Paint::outline) {
            paint_marking({{frame.to_world({-x, -y}), frame.to_world({x, -y}), frame.to_world({x, y}),
                            frame.to_world({-x, y}), frame.to_world({-x, -y})},
                           0.15,
                           area.colour});
        }
        if (!area.label.empty() && lettering_.write) {
            // Letters on a road are drawn long, and go before a line that has no room for them.
            const Vec3 centre = landscape_->on_top(frame.to_world({x < 1.5 ? -x - 2.5 : 0, 0}));
            const Mat3 axes =
                standing_on(landscape_->ground().at(centre.x, centre.y).normal, area.pose.heading);
            lettering_.write(words_.at(centre), area.label, centre + 0.025 * axes.z,
                             -std::min(0.85 * y, 2.0) * axes.y, 1.3 * axes.x, area.colour);
        }
    }
}

void Roadworks::mark_road(const std::vector<Vec3>& line, const SplineRoadSettings& road, int lanes) {
    const double half = road.width / 2 - 0.25;
    for (int lane = 0; lane <= lanes && lanes > 0; ++lane) {
        const bool edge = lane == 0 || lane == lanes;
        std::vector<Vec3> points = beside(line, half * (2.0 * lane / lanes - 1));
        for (Vec3& point : points) {
            point.z += std::abs(road.bank) * half;
        }
        paint_line(points, {.colour = white.colour, .dash = edge ? 0.0 : 3.0, .gap = edge ? 0.0 : 6.0});
    }
}

void Roadworks::add_posts(const std::vector<Vec3>& line, double offset) {
    constexpr double spacing = 25; // m
    Panels post = block({-0.04, -0.06, -0.2}, {0.04, 0.06, 1.0}, white);
    paint(post, region_between({-1, -1, 0.64}, {1, 1, 0.88}), {{28, 28, 30}});
    paint(post, region_between({-1, -0.025, 0.68}, {1, 0.025, 0.84}), {{255, 215, 150}, Sheen::head_lamp});
    double due = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        due -= norm(line[i] - line[i - 1]);
        for (const double side : {-1.0, 1.0}) {
            const Vec3 left = left_of(line, i);
            const Vec3 foot = line[i] + side * offset * left;
            // None stands in another road, or on a yard.
            if (const GroundPoint below = landscape_->ground().at(foot.x, foot.y, foot.z + 2);
                due <= 0 && (below.surface == 0 || landscape_->finish(below).alpha > Grain::paved)) {
                solids_.at(foot).add(
                    post, {{foot.x, foot.y, below.height}, turned_by({0, 0, std::atan2(-left.x, left.y)})});
            }
        }
        due += due <= 0 ? spacing : 0;
    }
}

void Roadworks::add_bridge(const std::vector<Vec3>& line, const SplineRoadSettings& road,
                           const Finish& finish) {
    constexpr double depth = 0.5; // m
    const auto point = [&](std::size_t i, double side, double drop) {
        const double across = side * road.width / 2;
        return line[i] + across * left_of(line, i) +
               Vec3{0, 0, road.bank * across - road.crown * std::abs(across) - drop};
    };
    // Right to left across the deck, down its side, back underneath and up.
    constexpr std::array<PlanPoint, 6> section{{{-1, 0}, {0, 0}, {1, 0}, {1, depth}, {-1, depth}, {-1, 0}}};
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        for (std::size_t k = 0; k + 1 < section.size(); ++k) {
            const PlanPoint from = section.at(k);
            const PlanPoint to = section.at(k + 1);
            (k < 2 ? paving_ : solids_)
                .at(line[i])
                .add({flat_panel({point(i, from.x, from.y), point(i + 1, from.x, from.y),
                                  point(i + 1, to.x, to.y), point(i, to.x, to.y)},
                                 k < 2 ? finish : kerbstone)});
        }
    }
}

void Roadworks::add_kerb(const PlacedLayer& placed, const Finish& finish) {
    const PlanBox box = placed.layer->extent();
    const auto rise = [&](PlanPoint own) {
        return placed.layer->at(own.x, own.y).value_or(LayerPoint{}).height;
    };
    const double height = rise({});
    const double widest = std::min(box.length(), box.width()) / 2;
    const double bevel = std::clamp(std::abs(1e-3 * height / (rise({0, box.high.y - 1e-3}) + 1e-12)), 0.01,
                                    0.9 * widest + 0.01);
    const double edging = std::max(std::min(bevel + 0.15, 0.95 * widest), bevel);
    // Across each axis: the foot, the top of the bevel, the back of the kerbstone, and then every 2 m or so.
    const auto stations = [&](double half) {
        std::vector<double> all{-half, bevel - half};
        const int parts = std::min(static_cast<int>(half) + 1, 100);
        for (int part = 0; part <= parts; ++part) {
            all.push_back((half - edging) * (2.0 * part / parts - 1));
        }
        all.insert(all.end(), {half - bevel, half});
        return all;
    };
    const std::vector<double> xs = stations(box.high.x);
    const std::vector<double> ys = stations(box.high.y);
    const PlanFrame frame(placed.pose);
    const auto corner = [&](std::size_t i, std::size_t j) {
        const PlanPoint place = frame.to_world({xs[i], ys[j]});
        const bool foot = i == 0 || j == 0 || i + 1 == xs.size() || j + 1 == ys.size();
        return Vec3{place.x, place.y,
                    landscape_->terrain(place).height + (foot ? -0.02 : height + placed.height)};
    };
    for (std::size_t j = 0; j + 1 < ys.size(); ++j) {
        for (std::size_t i = 0; i + 1 < xs.size(); ++i) {
            const bool inner = i >= 2 && j >= 2 && i + 3 < xs.size() && j + 3 < ys.size();
            paving_.at(corner(i, j))
                .add({flat_panel({corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)},
                                 inner ? finish : kerbstone)});
        }
    }
}

void Roadworks::add_sign(const Sign& sign) {
    constexpr Finish red{{200, 30, 30}};
    constexpr Srgb ink{20, 20, 20};
    const Placement foot{landscape_->on_top({sign.pose.x, sign.pose.y}),
                         turned_by({0, 0, sign.pose.heading})};
    const Placement face = foot * Placement{{-0.06, 0, 2.3}, {{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}}};
    Mesh& mesh = solids_.at(foot.position);
    mesh.add(tube({0, 0, -0.3}, {0, 0, 2.5}, 0.04, steel), foot);
    PlanPoint room{0.31, 0.25};
    if (sign.shape == Sign::Shape::board) {
        room = {std::clamp(0.11 * static_cast<double>(sign.text.size()), 0.4, 2.2), 0.26};
        Panels board = block({-room.x - 0.14, -0.38, 0}, {room.x + 0.14, 0.38, 0.02}, white);
        paint(board, region_between({-room.x - 0.1, -0.34, -1}, {room.x + 0.1, 0.34, 1}), {{20, 70, 150}});
        mesh.add(board, face);
    } else {
        const bool round = sign.shape == Sign::Shape::round;
        const double outer = round ? 0.5 : 0.75;
        const Placement upright = face * Placement{{}, turned_by({0, 0, math::pi / 2})};
        mesh.add(lathe({{0, 0}, {outer, 0}, {outer, 0.02}}, round ? 24 : 3, steel), upright);
        mesh.add(lathe({{outer, 0.02}, {0.77 * outer, 0.02}}, round ? 24 : 3, red), upright);
        mesh.add(lathe({{0.77 * outer, 0.02}, {0, 0.02}}, round ? 24 : 3, white), upright);
    }
    if (lettering_.write) {
        lettering_.write(words_.at(foot.position), sign.text, face * Vec3{0, 0, 0.04},
                         room.x * face.rotation.x, room.y * face.rotation.y,
                         sign.shape == Sign::Shape::board ? white.colour : ink);
    }
}

void Roadworks::show(Items& items) const {
    for (const auto& [plots, coat] : {std::pair{&paving_, Coat::ground},
                                      {&paint_, Coat::marking},
                                      {&solids_, Coat::solid},
                                      {&words_, Coat::cutout}}) {
        for (const auto& [square, mesh] : plots->all()) {
            items.push_back(
                {.mesh = &mesh, .coat = coat, .texture_name = coat == Coat::cutout ? lettering_.texture : 0});
        }
    }
}

} // namespace driveloop
