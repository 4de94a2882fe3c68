#include "rt_core/motion/limiter.h"

#include "rt_core/motion/active_bounds.h"
#include "rt_core/motion/workspace.h"

// The platform can always stop in one way: along a straight line, losing the share h / (τ + h) of its speed v
// in each step h, so that it comes to rest τ v further on. Take any axis or leg, at c and moving at r, whose
// path along that line bends by at most K = |vᵀ c″ v|. That stop keeps it within its limits V and A if
//     low ≤ c + τ r ± K τ (τ + h) / 2 ≤ high,    |r| ≤ V,    K (τ + h) ≤ V    and    V / τ + K ≤ A.
// A step is taken only if the state after it meets these for all twelve. If no such step is found, the stop
// that the last one vouched for goes on. So the limits do not depend on how well a step is sought.
namespace driveloop {
namespace {

constexpr double axis_braking_share = 0.9; // of the acceleration limit
constexpr double leg_braking_share = 0.6;  // the rest is left for the bend
constexpr double catching_up_share = 0.4;
constexpr double catching_up_speed = 0.9; // of the speed limit
constexpr double aim_share = 0.98;
constexpr double path_speed_share = 0.25;
constexpr double path_acceleration_share = 0.03;
constexpr double standstill = 1e-10; // m or rad, and per second

bool is_tiny(const Pose& pose) noexcept {
    return dot(pose, pose) < square(standstill);
}

/// No step can be faster than full acceleration from one end of the travel makes it.
double reachable_speed(const AxisLimits& limits) {
    return std::min(limits.speed, std::sqrt(limits.acceleration * (limits.high - limits.low)));
}

/// The greatest share of `way`, up to 1, that leaves `from` + share × `way` within ±`limit`.
double share_within(double from, double way, double limit) noexcept {
    const double room = std::max(limit - (way > 0 ? from : -from), 0.0);
    return std::abs(way) > room ? room / std::abs(way) : 1;
}

} // namespace

Limiter::Limiter(const GeometrySettings& geometry, double step)
    : geometry_(geometry), step_(step), per_step_(1 / step), neutral_slopes_(geometry_.slopes_at({})) {
    bound_bends();
    set_envelopes();
    path_limits_ = limits_along({}, geometry.settled);
}

// With s the axes' speed limits, |vᵀ c″ v| ≤ Σₐ vₐ² Σ_b |c″ₐ_b| s_b / sₐ. That sum is taken at its greatest
// round the edge of the travel, and half as much again is allowed for the poses between those tried.
void Limiter::bound_bends() {
    constexpr double nudge = 1e-6;
    constexpr double allowance = 1.5;
    Pose speeds{};
    std::ranges::transform(geometry_.settings().axes, speeds.begin(), reachable_speed);
    for (const Pose& pose : edge_of_travel(geometry_, 48)) {
        const LegSlopes slopes = geometry_.slopes_at(pose);
        for (std::size_t a = 0; a < pose.size(); ++a) {
            Pose beside = pose;
            beside[a] -= std::copysign(nudge, pose[a]);
            const LegSlopes others = geometry_.slopes_at(beside);
            for (std::size_t i = 0; i < geometry_.leg_count() && speeds[a] > 0; ++i) {
                double sum = 0;
                for (std::size_t b = 0; b < pose.size(); ++b) {
                    sum += std::abs(others[i][b] - slopes[i][b]) * speeds[b];
                }
                bends_[a][i] = std::max(bends_[a][i], allowance * sum / (nudge * speeds[a]));
            }
        }
    }
}

void Limiter::set_envelopes() {
    const GeometrySettings& settings = geometry_.settings();
    const auto set = [&](Bounds& bounds, std::size_t i, const AxisLimits& limits, double braking_share) {
        const double speed = reachable_speed(limits);
        braking_time_ = std::max({braking_time_, step_, speed / (braking_share * limits.acceleration)});
        bounds.low[i] = limits.low;
        bounds.high[i] = limits.high;
        bounds.speed[i] = speed > 0 ? speed : 1;
        bounds.change[i] = limits.acceleration * step_;
    };
    for (std::size_t i = 0; i < most_legs; ++i) {
        const AxisLimits absent{-1, 1, standstill, 1};
        set(limits_.axes, i, settings.axes[i], axis_braking_share);
        set(limits_.legs, i, i < settings.legs.size() ? settings.legs[i].limits : absent, leg_braking_share);
        agility_[i] = square(reachable_speed(settings.axes[i]));
    }
    for (std::size_t i = 0; i < most_legs; ++i) {
        Bounds& legs = limits_.legs;
        legs.bend[i] = std::min(legs.speed[i] / (braking_time_ + step_),
                                0.9 * (legs.change[i] * per_step_ - legs.speed[i] / braking_time_));
    }
    limits_.axes.ahead = limits_.legs.ahead = braking_time_;

    aim_ = limits_;
    for (Bounds* bounds : {&aim_.axes, &aim_.legs}) {
        bounds->speed = scaled(aim_share, bounds->speed);
        bounds->change = scaled(aim_share, bounds->change);
        bounds->bend = scaled(0.9, bounds->bend);
        bounds->ahead *= 1.1;
    }
    const Pose strokes = moved(aim_.legs.high, -1, aim_.legs.low);
    aim_.legs.low = moved(aim_.legs.low, 5e-4, strokes);
    aim_.legs.high = moved(aim_.legs.high, -5e-4, strokes);
}

/// Gentle limits for a share of `way`, from 0 to 1.
AxisLimits Limiter::limits_along(const Pose& from, const Pose& way) const noexcept {
    constexpr int strides = 8;
    AxisLimits limits{0, 1, 1, 1};
    const auto keep_to = [&](const Bounds& bounds, std::size_t i, double slope, double bend) {
        const double acceleration = path_acceleration_share * bounds.change[i] * per_step_;
        limits.speed = std::min({limits.speed, path_speed_share * bounds.speed[i] / std::abs(slope),
                                 std::sqrt(acceleration / std::abs(bend))});
        limits.acceleration = std::min(limits.acceleration, acceleration / std::abs(slope));
    };
    LegSlopes before = geometry_.slopes_at(from);
    for (int n = 1; n <= strides; ++n) {
        const LegSlopes slopes = geometry_.slopes_at(moved(from, static_cast<double>(n) / strides, way));
        for (std::size_t i = 0; i < most_legs; ++i) {
            const double slope = dot(slopes[i], way);
            keep_to(limits_.axes, i, way[i], 0);
            keep_to(limits_.legs, i, slope, strides * (slope - dot(before[i], way)));
        }
        before = slopes;
    }
    return limits;
}

LimiterState Limiter::at_rest(const Pose& pose) const noexcept {
    const Pose& settled = geometry_.settings().settled;
    LimiterState state{.pose = pose, .legs = geometry_.legs_at(pose), .target = pose};
    if (!std::isfinite(dot(pose, pose) + dot(state.legs, state.legs))) {
        return pose == settled ? state : at_rest(settled);
    }
    if (!geometry_.within_travel(pose)) {
        const double depth = is_tiny(settled) ? 0 : clamp01(dot(pose, settled) / dot(settled, settled));
        state.on_path = true;
        state.depth = {depth, 0, depth};
        state.offset = moved(pose, -depth, settled);
        state.stray = state.offset == Pose{} ? AxisState{} : AxisState{1, 0, 1};
    }
    return state;
}

Legs Limiter::bends_at(const Pose& speed) const noexcept {
    Legs bends{};
    for (std::size_t a = 0; a < speed.size(); ++a) {
        bends = moved(bends, square(speed[a]), bends_[a]);
    }
    return bends;
}

/// Moves as the target does, and closes any gap to it along a straight line, slowing down in time.
Pose Limiter::wanted_pose(const LimiterState& state, const Pose& target) const noexcept {
    if (state.pose == state.target) {
        return target;
    }
    const Pose gap = moved(state.target, -1, state.pose);
    // In steps: the gap over the change of speed that a step allows, and over the speed limit.
    double size = 0;
    double length = 0;
    for (std::size_t i = 0; i < most_legs; ++i) {
        const double axis = per_step_ * std::abs(gap[i]);
        const double leg = per_step_ * std::abs(dot(neutral_slopes_[i], gap));
        size = std::max({size, axis / limits_.axes.change[i], leg / limits_.legs.change[i]});
        length = std::max({length, axis / aim_.axes.speed[i], leg / aim_.legs.speed[i]});
    }
    if (size <= catching_up_share && length <= catching_up_speed) {
        return target;
    }
    const double closing =
        std::sqrt(square(catching_up_share / 2) + 2 * catching_up_share * size) - catching_up_share / 2;
    return moved(target, std::min({closing / size, catching_up_speed / length, 1.0}) - 1, gap);
}

bool Limiter::try_step(LimiterState& state, const Pose& pose, const Envelope& envelope) const noexcept {
    const auto excess = [&](const Bounds& bounds, const Pose& place, const Pose& speed, const Pose& before,
                            const Legs& bends) {
        const double sweep = bounds.ahead * (bounds.ahead + step_) / 2;
        Pose most{};
        for (std::size_t i = 0; i < most.size(); ++i) {
            const double stop = place[i] + bounds.ahead * speed[i];
            const double too_far = std::max(stop - bounds.high[i], bounds.low[i] - stop) + sweep * bends[i];
            const double too_fast = std::max(std::abs(speed[i]) - bounds.speed[i], bends[i] - bounds.bend[i]);
            const double too_hard = std::max(too_fast, std::abs(speed[i] - before[i]) - bounds.change[i]);
            most[i] = std::max(too_far, too_hard);
            most[i] += std::abs(most[i]); // 0 within the bounds; a NaN stays one
        }
        return dot(most, {1, 1, 1, 1, 1, 1});
    };
    const Pose speed = scaled(per_step_, moved(pose, -1, state.pose));
    if (excess(envelope.axes, pose, speed, state.speed, {}) != 0) {
        return false;
    }
    const Legs legs = geometry_.legs_at(pose);
    const Legs leg_speeds = scaled(per_step_, moved(legs, -1, state.legs));
    if (excess(envelope.legs, legs, leg_speeds, state.leg_speeds, bends_at(speed)) != 0) {
        return false;
    }
    state.pose = pose;
    state.speed = speed;
    state.legs = legs;
    state.leg_speeds = leg_speeds;
    return true;
}

/// The speed nearest to `speed` that keeps to the speed limits and can stop in time. At an end of the travel
/// that lets the platform slide along it.
Pose Limiter::nearest_allowed(const LimiterState& state, const LegSlopes& slopes, const Pose& braking,
                              Pose speed) const noexcept {
    constexpr std::size_t count = 2 * most_legs;
    const auto within_bends = [&](const Pose& wanted) {
        const Legs bends = bends_at(wanted);
        double most = 1;
        for (std::size_t i = 0; i < most_legs; ++i) {
            most = std::max(most, bends[i] / aim_.legs.bend[i]);
        }
        return scaled(1 / std::sqrt(most), wanted);
    };
    Pose soon{};
    for (std::size_t a = 0; a < speed.size(); ++a) {
        speed[a] = limited(speed[a], aim_.axes.speed[a]);
        soon[a] = std::max(std::abs(state.speed[a]),
                           std::abs(move_towards(state.speed[a], speed[a], aim_.axes.change[a])));
    }
    speed = within_bends(speed);
    const Legs bends = bends_at(soon);

    // Each measure is the speed of an axis or a leg, as a share of its limit.
    std::array<Pose, count> rows{};
    std::array<double, count> unbounded{};
    std::array<double, count> low{};
    std::array<double, count> high{};
    const double ahead = aim_.legs.ahead + step_;
    const auto bound = [&](std::size_t row, const Bounds& bounds, double place, double margin, double drift) {
        const std::size_t i = row % most_legs;
        const double unit = 1 / bounds.speed[i];
        rows[row] = scaled(unit, rows[row]);
        unbounded[row] = dot(rows[row], speed);
        const double surely = dot(rows[row], braking);
        low[row] =
            std::min(std::max(unit * (bounds.low[i] + margin - place) / ahead, -1.0) - unit * drift, surely);
        high[row] =
            std::max(std::min(unit * (bounds.high[i] - margin - place) / ahead, 1.0) - unit * drift, surely);
    };
    for (std::size_t i = 0; i < most_legs; ++i) {
        rows[i][i] = 1;
        rows[most_legs + i] = slopes[i];
        bound(i, aim_.axes, state.pose[i], 0, 0);
        bound(most_legs + i, aim_.legs, state.legs[i], bends[i] * aim_.legs.ahead * ahead / 2,
              dot(slopes[i], state.speed) - state.leg_speeds[i]);
    }
    bool within = true;
    for (std::size_t i = 0; i < count; ++i) {
        within = within && unbounded[i] >= low[i] && unbounded[i] <= high[i];
    }
    if (within) {
        return speed;
    }
    std::array<Pose, count> ways{};
    std::array<double, count * count> coupling{};
    for (std::size_t i = 0; i < count; ++i) {
        std::ranges::transform(rows[i], agility_, ways[i].begin(), std::multiplies());
        for (std::size_t j = 0; j <= i; ++j) {
            coupling[i * count + j] = coupling[j * count + i] = dot(ways[i], rows[j]);
        }
        coupling[i * count + i] += 1e-9;
    }
    ActiveBounds active;
    std::array<double, count> measures{};
    active.solve({coupling, unbounded, low, high}, 2 * count, measures);
    for (const ActiveBounds::Bound& held : active.held()) {
        speed = moved(speed, -held.push, ways[held.measure]);
    }
    return within_bends(speed);
}

/// Starts from the speed of braking, which is allowed, and goes as far towards the best speed as the
/// acceleration limits let it.
void Limiter::step_within_limits(LimiterState& state, const Pose& wanted) const noexcept {
    constexpr int most_tries = 4;
    const LegSlopes slopes = geometry_.slopes_at(state.pose);
    const Pose braking = scaled(braking_time_ / (braking_time_ + step_), state.speed);
    const Pose best =
        nearest_allowed(state, slopes, braking, scaled(per_step_, moved(wanted, -1, state.pose)));
    const Pose way = moved(best, -1, braking);
    double share = 1;
    for (std::size_t i = 0; i < most_legs; ++i) {
        // A leg's speed over a step differs from that at its start by as much as it did in the last.
        const double leg_change =
            dot(slopes[i], braking) + dot(slopes[i], state.speed) - 2 * state.leg_speeds[i];
        share = std::min({share, share_within(braking[i] - state.speed[i], way[i], aim_.axes.change[i]),
                          share_within(leg_change, dot(slopes[i], way), aim_.legs.change[i])});
    }
    for (int n = 0; n < most_tries; ++n) {
        Pose pose = moved(state.pose, step_, moved(braking, share, way));
        for (std::size_t a = 0; a < pose.size(); ++a) {
            pose[a] = std::clamp(pose[a], limits_.axes.low[a], limits_.axes.high[a]);
        }
        if (try_step(state, pose, limits_)) {
            return;
        }
        share /= 2;
    }
    brake(state);
}

void Limiter::take_step(LimiterState& state, const Pose& pose) const noexcept {
    const Legs legs = geometry_.legs_at(pose);
    state.speed = scaled(per_step_, moved(pose, -1, state.pose));
    state.leg_speeds = scaled(per_step_, moved(legs, -1, state.legs));
    state.pose = pose;
    state.legs = legs;
}

void Limiter::brake(LimiterState& state) const noexcept {
    const double kept = is_tiny(state.speed) ? 0 : braking_time_ / (braking_time_ + step_);
    take_step(state, moved(state.pose, kept * step_, state.speed));
}

/// Without a `depth` to go to, it stops where it is.
void Limiter::follow_path(LimiterState& state, std::optional<double> depth) const noexcept {
    const auto move = [&](AxisState& axis, double target, const AxisLimits& limits) {
        if (depth) {
            axis.target = target; // it has always stood there, so it has no speed to match
            follow_within_limits(axis, target, limits, step_);
        } else {
            axis.speed = move_towards(axis.speed, 0, limits.acceleration * step_);
            axis.position = clamp01(axis.position + step_ * axis.speed);
        }
    };
    move(state.depth, depth.value_or(0), path_limits_);
    const Pose on_path = scaled(state.depth.position, geometry_.settings().settled);
    if (state.stray.position != 0 || state.stray.speed != 0) {
        move(state.stray, 0, limits_along(on_path, state.offset));
    }
    take_step(state, moved(on_path, state.stray.position, state.offset));
    state.target = state.pose;
    state.limited = false;
}

void Limiter::follow(LimiterState& state, const Pose& target) const noexcept {
    if (!std::isfinite(dot(target, target))) {
        hold(state);
        return;
    }
    if (state.on_path) {
        follow_path(state, 0);
        state.on_path = !is_at_neutral(state);
        return;
    }
    Pose within{};
    for (std::size_t a = 0; a < within.size(); ++a) {
        within[a] = std::min(std::max(target[a], limits_.axes.low[a]), limits_.axes.high[a]);
    }
    const Pose wanted = wanted_pose(state, within);
    state.target = within;
    state.limited = !try_step(state, wanted, aim_);
    if (state.limited) {
        // An end of an axis's travel is neared ever more slowly, and so would never quite be reached.
        if (is_tiny(moved(within, -1, state.pose)) && is_tiny(state.speed) &&
            geometry_.within_travel(within)) {
            state = at_rest(within);
        } else {
            step_within_limits(state, wanted);
        }
    }
    state.limited = state.limited || within != target;
}

void Limiter::hold(LimiterState& state) const noexcept {
    if (state.on_path) {
        follow_path(state, std::nullopt);
        return;
    }
    brake(state);
    state.target = state.pose;
    state.limited = false;
}

void Limiter::park(LimiterState& state) const noexcept {
    if (!state.on_path && !is_at_neutral(state)) {
        follow(state, {});
        return;
    }
    state.on_path = true;
    follow_path(state, 1);
}

} // namespace driveloop
