#include "config/reader/platform/motion_reader.h"

#include "config/reader/platform/geometry_reader.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Range gain_range{0, 2};
constexpr Range frequency_range{0.05, 50}; // rad/s

void read_gains(const Section& platform, Pose& gains) {
    const Section washout = platform.section("washout");
    const Section gain = platform.section("gain");
    const double force = washout.value_or("force_gain", gains.front(), Quantity::number, gain_range);
    const double rate = washout.value_or("rate_gain", gains.back(), Quantity::number, gain_range);
    for (std::size_t a = 0; a < gains.size(); ++a) {
        gains[a] = gain.value_or(pose_names[a], a < 3 ? force : rate, Quantity::number, gain_range);
    }
}

void read_washout(const Section& section, WashoutSettings& washout) {
    const auto frequency = [&](const std::string& name, double usual) {
        return section.value_or(name + "_frequency", usual, Quantity::angular_speed, frequency_range);
    };
    const double rotation = frequency("rotation", washout.frequencies.back());
    for (std::size_t a = 0; a < pose_names.size(); ++a) {
        washout.frequencies[a] = frequency(pose_names[a], a < 3 ? washout.frequencies[a] : rotation);
    }
    washout.surge_tilt_frequency = frequency("surge_tilt", washout.surge_tilt_frequency);
    washout.sway_tilt_frequency = frequency("sway_tilt", washout.sway_tilt_frequency);
    washout.tilt_share = section.value_or("tilt_share", washout.tilt_share, Quantity::number, gain_range);
    washout.tilt_rate = section.value_or("tilt_rate", washout.tilt_rate, Quantity::angular_speed, {0, 1});
    washout.tilt_acceleration = section.value_or("tilt_acceleration", washout.tilt_acceleration,
                                                 Quantity::angular_accel, {0.01, 100});
}

void read_predictive(const Section& section, PredictiveSettings& predictive) {
    constexpr Range weight_range{0.01, 100};
    const Section weight = section.section("weight");
    for (std::size_t a = 0; a < pose_names.size(); ++a) {
        predictive.weights[a] =
            weight.value_or(pose_names[a], predictive.weights[a], Quantity::number, {0, 100});
    }
    predictive.centring = section.value_or("centring", predictive.centring, Quantity::number, weight_range);
    predictive.smoothing =
        section.value_or("smoothing", predictive.smoothing, Quantity::number, weight_range);
}

VibrationSettings read_vibration(const Section& section) {
    const VibrationSettings usual;
    const auto strength = [&](std::string_view key) {
        return section.value_or(key, 0, Quantity::acceleration, {0, 5});
    };
    return {.road = strength("road"),
            .road_frequency =
                section.value_or("road_frequency", usual.road_frequency, Quantity::frequency, {3, 30}),
            .engine = strength("engine"),
            .engine_order = section.value_or("engine_order", usual.engine_order, Quantity::number, {0.1, 8}),
            .highest_frequency =
                section.value_or("max_frequency", usual.highest_frequency, Quantity::frequency, {6, 200}),
            .shift = strength("shift")};
}

} // namespace

MotionSettings read_motion(const Section& platform) {
    MotionSettings motion{.geometry = read_geometry(platform)};
    motion.kind = static_cast<CueingKind>(platform.choice("cueing", {"classical", "predictive"}, 0));
    read_gains(platform, motion.gains);
    read_washout(platform.section("washout"), motion.washout);
    read_predictive(platform.section("predictive"), motion.predictive);
    motion.vibration = read_vibration(platform.section("vibration"));
    return motion;
}

std::string summarise(const MotionSettings& motion) {
    const GeometrySettings& geometry = motion.geometry;
    std::vector<std::string> travels;
    for (std::size_t a = 0; a < pose_names.size(); ++a) {
        const AxisLimits& axis = geometry.axes[a];
        const double unit = a < 3 ? 1e-3 : degree;
        if (axis.high > axis.low) {
            travels.push_back(fmt::format("{} {:.3g} to {:.3g} {}", pose_names[a], axis.low / unit,
                                          axis.high / unit, a < 3 ? "mm" : "deg"));
        }
    }
    return fmt::format("a platform on {} {}, under {}\n{}", geometry.legs.size(),
                       geometry.legs.front().crank ? "cranks" : "linear legs",
                       motion.kind == CueingKind::classical ? "classical washout" : "predictive cueing",
                       travels.empty() ? "no axis has any travel" : fmt::to_string(fmt::join(travels, ", ")));
}

} // namespace driveloop
