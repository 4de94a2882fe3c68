#pragma once

#include "rt_core/terrain/crg/crg_data.h"
#include "rt_core/terrain/crg/reference_line.h"
#include "rt_core/terrain/layer.h"

namespace driveloop {

/// An OpenCRG road, with its modifiers applied. at() covers its grid, and beyond() follows its border modes.
class CrgRoad final : public Layer {
public:
    explicit CrgRoad(CrgData data);

    [[nodiscard]] PlanBox extent() const noexcept override { return extent_; }
    [[nodiscard]] std::optional<LayerPoint> at(double x, double y) const noexcept override;
    [[nodiscard]] std::optional<LayerPoint> beyond(double x, double y) const noexcept override;
    /// A few metres in, in the middle of the road and along it.
    [[nodiscard]] PlanPose start() const override;

    [[nodiscard]] const CrgGrid& grid() const noexcept { return grid_; }
    [[nodiscard]] double length() const noexcept { return last_station_ * grid_.increment; } ///< m

private:
    /// A height, and its change per station and per metre of v.
    struct Relief {
        double height = 0;
        double by_station = 0;
        double by_v = 0;
    };

    /// The v of the road's middle, or of the nearest level ground if a vehicle would roll over there.
    [[nodiscard]] double standing_place(double station) const;
    void place(const CrgModifiers& modifiers);
    [[nodiscard]] Relief on_grid(double station, double v, double banked_v, bool with_grid) const noexcept;
    [[nodiscard]] Relief bordered(double station, double v) const noexcept;
    [[nodiscard]] Relief relief(double station, double v) const noexcept;
    [[nodiscard]] LayerPoint point(const RoadPlace& place) const noexcept;

    CrgGrid grid_;
    CrgOptions options_;
    double last_station_;
    std::vector<double> line_heights_;
    double grid_lift_ = 0; ///< m
    ReferenceLine line_;
    PlanBox extent_;
};

} // namespace driveloop
