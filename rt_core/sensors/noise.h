#pragma once

#include "rt_core/math/elementary.h"

#include <cstdint>
#include <string_view>

namespace driveloop {

/// Random numbers that are a function of a seed, a name and a count. So they have no state to keep, and
/// adding one noisy signal to a run leaves the noise of the others as it was.
class Noise {
public:
    Noise() = default;
    Noise(std::uint64_t seed, std::string_view name) : key_(mixed(seed)) {
        for (const char letter : name) {
            key_ = mixed(key_ + static_cast<unsigned char>(letter));
        }
    }

    /// Even between 0 and 1, and never either.
    [[nodiscard]] double uniform(std::uint64_t count) const noexcept {
        return (static_cast<double>(mixed(key_ + count * golden_step) >> 12U) + 0.5) * 0x1p-52;
    }
    /// Normal, with mean 0 and deviation 1, by Box and Muller's method.
    [[nodiscard]] double normal(std::uint64_t count) const noexcept {
        return std::sqrt(-2 * math::log(uniform(2 * count))) *
               math::sin_cos(2 * math::pi * uniform(2 * count + 1)).cos;
    }

private:
    // The constants are those of SplitMix64 (Steele, Lea and Flood, 2014; Vigna's variant).
    static constexpr std::uint64_t golden_step = 0x9E3779B97F4A7C15;

    static constexpr std::uint64_t mixed(std::uint64_t bits) noexcept {
        bits += golden_step;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t key_ = 0;
};

} // namespace driveloop
