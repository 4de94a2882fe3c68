#include "tools/view/vehicle/coachwork.h"

#include "tools/view/vehicle/cab.h"

namespace driveloop {
namespace {

constexpr double far = 1000; ///< m
constexpr Vec3 forward{1, 0, 0};
constexpr Finish glass{{16, 24, 30}, Sheen::glass};
constexpr Finish rubber{{24, 24, 26}};
constexpr Finish bumper{{54, 56, 60}};
constexpr Finish box_white{{222, 223, 220}, Sheen::paint};

Region band(double low, double high) {
    return region_between({-far, -far, low}, {far, far, high});
}

/// A face's windows lie between two heights, and a side's between two values of x.
struct Glazing {
    double sill = 0;
    double screen_sill = 0;
    double head = far;
    double pillar = 0.03; ///< m, besides the rounded edge
    double rear = -far;
    double pane = far; ///< m, the longest
    bool screen = true;
    bool rear_window = false;
};

std::optional<Glazing> glazing_of(const BodyPlan& plan) {
    const Vec3 eye = plan.eye.value_or(Vec3{});
    const double top = plan.bounds.high.z;
    switch (plan.style) {
    case BodyStyle::car:
        return Glazing{eye.z - 0.36, eye.z - 0.4, far, 0.005, -far, 1.5, true, true};
    case BodyStyle::utility:
        return Glazing{eye.z - 0.42, eye.z - 0.45, eye.z + 0.45, 0.02, -far, 1.3, true, true};
    case BodyStyle::truck:
        return Glazing{eye.z - 0.55, eye.z - 0.55, eye.z + 0.5, 0.004, eye.x - 0.4};
    case BodyStyle::bus:
        return Glazing{0.42 * top, 0.36 * top, 0.87 * top, 0.004, -far, 1.6, plan.leads};
    case BodyStyle::caravan:
        return Glazing{0.56 * top, 0.56 * top, 0.78 * top, 0.4, -far, 1.4};
    default:
        return std::nullopt;
    }
}

void cut_window(Panels& shell, const Facet& face, const Region& within, double pillar, Panels& glazing) {
    constexpr double seal = 0.018; // m
    Region opening = region_within(face, pillar);
    opening.insert(opening.end(), within.begin(), within.end());
    Panels frame = carve(shell, opening, face.normal, 0.9999);
    for (HalfSpace& half : opening) {
        half.reach -= seal;
    }
    for (Facet& pane : carve(frame, opening)) {
        pane.finish = glass;
        glazing.push_back(pane);
    }
    paint(frame, {}, rubber);
    append(shell, frame);
}

void glaze(Panels& shell, const Glazing& style, Panels& glazing) {
    for (const Facet& face : Panels(shell)) {
        if (!face.whole_face || face.normal.z > 0.9 || face.normal.z < -0.4) {
            continue;
        }
        if (std::abs(face.normal.y) < 0.7) {
            if (face.normal.x > 0 ? style.screen : style.rear_window) {
                cut_window(shell, face, band(style.screen_sill, style.head), style.pillar, glazing);
            }
            continue;
        }
        const auto [back, front] =
            std::ranges::minmax(face.points, {}, [](const auto& point) { return point.place.x; });
        const double rear = std::max(back.place.x, style.rear);
        const int panes = static_cast<int>(std::ceil((front.place.x - rear) / style.pane));
        for (int pane = 0; pane < panes; ++pane) {
            const auto x = [&](int edge) {
                return blend(rear, front.place.x, static_cast<double>(edge) / panes);
            };
            cut_window(shell, face,
                       region_between({x(pane) + style.pillar / 2, -far, style.sill},
                                      {x(pane + 1) - style.pillar / 2, far, style.head}),
                       style.pillar, glazing);
        }
    }
}

/// A shape that is neither cab nor bodywork is a tank, a frame or a load space.
Panels dress_shape(const BodyPlan& plan, std::size_t index) {
    const BodyShape& shape = plan.shapes[index];
    const Bounds box = shape.bounds();
    const Finish painted{plan.colour, Sheen::paint};
    const bool carries = plan.style == BodyStyle::box || plan.style == BodyStyle::caravan ||
                         (plan.style == BodyStyle::truck && plan.cab != index);
    if (!carries) {
        const bool sharp = plan.style == BodyStyle::plain || plan.style == BodyStyle::utility;
        Panels shell = solid_of(shape,
                                sharp || (plan.style == BodyStyle::car && plan.cab == index) ? 0.045
                                : plan.cab == index                                          ? 0.075
                                                                                             : 0.11,
                                painted);
        if (plan.style == BodyStyle::truck && box.high.x - box.low.x > 3.5) { // one shape for cab and load
            const double bulkhead = plan.eye.value_or(Vec3{}).x - 0.9;
            paint(shell, region_between({bulkhead - 0.15, -far, -far}, {bulkhead, far, far}), rubber);
        }
        return shell;
    }
    if (shape.kind != ShapeKind::polyhedron) {
        Panels barrel = solid_of(shape, 0.4, {{170, 174, 178}, Sheen::metal});
        paint(barrel, band(box.middle().z - 0.16, box.middle().z + 0.16), painted);
        return barrel;
    }
    if (box.size().z < 0.7) {
        return solid_of(shape, 0, chassis_black);
    }
    return solid_of(shape, plan.style == BodyStyle::caravan ? 0.3 : 0.04, box_white);
}

void add_livery(Panels& shell, const BodyPlan& plan, const Bounds& box) {
    if (shell.empty() || shell.front().finish.colour != box_white.colour || plan.colour == box_white.colour) {
        return;
    }
    constexpr Finish alloy{{140, 144, 148}, Sheen::paint};
    paint(shell, band(box.low.z + 0.35, box.low.z + 0.7), {plan.colour, Sheen::paint});
    paint(shell, band(-far, box.low.z + 0.14), alloy);
    if (plan.style == BodyStyle::caravan) {
        return;
    }
    for (const double y : {-0.45, -0.2, 0.0, 0.2, 0.45}) { // the doors' joint and locking bars
        paint(shell,
              region_between({-far, y * box.size().y - 0.015, -far}, {far, y * box.size().y + 0.015, far}),
              y == 0 ? rubber : alloy, -forward, 0.9);
    }
    for (int post = 0; post * 1.5 < box.size().x; ++post) {
        const double x = box.low.x + 0.05 + post * 1.5;
        for (const double side : {-1.0, 1.0}) {
            paint(shell, region_between({x, -far, box.low.z + 0.7}, {x + 0.03, far, far}), {{190, 192, 192}},
                  {0, side, 0}, 0.9);
            paint(shell, region_between({x, -far, box.low.z + 0.04}, {x + 0.12, far, box.low.z + 0.1}),
                  {{255, 150, 20}, Sheen::head_lamp}, {0, side, 0}, 0.9);
        }
    }
}

void cut_wheel_arches(const BodyPlan& plan, Panels& body) {
    constexpr int steps = 8;
    for (std::size_t a = 0; a < plan.unit.axles.size() && !plan.unit.tracks; ++a) {
        const AxleSettings& axle = plan.unit.axles[a];
        const TyreSettings& tyre = plan.unit.tyres[a];
        const double radius = 1.17 * tyre.radius;
        const Vec3 hub{axle.x, 0, tyre.radius};
        const auto outward = [](double step) { return turned_by({0, -math::pi * step / steps, 0}).x; };
        for (const double side : {-1.0, 1.0}) {
            const double inner = side * (axle.track / 2 - tyre.width / 2 - (axle.steered ? 0.16 : 0.04));
            const double outer = side * std::min(axle.track / 2 + tyre.width / 2 + 0.02,
                                                 std::max(plan.bounds.high.y - 0.02, axle.track / 2));
            Region arch{{{0, -side, 0}, -side * inner}};
            for (int step = 0; step < steps; ++step) {
                const Vec3 normal = outward(step + 0.5);
                arch.push_back({normal, dot(normal, hub + radius * outward(step))});
            }
            const bool cut = !carve(body, arch).empty();
            std::vector<Vec3> wall;
            for (int step = 0; step < steps; ++step) {
                const Vec3 from = hub + 1.01 * radius * outward(step);
                const Vec3 to = hub + 1.01 * radius * outward(step + 1);
                const Vec3 left{0, std::max(inner, outer), 0};
                const Vec3 right{0, std::min(inner, outer), 0};
                body.push_back(flat_panel({from + right, from + left, to + left, to + right}, rubber));
                wall.insert(wall.end(), {from + Vec3{0, inner, 0}, to + Vec3{0, inner, 0}});
            }
            if (cut) {
                body.push_back(flat_panel(wall, rubber));
            }
        }
    }
}

void add_face(const BodyPlan& plan, Panels& body) {
    const Bounds& box = plan.bounds;
    const BodyShape& nose = *std::ranges::max_element(
        plan.shapes, {}, [](const BodyShape& shape) { return shape.bounds().high.x; });
    const Bounds front = nose.bounds();
    const bool low = front.size().z < 1.4;
    const double half = front.high.y;
    const double lamps = low ? front.high.z - 0.24 : front.low.z + 0.4;
    const auto patch = [&](double y, double to_y, double z, double to_z, const Finish& finish) {
        paint(body, region_between({box.high.x - 0.45, y, z}, {far, to_y, to_z}), finish, forward, 0.3);
    };
    if (plan.style == BodyStyle::truck) {
        const double sill = plan.eye.value_or(Vec3{}).z - 0.75;
        patch(-0.66 * half, 0.66 * half, lamps + 0.3, sill, rubber);
        for (int slat = 0; lamps + 0.55 + 0.17 * slat < sill; ++slat) {
            patch(-0.62 * half, 0.62 * half, lamps + 0.42 + 0.17 * slat, lamps + 0.45 + 0.17 * slat,
                  {{150, 154, 158}, Sheen::metal});
        }
    } else if (plan.style != BodyStyle::plain) {
        patch(-0.45 * half, 0.45 * half, lamps, lamps + 0.12, rubber);
    }
    for (const double side : {-1.0, 1.0}) {
        patch(side * 0.56 * half, side * 0.88 * half, lamps, lamps + (low ? 0.12 : 0.18),
              {{225, 228, 225}, Sheen::head_lamp});
    }
    patch(-0.26, 0.26, lamps - 0.2, lamps - 0.09, {{230, 230, 225}});
}

void add_tail(const BodyPlan& plan, Panels& body) {
    const Bounds tail = std::ranges::min(plan.shapes, {}, [](const BodyShape& shape) {
                            return shape.bounds().low.x;
                        }).bounds();
    const double half = plan.bounds.high.y;
    double lamps = tail.size().z < 1.4 ? tail.high.z - 0.26 : tail.low.z + 0.7;
    if (plan.style == BodyStyle::truck || plan.style == BodyStyle::box) { // they are on a bar under the load
        lamps = std::max(tail.low.z - 0.3, 0.55);
        append(body, block({tail.low.x - 0.03, 0.04 - half, lamps - 0.05},
                           {tail.low.x + 0.1, half - 0.04, lamps + 0.19}, bumper));
    }
    const auto patch = [&](double y, double to_y, const Finish& finish) {
        paint(body, region_between({-far, y, lamps}, {tail.low.x + 0.4, to_y, lamps + 0.14}), finish,
              -forward, 0.3);
    };
    for (const double side : {-1.0, 1.0}) {
        patch(side * 0.62 * half, side * 0.92 * half, {{150, 14, 12}, Sheen::tail_lamp});
        patch(side * 0.52 * half, side * 0.62 * half, {{170, 170, 170}, Sheen::reverse_lamp});
    }
    patch(-0.26, 0.26, {{230, 230, 225}});
}

void add_frame(const BodyPlan& plan, Panels& body) {
    const Bounds& box = plan.bounds;
    if (plan.style == BodyStyle::box && !plan.unit.tracks && box.low.z > plan.unit.tyres[0].radius + 0.2) {
        const double neck =
            plan.joint && plan.joint->type == JointType::fifth_wheel ? plan.joint->pin.x - 2 : box.high.x;
        for (const double y : {-0.45, 0.45}) {
            append(body, block({box.low.x + 0.05, y - 0.07, box.low.z - 0.4},
                               {neck, y + 0.07, box.low.z + 0.2}, chassis_black));
        }
    }
    if (plan.towing && plan.towing->type == JointType::fifth_wheel) {
        const Vec3& hitch = plan.towing->hitch;
        append(body, tube(hitch - Vec3{0, 0, 0.08}, hitch, 0.48, {{70, 70, 72}, Sheen::paint}, 14));
        append(body, block(hitch - Vec3{0.2, 0.35, 0.35}, hitch + Vec3{0.2, 0.35, -0.05}, chassis_black));
    } else if (plan.towing) {
        append(body, tube(plan.towing->hitch, plan.towing->hitch + Vec3{0.7, 0, 0}, 0.04, chassis_black));
    }
    if (!plan.joint) {
        return;
    }
    if (const Vec3& pin = plan.joint->pin; plan.style == BodyStyle::bus) { // the bellows
        for (int fold = 0; fold < 14; ++fold) {
            const double x = blend(box.high.x - 0.1, 2 * pin.x - box.high.x + 0.1, fold / 14.0);
            const double inset = fold % 2 == 0 ? 0.1 : 0.17;
            append(body, block({x, box.low.y + inset, box.low.z + inset},
                               {x + (pin.x - box.high.x + 0.1) / 7, box.high.y - inset, box.high.z - inset},
                               bumper));
        }
    } else if (pin.x > box.high.x) {
        for (const double side : {-0.5, 0.5}) {
            append(body, tube(pin, {box.high.x - 0.2, side * box.high.y, box.low.z + 0.03}, 0.045,
                              {{120, 124, 128}}));
        }
    }
}

/// No other shape reaches into the cab, and a cabin that stands on the body has no floor of its own.
void open_cab(const BodyPlan& plan, std::size_t index, Panels& shell) {
    if (!plan.cab || !plan.eye) {
        return;
    }
    const BodyShape& cab = plan.shapes[*plan.cab];
    if (*plan.cab != index) {
        Region inside = region_of(cab);
        for (HalfSpace& half : inside) {
            half.reach += half.normal.z < -0.9 ? 0.02 : -0.07;
        }
        carve(shell, inside);
    } else if (cab.bounds().low.z > plan.eye->z - 0.8) {
        carve(shell, {}, -no_rotation.z, 0.99);
    }
}

Coachwork from_model(const BodyModel& model, const Srgb& colour) {
    const TriangleMesh& mesh = model.mesh;
    std::vector<Vec3> normals(mesh.vertices.size());
    for (const auto& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) {
            normals[corner] += mesh.area(triangle);
        }
    }
    Coachwork work;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const auto& [a, b, c] = mesh.triangles[t];
        const BodyModel::Finish& finish = model.finishes[t];
        Facet panel = flat_panel({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]},
                                 finish.glass ? glass : Finish{finish.colour.value_or(colour), Sheen::paint});
        for (std::size_t corner = 0; corner < 3; ++corner) { // smooth, except at a crease
            const Vec3& sum = normals[mesh.triangles[t].at(corner)];
            panel.points[corner].normal =
                dot(sum, panel.normal) > 0.87 * norm(sum) ? normalised(sum) : panel.normal;
        }
        // With no glass to look through, the driver would see only its inside.
        work.glazing.push_back(std::move(panel));
    }
    if (std::ranges::any_of(model.finishes, &BodyModel::Finish::glass)) {
        const auto opaque = std::ranges::partition(
            work.glazing, [](const Facet& panel) { return panel.finish.sheen == Sheen::glass; });
        work.body.assign(opaque.begin(), opaque.end());
        work.glazing.erase(opaque.begin(), opaque.end());
    }
    return work;
}

} // namespace

Coachwork build_coachwork(const BodyPlan& plan) {
    if (plan.model) {
        return from_model(*plan.model, plan.colour);
    }
    Coachwork work;
    const std::optional<Glazing> glazing = glazing_of(plan);
    for (std::size_t s = 0; s < plan.shapes.size(); ++s) {
        Panels shell = dress_shape(plan, s);
        if (glazing && (plan.cab == s ||
                        (!plan.eye && (plan.style == BodyStyle::bus || plan.style == BodyStyle::caravan)))) {
            Panels panes;
            glaze(shell, *glazing, panes);
            append(plan.cab ? work.glazing : work.body, panes);
        }
        open_cab(plan, s, shell);
        add_livery(shell, plan, plan.shapes[s].bounds());
        append(work.body, shell);
    }
    if (plan.style != BodyStyle::plain && plan.style != BodyStyle::box && plan.style != BodyStyle::caravan) {
        paint(work.body, band(-far, plan.bounds.low.z + (plan.style == BodyStyle::truck ? 0.36 : 0.17)),
              bumper);
    }
    cut_wheel_arches(plan, work.body);
    if (plan.leads) {
        add_face(plan, work.body);
    }
    add_tail(plan, work.body);
    add_frame(plan, work.body);
    append(work.glazing, mirror_housings(plan));
    return work;
}

} // namespace driveloop
