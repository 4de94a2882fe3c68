#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace driveloop {

/// Counts durations in fixed memory, so that a run of any length has quantiles. All values are in ns.
///
/// Each doubling is cut into 64 bins, so a quantile is never too low and at most 1/64 too high.
class Histogram {
public:
    /// A negative duration counts as zero.
    void add(std::int64_t duration) noexcept;

    /// The duration that `share` (0 to 1) of those added do not exceed; 0 if there are none.
    [[nodiscard]] std::int64_t quantile(double share) const noexcept;
    [[nodiscard]] std::int64_t greatest() const noexcept { return greatest_; }
    [[nodiscard]] std::uint64_t count() const noexcept { return count_; }

private:
    static constexpr unsigned fine_bits = 6;
    static constexpr std::size_t bins_per_doubling = std::size_t{1} << fine_bits;

    std::array<std::uint64_t, (64 - fine_bits) * bins_per_doubling> bins_{};
    std::uint64_t count_ = 0;
    std::int64_t greatest_ = 0;
};

} // namespace driveloop
