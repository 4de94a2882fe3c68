#include "io/crg/crg_header.h"

#include "io/text/strings.h"
#include "io/text/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace driveloop {
namespace {

/// No length, height or scale on a road comes near this.
constexpr double largest_value = 1e9;

void add_value(CrgBlock& block, const CrgLine& line) {
    const std::string_view text = line.text;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw BadInput(line.origin, in_quotes(text) + " is not a setting",
                       "Write it as NAME = VALUE, or start the line with * to make it a comment.");
    }
    block[lower_case(trimmed(text.substr(0, equals)))] = {std::string(trimmed(text.substr(equals + 1))),
                                                          line.origin};
}

void open_block(CrgHeader& header, std::string_view block) {
    if (block == "$road_crg_opts") {
        header.options.emplace();
    } else if (block == "$road_crg_mods") {
        header.modifiers.emplace();
    }
}

void add_line(CrgHeader& header, std::string_view block, const CrgLine& line) {
    if (block == "$road_crg") {
        add_value(header.road, line);
    } else if (block == "$road_crg_opts" && header.options) {
        add_value(*header.options, line);
    } else if (block == "$road_crg_mods" && header.modifiers) {
        add_value(*header.modifiers, line);
    } else if (block == "$kd_definition") {
        header.definitions.push_back(line);
    } else if (block == "$road_crg_file" && header.reference) {
        header.reference->text += line.text;
    } else if (block == "$road_crg_file") {
        header.reference = line;
    }
}

} // namespace

std::string_view take_crg_line(std::string_view& bytes) {
    const auto* end = std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(bytes.begin(), end);
    bytes.remove_prefix(line.size());
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : std::min<std::size_t>(bytes.size(), 1));
    return line;
}

CrgHeader read_crg_header(const std::string& name, std::string_view bytes) {
    constexpr std::size_t largest_header = mebibyte;
    const std::size_t size = bytes.size();
    CrgHeader header;
    std::string block;
    bytes.remove_prefix(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (Origin origin{name, 1}; !bytes.empty(); ++origin.line) {
        const std::string_view whole = take_crg_line(bytes);
        if (size - bytes.size() > largest_header) {
            throw BadInput(origin, fmt::format("the header is longer than {} MiB", largest_header / mebibyte),
                           "Check that it is an OpenCRG file, with a line of $$$$ before its data.");
        }
        const std::string_view text = trimmed(whole.substr(0, whole.find('!')));
        // Free text and file names may have a $ of their own after a blank.
        const bool free_text = block == "$ct" || block == "$road_crg_file";
        if (!(free_text ? whole : text).starts_with('$')) {
            if (!text.empty() && !text.starts_with('*') && !text.starts_with('%')) {
                add_line(header, block, {std::string(text), origin});
            }
        } else if (text.starts_with("$$$$")) {
            header.data = bytes;
            header.data_origin = origin;
            break;
        } else {
            block = lower_case(text.substr(0, text.find_first_of(" \t")));
            open_block(header, block);
        }
    }
    return header;
}

std::optional<double> crg_number(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    std::string respelt;
    if (const std::size_t exponent = text.find_first_of("dD"); exponent != std::string_view::npos) {
        respelt = text;
        respelt[exponent] = 'e';
        text = respelt;
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view rest(end, text.data() + text.size());
    // One of the standard's own samples has "2.000000000+e00".
    const bool complete = rest.empty() || rest == "+e00";
    return error == std::errc{} && complete && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<double> crg_value(const CrgBlock& block, std::string_view key) {
    const auto found = block.find(key);
    if (found == block.end()) {
        return std::nullopt;
    }
    const std::optional<double> value = crg_number(found->second.text);
    if (!value || std::abs(*value) > largest_value) {
        throw BadInput(found->second.origin,
                       std::string(key) + " is " + in_quotes(found->second.text) +
                           ", which is not a number between -1e9 and 1e9",
                       "Write a plain number with a decimal point, in metres or radians.");
    }
    return value;
}

} // namespace driveloop
