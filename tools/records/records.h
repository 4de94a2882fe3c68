#pragma once

#include "tools/records/database.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr int records_version = 1;
inline constexpr const char* records_file_name = "records.sqlite";

struct Trainee {
    std::int64_t id = 0;
    std::string name;
};

/// How an attempt came out.
struct AttemptOutcome {
    struct Mark {
        std::string rule;
        std::string title;
        int points = 0;
        double time = 0; ///< s
        std::string cause;
    };

    bool finished = false;    ///< the lesson reached its verdict, and was not ended before
    std::optional<int> score; ///< none for a drive that is no lesson
    bool passed = false;
    double duration = 0; ///< s
    std::uint64_t rewinds = 0;
    std::string verdict;
    std::vector<Mark> deductions;
};

struct Attempt {
    std::int64_t id = 0;
    std::int64_t trainee_id = 0;
    std::string trainee;
    std::string began; ///< ISO 8601, UTC
    std::string lesson, title;
    int revision = 0;
    std::string lesson_version, vehicle,
        vehicle_version; ///< a version is a checksum of the resolved settings
    std::string load, weather;
    std::string script; ///< the scripted drive that took the trainee's place, if one did
    std::string program_version;
    std::optional<AttemptOutcome> outcome; ///< none while it runs, or if the program died before its end
};

/// A folder with the trainees and their attempts in one SQLite file, and each attempt's recording and
/// debrief. Any thread may call it, and several programs may share the folder. Calls throw BadInput.
class Records {
public:
    /// The folder that is used unless another is named.
    static std::filesystem::path usual_folder();

    /// Without `create`, the records must exist. `place` is the folder, or its file.
    Records(const std::filesystem::path& place, bool create);

    [[nodiscard]] const std::filesystem::path& folder() const noexcept { return folder_; }
    [[nodiscard]] std::filesystem::path recording_of(std::int64_t attempt) const;
    [[nodiscard]] std::filesystem::path debrief_of(std::int64_t attempt) const;

    /// By name.
    std::vector<Trainee> trainees();
    /// Throws if there is none of that name.
    Trainee trainee(const std::string& name);
    Trainee add_trainee(const std::string& name);
    /// With every attempt, recording and debrief. Gives the number of attempts.
    std::size_t remove_trainee(std::int64_t id);

    /// In order of time; of everyone if no trainee is given.
    std::vector<Attempt> attempts(std::optional<std::int64_t> trainee = std::nullopt);
    std::optional<Attempt> attempt(std::int64_t id);
    /// Sets aside room on the disk for the outcome, or refuses. Gives the attempt's number.
    std::int64_t begin_attempt(const Attempt& attempt);
    /// Takes back one that was never driven.
    void withdraw_attempt(std::int64_t id);
    /// It is on the disk when this returns, unless unstored() lists it. It does not throw.
    void store_outcome(std::int64_t id, const AttemptOutcome& outcome);

    /// Tries again to store the outcomes that the disk would not take, and gives those that are left.
    std::map<std::int64_t, AttemptOutcome> unstored();

private:
    void prepare_schema(bool create);
    void reserve_room();
    void write_outcome(std::int64_t id, const AttemptOutcome& outcome);
    void store_waiting();
    void remove_files(std::int64_t attempt) const;
    std::vector<Attempt> select_attempts(const std::string& condition, std::int64_t value);

    std::filesystem::path file_;
    std::filesystem::path folder_;
    std::mutex mutex_;
    Database database_;
    std::map<std::int64_t, AttemptOutcome> waiting_;
};

} // namespace driveloop
