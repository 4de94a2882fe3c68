#include "io/terrain/raster.h"
#include "io/terrain/words.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <map>

namespace driveloop {
namespace {

class GridHeader {
public:
    GridHeader(std::string name, Words& words) : name_(std::move(name)) {
        const std::vector<std::string> known{"ncols",     "nrows",       "xllcorner", "yllcorner",
                                             "xllcenter", "yllcenter",   "cellsize",  "dx",
                                             "dy",        "nodata_value"};
        while (!words.peek().empty() && !plain_number(words.peek())) {
            const std::string key = replaced(lower_case(words.next()), "centre", "center");
            if (std::ranges::count(known, key) == 0) {
                throw BadInput({name_, words.line()}, in_quotes(key) + " is not a key of an ESRI ASCII grid",
                               "Its header has " + joined(known) + ".");
            }
            const int line = words.line();
            const auto value = plain_number(words.next());
            if (!value || words.line() != line || (key != "nodata_value" && !std::isfinite(*value))) {
                throw BadInput({name_, line}, key + " is not followed by a number",
                               "Write its value after it.");
            }
            if (!entries_.emplace(key, Entry{*value, line}).second) {
                throw BadInput({name_, line}, key + " is given twice", "Keep one of them.");
            }
        }
    }

    [[nodiscard]] std::optional<double> find(const std::string& key) const {
        return entries_.contains(key) ? std::optional(entries_.at(key).value) : std::nullopt;
    }
    [[nodiscard]] double value(const std::string& key) const {
        if (!entries_.contains(key)) {
            throw BadInput({name_, 1}, "the header has no " + key,
                           "An ESRI ASCII grid begins with ncols, nrows, xllcorner, yllcorner and cellsize.");
        }
        return entries_.at(key).value;
    }
    [[nodiscard]] double size(const std::string& key, bool whole = false) const {
        const double size = value(key);
        if (size <= 0 || (whole && size != std::floor(size))) {
            throw BadInput({name_, entries_.at(key).line}, fmt::format("{} is {}", key, size),
                           whole ? "Give a whole number above 0." : "Give a size above 0.");
        }
        return size;
    }
    [[nodiscard]] std::size_t count(const std::string& key) const {
        return static_cast<std::size_t>(std::min(size(key, true), 1e18));
    }
    /// Of the lower left cell's centre, along x or y.
    [[nodiscard]] double first_centre(const std::string& axis, double cell) const {
        const auto centre = find(axis + "llcenter");
        return centre ? *centre : value(axis + "llcorner") + cell / 2;
    }

private:
    struct Entry {
        double value;
        int line;
    };

    std::string name_;
    std::map<std::string, Entry> entries_;
};

void read_cells(const std::string& name, Words& words, Raster& raster) {
    const GridFrame& frame = raster.grid.frame;
    const std::size_t cells = frame.columns * frame.rows;
    const std::string promised =
        fmt::format("the {} of {} columns and {} rows", cells, frame.columns, frame.rows);
    for (std::size_t cell = 0; cell < cells; ++cell) {
        const int last_line = words.line();
        const std::string_view word = words.next();
        if (word.empty()) {
            throw BadInput({name, last_line},
                           fmt::format("the file ends after {} heights, short of {}", cell, promised),
                           "It may have been cut short: copy or export it again.");
        }
        const auto value = plain_number(word);
        if (!value) {
            throw BadInput({name, words.line()}, in_quotes(word) + " is not a height",
                           "Write numbers with spaces between them, and the no-data value for a gap.");
        }
        raster.put(cell, *value);
    }
    if (!words.next().empty()) {
        throw BadInput({name, words.line()}, "there are more heights than " + promised,
                       "Correct ncols and nrows.");
    }
}

} // namespace

RasterSides esri_ascii_sides(const std::string& name, std::string_view beginning) {
    const TextFile decoded = decode_text(name, beginning);
    Words words(decoded.text);
    const GridHeader header(name, words);
    return {header.count("ncols"), header.count("nrows")};
}

Raster read_esri_ascii(const std::string& name, std::string_view bytes, std::optional<double> no_data) {
    // Decoding makes a copy, which a large file in plain ASCII can do without.
    const bool plain = bytes.substr(0, 100).find('\n') != std::string_view::npos &&
                       std::ranges::all_of(bytes, [](unsigned char c) { return c > 0 && c < 0x80; });
    const TextFile decoded = plain ? TextFile() : decode_text(name, bytes);
    Words words(plain ? bytes : decoded.text);
    const GridHeader header(name, words);
    const std::size_t columns = header.count("ncols");
    const std::size_t rows = header.count("nrows");
    const bool oblong = header.find("dx").has_value();
    const PlanPoint cell{header.size(oblong ? "dx" : "cellsize"), header.size(oblong ? "dy" : "cellsize")};
    const PlanPoint lower_left{header.first_centre("x", cell.x), header.first_centre("y", cell.y)};

    Raster raster(name, columns, rows, no_data ? no_data : header.find("nodata_value"));
    raster.grid.frame = {columns,
                         rows,
                         {lower_left.x, lower_left.y + static_cast<double>(rows - 1) * cell.y},
                         {cell.x, 0},
                         {0, -cell.y}};
    raster.reference = {.placed = true, .guessed = true};
    read_cells(name, words, raster);
    return raster;
}

} // namespace driveloop
