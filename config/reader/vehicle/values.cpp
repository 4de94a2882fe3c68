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

std::vector<Section> axle_sections(const Section& vehicle) {
    constexpr std::size_t most_axles = 32;
    const Section axles = vehicle.section("axle");
    std::vector<Section> sections;
    while (sections.size() < most_axles && axles.has(std::to_string(sections.size() + 1))) {
        sections.push_back(axles.section(std::to_string(sections.size() + 1)));
    }
    if (sections.size() < 2 || sections.size() < axles.keys().size()) {
        vehicle.refuse(
            "axle", fmt::format("there is no [axle.{}]", sections.size() + 1),
            fmt::format("Give 2 to {} axles, numbered from 1 at the front with no gap.", most_axles));
    }
    return sections;
}

} // namespace driveloop
