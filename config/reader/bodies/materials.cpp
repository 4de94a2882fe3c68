#include "config/reader/bodies/materials.h"

#include "config/reader/vehicle/parts.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <charconv>

namespace driveloop {
namespace {

constexpr Range friction_range{0, 100};

std::size_t find_material(const Section& section, std::string_view key, const std::string& name,
                          const MaterialTable& table, std::size_t fallback) {
    std::vector<std::string> names(table.materials.size());
    std::ranges::transform(table.materials, names.begin(), &NamedMaterial::name);
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
        return static_cast<std::size_t>(found - names.begin());
    }
    const auto guess = nearest_name(name, names);
    section.refuse(key, "there is no material " + in_quotes(name),
                   guess ? "Did you mean " + *guess + "?"
                         : "Add a table [material.NAME], or choose one of: " + joined(names) + ".");
    return fallback;
}

/// One value for both axes, or [primary, secondary].
void read_axes(const Section& section, std::string_view key, Range range, double FrictionAxis::* member,
               ContactMaterial& material) {
    if (section.has(key)) {
        const std::vector<double> values = read_each(section, key, Quantity::number, range, 2);
        material.axes[0].*member = values[0];
        material.axes[1].*member = values[1];
    }
}

void read_friction(const Section& section, ContactMaterial& material) {
    const Checkpoint checkpoint(section);
    material.model = static_cast<FrictionModel>(
        section.choice("friction_model", {"none", "scaled_box", "scaled_box_fast", "neutral"},
                       static_cast<std::size_t>(material.model)));
    const auto key_or_both = [&](const char* key) { return section.has(key) ? key : "friction"; };
    read_axes(section, key_or_both("static_friction"), friction_range, &FrictionAxis::static_friction,
              material);
    read_axes(section, key_or_both("kinetic_friction"), friction_range, &FrictionAxis::kinetic_friction,
              material);
    read_axes(section, "slip", {0, 1e3}, &FrictionAxis::slip, material);
    for (FrictionAxis& axis : material.axes) {
        if (!section.has(key_or_both("kinetic_friction"))) {
            axis.kinetic_friction = std::min(axis.kinetic_friction, axis.static_friction);
        } else if (!section.has(key_or_both("static_friction"))) {
            axis.static_friction = std::max(axis.kinetic_friction, axis.static_friction);
        } else if (axis.kinetic_friction > axis.static_friction && checkpoint.clean()) {
            section.refuse(key_or_both("kinetic_friction"), "the kinetic friction is above the static",
                           "Give a static_friction that is at least as high.");
        }
    }
    if (section.has("slide_speed")) {
        const bool one = section.values("slide_speed", Quantity::speed).size() == 1;
        const std::vector<double> speeds = read_each(section, "slide_speed", Quantity::speed, {-100, 100}, 2);
        material.axes[0].slide_speed = speeds[0];
        material.axes[1].slide_speed = one ? 0 : speeds[1];
    }
    if (section.has("primary_direction")) {
        const Vec3 direction = read_vector(section, "primary_direction", Quantity::number, {-1e6, 1e6});
        if (norm(direction) > 1e-6) {
            material.primary_direction = normalised(direction);
        } else if (checkpoint.clean()) {
            section.refuse("primary_direction", "this is no direction",
                           "Give [forward, left, up], as in [1, 0, 0].");
        }
    }
}

ContactMaterial read_material(const Section& section, const MaterialTable& table, ContactMaterial material) {
    if (section.has("preset")) {
        material = table.materials[choose_material(section, "preset", table, MaterialTable::plain)].material;
    }
    read_friction(section, material);
    const auto read = [&](const char* key, double& value, Quantity quantity, Range range) {
        value = section.value_or(key, value, quantity, range);
    };
    read("rolling_resistance", material.rolling_resistance, Quantity::length, {0, 10});
    read("spin_resistance", material.spin_resistance, Quantity::length, {0, 10});
    read("restitution", material.restitution, Quantity::number, fraction);
    read("restitution_threshold", material.restitution_threshold, Quantity::speed, {0, 1e3});
    const double relaxation = material.damping * material.compliance;
    if (section.has("stiffness")) {
        material.compliance = 1 / section.value_or("stiffness", 1, Quantity::stiffness, {1, 1e15});
    } else {
        read("compliance", material.compliance, Quantity::number, {0, 1});
    }
    material.compliance = std::max(material.compliance, 1e-15);
    material.damping =
        section.value_or("damping", relaxation / material.compliance, Quantity::damping, {0, 1e15});
    read("adhesion", material.adhesion, Quantity::force, {0, 1e9});
    read("skin", material.skin, Quantity::length, {0, 1});
    return material;
}

void read_pairs(const Section& pairs, MaterialTable& table) {
    for (const std::string& name : pairs.keys()) {
        const Section pair = pairs.section(name);
        std::vector<std::string> names = pair.texts("materials");
        if (names.size() != 2) {
            pair.refuse("materials", "a pair needs two materials",
                        R"(Name them, as in materials = ["steel", "ground"].)");
            names.assign(2, "default");
        }
        const std::size_t one = find_material(pair, "materials", names[0], table, MaterialTable::plain);
        const std::size_t other = find_material(pair, "materials", names[1], table, MaterialTable::plain);
        const MergedMaterial usual = table.between(one, other, 1);
        const auto [first, second] = usual.directed_by_second ? std::pair(other, one) : std::pair(one, other);
        table.pairs.insert(table.pairs.begin(), {first, second, read_material(pair, table, usual)});
    }
}

ImpactChoices read_choices(const Section& section, ImpactChoices choices, bool single) {
    const auto read = [&](const char* key, std::optional<double>& value, Quantity quantity, Range range) {
        if (section.has(key)) {
            value = section.value(key, quantity, range);
        }
    };
    read("restitution", choices.restitution, Quantity::number, fraction);
    read("friction", choices.friction, Quantity::number, friction_range);
    read("depth", choices.depth, Quantity::length, {0, 2});
    read("stiffness_ratio", choices.stiffness_ratio, Quantity::number, {1e-6, 1e6});
    if (single) {
        read("plane_heading", choices.plane_heading, Quantity::angle, {-100, 100});
    }
    if (single && section.has("point")) {
        const Checkpoint checkpoint(section);
        const std::vector<double> point = section.values("point", Quantity::length, {-1e8, 1e8});
        if (point.size() == 2 || point.size() == 3) {
            choices.place = {point[0], point[1]};
            choices.height = point.size() == 3 ? std::optional(point[2]) : std::nullopt;
        } else if (checkpoint.clean()) {
            section.refuse("point", "this is not a point", "Give [x, y] or [x, y, z] in the world frame.");
        }
    }
    return choices;
}

ImpactSettings read_impacts(const Section& section) {
    ImpactSettings settings;
    settings.min_speed = section.value_or("min_speed", settings.min_speed, Quantity::speed, {0.01, 1e3});
    settings.usual = read_choices(section, {}, false);
    for (const std::string& key : section.keys()) {
        if (!section.has_table(key)) {
            continue;
        }
        std::size_t number = 0;
        std::from_chars(key.data(), key.data() + key.size(), number);
        if (number == 0 || std::to_string(number) != key) {
            section.refuse(key, in_quotes(key) + " is not the number of an impact",
                           "Use its number in the run's report, as in [impact.1].");
        }
        settings.overrides[number] = read_choices(section.section(key), settings.usual, true);
    }
    return settings;
}

} // namespace

void read_materials(const Section& file, MaterialTable& table) {
    const Section tables = file.section("material");
    for (const std::string& name : tables.keys()) {
        const auto known = std::ranges::find(table.materials, name, &NamedMaterial::name);
        if (known == table.materials.end()) {
            table.materials.push_back({name, read_material(tables.section(name), table, {})});
        } else {
            known->material = read_material(tables.section(name), table, known->material);
        }
    }
}

std::size_t choose_material(const Section& section, std::string_view key, const MaterialTable& table,
                            std::size_t fallback) {
    const Checkpoint checkpoint(section);
    const std::string name = section.text_or(key, table.materials[fallback].name);
    return checkpoint.clean() ? find_material(section, key, name, table, fallback) : fallback;
}

void read_contact_settings(const Section& root, ContactSettings& settings) {
    const Section contact = root.section("contact");
    MaterialTable& table = settings.materials;
    table.rule = static_cast<MergeRule>(contact.choice("merge", {"default", "minimum", "product"}, 0));
    settings.iterations = contact.whole_or("iterations", settings.iterations, {1, 1000});
    settings.max_contacts = static_cast<std::size_t>(contact.whole_or("max_contacts", 0, {1, 100'000}));
    settings.ground_material = choose_material(root.section("ground").section("contact"), "material", table,
                                               settings.ground_material);
    read_pairs(root.section("material_pair"), table);
    settings.impact = read_impacts(root.section("impact"));
}

} // namespace driveloop
