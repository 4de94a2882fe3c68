#include "io/text/text_file.h"

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <system_error>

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

std::string with_lf(std::string text) {
    if (text.find('\r') != std::string::npos) {
        // A CRLF writer in Windows text mode doubles the CR.
        text = replaced(replaced(text, "\r\r\n", "\n"), "\r\n", "\n");
        std::ranges::replace(text, '\r', '\n');
    }
    return text;
}

[[noreturn]] void refuse_unreadable(const std::string& path) {
    const int error = errno;
    throw BadInput({path}, "cannot be read: " + std::generic_category().message(error),
                   error == EACCES ? "Give your user the right to read it." : "Check the path.");
}

} // namespace

TextFile decode_text(std::string name, std::string_view bytes) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw BadInput({name}, "is a workbook or an archive, not text", "Save the sheet as CSV.");
    }
    std::optional<std::string> text = to_utf8(bytes, likely_encoding(bytes));
    if (!text) {
        text = to_utf8(bytes, "WINDOWS-1252");
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw BadInput({name}, "is not a text file", "Save it as plain text, in UTF-8.");
    }
    while (text->starts_with("\uFEFF")) {
        text->erase(0, "\uFEFF"sv.size());
    }
    if (text->ends_with('\x1A')) { // the end-of-file mark of DOS programs
        text->pop_back();
    }
    return {std::move(name), with_lf(std::move(*text))};
}

TextFile read_text_file(const std::string& path, std::size_t limit) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) {
        refuse_unreadable(path);
    }
    std::string bytes;
    std::array<char, 65536> block{};
    while (std::feof(file.get()) == 0) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) {
            refuse_unreadable(path);
        }
        if (bytes.size() > limit) {
            throw BadInput({path}, fmt::format("is larger than the limit of {} MiB", limit / mebibyte),
                           "Check that it is the right file, or keep fewer rows.");
        }
    }
    return decode_text(path, bytes);
}

} // namespace driveloop
