#pragma once

#include "rt_core/collision/scene.h"

// How impulses between two bodies change their speeds. The ground, and a body that is not touched, stay
// still.
namespace driveloop {

inline Vec6 response_to(const Mat6& mobility, const Vec6& impulse) noexcept {
    Vec6 change{};
    for (std::size_t row = 0; row < 6; ++row) {
        for (std::size_t column = 0; column < 6; ++column) {
            change[row] += mobility[6 * row + column] * impulse[column];
        }
    }
    return change;
}

/// The two bodies of a contact.
class ContactSides {
public:
    ContactSides(const Scene& scene, SceneState& state, const Contact& contact) noexcept
        : scene_(scene), state_(state), indices_{contact.first, contact.second}, point_(contact.point) {}

    /// m/s of the first body's point against the second's, at BodyState::speeds or BodyState::next.
    [[nodiscard]] Vec3 velocity(Vec6 BodyState::* speeds) const noexcept {
        const auto of = [&](std::size_t index) {
            return index == the_ground ? Vec3{} : body(index).velocity_at(body(index).*speeds, point_);
        };
        return of(indices_[0]) - of(indices_[1]);
    }

    /// A row for a force along `force` at the point together with a couple `torque`, both on the first body.
    [[nodiscard]] ContactRow row(const Vec3& force, const Vec3& torque = {}) const noexcept {
        ContactRow row;
        for (std::size_t side = 0; side < 2 && indices_[side] != the_ground; ++side) {
            const std::size_t index = indices_[side];
            add_scaled(row.jacobians[side], side == 0 ? 1 : -1,
                       stacked(force, torque + cross(point_ - body(index).position, force)));
            if (body(index).touched) {
                row.responses[side] = response_to(scene_.mobility(state_, index, index), row.jacobians[side]);
            }
        }
        row.mobility = coupling(row, row);
        return row;
    }

    /// The change of one row's speed for a unit impulse in another.
    [[nodiscard]] double coupling(const ContactRow& to, const ContactRow& from) const noexcept {
        double sum = dot(to.jacobians[0], from.responses[0]) + dot(to.jacobians[1], from.responses[1]);
        for (std::size_t side = 0; side < 2 && indices_[1] < scene_.bodies()[indices_[0]].group_end; ++side) {
            const Mat6& across = scene_.mobility(state_, indices_[side], indices_[1 - side]);
            sum += dot(to.jacobians[side], response_to(across, from.jacobians[1 - side]));
        }
        return sum;
    }

    [[nodiscard]] double speed(const ContactRow& row) const noexcept {
        const double first = dot(row.jacobians[0], body(indices_[0]).next);
        return indices_[1] == the_ground ? first : first + dot(row.jacobians[1], body(indices_[1]).next);
    }

    /// Makes a row's impulse `impulse`, and gives the size of the change that this makes to its speed.
    double set_impulse(ContactRow& row, double impulse) const noexcept {
        const double change = impulse - row.impulse;
        row.impulse = impulse;
        for (std::size_t side = 0; side < 2 && indices_[side] != the_ground && change != 0; ++side) {
            if (body(indices_[side]).touched) {
                push(indices_[side], row.jacobians[side], row.responses[side], change);
            }
        }
        return std::abs(change) * row.mobility;
    }

private:
    [[nodiscard]] BodyState& body(std::size_t index) const noexcept { return state_.bodies[index]; }

    void push(std::size_t index, const Vec6& jacobian, const Vec6& response, double size) const noexcept {
        add_scaled(body(index).impulse, size, jacobian);
        add_scaled(body(index).next, size, response);
        const Body& pushed = scene_.bodies()[index];
        for (std::size_t other = pushed.group_begin; other < pushed.group_end; ++other) {
            if (other != index && body(other).touched) {
                add_scaled(body(other).next, size,
                           response_to(scene_.mobility(state_, other, index), jacobian));
            }
        }
    }

    const Scene& scene_;
    SceneState& state_;
    std::array<std::size_t, 2> indices_;
    Vec3 point_;
};

} // namespace driveloop
