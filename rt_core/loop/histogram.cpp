#include "rt_core/loop/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace driveloop {

void Histogram::add(std::int64_t duration) noexcept {
    const auto value = static_cast<std::uint64_t>(std::max<std::int64_t>(duration, 0));
    // Keep the leading bit and the fine bits after it; the number of bits dropped picks the doubling.
    const auto dropped = static_cast<std::size_t>(std::bit_width(value >> (fine_bits + 1)));
    ++bins_[(dropped * bins_per_doubling) + (value >> dropped)];
    ++count_;
    greatest_ = std::max(greatest_, duration);
}

std::int64_t Histogram::quantile(double share) const noexcept {
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
    std::uint64_t counted = 0;
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
        counted += bins_[bin];
        if (static_cast<double>(counted) >= rank) {
            const std::size_t dropped = std::max<std::size_t>(bin / bins_per_doubling, 1) - 1;
            const std::uint64_t top = ((bin - (dropped * bins_per_doubling) + 1) << dropped) - 1;
            return std::min(static_cast<std::int64_t>(top), greatest_);
        }
    }
    return greatest_;
}

} // namespace driveloop
