// The base alone, one axis, a frequency at a time.

#include "config/reader/units.h"
#include "tools/commissioning/exercised_axis.h"
#include "tools/commissioning/tones.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr double limit_share = 0.3; // of the speed and acceleration; the swelling takes a little more
constexpr double turn = 2 * math::pi;

class Sweep final : public Exercise {
public:
    Sweep(const ExerciseRequest& request, const BaseRig& rig) : axis_(request.axis, rig.geometry()) {
        const AxisLimits& limits = axis_.limits();
        const double size = std::min({std::abs(axis_.size(request.size, 0.2)), limits.high, -limits.low});
        const Range playable{0.01, rig.base.rate / 8};
        const auto frequency = [&](const std::string& text, double usual, const char* flag) {
            return text.empty() ? std::min(usual, playable.high)
                                : parse_quantity(text, Quantity::frequency, playable, {flag});
        };
        const double from = frequency(request.from, 0.2, "--from");
        const double to = frequency(request.to, 5, "--to");
        if (to < from) {
            throw BadInput({"--from"}, fmt::format("{:g} Hz is above the last frequency, {:g} Hz", from, to),
                           "Give a lower --from, or a higher --to.");
        }
        const auto points = static_cast<int>(
            request.points.empty() ? 8
                                   : parse_quantity(request.points, Quantity::number, {1, 100}, {"--count"}));
        for (int i = 0; i < points; ++i) {
            const double omega = turn * from * std::pow(to / from, i / std::max(points - 1.0, 1.0));
            series_.add({axis_.index(), omega,
                         std::min({size, limit_share * limits.speed / omega,
                                   limit_share * limits.acceleration / square(omega)}),
                         std::min(rig.base.response_time, 1.0)});
        }
    }

    [[nodiscard]] std::string announce() const override {
        return fmt::format("The platform will rise, and swing in {} by up to {} for {:.0f} s.", axis_.name(),
                           axis_.show(series_.tones().front().amplitude), series_.length());
    }

    std::optional<ExerciseCue> cue(double time) noexcept override {
        const auto now = series_.at(time);
        return now ? std::optional(ExerciseCue{axis_.pose_at(now->value), now->tone, now->measured})
                   : std::nullopt;
    }

    void take(const ExerciseSample& sample) override { series_.take(sample); }

    [[nodiscard]] ExerciseFindings findings(bool measured) const override {
        ExerciseFindings found{
            .title = fmt::format("Sweep in {}", axis_.name()),
            .figures = {{"axis", axis_.name()}, {"points", nlohmann::ordered_json::array()}}};
        if (!measured) {
            return found;
        }
        found.table.header = {"Frequency", "Amplitude", "Gain", "Phase", "As a delay"};
        found.charts = {{"Gain", "frequency, Hz", "reported over sent", {{}}},
                        {"Phase", "frequency, Hz", "deg", {{}}}};
        double phase = 0;
        for (const SineTone& tone : series_.tones()) {
            const Phasor ratio = tone.actual[tone.axis] / tone.sent[tone.axis];
            const double hertz = tone.frequency / turn;
            phase += std::remainder(phase_of(ratio) - phase, 360);
            found.table.rows.push_back(
                {fmt::format("{:.2f} Hz", hertz), axis_.show(std::abs(tone.sent[tone.axis])),
                 fmt::format("{:.3f}", std::abs(ratio)), fmt::format("{:.1f} deg", phase),
                 fmt::format("{:.0f} ms", -1000 * phase * degree / tone.frequency)});
            found.charts[0].lines[0].points.push_back({hertz, std::abs(ratio)});
            found.charts[1].lines[0].points.push_back({hertz, phase});
            found.figures["points"].push_back({{"frequency", hertz},
                                               {"amplitude", std::abs(tone.sent[tone.axis])},
                                               {"gain", std::abs(ratio)},
                                               {"phase", phase * degree}});
        }
        return found;
    }

private:
    ExercisedAxis axis_;
    ToneSeries series_;
};

} // namespace

std::unique_ptr<Exercise> make_sweep(const ExerciseRequest& request, const BaseRig& rig) {
    return std::make_unique<Sweep>(request, rig);
}

} // namespace driveloop
