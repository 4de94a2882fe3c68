#include "io/terrain/png_image.h"

#include "io/terrain/raster.h"
#include "io/text/problems.h"

#include <png.h>

#include <cstring>

namespace driveloop {
namespace {

/// libpng's reader over bytes in memory. Its errors become BadInput.
class PngReader {
public:
    PngReader(std::string name, std::string_view bytes)
        : name_(std::move(name)), left_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, refuse, [](png_structp, const char*) {})),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, this, take);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    PngReader(PngReader&&) = delete;
    PngReader& operator=(PngReader&&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    [[nodiscard]] png_structp png() const noexcept { return png_; }
    [[nodiscard]] png_infop info() const noexcept { return info_; }

private:
    [[noreturn]] static void refuse(png_structp png, const char* cause) {
        throw BadInput({static_cast<PngReader*>(png_get_error_ptr(png))->name_},
                       std::string("cannot be read as a PNG image: ") + cause, "Copy or export it again.");
    }
    static void take(png_structp png, png_bytep target, std::size_t size) {
        std::string_view& left = static_cast<PngReader*>(png_get_io_ptr(png))->left_;
        if (size > left.size()) {
            refuse(png, "the file is cut short");
        }
        std::memcpy(target, left.data(), size);
        left.remove_prefix(size);
    }

    std::string name_;
    std::string_view left_;
    png_structp png_;
    png_infop info_;
};

} // namespace

PngImage::PngImage(const std::string& name, std::string_view bytes) {
    const PngReader reader(name, bytes);
    png_structp png = reader.png();
    // Text and colour profiles are not used, and are compressed: they could unpack to gigabytes.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, reader.info());
    columns_ = png_get_image_width(png, reader.info());
    rows_ = png_get_image_height(png, reader.info());
    check_raster_size(name, columns_, rows_);
    png_set_expand(png); // palettes, and depths under 8 bits
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader.info());
    channels_ = png_get_channels(png, reader.info());
    wide_ = png_get_bit_depth(png, reader.info()) == 16;
    const std::size_t row_size = png_get_rowbytes(png, reader.info());
    check_unpacked_size(name, static_cast<double>(rows_ * row_size), most_raster_bytes);
    samples_.resize(rows_ * row_size);
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t row = 0; row < rows_; ++row) {
            png_read_row(png, &samples_[row * row_size], nullptr);
        }
    }
    png_read_end(png, nullptr);
}

std::array<unsigned, 4> PngImage::at(std::size_t pixel) const noexcept {
    const auto sample = [&](std::size_t channel) -> unsigned {
        const std::size_t index = pixel * channels_ + channel;
        return wide_ ? 256U * samples_[2 * index] + samples_[2 * index + 1] : samples_[index];
    };
    const std::size_t colour = channels_ < 3 ? 0 : 1;
    return {sample(0), sample(colour), sample(2 * colour),
            channels_ % 2 == 0 ? sample(channels_ - 1) : white()};
}

std::string encode_png(std::size_t columns, std::size_t rows, std::span<const std::uint8_t> rgb) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(columns),
                    .height = static_cast<png_uint_32>(rows),
                    .format = PNG_FORMAT_RGB};
    std::size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
        throw std::runtime_error(std::string("the picture cannot be encoded: ") + image.message);
    }
    bytes.resize(size);
    return bytes;
}

} // namespace driveloop
