#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace driveloop {

/// An SQLite file. Values reach it only as bound parameters, so any text stays text. Every call throws
/// BadInput if the file is damaged, locked for too long or cannot be written. One thread uses it at a time.
class Database {
public:
    using Value = std::variant<std::int64_t, double, std::string>;

    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        [[nodiscard]] bool is_null(int column) const;
        [[nodiscard]] std::int64_t whole(int column) const;
        [[nodiscard]] double number(int column) const;
        [[nodiscard]] std::string text(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    Database(const std::filesystem::path& path, bool create);

    /// One statement, with a value for each `?`. `take` is given each row that it yields.
    void run(const char* sql, const std::vector<Value>& values = {},
             const std::function<void(const Row&)>& take = {});
    /// The first column of the first row, if there is one.
    std::optional<std::int64_t> whole(const char* sql, const std::vector<Value>& values = {});
    /// Once it returns, all of `work` is on the disk. If it throws, none is.
    void transaction(const std::function<void()>& work);

private:
    void check(int code) const;

    std::string path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

} // namespace driveloop
