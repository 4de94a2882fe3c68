#pragma once

#include "rt_core/terrain/plan.h"

#include <cstddef>

namespace driveloop {

/// Where the cells of a grid or the pixels of an image lie. Cell centres are at whole columns and rows.
struct GridFrame {
    std::size_t columns = 0;
    std::size_t rows = 0;
    PlanPoint first;           ///< m, the centre of the first cell of the first row
    PlanPoint by_column{1, 0}; ///< m from a cell to the next in its row
    PlanPoint by_row{0, -1};   ///< m from a row to the next

    [[nodiscard]] constexpr double signed_cell_area() const noexcept {
        return by_column.x * by_row.y - by_column.y * by_row.x;
    }
    [[nodiscard]] constexpr PlanPoint place(double column, double row) const noexcept {
        return {first.x + column * by_column.x + row * by_row.x,
                first.y + column * by_column.y + row * by_row.y};
    }
    [[nodiscard]] constexpr PlanPoint middle() const noexcept {
        return place((static_cast<double>(columns) - 1) / 2, (static_cast<double>(rows) - 1) / 2);
    }
    /// The cells' outer edges, in columns and rows.
    [[nodiscard]] constexpr PlanBox cells() const noexcept {
        return {{-0.5, -0.5}, {static_cast<double>(columns) - 0.5, static_cast<double>(rows) - 0.5}};
    }
    [[nodiscard]] constexpr PlanBox extent() const noexcept {
        const auto [low, high] = cells();
        PlanBox box;
        for (const PlanPoint corner : {low, high, {low.x, high.y}, {high.x, low.y}}) {
            box.include(place(corner.x, corner.y));
        }
        return box;
    }
};

/// The way back from a place to its column and row.
class GridLocator {
public:
    explicit constexpr GridLocator(const GridFrame& grid) noexcept
        : first_(grid.first), columns_per_metre_{grid.by_row.y / grid.signed_cell_area(),
                                                 -grid.by_row.x / grid.signed_cell_area()},
          rows_per_metre_{-grid.by_column.y / grid.signed_cell_area(),
                          grid.by_column.x / grid.signed_cell_area()} {}

    /// The column as x and the row as y.
    [[nodiscard]] constexpr PlanPoint cell(PlanPoint place) const noexcept {
        const double x = place.x - first_.x;
        const double y = place.y - first_.y;
        return {x * columns_per_metre_.x + y * columns_per_metre_.y,
                x * rows_per_metre_.x + y * rows_per_metre_.y};
    }
    /// Rise per metre, from the rise per column and per row.
    [[nodiscard]] constexpr PlanPoint slope(double per_column, double per_row) const noexcept {
        return {per_column * columns_per_metre_.x + per_row * rows_per_metre_.x,
                per_column * columns_per_metre_.y + per_row * rows_per_metre_.y};
    }

private:
    PlanPoint first_;
    PlanPoint columns_per_metre_;
    PlanPoint rows_per_metre_;
};

} // namespace driveloop
