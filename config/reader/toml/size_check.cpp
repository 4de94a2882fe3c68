#include "config/reader/toml/size_check.h"

#include "config/reader/toml/node.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::size_t most_values = 1'000'000;
constexpr std::size_t most_dots = 100'000; // in the keys of a file

/// The length of the string that the text begins with. One that is left open is toml++'s to refuse.
std::size_t string_length(std::string_view text) {
    const char quote = text.front();
    const bool many_lines = text.starts_with(quote == '"' ? R"(""")" : "'''");
    const std::string_view mark = text.substr(0, many_lines ? 3 : 1);
    for (std::size_t at = mark.size(); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"') {
            ++at;
        } else if (text.substr(at).starts_with(mark)) {
            // Quotes just before the closing three belong to the string.
            return many_lines ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
        }
    }
    return text.size();
}

/// Counts values and the dots of keys, from the marks outside strings and comments.
class Census {
public:
    void take(char mark, const Origin& origin) {
        if (mark == '.') {
            if (++run_ > toml_nesting_limit) {
                refuse_toml_nesting(origin);
            }
            return;
        }
        // The dots before any other mark are those of numbers.
        if (mark == '=' || (mark == ']' && !in_value_)) {
            dots_ += static_cast<std::size_t>(run_);
        }
        run_ = 0;
        depth_ += mark == '[' || mark == '{' ? 1 : mark == ']' || mark == '}' ? -1 : 0;
        in_value_ = mark == '=' || (in_value_ && (mark != '\n' || depth_ > 0));
        values_ += mark == '=' || mark == '[' || mark == ',' ? 1 : 0;
        check(origin);
    }

private:
    void check(const Origin& origin) const {
        check_value_count(values_, origin);
        if (depth_ > toml_nesting_limit) {
            refuse_toml_nesting(origin);
        }
        if (dots_ > most_dots) {
            throw BadInput(origin, fmt::format("the keys have more than {} dots in all", most_dots),
                           "Gather them under [table] headings.");
        }
    }

    std::size_t values_ = 0;
    std::size_t dots_ = 0;
    int run_ = 0; ///< dots since the last other mark
    int depth_ = 0;
    bool in_value_ = false;
};

} // namespace

void check_value_count(std::size_t values, const Origin& origin) {
    if (values > most_values) {
        throw BadInput(origin, fmt::format("the settings hold more than {} values", most_values),
                       "Move long tables to CSV files, and name large files fewer times.");
    }
}

void refuse_toml_nesting(const Origin& origin) {
    throw BadInput(origin, fmt::format("tables and lists are nested more than {} deep", toml_nesting_limit),
                   "Check that it is the right file.");
}

void check_toml_size(const TextFile& file) {
    Census census;
    Origin origin{file.name, 1};
    for (std::string_view rest = file.text; !rest.empty();) {
        std::size_t length = 1;
        if (rest.front() == '"' || rest.front() == '\'') {
            length = string_length(rest);
        } else if (rest.front() == '#') {
            length = std::min(rest.find('\n'), rest.size());
        } else if (std::string_view(".,=[]{}\n").find(rest.front()) != std::string_view::npos) {
            census.take(rest.front(), origin);
        }
        origin.line += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
        rest.remove_prefix(length);
    }
}

} // namespace driveloop
