#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace driveloop {

/// The least change that brings n linear measures of some variables within their bounds. If the cost of a
/// change d is ½ dᵀ H d and the measures are C x, the answer is d = −H⁻¹ Cᵀ λ, with a push λ for each
/// measure that is held at a bound.
struct BoundsProblem {
    /// C H⁻¹ Cᵀ, n × n. A little must be added to its diagonal: that makes the bounds springs, so that there
    /// is always an answer.
    std::span<const double> coupling;
    std::span<const double> unbounded; ///< the measures before any change; scale them to about 1
    std::span<const double> low;
    std::span<const double> high;
};

/// The bounds that hold. Kept from one problem to the next like it, it saves most of the work.
struct ActiveBounds {
    struct Bound {
        std::size_t measure = 0;
        double side = 0; ///< 1 at the high bound, −1 at the low
        double push = 0;
    };
    static constexpr std::size_t capacity = 32;

    std::array<Bound, capacity> bounds{};
    std::size_t count = 0;

    [[nodiscard]] std::span<const Bound> held() const noexcept { return std::span(bounds).first(count); }

    /// Takes up or lets go one bound at a time, as Lawson and Hanson do for non-negative least squares.
    /// False if `most_changes` were too few: some bounds are then still passed. `measures` is room for n.
    bool solve(const BoundsProblem& problem, int most_changes, std::span<double> measures) noexcept;

private:
    bool settle_pushes(const BoundsProblem& problem) noexcept;
};

} // namespace driveloop
