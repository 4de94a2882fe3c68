#include "tools/training/debrief_figures.h"

#include <fmt/core.h>

#include <functional>

namespace driveloop {
namespace {

// In pixels.
constexpr double timeline_left = 84;
constexpr double timeline_right = 980;
constexpr double bar_height = 26;

// Among a chart's colours.
constexpr int blue = 0;
constexpr int orange = 1;
constexpr int black = 6;

using Reading = std::function<double(const DriveMoment&)>;

/// One box for each goal that was worked on, with its title if that fits.
std::string goal_bar(const LessonResult& result, const std::string& label, double top, double scale,
                     std::string_view colour) {
    std::string svg = fmt::format("<text y='{:.0f}'>{}</text>\n", top + 18, label);
    double from = 0;
    for (std::size_t i = 0; i < result.goals.size(); ++i) {
        const LessonResult::Goal& goal = result.goals[i];
        const bool reached = !std::isnan(goal.time);
        const double width = scale * ((reached ? goal.time : result.duration) - from);
        const double left = timeline_left + scale * from;
        const std::string letter = goal_letter(i);
        const bool fits = width > 7.2 * static_cast<double>(goal.title.size() + 3);
        svg += fmt::format(
            "<rect x='{:.1f}' y='{}' width='{:.1f}' height='{}' fill='{}' fill-opacity='{}' "
            "stroke='#fff'/>\n<text x='{:.1f}' y='{:.0f}' text-anchor='middle' font-size='12'>{}</text>\n",
            left, top, width, bar_height, reached ? colour : mishap_colour, i % 2 == 0 ? 0.22 : 0.34,
            left + width / 2, top + 17,
            width < 10 ? "" : markup_text(fits ? letter + "  " + goal.title : letter));
        if (!reached) {
            break;
        }
        from = goal.time;
    }
    return svg;
}

/// A hair's breadth below zero would cost the axis a whole division.
void drop_noise(Chart& chart, double PlotPoint::* coordinate) {
    double greatest = 0;
    for (const PlotLine& line : chart.lines) {
        for (const PlotPoint& point : line.points) {
            greatest = std::max(greatest, std::abs(point.*coordinate));
        }
    }
    for (PlotLine& line : chart.lines) {
        for (PlotPoint& point : line.points) {
            double& value = point.*coordinate;
            value = value < 0 && value > -0.01 * greatest ? 0 : value;
        }
    }
}

Chart compared(const Debrief& debrief, bool by_route, const std::string& title, const std::string& unit,
               const Reading& reading) {
    const auto point = [&](const DriveMoment& moment) {
        return PlotPoint{by_route ? moment.along_route : moment.time, reading(moment)};
    };
    // What follows the verdict, such as the rest of a crash, would only stretch the axes.
    const auto line = [&](const JudgedDrive& drive) {
        std::vector<PlotPoint> points;
        for (const DriveMoment& moment : drive.trace.moments()) {
            if (moment.time <= drive.result.duration) {
                points.push_back(point(moment));
            }
        }
        return points;
    };
    Chart chart{title, by_route ? "Distance along the route, m" : "Time, s", unit};
    chart.lines.push_back({.label = "This drive", .points = line(debrief.drive), .colour = blue});
    if (debrief.reference) {
        chart.lines.push_back(
            {.label = "Reference", .points = line(*debrief.reference), .dashed = true, .colour = black});
    }
    PlotLine marks{.label = "Deduction", .dots = true, .colour = orange};
    for (const auto& [time, number] : breaches_of(debrief.drive.result)) {
        marks.points.push_back(point(debrief.drive.trace.at(time)));
    }
    if (!marks.points.empty()) {
        chart.lines.push_back(std::move(marks));
    }
    drop_noise(chart, &PlotPoint::x);
    drop_noise(chart, &PlotPoint::y);
    return chart;
}

} // namespace

std::vector<std::pair<double, std::size_t>> breaches_of(const LessonResult& result) {
    std::vector<std::pair<double, std::size_t>> breaches;
    for (std::size_t i = 0; i < result.deductions.size(); ++i) {
        for (const double time : result.deductions[i].times) {
            if (result.deductions[i].rule != "unfinished") {
                breaches.emplace_back(time, i + 1);
            }
        }
    }
    return breaches;
}

std::string goal_letter(std::size_t goal) {
    constexpr std::size_t letters = 26;
    return (goal < letters ? "" : goal_letter(goal / letters - 1)) + static_cast<char>('A' + goal % letters);
}

std::string numbered_mark(double x, double y, std::size_t number) {
    return fmt::format(
        "<circle cx='{0:.1f}' cy='{1:.1f}' r='11' fill='{2}' stroke='#fff' stroke-width='1.5'/>"
        "<text x='{0:.1f}' y='{3:.1f}' text-anchor='middle' fill='#fff' font-size='13' "
        "font-weight='bold'>{4}</text>\n",
        x, y, mishap_colour, y + 4.5, number);
}

std::string drive_timeline(const RecordedLesson& recording, const Debrief& debrief) {
    constexpr double top = 44;
    const LessonResult& result = debrief.drive.result;
    const std::vector<double> ticks = nice_ticks(
        0, std::max({result.duration, debrief.reference ? debrief.reference->result.duration : 0, 1.0}));
    const double scale = (timeline_right - timeline_left) / ticks.back();
    const auto pixel = [&](double time) { return timeline_left + scale * std::min(time, ticks.back()); };
    const double bottom = top + (debrief.reference ? 2 : 1) * (bar_height + 6);

    std::string svg;
    for (const double tick : ticks) {
        svg += fmt::format("<path d='M{0:.1f} {1}V{2}' stroke='#ccc'/><text x='{0:.1f}' y='{3}' "
                           "text-anchor='middle' font-size='12'>{4:g} s</text>\n",
                           pixel(tick), top - 4, bottom + 2, bottom + 16, tick);
    }
    svg += goal_bar(result, "This drive", top, scale, trainee_colour);
    if (debrief.reference) {
        svg += goal_bar(debrief.reference->result, "Reference", top + bar_height + 6, scale, "#777");
    }
    const auto flag = [&](double time, std::string_view word) {
        svg += fmt::format(
            "<path class='{2}' d='M{0:.1f} {1}v{3}' stroke='#7b3294' stroke-width='2'/>"
            "<text x='{0:.1f}' y='{4}' text-anchor='middle' font-size='12' fill='#7b3294'>{2}</text>\n",
            pixel(time), top - 4, word, bar_height + 4, top - 7);
    };
    for (const Rewind& rewind : recording.kept_rewinds()) {
        flag(static_cast<double>(rewind.back_to) * recording.run().step, "rewind");
    }
    for (const DriveEvent& fault : debrief.faults) {
        flag(fault.time, "fault");
    }
    auto marks = breaches_of(result);
    // From the right, each giving way to the one after it.
    std::ranges::sort(marks, std::greater());
    double free_below = timeline_right;
    for (const auto& [time, number] : marks) {
        const double at = pixel(time);
        const double head = std::min(at, free_below);
        svg += fmt::format("<path d='M{:.1f} 13L{:.1f} {}v{}' fill='none' stroke='{}' stroke-width='1.5'/>\n",
                           head, at, top, bar_height, mishap_colour) +
               numbered_mark(head, 13, number);
        free_below = head - 24;
    }
    return fmt::format(
        "<svg viewBox='0 0 1000 {}' role='img' aria-label='Timeline' font-size='14'>\n{}</svg>\n",
        bottom + 22, svg);
}

std::vector<Chart> drive_charts(const LessonSettings& lesson, const Debrief& debrief) {
    std::vector<Chart> charts;
    const auto add = [&](const std::string& title, const std::string& unit, const Reading& reading) {
        charts.push_back(compared(debrief, lesson.plots_by_route, title, unit, reading));
    };
    add("Speed", "km/h", [](const DriveMoment& moment) { return 3.6 * moment.speed; });
    for (std::size_t i = 0; i < lesson.plots.size(); ++i) {
        const ShownUnit& unit = lesson.plots[i].unit;
        add(lesson.plots[i].title, unit.symbol,
            [&](const DriveMoment& moment) { return moment.plotted[i] * unit.scale + unit.offset; });
    }
    add("Throttle (up) and brake pedal (down)", "%",
        [](const DriveMoment& moment) { return 100 * (moment.throttle - moment.brake); });
    // A rim that was hardly turned would only show noise.
    const auto turned = [](const DriveMoment& moment) { return std::abs(moment.steering) > 5 * degree; };
    if (std::ranges::any_of(debrief.drive.trace.moments(), turned) ||
        (debrief.reference && std::ranges::any_of(debrief.reference->trace.moments(), turned))) {
        add("Steering rim, to the left", "deg",
            [](const DriveMoment& moment) { return moment.steering / degree; });
    }
    return charts;
}

} // namespace driveloop
