#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// A PNG file's pixels as they are stored, with no gamma or colour profile applied.
class PngImage {
public:
    /// Throws BadInput for a damaged file, or a size over the limit for rasters.
    PngImage(const std::string& name, std::string_view bytes);

    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
    [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
    [[nodiscard]] unsigned white() const noexcept { return wide_ ? 65535 : 255; }
    /// Red, green, blue and alpha, from 0 to white(). Pixels count row by row from the top left.
    [[nodiscard]] std::array<unsigned, 4> at(std::size_t pixel) const noexcept;

private:
    std::size_t columns_ = 0;
    std::size_t rows_ = 0;
    std::size_t channels_ = 0;
    bool wide_ = false; ///< 16 bits a sample
    std::vector<std::uint8_t> samples_;
};

/// The bytes of a PNG file, from red, green and blue for each pixel.
std::string encode_png(std::size_t columns, std::size_t rows, std::span<const std::uint8_t> rgb);

} // namespace driveloop
