#include "tools/cueing/cueing_study.h"

#include "config/reader/platform/motion_reader.h"
#include "io/text/strings.h"
#include "tools/cueing/washout_fit.h"
#include "tools/report/html_page.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_points = 1200; // of a plotted line

double duration_of(const CueingStudy& study) {
    return study.log.step * static_cast<double>(study.log.rides.size());
}

bool moves(const CueingStudy& study, std::size_t axis) {
    return study.rig.geometry.axes[axis].high > study.rig.geometry.axes[axis].low;
}

PageTable stroke_table(const CueingStudy& study) {
    const CueScore& score = study.trials.front().score;
    PageTable table{
        {"", "least", "most", "of its travel", "at an end", "at top speed", "at top acceleration"}};
    const auto add = [&](const std::string& name, const StrokeUse& use, bool angular) {
        const auto place = [&](double value) {
            return angular ? fmt::format("{:.1f} deg", value / degree)
                           : fmt::format("{:.0f} mm", 1e3 * value);
        };
        const auto time = [](double value) {
            return PageCell(fmt::format("{:.2f} s", value), value > 0 ? Tone::warning : Tone::plain);
        };
        table.rows.push_back({name, place(use.least), place(use.most),
                              fmt::format("{:.0f} %", 100 * use.share), time(use.travel_time),
                              time(use.speed_time), time(use.acceleration_time)});
    };
    for (std::size_t a = 0; a < score.axes.size(); ++a) {
        if (moves(study, a)) {
            add(pose_names[a], score.axes[a], a >= 3);
        }
    }
    for (std::size_t i = 0; i < score.legs.size(); ++i) {
        add(fmt::format("leg {}", i + 1), score.legs[i], study.rig.geometry.legs[i].crank.has_value());
    }
    return table;
}

PageTable error_table(const CueingStudy& study) {
    PageTable table{{"", "in all"}};
    table.header.insert(table.header.end(), pose_names.begin(), pose_names.end());
    table.header.insert(table.header.end(), {"wrong way", "held back"});
    for (const CueingTrial& trial : study.trials) {
        std::vector<PageCell> row{trial.label, fmt::format("{:.2f}", trial.score.error)};
        for (const double error : trial.score.axis_errors) {
            row.emplace_back(fmt::format("{:.2f}", error));
        }
        row.emplace_back(fmt::format("{:.2f}", trial.score.wrong_way));
        row.emplace_back(fmt::format("{:.1f} s", trial.score.limited_time));
        table.rows.push_back(std::move(row));
    }
    return table;
}

std::string error_caption(const CueingStudy& study) {
    return fmt::format("Perceived error against {:g} of the vehicle's motion, in thresholds (RMS)",
                       study.scale);
}

std::string as_text(PageTable table) {
    table.rows.emplace(table.rows.begin(), table.header.begin(), table.header.end());
    std::vector<std::size_t> widths(table.header.size());
    for (const auto& row : table.rows) {
        std::ranges::transform(row, widths, widths.begin(), [](const PageCell& cell, std::size_t width) {
            return std::max(cell.text.size(), width);
        });
    }
    std::string text;
    for (const auto& row : table.rows) {
        text += fmt::format("  {:<{}}", row[0].text, widths[0]);
        for (std::size_t i = 1; i < row.size(); ++i) {
            text += fmt::format("  {:>{}}", row[i].text, widths[i]);
        }
        text += '\n';
    }
    return text;
}

std::string fitted_toml(MotionSettings fitted, bool with_tilt_limits) {
    std::string text;
    std::string table;
    for (const WashoutKnob& knob : washout_knobs(fitted, with_tilt_limits)) {
        const std::size_t dot = knob.key.find('.');
        if (knob.key.substr(0, dot) != table) {
            table = knob.key.substr(0, dot);
            text += fmt::format("\n[platform.{}]\n", table);
        }
        text += knob.unit.empty()
                    ? fmt::format("{} = {:.3g}\n", knob.key.substr(dot + 1), *knob.value)
                    : fmt::format("{} = \"{:.3g} {}\"\n", knob.key.substr(dot + 1), *knob.value, knob.unit);
    }
    return text;
}

Json stroke_json(const StrokeUse& use) {
    return {{"least", use.least},
            {"greatest", use.most},
            {"share", use.share},
            {"time_at_end", use.travel_time},
            {"time_at_speed", use.speed_time},
            {"time_at_acceleration", use.acceleration_time}};
}

/// Six lines, each point the mean of enough steps to keep a plot small.
class MeanLines {
public:
    MeanLines(const RideLog& log, const std::string& label)
        : step_(log.step), stride_(log.rides.size() / most_points + 1) {
        lines.fill({label});
    }

    void add(const Pose& values) {
        sum_ = moved(sum_, 1.0 / static_cast<double>(stride_), values);
        if (++count_ % stride_ == 0) {
            for (std::size_t i = 0; i < lines.size(); ++i) {
                lines[i].points.push_back({static_cast<double>(count_) * step_, sum_[i]});
            }
            sum_ = {};
        }
    }

    std::array<PlotLine, 6> lines;

private:
    double step_;
    std::size_t stride_;
    std::size_t count_ = 0;
    Pose sum_{};
};

std::vector<Chart> felt_charts(const CueingStudy& study) {
    constexpr std::array titles{"Force forward", "Force to the left", "Force upward",
                                "Roll rate",     "Pitch rate",        "Yaw rate"};
    std::vector<Chart> charts;
    charts.reserve(titles.size());
    for (const char* title : titles) {
        charts.push_back({std::string(title) + ", as felt", "s", "thresholds"});
    }
    for (const CueingTrial& trial : study.trials) {
        MeanLines vehicle(study.log, "vehicle, scaled");
        MeanLines platform(study.log, trial.label);
        feel_rides(study.log, trial.platform, study.rig.geometry.head, study.scale,
                   [&](const Pose& wanted, const Pose& given) {
                       vehicle.add(wanted);
                       platform.add(given);
                   });
        for (std::size_t a = 0; a < charts.size(); ++a) {
            if (charts[a].lines.empty()) {
                charts[a].lines.push_back(vehicle.lines[a]);
            }
            charts[a].lines.push_back(platform.lines[a]);
        }
    }
    return charts;
}

Chart legs_chart(const CueingStudy& study, const CueingTrial& trial) {
    const Geometry geometry(study.rig.geometry);
    MeanLines legs(study.log, "");
    for (const Pose& pose : trial.platform.poses) {
        legs.add(scaled(100, geometry.to_shares(geometry.legs_at(pose))));
    }
    Chart chart{"Legs: " + trial.label, "s", "% of the stroke"};
    for (std::size_t i = 0; i < geometry.leg_count(); ++i) {
        chart.lines.emplace_back(legs.lines[i]).label = std::to_string(i + 1);
    }
    return chart;
}

/// Why the fitted settings should not be ridden as they are; empty if nothing speaks against them.
std::string caution(const CueingStudy& study) {
    const CueScore& rig = study.trials.front().score;
    const auto fitted = std::ranges::find(study.trials, "fitted", &CueingTrial::key);
    std::vector<std::string> reasons;
    if (duration_of(study) < 60) {
        reasons.emplace_back("the drive is under a minute long");
    }
    if (fitted != study.trials.end() && fitted->score.wrong_way > 1.2 * rig.wrong_way) {
        reasons.emplace_back("they give more wrong-way cue than the rig's own");
    }
    if (fitted != study.trials.end() && fitted->score.limited_time > 0.2 * duration_of(study)) {
        reasons.emplace_back("the limiter holds them back for over a fifth of the drive");
    }
    return reasons.empty() ? ""
                           : "Take care with these settings: " + joined(reasons, "; ") +
                                 ". Fit on a longer drive, with bends, stops and rough road.";
}

} // namespace

std::string study_text(const CueingStudy& study) {
    std::string text =
        fmt::format("{}: {:.1f} s on {}\n", study.recording, duration_of(study), summarise(study.rig));
    text += study.gaps.empty() ? "" : study.gaps + '\n';
    text += fmt::format("\nStroke used, {}\n{}\n{}\n{}", study.trials.front().label,
                        as_text(stroke_table(study)), error_caption(study), as_text(error_table(study)));
    if (study.fitted) {
        text += "\nThe fitted washout, for the rig's file:\n" +
                fitted_toml(*study.fitted, study.fitted_tilt_limits);
        text += caution(study).empty() ? "" : "\n# " + caution(study) + '\n';
    }
    return text;
}

Json study_json(const CueingStudy& study) {
    Json json{{"kind", "motion_report"},
              {"version", 1},
              {"duration", duration_of(study)},
              {"whole", study.gaps.empty()},
              {"scale", study.scale}};
    for (const CueingTrial& trial : study.trials) {
        const CueScore& score = trial.score;
        Json& each = json["cueings"][trial.key];
        each = {{"error", score.error}, {"wrong_way", score.wrong_way}, {"limited_time", score.limited_time}};
        for (std::size_t a = 0; a < score.axes.size(); ++a) {
            each["axes"][pose_names[a]] = stroke_json(score.axes[a]);
            each["axes"][pose_names[a]]["error"] = score.axis_errors[a];
        }
        for (const StrokeUse& leg : score.legs) {
            each["legs"].push_back(stroke_json(leg));
        }
    }
    if (auto fitted = study.fitted) {
        json["fitted"] = Json::object();
        for (const WashoutKnob& knob : washout_knobs(*fitted, study.fitted_tilt_limits)) {
            json["fitted"][knob.key] = {{"value", *knob.value}, {"unit", knob.unit}};
        }
    }
    return json;
}

std::string study_page(const CueingStudy& study) {
    HtmlPage page("Motion cueing of " + study.recording);
    page.paragraph(fmt::format("{:.1f} s on {}", duration_of(study), summarise(study.rig)), Tone::faint);
    if (!study.gaps.empty()) {
        page.paragraph(study.gaps, Tone::warning);
    }
    page.heading("Perceived error");
    page.paragraph(error_caption(study) + ". An error of 1 can just be noticed.");
    page.table(error_table(study));
    page.charts(felt_charts(study));
    page.heading("Stroke used, " + study.trials.front().label);
    page.paragraph("The times are those spent within a twentieth of each limit.");
    page.table(stroke_table(study));
    std::vector<Chart> legs;
    legs.reserve(study.trials.size());
    for (const CueingTrial& trial : study.trials) {
        legs.push_back(legs_chart(study, trial));
    }
    page.charts(legs);
    if (study.fitted) {
        page.heading("The fitted washout, for the rig's file");
        if (const std::string care = caution(study); !care.empty()) {
            page.paragraph(care);
        }
        page.listing(fitted_toml(*study.fitted, study.fitted_tilt_limits));
    }
    return page.html();
}

} // namespace driveloop
