// The exercises that move one axis from place to place: jog, step and delay.

#include "drivers/platform/base_protocol.h"
#include "rt_core/loop/ring.h"
#include "tools/commissioning/exercise.h"
#include "tools/commissioning/exercised_axis.h"
#include "tools/commissioning/lag_fit.h"

#include <fmt/core.h>

#include <cmath>
#include <iostream>

namespace driveloop {
namespace {

constexpr double jog_share = 0.15; // of the limits on speed and acceleration
constexpr double step_share = 0.5;
constexpr double averaging_time = 0.3; // s at the end of each dwell
constexpr std::size_t most_waiting = 256;

/// Goes to each target in turn along a quintic, whose peaks are 15/8 of the mean speed and 10/√3 of the
/// distance over the time squared, and dwells there.
class Moves : public Exercise {
public:
    Moves(const ExerciseRequest& request, const BaseRig& rig, double share)
        : axis_(request.axis, rig.geometry()), share_(share),
          dwell_(std::min(2 * rig.base.response_time, 2.0) + averaging_time) {}

    std::optional<ExerciseCue> cue(double time) noexcept override {
        if (time >= began_ + length_ + dwell_) {
            const bool was_last = all_given_;
            const double* target = targets_.front();
            if (target == nullptr) {
                return was_last ? std::nullopt : std::optional(ExerciseCue{axis_.pose_at(to_), begun_});
            }
            from_ = std::exchange(to_, *target);
            targets_.pop();
            const double distance = std::abs(to_ - from_);
            length_ = std::max({1.875 * distance / (share_ * axis_.limits().speed),
                                std::sqrt(5.7735 * distance / (share_ * axis_.limits().acceleration)), 0.01});
            began_ = time;
            ++begun_;
        }
        const double t = clamp01((time - began_) / length_);
        return ExerciseCue{axis_.pose_at(blend(from_, to_, t * t * t * (10 + t * (6 * t - 15)))), begun_,
                           time - began_ > length_ + dwell_ - averaging_time};
    }

    void take(const ExerciseSample& sample) override {
        const std::size_t i = axis_.index();
        if (sample.asked.settled) {
            arrivals_.resize(std::max(arrivals_.size(), sample.asked.part));
            Arrival& arrival = arrivals_.back();
            ++arrival.count;
            arrival.target = sample.asked.pose[i];
            arrival.pose = moved(arrival.pose, 1 / arrival.count, moved(sample.actual, -1, arrival.pose));
        }
    }

protected:
    struct Arrival {
        double target = 0;
        Pose pose{}; ///< the mean at the end of the dwell
        double count = 0;
    };

    bool add(double target) { return targets_.put(target); }
    void end() { all_given_ = true; }
    [[nodiscard]] bool has_room() const { return targets_.room() > 1; }
    [[nodiscard]] const ExercisedAxis& axis() const { return axis_; }
    [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }

private:
    ExercisedAxis axis_;
    double share_;
    double dwell_; ///< s
    Ring<double> targets_{most_waiting};
    std::atomic<bool> all_given_{false};
    std::vector<Arrival> arrivals_;

    // The stream's own.
    double from_ = 0;
    double to_ = 0;
    double began_ = -unlimited;
    double length_ = 0;
    std::size_t begun_ = 0;
};

class Jog final : public Moves {
public:
    Jog(const ExerciseRequest& request, const BaseRig& rig)
        : Moves(request, rig, jog_share), by_hand_(request.targets.empty()) {
        for (const std::string& text : request.targets) {
            if (!add(axis().read(text, {"--to"}))) {
                throw BadInput({"--to"}, "there are too many", fmt::format("Give at most {}.", most_waiting));
            }
        }
        if (!by_hand_) {
            end();
        }
    }

    [[nodiscard]] std::string announce() const override {
        const AxisLimits& limits = axis().limits();
        return fmt::format("The platform will rise, and move slowly in {}{}.", axis().name(),
                           by_hand_
                               ? fmt::format(" to each position that you type, from {} to {}; q parks it",
                                             axis().show(limits.low), axis().show(limits.high))
                               : "");
    }

    void listen(TypedLines& typed) override {
        for (std::optional<std::string> line; by_hand_ && has_room() && (line = typed.next());) {
            try {
                by_hand_ = *line != "q" && add(axis().read(*line, {"typed"}));
            } catch (const BadInput& error) {
                std::cerr << to_string(error.problems().front()) + '\n';
            }
        }
        if (!by_hand_ || typed.ended()) {
            end();
        }
    }

    void take(const ExerciseSample& sample) override {
        Moves::take(sample);
        if (sample.asked.settled && std::exchange(told_, sample.asked.part) != sample.asked.part) {
            const double target = sample.asked.pose[axis().index()];
            std::cerr << fmt::format("At {} in {}: it should be {}\n", axis().show(target), axis().name(),
                                     axis().sense(target));
        }
    }

    [[nodiscard]] ExerciseFindings findings(bool measured) const override {
        ExerciseFindings found{
            .title = fmt::format("Jog in {}", axis().name()),
            .table = {{"Sent to", "Which is", "Reported"}},
            .figures = {{"axis", axis().name()}, {"moves", nlohmann::ordered_json::array()}}};
        for (const Arrival& arrival : arrivals()) {
            const double reached = measured ? arrival.pose[axis().index()] : std::nan("");
            found.table.rows.push_back({axis().show(arrival.target), axis().sense(arrival.target),
                                        measured ? axis().show(reached) : "-"});
            found.figures["moves"].push_back({{"target", arrival.target}, {"reached", reached}});
        }
        return found;
    }

private:
    bool by_hand_;
    std::size_t told_ = 0;
};

/// Out and back, so many times.
class Steps : public Moves {
public:
    Steps(const ExerciseRequest& request, const BaseRig& rig, int repeats)
        : Moves(request, rig, step_share), size_(axis().size(request.size, 0.2)), repeats_(repeats) {
        for (int i = 0; i < repeats; ++i) {
            add(size_);
            add(0);
        }
        end();
    }

    [[nodiscard]] std::string announce() const override {
        return fmt::format("The platform will rise, and step briskly by {} in {} ({}) and back{}.",
                           axis().show(size_), axis().name(), axis().sense(size_),
                           repeats_ > 1 ? fmt::format(", {} times", repeats_) : "");
    }

    void take(const ExerciseSample& sample) final {
        Moves::take(sample);
        const std::size_t i = axis().index();
        trace_.push_back({sample.wall_time, sample.sent[i], sample.actual[i], sample.fresh});
    }

protected:
    [[nodiscard]] double size() const { return size_; }
    [[nodiscard]] const std::vector<FollowedPoint>& trace() const { return trace_; }

    [[nodiscard]] Chart chart() const {
        Chart chart{axis().name(), "time, s", axis().unit(), {{"sent"}, {"reported"}}};
        for (std::size_t i = 0; i < trace_.size(); i += 1 + trace_.size() / 1500) {
            chart.lines[0].points.push_back({trace_[i].time, axis().in_unit(trace_[i].sent)});
            chart.lines[1].points.push_back({trace_[i].time, axis().in_unit(trace_[i].actual)});
        }
        return chart;
    }

private:
    double size_;
    int repeats_;
    std::vector<FollowedPoint> trace_;
};

class Step final : public Steps {
public:
    Step(const ExerciseRequest& request, const BaseRig& rig) : Steps(request, rig, 1) {}

    [[nodiscard]] ExerciseFindings findings(bool measured) const override {
        ExerciseFindings found{.title = fmt::format("Step of {} in {}", axis().show(size()), axis().name()),
                               .figures = {{"axis", axis().name()}, {"size", size()}}};
        if (!measured) {
            return found;
        }
        const double reached = arrivals().front().pose[axis().index()];
        const double returned = arrivals().back().pose[axis().index()];
        const auto rise_time = [&](double FollowedPoint::* which, double end) {
            const auto passes = [&](double share) {
                const auto point = std::ranges::find_if(
                    trace(), [&](const auto& each) { return each.*which / end >= share; });
                return point == trace().end() ? std::nan("") : point->time;
            };
            return passes(0.9) - passes(0.1);
        };
        const double sent_rise = rise_time(&FollowedPoint::sent, size());
        const double rise = rise_time(&FollowedPoint::actual, reached);
        double overshoot = 0;
        for (const FollowedPoint& point : trace()) {
            overshoot = std::max(overshoot, (point.actual - reached) / size());
        }
        found.table = {{"Measure", "Value"},
                       {{"Reached", axis().show(reached)},
                        {"Came back to", axis().show(returned)},
                        {"Rise from 10 to 90 %, as sent", fmt::format("{:.0f} ms", 1000 * sent_rise)},
                        {"Rise from 10 to 90 %, as reported", fmt::format("{:.0f} ms", 1000 * rise)},
                        {"Overshoot", fmt::format("{:.1f} %", 100 * overshoot)}}};
        found.figures.update({{"reached", reached},
                              {"returned", returned},
                              {"sent_rise_time", sent_rise},
                              {"rise_time", rise},
                              {"overshoot", overshoot}});
        found.charts = {chart()};
        return found;
    }
};

class DelayTest final : public Steps {
public:
    DelayTest(const ExerciseRequest& request, const BaseRig& rig) : Steps(request, rig, 2) {}

    [[nodiscard]] ExerciseFindings findings(bool /*measured*/) const override {
        const LagFit fit = fit_lag(trace(), size());
        const auto time = [](double seconds) { return fmt::format("{:.1f} ms", 1000 * seconds); };
        return {.title = fmt::format("Delay from command to feedback in {}", axis().name()),
                .table = {{"Measure", "Value"},
                          {{"Delay", time(fit.dead_time + fit.lag)},
                           {"  of which dead time", time(fit.dead_time)},
                           {"  and first-order lag", time(fit.lag)},
                           {"Gain", fmt::format("{:.3f}", fit.gain)},
                           {"Left unexplained, RMS", fmt::format("{:.1f} % of the step", 100 * fit.misfit)}}},
                .remarks =
                    {"The dead time includes the wait for a reply to be read, which is up to one packet's."},
                .charts = {chart()},
                .figures = {{"axis", axis().name()},
                            {"delay", fit.dead_time + fit.lag},
                            {"dead_time", fit.dead_time},
                            {"lag", fit.lag},
                            {"gain", fit.gain},
                            {"misfit", fit.misfit}}};
    }
};

} // namespace

std::unique_ptr<Exercise> make_jog(const ExerciseRequest& request, const BaseRig& rig) {
    return std::make_unique<Jog>(request, rig);
}

std::unique_ptr<Exercise> make_step(const ExerciseRequest& request, const BaseRig& rig) {
    return std::make_unique<Step>(request, rig);
}

std::unique_ptr<Exercise> make_delay_test(const ExerciseRequest& request, const BaseRig& rig) {
    if (!make_protocol(rig.base, rig.geometry())->abilities().reports_pose) {
        throw BadInput(rig.base.origin, "this base does not report its pose, so no delay can be measured",
                       "Use `driveloop motion step` with an accelerometer on the platform.");
    }
    return std::make_unique<DelayTest>(request, rig);
}

} // namespace driveloop
