#include "io/text/strings.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace driveloop {

std::string_view trimmed(std::string_view text) {
    static constexpr std::array<std::string_view, 8> spaces{" ",      "\t",     "\n",     "\r",
                                                            "\u00A0", "\u202F", "\u200B", "\uFEFF"};
    const auto plain = [](char c) { return c > ' ' && c <= '~'; };
    std::size_t before = 0;
    while (!text.empty() && text.size() != before && !(plain(text.front()) && plain(text.back()))) {
        before = text.size();
        for (const std::string_view space : spaces) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

std::string name_key(std::string_view name) {
    std::string key = lower_case(name);
    std::erase_if(key, [](unsigned char c) { return std::isalnum(c) == 0; });
    return key;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        pieces.emplace_back(trimmed(text.substr(0, at)));
        text.remove_prefix(at + 1);
    }
    pieces.emplace_back(trimmed(text));
    return pieces;
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) {
        text.append(&word == words.data() ? "" : separator).append(word);
    }
    return text;
}

std::string in_quotes(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 80);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length; // never cut inside a UTF-8 character
    }
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
    return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

} // namespace driveloop
