#include "rt_core/math/scalar.h"
#include "rt_core/multibody/step_solver.h"

#include <gtest/gtest.h>

#include <random>

namespace driveloop {
namespace {

constexpr double step = 0.001;
constexpr std::size_t axles = 3;
constexpr std::size_t wheels = 2 * axles;

class RandomProblem {
public:
    explicit RandomProblem(unsigned seed) : random_(seed) {
        equations.axles.resize(axles);
        equations.bodies = {{.axles = axles}};
        for (std::size_t i = 0; i < 6; ++i) {
            equations.bodies[0].matrix[7 * i] = 1000;
            equations.bodies[0].impulse[i] = draw(20);
        }
        for (std::size_t w = 0; w < wheels; ++w) {
            add_wheel(w);
        }
        equations.shaft_inverse = {{{0.5, 0, 0}, {0, 4, 0}, {0, 0, 3}}};
        equations.shaft_impulse = {draw(2), draw(2), 0};
        equations.shaft_speeds = {draw(1), draw(1), draw(0.1)};
        equations.rows = {{{1, -1, 0}, {}, {std::abs(draw(1500))}},
                          {{0, 1, -12}, {}, {std::abs(draw(3000))}},
                          {{0, 0, -1}, final_drive_, {unlimited}},
                          {{}, lock_, {std::abs(draw(9000))}},
                          {{0, 0, 1}, {}, {std::abs(draw(9000))}}};
    }

    StepEquations equations;

private:
    double draw(double most) { return std::uniform_real_distribution(-most, most)(random_); }

    /// Inertias on the diagonal, and a stiff tyre along a random row.
    void add_wheel(std::size_t wheel) {
        AxleEquations& axle = equations.axles[wheel / 2];
        const std::size_t side = wheel % 2;
        const Vec6 body{draw(1), draw(1), draw(1), draw(1), draw(1), draw(1)};
        const Vec2 travel{draw(1), draw(1)};
        const double spin = -0.4;
        const double weight = 30;
        add_outer(equations.bodies[0].matrix, weight, body, body);
        for (std::size_t k = 0; k < 2; ++k) {
            add_scaled(axle.travel_body[k], weight * travel[k], body);
            add_scaled(axle.travel_travel[k], weight * travel[k], travel);
            axle.travel_spin[k][side] = weight * travel[k] * spin;
        }
        add_scaled(axle.spin_body[side], weight * spin, body);
        axle.travel_travel[side][side] += 50;
        axle.spin_spin[side][side] = 8 + weight * spin * spin;
        axle.travel_impulse[side] = draw(5);
        axle.spin_impulse[side] = draw(5);
        equations.spins.push_back(draw(0.3));
        equations.wheel_friction.push_back({std::max(draw(12000), 0.0)});
    }

    std::mt19937 random_;
    std::vector<double> final_drive_{0, 0, 1.25, 1.25, 1.25, 1.25};
    std::vector<double> lock_{0, 0, 1, -1, 0, 0};
};

void expect_coulomb(const Friction& friction, double speed) {
    EXPECT_LE(std::abs(friction.torque), friction.capacity * (1 + 1e-8));
    if (std::abs(speed) > 1e-6) {
        EXPECT_DOUBLE_EQ(friction.torque, -std::copysign(friction.capacity, speed));
    }
}

/// Puts the answer back into the unreduced equations of one wheel and one travel coordinate.
void expect_axle_balance(const StepEquations& posed, const StepEquations& solved, const SpeedChanges& change,
                         std::size_t w) {
    const AxleEquations& axle = posed.axles[w / 2];
    const std::size_t i = w % 2;
    const Vec2& travel = change.travel[w / 2];
    const Vec2 spins{change.spins[w - i], change.spins[w - i + 1]};
    EXPECT_NEAR(dot(axle.travel_body[i], change.bodies[0]) + dot(axle.travel_travel[i], travel) +
                    dot(axle.travel_spin[i], spins),
                axle.travel_impulse[i], 1e-8);
    double torque = solved.wheel_friction[w].torque;
    for (const DriveRow& row : solved.rows) {
        torque += row.wheels.empty() ? 0 : row.wheels[w] * row.friction.torque;
    }
    EXPECT_NEAR(dot(axle.spin_body[i], change.bodies[0]) + axle.travel_spin[0][i] * travel[0] +
                    axle.travel_spin[1][i] * travel[1] + axle.spin_spin[i][i] * spins[i],
                axle.spin_impulse[i] + step * torque, 1e-8);
    expect_coulomb(solved.wheel_friction[w], posed.spins[w] + change.spins[w]);
}

TEST(StepSolver, MeetsItsEquationsAndCoulombsLawFromAColdStart) {
    StepSolver solver(RandomProblem(0).equations);
    for (unsigned seed = 0; seed < 2000; ++seed) {
        const RandomProblem problem(seed);
        const StepEquations& posed = problem.equations;
        StepEquations solved = posed;
        solver.solve(solved, step);
        const SpeedChanges& change = solver.changes();
        Vec6 body_rows{};
        for (std::size_t w = 0; w < wheels; ++w) {
            expect_axle_balance(posed, solved, change, w);
            add_scaled(body_rows, change.travel[w / 2][w % 2], posed.axles[w / 2].travel_body[w % 2]);
            add_scaled(body_rows, change.spins[w], posed.axles[w / 2].spin_body[w % 2]);
        }
        for (std::size_t i = 0; i < 6; ++i) {
            for (std::size_t j = 0; j < 6; ++j) {
                body_rows[i] +=
                    posed.bodies[0].matrix[6 * std::max(i, j) + std::min(i, j)] * change.bodies[0][j];
            }
            EXPECT_NEAR(body_rows[i], posed.bodies[0].impulse[i], 1e-8);
        }
        for (const DriveRow& row : solved.rows) {
            expect_coulomb(row.friction, row.speed);
        }
    }
    EXPECT_EQ(solver.capped(), 0);
}

} // namespace
} // namespace driveloop
