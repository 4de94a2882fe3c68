#include "tools/commissioning/exercised_axis.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

std::size_t find_axis(const std::string& name, const GeometrySettings& rig) {
    std::vector<std::string> known;
    for (std::size_t i = 0; i < pose_names.size(); ++i) {
        if (rig.axes[i].high > rig.axes[i].low) {
            if (lower_case(name) == pose_names[i]) {
                return i;
            }
            known.emplace_back(pose_names[i]);
        }
    }
    throw BadInput({"axis"}, "this rig does not move in " + in_quotes(name),
                   "Choose one of: " + joined(known) + ".");
}

} // namespace

ExercisedAxis::ExercisedAxis(const std::string& name, const GeometrySettings& rig)
    : index_(find_axis(name, rig)), limits_(rig.axes[index_]) {
    const Geometry geometry(rig);
    for (double* end : {&limits_.low, &limits_.high}) {
        for (int tries = 0; tries < 1000 && !geometry.within_travel(pose_at(*end)); ++tries) {
            *end *= 0.995;
        }
    }
    const LegSlopes slopes = geometry.slopes_at({});
    for (std::size_t leg = 0; leg < rig.legs.size(); ++leg) {
        const double slope = std::abs(slopes[leg][index_]);
        limits_.speed = std::min(limits_.speed, rig.legs[leg].limits.speed / slope);
        limits_.acceleration = std::min(limits_.acceleration, rig.legs[leg].limits.acceleration / slope);
    }
}

Pose ExercisedAxis::pose_at(double position) const noexcept {
    Pose pose{};
    pose[index_] = position;
    return pose;
}

double ExercisedAxis::read(const std::string& text, const Origin& origin) const {
    const double position = parse_quantity(text, index_ < 3 ? Quantity::length : Quantity::angle, origin);
    if (!std::isfinite(position) || position < limits_.low || position > limits_.high) {
        throw BadInput(origin, fmt::format("{} is beyond the travel in {}", show(position), name()),
                       fmt::format("Give {} to {}, with the unit.", show(limits_.low), show(limits_.high)));
    }
    return position;
}

double ExercisedAxis::size(const std::string& text, double usual_share) const {
    const double size =
        text.empty() ? usual_share * std::min(limits_.high, -limits_.low) : read(text, {"--size"});
    if (std::abs(size) < 1e-4) {
        throw BadInput(
            {"--size"}, "so small a motion cannot be measured",
            fmt::format("Give a size such as \"{}\".", show((limits_.high + limits_.low) / 4 + 0.01)));
    }
    return size;
}

std::string ExercisedAxis::show(double position) const {
    return fmt::format("{:.1f} {}", std::round(10 * in_unit(position)) / 10 + 0.0, unit());
}

const char* ExercisedAxis::sense(double position) const {
    constexpr std::array plus{"forward", "left", "up", "right side down", "nose down", "nose left"};
    constexpr std::array minus{"back", "right", "down", "left side down", "nose up", "nose right"};
    return position == 0 ? "neutral" : (position > 0 ? plus : minus).at(index_);
}

} // namespace driveloop
