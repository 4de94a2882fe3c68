#include "tools/records/database.h"

#include "io/text/file_bytes.h"
#include "io/text/problems.h"

#include <sqlite3.h>

namespace driveloop {
namespace {

constexpr int patience_ms = 5000;

int bind_value(sqlite3_stmt* statement, int place, const Database::Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return sqlite3_bind_text(statement, place, text->data(), static_cast<int>(text->size()), nullptr);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return sqlite3_bind_double(statement, place, *number);
    }
    return sqlite3_bind_int64(statement, place, std::get<std::int64_t>(value));
}

const char* remedy_for(int code) {
    switch (code) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "Make room on that disk, and check that it works. What was stored before is whole.";
    case SQLITE_BUSY:
        return "Close the other program that has the file open, and try again.";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return "Name a folder that you may write to, with --records.";
    default:
        return "Put back a copy of the file, or name another folder with --records.";
    }
}

} // namespace

bool Database::Row::is_null(int column) const {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Database::Row::whole(int column) const {
    return sqlite3_column_int64(statement_, column);
}

double Database::Row::number(int column) const {
    return sqlite3_column_double(statement_, column);
}

std::string Database::Row::text(int column) const {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
    return bytes ? bytes : "";
}

Database::Database(const std::filesystem::path& path, bool create)
    : path_(path), handle_(nullptr, sqlite3_close) {
    std::error_code absent;
    const std::size_t size = std::filesystem::file_size(path, absent);
    check_file_size(path, absent ? 0 : size, largest_file);
    sqlite3* opened = nullptr;
    // Absolute, since SQLite takes a name that begins with "file:" for an address.
    const int code = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened,
                                     SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
    handle_.reset(opened);
    check(code);
    sqlite3_busy_timeout(opened, patience_ms);
    // The records use neither, and with them a file could make a query that never ends.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, mebibyte);
    run("PRAGMA foreign_keys = ON");
    run("PRAGMA synchronous = EXTRA"); // a commit outlasts a power cut
    run("PRAGMA secure_delete = ON");  // what is removed is overwritten
}

void Database::check(int code) const {
    if (code != SQLITE_OK && code != SQLITE_DONE) {
        throw BadInput({path_}, std::string("the records cannot be used: ") + sqlite3_errmsg(handle_.get()),
                       remedy_for(code));
    }
}

void Database::run(const char* sql, const std::vector<Value>& values,
                   const std::function<void(const Row&)>& take) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql, -1, &prepared, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
    int place = 0;
    for (const Value& value : values) {
        check(bind_value(prepared, ++place, value));
    }
    int code = sqlite3_step(prepared);
    for (; code == SQLITE_ROW; code = sqlite3_step(prepared)) {
        if (take) {
            take(Row(prepared));
        }
    }
    check(code);
}

std::optional<std::int64_t> Database::whole(const char* sql, const std::vector<Value>& values) {
    std::optional<std::int64_t> found;
    run(sql, values, [&](const Row& row) { found = found.value_or(row.whole(0)); });
    return found;
}

void Database::transaction(const std::function<void()>& work) {
    run("BEGIN IMMEDIATE");
    try {
        work();
        run("COMMIT");
    } catch (...) {
        sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

} // namespace driveloop
