#include "io/text/strings.h"
#include "rt_core/control/shift_controller.h"
#include "rt_core/driveline/driveline.h"
#include "tools/proving/drivetrain_charts.h"
#include "tools/report/html_page.h"
#include "tools/tuning/tuning.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace driveloop {
namespace {

std::string capitalised(std::string text) {
    text.front() = static_cast<char>(std::toupper(text.front()));
    return text;
}

void add_targets(const Tuning& tuning, HtmlPage& page) {
    PageTable table{
        {"Target", "Test", "Figure", "Wanted", "Tolerance", "Before", "Tuned", "Residual", "Limited by", ""}};
    for (std::size_t t = 0; t < tuning.results.size(); ++t) {
        const SpecTarget& target = tuning.targets[t];
        const ProvingResult& result = tuning.results[t];
        const std::string bound = target.bound == TargetBound::exactly    ? ""
                                  : target.bound == TargetBound::at_least ? "> "
                                                                          : "< ";
        ProvingFigure tolerance = target.figure;
        tolerance.unit = tolerance.quantity == Quantity::temperature ? "K" : tolerance.unit;
        table.rows.push_back(
            {target.name,
             target.title(),
             {target.figure.label, Tone::faint},
             bound + target.figure.shown(),
             tolerance.shown(target.tolerance),
             {tuning.before[t].figure(target.figure.name).shown(), Tone::faint},
             result.figure(target.figure.name).shown(),
             residual_text(target, result),
             result.limit == LimitCause::none ? "–" : to_string(result.limit),
             tuning.is_met(t) ? PageCell("met", Tone::good) : PageCell("MISSED", Tone::bad)});
    }
    page.heading("Targets");
    page.table(table);
    page.paragraph("Before is the class's vehicle with the known values put in, and nothing fitted.",
                   Tone::faint);
}

void add_open_points(const Tuning& tuning, HtmlPage& page) {
    page.heading("What the data cannot settle");
    for (const MissedTarget& missed : tuning.missed) {
        page.paragraph(explain(tuning, missed), Tone::bad);
    }
    for (const ConfusedParameters& confused : tuning.confused) {
        page.paragraph(explain(tuning, confused), Tone::warning);
    }
    Places assumed;
    for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
        if (tuning.source_of(p) == ValueSource::assumed) {
            assumed.push_back(p);
        }
    }
    if (!assumed.empty()) {
        page.paragraph("These are only assumed from the class: " + tuning.labels_of(assumed) + ".");
    }
    if (tuning.missed.empty() && tuning.confused.empty()) {
        page.paragraph(
            "No targets contradict each other, and no fitted value could be traded for another unseen.");
    }
}

void add_parameters(const Tuning& tuning, HtmlPage& page) {
    PageTable table{
        {"Parameter", "Source", "Before", "Tuned", "Give or take", "Lowest", "Highest", "Fitted to"}};
    for (const ValueSource source : {ValueSource::fitted, ValueSource::given, ValueSource::assumed}) {
        for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
            const TunedParameter& parameter = tuning.parameters[p];
            if (tuning.source_of(p) != source) {
                continue;
            }
            const bool fitted = source == ValueSource::fitted;
            const auto if_fitted = [&](double value, Tone tone) {
                return PageCell(fitted ? parameter.figure.shown(value) : "", tone);
            };
            table.rows.push_back({capitalised(parameter.figure.label),
                                  {to_string(source), fitted ? Tone::good : Tone::plain},
                                  if_fitted(parameter.figure.value, Tone::faint),
                                  parameter.figure.shown(tuning.values[p]),
                                  if_fitted(tuning.uncertainty[p], Tone::plain),
                                  if_fitted(parameter.lowest, Tone::faint),
                                  if_fitted(parameter.highest, Tone::faint),
                                  tuning.names_of(tuning.fitted_to[p])});
        }
    }
    page.heading("Parameters");
    page.table(table);
    page.paragraph("Give or take is how far the targets' tolerances leave a value open. Lowest and highest "
                   "are its physical bounds.",
                   Tone::faint);
}

PageCell sensitivity_cell(const Sensitivity& sensitivity) {
    const double percent = 100 * sensitivity.share;
    if (!std::isfinite(percent) || std::abs(percent) < 0.1) {
        return {std::string(std::isfinite(percent) ? "" : "–")};
    }
    PageCell cell(fmt::format("{:+.1f}", percent));
    cell.shade = percent / 20;
    return cell;
}

/// Tests run across and parameters down, some columns at a time so that the page can be printed.
void add_sensitivities(const Tuning& tuning, HtmlPage& page) {
    constexpr std::size_t columns = 8;
    page.heading("Which parameter moves which test");
    page.paragraph("The change in each result, in per cent, when one parameter of the tuned vehicle is "
                   "raised by the amount shown, "
                   "from the slope at its tuned value. An empty cell is under 0.1 %, and a dash was not "
                   "tried. A test marked * is not in the sheet.",
                   Tone::faint);
    const std::size_t count = tuning.targets.size();
    const std::size_t tables = (count + columns - 1) / columns;
    for (std::size_t part = 0; part < tables; ++part) {
        PageTable table{{"Parameter", "Raised by"}};
        for (std::size_t t = part * count / tables; t < (part + 1) * count / tables; ++t) {
            table.header.push_back(fmt::format("{}: {}{}", tuning.targets[t].title(),
                                               replaced(tuning.targets[t].figure.name, "_", " "),
                                               t < tuning.results.size() ? "" : " *"));
        }
        for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
            const TunedParameter& parameter = tuning.parameters[p];
            std::vector<PageCell> row{capitalised(parameter.figure.label),
                                      {parameter.figure.shown(parameter.spread), Tone::faint}};
            bool moves_any = false;
            for (std::size_t t = part * count / tables; t < (part + 1) * count / tables; ++t) {
                moves_any =
                    row.emplace_back(sensitivity_cell(tuning.sensitivities[t][p])).shade != 0 || moves_any;
            }
            if (moves_any) {
                table.rows.push_back(std::move(row));
            }
        }
        page.table(table);
    }
}

void add_shift_points(const ProvingVehicle& vehicle, HtmlPage& page) {
    const ShiftSettings& shifts = vehicle.shifting();
    const DrivelineSettings& driveline = vehicle.driveline();
    if (vehicle.gears() < 2 || shifts.lines) {
        return;
    }
    const auto shown = [](double speed) { return fmt::format("{:.0f} rpm", speed / rpm); };
    PageTable table{{"Gears", "Up at", "Lands at", "Down at", "Quick: up at", "Lands at", "Down at"}};
    for (std::size_t n = 0; n < shifts.normal.up.size(); ++n) {
        std::vector<PageCell>& row =
            table.rows.emplace_back(1, PageCell(fmt::format("{} and {}", n + 1, n + 2)));
        for (const ShiftPoints& points : {shifts.normal, shifts.quick.value_or(shifts.normal)}) {
            row.insert(row.end(),
                       {shown(points.up[n]),
                        shown(points.up[n] * driveline.gearbox.ratios[n + 1] / driveline.gearbox.ratios[n]),
                        shown(points.down[n])});
        }
    }
    page.paragraph(fmt::format("Every upshift is below the governed speed of {}, every downshift is above "
                               "the idle speed of {}, and every "
                               "upshift lands above the new gear's downshift point.",
                               shown(driveline.engine.curves.governed_speed),
                               shown(driveline.engine.curves.idle_speed)));
    page.table(table);
}

} // namespace

std::string to_html(const Tuning& tuning, const SpecSheet& sheet, const ProvingVehicle& vehicle,
                    const std::string& vehicle_file) {
    HtmlPage page("Tuning " + vehicle.name());
    page.paragraph(fmt::format("{}Tuned from {}, in the class of {}. {}.",
                               sheet.description.empty() ? "" : sheet.description + ". ",
                               std::filesystem::path(sheet.path).filename().string(), sheet.class_name,
                               replaced(vehicle.summary(), "\n", "; ")));
    if (const std::size_t missed = tuning.count_missed(); missed > 0) {
        page.paragraph(fmt::format("Missed: {} of the {} targets.", missed, tuning.results.size()),
                       Tone::bad);
    } else {
        page.paragraph(tuning.results.empty() ? "The sheet has no targets, so nothing was fitted."
                                              : "Every target is met.",
                       Tone::good);
    }
    if (!tuning.results.empty()) {
        add_targets(tuning, page);
    }
    add_open_points(tuning, page);
    add_parameters(tuning, page);
    add_sensitivities(tuning, page);
    page.heading("Drivetrain and shift points");
    add_shift_points(vehicle, page);
    page.charts(drivetrain_charts(vehicle));
    page.heading("The vehicle file");
    page.listing(vehicle_file);
    return page.html();
}

} // namespace driveloop
