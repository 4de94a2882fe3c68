#pragma once

#include "io/text/problems.h"
#include "io/text/text_file.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// The `KEY = value` lines of a tyre property file. Keys and sections are in capitals, however written.
///
/// Files carry keys for many programs, so a line is judged only when its key is asked for. Asking never
/// throws: it adds to problems().
class TirEntries {
public:
    explicit TirEntries(const TextFile& file);

    [[nodiscard]] bool empty() const noexcept { return entries_.empty() && units_.empty(); }
    /// Nothing if the key is absent or its value is blank or bad.
    [[nodiscard]] std::optional<double> number(std::string_view key);
    /// In capitals, without quotes; empty if absent.
    [[nodiscard]] std::string word(std::string_view key);
    /// The same for a key of [UNITS], where MASS means something else than elsewhere.
    [[nodiscard]] std::string unit(std::string_view key);

    /// The key's line; for an absent key, that of the section that it belongs in, or else the last line.
    [[nodiscard]] Origin origin(std::string_view key, std::string_view section = {}) const;
    [[nodiscard]] Problems& problems() noexcept { return problems_; }

private:
    struct Entry {
        std::string key;
        std::string value;
        int line = 0;
        bool has_equals = true;
    };

    const Entry* find(const std::vector<Entry>& entries, std::string_view key);

    std::string name_;
    int lines_ = 0;
    std::vector<Entry> entries_;
    std::vector<Entry> units_;
    std::vector<Entry> sections_;
    Problems problems_;
};

} // namespace driveloop
