#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace driveloop {

/// Strictly rising breakpoints. An even grid laid over them finds a value's interval in near-constant time.
class Breakpoints {
public:
    struct Place {
        std::size_t index = 0;
        double share = 0; ///< 0 to 1 of the way to the next breakpoint
    };

    Breakpoints() : Breakpoints({0, 1}) {}
    /// Takes at least two.
    explicit Breakpoints(std::vector<double> points);

    /// A value outside the range, or NaN, is placed at an end.
    [[nodiscard]] Place locate(double x) const noexcept {
        x = std::min(points_.back(), std::max(points_.front(), x));
        std::size_t i = first_in_cell_[cell_of(x)];
        while (x > points_[i + 1]) {
            ++i;
        }
        return {i, (x - points_[i]) * inverse_gaps_[i]};
    }
    [[nodiscard]] double inverse_gap(std::size_t index) const noexcept { return inverse_gaps_[index]; }
    [[nodiscard]] const std::vector<double>& points() const noexcept { return points_; }

private:
    [[nodiscard]] std::size_t cell_of(double x) const noexcept {
        return static_cast<std::size_t>(static_cast<int>((x - points_.front()) * cells_per_unit_));
    }

    std::vector<double> points_;
    std::vector<double> inverse_gaps_;
    std::vector<std::size_t> first_in_cell_;
    double cells_per_unit_ = 0;
};

/// y against x: linear between points, and held past the ends.
class Curve {
public:
    Curve() : Curve(0) {}
    explicit Curve(double constant) : y_(2, constant) {}
    Curve(std::vector<double> x, std::vector<double> y) : x_(std::move(x)), y_(std::move(y)) {}

    [[nodiscard]] double operator()(double x) const noexcept { return at(x_.locate(x)); }
    [[nodiscard]] Breakpoints::Place locate(double x) const noexcept { return x_.locate(x); }
    [[nodiscard]] double at(Breakpoints::Place p) const noexcept {
        return y_[p.index] + p.share * (y_[p.index + 1] - y_[p.index]);
    }
    [[nodiscard]] double slope_at(Breakpoints::Place p) const noexcept {
        return (y_[p.index + 1] - y_[p.index]) * x_.inverse_gap(p.index);
    }

    [[nodiscard]] const std::vector<double>& x() const noexcept { return x_.points(); }
    [[nodiscard]] const std::vector<double>& y() const noexcept { return y_; }
    [[nodiscard]] double greatest() const noexcept { return *std::ranges::max_element(y_); }

private:
    Breakpoints x_;
    std::vector<double> y_;
};

/// z against x and y: bilinear, and held past the edges.
class Map {
public:
    Map() = default;
    /// `z` holds one row for each x, with one value for each y.
    Map(std::vector<double> x, std::vector<double> y, std::vector<double> z)
        : x_(std::move(x)), y_(std::move(y)), z_(std::move(z)) {}

    [[nodiscard]] double operator()(double x, double y) const noexcept {
        const auto row = x_.locate(x);
        const auto column = y_.locate(y);
        const std::size_t width = y_.points().size();
        const std::size_t i = row.index * width + column.index;
        const double low = z_[i] + column.share * (z_[i + 1] - z_[i]);
        const double high = z_[i + width] + column.share * (z_[i + width + 1] - z_[i + width]);
        return low + row.share * (high - low);
    }
    [[nodiscard]] const std::vector<double>& y() const noexcept { return y_.points(); }

private:
    Breakpoints x_;
    Breakpoints y_;
    std::vector<double> z_ = std::vector<double>(4);
};

} // namespace driveloop
