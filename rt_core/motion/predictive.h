#pragma once

#include "rt_core/motion/active_bounds.h"
#include "rt_core/motion/cue_forecast.h"
#include "rt_core/motion/limiter.h"

#include <cstdint>

namespace driveloop {

/// Factors on the usual costs.
struct PredictiveSettings {
    Pose weights{1, 1, 1, 1, 1, 1}; ///< of the error perceived in each axis
    double centring = 1;            ///< of being away from neutral
    double smoothing = 1;           ///< of accelerating
};

/// A plan holds each axis's acceleration over this many spans of time, each longer than the last.
inline constexpr std::size_t plan_spans = CueForecast::time_count - 1;

struct PredictiveState {
    Pose pose{};
    Pose speed{};
    Pose acceleration{};
    Pose habit{};   ///< the inner ear's, to the error so far
    Pose cue_sum{}; ///< since the last plan
    int steps = 0;
    CueForecast forecast;
    /// Along the last plan: the legs' positions and speeds in turn, less those of their linear model.
    std::array<Legs, 2 * plan_spans> leg_errors{};
    ActiveBounds bounds;
    std::uint64_t capped = 0;
};

/// Model-predictive cueing. A hundred times a second it foresees the cue, and plans the next 4 s of motion
/// that the inner ear would find most like it, within the limits of every axis and leg.
class PredictiveCueing {
public:
    PredictiveCueing(const PredictiveSettings& settings, const Limiter& limiter, double step);

    /// Takes a cue as Washout does, with the ride and the gains that made it.
    Pose update(PredictiveState& state, const Pose& cue, const Ride& ride, const Pose& gains) const noexcept;

private:
    static constexpr std::size_t unknown_count = 6 * plan_spans;
    static constexpr std::size_t known_count = 6 * (3 + plan_spans + 1);
    /// Each axis's and leg's position and speed after each span, and its acceleration in the first two.
    static constexpr std::size_t measure_count = 12 * (2 * plan_spans + 2);

    using Plan = std::array<Pose, plan_spans>;
    using Measures = std::array<double, measure_count>;
    /// What a plan starts from: pose, speed, habit, then the cue expected now and after each span.
    using Knowns = std::array<Pose, known_count / 6>;

    void set_bounds();
    [[nodiscard]] std::vector<double> costs_of(const PredictiveSettings& settings, const Knowns& knowns,
                                               const Plan& plan) const;
    [[nodiscard]] Measures measures_of(Pose pose, Pose speed, const Plan& plan) const noexcept;
    [[nodiscard]] Pose within_axes(Pose pose) const noexcept;
    Knowns look_ahead(PredictiveState& state, const Ride& ride, const Pose& gains) const noexcept;
    void note_leg_errors(PredictiveState& state, const Plan& plan) const noexcept;
    void replan(PredictiveState& state, const Knowns& knowns) const noexcept;

    Geometry geometry_;
    double step_;
    int steps_per_plan_;
    double braking_time_;
    LegSlopes slopes_; ///< at neutral
    Pose moves_{};     ///< 1 for an axis that has travel, and else 0
    Measures units_{}; ///< 1 / the limit of each measure
    Measures low_{};
    Measures high_{};
    std::vector<Plan> free_plans_;   ///< the best plan without bounds, for a unit of each known
    std::vector<Plan> pushed_plans_; ///< its change for a unit of each bound's push
    std::vector<double> coupling_;
};

} // namespace driveloop
