#pragma once

#include "tools/tuning/parameters.h"

#include <mutex>

namespace driveloop {

/// One for each parameter, in SI.
using ParameterValues = std::vector<double>;
/// Places in the list of parameters, or in that of targets.
using Places = std::vector<std::size_t>;

/// How one result answers one parameter.
struct Sensitivity {
    double tolerances = 0; ///< that the result moves by, for one spread of the parameter
    double share =
        std::numeric_limits<double>::quiet_NaN(); ///< of itself, likewise; not a number if not tried
};

/// Tries versions of the draft against targets, and remembers every run.
///
/// A fit runs with the longest step that the model allows, which is five times as fast. What that changes in
/// each result is measured by correct(), and taken off from then on.
class TuningBench {
public:
    /// The sheet must outlive it. Throws BadInput.
    TuningBench(const SpecSheet& sheet, unsigned jobs);

    [[nodiscard]] const std::vector<TunedParameter>& parameters() const noexcept { return parameters_; }
    [[nodiscard]] const std::vector<SpecTarget>& targets() const noexcept { return targets_; }
    /// Adds a run that the sheet lacks, wanted at what it gives now. Nothing is added if it gives no result.
    std::optional<std::size_t> add_trial(const ProvingRun& trial, const ParameterValues& values);

    [[nodiscard]] ParameterValues start() const;
    /// The parameters of these names that the vehicle has and the sheet does not give.
    [[nodiscard]] Places unknowns(const std::vector<std::string>& names) const;
    /// `notes` has one for each parameter, or none. A parameter with a note is marked as fitted even if it
    /// has not moved.
    [[nodiscard]] VehicleDraft draft(const ParameterValues& values,
                                     const std::vector<std::string>& notes = {}) const;

    /// At the usual step.
    std::vector<ProvingResult> results(const ParameterValues& values, const Places& targets);
    /// Each target's error in tolerances, for a fit. Empty if the values make no vehicle.
    std::vector<double> residuals(const ParameterValues& values, const Places& targets, unsigned jobs = 1);
    /// Measures the long step's error anew. Says whether that changed by enough to matter.
    bool correct(const ParameterValues& values, const Places& targets);
    /// A row for each target, and a column for each of `parameters`.
    std::vector<std::vector<Sensitivity>> sensitivities(const ParameterValues& values, const Places& targets,
                                                        const Places& parameters);
    [[nodiscard]] unsigned jobs() const noexcept { return jobs_; }

private:
    /// Nothing if the values make no vehicle.
    std::optional<ProvingResult> run(const ParameterValues& values, const SpecTarget& target, bool long_step);
    [[nodiscard]] std::shared_ptr<const ProvingVehicle> build(const ParameterValues& values,
                                                              const SpecTarget& target, bool long_step) const;
    Sensitivity sensitivity(const ParameterValues& values, const SpecTarget& target, std::size_t parameter);

    const SpecSheet* sheet_;
    unsigned jobs_;
    VehicleDraft first_;
    std::vector<TunedParameter> parameters_;
    std::vector<SpecTarget> targets_;
    std::vector<double> corrections_; ///< tolerances, for each target
    std::mutex mutex_;
    std::map<std::pair<ParameterValues, std::string>, std::shared_ptr<const ProvingVehicle>> vehicles_;
    std::map<std::pair<ParameterValues, std::string>, ProvingResult> results_;
};

/// The result's figure less the target's, in tolerances. It is 0 for a rating that is beaten, and infinite
/// with no result.
double miss_of(const SpecTarget& target, const ProvingResult& result);

} // namespace driveloop
