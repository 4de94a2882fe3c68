#include "rt_core/control/route.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double gathering = 1;         // m/s²
constexpr double slowing = 0.8;         // m/s²
constexpr double reaction_time = 0.3;   // s
constexpr double arrival_margin = 0.5;  // m short of a stop that counts as there
constexpr double standing_speed = 0.02; // m/s

double speed_before(double speed, double room) noexcept {
    return std::sqrt(square(speed) + 2 * slowing * std::max(room, 0.0));
}

} // namespace

Route::Route(SpeedTrace trace) : trace_(std::move(trace)), cruise_(trace_.speed), entry_(trace_.speed) {
    const double fastest = std::ranges::max(trace_.speed);
    for (std::size_t row = entry_.size(); row-- > 0;) {
        const bool last = row + 1 == entry_.size();
        if (cruise_[row] == 0) {
            cruise_[row] = last ? fastest : cruise_[row + 1]; // a stop gives way to the next target
        }
        if (stops_at(row)) {
            entry_[row] = 0;
        } else if (!last) {
            const double room = trace_.distance[row + 1] - trace_.distance[row];
            entry_[row] = std::min(entry_[row], speed_before(entry_[row + 1], room));
        }
    }
}

CycleDemand Route::advance(double distance, double speed, double step) noexcept {
    while (!finished() && !stops_at(next_) && distance >= trace_.distance[next_]) {
        ++next_;
    }
    const std::size_t row = std::max<std::size_t>(next_, 1) - 1;
    const double grade = trace_.grade.empty() ? 0 : trace_.grade[row];
    if (finished()) {
        return {entry_.back(), 0, grade, entry_.back() == 0};
    }
    const double room = trace_.distance[next_] - distance;
    if (stops_at(next_) && room < arrival_margin) {
        wanted_ = 0;
        stood_ += std::abs(speed) < standing_speed ? step : 0;
        if (stood_ > trace_.stop[next_]) {
            stood_ = 0;
            ++next_;
        }
        return {0, -slowing, grade, true};
    }
    const double limit = std::min(cruise_[row], speed_before(entry_[next_], room - reaction_time * speed));
    const double before = step > 0 ? wanted_ : speed;
    wanted_ = std::min(limit, before + gathering * step);
    return {wanted_, step > 0 ? std::max((wanted_ - before) / step, -slowing) : 0, grade};
}

} // namespace driveloop
