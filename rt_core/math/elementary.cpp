#include "rt_core/math/elementary.h"

#include <algorithm>
#include <bit>

namespace driveloop::math {
namespace {

/// The Taylor coefficients sign^i / (first + stride × i)!.
template <std::size_t N>
constexpr std::array<double, N> factorial_series(std::size_t first, std::size_t stride, double sign) {
    std::array<double, N> terms{};
    double signs = 1;
    for (std::size_t i = 0; i < N; ++i) {
        double factorial = 1;
        for (std::size_t k = 2; k <= first + stride * i; ++k) {
            factorial *= static_cast<double>(k);
        }
        terms[i] = signs / factorial;
        signs *= sign;
    }
    return terms;
}

/// The coefficients sign^i / (2i + 1): of atan for sign −1, and of atanh for +1.
template <std::size_t N>
constexpr std::array<double, N> odd_series(double sign) {
    std::array<double, N> terms{};
    double signs = 1;
    for (std::size_t i = 0; i < N; ++i) {
        terms[i] = signs / static_cast<double>(2 * i + 1);
        signs *= sign;
    }
    return terms;
}

/// Adding 1.5 × 2^52 leaves no bits for a fraction, so it rounds without a library call.
double nearest_whole(double x) noexcept {
    constexpr double shift = 0x1.8p52;
    return (x + shift) - shift;
}

} // namespace

SinCos sin_cos(double angle) noexcept {
    static constexpr auto sine = factorial_series<8>(1, 2, -1);
    static constexpr auto cosine = factorial_series<10>(0, 2, -1);
    // π/2 in two parts, the first short enough for its multiples to be exact.
    constexpr double quarter_high = 0x1.921fb544p0;
    constexpr double quarter_low = 6.077100506506192e-11;
    if (std::abs(angle) < 0.75) {
        return {angle * polynomial(angle * angle, sine), polynomial(angle * angle, cosine)};
    }
    if (!(std::abs(angle) < 1e15)) {
        return {angle * 0, angle * 0 + 1};
    }
    const double quarters = nearest_whole(angle * (2 / pi));
    const double x = (angle - quarters * quarter_high) - quarters * quarter_low;
    const double s = x * polynomial(x * x, sine);
    const double c = polynomial(x * x, cosine);
    switch (static_cast<std::uint64_t>(static_cast<std::int64_t>(quarters)) % 4) {
    case 0:
        return {s, c};
    case 1:
        return {c, -s};
    case 2:
        return {-s, -c};
    default:
        return {-c, s};
    }
}

double atan2(double y, double x) noexcept {
    static constexpr auto series = odd_series<8>(-1);
    static constexpr std::array atan_of_quarters{0.0, 0.24497866312686414, 0.4636476090008061,
                                                 0.6435011087932844, pi / 4};
    if (std::abs(y) < 0.125 * x) { // as most of a vehicle's angles are
        const double t = y / x;
        return t * polynomial(t * t, series);
    }
    const bool steep = std::abs(y) > std::abs(x);
    const double small = std::abs(steep ? x : y);
    const double large = std::abs(steep ? y : x);
    if (large == 0) {
        return small;
    }
    // Turn back by the nearest of five known angles, which leaves a tangent of at most 1/8.
    std::size_t quarters = 0;
    while (quarters < 4 && small > (0.125 + 0.25 * static_cast<double>(quarters)) * large) {
        ++quarters;
    }
    const double known = 0.25 * static_cast<double>(quarters);
    const double t = (small - known * large) / (large + known * small);
    double angle = atan_of_quarters[quarters] + t * polynomial(t * t, series);
    angle = steep ? pi / 2 - angle : angle;
    return std::copysign(x < 0 ? pi - angle : angle, y);
}

double exp(double x) noexcept {
    static constexpr auto series = factorial_series<14>(0, 1, 1);
    constexpr double ln2_high = 0x1.62e42feep-1;
    constexpr double ln2_low = 1.9082149292705877e-10;
    if (!(x > -700)) {
        return std::isnan(x) ? x : 0;
    }
    x = std::min(x, 709.0);
    const double doublings = nearest_whole(x * std::numbers::log2e);
    const double rest = (x - doublings * ln2_high) - doublings * ln2_low;
    const auto exponent = static_cast<std::uint64_t>(static_cast<std::int64_t>(doublings) + 1023);
    return polynomial(rest, series) * std::bit_cast<double>(exponent << 52U);
}

double log(double x) noexcept {
    static constexpr auto series = odd_series<10>(1);
    int doublings = 0;
    double mantissa = std::frexp(x, &doublings);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --doublings;
    }
    const double t = (mantissa - 1) / (mantissa + 1);
    return 2 * t * polynomial(t * t, series) + doublings * std::numbers::ln2;
}

} // namespace driveloop::math
