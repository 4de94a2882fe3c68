#pragma once

#include "rt_core/multibody/step_equations.h"

namespace driveloop {

/// Solves StepEquations, with all their friction, exactly and at a cost linear in axles.
class StepSolver {
public:
    StepSolver() = default;
    StepSolver(std::size_t axles, std::size_t rows);

    /// Uses up the matrices of `equations`, and leaves the torque and state of each friction in it.
    void solve(StepEquations& equations, double step) noexcept;

    [[nodiscard]] const SpeedChanges& changes() const noexcept { return changes_; }
    /// How many solves reached the cap on pivots. Each still gave torques within their capacities.
    [[nodiscard]] std::uint64_t capped() const noexcept { return capped_; }

private:
    struct AxleWork {
        Mat2 spin_inverse{};             ///< of the wheels that are not stuck, and zero for the others
        std::array<Vec6, 2> spin_body{}; ///< spin_inverse × the spin-body coupling
    };
    /// Δu for a unit impulse on a row.
    struct RowResponse {
        std::size_t row = 0;
        Vec6 body{};
        std::vector<double> spins;
        ShaftValues shafts{};
    };

    void solve_as_guessed(StepEquations& equations, double step) noexcept;
    void solve_without_stuck_rows(const StepEquations& equations, double step) noexcept;
    void find_response(const StepEquations& equations, RowResponse& response) const noexcept;
    void hold_stuck_rows(StepEquations& equations, double step) noexcept;
    void find_holding_torques(StepEquations& equations, double step) const noexcept;
    bool mend_guess(StepEquations& equations, bool all_at_once) const noexcept;

    SpeedChanges changes_;
    std::vector<AxleWork> axles_;
    Mat6 body_factor_{};
    std::vector<RowResponse> responses_;
    std::vector<double> row_matrix_;
    std::vector<double> row_impulses_;
    std::uint64_t capped_ = 0;
};

} // namespace driveloop
