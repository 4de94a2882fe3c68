#include "rt_core/motion/active_bounds.h"

#include "rt_core/math/ldlt.h"

#include <algorithm>

namespace driveloop {

/// Moves the pushes towards those that hold every active bound. If one would have to pull, it stops there,
/// lets that bound go, and gives false.
bool ActiveBounds::settle_pushes(const BoundsProblem& problem) noexcept {
    const std::size_t n = problem.unbounded.size();
    std::array<double, capacity * capacity> matrix;
    std::array<double, capacity> wanted;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = bounds[i].measure;
        wanted[i] = problem.unbounded[row] - (bounds[i].side > 0 ? problem.high : problem.low)[row];
        for (std::size_t j = 0; j <= i; ++j) {
            matrix[i * count + j] = problem.coupling[row * n + bounds[j].measure];
        }
    }
    factor_ldlt(matrix.data(), count);
    solve_ldlt(matrix.data(), wanted.data(), count);
    double share = 1;
    std::size_t spent = count;
    for (std::size_t i = 0; i < count; ++i) {
        if (bounds[i].side * wanted[i] < 0 && bounds[i].push / (bounds[i].push - wanted[i]) <= share) {
            share = bounds[i].push / (bounds[i].push - wanted[i]);
            spent = i;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        bounds[i].push += share * (wanted[i] - bounds[i].push);
    }
    if (spent == count) {
        return true;
    }
    bounds[spent] = bounds[--count];
    return false;
}

bool ActiveBounds::solve(const BoundsProblem& problem, int most_changes,
                         std::span<double> measures) noexcept {
    constexpr double tolerance = 1e-7;
    const std::size_t n = problem.unbounded.size();
    for (int change = 0; change <= most_changes; ++change) {
        if (count > 0 && !settle_pushes(problem)) {
            continue;
        }
        std::ranges::copy(problem.unbounded, measures.begin());
        for (const Bound& bound : held()) {
            const double push = bound.push;
            const double* column = &problem.coupling[bound.measure * n];
            for (std::size_t i = 0; i < n; ++i) {
                measures[i] -= push * column[i];
            }
        }
        for (const Bound& bound : held()) {
            measures[bound.measure] = problem.low[bound.measure]; // rounding must not take it up twice
        }
        Bound worst;
        double excess = tolerance;
        for (std::size_t i = 0; i < n; ++i) {
            const double over = measures[i] - problem.high[i];
            if (const double beyond = std::max(over, problem.low[i] - measures[i]); beyond > excess) {
                excess = beyond;
                worst = {i, over > 0 ? 1.0 : -1.0};
            }
        }
        if (worst.side == 0 || count == capacity) {
            return worst.side == 0;
        }
        bounds[count++] = worst;
    }
    return false;
}

} // namespace driveloop
