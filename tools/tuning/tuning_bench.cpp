#include "tools/tuning/tuning_bench.h"

#include "config/reader/run_reader.h"
#include "rt_core/math/scalar.h"
#include "tools/parallel/parallel_for.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double trial_tolerance = 0.01;

double value_of(const SpecTarget& target, const ProvingResult& result) {
    return result.figure(target.figure.name).value;
}

/// Close to the miss within the tolerance, but logarithmic, which suits times and distances far from their
/// targets. With no result it is large, and falls as the run comes nearer to giving one.
double error_of(const SpecTarget& target, const ProvingResult& result) {
    constexpr double knee = 0.1;
    const double wanted = target.figure.value;
    const double ratio = value_of(target, result) / wanted;
    if (std::isnan(value_of(target, result))) {
        return (target.bound == TargetBound::at_least ? -1 : 1) * (5 + 10 * result.shortfall) *
               std::max(std::abs(wanted) / target.tolerance, 1.0);
    }
    if (wanted <= 0) {
        return (value_of(target, result) - wanted) / target.tolerance;
    }
    return (ratio > knee ? std::log(ratio) : std::log(knee) + ratio / knee - 1) * wanted / target.tolerance;
}

double one_sided(const SpecTarget& target, double error) {
    return target.bound == TargetBound::at_least  ? std::min(error, 0.0)
           : target.bound == TargetBound::at_most ? std::max(error, 0.0)
                                                  : error;
}

} // namespace

double miss_of(const SpecTarget& target, const ProvingResult& result) {
    const double value = value_of(target, result);
    return std::isnan(value) ? unlimited
                             : one_sided(target, (value - target.figure.value) / target.tolerance);
}

TuningBench::TuningBench(const SpecSheet& sheet, unsigned jobs)
    : sheet_(&sheet), jobs_(jobs), first_(first_draft(sheet)), parameters_(tuned_parameters(sheet, first_)),
      targets_(sheet.targets), corrections_(targets_.size()) {
    for (const SpecTarget& target : targets_) {
        if (target.payload) {
            static_cast<void>(
                build(start(), target, false)); // a load that it cannot carry is the sheet's error
        }
    }
}

std::optional<std::size_t> TuningBench::add_trial(const ProvingRun& trial, const ParameterValues& values) {
    SpecTarget target{.name = trial.id(), .run = trial};
    const std::optional<ProvingResult> result = run(values, target, true);
    if (!result || result->figures.empty() || !(result->figures.front().value > 0)) {
        return std::nullopt;
    }
    target.figure = result->figures.front();
    target.tolerance = trial_tolerance * target.figure.value;
    targets_.push_back(target);
    corrections_.push_back(0);
    return targets_.size() - 1;
}

ParameterValues TuningBench::start() const {
    ParameterValues values(parameters_.size());
    std::ranges::transform(parameters_, values.begin(),
                           [](const TunedParameter& each) { return each.figure.value; });
    return values;
}

Places TuningBench::unknowns(const std::vector<std::string>& names) const {
    Places places;
    for (const std::string& name : names) {
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            if (parameters_[p].figure.name == name && !parameters_[p].given) {
                places.push_back(p);
            }
        }
    }
    return places;
}

VehicleDraft TuningBench::draft(const ParameterValues& values, const std::vector<std::string>& notes) const {
    VehicleDraft draft = first_;
    for (const bool given : {false, true}) {
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            const std::string note = notes.empty() ? "" : notes[p];
            if (parameters_[p].given == given &&
                (values[p] != parameters_[p].figure.value || !note.empty())) {
                parameters_[p].apply(draft, values[p], {ValueSource::fitted, note});
            }
        }
        draft.unfix_all(); // a given parameter is moved only to find what it would do
    }
    return draft;
}

std::shared_ptr<const ProvingVehicle> TuningBench::build(const ParameterValues& values,
                                                         const SpecTarget& target, bool long_step) const {
    VehicleDraft loaded = draft(values);
    if (target.payload) {
        load_with(loaded, *target.payload, {.origin = target.origin});
    }
    std::vector<std::string> overrides = sheet_->ground;
    if (target.friction) {
        overrides.push_back(fmt::format("ground.friction={}", *target.friction));
    }
    if (long_step) {
        overrides.push_back(fmt::format("run.step={}", step_range.high));
    }
    return std::make_shared<const ProvingVehicle>("", loaded.tree(), overrides);
}

std::optional<ProvingResult> TuningBench::run(const ParameterValues& values, const SpecTarget& target,
                                              bool long_step) {
    constexpr std::size_t most_vehicles = 200;
    long_step = long_step && !role_of(target).cycles;
    const auto& [from, to, over, gear, pedal] = target.run.conditions;
    const std::pair vehicle_key{values, fmt::format("{} {} {}", long_step, target.payload.value_or(-1),
                                                    target.friction.value_or(-1))};
    const std::pair run_key{values, fmt::format("{} {} {} {} {} {}", vehicle_key.second, target.run.id(),
                                                from.value_or(0), to.value_or(0), over.value_or(0),
                                                pedal.value_or(0))};
    std::unique_lock lock(mutex_);
    if (const auto known = results_.find(run_key); known != results_.end()) {
        return known->second;
    }
    if (vehicles_.size() > most_vehicles) {
        vehicles_.clear();
    }
    std::shared_ptr<const ProvingVehicle> vehicle = vehicles_[vehicle_key];
    lock.unlock();
    try {
        vehicle = vehicle ? vehicle : build(values, target, long_step);
    } catch (const BadInput&) {
        return std::nullopt;
    }
    ProvingResult result = target.run.run(*vehicle, false);
    lock.lock();
    vehicles_[vehicle_key] = vehicle;
    return results_[run_key] = std::move(result);
}

std::vector<ProvingResult> TuningBench::results(const ParameterValues& values, const Places& targets) {
    std::vector<ProvingResult> found(targets.size());
    parallel_for(
        targets.size(),
        [&](std::size_t i) {
            const SpecTarget& target = targets_[targets[i]];
            found[i] =
                run(values, target, false).value_or(ProvingResult{.figures = target.run.test->figures});
        },
        {.jobs = jobs_});
    return found;
}

std::vector<double> TuningBench::residuals(const ParameterValues& values, const Places& targets,
                                           unsigned jobs) {
    std::vector<double> found(targets.size());
    parallel_for(targets.size(),
                 [&](std::size_t i) {
                     const SpecTarget& target = targets_[targets[i]];
                     const std::optional<ProvingResult> result = run(values, target, true);
                     found[i] = result
                                    ? one_sided(target, error_of(target, *result) + corrections_[targets[i]])
                                    : std::nan("");
                 },
                 {.jobs = jobs});
    return std::ranges::any_of(found, [](double error) { return std::isnan(error); }) ? std::vector<double>()
                                                                                      : found;
}

bool TuningBench::correct(const ParameterValues& values, const Places& targets) {
    const std::vector<ProvingResult> fine = results(values, targets);
    bool changed = false;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const SpecTarget& target = targets_[targets[i]];
        const std::optional<ProvingResult> coarse = run(values, target, true);
        if (coarse && std::isfinite(value_of(target, *coarse) + value_of(target, fine[i]))) {
            const double correction = error_of(target, fine[i]) - error_of(target, *coarse);
            const double matters = role_of(target).smooth ? 0.005 : 0.05;
            changed = std::abs(correction - std::exchange(corrections_[targets[i]], correction)) > matters ||
                      changed;
        }
    }
    return changed;
}

Sensitivity TuningBench::sensitivity(const ParameterValues& values, const SpecTarget& target,
                                     std::size_t parameter) {
    const TunedParameter& moved = parameters_[parameter];
    const TargetRole role = role_of(target);
    if (role.slow && std::ranges::count(role.settles, moved.figure.name) +
                             std::ranges::count(role.also, moved.figure.name) ==
                         0) {
        return {};
    }
    const std::optional<ProvingResult> before = run(values, target, true);
    const double size = role.smooth ? 0.1 : role.slow ? 0.6 : 0.3;
    const double inward = values[parameter] + size * moved.spread <= moved.highest ? size : -size;
    for (const double step : {inward, -inward}) {
        ParameterValues other = values;
        other[parameter] += step * moved.spread;
        if (const std::optional<ProvingResult> after = run(other, target, true); before && after) {
            return {(error_of(target, *after) - error_of(target, *before)) / step,
                    (value_of(target, *after) - value_of(target, *before)) /
                        (std::abs(value_of(target, *before)) * step)};
        }
    }
    return {};
}

std::vector<std::vector<Sensitivity>>
TuningBench::sensitivities(const ParameterValues& values, const Places& targets, const Places& parameters) {
    static_cast<void>(residuals(values, targets, jobs_)); // so that no two threads make the same run
    std::vector table(targets.size(), std::vector<Sensitivity>(parameters.size()));
    parallel_for(targets.size() * parameters.size(),
                 [&](std::size_t cell) {
                     const std::size_t row = cell % targets.size();
                     const std::size_t column = cell / targets.size();
                     table[row][column] = sensitivity(values, targets_[targets[row]], parameters[column]);
                 },
                 {.jobs = jobs_, .progress = "runs"});
    return table;
}

} // namespace driveloop
