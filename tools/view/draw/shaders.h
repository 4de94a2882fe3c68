#pragma once

#include <cstdint>

namespace driveloop {

enum class Shader : std::uint8_t {
    ground,
    decal,
    solid,
    cutout,
    shadow,
    shadow_cutout,
    sky,
    precipitation,
    count
};

/// Compiles and links one, and gives OpenGL's name for it. Throws std::runtime_error.
unsigned build_shader(Shader shader);

} // namespace driveloop
