#pragma once

#include "rt_core/multibody/step_equations.h"

namespace driveloop {

/// Solves StepEquations, with all their friction, exactly and at a cost linear in axles and bodies.
class StepSolver {
public:
    StepSolver() = default;
    /// For equations with these bodies, axles and rows.
    explicit StepSolver(const StepEquations& sized);

    /// Uses up the matrices of `equations`, and leaves the torque and state of each friction in it.
    void solve(StepEquations& equations, double step) noexcept;
    /// After a solve, once more has been added to the bodies' own equations.
    void solve_again(StepEquations& equations, double step) noexcept;

    /// After a solve: the change of one body's speeds for a unit impulse on another or itself, with all else
    /// responding, and each friction sticking or sliding as it was.
    [[nodiscard]] Mat6 mobility(const StepEquations& equations, std::size_t to, std::size_t from) noexcept;
    /// After a solve: adds the response to an impulse on a body.
    void push(const StepEquations& equations, std::size_t body, const Vec6& impulse) noexcept;

    [[nodiscard]] const SpeedChanges& changes() const noexcept { return changes_; }
    /// How many solves reached the cap on pivots. Each still gave torques within their capacities.
    [[nodiscard]] std::uint64_t capped() const noexcept { return capped_; }

private:
    struct AxleWork {
        std::size_t body = 0;
        Mat2 spin_inverse{};             ///< of the wheels that are not stuck, and zero for the others
        std::array<Vec6, 2> spin_body{}; ///< spin_inverse × the spin-body coupling
    };
    struct BodyWork {
        Mat6 factor{};
        std::array<Vec6, 6> by_leader{}; ///< its inverse × the joint's block
    };
    /// Δu for an impulse on a row or a body.
    struct Response {
        std::size_t row = 0;
        std::vector<Vec6> bodies;
        std::vector<double> spins;
        ShaftValues shafts{};
    };

    void solve_as_guessed(StepEquations& equations, double step) noexcept;
    void solve_without_stuck_rows(const StepEquations& equations, double step) noexcept;
    void find_response(const StepEquations& equations, Response& response) const noexcept;
    void factor_bodies(const StepEquations& equations) noexcept;
    void solve_bodies(const StepEquations& equations, std::vector<Vec6>& bodies) const noexcept;
    [[nodiscard]] double spin_lost(std::size_t wheel, const std::vector<Vec6>& bodies) const noexcept {
        return dot(axles_[wheel / 2].spin_body[wheel % 2], bodies[axles_[wheel / 2].body]);
    }
    template <typename Changes>
    void add_row_responses(const StepEquations& equations, Changes& changes) noexcept;
    void probe(const StepEquations& equations, std::size_t body, const Vec6& impulse) noexcept;
    void find_travel(const StepEquations& equations) noexcept;
    void hold_stuck_rows(StepEquations& equations, double step) noexcept;
    void find_holding_torques(StepEquations& equations, double step) const noexcept;
    bool mend_guess(StepEquations& equations, bool all_at_once) const noexcept;

    SpeedChanges changes_;
    std::vector<AxleWork> axles_;
    std::vector<BodyWork> bodies_;
    Response probe_;
    std::vector<Response> responses_;
    std::vector<double> row_matrix_;
    std::vector<double> row_impulses_;
    std::size_t stuck_rows_ = 0;
    std::uint64_t capped_ = 0;
};

} // namespace driveloop
