#pragma once

#include <cmath>

namespace driveloop {

struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) noexcept {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) noexcept {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3 operator-(const Vec3& a) noexcept {
    return {-a.x, -a.y, -a.z};
}
constexpr Vec3 operator*(double k, const Vec3& a) noexcept {
    return {k * a.x, k * a.y, k * a.z};
}
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) noexcept {
    return a = a + b;
}
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) noexcept {
    return a = a - b;
}
constexpr double dot(const Vec3& a, const Vec3& b) noexcept {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr Vec3 cross(const Vec3& a, const Vec3& b) noexcept {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(const Vec3& a) noexcept {
    return std::sqrt(dot(a, a));
}
inline Vec3 normalised(const Vec3& a) noexcept {
    return (1 / norm(a)) * a;
}

/// A 3×3 matrix by its columns. As a rotation, these are the turned frame's axes.
struct Mat3 {
    Vec3 x;
    Vec3 y;
    Vec3 z;
};

constexpr Vec3 operator*(const Mat3& m, const Vec3& a) noexcept {
    return a.x * m.x + a.y * m.y + a.z * m.z;
}
constexpr Vec3 transposed_times(const Mat3& m, const Vec3& a) noexcept {
    return {dot(m.x, a), dot(m.y, a), dot(m.z, a)};
}
constexpr Mat3 operator+(const Mat3& a, const Mat3& b) noexcept {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
/// k a aᵀ
constexpr Mat3 outer(double k, const Vec3& a) noexcept {
    return {(k * a.x) * a, (k * a.y) * a, (k * a.z) * a};
}

} // namespace driveloop
