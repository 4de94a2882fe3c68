#include "config/reader/ground/ground_parts.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <charconv>

namespace driveloop {
namespace {

/// Typical figures, not measurements.
std::vector<Surface> built_in_surfaces() {
    return {{"dry_asphalt", 0.9, 1, {140, 140, 145}}, {"wet_asphalt", 0.6, 1, {85, 100, 125}},
            {"concrete", 0.85, 1, {205, 200, 190}},   {"gravel", 0.6, 1.5, {190, 165, 125}},
            {"earth", 0.68, 3.8, {135, 150, 95}},     {"snow", 0.2, 2, {250, 250, 255}},
            {"ice", 0.1, 1, {165, 220, 240}}};
}

void read_grip(const Section& section, Surface& surface) {
    surface.friction = section.value_or("friction", surface.friction, Quantity::number, {0, 3});
    surface.rolling_resistance =
        section.value_or("rolling_resistance", surface.rolling_resistance, Quantity::number, {0, 50});
}

std::optional<std::size_t> named_in(const Section& section, const std::vector<Surface>& surfaces) {
    return section.has("surface") ? find_surface(section, "surface", section.text("surface"), surfaces)
                                  : std::nullopt;
}

} // namespace

std::array<std::uint8_t, 3> read_colour(const Section& section, std::string_view key) {
    const std::size_t problems = section.problem_count();
    const std::string text(trimmed(section.text(key)));
    const char* end = text.data() + text.size();
    unsigned rgb = 0;
    if ((text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) &&
        section.problem_count() == problems) {
        section.refuse(key, in_quotes(text) + " is not a colour", "Write it as \"#RRGGBB\", in hexadecimal.");
    }
    return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U),
            static_cast<std::uint8_t>(rgb)};
}

std::optional<std::size_t> find_surface(const Section& section, std::string_view key, const std::string& name,
                                        const std::vector<Surface>& surfaces) {
    std::vector<std::string> names;
    for (std::size_t index = 1; index < surfaces.size() && !surfaces[index].name.empty(); ++index) {
        if (name_key(surfaces[index].name) == name_key(name)) {
            return index;
        }
        names.push_back(surfaces[index].name);
    }
    const auto guess = nearest_name(name, names);
    section.refuse(key, "there is no surface named " + in_quotes(name),
                   fmt::format("{}Choose one of {}, or define it as [surfaces.NAME].",
                               guess ? "Did you mean " + *guess + "? " : "", joined(names)));
    return std::nullopt;
}

std::vector<Surface> read_surfaces(const Section& ground) {
    std::vector<Surface> surfaces = built_in_surfaces();
    const Section defined = ground.section("surfaces");
    for (const std::string& name : defined.keys()) {
        const Section section = defined.section(name);
        const auto known = std::ranges::find(surfaces, name_key(name),
                                             [](const Surface& each) { return name_key(each.name); });
        Surface& surface = known != surfaces.end() ? *known : surfaces.emplace_back(name);
        read_grip(section, surface);
        if (section.has("colour")) {
            surface.colour = read_colour(section, "colour");
        }
    }
    surfaces.insert(surfaces.begin(), Surface());
    surfaces[0] = surfaces[named_in(ground, surfaces).value_or(0)];
    read_grip(ground, surfaces[0]);
    return surfaces;
}

std::optional<std::size_t> read_surface_of(const Section& section, std::vector<Surface>& surfaces) {
    const std::optional<std::size_t> named = named_in(section, surfaces);
    if (!section.has("friction") && !section.has("rolling_resistance")) {
        return named;
    }
    Surface surface = surfaces[named.value_or(0)];
    surface.name.clear();
    read_grip(section, surface);
    if (!named) { // the less grip it has than the ground, the more it looks like ice
        const double share = clamp01(0.25 + surfaces[0].friction - surface.friction);
        constexpr std::array icy{165.0, 220.0, 240.0};
        for (std::size_t i = 0; i < icy.size(); ++i) {
            surface.colour[i] = static_cast<std::uint8_t>(blend(surface.colour[i], icy[i], share));
        }
    }
    surfaces.push_back(surface);
    return surfaces.size() - 1;
}

} // namespace driveloop
