#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace driveloop {

/// A function of x > 0 as 32 straight pieces to each doubling of x, found from the number's own bits.
/// A power or a logarithm then costs one load. The end pieces go on past the ends.
class OctaveTable {
public:
    struct Piece {
        double intercept = 0;
        double slope = 0;
        [[nodiscard]] double at(double x) const noexcept { return intercept + slope * x; }
    };

    /// Spans the 28 doublings from 2^`lowest_power`. The first piece starts at x = 0.
    template <typename Function>
    OctaveTable(int lowest_power, Function function) : first_(piece_number(std::ldexp(1.0, lowest_power))) {
        double from = 0;
        std::int64_t number = first_;
        for (Piece& piece : pieces_) {
            const auto to = std::bit_cast<double>(++number << dropped_bits);
            piece.slope = (function(to) - function(from)) / (to - from);
            piece.intercept = function(from) - piece.slope * from;
            from = to;
        }
    }

    [[nodiscard]] const Piece& piece(double x) const noexcept {
        return pieces_[static_cast<std::size_t>(std::clamp(piece_number(x) - first_, {}, count - 1))];
    }
    [[nodiscard]] double operator()(double x) const noexcept { return piece(x).at(x); }

private:
    static constexpr int dropped_bits = 47;
    static constexpr std::int64_t count = std::int64_t{28} * 32;

    static std::int64_t piece_number(double x) noexcept {
        return std::bit_cast<std::int64_t>(x) >> dropped_bits;
    }

    std::int64_t first_;
    std::array<Piece, count> pieces_{};
};

} // namespace driveloop
