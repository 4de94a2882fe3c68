#include "rt_core/terrain/height_map.h"

namespace driveloop {
namespace {

/// Calls visit(index) for a cell and the eight around it.
template <typename Visit>
void around(const GridFrame& frame, std::size_t cell, Visit visit) {
    const std::size_t row = cell / frame.columns;
    const std::size_t column = cell % frame.columns;
    for (std::size_t r = std::max<std::size_t>(row, 1) - 1; r < std::min(row + 2, frame.rows); ++r) {
        for (std::size_t c = std::max<std::size_t>(column, 1) - 1; c < std::min(column + 2, frame.columns);
             ++c) {
            visit(r * frame.columns + c);
        }
    }
}

/// NaN if no neighbour has a height.
float mean_around(const HeightGrid& grid, std::size_t cell) {
    double sum = 0;
    double count = 0;
    around(grid.frame, cell, [&](std::size_t other) {
        if (!std::isnan(grid.offsets[other])) {
            sum += grid.offsets[other];
            ++count;
        }
    });
    return static_cast<float>(sum / count);
}

/// Gives which cells were filled.
std::vector<bool> fill_gaps(HeightGrid& grid) {
    std::vector<bool> filled(grid.offsets.size());
    std::vector<std::uint32_t> ring;
    for (std::uint32_t cell = 0; cell < grid.offsets.size(); ++cell) {
        if (std::isnan(grid.offsets[cell]) && !std::isnan(mean_around(grid, cell))) {
            filled[cell] = true;
            ring.push_back(cell);
        }
    }
    while (!ring.empty()) {
        std::vector<float> means(ring.size());
        std::ranges::transform(ring, means.begin(),
                               [&](std::size_t cell) { return mean_around(grid, cell); });
        std::vector<std::uint32_t> next;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            grid.offsets[ring[i]] = means[i];
            around(grid.frame, ring[i], [&](std::size_t other) {
                if (std::isnan(grid.offsets[other]) && !filled[other]) {
                    filled[other] = true;
                    next.push_back(static_cast<std::uint32_t>(other));
                }
            });
        }
        ring = std::move(next);
    }
    return filled;
}

/// Where a column or row falls between two cells' centres.
struct Between {
    std::size_t low;
    std::size_t high;
    double share;
    double inside; ///< 1, or 0 past the outer centres, where the height is held

    Between(double place, std::size_t count) noexcept {
        const double held = std::min(static_cast<double>(count - 1), std::max(0.0, place));
        low = std::min(static_cast<std::size_t>(held), std::max<std::size_t>(count, 2) - 2);
        high = std::min(low + 1, count - 1);
        share = held - static_cast<double>(low);
        inside = as_number(held == place);
    }
    [[nodiscard]] std::size_t nearest() const noexcept { return share < 0.5 ? low : high; }
};

class HeightMap final : public Layer {
public:
    explicit HeightMap(HeightGrid grid)
        : grid_(std::move(grid)), locator_(grid_.frame), cells_(grid_.frame.cells()),
          filled_(fill_gaps(grid_)) {}

    [[nodiscard]] PlanBox extent() const noexcept override { return grid_.frame.extent(); }

    [[nodiscard]] std::optional<LayerPoint> at(double x, double y) const noexcept override {
        const PlanPoint cell = locator_.cell({x, y});
        return cells_.contains(cell) ? std::optional(interpolate(cell)) : std::nullopt;
    }
    [[nodiscard]] std::optional<LayerPoint> beyond(double x, double y) const noexcept override {
        return interpolate(locator_.cell({x, y}));
    }
    [[nodiscard]] bool measured(double x, double y) const noexcept override {
        const PlanPoint cell = locator_.cell({x, y});
        const GridFrame& frame = grid_.frame;
        return cells_.contains(cell) && !filled_[Between(cell.y, frame.rows).nearest() * frame.columns +
                                                 Between(cell.x, frame.columns).nearest()];
    }

private:
    [[nodiscard]] LayerPoint interpolate(PlanPoint cell) const noexcept {
        const Between column(cell.x, grid_.frame.columns);
        const Between row(cell.y, grid_.frame.rows);
        const float* low = &grid_.offsets[row.low * grid_.frame.columns];
        const float* high = &grid_.offsets[row.high * grid_.frame.columns];
        const double low_rise = static_cast<double>(low[column.high]) - low[column.low];
        const double high_rise = static_cast<double>(high[column.high]) - high[column.low];
        const double in_low = low[column.low] + column.share * low_rise;
        const double in_high = high[column.low] + column.share * high_rise;
        const PlanPoint slope = locator_.slope(column.inside * blend(low_rise, high_rise, row.share),
                                               row.inside * (in_high - in_low));
        return {grid_.datum + grid_.scale * blend(in_low, in_high, row.share), grid_.scale * slope.x,
                grid_.scale * slope.y};
    }

    HeightGrid grid_;
    GridLocator locator_;
    PlanBox cells_;
    std::vector<bool> filled_;
};

} // namespace

std::shared_ptr<const Layer> make_height_map(HeightGrid grid) {
    return std::make_shared<HeightMap>(std::move(grid));
}

} // namespace driveloop
