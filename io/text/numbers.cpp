#include "io/text/numbers.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

namespace driveloop {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::array<std::string_view, 4> signs{"-", "+", "\u2212", "\u2013"};
constexpr std::array<std::string_view, 7> group_marks{" ", "_", "'", "\u2019", "\u00A0", "\u202F", "\u2009"};

bool digit_at(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t digit_run(std::string_view text, std::size_t from) {
    std::size_t end = from;
    while (digit_at(text, end)) {
        ++end;
    }
    return end - from;
}

std::size_t sign_length(std::string_view text) {
    const auto* sign = std::ranges::find_if(signs, [&](std::string_view s) { return text.starts_with(s); });
    return sign == signs.end() ? 0 : sign->size();
}

/// The length of the mark at `at` if it belongs to the number.
std::size_t mark_length(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with('.') || (rest.starts_with(',') && digit_at(rest, 1))) {
        return 1;
    }
    for (const std::string_view mark : group_marks) {
        if (rest.starts_with(mark) && digit_run(rest, mark.size()) == 3) {
            return mark.size();
        }
    }
    return 0;
}

/// Whether `mark` stands only between groups of thousands, as in "12,345,678".
bool groups_thousands(std::string_view whole_part, char mark) {
    std::size_t at = digit_run(whole_part, 0);
    if (at == 0 || at > 3 || whole_part.front() == '0') {
        return false;
    }
    while (at < whole_part.size() && whole_part[at] == mark && digit_run(whole_part, at + 1) == 3) {
        at += 4;
    }
    return at == whole_part.size();
}

std::optional<double> plain_value(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

DecimalMark settle_mark(std::string_view digits, DecimalMark mark, const Origin& origin) {
    if (const DecimalMark shown = mark_shown_by(digits); shown != DecimalMark::unknown) {
        return shown;
    }
    if (mark == DecimalMark::point || mark == DecimalMark::comma) {
        return mark;
    }
    if (digits.find_first_of(mark == DecimalMark::unknown ? ".," : ",") == npos) {
        return DecimalMark::point;
    }
    const std::string decimal = replaced(digits, ",", ".");
    throw BadInput(origin,
                   in_quotes(digits) + " is ambiguous: its mark may be decimal or may group thousands",
                   fmt::format("Write {}0 or {}.", decimal, replaced(decimal, ".", "")));
}

} // namespace

std::optional<WrittenNumber> split_number(std::string_view text) {
    text = trimmed(text);
    std::size_t end = sign_length(text);
    const bool mark_first = end < text.size() && (text[end] == '.' || text[end] == ',');
    if (!digit_at(text, mark_first ? end + 1 : end)) {
        return std::nullopt;
    }
    for (std::size_t step = 1; step > 0; end += step) {
        step = digit_at(text, end) ? 1 : mark_length(text, end);
    }
    if (end < text.size() && (text[end] == 'e' || text[end] == 'E')) {
        const std::size_t power = end + 1 + sign_length(text.substr(end + 1));
        end = digit_at(text, power) ? power + digit_run(text, power) : end;
    }
    return WrittenNumber{text.substr(0, end), trimmed(text.substr(end))};
}

DecimalMark mark_shown_by(std::string_view digits) {
    digits.remove_prefix(sign_length(digits));
    const std::size_t last = digits.find_last_of(".,");
    if (last == npos) {
        return DecimalMark::unknown;
    }
    const bool point = digits[last] == '.';
    if (!groups_thousands(digits, digits[last])) {
        return point ? DecimalMark::point : DecimalMark::comma;
    }
    if (digits.find(digits[last]) == last) {
        return DecimalMark::unknown;
    }
    return point ? DecimalMark::comma : DecimalMark::point;
}

double parse_digits(std::string_view digits, DecimalMark mark, const Origin& origin) {
    const bool point = settle_mark(digits, mark, origin) == DecimalMark::point;
    if (const auto value = point ? plain_value(digits) : std::nullopt) {
        return *value;
    }
    const std::size_t sign = sign_length(digits);
    std::string text = replaced(digits.substr(sign), "\u2212", "-");
    for (const std::string_view group : group_marks) {
        text = replaced(text, group, "");
    }
    const char group = point ? ',' : '.';
    const auto whole_end =
        static_cast<std::size_t>(std::ranges::find(text, point ? '.' : ',') - text.begin());
    const bool well_grouped =
        text.find(group) == npos ||
        (text.find(group, whole_end) == npos && groups_thousands(text.substr(0, whole_end), group));
    std::erase(text, group);
    const auto value = plain_value(replaced(text, ",", "."));
    if (!well_grouped || !value) {
        throw BadInput(origin, in_quotes(digits) + " is not a number that can be used",
                       "Write one number, such as 1250.5 or 1.25e3.");
    }
    return sign == 0 || digits.front() == '+' ? *value : -*value;
}

} // namespace driveloop
