#pragma once

#include "tools/cli/command.h"
#include "tools/station/drive_choices.h"

#include <nlohmann/json_fwd.hpp>

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace driveloop {

class StationDrive;

/// The instructor's station, through a whole sitting: one drive after another, and the records of them.
/// One thread calls conduct_drives(), and any other may call the rest. Those throw BadInput.
class Station {
public:
    /// A command line that says how its run is driven, ended or logged is that one run, with no records.
    Station(const RunRequest& typed, const StationSettings& settings);

    /// Until the program is told to stop, or the one run is over. Prints each drive's report.
    ExitStatus conduct_drives(bool json);

    [[nodiscard]] const DriveChoices& choices() const noexcept { return choices_; }
    [[nodiscard]] bool keeps_records() const noexcept { return records_ != nullptr; }
    [[nodiscard]] Records& records();
    /// The one under way, or else the last.
    [[nodiscard]] std::shared_ptr<StationDrive> drive();

    /// Carries out the `command` of a message, if it has one.
    void obey(const nlohmann::ordered_json& message);
    /// The answer to any message.
    [[nodiscard]] nlohmann::ordered_json state(const nlohmann::ordered_json& message);
    /// An attempt's page, which is made when it is first asked for.
    [[nodiscard]] std::string debrief(std::int64_t attempt);

private:
    void set_up(const nlohmann::ordered_json& message);
    void remove_trainee(const std::string& name);
    void direct(const std::string& command, const nlohmann::ordered_json& message);
    [[nodiscard]] std::shared_ptr<StationDrive> open_drive();
    ExitStatus conduct_drive(StationDrive& drive, bool json);
    void keep_house(const std::stop_token& stop);
    ExitStatus hand_out_unstored();

    std::shared_ptr<ViewHost> views_;
    DriveChoices choices_;
    std::unique_ptr<Records> records_;
    std::mutex setting_up_;
    std::mutex debriefing_;
    std::atomic<std::uint64_t> changes_{0}; ///< of the records, so that pages know to read them again
    std::atomic<std::size_t> unstored_{0};

    std::mutex mutex_; ///< for the rest
    std::condition_variable news_;
    std::shared_ptr<StationDrive> drive_;
    std::string notice_; ///< what went wrong with the last drive
};

} // namespace driveloop
