#include "tools/view/world/object_shapes.h"

namespace driveloop {
namespace {

std::optional<Srgb> colour_given(const std::string& name, const Appearance& appearance) {
    // One of a row has its number after the table's name.
    for (const std::string& key : {name, name.substr(0, name.rfind('_'))}) {
        if (const auto found = appearance.colours.find(key); found != appearance.colours.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

Region storey(double low, double high) {
    return {{{0, 0, 1}, high}, {{0, 0, -1}, -low}};
}

void add_windows(Panels& panels, const Bounds& box) {
    constexpr double floor_height = 3.2; // m
    constexpr double bay = 3;            // m
    paint(panels, storey(box.high.z - 0.45, box.high.z + 1), {{84, 90, 98}});
    paint(panels, storey(box.low.z - 1, box.low.z + 0.5), {{110, 108, 104}});
    const int floors = std::min(static_cast<int>(box.size().z / floor_height), 12);
    Panels windows;
    for (const Facet& wall : panels) {
        const Vec3 along = cross(no_rotation.z, wall.normal);
        const auto [first, last] =
            std::ranges::minmax(wall.points, {}, [&](const auto& point) { return dot(along, point.place); });
        const auto [foot, head] =
            std::ranges::minmax(wall.points, {}, [](const auto& point) { return point.place.z; });
        const double length = dot(along, last.place - first.place);
        const int bays = std::abs(wall.normal.z) > 0.01 || head.place.z - foot.place.z < 1
                             ? 0
                             : std::min(static_cast<int>(length / bay), 60);
        for (int i = 0; i < bays * floors; ++i) {
            const int floor = i / bays;
            Vec3 sill = first.place + ((i % bays + 0.5) * length / bays - 0.9) * along + 0.03 * wall.normal;
            sill.z = box.high.z - 2.0 - floor * floor_height;
            const Vec3 up{0, 0, 1.1};
            windows.push_back(flat_panel({sill, sill + 1.8 * along, sill + 1.8 * along + up, sill + up},
                                         {{38, 52, 66}, Sheen::glass}));
        }
    }
    append(panels, windows);
}

} // namespace

Panels object_panels(const BodySettings& body, const Appearance& appearance) {
    Panels all;
    for (const BodyShape& shape : body.shapes) {
        const Bounds box = shape.bounds();
        const auto [length, width, height] = box.size();
        const bool slender =
            height > 1.4 * std::max(length, width) && std::max(length, width) < 0.7 && height < 2.5;
        const bool building = shape.polyhedron.faces.size() == 6 && height > 3.2 &&
                              shape.inner_radius() > 1.4 && body.kind == BodyKind::fixed;
        const Srgb usual = slender || body.kind == BodyKind::loose ? Srgb{240, 96, 20}
                           : body.kind == BodyKind::fixed          ? Srgb{182, 178, 168}
                                                                   : Srgb{60, 110, 170};
        Panels panels = solid_of(shape, 0, {colour_given(body.name, appearance).value_or(usual)});
        if (slender) {
            paint(panels, storey(box.low.z + 0.5 * height, box.low.z + 0.74 * height), {{240, 240, 240}});
            paint(panels, storey(box.low.z - 1, box.low.z + 0.06 * height), {{35, 35, 35}});
        } else if (building) {
            add_windows(panels, box);
        }
        append(all, panels);
    }
    return all;
}

} // namespace driveloop
