#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {

Vec3 read_vector(const Section& section, std::string_view key, Quantity quantity, Range range) {
    const std::vector<double> values = section.values(key, quantity, range, 3);
    return {values[0], values[1], values[2]};
}

Curve read_curve(const Section& section, std::string_view key, const Column& x, const Column& y) {
    Columns columns = section.table(key, {x, y});
    return columns.empty() || columns[0].empty() ? Curve(1)
                                                 : Curve(std::move(columns[0]), std::move(columns[1]));
}

std::vector<double> read_each(const Section& section, std::string_view key, Quantity quantity, Range range,
                              std::size_t count) {
    const Checkpoint checkpoint(section);
    std::vector<double> values = section.values(key, quantity, range);
    if (checkpoint.clean() && values.size() != 1 && values.size() != count) {
        section.refuse(key, fmt::format("{} has {} values", key, values.size()),
                       fmt::format("Give {}, or one that stands for all.", count));
    }
    values.resize(count, values.empty() ? 1 : values.front());
    return values;
}

Curve read_drag(const Section& section, std::string_view key) {
    return section.has(key) ? read_curve(section, key, {"speed", Quantity::angular_speed, not_negative},
                                         {"torque", Quantity::torque, not_negative})
                            : Curve();
}

HeatSettings read_heat(const Section& section, const std::string& prefix, HeatSettings usual) {
    usual.capacity =
        section.value_or(prefix + "heat_capacity", usual.capacity, Quantity::heat_capacity, positive);
    usual.cooling =
        section.value_or(prefix + "cooling", usual.cooling, Quantity::heat_conductance, not_negative);
    if (section.has(prefix + "fade")) {
        usual.fade = read_curve(section, prefix + "fade", {"temperature", Quantity::temperature, positive},
                                {"share", Quantity::number, {0, 2}});
    }
    return usual;
}

std::optional<Columns> read_vecto_key(const Section& section, std::string_view key, VectoKind kind) {
    const auto file = section.has(key) ? section.file(key) : std::nullopt;
    if (!file) {
        return std::nullopt;
    }
    if (vecto_kind(file->name).value_or(kind) != kind) {
        section.refuse(key, "this kind of VECTO file does not belong here",
                       "Put .vfld under [engine], .vtcc under [converter], .vgbs under [shifts] and .vrlm "
                       "under [retarder].");
        return std::nullopt;
    }
    try {
        return read_vecto(*file, kind);
    } catch (const BadInput& error) {
        section.refuse(key, error);
        return std::nullopt;
    }
}

std::vector<std::string> signal_names(const Section& all, const std::string& what) {
    std::vector<std::string> names = all.keys();
    for (const std::string& name : names) {
        if (!std::ranges::all_of(
                name, [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_'; })) {
            all.refuse(name, fmt::format("a {}'s name becomes part of its signals' names", what),
                       "Use only lower-case letters, digits and _.");
        }
    }
    return names;
}

std::vector<Section> axle_sections(const Section& vehicle) {
    constexpr std::size_t most_axles = 32;
    const Section axles = vehicle.section("axle");
    // Tracks stand for the first axle.
    const std::size_t tracked = vehicle.has("tracks") ? 1 : 0;
    std::vector<Section> sections(tracked, vehicle.section("tracks"));
    while (sections.size() < most_axles && axles.has(std::to_string(sections.size() + 1))) {
        sections.push_back(axles.section(std::to_string(sections.size() + 1)));
    }
    if (tracked == 1 && axles.has("1")) {
        axles.refuse("1", "the vehicle has both tracks and axles",
                     "Its sprockets are axle 1: give only a trailer's axles, from [axle.2] on.");
    } else if (sections.size() + tracked < 2 || sections.size() - tracked < axles.keys().size()) {
        vehicle.refuse(
            "axle", fmt::format("there is no [axle.{}]", sections.size() + 1),
            fmt::format("Give 2 to {} axles, numbered from 1 at the front with no gap.", most_axles));
    }
    return sections;
}

} // namespace driveloop
