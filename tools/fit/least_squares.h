#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace driveloop {

struct FitParameter {
    double start = 0;
    double lowest = 0;
    double highest = 0;
    /// The change that counts as one unit, so that parameters of any size can be compared. 0 takes the
    /// start's magnitude, which makes every change a relative one, or the range if the start is zero.
    double scale = 0;
};

/// The errors at these parameters, each divided by its tolerance; always the same number of them. It is
/// called from several threads at once. An empty or non-finite result says that the model has no answer
/// there, and the fit steps back.
using ResidualFunction = std::function<std::vector<double>(const std::vector<double>& parameters)>;

struct FitOptions {
    int most_iterations = 30;
    /// The finite difference, in units of each parameter's scale. It must stand clear of the model's noise.
    double difference = 1e-3;
    /// The fit ends when an iteration lowers the sum of squares by less than this share,
    double least_gain = 1e-4;
    /// or when the RMS residual is below this.
    double good_enough = 0;
    /// Threads for the Jacobian's columns; 0 takes all cores.
    unsigned jobs = 0;
    /// Told of each iteration, on the caller's thread.
    std::function<void(int iteration, double rms)> progress;
};

/// A combination of parameters, and how strongly the residuals answer it.
struct FitDirection {
    /// The singular value: the length of the residuals' change for a unit move. With residuals in
    /// tolerances, the data settle this combination to 1 / strength scales.
    double strength = 0;
    /// The right singular vector, in scales. Parameters that share a weak direction cannot be told apart.
    std::vector<double> weights;
};

struct FitResult {
    std::vector<double> parameters;
    std::vector<double> residuals;
    /// jacobian[i][j] is the change of residual i for one scale of parameter j, at the result.
    std::vector<std::vector<double>> jacobian;
    /// One for each parameter, the strongest first.
    std::vector<FitDirection> directions;
    /// For each parameter: -1 at its lowest, 1 at its highest, 0 between.
    std::vector<int> at_bound;
    double start_rms = 0;
    double rms = 0;
    int iterations = 0;
    /// False if it ran out of iterations.
    bool converged = false;
};

/// Minimises the sum of squared residuals within the bounds, by Levenberg and Marquardt's method. The
/// function is never called outside the bounds, and a combination that the data do not see stays at its
/// start. With most_iterations = 0 it gives the Jacobian at the start. Throws std::runtime_error if the start
/// has no answer, and passes on what the function throws.
FitResult fit_least_squares(const std::vector<FitParameter>& parameters, const ResidualFunction& residuals,
                            const FitOptions& options = {});

/// The singular values and vectors of any matrix given by its rows, such as some rows of a Jacobian.
std::vector<FitDirection> fit_directions(const std::vector<std::vector<double>>& rows, std::size_t columns);

} // namespace driveloop
