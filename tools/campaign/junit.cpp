#include "tools/campaign/junit.h"

#include "io/text/strings.h"
#include "tools/plot/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace driveloop {
namespace {

std::string totals(std::span<const RunOutcome> runs) {
    const auto count = [&](RunVerdict verdict) {
        return std::ranges::count(runs, verdict, &RunOutcome::verdict);
    };
    double time = 0;
    for (const RunOutcome& run : runs) {
        time += run.wall_time;
    }
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", runs.size(),
                       count(RunVerdict::failed), count(RunVerdict::invalid), count(RunVerdict::not_run),
                       time);
}

std::string test_case(const RunOutcome& run, const std::string& suite, const std::filesystem::path& folder) {
    std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n", suite,
                                  markup_text(run.label.name()), run.wall_time);
    if (run.verdict == RunVerdict::not_run) {
        xml += "      <skipped message=\"the campaign was interrupted\"/>\n";
    } else if (run.verdict != RunVerdict::passed) {
        xml += fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{2}</{0}>\n",
                           run.verdict == RunVerdict::failed ? "failure" : "error", to_string(run.verdict),
                           markup_text(joined(run.reasons, "; ")));
    }
    std::string output;
    for (const RunMeasure& measure : run.measures) {
        output +=
            markup_text(fmt::format("{} = {:.6g} {}", measure.name, measure.value, measure.unit)) + '\n';
    }
    if (!run.recording.empty()) {
        // Jenkins and GitLab link to a file that is named like this.
        output += "[[ATTACHMENT|" + markup_text(folder / run.recording) + "]]\n";
    }
    xml += output.empty() ? "" : "      <system-out>" + output + "</system-out>\n";
    return xml + "    </testcase>\n";
}

} // namespace

std::string junit_report(const CampaignResults& results, const std::filesystem::path& folder) {
    std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n",
                                  markup_text(results.name), totals(results.runs));
    for (auto first = results.runs.begin(); first != results.runs.end();) {
        const std::string& name = first->label.suite;
        const auto end = std::find_if(first, results.runs.end(),
                                      [&](const RunOutcome& run) { return run.label.suite != name; });
        const std::string suite = markup_text(name.empty() ? results.name : results.name + "." + name);
        xml += fmt::format("  <testsuite name=\"{}\" {} timestamp=\"{}\">\n", suite, totals({first, end}),
                           markup_text(results.began.substr(0, results.began.find('Z'))));
        for (; first != end; ++first) {
            xml += test_case(*first, suite, folder);
        }
        xml += "  </testsuite>\n";
    }
    return xml + "</testsuites>\n";
}

} // namespace driveloop
