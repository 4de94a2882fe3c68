#pragma once

#include "tools/view/draw/mesh.h"

namespace driveloop {

/// Puts words into the world, as pictures from a font's texture.
struct Lettering {
    /// Fits a text into the rectangle that reaches `right` and `up` each way from its centre.
    std::function<void(Mesh&, const std::string& text, const Vec3& centre, const Vec3& right, const Vec3& up,
                       const Srgb& colour)>
        write;
    unsigned texture = 0;
};

} // namespace driveloop
