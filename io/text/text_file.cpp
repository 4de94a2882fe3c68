#include "io/text/text_file.h"

#include "io/text/file_bytes.h"
#include "io/text/problems.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>

namespace driveloop {
namespace {

using namespace std::string_view_literals;

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        return std::nullopt;
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    std::string text;
    std::array<char, 16384> block{};
    char* in = const_cast<char*>(bytes.data()); // iconv only reads through it
    std::size_t in_left = bytes.size();
    while (in_left > 0) {
        char* out = block.data();
        std::size_t out_left = block.size();
        if (iconv(opened, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != E2BIG) {
            return std::nullopt;
        }
        text.append(block.data(), out);
    }
    return text;
}

const char* likely_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
        return "UTF-32";
    }
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return "UTF-16";
    }
    // Without a mark, UTF-16 shows itself by the zero byte of its first Latin letter.
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
        return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    }
    return "UTF-8";
}

/// In place, since a log may fill most of the memory that is allowed.
void end_lines_with_lf(std::string& text) {
    std::size_t kept = std::min(text.find('\r'), text.size());
    for (std::size_t at = kept; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        // A CRLF writer in Windows text mode doubles the CR.
        if (!rest.starts_with("\r\n") && !rest.starts_with("\r\r\n")) {
            text[kept++] = text[at] == '\r' ? '\n' : text[at];
        }
    }
    text.resize(kept);
}

bool is_ascii(std::string_view bytes) {
    return std::ranges::all_of(bytes, [](unsigned char c) { return c > 0 && c < 0x80; });
}

std::string recoded(const std::string& name, std::string_view bytes) {
    const char* encoding = likely_encoding(bytes);
    std::optional<std::string> text;
    // Zeros that are no part of wide letters need no copy to be refused.
    if (encoding != "UTF-8"sv || bytes.find('\0') == std::string_view::npos) {
        text = to_utf8(bytes, encoding);
        text = text ? std::move(text) : to_utf8(bytes, "WINDOWS-1252");
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw BadInput({name}, "is not a text file", "Save it as plain text, in UTF-8.");
    }
    return std::move(*text);
}

TextFile decoded(std::string name, std::string bytes) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw BadInput({name}, "is a workbook or an archive, not text", "Save the sheet as CSV.");
    }
    std::string text = is_ascii(bytes) ? std::move(bytes) : recoded(name, bytes);
    std::string_view unmarked = text;
    while (unmarked.starts_with("\uFEFF")) {
        unmarked.remove_prefix("\uFEFF"sv.size());
    }
    text.erase(0, text.size() - unmarked.size());
    if (text.ends_with('\x1A')) { // the end-of-file mark of DOS programs
        text.pop_back();
    }
    end_lines_with_lf(text);
    return {std::move(name), std::move(text)};
}

} // namespace

TextFile decode_text(std::string name, std::string_view bytes) {
    return decoded(std::move(name), std::string(bytes));
}

TextFile read_text_file(const std::string& path, std::size_t limit) {
    return decoded(path, read_file_bytes(path, limit));
}

} // namespace driveloop
