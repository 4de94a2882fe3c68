#include "config/reader/campaign/campaign_runs.h"

#include "io/text/strings.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace driveloop {
namespace {

constexpr std::size_t most_runs = 100'000;
constexpr std::size_t most_sweeps = 16;   // of one run
constexpr std::size_t longest_case = 200; // bytes of its name, with the most runs; fewer leave room for more

std::string dotted_key(const Override& change) {
    return change.tables.empty() ? change.value.key : joined(change.tables, ".") + "." + change.value.key;
}

/// The flag that replaces the part which a key names or lies in; null for any other key.
const std::string* flag_for(const std::string& key, const SetupRequest& flags) {
    return key == "vehicle"  ? &flags.vehicle
           : key == "ground" ? &flags.ground
           : key == "rig"    ? &flags.rig
                             : nullptr;
}

bool names_a_file(const Override& change) {
    return change.tables.empty() &&
           (change.value.key == "scenario" || flag_for(change.value.key, {}) != nullptr);
}

bool is_replaced(const Override& change, const SetupRequest& flags) {
    const std::string* flag = flag_for(change.value.key, flags);
    return change.tables.empty() && flag != nullptr && !flag->empty();
}

void add_sweep(const CampaignSweep& sweep, std::size_t room, std::vector<CampaignRun>& runs) {
    if (runs.size() * sweep.cases.size() > room) {
        throw BadInput(sweep.origin,
                       fmt::format("with the sweep {} there are more than {} runs", sweep.name, most_runs),
                       "Try fewer cases, or make several campaigns of it.");
    }
    if (runs.front().label.cases.size() == most_sweeps) {
        throw BadInput(sweep.origin, fmt::format("more than {} sweeps apply to one run", most_sweeps),
                       "Join some into the cases of one sweep, or move what does not vary to [set].");
    }
    if (std::ranges::count(runs.front().label.cases, sweep.name,
                           [](const auto& each) { return each.first; }) > 0) {
        throw BadInput(sweep.origin, "these runs already have a sweep named " + sweep.name,
                       "Give it another name, or keep only one of the two.");
    }
    for (const SweepCase& each : sweep.cases) {
        if (runs.size() * each.name.size() > most_runs * longest_case / sweep.cases.size()) {
            throw BadInput(sweep.origin,
                           fmt::format("{} is too long to name so many runs by", in_quotes(each.name)),
                           "Write each value as a case with a short name, such as [sweep.load.empty].");
        }
    }
    std::vector<CampaignRun> more;
    for (const CampaignRun& run : runs) {
        for (const SweepCase& each : sweep.cases) {
            CampaignRun& added = more.emplace_back(run);
            added.label.cases.emplace_back(sweep.name, each.name);
            added.layers.push_back(&each.changes);
        }
    }
    runs = std::move(more);
}

void require_a_match(const std::vector<CampaignRun>& runs, const RunSelector& selector) {
    if (std::ranges::none_of(runs, [&](const auto& run) { return run.label.matches(selector.text); })) {
        throw BadInput(selector.origin, in_quotes(selector.text) + " matches no run",
                       "Name a suite, or cases as SWEEP=CASE with commas between. The first run is \"" +
                           runs.front().label.name() + "\".");
    }
}

bool matches_any(const CampaignRun& run, const std::vector<RunSelector>& selectors) {
    return std::ranges::any_of(selectors, [&](const auto& each) { return run.label.matches(each.text); });
}

void exclude(const std::vector<RunSelector>& selectors, std::vector<CampaignRun>& runs) {
    for (const RunSelector& selector : selectors) {
        require_a_match(runs, selector);
    }
    std::erase_if(runs, [&](const CampaignRun& run) { return matches_any(run, selectors); });
    if (runs.empty()) {
        throw BadInput(selectors.front().origin, "every run is excluded", "Exclude fewer.");
    }
}

std::string text_of(const std::vector<Override>& changes) {
    std::string text;
    for (const Override& change : changes) {
        text += joined(change.tables, ".") + " " + write_toml({.children = {change.value}});
    }
    return text;
}

} // namespace

std::string RunLabel::name() const {
    std::vector<std::string> terms;
    terms.reserve(cases.size());
    for (const auto& [sweep, chosen] : cases) {
        terms.push_back(fmt::format("{}={}", sweep, chosen));
    }
    if (suite.empty()) {
        return terms.empty() ? "run" : joined(terms);
    }
    return terms.empty() ? suite : suite + ": " + joined(terms);
}

bool RunLabel::matches(const std::string& selector) const {
    std::vector<std::string> own{suite, std::to_string(number)};
    for (const auto& [sweep, chosen] : cases) {
        own.push_back(fmt::format("{}={}", sweep, chosen));
    }
    const auto is_own = [&](const std::string& term) {
        const std::string pattern = joined(split(term, '='), "=");
        return !term.empty() && std::ranges::any_of(own, [&](const std::string& name) {
            return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
        });
    };
    // A comma with no space after it may be a decimal comma.
    const std::string terms = replaced(selector, ": ", ", ");
    return std::ranges::all_of(split(terms, ','), is_own) ||
           std::ranges::all_of(split(replaced(terms, ", ", "\n"), '\n'), is_own);
}

std::vector<CampaignRun> expand(const CampaignSettings& campaign) {
    std::vector<CampaignRun> all;
    for (const CampaignSuite& suite : campaign.suites) {
        std::vector<CampaignRun> runs{{{.suite = suite.name}, {&campaign.common.changes, &suite.changes}}};
        for (const CampaignSuite* level : {&campaign.common, &suite}) {
            for (const CampaignSweep& sweep : level->sweeps) {
                add_sweep(sweep, most_runs - std::min(all.size(), most_runs), runs);
            }
        }
        exclude(suite.excluded, runs);
        std::ranges::move(runs, std::back_inserter(all));
    }
    exclude(campaign.common.excluded, all);
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i].label.number = i + 1;
    }
    return all;
}

std::vector<CampaignRun> select_runs(std::vector<CampaignRun> runs,
                                     const std::vector<RunSelector>& selectors) {
    for (const RunSelector& selector : selectors) {
        require_a_match(runs, selector);
    }
    std::erase_if(runs,
                  [&](const CampaignRun& run) { return !selectors.empty() && !matches_any(run, selectors); });
    return runs;
}

SetupRequest setup_of(const CampaignRun& run, SetupRequest flags) {
    for (const std::vector<Override>* layer : run.layers) {
        for (const Override& change : *layer) {
            const Node& value = change.value;
            if (change.tables.empty() && value.key == "scenario") {
                flags.scenario = locate(FileKind::scenario, value.text, value.as_path(), value.origin);
            } else if (!is_replaced(change, flags)) {
                flags.changes.push_back(change);
            }
        }
    }
    // A vehicle that a late sweep chooses must not wipe out what an early one set on it.
    std::ranges::stable_partition(flags.changes, names_a_file);
    return flags;
}

void refuse_swept_flags(const CampaignSettings& campaign, const SetupRequest& flags) {
    std::set<std::string> keys;
    for (const std::string& setting : flags.overrides) {
        keys.insert(dotted_key(parse_override(setting)));
    }
    const auto undone = [&](const Override& each) {
        return is_replaced(each, flags) || keys.contains(dotted_key(each));
    };
    const auto refuse_undone = [&](const CampaignSuite& suite) {
        for (const CampaignSweep& sweep : suite.sweeps) {
            const auto found = std::ranges::find_if(sweep.cases, [&](const SweepCase& each) {
                return !each.changes.empty() && std::ranges::all_of(each.changes, undone);
            });
            if (found != sweep.cases.end()) {
                throw BadInput(
                    sweep.origin,
                    fmt::format("the sweep {} sets {}, and so does the command line", sweep.name,
                                dotted_key(found->changes.front())),
                    fmt::format("To try one case, give --only \"{}={}\".", sweep.name, found->name));
            }
        }
    };
    refuse_undone(campaign.common);
    std::ranges::for_each(campaign.suites, refuse_undone);
}

std::string identity_of(const std::vector<CampaignRun>& runs, const SetupRequest& flags) {
    std::string text = joined(flags.overrides, "\n");
    std::set<const std::vector<Override>*> layers;
    std::set<std::string> choices;
    for (const CampaignRun& run : runs) {
        text += run.label.name() + '\n';
        for (const std::vector<Override>* layer : run.layers) {
            text += layers.insert(layer).second ? text_of(*layer) : "";
        }
        // Each combination of scenario, vehicle, ground and rig is loaded once.
        SetupRequest files = setup_of(run, flags);
        std::erase_if(files.changes, [](const Override& change) { return !names_a_file(change); });
        files.overrides.clear();
        if (choices.insert(files.scenario + text_of(files.changes)).second) {
            text += load_setup(files).to_toml();
        }
    }
    return text;
}

} // namespace driveloop
