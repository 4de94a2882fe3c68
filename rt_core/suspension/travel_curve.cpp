#include "rt_core/suspension/travel_curve.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace driveloop {
namespace {

std::vector<double> chord_slopes(const std::vector<double>& x, const std::vector<double>& y) {
    std::vector<double> slopes;
    for (std::size_t i = 0; i + 1 < x.size(); ++i) {
        slopes.push_back((y[i + 1] - y[i]) / (x[i + 1] - x[i]));
    }
    return slopes;
}

/// At each row, the slope of the parabola through it and its two nearest neighbours.
std::vector<double> row_slopes(const std::vector<double>& x, const std::vector<double>& chords) {
    std::vector<double> slopes(x.size(), chords.front());
    for (std::size_t row = 0; row < x.size() && x.size() > 2; ++row) {
        const std::size_t i = std::clamp<std::size_t>(row, 1, x.size() - 2);
        const double bend = (chords[i] - chords[i - 1]) / (x[i + 1] - x[i - 1]);
        slopes[row] = chords[i - 1] + bend * (2 * x[row] - x[i - 1] - x[i]);
    }
    return slopes;
}

} // namespace

double TravelCurve::Piece::area_to(double x) const noexcept {
    const double t = x - start;
    return area_before + t * (a + t * (b / 2 + t * (c / 3 + t * d / 4)));
}

TravelCurve::TravelCurve(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {
    for (std::size_t i = 1; i < pieces_.size(); ++i) {
        pieces_[i].area_before = pieces_[i - 1].area_to(pieces_[i].start);
    }
    const double to_zero = integral(0);
    for (Piece& piece : pieces_) {
        piece.area_before -= to_zero;
    }
}

TravelCurve TravelCurve::straight(const std::vector<double>& x, const std::vector<double>& y) {
    const std::vector<double> chords = chord_slopes(x, y);
    std::vector<Piece> pieces{{x[0], y[0], chords[0]}};
    for (std::size_t i = 0; i < chords.size(); ++i) {
        pieces.push_back({x[i], y[i], chords[i]});
    }
    return TravelCurve(std::move(pieces));
}

TravelCurve TravelCurve::smooth(const std::vector<double>& x, const std::vector<double>& y) {
    const std::vector<double> chords = chord_slopes(x, y);
    const std::vector<double> slopes = row_slopes(x, chords);
    std::vector<Piece> pieces{{x[0], y[0], slopes[0]}};
    for (std::size_t i = 0; i < chords.size(); ++i) {
        const double gap = x[i + 1] - x[i];
        pieces.push_back({x[i], y[i], slopes[i], (3 * chords[i] - 2 * slopes[i] - slopes[i + 1]) / gap,
                          (slopes[i] + slopes[i + 1] - 2 * chords[i]) / (gap * gap)});
    }
    pieces.push_back({x.back(), y.back(), slopes.back()});
    return TravelCurve(std::move(pieces));
}

const TravelCurve::Piece& TravelCurve::piece_at(double x) const noexcept {
    const auto not_after = [x](const Piece& piece) { return piece.start <= x; };
    return *(std::partition_point(pieces_.begin() + 1, pieces_.end(), not_after) - 1);
}

TravelCurve::Point TravelCurve::at(double x) const noexcept {
    if (empty()) {
        return {};
    }
    const Piece& p = piece_at(x);
    const double t = x - p.start;
    return {p.a + t * (p.b + t * (p.c + t * p.d)), p.b + t * (2 * p.c + 3 * t * p.d), 2 * p.c + 6 * t * p.d};
}

double TravelCurve::integral(double x) const noexcept {
    return empty() ? 0 : piece_at(x).area_to(x);
}

TravelCurve TravelCurve::zeroed() const {
    std::vector<Piece> pieces = pieces_;
    for (Piece& piece : pieces) {
        piece.a -= at(0).value;
    }
    return TravelCurve(std::move(pieces));
}

} // namespace driveloop
