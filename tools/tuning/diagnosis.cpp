#include "rt_core/math/scalar.h"
#include "tools/fit/least_squares.h"
#include "tools/proving/catalogue.h"
#include "tools/tuning/tuning.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace driveloop {
namespace {

/// Tolerances for one spread. A combination of parameters that moves the targets by less is not settled.
constexpr double settling_strength = 0.5;

using Rows = std::vector<std::vector<double>>;

void fill(TuningBench& bench, const Places& targets, const Places& parameters, Tuning& tuning) {
    tuning.targets = bench.targets();
    tuning.sensitivities.resize(tuning.targets.size(), std::vector<Sensitivity>(tuning.parameters.size()));
    const auto table = bench.sensitivities(tuning.values, targets, parameters);
    for (std::size_t row = 0; row < targets.size(); ++row) {
        for (std::size_t column = 0; column < parameters.size(); ++column) {
            tuning.sensitivities[targets[row]][parameters[column]] = table[row][column];
        }
    }
}

Rows jacobian(const Tuning& tuning, const Places& targets, const Places& parameters) {
    Rows rows;
    for (const std::size_t t : targets) {
        std::vector<double>& row = rows.emplace_back();
        for (const std::size_t p : parameters) {
            row.push_back(tuning.sensitivities[t][p].tolerances);
        }
    }
    return rows;
}

/// The projection onto the combinations that the rows hardly see: the sum of v vᵀ over their weak singular
/// vectors.
Rows unseen_part(const Rows& rows, std::size_t size) {
    Rows projection(size, std::vector<double>(size));
    for (const FitDirection& direction : fit_directions(rows, size)) {
        for (std::size_t i = 0; i < size && direction.strength < settling_strength; ++i) {
            for (std::size_t j = 0; j < size; ++j) {
                projection[i][j] += direction.weights[i] * direction.weights[j];
            }
        }
    }
    return projection;
}

/// Two parameters are confused if one can make up for the other unseen, and a group is all that are so
/// linked.
std::vector<Places> confused_groups(const Rows& unseen, const Places& parameters) {
    std::vector<std::size_t> group(parameters.size());
    std::iota(group.begin(), group.end(), 0);
    for (std::size_t i = 0; i < group.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (std::min(unseen[i][i], unseen[j][j]) > 0.02 &&
                square(unseen[i][j]) > 0.02 * unseen[i][i] * unseen[j][j]) {
                std::ranges::replace(group, std::size_t{group[i]}, std::size_t{group[j]});
            }
        }
    }
    std::map<std::size_t, Places> members;
    for (std::size_t i = 0; i < group.size(); ++i) {
        members[group[i]].push_back(parameters[i]);
    }
    std::vector<Places> groups;
    for (const auto& each : members) {
        if (each.second.size() > 1) {
            groups.push_back(each.second);
        }
    }
    return groups;
}

/// Adds trials one by one, each time that which sees most of what is still unseen of the group.
Places separating_trials(const Tuning& tuning, Places targets, const Places& trials, const Places& parameters,
                         const Places& group) {
    Places chosen;
    for (std::size_t round = 0; round + 1 < group.size(); ++round) {
        const Rows unseen = unseen_part(jacobian(tuning, targets, parameters), parameters.size());
        const auto gain = [&](std::size_t trial) {
            const std::vector<double> row = jacobian(tuning, {trial}, parameters).front();
            double squares = 0;
            for (std::size_t i = 0; i < parameters.size(); ++i) {
                const double seen = std::inner_product(row.begin(), row.end(), unseen[i].begin(), 0.0);
                squares += std::ranges::count(group, parameters[i]) > 0 ? square(seen) : 0;
            }
            return std::ranges::count(chosen, trial) > 0 ? 0 : std::sqrt(squares);
        };
        const auto best = std::ranges::max_element(trials, {}, gain);
        if (best == trials.end() || gain(*best) < settling_strength) {
            break;
        }
        chosen.push_back(*best);
        targets.push_back(*best);
    }
    return chosen;
}

/// With the spreads as what was believed before, the covariance is the sum of v vᵀ / (1 + strength²).
void find_uncertainty(const Rows& rows, const Places& parameters, Tuning& tuning) {
    const std::vector<FitDirection> directions = fit_directions(rows, parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        double variance = 0;
        for (const FitDirection& direction : directions) {
            variance += square(direction.weights[i]) / (1 + square(direction.strength));
        }
        tuning.uncertainty[parameters[i]] = tuning.parameters[parameters[i]].spread * std::sqrt(variance);
    }
}

/// The fitted parameters, and the unknowns that the targets could as well have settled.
Places parameters_in_play(const TuningBench& bench, const Tuning& tuning, const Places& targets) {
    std::set<std::size_t> found;
    for (const std::size_t t : targets) {
        const Places own = bench.unknowns(role_of(tuning.targets[t]).settles);
        found.insert(own.begin(), own.end());
        if (tuning.targets[t].run.test->name == "acceleration") {
            const Places torque = bench.unknowns({"engine_torque"});
            found.insert(torque.begin(), torque.end());
        }
    }
    for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
        if (!tuning.fitted_to[p].empty()) {
            found.insert(p);
        }
    }
    return {found.begin(), found.end()};
}

/// The unknowns that a trial would bring with it, beyond those in play.
Places brought_by(const TuningBench& bench, const SpecTarget& trial, const Places& in_play) {
    Places own = bench.unknowns(role_of(trial).settles);
    std::erase_if(own, [&](std::size_t p) { return std::ranges::count(in_play, p) > 0; });
    return own;
}

/// A test tells parameters apart if it is there to find one of them, or if it brings no unknown of its own
/// that would take up its result.
bool can_separate(const TuningBench& bench, const SpecTarget& trial, const Places& in_play,
                  const std::vector<Places>& groups) {
    const Places own = bench.unknowns(role_of(trial).settles);
    const bool finds_one = std::ranges::any_of(
        groups, [&](const Places& group) { return std::ranges::find_first_of(group, own) != group.end(); });
    const bool steady = role_of(trial).smooth || trial.run.conditions.pedal.has_value();
    return !groups.empty() && steady &&
           ((finds_one && !trial.run.conditions.gear) || brought_by(bench, trial, in_play).empty());
}

/// The quick standard runs that the sheet lacks. Of the gears, the first and the top one stand for all.
Places add_trials(TuningBench& bench, const Tuning& tuning,
                  const std::function<bool(const SpecTarget&)>& wanted) {
    const ProvingVehicle vehicle("", bench.draft(tuning.values).tree());
    Places trials;
    for (const ProvingRun& run : standard_runs({vehicle})) {
        const SpecTarget trial{.run = run};
        const bool middle_gear = run.test->name == "gear_speed" && run.conditions.gear != 1 &&
                                 run.conditions.gear != vehicle.gears();
        const bool in_sheet = std::ranges::any_of(
            tuning.targets, [&](const SpecTarget& each) { return each.run.title() == run.title(); });
        if (!middle_gear && !in_sheet && !role_of(trial).slow && run.test->name != "ride_height" &&
            run.obstacle(vehicle).empty() && wanted(trial)) {
            if (const auto place = bench.add_trial(run, tuning.values)) {
                trials.push_back(*place);
            }
        }
    }
    return trials;
}

} // namespace

void diagnose(TuningBench& bench, bool whole_table, Tuning& tuning) {
    Places telling;
    for (std::size_t t = 0; t < tuning.results.size(); ++t) {
        const SpecTarget& target = tuning.targets[t];
        const bool fitted = std::ranges::any_of(
            tuning.fitted_to, [&](const Places& to) { return std::ranges::count(to, t) > 0; });
        if (fitted || (tuning.is_met(t) && target.bound == TargetBound::exactly)) {
            telling.push_back(t);
        }
    }
    const Places in_play = parameters_in_play(bench, tuning, telling);
    fill(bench, telling, in_play, tuning);
    tuning.uncertainty.assign(tuning.parameters.size(), std::nan(""));
    Places seen = in_play;
    std::erase_if(seen, [&](std::size_t p) {
        return std::ranges::none_of(telling, [&](std::size_t t) {
            return std::abs(tuning.sensitivities[t][p].tolerances) > settling_strength / 2;
        });
    });
    std::vector<Places> groups;
    if (!seen.empty()) {
        find_uncertainty(jacobian(tuning, telling, seen), seen, tuning);
        groups = confused_groups(unseen_part(jacobian(tuning, telling, seen), seen.size()), seen);
    }

    const auto separates = [&](const SpecTarget& trial) {
        return can_separate(bench, trial, in_play, groups);
    };
    Places trials =
        add_trials(bench, tuning, [&](const SpecTarget& trial) { return whole_table || separates(trial); });
    fill(bench, trials, seen, tuning);
    std::erase_if(trials, [&](std::size_t trial) { return !separates(tuning.targets[trial]); });
    for (const Places& group : groups) {
        tuning.confused.push_back({group, separating_trials(tuning, telling, trials, seen, group)});
    }
    if (whole_table) {
        Places targets(tuning.targets.size());
        Places parameters(tuning.parameters.size());
        std::iota(targets.begin(), targets.end(), 0);
        std::iota(parameters.begin(), parameters.end(), 0);
        fill(bench, targets, parameters, tuning);
    }
}

} // namespace driveloop
