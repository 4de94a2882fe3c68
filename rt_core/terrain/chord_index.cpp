#include "rt_core/terrain/chord_index.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace driveloop {
namespace {

using Chord = ChordIndex::Chord;

constexpr double least_cell_size = 4;  // m
constexpr double cells_per_reach = 3;  // so that a wide road lists a chord in no more cells than a narrow one
constexpr double half_diagonal = 0.71; // of a cell's side, rounded up
constexpr std::size_t buckets_per_chord = 8;

double squared_distance(const Chord& chord, double share, PlanPoint p) noexcept {
    return square(blend(chord.from.x, chord.to.x, share) - p.x) +
           square(blend(chord.from.y, chord.to.y, share) - p.y);
}

/// A unit vector, or zero for a chord with no length.
PlanPoint direction_of(const Chord& chord) noexcept {
    const PlanPoint run{chord.to.x - chord.from.x, chord.to.y - chord.from.y};
    const double length = std::sqrt(square(run.x) + square(run.y));
    return length > 0 ? PlanPoint{run.x / length, run.y / length} : PlanPoint{};
}

/// m by which `p` lies ahead of `origin`.
double ahead(PlanPoint p, PlanPoint origin, PlanPoint direction) noexcept {
    return (p.x - origin.x) * direction.x + (p.y - origin.y) * direction.y;
}

} // namespace

// The line's nearest point to p lies within a chord, or is a corner. In the first case p is abreast of that
// chord. In the second it is past one chord's end and before the next one's start, and counts to the former.
// So a chord is listed in each cell that reaches past its start, and back before its end or the next's start.
template <typename Visit>
void ChordIndex::for_each_cell_of(std::size_t chord, Visit visit) const {
    const Chord& own = chords_[chord];
    const PlanPoint along = direction_of(own);
    const PlanPoint onward = chord + 1 < chords_.size() ? direction_of(chords_[chord + 1]) : PlanPoint{};
    const double radius = half_diagonal * cell_size_;
    PlanBox box;
    box.include(own.from);
    box.include(own.to);
    box = box.widened(reach_);
    const std::int64_t last_column = cell_of(box.high.x);
    const std::int64_t last_row = cell_of(box.high.y);
    for (std::int64_t column = cell_of(box.low.x); column <= last_column; ++column) {
        for (std::int64_t row = cell_of(box.low.y); row <= last_row; ++row) {
            const PlanPoint centre{(static_cast<double>(column) + 0.5) * cell_size_,
                                   (static_cast<double>(row) + 0.5) * cell_size_};
            if ((chord == 0 || ahead(centre, own.from, along) >= -radius) &&
                std::min(ahead(centre, own.to, along), ahead(centre, own.to, onward)) <= radius &&
                squared_distance(own, share_along(own.from, own.to, centre), centre) <=
                    square(reach_ + radius)) {
                visit(bucket_of(column, row));
            }
        }
    }
}

ChordIndex::ChordIndex(std::vector<Chord> chords, double reach)
    : chords_(std::move(chords)), reach_(reach),
      cell_size_(std::max(least_cell_size, reach / cells_per_reach)),
      bucket_starts_(buckets_per_chord * chords_.size() + 1) {
    for (std::size_t chord = 0; chord < chords_.size(); ++chord) {
        extent_.include(chords_[chord].from);
        extent_.include(chords_[chord].to);
        for_each_cell_of(chord, [&](std::size_t bucket) { ++bucket_starts_[bucket]; });
    }
    extent_ = extent_.widened(reach);
    // Each count becomes its list's end, which filling the list from the back moves to its start.
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    listed_.resize(bucket_starts_.back());
    for (auto chord = static_cast<std::uint32_t>(chords_.size()); chord-- > 0;) {
        for_each_cell_of(chord, [&](std::size_t bucket) { listed_[--bucket_starts_[bucket]] = chord; });
    }
}

std::optional<ChordIndex::Place> ChordIndex::nearest(PlanPoint p) const noexcept {
    if (!extent_.contains(p)) {
        return std::nullopt;
    }
    std::optional<Place> nearest;
    double least = square(reach_);
    const std::size_t bucket = bucket_of(cell_of(p.x), cell_of(p.y));
    for (std::size_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
        const Chord& chord = chords_[listed_[i]];
        const double share = share_along(chord.from, chord.to, p);
        if (const double squared = squared_distance(chord, share, p); squared < least) {
            least = squared;
            nearest = Place{listed_[i], share};
        }
    }
    return nearest;
}

std::int64_t ChordIndex::cell_of(double coordinate) const noexcept {
    return static_cast<std::int64_t>(std::floor(coordinate / cell_size_));
}

std::size_t ChordIndex::bucket_of(std::int64_t column, std::int64_t row) const noexcept {
    // Multiplicative hashing, by the fractions of the golden ratio and of the square root of two.
    const std::uint64_t mixed = static_cast<std::uint64_t>(column) * 0x9E3779B97F4A7C15U +
                                static_cast<std::uint64_t>(row) * 0x6A09E667F3BCC909U;
    return (mixed >> 32U) * (bucket_starts_.size() - 1) >> 32U;
}

} // namespace driveloop
