#pragma once

#include "rt_core/math/vec3.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace driveloop {

/// A point in a road's own coordinates, and how they change per metre of x and y.
struct RoadPlace {
    double station = 0; ///< intervals from the line's start
    double v = 0;       ///< m to the left
    Vec3 station_gradient;
    Vec3 v_gradient;
};

/// A line of straight intervals in the plane z = 0. Cross sections meet it along the bisectors of its
/// corners, and it goes on straight past both ends.
class ReferenceLine {
public:
    ReferenceLine() = default;
    /// `closed` joins the ends by their continuations, if they point at each other.
    ReferenceLine(std::vector<Vec3> nodes, double increment, bool closed);

    /// Measured from the nearest part of the line. It visits each piece of the index once at most.
    [[nodiscard]] RoadPlace locate(const Vec3& point) const noexcept;
    [[nodiscard]] Vec3 point_at(double station, double v) const noexcept;
    /// The unit direction of the interval that holds the station.
    [[nodiscard]] Vec3 direction_at(double station) const noexcept;
    /// On a closed line, the same place on the first lap.
    [[nodiscard]] double on_first_lap(double station) const noexcept;
    /// The stations of its ends; on a closed line, those at which the continuations meet.
    [[nodiscard]] double first_station() const noexcept { return lap_start_; }
    [[nodiscard]] double last_station() const noexcept { return lap_end_; }

private:
    /// A run of intervals that lie within `radius` of its chord. Its first half is the next piece.
    struct Piece {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        std::uint32_t second_half = 0; ///< 0 if it is straight enough to have no halves
        double radius = 0;
        Vec3 start;
        Vec3 chord;
        double inverse_length2 = 0;

        /// Of the chord, up to its point that is nearest.
        [[nodiscard]] double share(const Vec3& point) const noexcept;
        [[nodiscard]] double distance(const Vec3& point) const noexcept;
    };

    void build_index();
    void close();
    [[nodiscard]] std::size_t last_node() const noexcept { return nodes_.size() - 1; }
    [[nodiscard]] std::size_t interval_of(double station) const noexcept;
    [[nodiscard]] Vec3 tangent(std::size_t node) const noexcept;
    [[nodiscard]] bool has_passed(const Vec3& point, std::size_t node) const noexcept;
    [[nodiscard]] std::size_t near_interval(const Vec3& point) const noexcept;
    [[nodiscard]] std::size_t holding_interval(const Vec3& point, std::size_t guess) const noexcept;
    [[nodiscard]] RoadPlace from_end(const Vec3& point, std::size_t node) const noexcept;

    std::vector<Vec3> nodes_;
    std::vector<Piece> pieces_;
    double increment_ = 1;
    bool closed_ = false;
    double lap_start_ = 0;
    double lap_end_ = 0;
};

} // namespace driveloop
