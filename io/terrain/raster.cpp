#include "io/terrain/raster.h"

#include "io/terrain/png_image.h"
#include "io/terrain/words.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <fstream>

namespace driveloop {
namespace {

using namespace std::string_view_literals;

/// The file beside the first that has one of these endings, in either case.
std::optional<TextFile> read_beside(SourceFiles& files, const std::vector<std::string>& endings) {
    for (const std::string& lower : endings) {
        std::string upper = lower;
        std::ranges::transform(upper, upper.begin(),
                               [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
        for (const std::string& ending : {lower, upper}) {
            const std::string path = std::filesystem::path(files.path()).replace_extension(ending);
            if (path != files.path() && files.exists(path)) {
                return files.read_text(path, mebibyte);
            }
        }
    }
    return std::nullopt;
}

void apply_world_file(const TextFile& file, bool corner, GridFrame& frame) {
    const std::string remedy =
        "A world file has six lines: the pixel's size in x, two rotation terms, its size in y, "
        "then x and y of the first pixel.";
    std::vector<double> terms;
    for (Words words(file.text); !words.peek().empty();) {
        const std::string_view word = words.next();
        const auto term = plain_number(word);
        if (!term || !std::isfinite(*term)) {
            throw BadInput({file.name, words.line()}, in_quotes(word) + " is not a number", remedy);
        }
        terms.push_back(*term);
    }
    if (terms.size() != 6) {
        throw BadInput({file.name}, fmt::format("it holds {} numbers, not 6", terms.size()), remedy);
    }
    frame.by_column = {terms[0], terms[1]};
    frame.by_row = {terms[2], terms[3]};
    frame.first = {terms[4], terms[5]};
    if (frame.signed_cell_area() == 0) {
        throw BadInput({file.name, 1}, "it gives pixels no area", remedy);
    }
    if (corner) {
        frame.first = frame.place(0.5, 0.5);
    }
}

/// Reads the units from well-known text, in which those of a projection come last.
void apply_projection(const TextFile& file, Georeference& reference) {
    const std::string whole = lower_case(file.text);
    const std::string text = whole.substr(0, std::min(whole.find("vertcs"), whole.find("vert_cs")));
    const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
    const bool projected = has("projcs") || has("projcrs") || has("local_cs");
    if (!projected && !has("geogcs") && !has("geogcrs")) {
        return;
    }
    reference.guessed = false;
    reference.degrees = !projected;
    const auto last_unit = [](const std::string& part) {
        const std::size_t comma = part.find(',', part.rfind("unit["));
        return comma == std::string::npos
                   ? std::nullopt
                   : plain_number(
                         trimmed(part.substr(comma + 1, part.find_first_of(",]", comma + 1) - comma - 1)));
    };
    reference.unit = projected ? last_unit(text).value_or(1) : 1;
    reference.height_unit = last_unit(whole.substr(text.size()));
}

/// Tiny cells at a longitude and latitude. A fine scan in metres lies at or about the origin.
bool looks_like_degrees(const GridFrame& frame) {
    const PlanBox extent = frame.extent();
    return std::abs(frame.signed_cell_area()) < square(0.009) &&
           PlanBox::centred(722, 182).contains(extent.low) &&
           PlanBox::centred(722, 182).contains(extent.high) && !extent.contains({}, 1);
}

bool is_tiff(std::string_view bytes) {
    return bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv) || bytes.starts_with("II+\0"sv) ||
           bytes.starts_with("MM\0+"sv);
}

/// The width and the height follow the signature and the first chunk's length and name.
RasterSides png_sides(std::string_view beginning) {
    RasterSides sides{};
    for (std::size_t i = 16; i < std::min<std::size_t>(24, beginning.size()); ++i) {
        sides.at(i / 20) = 256 * sides.at(i / 20) + static_cast<unsigned char>(beginning[i]);
    }
    return sides;
}

} // namespace

void check_raster_size(const std::string& name, std::size_t columns, std::size_t rows) {
    if (columns == 0 || rows == 0 || columns > most_raster_cells / rows) {
        throw BadInput({name},
                       fmt::format("it has {} by {} cells, and the limit is {} million in all", columns, rows,
                                   most_raster_cells / 1'000'000),
                       "Cut out the part that is needed, or make it coarser.");
    }
}

void check_unpacked_size(const std::string& name, double bytes, std::size_t limit) {
    if (bytes > static_cast<double>(limit)) {
        throw BadInput({name},
                       fmt::format("its samples unpack to {:.0f} MB, and the limit is {} MB", bytes / 1e6,
                                   limit / 1'000'000),
                       "Export one band, in tiles or strips of a usual size, or make it coarser.");
    }
}

Raster::Raster(const std::string& name, std::size_t columns, std::size_t rows, std::optional<double> no_data)
    : grid{.frame = {columns, rows}}, no_data_(no_data) {
    check_raster_size(name, columns, rows);
    grid.offsets.assign(columns * rows, std::numeric_limits<float>::quiet_NaN());
}

void Raster::put(std::size_t cell, double value) noexcept {
    // Many files use these marks without declaring them.
    if (!(std::abs(value) < 1e9) || value == -9999 || value == -32767 || value == -32768 ||
        (no_data_ && std::abs(value - *no_data_) <= 1e-7 * std::abs(value))) {
        return;
    }
    if (filled_++ == 0) {
        grid.datum = value;
    }
    grid.offsets[cell] = static_cast<float>(value - grid.datum);
}

Raster read_png_heights(const std::string& name, std::string_view bytes, std::optional<double> no_data) {
    const PngImage image(name, bytes);
    Raster raster(name, image.columns(), image.rows(), no_data);
    raster.white = image.white();
    raster.shades = true;
    for (std::size_t pixel = 0; pixel < image.columns() * image.rows(); ++pixel) {
        if (const auto [red, green, blue, alpha] = image.at(pixel); alpha > 0) {
            raster.put(pixel, (red + green + blue) / 3.0);
        }
    }
    return raster;
}

Raster read_raster(SourceFiles& files, std::optional<double> no_data) {
    const std::string& name = files.path();
    const std::string bytes = files.read(name);
    const std::string ending = lower_case(std::filesystem::path(name).extension().string());
    const bool tiff = is_tiff(bytes);
    if (bytes.starts_with("\x89PNG") || (!tiff && ending == ".png")) {
        return read_png_heights(name, bytes, no_data);
    }
    return tiff || ending.starts_with(".tif") ? read_geotiff(name, bytes, no_data)
                                              : read_esri_ascii(name, bytes, no_data);
}

std::size_t promised_cells(const std::string& path) {
    std::string beginning(1024, '\0');
    std::ifstream file(path, std::ios::binary);
    beginning.resize(static_cast<std::size_t>(file.read(beginning.data(), std::ssize(beginning)).gcount()));
    RasterSides sides{};
    try {
        sides = beginning.starts_with("\x89PNG") ? png_sides(beginning)
                : is_tiff(beginning)             ? geotiff_sides(path)
                                                 : esri_ascii_sides(path, beginning);
    } catch (const BadInput&) {
        return 0; // it is another kind of file, or its reader will say what is wrong
    }
    const auto [columns, rows] = sides;
    if (columns > 0 && rows > 0) {
        check_raster_size(path, columns, rows);
    }
    return columns * rows;
}

void read_side_files(SourceFiles& files, bool corner, GridFrame& frame, Georeference& reference) {
    const std::string ending = lower_case(std::filesystem::path(files.path()).extension().string());
    if (!reference.placed) {
        if (const auto world =
                read_beside(files, {ending == ".png" ? ".pgw" : ".tfw", ending + "w", ".wld"})) {
            apply_world_file(*world, corner, frame);
            reference.placed = reference.guessed = true;
        }
    }
    if (reference.guessed) {
        reference.degrees = looks_like_degrees(frame);
        if (const auto projection = read_beside(files, {".prj"})) {
            apply_projection(*projection, reference);
        }
    }
}

void convert_to_metres(GridFrame& frame, const Georeference& reference) {
    PlanPoint scale{reference.unit, reference.unit};
    if (reference.degrees) {
        // The ellipsoid's two radii of curvature at the centre.
        const PlanPoint centre = frame.middle();
        const auto [sin, cos] = math::sin_cos(centre.y * degree);
        const double eccentricity_squared = reference.flattening * (2 - reference.flattening);
        const double w = std::sqrt(1 - eccentricity_squared * square(sin));
        const double across = reference.equator_radius / w;
        scale = {degree * across * cos, degree * across * (1 - eccentricity_squared) / square(w)};
        frame.first = {frame.first.x - centre.x, frame.first.y - centre.y};
    }
    for (PlanPoint* point : {&frame.first, &frame.by_column, &frame.by_row}) {
        *point = {scale.x * point->x, scale.y * point->y};
    }
}

} // namespace driveloop
