#pragma once

#include "io/text/problems.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

struct CrgLine {
    std::string text; ///< trimmed, without its comment
    Origin origin;
};

/// The values of a block's `key = value` lines, by key in lower case.
using CrgBlock = std::map<std::string, CrgLine, std::less<>>;

/// The text at the head of one OpenCRG file. A block that is there but empty differs from an absent one.
struct CrgHeader {
    CrgBlock road;
    std::optional<CrgBlock> options;
    std::optional<CrgBlock> modifiers;
    std::optional<CrgLine> reference;     ///< the name of another file, as written
    std::vector<CrgLine> definitions;     ///< of the data's format and channels
    std::optional<std::string_view> data; ///< the bytes after the `$$$$` line
    Origin data_origin;                   ///< that line
};

/// Throws BadInput. The result views `bytes`.
CrgHeader read_crg_header(const std::string& name, std::string_view bytes);

/// Removes the first line from `bytes`, and gives it without its LF, CRLF or CR.
std::string_view take_crg_line(std::string_view& bytes);
/// A finite number as C or Fortran writes it, with nothing after it.
std::optional<double> crg_number(std::string_view text);
/// Nothing if the key is absent. Throws BadInput if its value is not a number.
std::optional<double> crg_value(const CrgBlock& block, std::string_view key);

} // namespace driveloop
