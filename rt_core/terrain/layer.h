#pragma once

#include "rt_core/terrain/plan.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// m above a height that is asked about, within which a surface is still ground and not a roof.
inline constexpr double step_up_reach = 0.5;

struct LayerPoint {
    double height = 0;  ///< m
    double slope_x = 0; ///< rise per metre along the layer's x
    double slope_y = 0;
    /// The share of the ground below that shows through, as on a road's verge, and its change per metre.
    double fade = 0;
    PlanPoint fade_slope;
};

/// A source of heights, in a frame of its own. It never changes once it is made. A query allocates nothing,
/// takes a time that has a bound fixed at load, and is safe for any x and y.
class Layer {
public:
    Layer() = default;
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;
    Layer(Layer&&) = delete;
    Layer& operator=(Layer&&) = delete;
    virtual ~Layer() = default;

    /// A box around all of the layer.
    [[nodiscard]] virtual PlanBox extent() const noexcept = 0;
    /// False if it surely has no surface within `reach` of a point, though its extent does.
    [[nodiscard]] virtual bool comes_near(PlanPoint /*place*/, double /*reach*/) const noexcept {
        return true;
    }
    /// The top surface at a point of the extent, or nothing where the layer has none.
    [[nodiscard]] virtual std::optional<LayerPoint> at(double x, double y) const noexcept = 0;
    /// For a layer with several levels: the one that something at height z rests on, or else the lowest.
    [[nodiscard]] virtual std::optional<LayerPoint> under(double x, double y, double /*z*/) const noexcept {
        return at(x, y);
    }
    /// Whether the point is within solid matter, so that the surface above it is no roof, however high.
    [[nodiscard]] virtual bool encloses(double /*x*/, double /*y*/, double /*z*/) const noexcept {
        return false;
    }
    /// What a ground's base gives where at() gives nothing, or outside the extent: the height of the nearest
    /// edge. The default finds that edge on the extent's box.
    [[nodiscard]] virtual std::optional<LayerPoint> beyond(double x, double y) const noexcept;
    /// Where a vehicle starts when this is a ground's base. The default looks for level ground.
    [[nodiscard]] virtual PlanPose start() const;
    /// Whether the layer has heights of its source here, and not ones that fill a gap.
    [[nodiscard]] virtual bool measured(double x, double y) const noexcept { return at(x, y).has_value(); }
};

enum class Laying : std::uint8_t {
    replace, ///< takes the place of the ground below
    add,     ///< its heights add to those below
    cover,   ///< counts where it is higher than the ground below, and can be driven under
};

/// A layer on the ground.
struct PlacedLayer {
    std::shared_ptr<const Layer> layer;
    PlanPose pose;     ///< of the layer's frame, in the world's
    double height = 0; ///< m, added to the layer's heights
    Laying laying = Laying::replace;
    bool endless = false; ///< it goes on past its edges, as a base does
    bool hard = false;    ///< a road or an obstacle: soil lies on it only if it is told to
    /// Index among the ground's surfaces. Without one, a layer that adds keeps the surface below, and the
    /// others have the ground's own.
    std::optional<std::size_t> surface;
    std::string summary;                  ///< a line on what it is, for `check`
    std::vector<std::string> assumptions; ///< what its file left open, and how that was settled
};

} // namespace driveloop
