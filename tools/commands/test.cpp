#include "io/text/strings.h"
#include "tools/campaign/merge.h"
#include "tools/campaign/results_json.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/setup_options.h"
#include "tools/parallel/parallel_for.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace driveloop {
namespace {

struct TestOptions {
    std::vector<std::string> names;
    CampaignRequest request;
    std::string shard, jobs, keep;
    bool merge = false, list = false, resume = false, fresh = false, json = false;
};

CampaignRequest request_of(const TestOptions& options) {
    if (options.names.size() > 1) {
        throw BadInput({"driveloop test"}, "the word " + in_quotes(options.names[1]) + " was not expected",
                       "Give one campaign, and put quotes around a value that has a space in it.");
    }
    if (options.resume && options.fresh) {
        throw BadInput({"--fresh"}, "--resume asks for the opposite", "Give one of the two.");
    }
    CampaignRequest request = options.request;
    request.campaign = options.names.front();
    request.shard = parse_shard(options.shard);
    request.jobs = parse_jobs(options.jobs);
    request.kept =
        static_cast<KeptRecordings>(parse_choice(options.keep, {"failures", "all", "none"}, "--keep"));
    request.earlier = options.resume  ? EarlierResults::kept
                      : options.fresh ? EarlierResults::dropped
                                      : EarlierResults::kept_if_unfinished;
    return request;
}

ExitStatus list_runs(const TestOptions& options) {
    const CampaignResults plan = plan_campaign(request_of(options));
    if (options.json) {
        std::cout << json_report(plan);
        return ExitStatus::done;
    }
    for (const RunOutcome& run : plan.runs) {
        std::cout << fmt::format("{:>5}  {}\n", run.label.number, run.label.name());
    }
    return ExitStatus::done;
}

ExitStatus test(const TestOptions& options) {
    if (options.merge && (options.list || !options.shard.empty() || !options.request.only.empty())) {
        throw BadInput({"--merge"}, "a merge takes whole shards, and makes no runs",
                       "Leave out --list, --shard and --only.");
    }
    if (options.list) {
        return list_runs(options);
    }
    const auto [results, folder] =
        options.merge ? merge_shards(options.names, options.request.out) : run_campaign(request_of(options));
    if (options.json) {
        std::cout << json_report(results);
    } else {
        std::cout << to_text(results) << "The summary is " << (folder / "report.html").string() << '\n';
    }
    if (!results.complete()) {
        std::cerr << (options.merge ? "A shard is unfinished. Give its command again, and then merge again.\n"
                                    : "The campaign was interrupted. The same command goes on with it.\n");
    }
    return results.status();
}

} // namespace

void declare_test(const Command& program) {
    const auto options = std::make_shared<TestOptions>();
    CampaignRequest& request = options->request;
    const Command command =
        program.subcommand("test", "Run a campaign: scenarios across swept settings, judged");
    command.option("campaign", options->names,
                   "A shipped name or a TOML file; with --merge, folders of results");
    command.require("campaign");
    declare_setup_options(command, request.flags.setup);
    command.option("--clock", request.flags.clock, "realtime, fast or lockstep (default: as for run)");
    command.option("--step", request.flags.step, "The step, from 0.0001 to 0.005 s (default: 0.001)");
    command.flag("--strict", request.flags.strict,
                 "Do not run in real time if the system refuses any real-time request");
    command.option("-o,--output", request.out, "The folder for the results (default: NAME_results)");
    command.option("--only", request.only,
                   "Only a suite, a run's number, or cases such as surface=ice; may be repeated");
    command.flag("--list", options->list, "List the runs, and make none");
    command.option("--jobs", options->jobs, "Fast runs at a time (default: one for each core)");
    command.option("--keep", options->keep, "Whose recordings to keep: failures (the default), all or none");
    command.flag("--resume", options->resume,
                 "Keep the verdicts of a finished campaign too, and make the rest");
    command.flag("--fresh", options->fresh, "Begin again, even if the campaign was interrupted");
    command.option("--shard", options->shard, "I/N: make only part I of N, from 1");
    command.flag("--merge", options->merge, "Join the shards in these folders into one set of reports");
    command.flag("--json", options->json, "Print the report as JSON");
    command.footer("Examples:\n"
                   "  driveloop test brakes\n"
                   "  driveloop test brakes --rig bench.toml --only surface=ice\n"
                   "  parallel driveloop test brakes --jobs 1 --shard {}/4 ::: 1 2 3 4\n"
                   "  driveloop test --merge brakes_results");
    command.action([options] { return test(*options); });
}

} // namespace driveloop
