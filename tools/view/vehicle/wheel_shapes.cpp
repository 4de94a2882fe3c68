#include "tools/view/vehicle/wheel_shapes.h"

namespace driveloop {
namespace {

/// Turns what was made about z to lie about y.
constexpr Placement on_axle{{}, {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};

/// Dark holes in both faces of a disc, which show it turning.
void add_holes(Panels& wheel, double radius, double half_width, int count) {
    for (int hole = 0; hole < count; ++hole) {
        const Vec3 centre = 0.66 * radius * turned_by({0, 0, 2 * math::pi * hole / count}).x;
        const Vec3 along{0, 0, half_width + 0.004};
        append(wheel, tube(centre - along, centre + along, 1.05 * radius / count, {{22, 22, 24}}, 6));
    }
}

/// The line of the belt's pins: along the ground to the rear, and forward over the top.
std::vector<Vec3> belt_line(std::span<const BeltPulley> wheels) {
    std::vector<Vec3> line;
    const auto wrap = [&](const BeltPulley& wheel, double from, double to) {
        for (int step = 0; step <= 6; ++step) {
            line.push_back(wheel.hub + wheel.radius * turned_by({0, blend(from, to, step / 6.0), 0}).x);
        }
    };
    constexpr double down = math::pi / 2;
    constexpr double slant = 0.5; // rad of the runs up to the sprocket and the idler
    wrap(wheels.front(), -down, down - slant);
    for (std::size_t i = 1; i + 1 < wheels.size(); ++i) {
        wrap(wheels[i], i == 1 ? down - slant : down, i + 2 == wheels.size() ? down + slant : down);
    }
    wrap(wheels.back(), down + slant, 3 * down);
    line.push_back(line.front());
    return line;
}

} // namespace

Panels tyre_panels(double radius, double width) {
    constexpr int sides = 24;
    const bool dual = width > 1.05 * radius;
    const double half = dual ? width / 4 - 0.008 : width / 2;
    const double rim = (radius < 0.4 ? 0.64 : 0.56) * radius;
    const double dish = 0.78 * half;
    Panels one = lathe({{rim, -0.85 * half},
                        {0.85 * radius, -half},
                        {0.97 * radius, -0.9 * half},
                        {radius, -0.65 * half},
                        {radius, 0.65 * half},
                        {0.97 * radius, 0.9 * half},
                        {0.85 * radius, half},
                        {rim, 0.85 * half}},
                       sides, {{38, 38, 40}});
    for (std::size_t i = 2 * std::size_t{sides}; i < 5 * std::size_t{sides}; i += 2) { // the tread's blocks
        one[i].finish.colour = {28, 28, 30};
    }
    append(one, lathe({{0, -half},
                       {0.3 * rim, -half},
                       {0.4 * rim, -dish},
                       {0.9 * rim, -dish},
                       {rim, -0.9 * half},
                       {rim, 0.9 * half},
                       {0.9 * rim, dish},
                       {0.4 * rim, dish},
                       {0.3 * rim, half},
                       {0, half}},
                      sides, {{176, 180, 184}, Sheen::paint}));
    add_holes(one, rim, dish, radius < 0.4 ? 5 : 8);
    Panels wheel;
    for (const double y : dual ? std::vector{-width / 4, width / 4} : std::vector{0.0}) {
        append(wheel, one, Placement{{0, y, 0}} * on_axle);
    }
    return wheel;
}

Panels track_wheel_panels(double radius, double width, const Srgb& colour) {
    const double half = 0.35 * width;
    Panels disc = lathe({{0.85 * radius, -half}, {radius, -half}, {radius, half}, {0.85 * radius, half}}, 18,
                        {{34, 34, 36}});
    append(disc, tube({0, 0, -0.9 * half}, {0, 0, 0.9 * half}, 0.86 * radius, {colour}, 18));
    add_holes(disc, 0.8 * radius, 0.9 * half, 6);
    Panels wheel;
    append(wheel, disc, on_axle);
    return wheel;
}

Mesh belt_mesh(const TrackSettings& track, std::span<const BeltPulley> wheels, double travel) {
    constexpr double usual_pitch = 0.16; // m
    const std::vector<Vec3> line = belt_line(wheels);
    std::vector<double> distances{0};
    for (std::size_t i = 1; i < line.size(); ++i) {
        distances.push_back(distances.back() + norm(line[i] - line[i - 1]));
    }
    const auto at = [&](double distance) {
        distance = std::fmod(distance, distances.back());
        const auto i = static_cast<std::size_t>(
            std::upper_bound(distances.begin() + 1, distances.end() - 1, distance) - distances.begin());
        return line[i - 1] + (distance - distances[i - 1]) / std::max(distances[i] - distances[i - 1], 1e-9) *
                                 (line[i] - line[i - 1]);
    };
    // The count must not change as the wheels move.
    const int shoes =
        static_cast<int>((2 * (track.front().x - track.rear().x) + 8 * track.sprocket.radius) / usual_pitch);
    const double pitch = distances.back() / shoes;
    const double phase = travel / usual_pitch - std::floor(travel / usual_pitch);
    const Panels shoe =
        block({0.07, -track.width / 2, 0}, {0.93, track.width / 2, track.thickness}, {{58, 54, 50}});
    Mesh mesh;
    for (int i = 0; i < shoes; ++i) {
        const Vec3 from = at((i + phase) * pitch);
        const Vec3 run = at((i + 1 + phase) * pitch) - from;
        mesh.add(shoe, {from, {run, no_rotation.y, normalised(cross(run, no_rotation.y))}});
    }
    return mesh;
}

} // namespace driveloop
