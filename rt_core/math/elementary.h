#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

// The C library picks its code by processor, so its last bit differs between machines. These use plain
// arithmetic only: one build gives the same bits everywhere. They are good to about 1e-15.
namespace driveloop::math {

inline constexpr double pi = std::numbers::pi;

/// c[0] + c[1] x + c[2] x² + …, with even and odd terms apart so that the two chains overlap.
template <std::size_t N>
constexpr double polynomial(double x, const std::array<double, N>& c) noexcept {
    static_assert(N % 2 == 0);
    const double x2 = x * x;
    double even = c[N - 2];
    double odd = c[N - 1];
    for (std::size_t i = N - 2; i > 0; i -= 2) {
        even = even * x2 + c[i - 2];
        odd = odd * x2 + c[i - 1];
    }
    return even + x * odd;
}

struct SinCos {
    double sin = 0;
    double cos = 1;
};

/// For |angle| under a million radians.
SinCos sin_cos(double angle) noexcept;
double atan2(double y, double x) noexcept;
inline double atan(double x) noexcept {
    return atan2(x, 1);
}
double exp(double x) noexcept;
/// For x > 0.
double log(double x) noexcept;
/// For base ≥ 0; zero to any power is taken as zero.
inline double pow(double base, double exponent) noexcept {
    return base > 0 ? exp(exponent * log(base)) : 0;
}

} // namespace driveloop::math
