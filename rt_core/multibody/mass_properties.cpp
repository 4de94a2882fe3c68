#include "rt_core/multibody/mass_properties.h"

#include <Eigen/Eigenvalues>

namespace driveloop {

MassProperties joined(const MassProperties& a, const MassProperties& b) {
    const double mass = a.mass + b.mass;
    if (mass <= 0) {
        return {};
    }
    const Vec3 centre = (1 / mass) * (a.mass * a.centre + b.mass * b.centre);
    return {mass, centre,
            a.inertia + point_inertia(a.mass, a.centre - centre) + b.inertia +
                point_inertia(b.mass, b.centre - centre)};
}

Vec3 principal_moments(const Mat3& inertia) {
    const auto& [x, y, z] = inertia;
    const Eigen::Matrix3d tensor{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    const Eigen::Vector3d moments = solver.computeDirect(tensor, Eigen::EigenvaluesOnly).eigenvalues();
    return {moments.x(), moments.y(), moments.z()};
}

Mat3 inverse(const Mat3& matrix) {
    const double scale = 1 / dot(matrix.x, cross(matrix.y, matrix.z));
    const Vec3 a = scale * cross(matrix.y, matrix.z);
    const Vec3 b = scale * cross(matrix.z, matrix.x);
    const Vec3 c = scale * cross(matrix.x, matrix.y);
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
}

} // namespace driveloop
