// Changing bytes mostly breaks a text's syntax. Half of the time this changes a number, a value or a line
// instead, which reaches the checks behind the syntax.

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace {

constexpr auto npos = std::string::npos;
constexpr auto numbers =
    std::to_array<std::string_view>({"0",    "-1",    "1",      "2",          "3",
                                     "0.5",  "9",     "21",     "65",         "256",
                                     "1000", "65536", "1e6",    "2147483648", "4294967295",
                                     "1e-4", "1e-9",  "1e-320", "1e12",       "9223372036854775807",
                                     "1e30", "1e308", "-1e308", "nan",        "inf"});
constexpr auto values = std::to_array<std::string_view>(
    {"\"\"", "\" \"", "\"x\"", "\"*\"", "[]", "[[]]", "[0]", "[\"\"]", "[0, 0]", "[0, 0, 0]", "[[0, 0]]",
     "[[0, 0], [0, 0]]", "[[0, 0], [1, 0]]", "{}", "{ a = {} }", "true", "false", "0"});

class Text {
public:
    Text(std::string_view text, unsigned seed) : text_(text), random_(seed) {}

    std::size_t below(std::size_t count) { return random_() % count; }

    const std::string& changed() {
        const std::size_t at = below(text_.size());
        const std::size_t line = text_.rfind('\n', at) + 1; // 0 on the first
        const std::size_t line_size = end_of(line, "\n") + 1 - line;
        const std::size_t kind = below(8);
        if (kind < 4) {
            change_number(at);
        } else if (kind < 6) {
            change_value(at);
        } else if (kind == 6) {
            text_.erase(line, line_size);
        } else {
            text_.insert(text_.rfind('\n', below(text_.size())) + 1, text_.substr(line, line_size));
        }
        return text_;
    }

private:
    [[nodiscard]] std::size_t end_of(std::size_t from, const char* marks) const {
        return std::min(text_.find_first_of(marks, from), text_.size());
    }

    void change_number(std::size_t from) {
        if (const std::size_t at = text_.find_first_of("0123456789", from); at != npos) {
            const std::size_t start = text_.find_last_not_of("0123456789.", at) + 1;
            text_.replace(start, text_.find_first_not_of("0123456789.", at) - start,
                          numbers.at(below(numbers.size())));
        }
    }

    /// To an odd one, or to that of another key.
    void change_value(std::size_t from) {
        const std::size_t other = text_.find("= ", below(text_.size()));
        const std::string value = other != npos && below(2) == 0
                                      ? text_.substr(other + 2, end_of(other, "\n") - other - 2)
                                      : std::string(values.at(below(values.size())));
        if (const std::size_t at = text_.find("= ", from); at != npos) {
            text_.replace(at + 2, end_of(at, "\n") - at - 2, value);
        }
    }

    std::string text_;
    std::mt19937 random_;
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    if (input.empty() || seed % 2 == 0 || std::ranges::count(input, '\0') > 8) {
        return LLVMFuzzerMutate(data, size, most);
    }
    Text text(input, seed);
    return text.changed().copy(reinterpret_cast<char*>(data), most);
}
// NOLINTEND(readability-identifier-naming)
