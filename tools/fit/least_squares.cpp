#include "tools/fit/least_squares.h"

#include "tools/parallel/parallel_for.h"

#include <Eigen/Core>
#include <Eigen/Jacobi>
#include <Eigen/SVD>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace driveloop {
namespace {

using Values = std::vector<double>;

double dot_product(const Values& a, const Values& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Infinite where the model has no answer.
double rms_of(const Values& residuals) {
    const double rms = std::sqrt(dot_product(residuals, residuals) / static_cast<double>(residuals.size()));
    return std::isfinite(rms) ? rms : std::numeric_limits<double>::infinity();
}

/// The eigenvalues and eigenvectors of JᵀJ, as J's singular values and right singular vectors.
std::vector<FitDirection> directions_of_columns(const std::vector<Values>& columns) {
    const auto count = static_cast<Eigen::Index>(columns.size());
    if (count == 0) {
        return {};
    }
    Eigen::MatrixXd normal(count, count);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        for (std::size_t j = 0; j < columns.size(); ++j) {
            normal(static_cast<Eigen::Index>(i), static_cast<Eigen::Index>(j)) =
                dot_product(columns[i], columns[j]);
        }
    }
    const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(normal, Eigen::ComputeFullV);
    std::vector<FitDirection> directions;
    for (Eigen::Index k = 0; k < count; ++k) {
        const double* vector = &svd.matrixV()(0, k);
        directions.push_back({std::sqrt(svd.singularValues()(k)), Values(vector, vector + count)});
    }
    return directions;
}

class Fit {
public:
    Fit(std::vector<FitParameter> parameters, const ResidualFunction& function, const FitOptions& options)
        : parameters_(std::move(parameters)), function_(&function), options_(&options) {
        for (FitParameter& p : parameters_) {
            p.start = std::clamp(p.start, p.lowest, p.highest);
            if (p.scale <= 0) {
                p.scale = p.start != 0 ? std::abs(p.start) : p.highest - p.lowest;
            }
            result_.parameters.push_back(p.start);
        }
        result_.residuals = function(result_.parameters);
        result_.rms = result_.start_rms = rms_of(result_.residuals);
        if (!std::isfinite(result_.rms)) {
            throw std::runtime_error("the model gives no result for the values that the fit starts from");
        }
    }

    FitResult run() {
        differentiate();
        while (!result_.converged && result_.iterations < options_->most_iterations) {
            const double before = result_.rms;
            if (before <= options_->good_enough || !descend()) {
                result_.converged = true;
                break;
            }
            ++result_.iterations;
            result_.converged = result_.rms * result_.rms > (1 - options_->least_gain) * before * before ||
                                result_.rms <= options_->good_enough;
            if (options_->progress) {
                options_->progress(result_.iterations, result_.rms);
            }
            differentiate();
        }
        describe();
        return result_;
    }

private:
    bool answers(const Values& residuals) const {
        return residuals.size() == result_.residuals.size() && std::isfinite(rms_of(residuals));
    }

    /// Towards the side with more room first, and the other way if the model has no answer there.
    Values column(std::size_t j) const {
        const FitParameter& p = parameters_[j];
        const double here = result_.parameters[j];
        const double move = options_->difference * p.scale * (p.highest - here >= here - p.lowest ? 1 : -1);
        for (const double there : {here + move, here - move}) {
            Values moved = result_.parameters;
            moved[j] = std::clamp(there, p.lowest, p.highest);
            Values slopes = moved[j] == here ? Values{} : (*function_)(moved);
            if (answers(slopes)) {
                for (std::size_t i = 0; i < slopes.size(); ++i) {
                    slopes[i] = (slopes[i] - result_.residuals[i]) * p.scale / (moved[j] - here);
                }
                return slopes;
            }
        }
        Values none(result_.residuals.size());
        return none;
    }

    void differentiate() {
        columns_.assign(parameters_.size(), {});
        ParallelOptions threads;
        threads.jobs = options_->jobs;
        parallel_for(columns_.size(), [&](std::size_t j) { columns_[j] = column(j); }, threads);
    }

    // The damped step solves (JᵀJ + λ s₁² I) δ = -Jᵀr. Along a singular vector v with value s it is
    // -(v·Jᵀr) / (s² + λ s₁²), so a direction that the data do not see is not moved.
    Values damped_step(const std::vector<Values>& columns, const Values& residuals) const {
        Values gradient;
        for (const Values& slopes : columns) {
            gradient.push_back(dot_product(slopes, residuals));
        }
        const std::vector<FitDirection> directions = directions_of_columns(columns);
        Values step(columns.size());
        for (const FitDirection& direction : directions) {
            const double strongest = directions.front().strength;
            const double curvature =
                direction.strength * direction.strength + damping_ * strongest * strongest;
            const double length = curvature > 0 ? -dot_product(direction.weights, gradient) / curvature : 0;
            for (std::size_t j = 0; j < step.size(); ++j) {
                step[j] += length * direction.weights[j];
            }
        }
        return step;
    }

    /// Holds the parameter that would meet its bound first at that bound, and solves again for the others.
    Values bounded_trial() const {
        std::vector<Values> columns = columns_;
        Values residuals = result_.residuals;
        Values trial = result_.parameters;
        std::vector<bool> held(trial.size());
        for (;;) {
            const Values step = damped_step(columns, residuals);
            std::size_t first = trial.size();
            double least_share = 1;
            for (std::size_t j = 0; j < trial.size(); ++j) {
                const FitParameter& p = parameters_[j];
                const double move = step[j] * p.scale;
                if (held[j]) {
                    continue;
                }
                trial[j] = std::clamp(result_.parameters[j] + move, p.lowest, p.highest);
                const bool cut = trial[j] != result_.parameters[j] + move;
                if (cut && (trial[j] - result_.parameters[j]) / move < least_share) {
                    least_share = (trial[j] - result_.parameters[j]) / move;
                    first = j;
                }
            }
            if (first == trial.size()) {
                return trial;
            }
            held[first] = true;
            for (std::size_t i = 0; i < residuals.size(); ++i) {
                residuals[i] += columns[first][i] * least_share * step[first];
                columns[first][i] = 0;
            }
        }
    }

    /// False if no step, however short, lowers the error.
    bool descend() {
        constexpr int most_trials = 9;
        for (int attempt = 0; attempt < most_trials; ++attempt) {
            Values trial = bounded_trial();
            Values residuals = trial == result_.parameters ? Values{} : (*function_)(trial);
            if (answers(residuals) && rms_of(residuals) < result_.rms) {
                result_.rms = rms_of(residuals);
                result_.parameters = std::move(trial);
                result_.residuals = std::move(residuals);
                damping_ = std::max(damping_ / 10, 1e-12);
                return true;
            }
            damping_ = std::max(damping_ * 10, 1e-6);
        }
        return false;
    }

    void describe() {
        result_.directions = directions_of_columns(columns_);
        result_.jacobian.assign(result_.residuals.size(), Values(parameters_.size()));
        for (std::size_t j = 0; j < parameters_.size(); ++j) {
            const double value = result_.parameters[j];
            result_.at_bound.push_back(value <= parameters_[j].lowest    ? -1
                                       : value >= parameters_[j].highest ? 1
                                                                         : 0);
            for (std::size_t i = 0; i < result_.residuals.size(); ++i) {
                result_.jacobian[i][j] = columns_[j][i];
            }
        }
    }

    std::vector<FitParameter> parameters_;
    const ResidualFunction* function_;
    const FitOptions* options_;
    FitResult result_;
    std::vector<Values> columns_; ///< of the Jacobian, in scales
    double damping_ = 1e-4;       ///< λ
};

} // namespace

FitResult fit_least_squares(const std::vector<FitParameter>& parameters, const ResidualFunction& residuals,
                            const FitOptions& options) {
    return Fit(parameters, residuals, options).run();
}

std::vector<FitDirection> fit_directions(const std::vector<std::vector<double>>& rows, std::size_t columns) {
    std::vector<Values> transposed(columns);
    for (const Values& row : rows) {
        for (std::size_t j = 0; j < columns; ++j) {
            transposed[j].push_back(row.at(j));
        }
    }
    return directions_of_columns(transposed);
}

} // namespace driveloop
