#include "tools/campaign/merge.h"

#include "io/files/stored_file.h"
#include "io/text/strings.h"
#include "tools/campaign/results_folder.h"
#include "tools/campaign/results_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

using ShardsByIndex = std::map<std::size_t, StoredResults>;

bool has_journal(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / journal_name, ignored);
}

std::set<fs::path> shard_folders(const fs::path& folder) {
    std::set<fs::path> found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().filename().string().starts_with("shard_") && has_journal(entry.path())) {
            found.insert(entry.path());
        }
    }
    if (found.empty() && !has_journal(folder)) {
        throw BadInput({folder}, "there are no results of a shard here",
                       "Name the folder that `driveloop test --shard` wrote to.");
    }
    return found.empty() ? std::set{folder} : found;
}

void add_shard(const fs::path& folder, ShardsByIndex& shards) {
    const CampaignResults shard = read_journal(folder / journal_name);
    if (!shards.empty()) {
        const auto& [first, first_folder] = shards.begin()->second;
        if (shard.shard.count != first.shard.count) {
            throw BadInput({folder},
                           fmt::format("this is one of {} shards, but {} is one of {}", shard.shard.count,
                                       first_folder.string(), first.shard.count),
                           "Name the folders of one set of shards, or remove the older ones.");
        }
        if (shard.fingerprint != first.fingerprint) {
            throw BadInput({folder},
                           "this shard was run with other files, flags or another Driveloop than " +
                               first_folder.string(),
                           "Run the older one again, in the same way as the others.");
        }
    }
    const auto [place, added] = shards.emplace(shard.shard.index, StoredResults{shard, folder});
    if (std::error_code ignored; !added && !fs::equivalent(folder, place->second.folder, ignored)) {
        throw BadInput({folder},
                       fmt::format("shard {} is also in {}", place->first, place->second.folder.string()),
                       "Name only one of the two.");
    }
}

void refuse_missing(const ShardsByIndex& shards) {
    constexpr std::size_t most_named = 20;
    const std::size_t count = shards.begin()->second.results.shard.count;
    std::vector<std::string> missing;
    for (std::size_t index = 1; index <= count && missing.size() < most_named; ++index) {
        if (!shards.contains(index)) {
            missing.push_back(fmt::format("{}/{}", index, count));
        }
    }
    if (!missing.empty()) {
        throw BadInput(
            {"--merge"},
            fmt::format("{} of the {} shards are missing: {}", count - shards.size(), count, joined(missing)),
            "Run each with --shard, or name its folder too.");
    }
}

/// As a hard link where it can be, so that it takes no more room.
void bring_recording(const fs::path& from, const fs::path& to) {
    std::error_code error;
    if (!fs::exists(from, error) || fs::equivalent(from, to, error)) {
        return;
    }
    prepare_to_store(to);
    fs::remove(to, error);
    fs::create_hard_link(from, to, error);
    if (error && !fs::copy_file(from, to, error)) {
        throw BadInput({to}, "cannot be written: " + error.message(), "Make room, and merge again.");
    }
}

fs::path destination(const ShardsByIndex& shards, const std::string& out) {
    const auto& [first, folder] = shards.begin()->second;
    if (first.shard.count == 1) {
        return out.empty() ? folder : fs::path(out);
    }
    const fs::path chosen = out.empty() ? (folder / "..").lexically_normal() : fs::path(out);
    for (const auto& [index, shard] : shards) {
        if (std::error_code ignored; fs::equivalent(chosen, shard.folder, ignored)) {
            throw BadInput({"--output"}, fmt::format("{} is the folder of shard {}", out, index),
                           "Name another folder.");
        }
    }
    return chosen;
}

} // namespace

StoredResults merge_shards(const std::vector<std::string>& folders, const std::string& out) {
    ShardsByIndex shards;
    for (const std::string& given : folders) {
        for (const fs::path& folder : shard_folders(given)) {
            add_shard(folder, shards);
        }
    }
    refuse_missing(shards);

    CampaignResults whole = shards.begin()->second.results;
    whole.shard = {};
    whole.runs.clear();
    for (const auto& [index, shard] : shards) {
        whole.began = std::min(whole.began, shard.results.began);
        std::ranges::copy(shard.results.runs, std::back_inserter(whole.runs));
    }
    std::ranges::sort(whole.runs, {}, [](const RunOutcome& run) { return run.label.number; });

    ResultsFolder folder(destination(shards, out));
    if (const auto earlier = folder.earlier(); earlier && earlier->name != whole.name) {
        throw BadInput({folder.path()}, "this folder holds the results of the campaign " + earlier->name,
                       "Name another folder with --output.");
    }
    folder.begin(whole);
    for (const auto& [index, shard] : shards) {
        for (const RunOutcome& run : shard.results.runs) {
            if (!run.recording.empty()) {
                bring_recording(shard.folder / run.recording, folder.path() / run.recording);
            }
        }
    }
    folder.publish(whole);
    return {whole, folder.path()};
}

} // namespace driveloop
