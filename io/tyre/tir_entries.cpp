#include "io/tyre/tir_entries.h"

#include "io/text/file_bytes.h"
#include "io/text/numbers.h"
#include "io/text/strings.h"
#include "io/tyre/tir_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

std::string capitals(std::string_view text) {
    std::string result(trimmed(text));
    for (char& letter : result) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return result;
}

/// No value that is read holds any of these marks, so quotes need not protect them.
std::string_view without_comment(std::string_view line) {
    return trimmed(line.substr(0, std::min(line.find_first_of("$!#%;"), line.find("//"))));
}

std::string unquoted(std::string_view value) {
    std::string text(value);
    for (const char* quote : {"'", "\"", "‘", "’", "“", "”"}) {
        text = replaced(text, quote, "");
    }
    return std::string(trimmed(text));
}

} // namespace

TirEntries::TirEntries(const TextFile& file) : name_(file.name) {
    check_file_size(file.name, file.text.size(), tir_size_limit); // it may have come as a table would
    int number = 0;
    for (const std::string& written : split(file.text, '\n')) {
        ++number;
        lines_ = written.empty() ? lines_ : number;
        const std::string_view line = without_comment(written);
        if (line.starts_with('[')) {
            sections_.push_back({capitals(line.substr(1, line.find(']') - 1)), "", number});
            continue;
        }
        const std::size_t equals = line.find('=');
        const bool has_equals = equals != std::string_view::npos;
        const std::string key = capitals(line.substr(0, has_equals ? equals : line.find_first_of(" \t:")));
        // The rows and headings of tables such as [SHAPE] begin with no letter.
        if (!key.empty() && key[0] >= 'A' && key[0] <= 'Z' && (has_equals || !sections_.empty())) {
            const bool is_unit = !sections_.empty() && sections_.back().key == "UNITS";
            (is_unit ? units_ : entries_)
                .push_back({key, has_equals ? unquoted(line.substr(equals + 1)) : "", number, has_equals});
        }
    }
}

const TirEntries::Entry* TirEntries::find(const std::vector<Entry>& entries, std::string_view key) {
    const Entry* found = nullptr;
    for (const Entry& entry : entries) {
        if (entry.key != key) {
            continue;
        }
        if (!entry.has_equals) {
            problems_.add({name_, entry.line}, fmt::format("{} has no equals sign", key),
                          fmt::format("Write {} = and then its value.", key));
        } else if (found == nullptr || found->value.empty()) {
            found = &entry;
        } else if (!entry.value.empty() && capitals(entry.value) != capitals(found->value)) {
            problems_.add({name_, entry.line},
                          fmt::format("{} is {} here, but {} on line {}", key, in_quotes(entry.value),
                                      in_quotes(found->value), found->line),
                          "Keep one, and put ! before the other.");
        }
    }
    return found != nullptr && !found->value.empty() ? found : nullptr;
}

std::optional<double> TirEntries::number(std::string_view key) {
    const Entry* entry = find(entries_, key);
    if (entry == nullptr) {
        return std::nullopt;
    }
    const Origin where{name_, entry->line};
    const std::string text = replaced(capitals(entry->value), "D", "E"); // Fortran writes 1.5D+03
    try {
        if (const auto written = split_number(text); written && written->rest.empty()) {
            return parse_digits(written->digits, DecimalMark::usually_point, where);
        }
        problems_.add(where, fmt::format("{} is {}, which is not a number", key, in_quotes(entry->value)),
                      "Write a number alone, in the units of [UNITS]; a comment begins with $ or !.");
    } catch (const BadInput& error) {
        problems_.add(error, key);
    }
    return std::nullopt;
}

std::string TirEntries::word(std::string_view key) {
    const Entry* entry = find(entries_, key);
    return entry != nullptr ? capitals(entry->value) : "";
}

std::string TirEntries::unit(std::string_view key) {
    const Entry* entry = find(units_, key);
    return entry != nullptr ? capitals(entry->value) : "";
}

Origin TirEntries::origin(std::string_view key, std::string_view section) const {
    const std::vector<Entry>& entries = section == "UNITS" ? units_ : entries_;
    if (const auto entry = std::ranges::find(entries, key, &Entry::key); entry != entries.end()) {
        return {name_, entry->line};
    }
    const auto heading = std::ranges::find(sections_, section, &Entry::key);
    return {name_, heading != sections_.end() ? heading->line : lines_};
}

} // namespace driveloop
