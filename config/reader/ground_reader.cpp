#include "config/reader/world_reader.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Range friction_range{0, 3};
constexpr Range grade_range{-3, 3};

Footprint read_footprint(const Section& area) {
    return {.x = area.value("x", Quantity::length),
            .y = area.value_or("y", 0, Quantity::length),
            .length = area.value("length", Quantity::length, positive),
            .width = area.value_or("width", unlimited, Quantity::length, positive),
            .heading = area.value_or("heading", 0, Quantity::angle, {-100, 100})};
}

RiseSettings read_ramp(const Section& section) {
    const std::size_t problems = section.problem_count();
    RiseSettings ramp{RiseSettings::Shape::ramp, read_footprint(section),
                      section.value("height", Quantity::length, positive)};
    ramp.back_length = section.value_or("back_length", std::min(2 * ramp.height, ramp.footprint.length / 2),
                                        Quantity::length, positive);
    if (section.problem_count() == problems && ramp.back_length >= ramp.footprint.length) {
        section.refuse("back_length", "the ramp's back is as long as the whole ramp",
                       "Make back_length less than length.");
    }
    return ramp;
}

} // namespace

GroundSettings read_ground(const Section& ground) {
    GroundSettings settings;
    settings.grade = ground.value_or("grade", 0, Quantity::number, grade_range);
    settings.cross_grade = ground.value_or("cross_grade", 0, Quantity::number, grade_range);
    settings.friction = ground.value_or("friction", settings.friction, Quantity::number, friction_range);
    settings.air_density = ground.value_or("air_density", settings.air_density, Quantity::density, {0, 10});

    const Section patches = ground.section("patch");
    for (const std::string& name : patches.keys()) {
        const Section patch = patches.section(name);
        settings.patches.push_back(
            {read_footprint(patch), patch.value("friction", Quantity::number, friction_range)});
    }
    const Section bumps = ground.section("bump");
    for (const std::string& name : bumps.keys()) {
        const Section bump = bumps.section(name);
        settings.rises.push_back(
            {RiseSettings::Shape::bump, read_footprint(bump), bump.value("height", Quantity::length)});
    }
    const Section ramps = ground.section("ramp");
    for (const std::string& name : ramps.keys()) {
        settings.rises.push_back(read_ramp(ramps.section(name)));
    }
    return settings;
}

std::string summarise(const GroundSettings& ground) {
    const auto bumps = std::ranges::count(ground.rises, RiseSettings::Shape::bump, &RiseSettings::shape);
    return fmt::format(
        "friction {:g}, grade {:g} % along x and {:g} % along y\npatches: {}, bumps: {}, ramps: {}",
        ground.friction, 100 * ground.grade, 100 * ground.cross_grade, ground.patches.size(), bumps,
        std::ssize(ground.rises) - bumps);
}

} // namespace driveloop
