#pragma once

#include "rt_core/terrain/soil/soil_material.h"
#include "rt_core/terrain/soil/tile_pool.h"

#include <functional>

namespace driveloop {

/// The most cells that one contact may cover.
inline constexpr std::size_t most_contact_cells = 16384;

/// A cell under a contact, for one step.
struct CellTouch {
    SoilCell* cell = nullptr;
    const SoilMaterial* material = nullptr;
    double area = 0;              ///< m² of it that the contact covers
    double rise = 0;              ///< m: the presser's own measure of its shape there
    double slope = 0;             ///< of that shape, along the contact
    double stiffness = 0;         ///< N/m^(n+2), hardened
    double elastic_range = 0;     ///< m of indentation before it yields again
    double elastic_stiffness = 0; ///< Pa/m
    double indentation = 0;       ///< m below its unloaded surface
    SoilMaterial::Bearing bearing;

    /// Finds what the cell would bear at an indentation, and changes nothing in it.
    void indent(double depth) noexcept {
        indentation = depth;
        if (depth > elastic_range) {
            bearing = material->bearing(stiffness, cell->sunk + depth - elastic_range);
        } else {
            bearing = depth > 0 ? SoilMaterial::Bearing{elastic_stiffness * depth, elastic_stiffness}
                                : SoilMaterial::Bearing{};
        }
    }
    /// Pa/m for a step's implicit terms: from here back to no load, or onward, whichever is steeper.
    [[nodiscard]] double step_stiffness() const noexcept {
        return indentation > elastic_range ? std::max(bearing.pressure / indentation, bearing.slope)
                                           : bearing.slope;
    }
};

/// Room for one contact's cells. It holds nothing from one contact to the next, so a copy takes only its
/// size.
struct TouchRoom {
    TouchRoom() = default;
    explicit TouchRoom(std::size_t size) : touches(size) {}
    TouchRoom(const TouchRoom& other) : touches(other.touches.size()) {}
    TouchRoom& operator=(const TouchRoom& other) { // NOLINT(bugprone-unhandled-self-assignment)
        touches.resize(other.touches.size());
        return *this;
    }
    TouchRoom(TouchRoom&&) noexcept = default;
    TouchRoom& operator=(TouchRoom&&) noexcept = default;
    ~TouchRoom() = default;

    std::vector<CellTouch> touches;
};

/// Everything that has happened to a ground's soil. Copying one over another costs what differs between them.
struct SoilState {
    TilePool tiles;
    std::uint32_t tick = 2;   ///< so that a cell never pressed is not one pressed in the last tick
    Vec3 focus;               ///< m, world frame: the last contact
    std::uint64_t capped = 0; ///< times that a bound on work or memory was reached
    TouchRoom room;
};

/// A cell as it is shown.
struct SoilSample {
    double x = 0; ///< m, world frame, of its centre
    double y = 0;
    double size = 0; ///< m
    const SoilCell* cell = nullptr;
};

/// The soils of a ground: all that stays the same through a run.
class Soil {
public:
    Soil() = default;
    Soil(const SoilPool& settings, double step);

    [[nodiscard]] bool empty() const noexcept { return materials_.empty(); }
    [[nodiscard]] SoilState initial_state() const;
    [[nodiscard]] const SoilMaterial& material(std::size_t region) const noexcept {
        return materials_[region];
    }
    [[nodiscard]] double step() const noexcept { return step_; } ///< s

    /// Visits every cell of soil that the state holds.
    static void for_each_cell(const SoilState& state, const std::function<void(const SoilSample&)>& visit);
    /// The cell at a point, on a grid of `cell` m; null where nothing has come near.
    [[nodiscard]] static const SoilCell* cell_at(const SoilState& state, double cell, double x,
                                                 double y) noexcept;
    /// kg more than the undisturbed ground held: zero, but for rounding and for tiles that were reused.
    [[nodiscard]] double gained_mass(const SoilState& state) const;

private:
    std::vector<SoilMaterial> materials_;
    std::size_t tiles_ = 0;
    double step_ = 0;
};

/// A cell's number along world x and y: it spans from there to one more, times the cell size.
struct CellIndex {
    std::int64_t x = 0;
    std::int64_t y = 0;

    [[nodiscard]] TileKey tile(double cell) const noexcept {
        return {x >> tile_shift, y >> tile_shift, cell};
    }
    [[nodiscard]] unsigned in_tile() const noexcept {
        return static_cast<unsigned>((y & (tile_side - 1)) * tile_side + (x & (tile_side - 1)));
    }
    static CellIndex of(const TileKey& key, unsigned in_tile) noexcept {
        return {key.x * tile_side + in_tile % tile_side, key.y * tile_side + in_tile / tile_side};
    }
};

/// Rounds down, without the library call that std::floor is on the oldest processors.
inline std::int64_t whole_below(double value) noexcept {
    const auto whole = static_cast<std::int64_t>(value);
    return value < static_cast<double>(whole) ? whole - 1 : whole;
}

} // namespace driveloop
