#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

// Fast reading of the plain text in large terrain files.
namespace driveloop {

/// The words between spaces, tabs and line ends.
class Words {
public:
    explicit Words(std::string_view text) : text_(text) {}

    /// Empty at the end.
    std::string_view next() noexcept {
        for (; at_ < text_.size() && is_space(text_[at_]); ++at_) {
            line_ += text_[at_] == '\n' ? 1 : 0;
        }
        const std::size_t start = at_;
        while (at_ < text_.size() && !is_space(text_[at_])) {
            ++at_;
        }
        return text_.substr(start, at_ - start);
    }
    [[nodiscard]] std::string_view peek() const noexcept { return Words(*this).next(); }
    /// Of the last word.
    [[nodiscard]] int line() const noexcept { return line_; }

private:
    static bool is_space(char c) noexcept { return static_cast<unsigned char>(c) <= ' '; }

    std::string_view text_;
    std::size_t at_ = 0;
    int line_ = 1;
};

/// A number as a program writes it, with a decimal point or comma and no grouping. It may be NaN or infinite.
inline std::optional<double> plain_number(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    double value = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (stop != end && *stop == ',') {
        std::string pointed(word);
        pointed[static_cast<std::size_t>(stop - word.data())] = '.';
        return plain_number(pointed);
    }
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace driveloop
