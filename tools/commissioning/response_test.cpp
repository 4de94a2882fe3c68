// The frequency response of cueing, limiter and base together, after ICAO 9625's objective motion cueing
// test.

#include "config/reader/units.h"
#include "io/text/strings.h"
#include "tools/cli/flag_values.h"
#include "tools/commissioning/tones.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

using namespace pose_axis;

constexpr int frequency_count = 12;
constexpr double settling_time = 12; // s: three times that of classical washout's slowest pole
constexpr double longest_step = 0.001;

/// What the vehicle does, and what is felt of it.
constexpr auto pairs = std::to_array<std::pair<std::size_t, std::size_t>>({{pitch, pitch},
                                                                           {pitch, surge},
                                                                           {roll, roll},
                                                                           {roll, sway},
                                                                           {yaw, yaw},
                                                                           {surge, surge},
                                                                           {surge, pitch},
                                                                           {sway, sway},
                                                                           {sway, roll},
                                                                           {heave, heave}});

/// 1 m/s², or the angle of 1°/s: less where that would pass 2° or 5°/s².
double amplitude_of(std::size_t axis, double omega) {
    return axis < roll ? 1 : degree * std::min({1 / omega, 2.0, 5 / square(omega)});
}

/// The vehicle turns about the driver's head, where gravity then leans.
Ride ride_of(std::size_t axis, const ToneSeries::Moment& now) noexcept {
    Pose value{};
    Pose rate{};
    value[axis] = now.value;
    rate[axis] = now.rate;
    return {.specific_force = {value[surge] - standard_gravity * std::sin(value[pitch]),
                               value[sway] + standard_gravity * std::sin(value[roll]),
                               value[heave] + standard_gravity * std::cos(value[roll] + value[pitch])},
            .angular_velocity = {rate[roll], rate[pitch], rate[yaw]}};
}

/// Specific force or angular rate at the head, for small angles.
Phasor felt(const SineTone& tone, std::size_t axis, const Vec3& head) {
    const auto& p = tone.actual;
    const Phasor s(0, tone.frequency);
    switch (axis) {
    case surge:
        return s * s * (p[surge] + p[pitch] * head.z - p[yaw] * head.y) - standard_gravity * p[pitch];
    case sway:
        return s * s * (p[sway] + p[yaw] * head.x - p[roll] * head.z) + standard_gravity * p[roll];
    case heave:
        return s * s * (p[heave] + p[roll] * head.y - p[pitch] * head.x);
    default:
        return s * p[axis];
    }
}

std::vector<std::size_t> read_inputs(const std::string& text) {
    return parse_choices(text.empty() ? "pitch,roll,yaw,surge,sway,heave" : text,
                         {pose_names.begin(), pose_names.end()}, "--axes");
}

class ResponseTest final : public Exercise {
public:
    ResponseTest(const ExerciseRequest& request, const BaseRig& rig)
        : substeps_(static_cast<int>(std::ceil(1 / (rig.base.rate * longest_step)))),
          step_(1 / (rig.base.rate * substeps_)), cueing_(rig.motion, step_),
          state_(cueing_.initial_state()) {
        const auto bound = [](const std::string& text, double usual, const char* flag) {
            return text.empty() ? usual : parse_quantity(text, Quantity::angular_speed, positive, {flag});
        };
        const double from = bound(request.from, 0, "--from");
        const double to = bound(request.to, unlimited, "--to");
        for (const std::size_t axis : read_inputs(request.axis)) {
            for (int k = 0; k < frequency_count; ++k) {
                if (const double omega = 0.1 * std::pow(10, k / 5.0);
                    omega > 0.99 * from && omega < 1.01 * to) {
                    series_.add({axis, omega, amplitude_of(axis, omega), settling_time});
                }
            }
        }
        if (series_.tones().empty()) {
            throw BadInput({"--from"}, "none of the test's frequencies lies between --from and --to",
                           "There are five to a decade, from 0.1 to 15.85 rad/s.");
        }
    }

    [[nodiscard]] std::string announce() const override {
        return fmt::format("The platform will rise, and move in all its axes for {:.1f} min.",
                           series_.length() / 60);
    }

    std::optional<ExerciseCue> cue(double time) noexcept override {
        const auto now = series_.at(time);
        if (!now) {
            return std::nullopt;
        }
        for (int left = substeps_ - 1; left >= 0; --left) {
            const ToneSeries::Moment then = series_.at(std::max(time - left * step_, 0.0)).value_or(*now);
            cueing_.update(state_, ride_of(series_.tones()[then.tone].axis, then));
        }
        return ExerciseCue{state_.limiter.pose, now->tone, now->measured, state_.limiter.limited};
    }

    void take(const ExerciseSample& sample) override { series_.take(sample); }

    [[nodiscard]] ExerciseFindings findings(bool measured) const override {
        ExerciseFindings found{
            .title =
                measured ? "Frequency response of cueing and base" : "Frequency response of the cueing alone",
            .table = {{"Vehicle", "Felt as", "rad/s", "Gain", "Phase, deg", "At a limit"}},
            .remarks =
                {"Translations are specific force at the head in m/s², and rotations are rates in rad/s."},
            .figures = {{"points", nlohmann::ordered_json::array()}}};
        for (const auto& [input, output] : pairs) {
            add_pair(found, input, output);
        }
        return found;
    }

private:
    void add_pair(ExerciseFindings& found, std::size_t input, std::size_t output) const {
        const std::string name = fmt::format("{} felt as {}", pose_names.at(input), pose_names.at(output));
        Chart gains{name + ": gain", "log10 of rad/s", "", {{}}};
        Chart phases{name + ": phase", "log10 of rad/s", "deg", {{}}};
        for (const SineTone& tone : series_.tones()) {
            if (tone.axis != input) {
                continue;
            }
            const Phasor given = tone.amplitude * (input < roll ? Phasor(1) : Phasor(0, tone.frequency));
            const Phasor ratio = felt(tone, output, cueing_.settings().geometry.head) / given;
            const double phase = std::abs(ratio) > 1e-9 ? phase_of(ratio) : 0;
            found.table.rows.push_back({pose_names.at(input), pose_names.at(output),
                                        fmt::format("{:.3f}", tone.frequency),
                                        fmt::format("{:.4f}", std::abs(ratio)), fmt::format("{:.1f}", phase),
                                        tone.limited ? "yes" : ""});
            found.figures["points"].push_back({{"input", pose_names.at(input)},
                                               {"output", pose_names.at(output)},
                                               {"angular_frequency", tone.frequency},
                                               {"gain", std::abs(ratio)},
                                               {"phase", phase * degree},
                                               {"limited", tone.limited}});
            gains.lines[0].points.push_back({std::log10(tone.frequency), std::abs(ratio)});
            phases.lines[0].points.push_back({std::log10(tone.frequency), phase});
        }
        if (!gains.lines[0].points.empty()) {
            found.charts.insert(found.charts.end(), {gains, phases});
        }
    }

    int substeps_;
    double step_;
    MotionCueing cueing_;
    MotionState state_;
    ToneSeries series_;
};

} // namespace

std::unique_ptr<Exercise> make_response_test(const ExerciseRequest& request, const BaseRig& rig) {
    return std::make_unique<ResponseTest>(request, rig);
}

} // namespace driveloop
