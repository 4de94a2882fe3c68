// OpenCRG, ESRI grids, OBJ, surveys, PNG and GeoTIFF with their world and projection files, as a ground.

#include "config/reader/document.h"
#include "config/reader/world_reader.h"
#include "io/recording/mcap_format.h"
#include "io/terrain/png_image.h"
#include "io/terrain/raster.h"
#include "io/terrain/survey_file.h"
#include "tests/fuzz/targets/parsers.h"

namespace driveloop::fuzz {
namespace {

/// No changed PNG file would otherwise get past its checksums.
void mend_checksums(Part& png) {
    constexpr std::size_t signature = 8;
    const std::vector<std::uint8_t> bytes = png.raw();
    for (std::size_t at = signature; at + 12 <= bytes.size();) {
        const std::size_t size = 256U * bytes[at + 2] + bytes[at + 3];
        if (at + 12 + size > bytes.size()) {
            return;
        }
        const std::uint32_t crc = mcap_crc(ByteView(bytes).subspan(at + 4, size + 4));
        at += 12 + size;
        for (std::size_t i = 0; i < 4; ++i) {
            png.bytes[at - 1 - i] = static_cast<char>(crc >> (8 * i));
        }
    }
}

} // namespace

void read_terrain(const Parts& parts) {
    Parts files = parts;
    if (parts.front().name.ends_with(".png")) {
        mend_checksums(files.front());
    } else if (parts.front().name.ends_with(".csv")) {
        looks_like_survey(parts.front().text());
    }
    const std::string path = write_files(files);
    require(promised_cells(path) <= most_raster_cells, "a header promises no more than can be read");
    const std::string settings = "base.file = '" + path + "'";
    const Document document = Document::parse(settings, "ground.toml", FileKind::ground);
    const GroundSettings read = read_ground(document.root());
    document.finish();
    const Ground ground(read);
    for (const double away : {0.0, 0.3, -1.7, 9.0, 1e4}) {
        const GroundPoint point = ground.at(read.start.x + away, read.start.y + away / 3);
        require(std::isfinite(point.height), "a ground that is accepted has a height everywhere");
    }
}

std::vector<Parts> terrain_seeds() {
    const std::vector<std::uint8_t> shades{0, 0, 0, 9, 9, 9, 40, 40, 40, 255, 255, 255};
    return {{{"a.png", encode_png(2, 2, shades)}, {"a.pgw", "0.5\n0\n0\n-0.5\n100\n200\n"}}};
}

} // namespace driveloop::fuzz
