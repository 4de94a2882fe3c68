#pragma once

#include <vector>

namespace driveloop {

/// A table from a suspension rig, with its derivatives. Past either end it goes on in a straight line.
class TravelCurve {
public:
    struct Point {
        double value = 0;
        double slope = 0;
        double curvature = 0;
    };

    /// No table: zero everywhere.
    TravelCurve() = default;
    /// Straight between the rows. `x` rises strictly, and has two values or more.
    static TravelCurve straight(const std::vector<double>& x, const std::vector<double>& y);
    /// Through the rows with no jump in slope, which on a wheel's path would be a jump in its speed.
    /// A parabola is followed exactly.
    static TravelCurve smooth(const std::vector<double>& x, const std::vector<double>& y);

    [[nodiscard]] bool empty() const noexcept { return pieces_.empty(); }
    [[nodiscard]] Point at(double x) const noexcept;
    [[nodiscard]] double operator()(double x) const noexcept { return at(x).value; }
    /// From 0 to x.
    [[nodiscard]] double integral(double x) const noexcept;
    /// The same curve, moved up or down to pass through the origin.
    [[nodiscard]] TravelCurve zeroed() const;

private:
    /// a + b t + c t² + d t³, where t is x less `start`.
    struct Piece {
        double start = 0;
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        double area_before = 0; ///< the integral from 0 to `start`

        [[nodiscard]] double area_to(double x) const noexcept;
    };

    explicit TravelCurve(std::vector<Piece> pieces);
    [[nodiscard]] const Piece& piece_at(double x) const noexcept;

    /// The first is the line below the table, and shares its start with the second.
    std::vector<Piece> pieces_;
};

} // namespace driveloop
