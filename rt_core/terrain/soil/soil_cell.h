#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace driveloop {

/// m of bank soil in each layer under a cell, from the top.
inline constexpr std::array layer_thickness{0.05, 0.1, 0.2, 0.4, 0.8};
inline constexpr std::size_t soil_layers = layer_thickness.size();

/// One column of soil, in one cache line. Heights are from the undisturbed ground, along its normal.
/// It has no initialisers, so that reserving a pool writes to none of it.
struct alignas(64) SoilCell {
    static constexpr std::uint8_t hard = 255;

    float level;  ///< m: the surface, unloaded
    float sunk;   ///< m: Bekker's sinkage at the deepest point so far
    float excess; ///< m of the rut's depth that neither compaction nor a berm has taken yet
    float dug;    ///< m that slip has scraped off, on its way to a berm
    float cover;  ///< m of bank soil that lies loosened on top
    float cover_compaction;
    std::array<float, soil_layers> compaction;
    /// As they were when the last contact began.
    float hardening;
    float tan_friction;
    std::uint32_t pressed;             ///< the last tick of contact
    std::array<std::int16_t, 2> spill; ///< cells along world x and y to its berm
    std::uint8_t region;               ///< or `hard`
};

static_assert(sizeof(SoilCell) == 64);

} // namespace driveloop
