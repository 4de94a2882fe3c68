#pragma once

#include "rt_core/collision/bodies.h"

namespace driveloop {

struct BodyOverlap {
    std::size_t first = 0;
    std::size_t second = 0;
    double depth = 0; ///< m
};

/// Every body of a world, and their contacts.
///
/// In each step the owners of units and animated bodies write their poses and speeds. Then find_contacts()
/// lists the touched bodies, vehicles give their mobilities, solve() leaves each one's impulse, and advance()
/// moves the loose bodies.
class Scene {
public:
    Scene() = default;
    /// `chains` has the number of units of each vehicle. Those come first among the bodies.
    Scene(std::vector<BodySettings> bodies, const std::vector<std::size_t>& chains, ContactSettings settings,
          double step);

    /// With the loose and fixed bodies in their places.
    [[nodiscard]] SceneState initial_state() const;
    /// Once all are placed: the bodies that lie inside each other, other than fixed ones and a vehicle's own.
    [[nodiscard]] std::vector<BodyOverlap> overlaps(const SceneState& state) const;
    /// Once all are placed. Loose bodies that will stay where they are start asleep.
    void start(SceneState& state, const Ground& ground) const;

    void find_contacts(SceneState& state, const Ground& ground) const noexcept;
    /// The change of one body's speeds for an impulse on another of its group.
    [[nodiscard]] Mat6& mobility(SceneState& state, std::size_t to, std::size_t from) const noexcept {
        return state.mobilities[bodies_[to].first_mobility + from - bodies_[to].group_begin];
    }
    void solve(SceneState& state) const noexcept;
    /// False if a body's motion is no longer finite.
    bool advance(SceneState& state) const noexcept;

    [[nodiscard]] const std::vector<Body>& bodies() const noexcept { return bodies_; }
    [[nodiscard]] const ContactSettings& settings() const noexcept { return settings_; }
    [[nodiscard]] double step() const noexcept { return step_; } ///< s

private:
    template <typename Visit>
    void for_each_overlap(const SceneState& state, Visit visit) const;
    void settle_loose_bodies(SceneState& state, const Ground& ground) const;
    void touch_ground(SceneState& state, std::size_t index, const Ground& ground) const noexcept;

    std::vector<Body> bodies_;
    ContactSettings settings_;
    double step_ = 0;
    std::size_t timer_count_ = 0;
    std::size_t mobility_count_ = 0;
};

/// m of gap within which bodies at rest are still in contact.
inline constexpr double resting_margin = 0.002;

/// Lists a body as touched in this step, if it can yield.
void mark_touched(const Scene& scene, SceneState& state, std::size_t body) noexcept;
/// Moves the candidates, or the deepest `cap` of them, to the step's contacts.
void accept_candidates(const Scene& scene, SceneState& state, std::size_t cap) noexcept;
/// Finds the contacts and the impacts between bodies.
void find_body_contacts(const Scene& scene, SceneState& state) noexcept;
/// Follows a pair that asks for impacts through one step, and leaves the candidates that are ordinary
/// contacts.
void follow_impact(const Scene& scene, SceneState& state, NeighbourPair& pair, double margin) noexcept;
void exchange_impacts(const Scene& scene, SceneState& state) noexcept;
void solve_contacts(const Scene& scene, SceneState& state) noexcept;

} // namespace driveloop
