#pragma once

#include "tools/view/draw/renderer.h"
#include "tools/view/vehicle/cab.h"
#include "tools/view/world/terrain.h"

namespace driveloop {

class Pen;
class Stage;

/// What one picture holds.
struct Shot {
    Camera camera;
    int width = 0; ///< pixels
    int height = 0;
    std::array<bool, 3> mirrors{}; ///< by Mirror::Side
    bool instruments = true;       ///< over the picture, where there is no dashboard to hold them
    double foot = 0;               ///< the pen's units at the bottom that are taken
    bool forces = false;
    Deadline deadline; ///< for refining the ground
};

/// Puts a picture together in the window: the world, the cab round the driver, the mirrors and instruments.
class PictureComposer {
public:
    /// A fine picture has smooth edges, sharper shadows and sharper ground. Throws std::runtime_error.
    explicit PictureComposer(bool fine);

    /// Call it for each new stage.
    void fit(const Stage& stage);
    /// What it lays over the world goes through the pen, whose screen is 720 units high.
    DrawCounts compose(Stage& stage, const Shot& shot, const Pen& pen);

private:
    Canvas& canvas(std::optional<Canvas>& kept, double width, double height) const;
    void add_cab(const Stage& stage, const Shot& shot, Items& items);
    void add_mirror(const Mirror& mirror, const Stage& stage, const Shot& shot, const Items& items,
                    const Pen& pen);

    int samples_;
    Renderer renderer_;
    std::optional<Canvas> picture_, panel_;
    std::array<std::optional<Canvas>, 3> mirrors_;
    Mesh dashboard_, rim_, dials_;
    Placement column_;
};

} // namespace driveloop
