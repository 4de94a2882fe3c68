#include "drivers/telemetry/channel_writer.h"

#include "rt_core/math/scalar.h"

#include <bit>

namespace driveloop {

double ChannelWriter::gained(ChannelName name, double value) {
    if (names_) {
        names_->push_back(name);
        return 0;
    }
    const double product = gains_[channel_++] * value;
    return std::isfinite(product) ? product : 0;
}

void ChannelWriter::real(ChannelName name, double value) {
    fixed(gained(name, value));
}

void ChannelWriter::vector(std::string_view group, const Vec3& value) {
    real({group, "x"}, value.x);
    real({group, "y"}, value.y);
    real({group, "z"}, value.z);
}

void ChannelWriter::rounded(ChannelName name, double value, double low, double high, std::size_t size) {
    whole(std::llround(std::clamp(gained(name, value), low, high)), size);
}

void ChannelWriter::fixed(double value) noexcept {
    // Adding zero turns −0 into 0.
    const float single = static_cast<float>(limited(value, std::numeric_limits<float>::max())) + 0.0F;
    whole(std::bit_cast<std::uint32_t>(single), sizeof single);
}

void ChannelWriter::whole(std::int64_t value, std::size_t size) noexcept {
    for (std::size_t byte = 0; byte < size; ++byte) {
        packet_[size_++] = static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> (8 * byte));
    }
}

void ChannelWriter::text(std::string_view letters, std::size_t size) noexcept {
    for (std::size_t place = 0; place < size; ++place) {
        packet_[size_++] = place < letters.size() ? static_cast<std::uint8_t>(letters[place]) : 0;
    }
}

} // namespace driveloop
