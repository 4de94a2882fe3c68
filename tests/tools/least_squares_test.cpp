#include "tools/fit/least_squares.h"

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>
#include <vector>

namespace driveloop {
namespace {

using Values = std::vector<double>;

Values rosenbrock(const Values& p) {
    return {10 * (p[1] - p[0] * p[0]), 1 - p[0]};
}

TEST(LeastSquares, FollowsRosenbrocksValleyToItsMinimum) {
    FitOptions options;
    options.difference = 1e-7;
    options.most_iterations = 100;
    options.good_enough = 1e-9;
    const FitResult fit = fit_least_squares({{-1.2, -5, 5}, {1, -5, 5}}, rosenbrock, options);
    EXPECT_TRUE(fit.converged);
    EXPECT_NEAR(fit.parameters[0], 1, 1e-6);
    EXPECT_NEAR(fit.parameters[1], 1, 1e-6);
}

TEST(LeastSquares, StopsAtABoundAndSettlesTheRest) {
    const auto within_bounds = [](const Values& p) {
        EXPECT_LE(p[0], 0.5);
        return rosenbrock(p);
    };
    const FitResult fit = fit_least_squares({{0.1, -5, 0.5}, {1, -5, 5}}, within_bounds);
    EXPECT_EQ(fit.parameters[0], 0.5);
    EXPECT_NEAR(fit.parameters[1], 0.25, 1e-3);
    EXPECT_EQ(fit.at_bound, (std::vector<int>{1, 0}));
}

TEST(LeastSquares, ShowsParametersThatCannotBeToldApart) {
    const auto sum = [](const Values& p) { return Values{p[0] + p[1] - 3}; };
    const FitResult fit = fit_least_squares({{1, 0, 5}, {1, 0, 5}}, sum);
    EXPECT_NEAR(fit.parameters[0], 1.5, 1e-6);
    EXPECT_NEAR(fit.jacobian[0][1], 1, 1e-9);
    EXPECT_NEAR(fit.directions[0].strength, std::sqrt(2), 1e-6);
    EXPECT_NEAR(fit.directions[1].strength, 0, 1e-6);
    EXPECT_NEAR(fit.directions[1].weights[0] * fit.directions[1].weights[1], -0.5, 1e-6);
}

TEST(LeastSquares, StepsBackFromWhereTheModelHasNoAnswer) {
    const auto logarithm = [](const Values& p) { return Values{std::log(p[0])}; };
    EXPECT_NEAR(fit_least_squares({{10, -100, 100}}, logarithm).parameters[0], 1, 1e-4);
    EXPECT_THROW(fit_least_squares({{-10, -100, 100}}, logarithm), std::runtime_error);
}

} // namespace
} // namespace driveloop
