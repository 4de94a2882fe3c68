#include "tools/campaign/campaign_runner.h"

#include "io/text/strings.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/campaign/results_folder.h"
#include "tools/parallel/parallel_for.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ctime>
#include <iostream>
#include <map>
#include <set>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

std::string utc_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

/// The runs' indices, beginning with each that is the first to use a case. A wrong value is then found
/// before the thousands of combinations of right ones are tried.
std::vector<std::size_t> new_cases_first(const std::vector<CampaignRun>& runs) {
    std::vector<std::size_t> first;
    std::vector<std::size_t> rest;
    std::set<const std::vector<Override>*> seen;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const std::size_t before = seen.size();
        seen.insert(runs[i].layers.begin(), runs[i].layers.end());
        (seen.size() > before ? first : rest).push_back(i);
    }
    first.insert(first.end(), rest.begin(), rest.end());
    return first;
}

/// A campaign with the runs that a request picks, and their outcomes so far in the same order.
class PickedRuns {
public:
    explicit PickedRuns(const CampaignRequest& request)
        : request_(&request), campaign_(read_campaign(request.campaign)) {
        refuse_swept_flags(campaign_, request.flags.setup);
        std::vector<RunSelector> selectors;
        selectors.reserve(request.only.size());
        for (const std::string& text : request.only) {
            selectors.push_back({text, {"--only"}});
        }
        const std::vector<CampaignRun> all = select_runs(expand(campaign_), selectors);
        for (std::size_t i = request.shard.index - 1; i < all.size(); i += request.shard.count) {
            runs_.push_back(all[i]);
        }
        results_ = {.name = campaign_.name,
                    .description = campaign_.description,
                    .began = utc_now(),
                    .shard = request.shard,
                    .plotted = campaign_.plotted,
                    .runs = std::vector<RunOutcome>(runs_.size())};
        const std::vector<std::size_t> order = new_cases_first(runs_);
        parallel_for(order.size(), [&](std::size_t i) { prepare(order[i]); },
                     {.jobs = request.jobs, .progress = "runs read"});
        results_.fingerprint = fingerprint_of(DRIVELOOP_VERSION + request.flags.clock + request.flags.step +
                                              identity_of(all, request.flags.setup));
    }

    [[nodiscard]] const CampaignResults& results() const noexcept { return results_; }

    /// Takes over the verdicts of runs that are still the same. An invalid run is no verdict.
    void resume(const CampaignResults& earlier, const fs::path& folder) {
        std::map<std::size_t, const RunOutcome*> by_number;
        for (const RunOutcome& run : earlier.runs) {
            by_number[run.label.number] = &run;
        }
        for (RunOutcome& run : results_.runs) {
            const RunOutcome* old = by_number[run.label.number];
            if (old != nullptr && old->fingerprint == run.fingerprint &&
                old->label.name() == run.label.name() && old->verdict != RunVerdict::invalid) {
                run = *old;
            }
        }
        if (const std::size_t kept = runs_.size() - results_.count(RunVerdict::not_run); kept > 0) {
            results_.began = earlier.began;
            std::cerr << fmt::format("Resuming: {} of {} runs are in {} already. --fresh makes them again.\n",
                                     kept, runs_.size(), folder.string());
        }
    }

    /// Fast runs share the cores. The others follow one at a time, with the machine to themselves.
    void make_all(ResultsFolder& folder) {
        std::vector<std::size_t> fast;
        std::vector<std::size_t> paced;
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            if (const RunOutcome& run = results_.runs[i]; run.verdict == RunVerdict::not_run) {
                (run.clock == "fast" ? fast : paced).push_back(i);
            }
        }
        StopSignals signals;
        parallel_for(fast.size(), [&](std::size_t i) { make(fast[i], i == 0, folder); },
                     {.jobs = request_->jobs, .progress = "runs", .stop = &StopSignals::requested()});
        signals.forbid_suspending();
        for (std::size_t i = 0; i < paced.size() && !StopSignals::requested(); ++i) {
            const RunOutcome& run = results_.runs[paced[i]];
            std::cerr << fmt::format("Run {} ({} of {}): {}\n", run.label.number, i + 1, paced.size(),
                                     run.label.name());
            make(paced[i], i == 0 && fast.empty(), folder);
            std::cerr << "  " + to_string(run.verdict) + '\n';
        }
    }

private:
    void prepare(std::size_t i) {
        try {
            results_.runs[i] = prepare_run(campaign_, runs_[i], request_->flags);
        } catch (const BadInput& error) {
            std::vector<Problem> problems = error.problems();
            problems.back().remedy +=
                fmt::format(" This was found in run {} ({}).", runs_[i].label.number, runs_[i].label.name());
            throw BadInput(problems);
        }
    }

    void make(std::size_t i, bool first, ResultsFolder& folder) {
        RunOutcome& run = results_.runs[i];
        run = make_run(runs_[i], run, request_->flags,
                       {folder.path(), request_->kept, campaign_.retries, first});
        if (run.verdict != RunVerdict::not_run) {
            folder.enter(run);
        }
    }

    const CampaignRequest* request_;
    CampaignSettings campaign_;
    std::vector<CampaignRun> runs_;
    CampaignResults results_;
};

/// A few runs that are tried again must not replace the results of the whole night.
fs::path folder_of(const CampaignRequest& request, const std::string& name) {
    const fs::path out =
        request.out.empty() ? name + (request.only.empty() ? "_results" : "_selection") : request.out;
    const Shard& shard = request.shard;
    return shard.count > 1 ? out / fmt::format("shard_{}_of_{}", shard.index, shard.count) : out;
}

} // namespace

Shard parse_shard(const std::string& text) {
    const auto number = [](const std::string& digits) {
        std::size_t value = 0;
        const char* end = digits.data() + digits.size();
        return std::from_chars(digits.data(), end, value).ptr == end ? value : 0;
    };
    constexpr std::size_t most_shards = 100'000;
    const std::vector<std::string> parts = split(text.empty() ? "1/1" : text, '/');
    const Shard shard{number(parts.front()), number(parts.back())};
    if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count || shard.count > most_shards) {
        throw BadInput({"--shard"}, in_quotes(text) + " is not a shard",
                       "Write I/N, with I from 1 to N: 2/8 is the second of eight.");
    }
    return shard;
}

CampaignResults plan_campaign(const CampaignRequest& request) {
    return PickedRuns(request).results();
}

StoredResults run_campaign(const CampaignRequest& request) {
    PickedRuns runs(request);
    ResultsFolder folder(folder_of(request, runs.results().name));
    if (const auto earlier = request.earlier == EarlierResults::dropped ? std::nullopt : folder.earlier()) {
        if (earlier->name != runs.results().name) {
            throw BadInput({folder.path()}, "this folder holds the results of the campaign " + earlier->name,
                           "Name another folder with --output, or add --fresh to replace them.");
        }
        if (request.earlier == EarlierResults::kept || !earlier->complete()) {
            runs.resume(*earlier, folder.path());
        }
    }
    folder.begin(runs.results());
    runs.make_all(folder);
    folder.publish(runs.results());
    return {runs.results(), folder.path()};
}

std::string summarise_campaign(const std::string& name, const SetupRequest& flags) {
    const CampaignResults plan = plan_campaign({.campaign = name, .flags = {.setup = flags}});
    std::string text = fmt::format("{}\n{} runs", plan.description, plan.runs.size());
    for (auto first = plan.runs.begin(); first != plan.runs.end();) {
        const RunLabel& label = first->label;
        const auto end = std::find_if(first, plan.runs.end(),
                                      [&](const RunOutcome& run) { return run.label.suite != label.suite; });
        std::vector<std::string> sweeps;
        sweeps.reserve(label.cases.size());
        for (const auto& each : label.cases) {
            sweeps.push_back(each.first);
        }
        text += label.suite.empty() ? "" : fmt::format("\nsuite {}: {}", label.suite, end - first);
        text += sweeps.empty() ? "" : ", sweeping " + joined(sweeps);
        first = end;
    }
    return text;
}

} // namespace driveloop
