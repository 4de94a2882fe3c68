#pragma once

#include <cstddef>

// L D Lᵀ of a small symmetric positive-definite matrix, in place. `Size` is a number, or a
// std::integral_constant so that the loops unroll.
namespace driveloop {

/// Reads the lower triangle of the row-major `a`. Leaves L below the diagonal and 1/D on it.
template <typename Size>
inline void factor_ldlt(double* a, Size size) noexcept {
    const std::size_t n = size;
#pragma GCC unroll 6
    for (std::size_t j = 0; j < n; ++j) {
        const double inverse = 1 / a[j * n + j];
        a[j * n + j] = inverse;
#pragma GCC unroll 6
        for (std::size_t i = n - 1; i > j; --i) {
            const double factor = a[i * n + j] * inverse;
#pragma GCC unroll 6
            for (std::size_t k = j + 1; k <= i; ++k) {
                a[i * n + k] -= factor * a[k * n + j];
            }
            a[i * n + j] = factor;
        }
    }
}

/// Turns the right-hand side `x` into the solution.
template <typename Size>
inline void solve_ldlt(const double* a, double* x, Size size) noexcept {
    const std::size_t n = size;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < n; ++i) {
        double sum = x[i];
#pragma GCC unroll 6
        for (std::size_t k = 0; k < i; ++k) {
            sum -= a[i * n + k] * x[k];
        }
        x[i] = sum;
    }
#pragma GCC unroll 6
    for (std::size_t i = n; i > 0; --i) {
        double sum = x[i - 1] * a[(i - 1) * n + i - 1];
#pragma GCC unroll 6
        for (std::size_t k = n - 1; k >= i; --k) {
            sum -= a[k * n + i - 1] * x[k];
        }
        x[i - 1] = sum;
    }
}

} // namespace driveloop
