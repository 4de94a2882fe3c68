#pragma once

#include "tools/tuning/tuning_bench.h"

#include <nlohmann/json_fwd.hpp>

namespace driveloop {

/// Why a target was given up.
struct MissedTarget {
    std::size_t target = 0;
    /// The other targets that it cannot be met together with; empty if it cannot be met even alone.
    Places contradicts;
    ProvingResult nearest; ///< when it alone is aimed at
    Places at_bounds;      ///< the parameters that then stand at a physical bound
    ParameterValues values;
    Places held; ///< given parameters that would have moved it
};

/// Parameters of which the targets see only a combination.
struct ConfusedParameters {
    Places parameters;
    Places separated_by; ///< runs to add to the sheet; none if no standard test would do
};

struct Tuning {
    std::vector<TunedParameter> parameters;
    /// The sheet's targets, and after them other tests that were tried.
    std::vector<SpecTarget> targets;
    ParameterValues values;
    std::vector<Places> fitted_to;      ///< for each parameter, the targets that freed it
    std::vector<ProvingResult> before;  ///< for each of the sheet's targets, by the first draft
    std::vector<ProvingResult> results; ///< and by the tuned vehicle
    std::vector<MissedTarget> missed;

    std::vector<double> uncertainty; ///< SI, of each fitted parameter, by the targets' tolerances
    std::vector<ConfusedParameters> confused;
    /// A row for each target, and a column for each parameter.
    std::vector<std::vector<Sensitivity>> sensitivities;

    [[nodiscard]] bool is_met(std::size_t target) const;
    [[nodiscard]] std::size_t count_missed() const;
    [[nodiscard]] ValueSource source_of(std::size_t parameter) const;
    [[nodiscard]] std::string names_of(const Places& targets_meant) const;
    [[nodiscard]] std::string labels_of(const Places& parameters_meant) const;
    /// Such as "to stall"; empty for a parameter that is not fitted.
    [[nodiscard]] std::vector<std::string> notes() const;
};

using TuningProgress = std::function<void(const std::string& doing)>;

/// Settles the unknowns stage by stage, and finds out why any target cannot be met.
Tuning settle_unknowns(TuningBench& bench, const TuningProgress& progress);

/// Adds what the targets cannot settle, and the table of sensitivities. Unless `whole_table`, that has only
/// what the rest needs.
void diagnose(TuningBench& bench, bool whole_table, Tuning& tuning);

/// Sentences for a person.
std::string explain(const Tuning& tuning, const MissedTarget& missed);
std::string explain(const Tuning& tuning, const ConfusedParameters& confused);
/// Such as "+1.2 %"; a dash with no result.
std::string residual_text(const SpecTarget& target, const ProvingResult& result);

std::string to_text(const Tuning& tuning);
/// In SI. What is not known is null.
nlohmann::ordered_json to_json(const Tuning& tuning, const ProvingVehicle& vehicle);
std::string to_html(const Tuning& tuning, const SpecSheet& sheet, const ProvingVehicle& vehicle,
                    const std::string& vehicle_file);

} // namespace driveloop
