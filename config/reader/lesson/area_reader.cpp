#include "config/reader/ground/ground_parts.h"
#include "config/reader/lesson/lesson_parts.h"
#include "config/reader/vehicle/parts.h"
#include "rt_core/world/model.h"

namespace driveloop {
namespace {

/// Adds each unit's outline, and gives their names.
std::vector<std::string> outline_units(const Model& model, LessonSettings& lesson) {
    std::vector<std::string> names;
    for (SignalId x = 0; x < model.vehicle_signals; ++x) {
        const std::string& name = model.table[x].name;
        if (!("." + name).ends_with(".body.x")) {
            continue;
        }
        const VehicleUnit& unit = model.vehicle.chain().units()[names.size()].unit();
        const Vec3 centre = unit.whole().centre;
        const std::string prefix = name.substr(0, name.size() - 1);
        UnitOutline outline{x, model.table.id(prefix + "y"), model.table.id(prefix + "yaw")};
        outline.box.include(PlanPoint{}); // all there is of a unit with no shapes
        for (const Collider& collider : model.scene.bodies()[names.size()].colliders) {
            const Bounds bounds = collider.shape.bounds();
            outline.box.include(PlanBox{{bounds.low.x - centre.x, bounds.low.y - centre.y},
                                        {bounds.high.x - centre.x, bounds.high.y - centre.y}});
        }
        lesson.outlines.push_back(outline);
        const std::size_t first = name.find('.') + 1;
        names.push_back(names.empty() ? "vehicle" : name.substr(first, name.find('.', first) - first));
    }
    return names;
}

MarkedArea read_area(const Section& section, const std::string& name) {
    constexpr Range place_range{-1e8, 1e8};
    constexpr Range size_range{0.01, 1e5};
    MarkedArea area{
        .name = name,
        .label = section.text_or("label", ""),
        .pose = {section.value("x", Quantity::length, place_range),
                 section.value_or("y", 0, Quantity::length, place_range),
                 section.value_or("heading", 0, Quantity::angle, {-100, 100})},
        .length = section.value("length", Quantity::length, size_range),
        .width = section.value("width", Quantity::length, size_range),
        .paint = static_cast<MarkedArea::Paint>(section.choice("paint", {"outline", "fill", "none"}, 0))};
    if (section.has("colour")) {
        area.colour = read_colour(section, "colour");
    }
    return area;
}

} // namespace

void read_areas(const Section& root, const Model* model, Formulas& formulas, LessonSettings& lesson) {
    const std::vector<std::string> units =
        model != nullptr ? outline_units(*model, lesson) : std::vector<std::string>();
    const Section tables = root.section("lesson").section("area");
    for (const std::string& name : signal_names(tables, "marked area")) {
        const Section section = tables.section(name);
        MarkedArea& area = lesson.areas.emplace_back(read_area(section, name));
        if (const std::string unit = section.text_or("unit", "vehicle"); model != nullptr) {
            area.unit = find_named(section, "unit", unit, units, "vehicle.unit");
        }
        // In the order of MarkedArea::Variable.
        const std::string prefix = "area." + name + ".";
        area.first_variable = formulas.provide(prefix + "inside", condition_type);
        formulas.provide(prefix + "touched", condition_type);
        for (const char* side : {"ahead", "behind", "left", "right"}) {
            formulas.provide(prefix + side, ValueType::of("m"));
        }
        formulas.provide(prefix + "angle", ValueType::of("rad"));
    }
}

} // namespace driveloop
