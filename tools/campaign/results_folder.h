#pragma once

#include "tools/campaign/results.h"

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

namespace driveloop {

inline constexpr const char* journal_name = "journal.jsonl";

/// The folder of a campaign's or a shard's results, which one process at a time may have.
/// Every member throws BadInput.
class ResultsFolder {
public:
    /// Makes it if need be.
    explicit ResultsFolder(std::filesystem::path path);
    ResultsFolder(const ResultsFolder&) = delete;
    ResultsFolder& operator=(const ResultsFolder&) = delete;
    ResultsFolder(ResultsFolder&&) = delete;
    ResultsFolder& operator=(ResultsFolder&&) = delete;
    ~ResultsFolder();

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    /// What its journal holds, if it has one.
    [[nodiscard]] std::optional<CampaignResults> earlier() const;

    /// Begins the journal anew with these results, and removes the earlier reports and recordings that are
    /// no part of them.
    void begin(const CampaignResults& results);
    /// From any thread. The outcome is on the disk when it returns.
    void enter(const RunOutcome& run);
    /// Writes the JSON, JUnit and HTML reports.
    void publish(const CampaignResults& results) const;

private:
    std::filesystem::path path_;
    int lock_ = -1;
    int journal_ = -1;
    std::mutex mutex_;
};

/// The path within such a folder of a run's recording.
std::string recording_path(const RunLabel& run);

} // namespace driveloop
