#include "io/terrain/raster.h"
#include "io/terrain/words.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <geo_normalize.h>
#include <geotiffio.h>
#include <xtiffio.h>

#include <array>
#include <cstring>
#include <span>

namespace driveloop {
namespace {

using OpenOptions = std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)>;
using OpenTiff = std::unique_ptr<TIFF, void (*)(TIFF*)>;

/// libtiff then prints nothing. Its warnings are about tags that it does not know.
OpenOptions quiet_options() {
    XTIFFInitialize();
    OpenOptions options(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), most_raster_bytes);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
    return options;
}

/// libtiff's reader over bytes in memory.
class TiffFile {
public:
    TiffFile(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {
        const OpenOptions options = quiet_options();
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
        tiff_.reset(TIFFClientOpenExt(
            "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
            [](thandle_t) { return 0; },
            [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->bytes_.size(); }, nullptr,
            nullptr, options.get()));
        if (!tiff_ || cut_short_) {
            refuse_damage();
        }
    }

    [[nodiscard]] TIFF* get() const noexcept { return tiff_.get(); }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    template <typename T>
    [[nodiscard]] T field(ttag_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }
    [[nodiscard]] std::span<const double> numbers(ttag_t tag) const {
        std::uint16_t count = 0;
        double* values = nullptr;
        return TIFFGetField(get(), tag, &count, &values) != 0 ? std::span(values, count)
                                                              : std::span<double>();
    }
    /// A tag that libtiff knows in some versions, and in others reads as an unknown one with a count.
    [[nodiscard]] std::string text(ttag_t tag) const {
        const TIFFField* known = TIFFFindField(get(), tag, TIFF_ANY);
        std::uint32_t count = 0;
        const char* text = nullptr;
        if (known == nullptr || TIFFFieldDataType(known) != TIFF_ASCII) {
            return "";
        }
        if (TIFFFieldPassCount(known) == 0) {
            return TIFFGetField(get(), tag, &text) != 0 && text != nullptr ? text : "";
        }
        const bool given = TIFFGetField(get(), tag, &count, &text) != 0 && text != nullptr;
        return given ? std::string(text, strnlen(text, count)) : "";
    }

    [[noreturn]] void refuse_damage() const {
        throw BadInput({name_},
                       "cannot be read as a TIFF image: " + (cut_short_ ? "the file is cut short" : error_),
                       "Copy or export it again.");
    }

private:
    static tmsize_t read(thandle_t handle, void* target, tmsize_t size) {
        auto& self = *static_cast<TiffFile*>(handle);
        const std::size_t count = self.bytes_.copy(static_cast<char*>(target), static_cast<std::size_t>(size),
                                                   std::min(self.at_, self.bytes_.size()));
        self.at_ += count;
        self.cut_short_ = self.cut_short_ || count < static_cast<std::size_t>(size);
        return static_cast<tmsize_t>(count);
    }
    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        auto& self = *static_cast<TiffFile*>(handle);
        return self.at_ = offset + (whence == SEEK_SET   ? 0
                                    : whence == SEEK_CUR ? self.at_
                                                         : self.bytes_.size());
    }
    static int note_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                          va_list values) {
        std::array<char, 200> text{};
        std::vsnprintf(text.data(), text.size(), format, values);
        static_cast<TiffFile*>(handle)->error_ = text.data();
        return 1;
    }

    std::string name_;
    std::string_view bytes_;
    std::size_t at_ = 0;
    bool cut_short_ = false;
    std::string error_ = "its layout is inconsistent";
    OpenTiff tiff_{nullptr, TIFFClose};
};

using SampleReader = double (*)(const char*);

template <typename T>
double sample_as(const char* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
}

SampleReader sample_reader(const TiffFile& file) {
    struct Format {
        int kind;
        int bits;
        SampleReader read;
    };
    constexpr auto formats = std::to_array<Format>({{SAMPLEFORMAT_UINT, 8, sample_as<std::uint8_t>},
                                                    {SAMPLEFORMAT_UINT, 16, sample_as<std::uint16_t>},
                                                    {SAMPLEFORMAT_UINT, 32, sample_as<std::uint32_t>},
                                                    {SAMPLEFORMAT_INT, 8, sample_as<std::int8_t>},
                                                    {SAMPLEFORMAT_INT, 16, sample_as<std::int16_t>},
                                                    {SAMPLEFORMAT_INT, 32, sample_as<std::int32_t>},
                                                    {SAMPLEFORMAT_IEEEFP, 32, sample_as<float>},
                                                    {SAMPLEFORMAT_IEEEFP, 64, sample_as<double>}});
    const bool grey = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK;
    for (const Format& format : formats) {
        if (grey && format.kind == file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) &&
            format.bits == file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)) {
            return format.read;
        }
    }
    throw BadInput(
        {file.name()},
        grey ? "its samples are of a type that is not read" : "it is a colour picture, not heights",
        "Export the elevations as one band of 8-, 16- or 32-bit integers, or 32- or 64-bit floats.");
}

/// Reads the first band, which is in strips or in tiles.
void read_cells(const TiffFile& file, SampleReader sample, Raster& raster) {
    TIFF* tiff = file.get();
    const GridFrame& frame = raster.grid.frame;
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const std::size_t width = tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : frame.columns;
    const std::size_t height =
        tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<std::size_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), frame.rows);
    const bool interleaved = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
    const std::size_t stride = std::size_t{file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)} / 8 *
                               (interleaved ? file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) : 1U);
    check_raster_size(file.name(), width, height);
    const std::size_t across = (frame.columns + width - 1) / width;
    const std::size_t blocks = across * ((frame.rows + height - 1) / height);
    const auto block_size = static_cast<double>(width * height * stride);
    check_unpacked_size(file.name(), block_size, most_raster_bytes);
    // Tiles may reach far past the image, and may all share the same few bytes of the file.
    check_unpacked_size(file.name(), block_size * static_cast<double>(blocks), 3 * most_raster_bytes);
    std::string block(width * height * stride, '\0');
    for (std::uint32_t index = 0; index < blocks; ++index) {
        const std::size_t left = index % across * width;
        const std::size_t top = index / across * height;
        if (TIFFGetStrileOffset(tiff, index) == 0 && TIFFGetStrileByteCount(tiff, index) == 0) {
            continue; // a sparse file leaves out the blocks that have no data
        }
        if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, block.data(),
                                                                 std::ssize(block)) < 0) {
            file.refuse_damage();
        }
        for (std::size_t row = 0; row < std::min(height, frame.rows - top); ++row) {
            for (std::size_t column = 0; column < std::min(width, frame.columns - left); ++column) {
                raster.put((top + row) * frame.columns + left + column,
                           sample(&block[(row * width + column) * stride]));
            }
        }
    }
}

/// GDAL keeps the scale and offset of packed heights in a tag of XML.
void unpack_heights(const TiffFile& file, HeightGrid& grid) {
    const std::string xml = file.text(TIFFTAG_GDAL_METADATA);
    const auto item = [&](const std::string& role) {
        const std::size_t end = xml.find('>', xml.find("role=\"" + role + '"'));
        return end == std::string::npos ? std::nullopt
                                        : plain_number(xml.substr(end + 1, xml.find('<', end) - end - 1));
    };
    grid.scale = item("scale").value_or(1);
    grid.datum = grid.scale * grid.datum + item("offset").value_or(0);
}

void read_units(GTIF* keys, Georeference& reference) {
    GTIFDefn definition{};
    if (GTIFGetDefn(keys, &definition) == 0 ||
        (definition.Model != ModelTypeGeographic && definition.Model != ModelTypeProjected)) {
        reference.guessed = true;
        return;
    }
    reference.degrees = definition.Model == ModelTypeGeographic;
    if (reference.degrees && definition.SemiMinor > 0 && definition.SemiMajor >= definition.SemiMinor) {
        reference.equator_radius = definition.SemiMajor;
        reference.flattening = 1 - definition.SemiMinor / definition.SemiMajor;
    }
    if (!reference.degrees && definition.UOMLengthInMeters > 0) {
        reference.unit = definition.UOMLengthInMeters;
    }
    if (unsigned short code = 0; GTIFKeyGetSHORT(keys, VerticalUnitsGeoKey, &code, 0, 1) == 1) {
        reference.height_unit = code == Linear_Foot             ? 0.3048
                                : code == Linear_Foot_US_Survey ? 1200.0 / 3937
                                                                : 1;
    }
}

// NOLINTNEXTLINE(cert-dcl50-cpp): libgeotiff sets the signature
void ignore_message(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {}

void read_placement(const TiffFile& file, Raster& raster) {
    GridFrame& frame = raster.grid.frame;
    const auto matrix = file.numbers(TIFFTAG_GEOTRANSMATRIX);
    const auto tie = file.numbers(TIFFTAG_GEOTIEPOINTS);
    const auto scale = file.numbers(TIFFTAG_GEOPIXELSCALE);
    if (matrix.size() == 16) {
        frame = {frame.columns,
                 frame.rows,
                 {matrix[3], matrix[7]},
                 {matrix[0], matrix[4]},
                 {matrix[1], matrix[5]}};
    } else if (tie.size() >= 6 && scale.size() >= 2) {
        frame = {frame.columns, frame.rows, {tie[3], tie[4]}, {scale[0], 0}, {0, -scale[1]}};
        frame.first = frame.place(-tie[0], -tie[1]);
    } else if (!tie.empty()) {
        throw BadInput({file.name()}, "it is placed by control points, and has no cell size",
                       "Resample it onto a regular grid, with gdalwarp for one.");
    } else {
        return;
    }
    const std::unique_ptr<GTIF, void (*)(GTIF*)> keys(GTIFNewEx(file.get(), ignore_message, nullptr),
                                                      GTIFFree);
    if (!keys) {
        throw BadInput({file.name()}, "its GeoTIFF keys are damaged", "Copy or export it again.");
    }
    unsigned short kind = RasterPixelIsArea;
    GTIFKeyGetSHORT(keys.get(), GTRasterTypeGeoKey, &kind, 0, 1);
    if (kind != RasterPixelIsPoint) {
        frame.first = frame.place(0.5, 0.5);
    }
    raster.reference.placed = true;
    read_units(keys.get(), raster.reference);
}

} // namespace

RasterSides geotiff_sides(const std::string& path) {
    // "O" leaves the places of the strips unread.
    const OpenTiff tiff(TIFFOpenExt(path.c_str(), "rmO", quiet_options().get()), TIFFClose);
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    if (tiff) {
        TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &columns);
        TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &rows);
    }
    return {columns, rows};
}

Raster read_geotiff(const std::string& name, std::string_view bytes, std::optional<double> no_data) {
    const TiffFile file(name, bytes);
    const SampleReader sample = sample_reader(file);
    Raster raster(name, file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                  file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                  no_data ? no_data : plain_number(trimmed(file.text(TIFFTAG_GDAL_NODATA))));
    if (sample == sample_as<std::uint8_t> || sample == sample_as<std::uint16_t>) {
        raster.white = sample == sample_as<std::uint8_t> ? 255 : 65535;
    }
    read_cells(file, sample, raster);
    unpack_heights(file, raster.grid);
    read_placement(file, raster);
    return raster;
}

} // namespace driveloop
