#include "io/text/csv_limits.h"

#include "io/text/problems.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr int most_lines = 8'000'000;
constexpr std::size_t most_cells = 50'000'000;
constexpr std::size_t longest_line = mebibyte;

} // namespace

void check_cell_count(const std::string& name, std::size_t cells) {
    if (cells > most_cells) {
        throw BadInput({name}, fmt::format("there are more than {} million cells", most_cells / 1'000'000),
                       "Keep only the rows and columns that are needed.");
    }
}

void check_table_size(const TextFile& file, char separator) {
    std::size_t cells = 0;
    int line = 1;
    for (std::string_view rest = file.text; !rest.empty(); ++line) {
        const std::string_view row = rest.substr(0, rest.find('\n'));
        if (row.size() > longest_line) {
            throw BadInput({file.name, line},
                           fmt::format("this line is longer than {} MiB", longest_line / mebibyte),
                           "Check that it is the right file, and that each row has a line of its own.");
        }
        if (line > most_lines) {
            throw BadInput({file.name, line},
                           fmt::format("there are more than {} million lines", most_lines / 1'000'000),
                           "Keep fewer rows, or split the file.");
        }
        cells += 1 + static_cast<std::size_t>(std::ranges::count(row, separator));
        rest.remove_prefix(std::min(row.size() + 1, rest.size()));
    }
    check_cell_count(file.name, cells);
}

} // namespace driveloop
