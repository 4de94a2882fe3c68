#include "rt_core/scenario/dwell_series.h"

#include "rt_core/scenario/expression.h"
#include "rt_core/world/model.h"

namespace driveloop {
namespace {

constexpr int ramp_count = 6;
constexpr double ramp_rate = 13.5 * degree; // rad/s
constexpr double ramp_end = 0.5 * standard_gravity;
constexpr double reference_acceleration = 0.3 * standard_gravity;
// The standard leaves the regression's window open. This is the customary one.
constexpr double window_low = 0.1 * standard_gravity;
constexpr double window_high = 0.375 * standard_gravity;
constexpr double least_mean_acceleration = 0.15 * standard_gravity; // of a ramp that gets to 0.2 g
constexpr double resolution = 0.1 * degree;
constexpr double least_reference_angle = 6 * degree;
constexpr std::size_t most_runs = std::size_t{2} * 90; // enough for that angle

constexpr double sample_time = 0.005; // s, at most
constexpr double lead_in_time = 1.2;  // s logged at a steady speed
constexpr double coasting_time = 0.3; // s from lifting off to steering
constexpr double logged_time = 6.5;   // s, which leaves the filters a margin at both ends
constexpr double coasting_loss = 0.1; // m/s
constexpr double steady_time = 2;     // s
constexpr double patience = 180;      // s to come up to speed

double rounded(double angle) noexcept {
    return std::round(angle / resolution) * resolution;
}

} // namespace

std::optional<double> dwell_amplitude(double reference_angle, std::size_t index) noexcept {
    const double last = std::clamp(6.5 * reference_angle, 270 * degree, 300 * degree);
    const double amplitude = (1.5 + 0.5 * static_cast<double>(index)) * reference_angle;
    const bool past = index > 0 && amplitude - 0.5 * reference_angle > last - resolution / 10;
    return past ? std::nullopt : std::optional(std::min(amplitude, last));
}

bool DwellResult::passes(const DwellRun& run) const {
    return std::abs(run.metrics.early_ratio) <= early_limit &&
           std::abs(run.metrics.late_ratio) <= late_limit &&
           (!run.displacement_counts || run.metrics.displacement >= displacement_limit);
}

DwellSeries::DwellSeries(const Simulation& simulation, const DwellSettings& settings)
    : model_(&simulation.model()), settings_(settings), feet_(simulation),
      speed_(simulation.table().id("body.speed")), forward_speed_(simulation.table().id("body.vx")),
      yaw_rate_(simulation.table().id("body.yaw_rate")), roll_(simulation.table().id("body.roll")),
      ay_(simulation.table().id("body.ay")), az_(simulation.table().id("body.az")),
      lock_(simulation.table().id("steering.lock")),
      ticks_per_sample_(static_cast<std::size_t>(std::max(sample_time / model_->step + 1e-6, 1.0))),
      samples_per_run_(static_cast<std::size_t>(logged_time / model_->step) / ticks_per_sample_),
      samples_(most_runs * samples_per_run_), runs_(most_runs), reference_angle_(not_known) {
    if (settings_.gross_mass == 0) {
        settings_.gross_mass = model_->vehicle.calibration().mass;
    }
}

/// The body's own acceleration holds no gravity, so only its roll is left to take out.
double DwellSeries::lateral_acceleration(std::span<const double> signals) const noexcept {
    const auto [sin, cos] = math::sin_cos(signals[roll_]);
    return cos * signals[ay_] - sin * signals[az_];
}

double DwellSeries::ramp_direction() const noexcept {
    return ramps_ < ramp_count / 2 ? 1 : -1;
}

void DwellSeries::enter(Phase phase, const Tick& tick) noexcept {
    using Kind = PedalTask::Kind;
    const double rim = tick.signals[model_->driver.steering];
    phase_ = phase;
    entered_ = steady_since_ = tick.time;
    switch (phase) {
    case Phase::stopping:
        feet_.begin({.kind = Kind::decelerate, .pedal = 0.6});
        robot_.begin({.rate = 200 * degree}, rim, tick.time);
        break;
    case Phase::approaching:
        feet_.begin({.kind = Kind::hold_speed, .speed = settings_.speed + coasting_loss});
        robot_.begin({.rate = 40 * degree}, rim, tick.time);
        break;
    case Phase::ramping:
        line_ = {};
        robot_.begin({SteerShape::ramp, ramp_direction() * tick.signals[lock_], ramp_rate}, rim, tick.time);
        break;
    case Phase::leading_in:
        ticks_logged_ = 0;
        break;
    case Phase::swerving: {
        const double amplitude = dwell_amplitude(reference_angle_, in_series_).value_or(0);
        // Where 5 A is past the last run, that run is the one to show the vehicle's response.
        const bool counts = amplitude > 5 * reference_angle_ - resolution / 10 ||
                            !dwell_amplitude(reference_angle_, in_series_ + 1);
        runs_[runs_done_] = {tick.time, direction_ * amplitude, tick.signals[speed_], counts};
        robot_.begin({SteerShape::sine_with_dwell, direction_ * amplitude}, rim, tick.time);
        break;
    }
    default:
        feet_.begin({.kind = Kind::coast});
    }
}

void DwellSeries::approach(const Tick& tick) noexcept {
    const double speed = tick.signals[speed_];
    if (speed > 2 && tick.signals[forward_speed_] < 0.9 * speed) {
        enter(Phase::stopping, tick); // it has spun
        return;
    }
    if (!robot_.done() || std::abs(speed - settings_.speed - coasting_loss) > 0.15 ||
        std::abs(tick.signals[yaw_rate_]) > 0.2 * degree) {
        steady_since_ = tick.time;
    }
    if (tick.time - steady_since_ >= steady_time) {
        enter(ramps_ < ramp_count ? Phase::ramping : Phase::leading_in, tick);
    }
}

void DwellSeries::ramp(const Tick& tick) noexcept {
    const double angle = ramp_direction() * tick.signals[model_->driver.steering];
    const double acceleration = ramp_direction() * lateral_acceleration(tick.signals);
    if (acceleration >= window_low && acceleration <= window_high) {
        line_ = {line_.count + 1, line_.x + angle, line_.y + acceleration, line_.xx + square(angle),
                 line_.xy + angle * acceleration};
    }
    // Roll stability slows a tall vehicle well short of 0.5 g. Its line is drawn through what it did reach.
    const bool slowed = tick.signals[speed_] < settings_.speed - DwellResult::speed_tolerance;
    if (acceleration < ramp_end && !slowed && !robot_.done()) {
        return;
    }
    if (!(line_.y / line_.count >= least_mean_acceleration)) {
        obstacle_ = "the vehicle did not reach 0.2 g at the test's speed in a slowly increasing steer";
        return;
    }
    const double slope =
        (line_.count * line_.xy - line_.x * line_.y) / (line_.count * line_.xx - square(line_.x));
    sum_of_angles_ +=
        rounded((line_.x + (line_.count * reference_acceleration - line_.y) / slope) / line_.count);
    if (++ramps_ == ramp_count) {
        reference_angle_ = rounded(sum_of_angles_ / ramp_count);
        if (!(reference_angle_ >= least_reference_angle)) {
            obstacle_ = "the rim's angle for 0.3 g is under 6 deg, too little for a series";
        }
    }
    enter(Phase::approaching, tick);
}

void DwellSeries::log(const Tick& tick) noexcept {
    const std::size_t sample = ticks_logged_ / ticks_per_sample_;
    if (sample == samples_per_run_) {
        end_run(tick);
        return;
    }
    if (ticks_logged_++ % ticks_per_sample_ == 0) {
        samples_[runs_done_ * samples_per_run_ + sample] = {
            limited(tick.signals[model_->driver.steering], tick.signals[lock_]), tick.signals[yaw_rate_],
            lateral_acceleration(tick.signals)};
    }
    if (phase_ == Phase::leading_in && tick.time - entered_ >= lead_in_time) {
        enter(Phase::coasting, tick);
    } else if (phase_ == Phase::coasting && tick.time - entered_ >= coasting_time) {
        enter(Phase::swerving, tick);
    }
}

void DwellSeries::end_run(const Tick& tick) noexcept {
    ++runs_done_;
    const bool series_over = !dwell_amplitude(reference_angle_, ++in_series_);
    enter(series_over && direction_ < 0 ? Phase::done : Phase::approaching, tick);
    if (series_over) {
        direction_ = -1;
        in_series_ = 0;
    }
}

void DwellSeries::read(Tick& tick) noexcept {
    if (phase_ == Phase::waiting) {
        enter(Phase::approaching, tick);
    }
    feet_.read(tick);
    tick.inputs[model_->driver.steering] = robot_.steer(tick.time);
}

void DwellSeries::write(const Tick& tick) noexcept {
    if (phase_ == Phase::waiting || done() || !obstacle_.empty()) {
        return;
    }
    if (std::abs(tick.signals[roll_]) > 60 * degree) {
        obstacle_ = "the vehicle rolled over";
    } else if (tick.time - entered_ > patience) {
        obstacle_ = "the vehicle did not settle at the test's speed in 3 min";
    } else if (phase_ == Phase::stopping) {
        if (feet_.done()) {
            enter(Phase::approaching, tick);
        }
    } else if (phase_ == Phase::approaching) {
        approach(tick);
    } else if (phase_ == Phase::ramping) {
        ramp(tick);
    } else {
        log(tick);
    }
}

DwellResult DwellSeries::result() const {
    DwellResult result{settings_, reference_angle_, settings_.gross_mass > 3500 ? 1.52 : 1.83};
    for (std::size_t i = 0; i < runs_done_; ++i) {
        DwellRun& run = result.runs.emplace_back(runs_[i]);
        run.metrics = analyse_dwell(std::span(samples_).subspan(i * samples_per_run_, samples_per_run_),
                                    static_cast<double>(ticks_per_sample_) * model_->step,
                                    std::copysign(1.0, run.amplitude));
    }
    return result;
}

} // namespace driveloop
