#pragma once

#include "io/files/source_files.h"
#include "rt_core/terrain/height_map.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace driveloop {

inline constexpr std::size_t most_raster_cells = 100'000'000;
/// Of samples that are unpacked at once: all of a PNG image, or a strip or tile of a TIFF one.
inline constexpr std::size_t most_raster_bytes = 4 * most_raster_cells;

/// What a raster's file says of where it lies.
struct Georeference {
    bool placed = false; ///< the grid's frame holds the file's coordinates, and not just its size
    bool degrees = false;
    bool guessed = false;              ///< the file does not say whether they are degrees
    double unit = 1;                   ///< m, unless they are degrees
    std::optional<double> height_unit; ///< m
    double equator_radius = 6378137;   ///< m; this and the next are WGS 84's
    double flattening = 1 / 298.257223563;
};

/// A grid of values, all in its file's own units.
class Raster {
public:
    /// Throws BadInput, before it takes memory, for a size over the limit.
    Raster(const std::string& name, std::size_t columns, std::size_t rows, std::optional<double> no_data);

    /// A cell that is never given a value has no data.
    void put(std::size_t cell, double value) noexcept;
    [[nodiscard]] std::size_t gaps() const noexcept { return grid.offsets.size() - filled_; }

    HeightGrid grid;
    Georeference reference;
    std::optional<double> white; ///< the greatest value of an 8- or 16-bit image
    bool shades = false;         ///< the values are no heights until black and white are given some

private:
    std::optional<double> no_data_;
    std::size_t filled_ = 0;
};

/// Throws BadInput for a size over the limit.
void check_raster_size(const std::string& name, std::size_t columns, std::size_t rows);

/// Throws BadInput if the samples take more than `limit` bytes.
void check_unpacked_size(const std::string& name, double bytes, std::size_t limit);

// Each takes a file's name and bytes, and a no-data value that takes the place of the file's. They throw
// BadInput.
Raster read_esri_ascii(const std::string& name, std::string_view bytes, std::optional<double> no_data);
Raster read_geotiff(const std::string& name, std::string_view bytes, std::optional<double> no_data);
Raster read_png_heights(const std::string& name, std::string_view bytes, std::optional<double> no_data);
/// Any of the three, told by its content.
Raster read_raster(SourceFiles& files, std::optional<double> no_data);

/// The cells that a raster's header promises, without reading the rest; 0 if it has no such header. Throws
/// BadInput for a size over the limit.
std::size_t promised_cells(const std::string& path);

using RasterSides = std::array<std::size_t, 2>; ///< columns and rows
/// Throws BadInput if the file does not begin as a grid does.
RasterSides esri_ascii_sides(const std::string& name, std::string_view beginning);
/// Both are 0 for a damaged file.
RasterSides geotiff_sides(const std::string& path);

/// Places a grid that its own file does not, by a world file beside it; `corner` says that this names the
/// first pixel's outer corner, not its centre. Takes the units from a .prj file. Throws BadInput.
void read_side_files(SourceFiles& files, bool corner, GridFrame& frame, Georeference& reference);

/// Turns the frame into metres. A grid in degrees gets x east and y north, with its centre at 0.
void convert_to_metres(GridFrame& frame, const Georeference& reference);

} // namespace driveloop
