#include "io/text/uri.h"

#include <algorithm>
#include <charconv>

namespace driveloop {

std::string percent_decoded(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        unsigned char byte = 0;
        const bool escaped =
            text.size() >= 3 && text.front() == '%' &&
            std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
        plain += escaped ? static_cast<char>(byte) : text.front();
        text.remove_prefix(escaped ? 3 : 1);
    }
    return plain;
}

std::string path_of_uri(std::string_view uri) {
    if (!uri.starts_with("file:")) {
        return std::string(uri);
    }
    return percent_decoded(
        uri.substr(uri.starts_with("file://") ? std::min(uri.find('/', 7), uri.size()) : 5));
}

} // namespace driveloop
