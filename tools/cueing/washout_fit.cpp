#include "tools/cueing/washout_fit.h"

#include "tools/fit/least_squares.h"

namespace driveloop {
namespace {

constexpr double longest_fit = 120;      // s
constexpr double residual_period = 0.04; // s

RideLog liveliest_part(const RideLog& log) {
    const auto length = std::min(static_cast<std::size_t>(longest_fit / log.step), log.rides.size());
    const auto liveliness = [&](std::size_t n) {
        // Capped, or a single crash would decide it.
        return std::min(norm(log.rides[n].specific_force - Vec3{0, 0, standard_gravity}), standard_gravity);
    };
    std::size_t best = 0;
    double gain = 0; // over the best so far
    for (std::size_t first = 1; first + length <= log.rides.size(); ++first) {
        gain += liveliness(first + length - 1) - liveliness(first - 1);
        if (gain > 0) {
            best = first;
            gain = 0;
        }
    }
    const auto part = std::span(log.rides).subspan(best, length);
    return {log.step, {part.begin(), part.end()}};
}

} // namespace

std::vector<WashoutKnob> washout_knobs(MotionSettings& settings, bool with_tilt_limits) {
    using namespace pose_axis;
    const auto moves = [&](std::size_t a) {
        return settings.geometry.axes[a].high > settings.geometry.axes[a].low;
    };
    WashoutSettings& washout = settings.washout;
    std::vector<WashoutKnob> knobs;
    for (std::size_t a = 0; a < pose_names.size(); ++a) {
        if (moves(a) || (a == surge && moves(pitch)) || (a == sway && moves(roll))) {
            knobs.push_back({std::string("gain.") + pose_names[a], &settings.gains[a], 0.01, 2, ""});
        }
    }
    const auto add_frequency = [&](const std::string& name, double& value, bool has_effect) {
        if (has_effect) {
            knobs.push_back({"washout." + name + "_frequency", &value, 0.05, 50, "rad/s"});
        }
    };
    for (std::size_t a = 0; a < pose_names.size(); ++a) {
        add_frequency(pose_names[a], washout.frequencies[a], moves(a));
    }
    add_frequency("surge_tilt", washout.surge_tilt_frequency, moves(pitch));
    add_frequency("sway_tilt", washout.sway_tilt_frequency, moves(roll));
    if ((moves(surge) && moves(pitch)) || (moves(sway) && moves(roll))) {
        knobs.push_back({"washout.tilt_share", &washout.tilt_share, 0.01, 2, ""});
    }
    if (with_tilt_limits && (moves(roll) || moves(pitch))) {
        knobs.push_back({"washout.tilt_rate", &washout.tilt_rate, 0.01, 1, "rad/s"});
        knobs.push_back({"washout.tilt_acceleration", &washout.tilt_acceleration, 0.02, 100, "rad/s2"});
    }
    return knobs;
}

// Each parameter is the logarithm of its setting.
MotionSettings fit_washout(const MotionSettings& start, const RideLog& log, double scale,
                           bool with_tilt_limits) {
    const RideLog part = liveliest_part(log);
    MotionSettings classical = start;
    classical.kind = CueingKind::classical;
    classical.vibration = {};
    std::vector<FitParameter> parameters;
    for (const WashoutKnob& knob : washout_knobs(classical, with_tilt_limits)) {
        parameters.push_back({std::log(std::clamp(*knob.value, knob.lowest, knob.highest)),
                              std::log(knob.lowest), std::log(knob.highest), 1});
    }
    const auto settings_at = [&](const std::vector<double>& values) {
        MotionSettings settings = classical;
        const std::vector<WashoutKnob> knobs = washout_knobs(settings, with_tilt_limits);
        for (std::size_t i = 0; i < knobs.size(); ++i) {
            *knobs[i].value = std::clamp(std::exp(values[i]), knobs[i].lowest, knobs[i].highest);
        }
        return settings;
    };
    const auto stride = std::max(std::lround(residual_period / part.step), 1L);
    const auto residuals = [&](const std::vector<double>& values) {
        std::vector<double> errors;
        long n = 0;
        feel_rides(part, cue_rides(settings_at(values), part), classical.geometry.head, scale,
                   [&](const Pose& wanted, const Pose& given) {
                       if (n++ % stride == 0) {
                           const Pose error = moved(given, -1, wanted);
                           errors.insert(errors.end(), error.begin(), error.end());
                       }
                   });
        return errors;
    };
    if (parameters.empty()) {
        return classical;
    }
    return settings_at(fit_least_squares(parameters, residuals,
                                         {.most_iterations = 25, .difference = 0.02, .least_gain = 3e-4})
                           .parameters);
}

} // namespace driveloop
