#include "rt_core/motion/vibration.h"

namespace driveloop {
namespace {

constexpr double turn = 2 * math::pi;
constexpr double full_speed = 100 / 3.6; // m/s
constexpr double lowest_frequency = 3;   // Hz: the engine's would take real stroke below this
constexpr double thump_time = 0.25;      // s
constexpr double settling_frequency = 8; // rad/s
/// Of the road's frequency. No two have a common period, so their sum does not repeat.
constexpr std::array road_tones{0.618, 0.787, 1.0, 1.272, 1.618};

/// A seat that cannot make the translation rocks instead.
Pose way_of(const GeometrySettings& geometry, std::size_t translation, std::size_t rotation) {
    Pose way{};
    if (geometry.axes[translation].high > geometry.axes[translation].low) {
        way[translation] = 1;
    } else {
        way[rotation] = 1 / std::max(norm(geometry.head), 0.5);
    }
    return way;
}

double advanced_sine(double& phase, double advance) noexcept {
    phase += advance;
    phase -= phase > turn ? turn : 0;
    return math::sin_cos(phase).sin;
}

} // namespace

Vibration::Vibration(const VibrationSettings& settings, const GeometrySettings& geometry, double step)
    : settings_(settings), step_(step), highest_(turn * std::min(settings.highest_frequency, 0.25 / step)),
      road_way_(way_of(geometry, pose_axis::heave, pose_axis::pitch)),
      engine_way_(way_of(geometry, pose_axis::heave, pose_axis::roll)),
      shift_way_(way_of(geometry, pose_axis::surge, pose_axis::pitch)) {}

double Vibration::road(VibrationState& state, double speed) const noexcept {
    state.road_level.follow(std::min(std::abs(speed) / full_speed, 1.0), settling_frequency, step_);
    double sum = 0;
    for (std::size_t i = 0; i < road_tones.size(); ++i) {
        const double frequency = turn * settings_.road_frequency * road_tones[i];
        sum += advanced_sine(state.road_phases[i], step_ * frequency) / square(frequency);
    }
    return settings_.road * state.road_level.value * std::sqrt(2.0 / road_tones.size()) * sum;
}

double Vibration::engine(VibrationState& state, double engine_speed) const noexcept {
    const double wanted = settings_.engine_order * std::abs(engine_speed);
    const double lowest = turn * lowest_frequency;
    const double level = smooth_step(2 * (wanted / lowest - 1)) * smooth_step(4 * (1 - wanted / highest_));
    state.engine_level.follow(level, settling_frequency, step_);
    state.engine_frequency.follow(std::max(std::min(wanted, highest_) - lowest, 0.0), settling_frequency,
                                  step_);
    const double frequency = lowest + state.engine_frequency.value;
    return settings_.engine * state.engine_level.value / square(frequency) *
           advanced_sine(state.engine_phase, step_ * frequency);
}

// d sin⁴(π t / T) starts and ends without speed or acceleration, and peaks at 4 π² d / T².
double Vibration::shift(VibrationState& state, int gear) const noexcept {
    if (state.shift_phase == 0 && gear == state.gear) {
        return 0;
    }
    state.gear = gear;
    state.shift_phase += step_ * math::pi / thump_time;
    state.shift_phase = state.shift_phase < math::pi ? state.shift_phase : 0;
    return settings_.shift * square(thump_time / turn) * square(square(math::sin_cos(state.shift_phase).sin));
}

Pose Vibration::update(VibrationState& state, const Ride& ride) const noexcept {
    const Pose pose =
        moved(scaled(road(state, ride.speed), road_way_), engine(state, ride.engine_speed), engine_way_);
    return moved(pose, shift(state, ride.gear), shift_way_);
}

} // namespace driveloop
