#include "tools/campaign/results_folder.h"

#include "io/files/stored_file.h"
#include "tools/campaign/junit.h"
#include "tools/campaign/results_json.h"
#include "tools/campaign/summary_page.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <set>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

constexpr const char* json_name = "results.json";
constexpr const char* junit_name = "junit.xml";
constexpr const char* page_name = "report.html";

/// Those of a run that was killed are in no journal as kept, so they are found by the runs' names.
void remove_recordings(const fs::path& folder, const CampaignResults& earlier, const CampaignResults& now) {
    std::set<std::string> kept;
    for (const RunOutcome& run : now.runs) {
        kept.insert(run.recording);
    }
    std::error_code ignored;
    for (const RunOutcome& run : earlier.runs) {
        if (const std::string name = recording_path(run.label); !kept.contains(name)) {
            fs::remove(folder / name, ignored);
        }
    }
}

} // namespace

ResultsFolder::ResultsFolder(fs::path path) : path_(std::move(path)) {
    prepare_to_store(path_ / journal_name);
    lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    // Some network file systems have no locks, which is no reason to refuse.
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock_);
        throw BadInput({path_}, "another campaign is writing to this folder",
                       "Wait for it to end, or name another folder with --output.");
    }
}

ResultsFolder::~ResultsFolder() {
    close(journal_);
    close(lock_);
}

std::optional<CampaignResults> ResultsFolder::earlier() const {
    std::error_code ignored;
    return fs::exists(path_ / journal_name, ignored) ? std::optional(read_journal(path_ / journal_name))
                                                     : std::nullopt;
}

void ResultsFolder::begin(const CampaignResults& results) {
    CampaignResults replaced;
    try {
        replaced = earlier().value_or(replaced);
    } catch (const BadInput&) {
        replaced.runs.clear(); // a damaged journal is replaced all the same, and its recordings stay
    }
    store_file(path_ / journal_name, journal_heading(results));
    remove_recordings(path_, replaced, results);
    std::error_code ignored;
    for (const char* name : {json_name, junit_name, page_name}) {
        fs::remove(path_ / name, ignored);
    }
    journal_ = open((path_ / journal_name).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}

void ResultsFolder::enter(const RunOutcome& run) {
    const std::string line = journal_line(run);
    const std::scoped_lock lock(mutex_);
    errno = ENOSPC; // which a short write does not set
    if (write(journal_, line.data(), line.size()) != std::ssize(line) || fdatasync(journal_) != 0) {
        const std::string why = std::generic_category().message(errno);
        close(std::exchange(journal_, -1)); // nothing may follow a line that was cut short
        throw BadInput({path_ / journal_name}, "cannot be written: " + why,
                       "Make room, and give the same command again to go on.");
    }
}

void ResultsFolder::publish(const CampaignResults& results) const {
    store_file(path_ / json_name, json_report(results));
    store_file(path_ / junit_name, junit_report(results, path_));
    store_file(path_ / page_name, summary_page(results, path_));
    std::error_code ignored;
    fs::remove(path_ / "recordings", ignored); // only if it is empty
}

std::string recording_path(const RunLabel& run) {
    constexpr std::size_t longest_name = 100;
    std::string words = run.suite;
    for (const auto& each : run.cases) {
        words += (words.empty() ? "" : "-") + each.second;
    }
    std::erase_if(words,
                  [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_' && c != '.'; });
    return fmt::format("recordings/{:04}{}{}.mcap", run.number, words.empty() ? "" : "-",
                       words.substr(0, longest_name));
}

} // namespace driveloop
