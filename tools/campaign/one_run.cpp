#include "tools/campaign/one_run.h"

#include "io/files/signal_selection.h"
#include "io/files/stored_file.h"
#include "io/text/csv_table.h"
#include "io/text/strings.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/campaign/results_folder.h"
#include "tools/run/conduct.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

RunRequest request_of(const CampaignRun& run, RunRequest flags) {
    flags.setup = setup_of(run, std::move(flags.setup));
    flags.in_batch = true;
    return flags;
}

/// Before planning, which would hand a run with no end to the user at the keyboard.
void refuse_idle_run(const CampaignSettings& campaign, const RunRequest& request) {
    const Document document = load_setup(request.setup);
    const Section root = document.root();
    const Section run = root.section("run");
    if (!root.has("step") && !root.has("end") && !run.has("duration") && !run.has("inputs") &&
        !run.has("cycle")) {
        throw BadInput(
            {campaign.path}, "nothing would end a run",
            "Name a scenario that has steps, or give run.duration, run.inputs or run.cycle in [set].");
    }
}

/// A run reads its inputs and its cycle itself, so its settings hold only their names.
std::string fingerprint_of(const RunPlan& plan) {
    std::string text = DRIVELOOP_VERSION "\n" + plan.settings;
    for (const std::string& path : {plan.run.inputs, plan.run.cycle}) {
        text += path.empty() ? "" : read_text_file(path, csv_size_limit).text;
    }
    return driveloop::fingerprint_of(text);
}

std::string one_line(std::string_view text) {
    return joined(split(trimmed(text), '\n'), " ");
}

/// A check at the end has no detail of its own, so it gets the measures that it speaks of.
std::string what_was_seen(const CheckResult& check, const std::vector<RunMeasure>& measures) {
    std::string seen = "not met";
    for (const RunMeasure& measure : measures) {
        if (check.criterion.find(measure.name) != std::string::npos) {
            seen += fmt::format(", {} is {}", measure.name, to_string(measure));
        }
    }
    return check.detail.empty() ? seen : check.detail;
}

void take_scenario(const ScenarioResult& scenario, RunOutcome& outcome) {
    if (!scenario.unfinished.empty()) {
        outcome.reasons.push_back("the scenario did not finish: " + scenario.unfinished);
    }
    if (scenario.lesson && !scenario.lesson->passed) {
        outcome.reasons.push_back(scenario.lesson->verdict);
    }
    for (const auto& [measure, value] : scenario.values) {
        outcome.measures.push_back({measure.name, value, measure.unit,
                                    value * measure.shown_scale + measure.shown_offset, measure.shown_unit});
    }
    outcome.checks = scenario.checks;
    for (CheckResult& check : outcome.checks) {
        check.criterion = one_line(check.criterion);
        if (!check.passed) {
            outcome.reasons.push_back(fmt::format("{} ({}): {}", check.name, check.criterion,
                                                  what_was_seen(check, outcome.measures)));
        }
    }
}

RunOutcome judged(RunOutcome outcome, const RunReport& report) {
    if (report.result.ending == Ending::stopped) {
        return outcome;
    }
    outcome.simulated_time = report.result.time;
    outcome.wall_time = report.result.wall_time;
    outcome.notices = report.notices;
    if (report.scenario) {
        take_scenario(*report.scenario, outcome);
    }
    if (!report.cycle_trouble.empty()) {
        outcome.reasons.push_back("the cycle was given up: " + report.cycle_trouble);
    }
    for (const std::string& fault : report.faults_not_begun) {
        outcome.reasons.push_back("the fault " + fault + " was not tested");
    }
    if (outcome.checks.empty()) {
        outcome.notices.emplace_back("there is no check, so it is enough to reach the end");
    }
    outcome.verdict = outcome.reasons.empty() ? RunVerdict::passed : RunVerdict::failed;
    if (!report.invalid.empty()) {
        outcome.verdict = RunVerdict::invalid;
        outcome.reasons = report.invalid;
    }
    return outcome;
}

RunOutcome attempt(const RunPlan& plan, RunOutcome outcome, bool first) {
    try {
        return judged(outcome, conduct(plan));
    } catch (const BadInput& error) {
        if (StopSignals::requested()) {
            return outcome;
        }
        if (first) {
            throw;
        }
        outcome.verdict = RunVerdict::invalid;
        for (const Problem& problem : error.problems()) {
            outcome.reasons.push_back("it could not begin: " + problem.cause);
        }
        return outcome;
    }
}

} // namespace

RunOutcome prepare_run(const CampaignSettings& campaign, const CampaignRun& run, const RunRequest& flags) {
    const RunRequest request = request_of(run, flags);
    refuse_idle_run(campaign, request);
    const RunPlan plan = plan_run(request);
    const Simulation simulation(plan.model);
    const Scripts scripts(plan.run, plan.scenario, simulation);
    if (!campaign.plotted_origin.file.empty()) {
        select_signals(simulation.table(), joined(campaign.plotted, ","), campaign.plotted_origin);
    }
    return {.label = run.label,
            .fingerprint = fingerprint_of(plan),
            .clock = clock_names().at(static_cast<std::size_t>(plan.clock))};
}

RunOutcome make_run(const CampaignRun& run, RunOutcome outcome, const RunRequest& flags,
                    const RunCircumstances& circumstances) {
    RunPlan plan = plan_run(request_of(run, flags));
    plan.title = fmt::format("run {}, {}", run.label.number, run.label.name());
    outcome.fingerprint = fingerprint_of(plan); // a file may have been edited during the night
    const bool repeatable = plan.clock == Clock::fast;
    const KeptRecordings kept = circumstances.kept;
    const fs::path recording = circumstances.folder / recording_path(run.label);
    const auto record = [&] {
        prepare_to_store(recording);
        plan.request.record = recording;
    };
    // Recording is slower than simulating. A fast run gives the same bits again, so only a failure pays.
    if (kept == KeptRecordings::all || (kept == KeptRecordings::failures && !repeatable)) {
        record();
    }
    RunOutcome made;
    do {
        ++outcome.attempts;
        made = attempt(plan, outcome, circumstances.first && outcome.attempts == 1);
    } while (made.verdict == RunVerdict::invalid && !repeatable && outcome.attempts <= circumstances.retries);
    if (kept == KeptRecordings::failures && repeatable && !made.reasons.empty()) {
        record();
        made = attempt(plan, outcome, false);
    }

    std::error_code ignored;
    if (made.verdict == RunVerdict::not_run ||
        (made.verdict == RunVerdict::passed && kept != KeptRecordings::all)) {
        fs::remove(recording, ignored);
    } else if (!plan.request.record.empty() && fs::exists(recording, ignored)) {
        made.recording = recording_path(run.label);
    }
    return made;
}

} // namespace driveloop
