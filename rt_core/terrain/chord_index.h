#pragma once

#include "rt_core/terrain/plan.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace driveloop {

/// Finds the nearest point of a line of short chords, in a time that does not depend on the line's length.
class ChordIndex {
public:
    struct Chord {
        PlanPoint from;
        PlanPoint to;
    };
    struct Place {
        std::size_t chord = 0;
        double share = 0; ///< of the way along it
    };

    /// Each chord begins where the last ends. `reach`, in m, is how far from the line a search looks.
    ChordIndex(std::vector<Chord> chords, double reach);

    [[nodiscard]] std::optional<Place> nearest(PlanPoint p) const noexcept;

private:
    template <typename Visit>
    void for_each_cell_of(std::size_t chord, Visit visit) const;
    [[nodiscard]] std::int64_t cell_of(double coordinate) const noexcept;
    [[nodiscard]] std::size_t bucket_of(std::int64_t column, std::int64_t row) const noexcept;

    std::vector<Chord> chords_;
    double reach_;     ///< m
    double cell_size_; ///< m
    PlanBox extent_;   ///< around all within reach
    /// Cells that hash to one bucket share its list, which only gives a search more chords to try.
    std::vector<std::uint32_t> bucket_starts_; ///< in `listed_`, and then its end
    std::vector<std::uint32_t> listed_;        ///< chords
};

} // namespace driveloop
