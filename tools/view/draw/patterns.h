#pragma once

#include "tools/view/draw/mesh.h"

// Textures that are computed, so that the program ships no pictures.
namespace driveloop {

/// From 0 to 1, and always the same for the same numbers.
double scatter(std::int64_t x, std::int64_t y, std::int64_t seed);
/// Smooth noise from 0 to 1, with features about 1 apart. It repeats after `period`: 0, or a power of 2.
double smooth_noise(double x, double y, std::int64_t seed, std::int64_t period = 0);

/// Repeats. Red is grit, green is blotches of many sizes, and blue is clouds.
Texture noise_texture();

/// The pictures of foliage_texture(), from the left.
enum class Foliage : std::uint8_t { oak, poplar, spruce, bush, count };
Texture foliage_texture();

} // namespace driveloop
