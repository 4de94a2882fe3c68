#include "rt_core/terrain/soil/berms.h"

#include <utility>

namespace driveloop {
namespace {

/// Cells that may move soil in each second of the run. A tile's turn is always finished.
constexpr double moves_per_second = 64e3;
/// A cell that only waits for a contact to leave it costs this share of a move.
constexpr double cost_of_waiting = 0.1;
/// A slope is at rest within this much of its angle of repose's tangent.
constexpr double slope_tolerance = 0.02;
/// m. While a contact lasts, what it digs is carried off in helpings of this much.
constexpr double least_dug = 5e-4;

struct Neighbour {
    int x = 0;
    int y = 0;
    double distance = 1; ///< cells
};

constexpr double diagonal = std::numbers::sqrt2;
constexpr std::array<Neighbour, 8> neighbours{{{-1, -1, diagonal},
                                               {0, -1},
                                               {1, -1, diagonal},
                                               {1, 0},
                                               {1, 1, diagonal},
                                               {0, 1},
                                               {-1, 1, diagonal},
                                               {-1, 0}}};

/// One tile's turn.
class Turn {
public:
    Turn(const SoilField& field, const Tile& tile) noexcept
        : field_(field), key_(tile.key), slope_{tile.slope[0], tile.slope[1]},
          here_(field, key_.cell, tile.height), there_(here_) {}

    /// Gives the work done, in moves.
    double tend(unsigned in_tile) noexcept {
        const CellIndex index = CellIndex::of(key_, in_tile);
        SoilCell& cell = *here_.move_to(index);
        if (field_.is_held(cell)) {
            here_.disturb();
            if (cell.dug < least_dug) {
                return cost_of_waiting;
            }
            if (SoilCell* berm = berm_of(index, cell)) {
                move(cell, *berm, std::exchange(cell.dug, 0));
            }
            return 1;
        }
        if (cell.excess + cell.dug > 0) {
            // With nowhere to go, the soil falls back into its rut.
            SoilCell* berm = berm_of(index, cell);
            move(cell, berm != nullptr ? *berm : cell,
                 double{std::exchange(cell.excess, 0)} + std::exchange(cell.dug, 0));
            wake_around(index);
        }
        if (cell.cover > 0) {
            slump(index, cell);
        }
        return 1;
    }

private:
    [[nodiscard]] const SoilMaterial& material(const SoilCell& cell) const noexcept {
        return field_.soil.material(cell.region);
    }

    /// Null unless soil can be laid there.
    SoilCell* open_cell(CellIndex index, int x, int y) noexcept {
        SoilCell* cell = there_.move_to({index.x + x, index.y + y});
        return cell != nullptr && cell->region != SoilCell::hard && !field_.is_held(*cell) ? cell : nullptr;
    }

    SoilCell* berm_of(CellIndex index, const SoilCell& cell) noexcept {
        SoilCell* berm = open_cell(index, cell.spill[0], cell.spill[1]);
        if (berm != nullptr) {
            there_.disturb();
        }
        return berm;
    }

    void move(SoilCell& from, SoilCell& to, double volume) const noexcept {
        material(to).heap(to, material(from).take(from, volume));
    }

    /// A cell that has sunk leaves its neighbours steeper.
    void wake_around(CellIndex index) noexcept {
        for (const Neighbour& step : neighbours) {
            const SoilCell* other = open_cell(index, step.x, step.y);
            if (other != nullptr && other->cover > 0) {
                there_.disturb();
            }
        }
    }

    /// Lets the cover slide down the slope that is furthest past its angle of repose, until that one is at
    /// rest.
    void slump(CellIndex index, SoilCell& cell) noexcept {
        const double repose = material(cell).repose(cell);
        const Neighbour* steepest = nullptr;
        double overhang = slope_tolerance * key_.cell;
        for (const Neighbour& step : neighbours) {
            if (const SoilCell* other = open_cell(index, step.x, step.y)) {
                const double allowed = repose * step.distance + slope_[0] * step.x + slope_[1] * step.y;
                const double over = cell.level - other->level - allowed * key_.cell;
                if (over > overhang) {
                    overhang = over;
                    steepest = &step;
                }
            }
        }
        if (steepest == nullptr) {
            return;
        }
        // Rounded up a little, so that the last of the cover goes whole.
        const double volume = std::min(overhang / 2, cell.cover / cell.cover_compaction + 1e-7);
        const auto level = static_cast<float>(cell.level - volume);
        const double loss = double{cell.level} - level;
        cell.level = level;
        if (loss > 0) {
            move(cell, *open_cell(index, steepest->x, steepest->y), loss);
            wake_around(index);
            here_.disturb();
        }
    }

    SoilField field_;
    TileKey key_;
    std::array<double, 2> slope_;
    CellCursor here_;
    CellCursor there_;
};

} // namespace

void move_loose_soil(const SoilField& field) noexcept {
    TilePool& tiles = field.state.tiles;
    double budget = moves_per_second * field.soil.step();
    for (TileSlot turns = tiles.queued(); turns > 0 && budget > 0; --turns) {
        Tile& tile = tiles.change(tiles.dequeue());
        Turn turn(field, tile);
        budget -= cost_of_waiting;
        for (std::uint64_t left = std::exchange(tile.restless, 0); left != 0; left &= left - 1) {
            budget -= turn.tend(static_cast<unsigned>(std::countr_zero(left)));
        }
    }
    ++field.state.tick;
}

} // namespace driveloop
