#pragma once

#include "rt_core/terrain/soil/soil_field.h"

namespace driveloop {

/// A rectangle on the ground's tangent plane, in the world frame.
struct ContactOutline {
    Vec3 centre;            ///< m; its height is above the ground's, and below any bridge's
    Mat3 axes;              ///< along, to the left, and the ground's normal
    double half_length = 0; ///< m
    double half_width = 0;
    double bearing_width = 0; ///< m: Bekker's b, the contact's smaller side
};

/// A cell within an outline, or within a cell's breadth of its sides.
struct CellPlace {
    SoilCell* cell = nullptr;
    double along = 0; ///< m from the outline's centre
    double across = 0;
    double share = 0; ///< of the cell that the outline covers; 0 beside it
};

/// What the cells of a contact bear together.
struct SoilLoad {
    double force = 0; ///< N along the ground's normal
    /// m² that would bear the force with the same mean square of pressure. Unlike a count of cells, it
    /// changes smoothly.
    double area = 0;
    double cohesion = 0; ///< Pa; this and the next two are means, weighted by load
    double tan_friction = 0;
    double shear_modulus = 0; ///< m
};

/// One body's contact with the soil over one step, whatever its shape: a wheel, a plate, a track or a belly.
///
/// The body scans the cells under it and takes those that it may reach, tries indentations on them until it
/// is in balance, and then presses. Only one imprint may be in use at a time.
class Imprint {
public:
    /// `cell` is the grid's size in m.
    Imprint(const SoilField& field, const ContactOutline& outline, double cell) noexcept;

    /// Calls `visit(const CellPlace&)` for each cell.
    template <typename Visit>
    void scan(Visit visit) noexcept {
        for (std::int64_t row = first_row_; row <= last_row_; ++row) {
            const double y = (static_cast<double>(row) + 0.5) * cell_ - outline_.centre.y;
            const auto [first, last] = columns(y);
            for (std::int64_t start = first; start <= last; start = (start | (tile_side - 1)) + 1) {
                if (cursor_.move_to({start, row}) == nullptr) {
                    continue;
                }
                const std::int64_t end = std::min(last, start | (tile_side - 1));
                for (std::int64_t column = start; column <= end; ++column) {
                    const double x = (static_cast<double>(column) + 0.5) * cell_ - outline_.centre.x;
                    visit(place_of(cursor_.move_in_tile({column, row}), x, y));
                }
            }
        }
    }
    /// Takes the cell of soil that is being visited into the contact. `rise` and `slope` are kept for the
    /// caller.
    void take(const CellPlace& place, double rise, double slope) noexcept;
    [[nodiscard]] std::span<CellTouch> touches() const noexcept {
        return {field_.state.room.touches.data(), count_};
    }

    /// Makes the last indentations last: the cells yield and pack. `sliding` is the m that the body's surface
    /// has slid over the soil in this step, which digs.
    SoilLoad press(double sliding) noexcept;

private:
    [[nodiscard]] std::array<std::int64_t, 2> columns(double y) const noexcept;
    /// `x` and `y` are in m from the centre, in the world frame.
    [[nodiscard]] CellPlace place_of(SoilCell& cell, double x, double y) const noexcept {
        const double along = along_[0] * x + along_[1] * y;
        const double across = across_[0] * x + across_[1] * y;
        return {&cell, along, across,
                clamp01((outline_.half_length - std::abs(along)) * per_cell_ + 0.5) *
                    clamp01((outline_.half_width - std::abs(across)) * per_cell_ + 0.5)};
    }
    [[nodiscard]] SoilLoad sum() const noexcept;

    SoilField field_;
    ContactOutline outline_;
    CellCursor cursor_;
    double cell_;
    double per_cell_;
    double cell_area_; ///< m², on the slope
    double per_width_;
    std::array<double, 2> along_; ///< m along the outline for each m of world x and y
    std::array<double, 2> across_;
    std::array<double, 2> per_x_; ///< the inverses of along_[0] and across_[0]
    std::array<double, 2> reach_; ///< m scanned, along and across
    std::int64_t first_row_ = 0;
    std::int64_t last_row_ = -1;
    std::size_t count_ = 0;
};

/// Holds a flat, rigid plate `depth` m below the undisturbed ground for one step.
SoilLoad press_plate(const SoilField& field, const ContactOutline& outline, double depth) noexcept;

} // namespace driveloop
