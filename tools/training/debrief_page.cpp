#include "tools/training/debrief_page.h"

#include "io/text/strings.h"
#include "tools/report/html_page.h"
#include "tools/training/debrief_figures.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

std::string seconds(double time) {
    return fmt::format("{:.1f} s", time);
}

std::string counted(std::size_t count, const std::string& noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void add_summary(HtmlPage& page, const RecordedLesson& recording, const Debrief& debrief,
                 const std::string& trainee, const Occasion& occasion) {
    const LessonResult& result = debrief.drive.result;
    page.paragraph(result.verdict, result.passed             ? Tone::good
                                   : recording.has_verdict() ? Tone::bad
                                                             : Tone::warning);
    const auto reached =
        std::ranges::count_if(result.goals, [](const auto& goal) { return !std::isnan(goal.time); });
    const std::string scripted = result.script.empty() ? "" : "the script " + in_quotes(result.script);
    const std::string driver =
        trainee.empty() || scripted.empty() ? trainee + scripted : trainee + ", by " + scripted;
    page.table({{"Driver", "Score", "Pass mark", "Goals", "Time", "Rewinds", "Lesson's revision"},
                {{driver.empty() ? "–" : driver, fmt::format("{} of 100", result.score),
                  std::to_string(result.pass_mark), fmt::format("{} of {}", reached, result.goals.size()),
                  seconds(result.duration), std::to_string(recording.rewinds().size()),
                  std::to_string(result.revision)}}});
    if (!occasion.date.empty()) {
        page.table({{"Date", "Load", "Weather"}, {{occasion.date, occasion.load, occasion.weather}}});
    }
    if (!recording.vehicle().empty()) {
        page.paragraph(recording.vehicle(), Tone::faint);
    }
    if (!recording.rewinds().empty()) {
        page.paragraph("The instructor went back in time, with " +
                           counted(recording.rewinds().size(), "rewind") +
                           ". Only the drive that was kept is judged, and the timeline shows where it was "
                           "taken up again.",
                       Tone::warning);
    }
    for (const std::string& notice : debrief.notices) {
        page.paragraph(notice, Tone::warning);
    }
}

void add_reruns(HtmlPage& page, const RecordedLesson& recording, const Debrief& debrief, std::size_t index) {
    const std::vector<Rerun>& reruns = debrief.reruns[index];
    const std::vector<const Rerun*> found = suggestions(reruns);
    for (const Rerun* rerun : found) {
        page.paragraph(
            fmt::format("{} (Rerun {}.{})", rerun->sentence(), index + 1, rerun - reruns.data() + 1),
            Tone::good);
    }
    if (found.empty()) {
        page.paragraph("No single change that was tried would have avoided it.", Tone::warning);
    }
    if (!reruns.empty() && reruns.front().change == "none" && reruns.front().avoided) {
        page.paragraph("It was a close thing: the rerun with nothing changed avoids it too, so these changes "
                       "may not be what made the difference.",
                       Tone::warning);
    }
    page.figure(mishap_map(recording, debrief, index, found.empty() ? nullptr : found.front()));
}

void add_deductions(HtmlPage& page, const RecordedLesson& recording, const Debrief& debrief) {
    const std::vector<Deduction>& deductions = debrief.drive.result.deductions;
    page.heading("Deductions");
    if (deductions.empty()) {
        page.paragraph("None: every goal was reached, and no rule was broken.");
    }
    for (std::size_t i = 0; i < deductions.size(); ++i) {
        const Deduction& each = deductions[i];
        std::vector<std::string> times(each.times.size());
        std::ranges::transform(each.times, times.begin(), seconds);
        page.subheading(fmt::format("{}. {}, at {}: −{} points{}", i + 1, each.title, joined(times),
                                    each.points, each.fails ? ", and a fail" : ""),
                        fmt::format("deduction-{}", i + 1));
        page.paragraph(each.cause);
        if (!each.advice.empty()) {
            page.paragraph("Next time: " + each.advice);
        }
        if (each.incident != Incident::none) {
            add_reruns(page, recording, debrief, i);
        }
    }
}

PageTable events_table(const RecordedLesson& recording, const Debrief& debrief) {
    const LessonResult& result = debrief.drive.result;
    std::vector<std::pair<double, std::vector<PageCell>>> events;
    const auto add = [&](double time, PageCell what, const std::string& reference = "") {
        const bool happened = !std::isnan(time);
        const double speed = happened ? 3.6 * std::abs(debrief.drive.trace.at(time).speed) : 0;
        events.push_back({happened ? time : unlimited,
                          {happened ? seconds(time) : "–", happened ? fmt::format("{:.0f} km/h", speed) : "–",
                           std::move(what), reference}});
    };
    for (std::size_t i = 0; i < result.goals.size(); ++i) {
        const LessonResult::Goal& goal = result.goals[i];
        const double reference = debrief.reference ? debrief.reference->result.goals[i].time : not_known;
        const bool reached = !std::isnan(goal.time);
        add(goal.time,
            {fmt::format("Goal {} {}: {}", goal_letter(i), reached ? "reached" : "not reached", goal.title),
             reached ? Tone::plain : Tone::faint},
            std::isnan(reference) ? "" : seconds(reference));
    }
    for (std::size_t i = 0; i < result.deductions.size(); ++i) {
        PageCell cell{fmt::format("Deduction {}: {}", i + 1, result.deductions[i].title), Tone::bad};
        cell.link = fmt::format("deduction-{}", i + 1);
        for (const double time : result.deductions[i].times) {
            add(time, cell);
        }
    }
    for (const DriveEvent& fault : debrief.faults) {
        add(fault.time, {fault.text, Tone::warning});
    }
    for (const Rewind& rewind : recording.kept_rewinds()) {
        const double step = recording.run().step;
        add(static_cast<double>(rewind.back_to) * step,
            {"Rewound to here from " + seconds(static_cast<double>(rewind.left_at) * step), Tone::warning});
    }
    std::ranges::stable_sort(events, {}, [](const auto& event) { return event.first; });
    PageTable table{{"Time", "Speed", "Event", "Reference"}};
    for (auto& [time, row] : events) {
        table.rows.push_back(std::move(row));
    }
    return table;
}

void add_evidence(HtmlPage& page, const RecordedLesson& recording, const Debrief& debrief) {
    PageTable table{{"Rerun", "Change", "From", "Speed", "Outcome", "--rerun"}};
    std::string commands;
    for (std::size_t i = 0; i < debrief.reruns.size(); ++i) {
        const std::vector<Rerun>& reruns = debrief.reruns[i];
        for (std::size_t n = 0; n < reruns.size(); ++n) {
            const Rerun& rerun = reruns[n];
            table.rows.push_back({fmt::format("{}.{}", i + 1, n + 1),
                                  rerun.wording,
                                  seconds(rerun.from),
                                  fmt::format("{:.1f} km/h", 3.6 * rerun.speed),
                                  {rerun.outcome, rerun.avoided ? Tone::good : Tone::plain},
                                  rerun.change});
        }
        for (const Rerun* rerun : suggestions(reruns)) {
            commands += rerun_command(recording, debrief.drive.result.deductions[i], *rerun) + '\n';
        }
    }
    if (table.rows.empty()) {
        return;
    }
    page.heading("The reruns");
    page.paragraph(
        "Each is this drive, simulated again from the time given with one thing changed. The speed is "
        "that at the last braking, or just before the mishap if there was none.");
    page.table(table);
    if (!commands.empty()) {
        page.paragraph(
            "These repeat the reruns that avoid it. Add --record FILE.mcap to watch or export one.");
        page.listing(commands);
    }
}

} // namespace

std::string debrief_html(const RecordedLesson& recording, const Debrief& debrief, const std::string& trainee,
                         const Occasion& occasion) {
    HtmlPage page("Debrief: " + debrief.drive.result.title);
    add_summary(page, recording, debrief, trainee, occasion);
    add_deductions(page, recording, debrief);
    page.heading("Map");
    page.figure(drive_map(recording, debrief));
    page.heading("Timeline");
    page.figure(drive_timeline(recording, debrief));
    page.table(events_table(recording, debrief));
    page.heading(debrief.reference ? "Against the reference drive" : "Plots");
    page.charts(drive_charts(recording.lesson(), debrief));
    add_evidence(page, recording, debrief);
    return page.html();
}

std::string debrief_page(const std::string& recording, const std::string& trainee, const Occasion& occasion) {
    const RecordedLesson lesson(recording);
    return debrief_html(lesson, make_debrief(lesson), trainee, occasion);
}

} // namespace driveloop
