#include "rt_core/multibody/step_solver.h"

#include "rt_core/math/ldlt.h"
#include "rt_core/math/scalar.h"

#include <type_traits>

// Block elimination, innermost first:
//   1. each axle's travel, onto its spins and the body;
//   2. each axle's spins onto the body, where a stuck wheel's Δu is known and a sliding one's torque is;
//   3. each body's 6×6, by L D Lᵀ, from the chain's tail onto its leader;
//   4. the stuck drive rows J, by their Schur complement J A⁻¹ Jᵀ.
// Which friction is stuck is guessed from the step before. A wrong guess shows as a torque over capacity or
// a speed against its sign; it is changed, and 2 to 4 are done again. Changing only the first wrong one
// (Murty's rule) always ends, so that takes over if changing all at once has not worked.
namespace driveloop {
namespace {

constexpr std::integral_constant<std::size_t, 6> six;

double dot(const ShaftValues& a, const ShaftValues& b) noexcept {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

ShaftValues shaft_response(const StepEquations& equations, const ShaftValues& impulse) noexcept {
    const auto& inverse = equations.shaft_inverse;
    return {dot(inverse[0], impulse), dot(inverse[1], impulse), dot(inverse[2], impulse)};
}

double row_speed(const DriveRow& row, const ShaftValues& shafts, const std::vector<double>& spins) noexcept {
    double speed = dot(row.shafts, shafts);
    for (std::size_t w = 0; w < row.wheels.size(); ++w) {
        speed += row.wheels[w] * spins[w];
    }
    return speed;
}

bool is_stuck(const Friction& friction) noexcept {
    return friction.sliding == 0;
}

/// Afterwards the travel rows hold Δtravel = travel_impulse − travel_body Δbody − travel_spin Δspin.
void eliminate_travel(AxleEquations& axle, Mat6& body, Vec6& body_impulse) noexcept {
    const Mat2 compliance = inverse(axle.travel_travel);
    const std::array<Vec6, 2> by_body = compliance * axle.travel_body;
    const Vec2 alone = compliance * axle.travel_impulse;
    Mat2 by_spin{};
    for (std::size_t k = 0; k < 2; ++k) {
        add_scaled(by_spin[k], compliance[k][0], axle.travel_spin[0]);
        add_scaled(by_spin[k], compliance[k][1], axle.travel_spin[1]);
        add_outer(body, -1, axle.travel_body[k], by_body[k]);
        add_scaled(body_impulse, -alone[k], axle.travel_body[k]);
        add_scaled(axle.spin_impulse, -alone[k], axle.travel_spin[k]);
        for (std::size_t i = 0; i < 2; ++i) {
            add_scaled(axle.spin_body[i], -axle.travel_spin[k][i], by_body[k]);
            add_scaled(axle.spin_spin[i], -axle.travel_spin[k][i], by_spin[k]);
        }
    }
    axle.travel_body = by_body;
    axle.travel_spin = by_spin;
    axle.travel_impulse = alone;
}

Mat2 inverse_over_free_wheels(const Mat2& m, bool left_stuck, bool right_stuck) noexcept {
    if (!left_stuck && !right_stuck) {
        return inverse(m);
    }
    return {{{left_stuck ? 0 : 1 / m[0][0], 0}, {0, right_stuck ? 0 : 1 / m[1][1]}}};
}

void take_guess(Friction& friction) noexcept {
    if (friction.capacity == unlimited) {
        friction.sliding = 0;
    } else if (friction.capacity <= 0 && is_stuck(friction)) {
        friction.sliding = 1;
    }
    friction.torque = is_stuck(friction) ? 0 : -friction.sliding * friction.capacity;
}

/// Changes the guess if the result contradicts it, and says whether it did.
bool mend(Friction& friction, double speed) noexcept {
    constexpr double rounding = 1e-9;
    if (friction.capacity <= 0) {
        friction.sliding = speed < 0 ? -1 : 1;
        return false;
    }
    if (is_stuck(friction) && std::abs(friction.torque) > friction.capacity * (1 + rounding)) {
        friction.sliding = friction.torque > 0 ? -1 : 1;
        friction.torque = limited(friction.torque, friction.capacity);
        return true;
    }
    if (friction.sliding * speed < -rounding) {
        friction.sliding = 0;
        return true;
    }
    return false;
}

/// Adds `scale` times the bodies' and wheels' part of a response.
template <typename Changes, typename Response>
void add_motion(Changes& changes, double scale, const Response& response) noexcept {
    for (std::size_t b = 0; b < response.bodies.size(); ++b) {
        add_scaled(changes.bodies[b], scale, response.bodies[b]);
    }
    for (std::size_t w = 0; w < response.spins.size(); ++w) {
        changes.spins[w] += scale * response.spins[w];
    }
}

/// Fixes a torque at the nearest one allowed, so that the next solve takes it as given.
void freeze(Friction& friction) noexcept {
    if (friction.capacity != unlimited) {
        friction.torque = limited(friction.torque, friction.capacity);
        friction.sliding = friction.torque > 0 ? -1 : 1;
    }
}

} // namespace

StepSolver::StepSolver(const StepEquations& sized)
    : changes_{.bodies = std::vector<Vec6>(sized.bodies.size()),
               .travel = std::vector<Vec2>(sized.axles.size()),
               .spins = std::vector<double>(2 * sized.axles.size())},
      axles_(sized.axles.size()), bodies_(sized.bodies.size()),
      probe_{.bodies = changes_.bodies, .spins = changes_.spins}, responses_(sized.rows.size(), probe_),
      row_matrix_(sized.rows.size() * sized.rows.size()), row_impulses_(sized.rows.size()) {
    for (std::size_t b = 0; b < sized.bodies.size(); ++b) {
        for (AxleWork& axle : std::span(axles_).subspan(sized.bodies[b].first_axle, sized.bodies[b].axles)) {
            axle.body = b;
        }
    }
}

void StepSolver::solve(StepEquations& equations, double step) noexcept {
    for (std::size_t a = 0; a < axles_.size(); ++a) {
        BodyEquations& body = equations.bodies[axles_[a].body];
        eliminate_travel(equations.axles[a], body.matrix, body.impulse);
    }
    solve_again(equations, step);
}

void StepSolver::solve_again(StepEquations& equations, double step) noexcept {
    std::ranges::for_each(equations.wheel_friction, take_guess);
    std::ranges::for_each(equations.rows, take_guess, &DriveRow::friction);

    constexpr std::size_t bold_pivots = 3;
    const std::size_t most_pivots =
        bold_pivots + 4 * (equations.wheel_friction.size() + equations.rows.size());
    solve_as_guessed(equations, step);
    for (std::size_t pivots = 0; mend_guess(equations, pivots < bold_pivots); ++pivots) {
        if (pivots == most_pivots) {
            ++capped_;
            std::ranges::for_each(equations.wheel_friction, freeze);
            std::ranges::for_each(equations.rows, freeze, &DriveRow::friction);
            solve_as_guessed(equations, step);
            break;
        }
        solve_as_guessed(equations, step);
    }
    find_travel(equations);
}

void StepSolver::find_travel(const StepEquations& equations) noexcept {
    for (std::size_t a = 0; a < axles_.size(); ++a) {
        const AxleEquations& axle = equations.axles[a];
        const Vec2 spins{changes_.spins[2 * a], changes_.spins[2 * a + 1]};
        for (std::size_t k = 0; k < 2; ++k) {
            changes_.travel[a][k] = axle.travel_impulse[k] -
                                    dot(axle.travel_body[k], changes_.bodies[axles_[a].body]) -
                                    dot(axle.travel_spin[k], spins);
        }
    }
}

void StepSolver::solve_as_guessed(StepEquations& equations, double step) noexcept {
    solve_without_stuck_rows(equations, step);
    hold_stuck_rows(equations, step);
    find_holding_torques(equations, step);
}

void StepSolver::solve_without_stuck_rows(const StepEquations& equations, double step) noexcept {
    std::vector<double>& spins = changes_.spins; // holds the sliding torques first, then Δspin
    ShaftValues shaft_impulse = equations.shaft_impulse;
    std::ranges::transform(equations.wheel_friction, spins.begin(), &Friction::torque);
    for (const DriveRow& row : equations.rows) {
        if (!is_stuck(row.friction) && row.friction.torque != 0) {
            add_scaled(shaft_impulse, step * row.friction.torque, row.shafts);
            for (std::size_t w = 0; w < row.wheels.size(); ++w) {
                spins[w] += row.friction.torque * row.wheels[w];
            }
        }
    }
    changes_.shafts = shaft_response(equations, shaft_impulse);

    for (std::size_t b = 0; b < bodies_.size(); ++b) {
        bodies_[b].factor = equations.bodies[b].matrix;
        changes_.bodies[b] = equations.bodies[b].impulse;
    }
    for (std::size_t a = 0; a < axles_.size(); ++a) {
        const AxleEquations& axle = equations.axles[a];
        AxleWork& work = axles_[a];
        const bool left_stuck = is_stuck(equations.wheel_friction[2 * a]);
        const bool right_stuck = is_stuck(equations.wheel_friction[2 * a + 1]);
        const Vec2 stopping{left_stuck ? -equations.spins[2 * a] : 0,
                            right_stuck ? -equations.spins[2 * a + 1] : 0};
        Vec2 impulse = axle.spin_impulse;
        add_scaled(impulse, step, {spins[2 * a], spins[2 * a + 1]});
        add_scaled(impulse, -1, axle.spin_spin * stopping);
        work.spin_inverse = inverse_over_free_wheels(axle.spin_spin, left_stuck, right_stuck);
        work.spin_body = work.spin_inverse * axle.spin_body;
        for (std::size_t i = 0; i < 2; ++i) {
            spins[2 * a + i] = stopping[i] + dot(work.spin_inverse[i], impulse);
            add_outer(bodies_[work.body].factor, -1, axle.spin_body[i], work.spin_body[i]);
            add_scaled(changes_.bodies[work.body], -spins[2 * a + i], axle.spin_body[i]);
        }
    }
    factor_bodies(equations);
    solve_bodies(equations, changes_.bodies);
    for (std::size_t w = 0; w < spins.size(); ++w) {
        spins[w] -= spin_lost(w, changes_.bodies);
    }
}

void StepSolver::factor_bodies(const StepEquations& equations) noexcept {
    for (std::size_t b = bodies_.size(); b-- > 0;) {
        const BodyEquations& body = equations.bodies[b];
        BodyWork& work = bodies_[b];
        factor_ldlt(work.factor.data(), six);
        for (std::size_t i = 0; i < 6 && body.joined; ++i) {
            work.by_leader[i] = body.by_leader[i];
            solve_ldlt(work.factor.data(), work.by_leader[i].data(), six);
            for (std::size_t j = 0; j <= i; ++j) {
                bodies_[body.leader].factor[6 * i + j] -= dot(body.by_leader[j], work.by_leader[i]);
            }
        }
    }
}

/// Turns an impulse on each body into its change of speed.
void StepSolver::solve_bodies(const StepEquations& equations, std::vector<Vec6>& bodies) const noexcept {
    for (std::size_t b = bodies.size() - 1; b > 0; --b) {
        for (std::size_t i = 0; i < 6 && equations.bodies[b].joined; ++i) {
            bodies[equations.bodies[b].leader][i] -= dot(bodies_[b].by_leader[i], bodies[b]);
        }
    }
    for (std::size_t b = 0; b < bodies.size(); ++b) {
        Vec6 body = bodies[b];
        solve_ldlt(bodies_[b].factor.data(), body.data(), six);
        for (std::size_t i = 0; i < 6 && equations.bodies[b].joined; ++i) {
            add_scaled(body, -bodies[equations.bodies[b].leader][i], bodies_[b].by_leader[i]);
        }
        bodies[b] = body;
    }
}

void StepSolver::find_response(const StepEquations& equations, Response& response) const noexcept {
    const DriveRow& row = equations.rows[response.row];
    response.shafts = shaft_response(equations, row.shafts);
    if (row.wheels.empty()) {
        return;
    }
    std::ranges::fill(response.bodies, Vec6{});
    for (std::size_t w = 0; w < row.wheels.size(); ++w) {
        add_scaled(response.bodies[axles_[w / 2].body], -row.wheels[w], axles_[w / 2].spin_body[w % 2]);
    }
    solve_bodies(equations, response.bodies);
    for (std::size_t w = 0; w < row.wheels.size(); ++w) {
        const Vec2 weights{row.wheels[w - w % 2], row.wheels[w - w % 2 + 1]};
        response.spins[w] = dot(axles_[w / 2].spin_inverse[w % 2], weights) - spin_lost(w, response.bodies);
    }
}

/// Solves for the stuck rows' impulses, from the speeds that they must make up, and adds what those do.
template <typename Changes>
void StepSolver::add_row_responses(const StepEquations& equations, Changes& changes) noexcept {
    solve_ldlt(row_matrix_.data(), row_impulses_.data(), stuck_rows_);
    for (std::size_t i = 0; i < stuck_rows_; ++i) {
        const Response& response = responses_[i];
        add_scaled(changes.shafts, row_impulses_[i], response.shafts);
        if (!equations.rows[response.row].wheels.empty()) {
            add_motion(changes, row_impulses_[i], response);
        }
    }
}

void StepSolver::hold_stuck_rows(StepEquations& equations, double step) noexcept {
    std::size_t count = 0;
    for (std::size_t r = 0; r < equations.rows.size(); ++r) {
        if (is_stuck(equations.rows[r].friction)) {
            responses_[count].row = r;
            find_response(equations, responses_[count++]);
        }
    }
    stuck_rows_ = count;
    for (std::size_t i = 0; i < count; ++i) {
        const DriveRow& row = equations.rows[responses_[i].row];
        for (std::size_t j = 0; j <= i; ++j) {
            const Response& response = responses_[j];
            row_matrix_[i * count + j] = equations.rows[response.row].wheels.empty()
                                             ? dot(row.shafts, response.shafts)
                                             : row_speed(row, response.shafts, response.spins);
        }
        // Rows can repeat each other, as a park pawl does two locked brakes. A trace of give shares the load.
        double& diagonal = row_matrix_[i * count + i];
        diagonal += 1e-11 * (diagonal + 1) + row.compliance / step;
        row_impulses_[i] = row.drift - row_speed(row, equations.shaft_speeds, equations.spins) -
                           row_speed(row, changes_.shafts, changes_.spins);
    }
    factor_ldlt(row_matrix_.data(), count);
    add_row_responses(equations, changes_);
    for (std::size_t i = 0; i < count; ++i) {
        equations.rows[responses_[i].row].friction.torque = row_impulses_[i] / step;
    }
}

void StepSolver::probe(const StepEquations& equations, std::size_t body, const Vec6& impulse) noexcept {
    std::ranges::fill(probe_.bodies, Vec6{});
    probe_.bodies[body] = impulse;
    probe_.shafts = {};
    solve_bodies(equations, probe_.bodies);
    for (std::size_t w = 0; w < probe_.spins.size(); ++w) {
        probe_.spins[w] = -spin_lost(w, probe_.bodies);
    }
    for (std::size_t i = 0; i < stuck_rows_; ++i) {
        row_impulses_[i] = -row_speed(equations.rows[responses_[i].row], {}, probe_.spins);
    }
    add_row_responses(equations, probe_);
}

Mat6 StepSolver::mobility(const StepEquations& equations, std::size_t to, std::size_t from) noexcept {
    Mat6 mobility{};
    for (std::size_t j = 0; j < 6; ++j) {
        Vec6 impulse{};
        impulse[j] = 1;
        probe(equations, from, impulse);
        for (std::size_t i = 0; i < 6; ++i) {
            mobility[6 * i + j] = probe_.bodies[to][i];
        }
    }
    return mobility;
}

void StepSolver::push(const StepEquations& equations, std::size_t body, const Vec6& impulse) noexcept {
    probe(equations, body, impulse);
    add_motion(changes_, 1, probe_);
    add_scaled(changes_.shafts, 1, probe_.shafts);
    find_travel(equations);
}

void StepSolver::find_holding_torques(StepEquations& equations, double step) const noexcept {
    for (std::size_t w = 0; w < equations.wheel_friction.size(); ++w) {
        Friction& friction = equations.wheel_friction[w];
        if (!is_stuck(friction)) {
            continue;
        }
        const AxleEquations& axle = equations.axles[w / 2];
        const std::size_t side = w % 2;
        const Vec2 spins{changes_.spins[w - side], changes_.spins[w - side + 1]};
        friction.torque =
            (dot(axle.spin_spin[side], spins) +
             dot(axle.spin_body[side], changes_.bodies[axles_[w / 2].body]) - axle.spin_impulse[side]) /
            step;
        for (const DriveRow& row : equations.rows) {
            friction.torque -= row.wheels.empty() ? 0 : row.friction.torque * row.wheels[w];
        }
    }
}

bool StepSolver::mend_guess(StepEquations& equations, bool all_at_once) const noexcept {
    bool changed = false;
    for (std::size_t w = 0; w < equations.wheel_friction.size() && (all_at_once || !changed); ++w) {
        changed = mend(equations.wheel_friction[w], equations.spins[w] + changes_.spins[w]) || changed;
    }
    for (DriveRow& row : equations.rows) {
        row.speed = row_speed(row, equations.shaft_speeds, equations.spins) +
                    row_speed(row, changes_.shafts, changes_.spins);
        if (all_at_once || !changed) {
            changed =
                mend(row.friction, row.speed + row.compliance * row.friction.torque - row.drift) || changed;
        }
    }
    return changed;
}

} // namespace driveloop
