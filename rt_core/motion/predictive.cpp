#include "rt_core/motion/predictive.h"

#include "rt_core/math/ldlt.h"
#include "rt_core/motion/perception.h"

#include <bit>
#include <numeric>

// For small angles, the error that the driver would perceive is linear in the plan u and in the knowns z. Its
// square, summed over the horizon with small charges for stroke and acceleration, is ½ uᵀ H u + uᵀ F z and a
// constant. H and F never change, so the best plan without bounds, −H⁻¹ F z, and its answer to each bound's
// push are worked out at load. A new plan only has to find which bounds hold.
namespace driveloop {
namespace {

constexpr std::array<double, plan_spans> span_times{0.02, 0.04, 0.08, 0.14, 0.22, 0.3, 0.45, 0.65, 0.9, 1.2};
constexpr auto span_ends = [] {
    std::array<double, plan_spans + 1> ends{};
    for (std::size_t k = 0; k < plan_spans; ++k) {
        ends[k + 1] = ends[k] + span_times[k];
    }
    return ends;
}();

constexpr int most_changes = 12; // of the bounds that hold, for one plan
// The shares of each limit that are planned with. The rest is for vibration.
constexpr double travel_share = 0.97;
constexpr double speed_share = 0.95;
constexpr double softness = 1e-5;  // of a bound: the share of its limit given up to a unit push
constexpr double trust_time = 3.5; // s over which the weight of a forecast error falls by e
constexpr double slip_time = 0.05; // s for which what the linear model misses is expected to last
/// The cost, in thresholds, of standing at an end of each axis, and of its greatest acceleration.
constexpr Pose centring_costs{2, 2, 1, 4, 4, 3};
constexpr double acceleration_cost = 0.35;
/// A body rolls and pitches the way that the platform must tilt for the force that is coming. So those rates
/// are aimed at more strongly than they are cued, and straying from them costs more.
constexpr Pose emphases{1, 1, 1, 2.2, 2.6, 1};
constexpr Pose error_costs{1, 1, 1, 1.2, 1.45, 1};

enum Known : std::uint8_t { known_pose, known_speed, known_habit, known_cue };

Pose linear_stimulus(const Pose& pose, const Pose& speed, const Pose& acceleration,
                     const Vec3& head) noexcept {
    const Vec3 force = Vec3{acceleration[0], acceleration[1], acceleration[2]} +
                       cross({acceleration[3], acceleration[4], acceleration[5]}, head) +
                       standard_gravity * Vec3{-pose[pose_axis::pitch], pose[pose_axis::roll], 0};
    return {force.x, force.y, force.z, speed[3], speed[4], speed[5]};
}

void advance(Pose& pose, Pose& speed, const Pose& acceleration, double time) noexcept {
    pose = moved(moved(pose, time, speed), square(time) / 2, acceleration);
    speed = moved(speed, time, acceleration);
}

template <typename Poses>
Poses with_unit(std::size_t place) {
    Poses poses{};
    poses[place / 6][place % 6] = 1;
    return poses;
}

template <typename Plan>
void add_plan(Plan& sum, double share, const Plan& plan) noexcept {
    for (std::size_t k = 0; k < plan_spans; ++k) {
        sum[k] = moved(sum[k], share, plan[k]);
    }
}

double inner(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace

PredictiveCueing::PredictiveCueing(const PredictiveSettings& settings, const Limiter& limiter, double step)
    : geometry_(limiter.geometry()), step_(step),
      steps_per_plan_(std::max(static_cast<int>(std::lround(Forecast::period / step)), 1)),
      braking_time_(1.1 * limiter.braking_time() + step), slopes_(geometry_.slopes_at({})) {
    set_bounds();
    std::vector<std::vector<double>> costs;
    std::vector<Measures> measures;
    std::vector<double> hessian(unknown_count * unknown_count);
    for (std::size_t i = 0; i < unknown_count; ++i) {
        costs.push_back(costs_of(settings, {}, with_unit<Plan>(i)));
        measures.push_back(measures_of({}, {}, with_unit<Plan>(i)));
        for (std::size_t j = 0; j <= i; ++j) {
            hessian[i * unknown_count + j] = inner(costs[i], costs[j]);
        }
        hessian[i * unknown_count + i] += 1 - moves_[i % 6];
    }
    factor_ldlt(hessian.data(), unknown_count);
    const auto against = [&](const auto& slope_of) {
        std::array<double, unknown_count> slopes{};
        for (std::size_t i = 0; i < unknown_count; ++i) {
            slopes[i] = -moves_[i % 6] * slope_of(i);
        }
        solve_ldlt(hessian.data(), slopes.data(), unknown_count);
        return std::bit_cast<Plan>(slopes);
    };
    for (std::size_t known = 0; known < known_count; ++known) {
        const std::vector<double> cost = costs_of(settings, with_unit<Knowns>(known), {});
        free_plans_.push_back(against([&](std::size_t i) { return inner(costs[i], cost); }));
    }
    for (std::size_t m = 0; m < measure_count; ++m) {
        pushed_plans_.push_back(against([&](std::size_t i) { return measures[i][m]; }));
        for (const double change : measures_of({}, {}, pushed_plans_.back())) {
            coupling_.push_back(-change);
        }
        coupling_[m * measure_count + m] += softness;
    }
}

// The measures come in twelves, axes before legs: positions and speeds in turn, then the accelerations.
void PredictiveCueing::set_bounds() {
    const GeometrySettings& settings = geometry_.settings();
    for (std::size_t m = 0; m < measure_count; ++m) {
        const std::size_t i = m % 6;
        const bool is_leg = m % 12 >= 6;
        const AxisLimits limits = !is_leg                    ? settings.axes[i]
                                  : i < settings.legs.size() ? settings.legs[i].limits
                                                             : AxisLimits{};
        if (limits.high == limits.low) {
            continue;
        }
        moves_[i] = is_leg ? moves_[i] : 1;
        high_[m] = speed_share;
        low_[m] = -speed_share;
        if (m >= 24 * plan_spans) {
            units_[m] = 1 / limits.acceleration;
        } else if (m % 24 >= 12) {
            units_[m] = 1 / limits.speed;
        } else {
            const double neutral = is_leg ? geometry_.neutral_legs()[i] : 0;
            units_[m] = 2 / (limits.high - limits.low);
            high_[m] = travel_share * units_[m] * (limits.high - neutral);
            low_[m] = travel_share * units_[m] * (limits.low - neutral);
        }
    }
}

/// Terms whose squares add up to the cost.
std::vector<double> PredictiveCueing::costs_of(const PredictiveSettings& settings, const Knowns& knowns,
                                               const Plan& plan) const {
    constexpr int parts = 4; // of a span, each judged at its middle
    Pose pose = knowns[known_pose];
    Pose speed = knowns[known_speed];
    Pose habit = knowns[known_habit];
    std::vector<double> costs;
    for (std::size_t k = 0; k < plan_spans; ++k) {
        Pose acceleration{};
        std::ranges::transform(plan[k], moves_, acceleration.begin(), std::multiplies());
        const double time = span_times[k] / parts;
        const double root = std::sqrt(time);
        for (int part = 0; part < parts; ++part) {
            const double share = (part + 0.5) / parts;
            const double trust = math::exp(-(span_ends[k] + share * span_times[k]) / (2 * trust_time));
            advance(pose, speed, acceleration, time / 2);
            const Pose given = linear_stimulus(pose, speed, acceleration, geometry_.settings().head);
            for (std::size_t a = 0; a < pose.size(); ++a) {
                const double error =
                    blend(knowns[known_cue + k][a], knowns[known_cue + k + 1][a], share) - given[a];
                const double getting_used = time / inner_ear::habit_times[a] * (error - habit[a]);
                const double felt = error - inner_ear::habit_shares[a] * (habit[a] + getting_used / 2);
                habit[a] += getting_used;
                costs.push_back(root * trust * settings.weights[a] * error_costs[a] * felt /
                                perception_thresholds[a]);
                costs.push_back(root * settings.centring * centring_costs[a] * units_[a] * pose[a]);
                costs.push_back(root * settings.smoothing * acceleration_cost * units_[24 * plan_spans + a] *
                                acceleration[a]);
            }
            advance(pose, speed, acceleration, time / 2);
        }
    }
    // A plan must not end on its way out of the travel.
    for (std::size_t a = 0; a < pose.size(); ++a) {
        costs.push_back(units_[12 + a] * speed[a]);
    }
    return costs;
}

PredictiveCueing::Measures PredictiveCueing::measures_of(Pose pose, Pose speed,
                                                         const Plan& plan) const noexcept {
    Measures measures{};
    std::size_t m = 0;
    const auto add = [&](const Pose& axes) {
        for (std::size_t i = 0; i < axes.size(); ++i) {
            measures[m + i] = units_[m + i] * axes[i];
            measures[m + 6 + i] = units_[m + 6 + i] * dot(slopes_[i], axes);
        }
        m += 12;
    };
    for (std::size_t k = 0; k < plan_spans; ++k) {
        advance(pose, speed, plan[k], span_times[k]);
        add(moved(pose, braking_time_, speed)); // where the limiter could stop it
        add(speed);
    }
    add(plan[0]);
    add(plan[1]);
    return measures;
}

PredictiveCueing::Knowns PredictiveCueing::look_ahead(PredictiveState& state, const Ride& ride,
                                                      const Pose& gains) const noexcept {
    const Vec3& head = geometry_.settings().head;
    const Pose slip = moved(stimulus_on_platform(state.pose, state.speed, state.acceleration, head), -1,
                            linear_stimulus(state.pose, state.speed, state.acceleration, head));
    Knowns knowns{state.pose, state.speed, state.habit};
    const auto expected =
        state.forecast.foresee(scaled(1.0 / steps_per_plan_, state.cue_sum), ride, gains, span_ends);
    for (std::size_t k = 0; k < expected.size(); ++k) {
        knowns[known_cue + k] = moved(expected[k], -1 / (1 + square(span_ends[k] / slip_time)), slip);
    }
    return knowns;
}

void PredictiveCueing::note_leg_errors(PredictiveState& state, const Plan& plan) const noexcept {
    const auto note = [](double& error, double found) {
        // Taken in by degrees, since the next plan answers it. A crank may be out of reach.
        error = std::isfinite(found) ? blend(error, found, 0.2) : error;
    };
    Pose pose = state.pose;
    Pose speed = state.speed;
    for (std::size_t k = 0; k < plan_spans; ++k) {
        advance(pose, speed, plan[k], span_times[k]);
        const Pose stop = within_axes(moved(pose, braking_time_, speed));
        const Legs legs = moved(geometry_.legs_at(stop), -1, geometry_.neutral_legs());
        const LegSlopes slopes = geometry_.slopes_at(within_axes(pose));
        for (std::size_t i = 0; i < most_legs; ++i) {
            note(state.leg_errors[2 * k][i], legs[i] - dot(slopes_[i], stop));
            // Only so far that the answer to it cannot overshoot.
            const double linear = dot(slopes_[i], speed);
            note(state.leg_errors[2 * k + 1][i],
                 limited(dot(slopes[i], speed) - linear, 0.5 / std::max(units_[18 + i], 1e-9)));
        }
    }
}

void PredictiveCueing::replan(PredictiveState& state, const Knowns& knowns) const noexcept {
    Plan plan{};
    for (std::size_t known = 0; known < known_count; ++known) {
        add_plan(plan, knowns[known / 6][known % 6], free_plans_[known]);
    }

    Measures unbounded = measures_of(state.pose, state.speed, plan);
    for (std::size_t k = 0; k < state.leg_errors.size(); ++k) {
        for (std::size_t i = 0; i < most_legs; ++i) {
            unbounded[12 * k + 6 + i] += units_[12 * k + 6 + i] * state.leg_errors[k][i];
        }
    }
    Measures room{};
    if (!state.bounds.solve({coupling_, unbounded, low_, high_}, most_changes, room)) {
        ++state.capped;
    }
    for (const ActiveBounds::Bound& bound : state.bounds.held()) {
        add_plan(plan, bound.push, pushed_plans_[bound.measure]);
    }
    note_leg_errors(state, plan);
    for (std::size_t a = 0; a < state.pose.size(); ++a) {
        state.acceleration[a] = moves_[a] * limited(plan[0][a], geometry_.settings().axes[a].acceleration);
    }
}

Pose PredictiveCueing::within_axes(Pose pose) const noexcept {
    for (std::size_t a = 0; a < pose.size(); ++a) {
        pose[a] = std::clamp(pose[a], geometry_.settings().axes[a].low, geometry_.settings().axes[a].high);
    }
    return pose;
}

Pose PredictiveCueing::update(PredictiveState& state, const Pose& cue, const Ride& ride,
                              const Pose& gains) const noexcept {
    Pose aim{};
    std::ranges::transform(cue, emphases, aim.begin(), std::multiplies());
    state.cue_sum = moved(state.cue_sum, 1, aim);
    if (++state.steps == steps_per_plan_) {
        replan(state, look_ahead(state, ride, gains));
        state.steps = 0;
        state.cue_sum = {};
    }
    advance(state.pose, state.speed, state.acceleration, step_);
    state.pose = within_axes(state.pose);
    const Pose given =
        linear_stimulus(state.pose, state.speed, state.acceleration, geometry_.settings().head);
    for (std::size_t a = 0; a < cue.size(); ++a) {
        state.speed[a] = limited(state.speed[a], geometry_.settings().axes[a].speed);
        state.habit[a] += step_ / inner_ear::habit_times[a] * (aim[a] - given[a] - state.habit[a]);
    }
    return state.pose;
}

} // namespace driveloop
