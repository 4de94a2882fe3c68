#include "rt_core/terrain/crg/crg_modifiers.h"

#include "rt_core/math/scalar.h"

#include <span>

namespace driveloop {
namespace {

template <typename Value>
void scale(std::vector<Value>& values, double factor) {
    for (Value& value : values) {
        value *= static_cast<Value>(factor);
    }
}

bool is_measured(float height) {
    return !std::isnan(height);
}

/// Each hole takes the nearest height on its right, or failing that on its left. Says whether there was one.
bool fill_from_neighbours(std::span<float> section, float offset) {
    const auto first = std::ranges::find_if(section, is_measured);
    if (first == section.end()) {
        return false;
    }
    float last = *first;
    for (float& height : section) {
        last = is_measured(height) ? height : last;
        height = is_measured(height) ? height : last + offset;
    }
    return true;
}

void fill_holes(CrgGrid& grid, const CrgModifiers& modifiers) {
    const auto offset = static_cast<float>(modifiers.holes == CrgHoles::keep ? 0 : modifiers.hole_offset);
    if (modifiers.holes == CrgHoles::zero) {
        std::ranges::replace_if(grid.heights, [](float height) { return !is_measured(height); }, offset);
        return;
    }
    const auto section = [&](std::size_t i) {
        return std::span(grid.heights).subspan(i * grid.v.size(), grid.v.size());
    };
    // A cross section with nothing measured repeats the one before it, or the first that has a height.
    std::size_t source = 0;
    while (!fill_from_neighbours(section(source), offset)) {
        ++source;
    }
    for (std::size_t i = 0; i < grid.headings.size(); ++i) {
        if (fill_from_neighbours(section(i), offset)) {
            source = i;
        } else {
            std::ranges::copy(section(source), section(i).begin());
        }
    }
}

} // namespace

void reshape(CrgGrid& grid, const CrgModifiers& modifiers) {
    scale(grid.heights, modifiers.scale_heights);
    scale(grid.slopes, modifiers.scale_slope.value_or(1));
    scale(grid.bankings, modifiers.scale_banking);
    scale(grid.v, modifiers.scale_width);
    grid.increment *= modifiers.scale_length.value_or(1);
    if (modifiers.scale_curvature) {
        // A heading that wraps from π to −π has not turned by 2π.
        double previous = grid.start_heading;
        for (double& heading : grid.headings) {
            previous = heading - 2 * math::pi * std::round((heading - previous) / (2 * math::pi));
            heading = blend(grid.start_heading, previous, *modifiers.scale_curvature);
        }
        grid.end_heading.reset();
    }
    if (modifiers.scale_length || modifiers.scale_curvature) {
        grid.end_x.reset();
    }
    if (modifiers.scale_length || modifiers.scale_slope) {
        grid.end_z.reset();
    }
    fill_holes(grid, modifiers);
}

// Where the header gives an end, the sum misses it by a little. The reference library removes a growing share
// of what is left of that miss at each step, and so do these two.
std::vector<Vec3> line_nodes(const CrgGrid& grid) {
    std::vector<Vec3> nodes(grid.headings.size());
    for (std::size_t i = 1; i < nodes.size(); ++i) {
        const auto [sin, cos] = math::sin_cos(grid.headings[i]);
        nodes[i] = nodes[i - 1] + grid.increment * Vec3{cos, sin, 0};
    }
    if (grid.end_x && grid.end_y) {
        const Vec3 miss = Vec3{*grid.end_x - grid.start_x, *grid.end_y - grid.start_y, 0} - nodes.back();
        double left = 1;
        for (std::size_t i = 1; i < nodes.size(); ++i) {
            left *= 1 - static_cast<double>(i) / static_cast<double>(nodes.size() - 1);
            nodes[i] += (1 - left) * miss;
        }
    }
    return nodes;
}

std::vector<double> line_heights(const CrgGrid& grid) {
    std::vector<double> heights(grid.headings.size(), grid.start_z.value_or(0));
    for (std::size_t i = 1; i < grid.slopes.size(); ++i) {
        heights[i] = heights[i - 1] + grid.increment * grid.slopes[i];
    }
    if (grid.end_z && !grid.slopes.empty()) {
        const double miss = *grid.end_z - heights.back();
        double left = 1;
        for (std::size_t i = 1; i < heights.size(); ++i) {
            left *= 1 - static_cast<double>(i - 1) / static_cast<double>(heights.size() - 1);
            heights[i] += (1 - left) * miss;
        }
        heights.back() = *grid.end_z;
    }
    return heights;
}

} // namespace driveloop
