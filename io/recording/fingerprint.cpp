#include "io/recording/fingerprint.h"

#include <bit>

namespace driveloop {
namespace {

/// The mixing function of SplitMix64 (Steele, Lea and Flood, 2014), keyed by the signal's place.
std::uint32_t hash(double value, std::uint64_t place) noexcept {
    std::uint64_t bits = std::bit_cast<std::uint64_t>(value) + (place * 0x9E3779B97F4A7C15U);
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return static_cast<std::uint32_t>(bits ^ (bits >> 31U));
}

} // namespace

std::uint8_t check_bits(double value) noexcept {
    return static_cast<std::uint8_t>(std::bit_cast<std::uint64_t>(value) % 15);
}

std::uint64_t digest(std::span<const double> signals) noexcept {
    std::uint32_t sum = 0;
    std::uint32_t weighted = 0;
    std::uint32_t place = 0;
    for (const double value : signals) {
        const std::uint32_t hashed = hash(value, ++place);
        sum += hashed;
        weighted += place * hashed;
    }
    return (std::uint64_t{weighted} << 32U) | sum;
}

std::vector<std::size_t> differing_signals(std::span<const double> signals, std::uint64_t recorded_digest,
                                           std::span<const std::uint8_t> recorded_checks) {
    std::vector<std::size_t> differing;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        if (check_bits(signals[i]) != recorded_checks[i]) {
            differing.push_back(i);
        }
    }
    const std::uint64_t found = digest(signals);
    if (!differing.empty() || found == recorded_digest) {
        return differing;
    }
    // If only signal i has changed, the weighted sum has moved by i + 1 times as much as the plain one.
    const auto moved = static_cast<std::uint32_t>(found - recorded_digest);
    const auto weighted_moved = static_cast<std::uint32_t>((found >> 32U) - (recorded_digest >> 32U));
    for (std::uint32_t i = 0; i < signals.size(); ++i) {
        if ((i + 1) * moved == weighted_moved) {
            differing.push_back(i);
        }
    }
    return differing.size() == 1 ? differing : std::vector<std::size_t>();
}

} // namespace driveloop
