#include "io/crg/crg_rows.h"

#include "io/crg/crg_header.h"
#include "io/text/strings.h"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <limits>

namespace driveloop {
namespace {

constexpr std::size_t record_length = 80;

double big_endian_number(std::string_view bytes) {
    std::uint64_t bits = 0;
    for (const char byte : bytes) {
        bits = bits << 8U | static_cast<unsigned char>(byte);
    }
    return bytes.size() == sizeof(double) ? std::bit_cast<double>(bits)
                                          : double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
}

} // namespace

bool CrgRows::read(std::span<double> row) {
    return format_.text ? read_text(row) : read_binary(row);
}

std::size_t CrgRows::most_rows(std::size_t channels) const {
    return rest_.size() / ((channels - 1) * format_.width() + (format_.text ? 1 : format_.width())) + 1;
}

bool CrgRows::in_last_record() const {
    if (format_.text) {
        return (format_.padded || line_.find_first_of("0123456789") == std::string_view::npos) &&
               rest_.find_first_not_of(" \t\r\n\x1A") == std::string_view::npos;
    }
    return rest_.size() <= record_length + 2; // some writers add a whole record, or a line end
}

bool CrgRows::read_binary(std::span<double> row) {
    const std::size_t width = format_.width();
    const std::size_t length = width * row.size();
    if (rest_.size() < length) {
        return false;
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] = big_endian_number(rest_.substr(i * width, width));
    }
    const std::size_t padding = format_.padded ? (record_length - length % record_length) % record_length : 0;
    rest_.remove_prefix(std::min(length + padding, rest_.size()));
    return true;
}

bool CrgRows::next_line() {
    while (line_.empty() && !rest_.empty()) {
        line_ = take_crg_line(rest_);
        line_ = line_.substr(0, line_.find_last_not_of(" \t\x1A") + 1);
        ++origin_.line;
    }
    return !line_.empty();
}

double CrgRows::take_field() {
    const std::string_view field = trimmed(line_.substr(0, format_.width()));
    const bool whole = line_.size() >= format_.width() || !rest_.empty();
    line_.remove_prefix(std::min(format_.width(), line_.size()));
    if (field == "**unused**") {
        return 0;
    }
    if (field.starts_with('*') || (field.size() == 3 && lower_case(field) == "nan")) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const std::optional<double> value = crg_number(field);
    if (!whole) {
        throw BadInput(origin_, "the file is cut short in the middle of a number",
                       "Copy or export it again.");
    }
    if (!value) {
        throw BadInput(origin_, in_quotes(field) + " is not a number",
                       fmt::format("In this format every number fills {} characters, and a missing one "
                                   "starts with *.",
                                   format_.width()));
    }
    return *value;
}

bool CrgRows::read_text(std::span<double> row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!next_line()) {
            if (i == 0 || !format_.padded) {
                return false;
            }
            throw BadInput(origin_,
                           fmt::format("the file is cut short after {} of a row's {} values", i, row.size()),
                           "Copy or export it again.");
        }
        row[i] = take_field();
    }
    if (format_.padded && !line_.empty()) {
        throw BadInput(origin_, fmt::format("the row that ends here does not have {} values", row.size()),
                       "Give each row one value for every D: line of $KD_DEFINITION.");
    }
    return true;
}

} // namespace driveloop
