#include "io/can/candump.h"

#include "io/can/hex.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    text = trimmed(text.substr(word.size()));
    return word;
}

/// What follows the first '#'.
bool read_payload(std::string_view text, CanFrame& frame) {
    if (text.starts_with('R') || text.starts_with('r')) {
        const auto size = text.size() == 1 ? 0 : parse_hex(text.substr(1, 1));
        frame.remote = true;
        frame.size = static_cast<std::uint8_t>(size.value_or(0));
        return size.has_value();
    }
    if (text.starts_with('#')) {
        const auto flags = parse_hex(text.substr(1, 1));
        if (!flags) {
            return false;
        }
        frame.fd = true;
        frame.bit_rate_switch = (*flags & 1U) != 0;
        text.remove_prefix(2);
    }
    // "_C" after eight bytes gives a length code above 8, and dots may part the bytes.
    const std::string digits = replaced(text.substr(0, text.find('_')), ".", "");
    frame.size = static_cast<std::uint8_t>(std::min(digits.size() / 2, fd_frame_bytes));
    const bool read = parse_hex_bytes(digits, frame.bytes());
    frame.size = frame.fd ? fd_sizes[length_code(frame.size)] : frame.size;
    return read;
}

/// An error frame comes back with its flag in the identifier.
std::optional<CandumpEntry> read_entry(std::string_view line) {
    const std::size_t close = line.find(')');
    if (!line.starts_with('(') || close == std::string_view::npos) {
        return std::nullopt;
    }
    CandumpEntry entry{.stamp = trimmed(line.substr(1, close - 1))};
    const auto [end, error] = std::from_chars(entry.stamp.begin(), entry.stamp.end(), entry.time);
    line = trimmed(line.substr(close + 1));
    entry.interface = take_word(line);
    const std::string_view text = take_word(line);
    const std::size_t hash = text.find('#');
    const auto id = parse_hex(text.substr(0, hash));
    if (error != std::errc{} || end != entry.stamp.end() || !std::isfinite(entry.time) || !id ||
        hash == std::string_view::npos || !(line.empty() || line == "R" || line == "T")) {
        return std::nullopt;
    }
    entry.frame = {.id = *id & ~error_id_flag, .extended = hash > 3};
    if (!read_payload(text.substr(hash + 1), entry.frame) || !is_valid(entry.frame)) {
        return std::nullopt;
    }
    entry.frame.id = *id;
    return entry;
}

} // namespace

std::string candump_text(const CanFrame& frame) {
    std::string text;
    append_hex(text, frame.id, frame.extended ? 8 : 3);
    text += '#';
    if (frame.remote) {
        return text + 'R' + (frame.size > 0 ? std::to_string(frame.size) : "");
    }
    if (frame.fd) {
        text += frame.bit_rate_switch ? "#1" : "#0";
    }
    for (const std::uint8_t byte : frame.bytes()) {
        append_hex(text, byte, 2);
    }
    return text;
}

std::string candump_line(double time, std::string_view interface, const CanFrame& frame) {
    return fmt::format("({:.6f}) {} {}", time, interface, candump_text(frame));
}

std::optional<CandumpEntry> CandumpReader::next() {
    while (!rest_.empty()) {
        const std::size_t end = rest_.find('\n');
        const std::string_view line = trimmed(rest_.substr(0, end));
        rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 1);
        ++line_;
        if (line.empty() || line.starts_with('#') || line.starts_with("//")) {
            continue;
        }
        const auto entry = read_entry(line);
        if (entry && (entry->frame.id & error_id_flag) == 0) {
            ++frames_;
            return entry;
        }
        if (entry) {
            ++error_frames_;
        } else if (end == std::string_view::npos && frames_ > 0) {
            cut_short_ = true;
        } else {
            throw BadInput({file_->name, line_}, in_quotes(line) + " is not a frame of a candump log",
                           "Each line is like (1.500000) can0 123#1122. `candump -l` writes such a log, and "
                           "`asc2log` makes one from a Vector .asc file.");
        }
    }
    return std::nullopt;
}

CandumpSurvey survey_candump(const TextFile& file, const std::string& interface) {
    constexpr std::size_t most_interfaces = 256;
    CandumpSurvey survey;
    CandumpReader reader(file);
    double first = 0;
    while (const auto entry = reader.next()) {
        first = survey.frames++ == 0 ? entry->time : first;
        survey.duration = std::max(survey.duration, entry->time - first);
        if (std::ranges::find(survey.interfaces, entry->interface) == survey.interfaces.end()) {
            survey.interfaces.emplace_back(entry->interface);
        }
        if (survey.interfaces.size() > most_interfaces) {
            throw BadInput({file.name}, "the log names more interfaces than a computer has",
                           "Each line is like (1.500000) can0 123#1122.");
        }
    }
    if (survey.frames == 0) {
        throw BadInput({file.name}, "the log has no frames", "Record one with `candump -l can0`.");
    }
    if (!interface.empty() && std::ranges::count(survey.interfaces, interface) == 0) {
        throw BadInput({file.name}, "the log has no interface " + in_quotes(interface),
                       "Choose one of: " + joined(survey.interfaces) + ".");
    }
    return survey;
}

std::string summarise_candump(const std::string& path) {
    const CandumpSurvey survey = survey_candump(read_text_file(path, candump_size_limit));
    return fmt::format("a candump log of {} frames in {:.3f} s, on {}", survey.frames, survey.duration,
                       joined(survey.interfaces));
}

} // namespace driveloop
