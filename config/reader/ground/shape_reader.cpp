#include "config/reader/ground/ground_parts.h"
#include "rt_core/terrain/shapes.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

double size_of(const Section& section, std::string_view key) {
    return section.value(key, Quantity::length, size_range);
}

double size_or(const Section& section, std::string_view key, double fallback) {
    return section.value_or(key, fallback, Quantity::length, size_range);
}

double width_of(const Section& section) {
    return size_or(section, "width", unlimited);
}

double height_of(const Section& section) {
    return section.value("height", Quantity::length, height_range);
}

/// A length that lies within another, and so may be no more than `most`.
double part_or(const Section& section, std::string_view key, double fallback, double most) {
    return section.value_or(key, fallback, Quantity::length, {0, most});
}

PlacedLayer added(std::shared_ptr<const Layer> layer) {
    return {.layer = std::move(layer), .laying = Laying::add};
}

} // namespace

PlacedLayer read_bump(const Section& section) {
    const double length = size_of(section, "length");
    return added(make_bump(length, width_of(section), height_of(section)));
}

PlacedLayer read_ramp(const Section& section) {
    const std::size_t problems = section.problem_count();
    const double length = size_of(section, "length");
    const double height = size_of(section, "height");
    const double back = size_or(section, "back_length", std::min(2 * height, length / 2));
    if (section.problem_count() == problems && back >= length) {
        section.refuse("back_length", "the ramp's back is as long as the whole ramp",
                       "Make back_length less than length.");
    }
    return added(
        make_profile({{-length / 2, 0}, {length / 2 - back, height}, {length / 2, 0}}, width_of(section)));
}

PlacedLayer read_step(const Section& section) {
    const double height = height_of(section);
    return added(
        make_profile({{0, height}, {size_or(section, "length", world_reach), height}}, width_of(section)));
}

PlacedLayer read_kerb(const Section& section) {
    const double length = size_of(section, "length");
    const double width = width_of(section);
    const double height = height_of(section);
    return added(make_kerb(length, width, height, part_or(section, "bevel", 0, std::min(length, width) / 2)));
}

PlacedLayer read_ditch(const Section& section) {
    const double half = size_of(section, "length") / 2;
    const double depth = size_of(section, "depth");
    const double floor = half - part_or(section, "bevel", 0, half);
    return added(make_profile({{-half, 0}, {-floor, -depth}, {floor, -depth}, {half, 0}}, width_of(section)));
}

PlacedLayer read_half_round(const Section& section) {
    const double radius = size_of(section, "height");
    return added(make_half_round(radius, width_of(section)));
}

PlacedLayer read_pothole(const Section& section) {
    const double length = size_of(section, "length");
    const double width = size_or(section, "width", length);
    const double depth = size_of(section, "depth");
    return added(
        make_pothole(length, width, depth, part_or(section, "bevel", 0, std::min(length, width) / 2)));
}

PlacedLayer read_slope(const Section& section) {
    const double length = size_of(section, "length");
    const double height = length * section.value("grade", Quantity::number, grade_range);
    const double end =
        length + section.value_or("top_length", world_reach, Quantity::length, {0, size_range.high});
    return added(
        make_profile({{0, 0}, {length, height}, {end, height}, {end + length, 0}}, width_of(section)));
}

PlacedLayer read_side_slope(const Section& section) {
    const double length = size_of(section, "length");
    const double width = size_of(section, "width");
    const double grade = section.value("grade", Quantity::number, grade_range);
    const double transition =
        section.value_or("transition", length / 4, Quantity::length, {0, length / 2, true});
    return added(make_side_slope(length, width, grade, transition));
}

PlacedLayer read_hills(const Section& section) {
    const double length = size_or(section, "length", unlimited);
    const double width = width_of(section);
    const double height = section.value("height", Quantity::length, {0, height_range.high});
    const double wavelength = section.value("wavelength", Quantity::length, {0.1, 1e5});
    const int octaves = section.whole_or("octaves", 3, {1, 8});
    const int seed = section.whole_or("seed", 1, not_negative);
    return added(make_hills(length, width, height, wavelength, octaves, static_cast<std::uint64_t>(seed)));
}

} // namespace driveloop
