#include "io/text/strings.h"
#include "tools/proving/drivetrain_charts.h"
#include "tools/proving/proof.h"
#include "tools/report/html_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

/// One vehicle's result in one run.
struct Outcome {
    const ProvingRun* run;
    std::size_t run_place; ///< among its test's runs
    std::size_t vehicle;
    const ProvingResult* result;
};

/// Letters stand for two vehicles, since their names may be long, or nearly the same.
std::string letter_of(std::size_t vehicle) {
    return {static_cast<char>('A' + vehicle)};
}

std::string whose(const Proof& proof, std::size_t vehicle) {
    return proof.vehicles.size() > 1 ? letter_of(vehicle) + ": " : "";
}

/// A run's conditions alone, such as "from 80 to 64 km/h".
std::string conditions_text(const ProvingRun& run) {
    return std::string(trimmed(run.title().substr(run.test->title.size())));
}

/// Short enough for a legend.
std::string conditions_label(const ProvingRun& run) {
    const ProvingConditions& conditions = run.conditions;
    if (conditions.gear) {
        return fmt::format("gear {}", *conditions.gear);
    }
    return fmt::format("{:.3g} to {:.3g}", conditions.from.value_or(0) / kilometre_an_hour,
                       conditions.to.value_or(0) / kilometre_an_hour) +
           (conditions.pedal ? fmt::format(", {:.3g} %", 100 * *conditions.pedal) : "");
}

PageCell limit_cell(const ProvingResult& result) {
    return result.limit == LimitCause::none ? PageCell("–", Tone::faint) : PageCell(to_string(result.limit));
}

PageCell verdict_cell(const ProvingResult& result) {
    return !result.passed   ? PageCell()
           : *result.passed ? PageCell("pass", Tone::good)
                            : PageCell("FAIL", Tone::bad);
}

double main_value(const std::optional<ProvingResult>& result) {
    return result && !result->figures.empty() ? result->figures.front().value : std::nan("");
}

std::vector<PageCell> summary_row(const ProofEntry& entry) {
    std::vector<PageCell> row{entry.run.title(), {"", Tone::faint}};
    row[0].link = entry.run.test->name;
    for (const std::optional<ProvingResult>& result : entry.results) {
        if (!result || result->figures.empty()) {
            row.insert(row.end(), {"–", {result ? "no result" : "does not apply", Tone::faint}, ""});
            continue;
        }
        row[1].text = result->figures.front().label;
        row.insert(row.end(), {result->figures.front().shown(), limit_cell(*result), verdict_cell(*result)});
    }
    if (entry.results.size() == 2) {
        const double change = main_value(entry.results[1]) / main_value(entry.results[0]) - 1;
        const bool meaningful = std::isfinite(change) && std::abs(main_value(entry.results[0])) > 1e-3;
        row.emplace_back(meaningful ? fmt::format("{:+.1f} %", 100 * change) : "–").shade =
            meaningful ? 3 * change : 0;
    }
    return row;
}

void add_summary(const Proof& proof, HtmlPage& page) {
    PageTable table{{"Test", "Figure"}};
    for (std::size_t v = 0; v < proof.vehicles.size(); ++v) {
        table.header.insert(table.header.end(),
                            {proof.vehicles.size() > 1 ? letter_of(v) : "Result", "Limited by", "Mark"});
    }
    if (proof.vehicles.size() == 2) {
        table.header.emplace_back("B against A");
    }
    std::vector<std::string> left_out;
    for (const ProofEntry& entry : proof.entries) {
        if (entry.applies()) {
            table.rows.push_back(summary_row(entry));
        } else {
            left_out.push_back(entry.run.title() + ": " + entry.obstacles.front() + ".");
        }
    }
    page.heading("Results");
    page.table(table);
    if (!left_out.empty()) {
        page.subheading("Tests that do not apply");
        page.list(left_out);
    }
}

/// Puts each vehicle's chart beside the other's of the same title.
void add_drivetrains(const Proof& proof, HtmlPage& page) {
    std::vector<std::pair<std::string, Chart>> charts;
    for (std::size_t v = 0; v < proof.vehicles.size(); ++v) {
        for (Chart& chart : drivetrain_charts(proof.vehicles[v])) {
            const std::string title = std::exchange(chart.title, whose(proof, v) + chart.title);
            const auto twin = std::ranges::find(charts, title, &std::pair<std::string, Chart>::first);
            charts.emplace(twin == charts.end() ? twin : twin + 1, title, std::move(chart));
        }
    }
    std::vector<Chart> ordered(charts.size());
    std::ranges::transform(charts, ordered.begin(), &std::pair<std::string, Chart>::second);
    page.heading("Drivetrain");
    page.charts(ordered);
}

std::string label_of(const Proof& proof, const Outcome& outcome, bool several_runs) {
    if (several_runs) {
        return outcome.vehicle == 0 ? conditions_label(*outcome.run) : "";
    }
    return proof.vehicles.size() > 1 ? letter_of(outcome.vehicle) : "";
}

/// Charts of one line are laid over those of the same title: a colour for each run, and B dashed.
std::vector<Chart> merged_charts(const Proof& proof, const std::vector<Outcome>& outcomes,
                                 bool several_runs) {
    std::vector<Chart> charts;
    for (const Outcome& outcome : outcomes) {
        for (Chart chart : outcome.result->charts) {
            if (chart.lines.size() != 1) {
                chart.title = whose(proof, outcome.vehicle) + chart.title +
                              (several_runs ? ", " + conditions_text(*outcome.run) : "");
                charts.push_back(std::move(chart));
                continue;
            }
            PlotLine& line = chart.lines.front();
            line.label = label_of(proof, outcome, several_runs);
            line.colour = static_cast<int>(several_runs ? outcome.run_place : outcome.vehicle);
            line.dashed = outcome.vehicle > 0;
            if (const auto same = std::ranges::find(charts, chart.title, &Chart::title);
                same != charts.end()) {
                same->lines.push_back(std::move(line));
            } else {
                charts.push_back(std::move(chart));
            }
        }
    }
    return charts;
}

/// A row for each outcome, which suits a test with several runs.
PageTable table_by_run(const Proof& proof, const std::vector<Outcome>& outcomes) {
    PageTable table{{"Run"}};
    for (const ProvingFigure& figure : outcomes.front().run->test->figures) {
        table.header.push_back(figure.label);
    }
    table.header.insert(table.header.end(), {"Limited by", "What was seen"});
    for (const Outcome& outcome : outcomes) {
        std::vector<PageCell>& row = table.rows.emplace_back(
            1, PageCell(whose(proof, outcome.vehicle) + conditions_text(*outcome.run)));
        for (const ProvingFigure& figure : outcome.result->figures) {
            row.emplace_back(figure.shown());
        }
        row.insert(row.end(), {limit_cell(*outcome.result),
                               outcome.result->reason + " " + joined(outcome.result->notes, " ")});
    }
    return table;
}

void add_single_run(const Proof& proof, const std::vector<Outcome>& outcomes, HtmlPage& page) {
    PageTable table{{"Figure"}};
    for (const Outcome& outcome : outcomes) {
        table.header.push_back(proof.vehicles.size() > 1 ? letter_of(outcome.vehicle) : "Result");
        for (std::size_t f = 0; f < outcome.result->figures.size(); ++f) {
            const ProvingFigure& figure = outcome.result->figures[f];
            if (f == table.rows.size()) {
                table.rows.push_back({figure.label});
            }
            table.rows[f].resize(table.header.size() - 1);
            table.rows[f].emplace_back(figure.shown());
        }
    }
    page.table(table);
    for (const Outcome& outcome : outcomes) {
        const ProvingResult& result = *outcome.result;
        std::string text = !result.passed ? "" : *result.passed ? "Passed. " : "Failed. ";
        text += result.limit == LimitCause::none ? "" : "Limited by " + to_string(result.limit) + ". ";
        text += result.reason + " " + joined(result.notes, " ");
        if (!trimmed(text).empty()) {
            page.paragraph(whose(proof, outcome.vehicle) + text,
                           result.passed == false ? Tone::bad : Tone::plain);
        }
    }
}

void add_test(const Proof& proof, const ProvingTest& test, HtmlPage& page) {
    std::vector<Outcome> outcomes;
    std::size_t runs = 0;
    for (const ProofEntry& entry : proof.entries) {
        if (entry.run.test != &test || !entry.applies()) {
            continue;
        }
        for (std::size_t v = 0; v < entry.results.size(); ++v) {
            if (const auto& result = entry.results[v]) {
                outcomes.push_back({&entry.run, runs, v, &*result});
            }
        }
        ++runs;
    }
    if (outcomes.empty()) {
        return;
    }
    const bool in_each_gear = outcomes.front().run->conditions.gear.has_value();
    page.heading(runs == 1 ? outcomes.front().run->title()
                           : test.title + (in_each_gear ? " in each gear" : ""),
                 test.name);
    page.paragraph(test.method, Tone::faint);
    if (runs > 1) {
        page.table(table_by_run(proof, outcomes));
    } else {
        add_single_run(proof, outcomes, page);
    }
    page.charts(merged_charts(proof, outcomes, runs > 1));
}

} // namespace

std::string to_html(const Proof& proof) {
    std::vector<std::string> names(proof.vehicles.size());
    std::ranges::transform(proof.vehicles, names.begin(), &ProvingVehicle::name);
    HtmlPage page("Proving " + joined(names, " against "));
    for (std::size_t v = 0; v < names.size(); ++v) {
        page.paragraph(whose(proof, v) + names[v] + ". " + replaced(proof.vehicles[v].summary(), "\n", "; ") +
                       ".");
    }
    page.paragraph(
        fmt::format("Simulated on smooth, level ground of friction {:g}, unless a test names another.{}",
                    proof.vehicles.front().facts().friction,
                    names.size() > 1 ? " Where a chart has both vehicles, B is dashed." : ""),
        Tone::faint);
    add_summary(proof, page);
    add_drivetrains(proof, page);
    const ProvingTest* last = nullptr;
    for (const ProofEntry& entry : proof.entries) {
        if (std::exchange(last, entry.run.test) != entry.run.test) {
            add_test(proof, *entry.run.test, page);
        }
    }
    return page.html();
}

} // namespace driveloop
