#include "tools/campaign/summary_page.h"

#include "io/files/signal_selection.h"
#include "io/recording/recording_reader.h"
#include "io/text/strings.h"
#include "tools/report/html_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_charted = 10;
constexpr std::array verdict_tones{Tone::good, Tone::bad, Tone::warning, Tone::faint}; // as in RunVerdict

/// Values under names, in the order in which the names first came.
template <typename Value>
struct InOrder {
    std::vector<std::pair<std::string, Value>> entries;

    Value& operator[](const std::string& name) {
        const auto found = std::ranges::find(entries, name, [](const auto& entry) { return entry.first; });
        return found != entries.end() ? found->second : entries.emplace_back(name, Value{}).second;
    }
};

using VerdictCounts = std::array<std::size_t, run_verdict_names.size()>;

PageCell count_cell(std::size_t count, Tone tone) {
    return {std::to_string(count), count > 0 ? tone : Tone::faint};
}

std::string anchor_of(const RunOutcome& run) {
    return fmt::format("run-{}", run.label.number);
}

/// A case whose runs all fail, beside others that pass, points to the cause.
PageTable by_case(const std::vector<const RunOutcome*>& runs) {
    InOrder<InOrder<VerdictCounts>> sweeps;
    for (const RunOutcome* run : runs) {
        const auto verdict = static_cast<std::size_t>(run->verdict);
        ++sweeps["all"][""].at(verdict);
        for (const auto& [sweep, chosen] : run->label.cases) {
            ++sweeps[sweep][chosen].at(verdict);
        }
    }
    PageTable table{{"Sweep", "Case", "Passed", "Failed", "Invalid", "Not run"}};
    for (const auto& [sweep, cases] : sweeps.entries) {
        for (const auto& [name, counts] : cases.entries) {
            std::vector<PageCell>& row = table.rows.emplace_back();
            row = {name == cases.entries.front().first ? sweep : "", name};
            for (std::size_t i = 0; i < counts.size(); ++i) {
                row.push_back(count_cell(counts.at(i), verdict_tones.at(i)));
            }
        }
    }
    return table;
}

bool is_judged(const RunOutcome& run) {
    return run.verdict == RunVerdict::passed || run.verdict == RunVerdict::failed;
}

PageTable by_check(const std::vector<const RunOutcome*>& runs) {
    struct Tally {
        std::string criterion;
        std::size_t passed = 0;
        std::size_t failed = 0;
    };
    InOrder<Tally> checks;
    for (const RunOutcome* run : runs) {
        for (const CheckResult& check : is_judged(*run) ? run->checks : std::vector<CheckResult>()) {
            Tally& tally = checks[check.name];
            const bool same = tally.criterion.empty() || tally.criterion == check.criterion;
            tally.criterion = same ? check.criterion : "differs between runs";
            ++(check.passed ? tally.passed : tally.failed);
        }
    }
    PageTable table{{"Check", "Criterion", "Passed", "Failed"}};
    for (const auto& [name, tally] : checks.entries) {
        table.rows.push_back({name, tally.criterion, count_cell(tally.passed, Tone::good),
                              count_cell(tally.failed, Tone::bad)});
    }
    return table;
}

PageTable by_measure(const std::vector<const RunOutcome*>& runs) {
    using Reading = std::pair<const RunMeasure*, const RunOutcome*>;
    InOrder<std::vector<Reading>> measures;
    for (const RunOutcome* run : runs) {
        for (const RunMeasure& measure : run->measures) {
            if (is_judged(*run) && !std::isnan(measure.value)) {
                measures[measure.name].emplace_back(&measure, run);
            }
        }
    }
    PageTable table{{"Measure", "Least", "In run", "Greatest", "In run"}};
    for (const auto& [name, readings] : measures.entries) {
        const auto [least, greatest] =
            std::ranges::minmax(readings, {}, [](const Reading& each) { return each.first->value; });
        table.rows.push_back({name, to_string(*least.first), std::to_string(least.second->label.number),
                              to_string(*greatest.first), std::to_string(greatest.second->label.number)});
    }
    return table;
}

PageTable by_run(const std::vector<const RunOutcome*>& runs) {
    PageTable table{{"Run"}};
    for (const auto& each : runs.front()->label.cases) {
        table.header.push_back(each.first);
    }
    table.header.emplace_back("Verdict");
    InOrder<bool> measures;
    for (const RunOutcome* run : runs) {
        for (const RunMeasure& measure : run->measures) {
            measures[measure.name] = true;
        }
    }
    for (const auto& each : measures.entries) {
        table.header.push_back(each.first);
    }
    for (const RunOutcome* run : runs) {
        std::vector<PageCell>& row = table.rows.emplace_back(1, std::to_string(run->label.number));
        for (const auto& each : run->label.cases) {
            row.emplace_back(each.second);
        }
        row.emplace_back(to_string(run->verdict), verdict_tones.at(static_cast<std::size_t>(run->verdict)));
        row.back().link = run->reasons.empty() ? "" : anchor_of(*run);
        for (const auto& each : measures.entries) {
            const auto found = std::ranges::find(run->measures, each.first, &RunMeasure::name);
            row.emplace_back(found == run->measures.end() ? "-" : to_string(*found));
        }
    }
    return table;
}

/// One chart for each entry of `plotted`. Throws BadInput.
std::vector<Chart> charts_of(const fs::path& path, const std::vector<std::string>& plotted) {
    RecordingReader recording(path);
    const SignalTable& table = recording.run().table;
    std::vector<Chart> charts;
    std::vector<std::vector<SignalId>> signals;
    for (const std::string& names : plotted) {
        const std::vector<SignalId>& ids = signals.emplace_back(select_signals(table, names));
        const std::string& unit = table[ids.front()].unit;
        Chart& chart = charts.emplace_back(Chart{names, "time (s)", unit == "1" ? "" : unit});
        for (const SignalId id : ids) {
            chart.lines.push_back({.label = ids.size() > 1 ? table[id].name : ""});
        }
    }
    while (const auto sample = recording.next_sample()) {
        const double time = static_cast<double>(sample->tick) * recording.run().step;
        for (std::size_t chart = 0; chart < charts.size(); ++chart) {
            for (std::size_t line = 0; line < signals[chart].size(); ++line) {
                charts[chart].lines[line].points.push_back({time, sample->values[signals[chart][line]]});
            }
        }
    }
    return charts;
}

void add_troubles(HtmlPage& page, const CampaignResults& results, const fs::path& folder) {
    std::size_t listed = 0;
    for (const RunOutcome& run : results.runs) {
        if (run.reasons.empty()) {
            continue;
        }
        if (++listed == 1) {
            page.heading("Runs that did not pass");
        }
        page.subheading(
            fmt::format("Run {}, {}: {}", run.label.number, to_string(run.verdict), run.label.name()),
            anchor_of(run));
        page.list(run.reasons);
        if (run.recording.empty()) {
            continue;
        }
        page.paragraph("Recording: " + run.recording, Tone::faint);
        try {
            if (listed <= most_charted) {
                page.charts(charts_of(folder / run.recording, results.plotted));
            }
        } catch (const BadInput& error) {
            page.paragraph("There is no chart: " + error.problems().front().cause + ".", Tone::faint);
        }
    }
}

void add_notices(HtmlPage& page, const CampaignResults& results) {
    InOrder<std::size_t> counts;
    for (const RunOutcome& run : results.runs) {
        for (const std::string& notice : run.notices) {
            ++counts[notice];
        }
    }
    std::vector<std::string> items;
    items.reserve(counts.entries.size());
    for (const auto& [notice, count] : counts.entries) {
        items.push_back(fmt::format("In {} run{}, {}.", count, count == 1 ? "" : "s", notice));
    }
    if (!items.empty()) {
        page.heading("Notes");
        page.list(items);
    }
}

void add_table(HtmlPage& page, const PageTable& table) {
    if (!table.rows.empty()) {
        page.table(table);
    }
}

} // namespace

std::string summary_page(const CampaignResults& results, const fs::path& folder) {
    HtmlPage page("Campaign " + results.name);
    const bool failed = results.count(RunVerdict::failed) > 0;
    page.paragraph(results.headline(), failed                                 ? Tone::bad
                                       : results.status() == ExitStatus::done ? Tone::good
                                                                              : Tone::warning);
    if (!results.description.empty()) {
        page.paragraph(results.description);
    }
    page.paragraph(fmt::format("Begun at {} with Driveloop {}.", results.began, DRIVELOOP_VERSION),
                   Tone::faint);

    InOrder<std::vector<const RunOutcome*>> suites;
    for (const RunOutcome& run : results.runs) {
        suites[run.label.suite].push_back(&run);
    }
    for (const auto& [name, runs] : suites.entries) {
        page.heading(name.empty() ? "Verdicts" : "Suite " + name);
        add_table(page, by_case(runs));
        add_table(page, by_check(runs));
        add_table(page, by_measure(runs));
    }
    add_notices(page, results);
    add_troubles(page, results, folder);
    for (const auto& [name, runs] : suites.entries) {
        page.heading(name.empty() ? "Every run" : "Every run of " + name);
        page.table(by_run(runs));
    }
    return page.html();
}

} // namespace driveloop
