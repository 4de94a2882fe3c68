#include "tools/compare/comparison_report.h"

#include "io/text/strings.h"
#include "tools/report/html_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace driveloop {
namespace {

/// The unit that an engineer reads a signal in.
struct ShownUnit {
    std::string name;
    double size = 1; ///< in SI

    explicit ShownUnit(const SignalInfo& signal) : name(signal.unit == "1" ? "" : signal.unit) {
        if (signal.unit == "rad" || (signal.unit == "rad/s" && signal.name.ends_with("_rate"))) {
            name = replaced(name, "rad", "deg");
            size = degree;
        } else if (signal.unit == "rad/s" && !signal.name.starts_with("wheel.")) {
            name = "rpm";
            size = rpm;
        }
    }
};

std::string figure(double value) {
    return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string span_of(Stretch stretch) {
    return fmt::format("{:.12g} to {:.12g} s", stretch.from, stretch.to);
}

PageTable error_table(const std::vector<SignalError>& errors) {
    PageTable table{{"Signal", "Unit", "RMS error", "Peak error", "at s", "Trace's peak", "RMS / peak",
                     "Tolerance", "Result"}};
    for (const SignalError& error : errors) {
        const ShownUnit unit(error.signal);
        std::vector<std::string> limits;
        if (error.rms_limit > 0) {
            limits.push_back(figure(error.rms_limit / unit.size) + " RMS");
        }
        if (error.peak_limit > 0) {
            limits.push_back(figure(error.peak_limit / unit.size) + " peak");
        }
        table.rows.push_back(
            {error.signal.name, unit.name, figure(error.rms / unit.size), figure(error.peak / unit.size),
             fmt::format("{:.2f}", error.peak_time), figure(error.logged_peak / unit.size),
             error.logged_peak > 0 ? fmt::format("{:.2f} %", 100 * error.rms / error.logged_peak) : "",
             joined(limits),
             !error.judged()  ? PageCell()
             : error.passed() ? PageCell("within", Tone::good)
                              : PageCell("OUTSIDE", Tone::bad)});
    }
    return table;
}

PageTable parameter_table(const DriveFit& fit) {
    PageTable table{{"Parameter", "Unit", "Start", "Fitted", "Lowest", "Highest", ""}};
    for (const auto& [setting, value, at_bound] : fit.parameters) {
        const auto shown = [](double number) { return fmt::format("{:.5g}", number); };
        table.rows.push_back({setting.name, setting.unit, shown(setting.start), shown(value),
                              shown(setting.lowest), shown(setting.highest),
                              at_bound == 0 ? PageCell() : PageCell("at its bound", Tone::warning)});
    }
    return table;
}

std::vector<std::string> remarks_on(const DriveFit& fit) {
    std::vector<std::string> remarks;
    if (!fit.converged) {
        remarks.push_back(fmt::format("The fit was still improving after {} rounds.", fit.iterations));
    }
    for (const std::vector<std::string>& names : fit.unsettled) {
        remarks.push_back(names.size() == 1 ? "This stretch says little about " + names.front() + "."
                                            : "This stretch cannot tell these apart: " + joined(names) + ".");
    }
    return remarks;
}

struct TitledTable {
    std::string title;
    PageTable table;
    std::vector<std::string> remarks;
};

std::vector<TitledTable> tables_of(const ComparisonReport& report) {
    const std::string judged = span_of(report.judged.stretch);
    if (!report.fit) {
        return {{"Error from " + judged, error_table(report.judged.errors)}};
    }
    const FitReport& fit = *report.fit;
    const std::string fitted = span_of(fit.fitted.stretch);
    return {{"Parameters fitted on " + fitted, parameter_table(fit.fit), remarks_on(fit.fit)},
            {"Error where it was fitted, " + fitted, error_table(fit.fitted.errors)},
            {"Error before the fit, " + judged, error_table(fit.before)},
            {"Error after the fit, " + judged, error_table(report.judged.errors)}};
}

std::string aligned(const PageTable& table) {
    std::vector<std::vector<PageCell>> rows{{table.header.begin(), table.header.end()}};
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    std::vector<std::size_t> widths(table.header.size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].text.size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += i < 2 || i + 1 == row.size() ? fmt::format("{:<{}}  ", row[i].text, widths[i])
                                                 : fmt::format("{:>{}}  ", row[i].text, widths[i]);
        }
        text += fmt::format("  {}\n", trimmed(line));
    }
    return text;
}

/// The trace and the model, and then their difference.
std::array<Chart, 2> charts_of(const SignalError& error, double time_zero) {
    const ShownUnit unit(error.signal);
    const std::string clock = time_zero == 0 ? "time, s" : fmt::format("s after {:.12g}", time_zero);
    Chart overlay{error.signal.name, clock, unit.name, {{"trace"}, {"Driveloop"}}};
    Chart difference{error.signal.name + ": Driveloop less the trace", clock, unit.name, {{.colour = 2}}};
    for (std::size_t i = 0; i < error.times.size(); ++i) {
        const double time = error.times[i] - time_zero;
        overlay.lines[0].points.push_back({time, error.logged[i] / unit.size});
        overlay.lines[1].points.push_back({time, error.simulated[i] / unit.size});
        difference.lines[0].points.push_back({time, (error.simulated[i] - error.logged[i]) / unit.size});
    }
    return {overlay, difference};
}

/// A calendar's clock has too many digits for an axis.
double time_zero_of(const StretchErrors& part) {
    return std::abs(part.stretch.from) > 1e5 ? part.stretch.from : 0;
}

void add_charts(HtmlPage& page, const std::string& title, const StretchErrors& part) {
    page.heading(title + ", " + span_of(part.stretch));
    for (const SignalError& error : part.errors) {
        const auto [overlay, difference] = charts_of(error, time_zero_of(part));
        page.charts({overlay, difference});
    }
}

std::string title_of(const ComparisonReport& report) {
    const auto name = [](const std::string& path) { return std::filesystem::path(path).filename().string(); };
    return name(report.setup) + " against " + name(report.trace);
}

} // namespace

bool ComparisonReport::passed() const {
    return !failed_at && std::ranges::all_of(judged.errors, &SignalError::passed);
}

std::string ComparisonReport::verdict() const {
    if (failed_at) {
        return fmt::format("The simulation's state stopped being finite at {:.12g} s.", *failed_at);
    }
    std::vector<std::string> outside;
    for (const SignalError& error : judged.errors) {
        if (!error.passed()) {
            outside.push_back(error.signal.name);
        }
    }
    if (!outside.empty()) {
        return "Outside the tolerance: " + joined(outside) + ".";
    }
    return std::ranges::any_of(judged.errors, &SignalError::judged)
               ? "Within every tolerance."
               : "Nothing was judged: no signal that was compared has a tolerance.";
}

std::string comparison_text(const ComparisonReport& report) {
    std::string text = title_of(report) + "\n";
    for (const auto& [title, table, remarks] : tables_of(report)) {
        text += table.rows.empty() ? "" : "\n" + title + "\n" + aligned(table);
        for (const std::string& remark : remarks) {
            text += "  " + remark + "\n";
        }
    }
    return text + "\n" + report.verdict() + "\n";
}

std::string comparison_page(const ComparisonReport& report) {
    HtmlPage page(title_of(report));
    const bool judged = std::ranges::any_of(report.judged.errors, &SignalError::judged);
    page.paragraph(report.verdict(), !report.passed() ? Tone::bad : judged ? Tone::good : Tone::warning);
    page.listing(report.vehicle);
    for (const std::string& notice : report.notices) {
        page.paragraph("Note: " + notice + ".", Tone::faint);
    }
    for (const auto& [title, table, remarks] : tables_of(report)) {
        page.heading(title);
        page.table(table);
        for (const std::string& remark : remarks) {
            page.paragraph(remark);
        }
    }
    add_charts(page, report.fit ? "Where it was judged" : "Plots", report.judged);
    if (report.fit) {
        add_charts(page, "Where it was fitted", report.fit->fitted);
    }
    return page.html();
}

std::string comparison_sheet(const ComparisonReport& report) {
    std::vector<Chart> charts;
    charts.reserve(report.judged.errors.size());
    for (const SignalError& error : report.judged.errors) {
        charts.push_back(charts_of(error, time_zero_of(report.judged))[0]);
    }
    return svg_sheet(title_of(report), charts);
}

} // namespace driveloop
