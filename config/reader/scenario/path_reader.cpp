#include "config/reader/scenario/path_reader.h"

#include "io/text/csv_table.h"
#include "io/text/strings.h"
#include "rt_core/math/scalar.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr Range place_range{-1e8, 1e8};
constexpr Range size_range{0.01, 1e7};
constexpr double same_place = 1e-3; // m

/// Counts a path, or an animation's copy of one. Throws BadInput once there are too many pieces.
void count_pieces(double& total, const NamedPath& path, const Origin& origin) {
    constexpr double most_pieces = 10e6;
    total += path.pieces;
    if (total > most_pieces) {
        throw BadInput(origin,
                       fmt::format("the paths have more than {} million pieces in all", most_pieces / 1e6),
                       "Use fewer or shorter paths through points. Each animation holds a copy of its own.");
    }
}

PathSegment read_segment(const Section& segment) {
    if (!segment.has("radius") && !segment.has("angle")) {
        return {segment.value("length", Quantity::length, size_range)};
    }
    const double radius = segment.value("radius", Quantity::length, size_range);
    const double angle = segment.value("angle", Quantity::angle, {-1e4, 1e4});
    if (angle == 0) {
        segment.refuse("angle", "an arc of no angle has no length", "Give an angle: positive turns left.");
    }
    return {radius * std::abs(angle), std::copysign(1 / radius, angle)};
}

NamedPath read_segments(const Section& path) {
    const Section start = path.section("start");
    const GroundPose pose{start.value_or("x", 0, Quantity::length, place_range),
                          start.value_or("y", 0, Quantity::length, place_range),
                          start.value_or("heading", 0, Quantity::angle, {-100, 100})};
    const Section table = path.section("segment");
    std::vector<PathSegment> segments;
    for (const std::string& name : table.keys()) {
        segments.push_back(read_segment(table.section(name)));
    }
    if (segments.empty()) {
        path.refuse("segment", "the path has no segments", R"(Add one, as segment.1 = { length = "50 m" }.)");
    }
    return {.path = std::make_shared<GroundPath>(pose, segments),
            .pieces = static_cast<double>(segments.size())};
}

Columns read_point_file(const TextFile& file) {
    const CsvTable table(file);
    Problems problems;
    Columns points;
    for (const std::string name : {"x", "y"}) {
        const auto column = table.find({name, "body." + name});
        if (!column) {
            throw BadInput(table.header_origin(), "there is no column " + name + " among " + table.headings(),
                           "Name the columns x and y.");
        }
        points.push_back(table.values(*column, Quantity::length, problems));
        for (std::size_t row = 0; row < points.back().size(); ++row) {
            within(place_range, points.back()[row], Quantity::length, table.origin(row));
        }
    }
    problems.throw_if_any();
    return points;
}

Columns read_points(const Section& path) {
    if (!path.has("file")) {
        const std::vector<double> x = path.values("x", Quantity::length, place_range);
        return {x, path.values("y", Quantity::length, place_range, path.has("x") ? x.size() : 0)};
    }
    try {
        if (const auto file = path.file("file")) {
            return read_point_file(*file);
        }
    } catch (const BadInput& error) {
        path.refuse("file", error);
    }
    return {};
}

NamedPath read_spline(const Section& path) {
    const std::size_t problems = path.problem_count();
    const Columns points = read_points(path);
    if (path.problem_count() != problems) {
        return {};
    }
    // A logged drive repeats its place wherever it stood still.
    std::vector<double> x{points[0][0]};
    std::vector<double> y{points[1][0]};
    for (std::size_t i = 1; i < points[0].size(); ++i) {
        if (square(points[0][i] - x.back()) + square(points[1][i] - y.back()) > square(same_place)) {
            x.push_back(points[0][i]);
            y.push_back(points[1][i]);
        }
    }
    if (x.size() < 2) {
        path.refuse(path.has("file") ? "file" : "x", "a path needs two different points", "Add a point.");
        return {};
    }
    const auto spline = std::make_shared<GroundPath>(x, y);
    constexpr double arcs_a_metre = 4;
    constexpr double finely_cut = 50e3; // m; a longer path gets longer arcs
    return {.path = spline,
            .pieces = static_cast<double>(x.size()) + arcs_a_metre * std::min(spline->length(), finely_cut)};
}

void check_speeds(const Section& section, const AnimationSettings& animation) {
    const double change = square(animation.end_speed) - square(animation.start_speed);
    const double needed =
        change > 0 ? change / (2 * animation.acceleration) : -change / (2 * animation.deceleration);
    if (std::max(animation.start_speed, animation.end_speed) > animation.speed) {
        section.refuse("speed", "the steady speed is less than the speed at the start or the end",
                       "Make speed the greatest of the three.");
    } else if (needed > animation.path.length()) {
        section.refuse(
            "path",
            fmt::format("the path is {:g} m long, but going from start_speed to end_speed takes {:g} m",
                        animation.path.length(), needed),
            "Lengthen the path, or raise the acceleration or deceleration.");
    }
}

AnimationSettings read_animation(const Section& section, const std::string& name, const NamedPaths& paths,
                                 double& pieces) {
    constexpr Range rate_range{1e-3, 1e3};
    constexpr Range speed_range{0, 1000};
    const std::size_t problems = section.problem_count();
    const NamedPath path = choose_path(section, paths);
    count_pieces(pieces, path, section.origin("path"));
    const AnimationSettings animation{
        .name = name,
        .path = *path.path,
        .start_time = section.value_or("start_time", 0, Quantity::time, not_negative),
        .start_speed = section.value_or("start_speed", 0, Quantity::speed, speed_range),
        .speed = section.value("speed", Quantity::speed, {1e-3, speed_range.high}),
        .end_speed = section.value_or("end_speed", 0, Quantity::speed, speed_range),
        .acceleration = section.value_or("acceleration", 2, Quantity::acceleration, rate_range),
        .deceleration = section.value_or("deceleration", 2, Quantity::acceleration, rate_range)};
    if (section.problem_count() == problems && !animation.path.is_endless()) {
        check_speeds(section, animation);
        if (path.from_vehicle) {
            section.refuse("path", "an animation's path cannot start from the vehicle",
                           "Give the path frame = \"world\".");
        }
    }
    return animation;
}

} // namespace

NamedPaths read_paths(const Section& root) {
    const Section tables = root.section("path");
    NamedPaths paths;
    double pieces = 0;
    for (const std::string& name : tables.keys()) {
        const Section path = tables.section(name);
        NamedPath& read = paths[name] = path.has("segment") ? read_segments(path) : read_spline(path);
        read.from_vehicle = path.choice("frame", {"world", "vehicle"}, 0) == 1;
        count_pieces(pieces, read, tables.origin(name));
    }
    return paths;
}

NamedPath choose_path(const Section& section, const NamedPaths& paths) {
    const std::string name = section.text("path");
    if (const auto found = paths.find(name); found != paths.end()) {
        return found->second;
    }
    std::vector<std::string> names;
    for (const auto& [known, path] : paths) {
        names.push_back(known);
    }
    if (section.has("path")) {
        const auto guess = nearest_name(name, names);
        section.refuse("path", "there is no path " + in_quotes(name),
                       guess ? "Did you mean " + *guess + "?" : "Add a table [path.NAME] of that name.");
    }
    return {};
}

std::vector<AnimationSettings> read_animations(const Section& root) {
    const Section tables = root.section("animation");
    const NamedPaths paths = tables.keys().empty() ? NamedPaths() : read_paths(root);
    std::vector<AnimationSettings> animations;
    double pieces = 0;
    for (const auto& each : paths) {
        pieces += each.second.pieces;
    }
    for (const std::string& name : tables.keys()) {
        if (name.empty() || name_key(name).size() != replaced(name, "_", "").size()) {
            tables.refuse(name, in_quotes(name) + " cannot be part of a signal's name",
                          "Use letters, digits and _ only.");
        }
        animations.push_back(read_animation(tables.section(name), name, paths, pieces));
    }
    return animations;
}

} // namespace driveloop
