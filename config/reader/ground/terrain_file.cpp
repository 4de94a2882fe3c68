#include "config/reader/ground/terrain_file.h"

#include "config/reader/ground/ground_parts.h"
#include "io/terrain/obj_file.h"
#include "io/terrain/png_image.h"
#include "io/terrain/raster.h"
#include "io/terrain/survey_file.h"
#include "io/text/csv_table.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <filesystem>

namespace driveloop {
namespace {

/// The length in m of the unit that a key names, such as "ft".
std::optional<double> read_unit(const Section& section, std::string_view key) {
    if (!section.has(key)) {
        return std::nullopt;
    }
    const std::string text = section.text(key);
    try {
        return name_key(text) == "usft" ? 1200.0 / 3937
                                        : parse_unit(text, Quantity::length, section.origin(key)).to_si(1);
    } catch (const BadInput& error) {
        section.refuse(key, error);
        return 1;
    }
}

/// Says where a file's heights lie, and throws BadInput if that is out of the world's reach.
std::string checked_reach(const std::string& name, const PlanBox& box, double lowest, double highest) {
    const auto shown = [](double metres) { return std::abs(metres) < 0.005 ? 0 : metres; }; // never -0.00
    const std::string text =
        fmt::format("x {:.2f} to {:.2f} m, y {:.2f} to {:.2f} m, z {:.2f} to {:.2f} m", shown(box.low.x),
                    shown(box.high.x), shown(box.low.y), shown(box.high.y), shown(lowest), shown(highest));
    const PlanBox world = PlanBox::centred(2 * coordinate_range.high, 2 * coordinate_range.high);
    if (box.empty() || !world.contains(box.low) || !world.contains(box.high) ||
        !(lowest >= height_range.low) || !(highest <= height_range.high)) {
        throw BadInput(
            {name}, "it reaches too far: " + text,
            "Check its units and its no-data value. The limits are 100000 km across and 100 km in height.");
    }
    return text;
}

/// The keys that size and place a grid or an image.
class GridKeys {
public:
    explicit GridKeys(const Section& section)
        : degrees_(name_key(section.text_or("units", "")).starts_with("deg")),
          unit_(degrees_ ? std::nullopt : read_unit(section, "units")),
          cell_(section.value_or("cell", 0, Quantity::length, size_range)),
          corner_(section.choice("world_file_anchor", {"centre", "corner", "center"}, 0) == 1) {}

    /// Turns the frame into metres, and gives what had to be assumed.
    std::string place(SourceFiles& files, GridFrame& frame, Georeference& reference) const {
        if (cell_ == 0) {
            read_side_files(files, corner_, frame, reference);
        }
        if (cell_ > 0 || !reference.placed) {
            const double cell = cell_ > 0 ? cell_ : 1;
            frame = {frame.columns, frame.rows, {}, {cell, 0}, {0, -cell}};
            frame.first = {-frame.middle().x, -frame.middle().y};
            return cell_ > 0 ? "" : "has no world file, so its cells are taken as 1 m (key: cell)";
        }
        if (degrees_ || unit_) {
            reference.degrees = degrees_;
            reference.unit = unit_.value_or(1);
            reference.guessed = false;
        }
        if (reference.degrees && std::abs(frame.middle().y) >= 90) {
            throw BadInput({files.path()},
                           fmt::format("its centre is at latitude {:g} degrees", frame.middle().y),
                           "Give its real units, as in units = \"m\".");
        }
        convert_to_metres(frame, reference);
        if (const double area = std::abs(frame.signed_cell_area()); !(area > 1e-12) || !std::isfinite(area)) {
            throw BadInput({files.path()}, "its cells have no size",
                           "Check its units, or give the size with the key cell.");
        }
        return reference.guessed && reference.degrees ? "is taken to be in degrees (key: units)" : "";
    }

private:
    bool degrees_;
    std::optional<double> unit_;
    double cell_; ///< m; 0 leaves it to the file
    bool corner_;
};

void assume(PlacedLayer& placed, const SourceFiles& files, const std::string& assumption) {
    if (!assumption.empty()) {
        placed.assumptions.push_back(files.path() + " " + assumption);
    }
}

std::string summarise(const std::string& name, const Raster& raster) {
    const HeightGrid& grid = raster.grid;
    if (raster.gaps() == grid.offsets.size()) {
        throw BadInput({name}, "no cell has a height: all are marked as no data",
                       "Export an area that has data.");
    }
    float least = 0; // the datum is one cell's height
    float most = 0;
    for (const float offset : grid.offsets) {
        least = std::min(least, offset);
        most = std::max(most, offset);
    }
    const double one = grid.datum + grid.scale * least;
    const double other = grid.datum + grid.scale * most;
    const GridFrame& frame = grid.frame;
    return fmt::format("{} by {} cells of {:.4g} by {:.4g} m{}, {} with no data\n  {}", frame.columns,
                       frame.rows, std::hypot(frame.by_column.x, frame.by_column.y),
                       std::hypot(frame.by_row.x, frame.by_row.y),
                       raster.reference.degrees ? " (from degrees)" : "", raster.gaps(),
                       checked_reach(name, frame.extent(), std::min(one, other), std::max(one, other)));
}

void finish_mesh(PlacedLayer& placed, const std::string& name, TriangleMesh mesh) {
    if (!(mesh.areas_seen().z > 1e-8)) {
        throw BadInput({name}, "it covers no ground: seen from above, its faces have no area",
                       "Check which axis is up (key: up), and its units.");
    }
    const auto [lowest, highest] = std::ranges::minmax(mesh.vertices, {}, &Vec3::z);
    placed.summary = fmt::format("{} points, {} triangles\n  ", mesh.vertices.size(), mesh.triangles.size());
    placed.layer = make_mesh(std::move(mesh));
    placed.summary += checked_reach(name, placed.layer->extent(), lowest.z, highest.z);
}

PlacedLayer read_obj_layer(const Section& section, bool base) {
    const double unit = read_unit(section, "units").value_or(1);
    bool y_up = section.choice("up", {"z", "y"}, 0) == 1;
    PlacedLayer placed{.laying = Laying::cover};
    section.files("file", [&](SourceFiles& files) {
        TriangleMesh mesh = read_obj(files.read_text(files.path(), obj_size_limit));
        if (const Vec3 seen = mesh.areas_seen(); base && !section.has("up") && seen.y > 3 * seen.z) {
            y_up = true;
            assume(placed, files, "is taken to have y up, since its faces look that way (key: up)");
        }
        for (Vec3& vertex : mesh.vertices) {
            vertex = unit * (y_up ? Vec3{vertex.x, -vertex.z, vertex.y} : vertex);
        }
        if (base && !is_obstacle(mesh)) {
            placed.laying = Laying::replace;
        }
        finish_mesh(placed, files.path(), std::move(mesh));
    });
    return placed;
}

/// Each pixel's index among the colours: that of the nearest, or one past the last if it is transparent.
std::vector<std::uint8_t> classify(const PngImage& image,
                                   const std::vector<std::array<std::uint8_t, 3>>& colours) {
    std::vector<std::uint8_t> pixels(image.columns() * image.rows());
    for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        const std::array<unsigned, 4> rgba = image.at(pixel);
        const auto distance = [&](const std::array<std::uint8_t, 3>& colour) {
            const auto gap = [&](std::size_t i) {
                return square(255.0 * rgba[i] / image.white() - colour[i]);
            };
            return gap(0) + gap(1) + gap(2);
        };
        const auto nearest =
            2 * rgba[3] < image.white() ? colours.end() : std::ranges::min_element(colours, {}, distance);
        pixels[pixel] = static_cast<std::uint8_t>(nearest - colours.begin());
    }
    return pixels;
}

} // namespace

std::optional<TerrainKind> terrain_kind(const std::string& path) {
    const std::string ending = lower_case(std::filesystem::path(path).extension().string());
    constexpr std::array endings{".tif .tiff .png .asc .grd", ".obj", ".csv .tsv .txt .xyz", ".crg"};
    for (std::size_t kind = 0; kind < endings.size(); ++kind) {
        if (std::ranges::count(split(endings[kind], ' '), ending) > 0) {
            return static_cast<TerrainKind>(kind);
        }
    }
    return std::nullopt;
}

PlacedLayer read_height_map(const Section& section) {
    const GridKeys keys(section);
    const std::optional<double> height_unit = read_unit(section, "height_units");
    const auto no_data =
        section.has("no_data") ? std::optional(section.value("no_data", Quantity::number)) : std::nullopt;
    const double black = section.value_or("black", 0, Quantity::length, height_range);
    const double white = section.value_or("white", black + 10, Quantity::length, height_range);
    const bool shades_given = section.has("black") || section.has("white");
    PlacedLayer placed;
    section.files("file", [&](SourceFiles& files) {
        Raster raster = read_raster(files, no_data);
        HeightGrid& grid = raster.grid;
        files.note_unpacked(grid.offsets.size() * sizeof(float));
        assume(placed, files, keys.place(files, grid.frame, raster.reference));
        if (shades_given && (!raster.white || height_unit)) {
            throw BadInput(section.origin(section.has("white") ? "white" : "black"),
                           "black and white are for an 8- or 16-bit image that has no height_units",
                           "Remove them; z and height_units move and scale other heights.");
        }
        double scale = height_unit.value_or(raster.reference.height_unit.value_or(raster.reference.unit));
        if (shades_given || (raster.shades && !height_unit)) {
            scale = (white - black) / raster.white.value_or(1);
            assume(placed, files,
                   section.has("white") ? ""
                                        : "is taken to rise 10 m from black to white (keys: black, white)");
        } else if (scale != 1 && !height_unit && !raster.reference.height_unit) {
            assume(placed, files,
                   "is taken to have heights in the unit of its coordinates (key: height_units)");
        }
        grid.datum = black + scale * grid.datum;
        grid.scale *= scale;
        placed.summary = summarise(files.path(), raster);
        placed.layer = make_height_map(std::move(grid));
    });
    return placed;
}

PlacedLayer read_mesh(const Section& section) {
    return read_obj_layer(section, false);
}

PlacedLayer read_survey_points(const Section& section) {
    const std::string columns = section.text_or("columns", "");
    const std::optional<double> unit = read_unit(section, "units");
    PlacedLayer placed;
    section.files("file", [&](SourceFiles& files) {
        Survey survey = read_survey(files.read_text(files.path(), csv_size_limit), columns, unit);
        if (!survey.guessed_columns.empty()) {
            assume(placed, files,
                   "has no header, so its columns are taken as " + survey.guessed_columns +
                       " (key: columns)");
        }
        finish_mesh(placed, files.path(), triangulate(files.path(), std::move(survey.points)));
    });
    return placed;
}

PlacedLayer read_base(const Section& section) {
    std::optional<TerrainKind> kind;
    section.files("file", [&](const SourceFiles& files) {
        kind = terrain_kind(files.path());
        if (!kind) {
            throw BadInput(section.origin("file"),
                           files.path() + " is not a kind of terrain file that is read",
                           "Give a .tif, .asc, .png, .obj, .csv or .crg file.");
        }
    });
    if (!kind) {
        for (const std::string& key : section.keys()) {
            static_cast<void>(section.text_or(key, "")); // which keys are known depends on the kind
        }
        return {};
    }
    constexpr std::array<LayerReader, 4> readers{
        read_height_map, [](const Section& mesh) { return read_obj_layer(mesh, true); }, read_survey_points,
        read_crg};
    PlacedLayer placed = readers.at(static_cast<std::size_t>(*kind))(section);
    placed.endless = placed.laying != Laying::cover;
    return placed;
}

void read_placed_image(const Section& section, const std::function<void(PngImage, const GridFrame&)>& use) {
    const GridKeys keys(section);
    section.files("file", [&](SourceFiles& files) {
        PngImage image(files.path(), files.read(files.path()));
        files.note_unpacked(image.columns() * image.rows() * sizeof(float)); // as a height map counts
        GridFrame grid{image.columns(), image.rows()};
        Georeference reference;
        if (keys.place(files, grid, reference); !reference.placed && !section.has("cell")) {
            throw BadInput(section.origin("file"), files.path() + " has no world file to give its size",
                           "Add cell = \"NUMBER m\", the size of a pixel.");
        }
        use(std::move(image), grid);
    });
}

std::shared_ptr<const SurfaceMap> read_surface_map(const Section& section,
                                                   const std::vector<Surface>& surfaces) {
    auto map = std::make_shared<SurfaceMap>();
    map->frame = PlanFrame(read_pose(section));
    const Section legend = section.section("colours");
    std::vector<std::array<std::uint8_t, 3>> colours;
    for (const std::string& name : legend.keys()) {
        colours.push_back(read_colour(legend, name));
        map->legend.push_back(name == "none" ? std::nullopt : find_surface(legend, name, name, surfaces));
    }
    if (colours.empty() || colours.size() > 255) {
        section.refuse(
            "colours", "a surface map needs from 1 to 255 colours",
            R"(Give each surface's colour, as in colours = { gravel = "#C0A080", none = "#FFFFFF" }.)");
    }
    map->legend.emplace_back();
    read_placed_image(section, [&](const PngImage& image, const GridFrame& grid) {
        map->grid = grid;
        map->pixels = classify(image, colours);
    });
    return map;
}

} // namespace driveloop
