#include "tools/records/records.h"

#include "drivers/can/descriptor.h"
#include "io/text/problems.h"
#include "io/text/strings.h"
#include "io/text/text_file.h"
#include "tools/records/trainee_lock.h"

#include <fmt/core.h>

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t application_id = 0x44524C50; // "DRLP"
constexpr std::size_t longest_name = 200;           // bytes
constexpr off_t reserved_room = 2 * mebibyte;       // many times what an outcome and its journal take

// Numbers are never used again, since files are named after them.
constexpr std::array schema{
    R"(CREATE TABLE trainee (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE))",
    R"(CREATE TABLE attempt (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    trainee INTEGER NOT NULL REFERENCES trainee ON DELETE CASCADE,
    began TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    lesson TEXT NOT NULL, title TEXT NOT NULL, revision INTEGER NOT NULL, lesson_version TEXT NOT NULL,
    vehicle TEXT NOT NULL, vehicle_version TEXT NOT NULL, load TEXT NOT NULL, weather TEXT NOT NULL,
    script TEXT NOT NULL, program_version TEXT NOT NULL,
    finished INTEGER, score INTEGER, passed INTEGER, duration REAL, rewinds INTEGER, verdict TEXT))",
    R"(CREATE TABLE deduction (
    attempt INTEGER NOT NULL REFERENCES attempt ON DELETE CASCADE,
    rule TEXT NOT NULL, title TEXT NOT NULL, points INTEGER NOT NULL, time REAL, cause TEXT NOT NULL))",
    "CREATE INDEX attempt_by_trainee ON attempt (trainee)",
    "CREATE INDEX deduction_by_attempt ON deduction (attempt)"};

fs::path file_in(const fs::path& place, bool create) {
    std::error_code error;
    if (fs::is_regular_file(place, error)) {
        return place;
    }
    // Scores are personal, so a new folder is the user's alone.
    if (create && fs::create_directories(place, error)) {
        fs::permissions(place, fs::perms::owner_all, error);
    }
    if (create && error) {
        throw BadInput({place}, "cannot make the folder of records: " + error.message(),
                       "Name a folder that you may write to, with --records.");
    }
    if (!create && !fs::exists(place / records_file_name, error)) {
        throw BadInput({place}, "there are no records here yet",
                       "Add a trainee at the station or with driveloop records add, or name another folder "
                       "with --records.");
    }
    return place / records_file_name;
}

std::string checked_name(const std::string& typed) {
    std::string name(trimmed(typed));
    const auto is_control = [](unsigned char byte) { return byte < 32 || byte == 127; };
    if (name.empty() || name.size() > longest_name || std::ranges::any_of(name, is_control) ||
        decode_text("the name", name).text != name) {
        throw BadInput({"trainee"}, in_quotes(typed) + " cannot be a trainee's name",
                       fmt::format("Give one line of UTF-8 text, of at most {} bytes.", longest_name));
    }
    return name;
}

Attempt attempt_in(const Database::Row& row) {
    Attempt attempt{row.whole(0),
                    row.whole(1),
                    row.text(2),
                    row.text(3),
                    row.text(4),
                    row.text(5),
                    static_cast<int>(row.whole(6)),
                    row.text(7),
                    row.text(8),
                    row.text(9),
                    row.text(10),
                    row.text(11),
                    row.text(12),
                    row.text(13)};
    if (!row.is_null(14)) {
        attempt.outcome = {.finished = row.whole(14) != 0,
                           .score = row.is_null(15) ? std::nullopt
                                                    : std::optional(static_cast<int>(row.whole(15))),
                           .passed = row.whole(16) != 0,
                           .duration = row.number(17),
                           .rewinds = static_cast<std::uint64_t>(row.whole(18)),
                           .verdict = row.text(19)};
    }
    return attempt;
}

} // namespace

fs::path Records::usual_folder() {
    const auto folder_in = [](const char* variable) {
        const char* value = std::getenv(variable);
        return fs::path(value ? value : "");
    };
    const fs::path chosen = folder_in("XDG_DATA_HOME");
    return (chosen.is_absolute() ? chosen : folder_in("HOME") / ".local/share") / "driveloop/records";
}

Records::Records(const fs::path& place, bool create)
    : file_(file_in(place, create)), folder_(fs::absolute(file_).parent_path()), database_(file_, create) {
    prepare_schema(create);
}

void Records::prepare_schema(bool create) {
    const auto is_new = [&] { return database_.whole("SELECT count(*) FROM sqlite_schema") == 0; };
    if (create && is_new()) {
        database_.transaction([&] {
            if (!is_new()) { // another program was first
                return;
            }
            for (const char* statement : schema) {
                database_.run(statement);
            }
            database_.run(fmt::format("PRAGMA application_id = {}", application_id).c_str());
            database_.run(fmt::format("PRAGMA user_version = {}", records_version).c_str());
        });
    }
    if (database_.whole("PRAGMA application_id") != application_id) {
        throw BadInput({file_}, "this SQLite file does not hold Driveloop's records",
                       "Name another folder with --records.");
    }
    if (const std::int64_t version = database_.whole("PRAGMA user_version").value_or(0);
        version != records_version) {
        throw BadInput({file_},
                       fmt::format("the records are in format {}, and this program reads format {}", version,
                                   records_version),
                       "Use the version of Driveloop that made them, or a later one.");
    }
}

fs::path Records::recording_of(std::int64_t attempt) const {
    return folder_ / "attempts" / fmt::format("{}.mcap", attempt);
}

fs::path Records::debrief_of(std::int64_t attempt) const {
    return recording_of(attempt).replace_extension(".html");
}

std::vector<Trainee> Records::trainees() {
    const std::scoped_lock lock(mutex_);
    std::vector<Trainee> all;
    database_.run("SELECT id, name FROM trainee ORDER BY name COLLATE NOCASE", {},
                  [&](const Database::Row& row) { all.push_back({row.whole(0), row.text(1)}); });
    return all;
}

Trainee Records::trainee(const std::string& name) {
    std::vector<std::string> names;
    for (const Trainee& each : trainees()) {
        if (each.name == trimmed(name)) {
            return each;
        }
        names.push_back(each.name);
    }
    const auto guess = nearest_name(name, names);
    throw BadInput({"trainee"}, "there is no trainee named " + in_quotes(name),
                   guess ? "Did you mean " + *guess + "?" : "driveloop records list names them all.");
}

Trainee Records::add_trainee(const std::string& name) {
    const std::string checked = checked_name(name);
    const std::scoped_lock lock(mutex_);
    const auto id =
        database_.whole("INSERT OR IGNORE INTO trainee (name) VALUES (?) RETURNING id", {checked});
    if (!id) {
        throw BadInput({"trainee"}, "there is a trainee named " + in_quotes(checked) + " already",
                       "Add something that tells the two apart, such as a class.");
    }
    return {*id, checked};
}

void Records::remove_files(std::int64_t attempt) const {
    for (const fs::path& file : {recording_of(attempt), debrief_of(attempt)}) {
        if (std::error_code error; !fs::remove(file, error) && error) {
            throw BadInput({file}, "cannot be removed: " + error.message(),
                           "Remove it by hand, and try again.");
        }
    }
}

std::size_t Records::remove_trainee(std::int64_t id) {
    const std::scoped_lock lock(mutex_);
    const TraineeLock not_driving(folder_, id, TraineeLock::Purpose::removal);
    // The files go first: that makes room on a full disk, and a crash in between leaves none without an
    // owner.
    const std::vector<Attempt> theirs = select_attempts("trainee.id = ?", id);
    for (const Attempt& each : theirs) {
        remove_files(each.id);
        waiting_.erase(each.id);
    }
    database_.run("DELETE FROM trainee WHERE id = ?", {id});
    return theirs.size();
}

std::vector<Attempt> Records::select_attempts(const std::string& condition, std::int64_t value) {
    std::vector<Attempt> all;
    const std::string query =
        "SELECT attempt.id, trainee, name, began, lesson, title, revision, lesson_version, vehicle, "
        "vehicle_version, load, weather, script, program_version, finished, score, passed, duration, "
        "rewinds, "
        "verdict FROM attempt JOIN trainee ON trainee.id = trainee WHERE " +
        condition + " ORDER BY attempt.id";
    database_.run(query.c_str(), {value}, [&](const Database::Row& row) { all.push_back(attempt_in(row)); });
    for (Attempt& each : all) {
        std::vector<AttemptOutcome::Mark> marks;
        database_.run(
            "SELECT rule, title, points, time, cause FROM deduction WHERE attempt = ? ORDER BY rowid",
            {each.id}, [&](const Database::Row& row) {
                marks.push_back(
                    {row.text(0), row.text(1), static_cast<int>(row.whole(2)), row.number(3), row.text(4)});
            });
        if (const auto waiting = waiting_.find(each.id); waiting != waiting_.end()) {
            each.outcome = waiting->second;
        } else if (each.outcome) {
            each.outcome->deductions = std::move(marks);
        }
    }
    return all;
}

std::vector<Attempt> Records::attempts(std::optional<std::int64_t> trainee) {
    const std::scoped_lock lock(mutex_);
    return select_attempts(trainee ? "trainee.id = ?" : "trainee.id > ?", trainee.value_or(0));
}

std::optional<Attempt> Records::attempt(std::int64_t id) {
    const std::scoped_lock lock(mutex_);
    const std::vector<Attempt> found = select_attempts("attempt.id = ?", id);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

void Records::reserve_room() {
    const fs::path path = folder_ / "reserve";
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    const int code = file ? posix_fallocate(file.get(), 0, reserved_room) : errno;
    std::error_code error(code, std::generic_category());
    if (!error) {
        fs::create_directories(folder_ / "attempts", error);
    }
    if (error) {
        std::error_code ignored;
        fs::remove(path, ignored);
        throw BadInput({folder_}, "another attempt could not be kept: " + error.message(),
                       "Make room on that disk, as by moving old recordings out of attempts/.");
    }
}

std::int64_t Records::begin_attempt(const Attempt& attempt) {
    const std::scoped_lock lock(mutex_);
    store_waiting();
    reserve_room();
    return database_
        .whole(
            "INSERT INTO attempt (trainee, lesson, title, revision, lesson_version, vehicle, "
            "vehicle_version, "
            "load, weather, script, program_version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            {attempt.trainee_id, attempt.lesson, attempt.title, std::int64_t{attempt.revision},
             attempt.lesson_version, attempt.vehicle, attempt.vehicle_version, attempt.load, attempt.weather,
             attempt.script, attempt.program_version})
        .value_or(0);
}

void Records::withdraw_attempt(std::int64_t id) {
    const std::scoped_lock lock(mutex_);
    remove_files(id);
    database_.run("DELETE FROM attempt WHERE id = ?", {id});
}

void Records::write_outcome(std::int64_t id, const AttemptOutcome& outcome) {
    database_.transaction([&] {
        const auto found = database_.whole(
            "UPDATE attempt SET finished = ?, score = nullif(?, -1), passed = ?, duration = ?, rewinds = ?, "
            "verdict = ? WHERE id = ? RETURNING id",
            {std::int64_t{outcome.finished ? 1 : 0}, std::int64_t{outcome.score.value_or(-1)},
             std::int64_t{outcome.passed ? 1 : 0}, outcome.duration,
             static_cast<std::int64_t>(outcome.rewinds), outcome.verdict, id});
        if (!found) { // the trainee has been removed meanwhile
            return;
        }
        database_.run("DELETE FROM deduction WHERE attempt = ?", {id});
        for (const AttemptOutcome::Mark& mark : outcome.deductions) {
            database_.run("INSERT INTO deduction VALUES (?, ?, ?, ?, ?, ?)",
                          {id, mark.rule, mark.title, std::int64_t{mark.points}, mark.time, mark.cause});
        }
    });
}

void Records::store_waiting() {
    // The second try has the room that was set aside.
    for (int tries = 0; tries < 2; ++tries) {
        try {
            for (; !waiting_.empty(); waiting_.erase(waiting_.begin())) {
                write_outcome(waiting_.begin()->first, waiting_.begin()->second);
            }
        } catch (const BadInput&) {
            std::error_code ignored;
            fs::remove(folder_ / "reserve", ignored);
        }
    }
}

void Records::store_outcome(std::int64_t id, const AttemptOutcome& outcome) {
    const std::scoped_lock lock(mutex_);
    waiting_[id] = outcome;
    store_waiting();
}

std::map<std::int64_t, AttemptOutcome> Records::unstored() {
    const std::scoped_lock lock(mutex_);
    store_waiting();
    return waiting_;
}

} // namespace driveloop
