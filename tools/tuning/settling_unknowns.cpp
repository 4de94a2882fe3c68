#include "tools/fit/least_squares.h"
#include "tools/tuning/tuning.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace driveloop {
namespace {

/// Tolerances that a parameter's moving by one spread costs. It only keeps what the targets hardly see from
/// wandering.
constexpr double reluctance = 0.02;
/// Tolerances for one spread, below which a target is taken not to see a parameter.
constexpr double least_effect = 0.05;
constexpr double clear_effect = 0.5;
/// The share of its tolerance that a target may use up for the others' sake.
constexpr double slack = 0.8;

bool holds(const Places& places, std::size_t place) {
    return std::ranges::count(places, place) > 0;
}

Places united(Places places, const Places& more) {
    std::ranges::copy_if(more, std::back_inserter(places),
                         [&](std::size_t place) { return !holds(places, place); });
    return places;
}

template <typename Test>
Places those_of(Places places, const Test& test) {
    std::erase_if(places, [&](std::size_t place) { return !test(place); });
    return places;
}

Places all_of(std::size_t count) {
    Places places(count);
    std::iota(places.begin(), places.end(), 0);
    return places;
}

/// Takes columns one by one, each time that which adds most to those before it, while any adds something. So
/// no more parameters are freed than the targets can settle.
Places independent_columns(const std::vector<std::vector<Sensitivity>>& table, const Places& parameters) {
    std::vector<std::vector<double>> columns(parameters.size());
    for (const std::vector<Sensitivity>& row : table) {
        for (std::size_t c = 0; c < columns.size(); ++c) {
            columns[c].push_back(row[c].tolerances);
        }
    }
    const auto along = [](const std::vector<double>& a, const std::vector<double>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    Places chosen;
    while (chosen.size() < parameters.size()) {
        const auto best =
            std::ranges::max_element(columns, {}, [&](const auto& column) { return along(column, column); });
        const std::vector<double> taken(best->begin(), best->end()); // the loop below changes the column
        if (std::sqrt(along(taken, taken)) < least_effect) {
            break;
        }
        chosen.push_back(parameters[static_cast<std::size_t>(best - columns.begin())]);
        for (std::vector<double>& column : columns) {
            const double share = along(column, taken) / along(taken, taken);
            std::ranges::transform(column, taken, column.begin(),
                                   [&](double own, double other) { return own - share * other; });
        }
    }
    return chosen;
}

class Tuner {
public:
    Tuner(TuningBench& bench, TuningProgress progress)
        : bench_(&bench), progress_(std::move(progress)), active_(all_of(bench.targets().size())),
          tuning_{.parameters = bench.parameters(), .targets = bench.targets()} {}

    Tuning run();

private:
    [[nodiscard]] const SpecTarget& target(std::size_t t) const { return bench_->targets()[t]; }
    [[nodiscard]] bool is_fitted(std::size_t p) const { return !tuning_.fitted_to[p].empty(); }
    [[nodiscard]] Places unfitted(const Places& targets, std::vector<std::string> TargetRole::* list) const;
    double miss(const ParameterValues& values, std::size_t t);
    std::optional<std::size_t> worst(const ParameterValues& values, const Places& targets);

    ParameterValues fit(ParameterValues values, const Places& parameters, const Places& targets,
                        bool within_slack);
    ParameterValues fit_finely(ParameterValues values, const Places& parameters, const Places& targets,
                               bool within_slack = false);
    void settle_stage(const Places& targets);
    void settle_stages();
    MissedTarget aim_alone(std::size_t t, Places& movers);
    std::optional<Places> conflict_after_freeing(std::size_t t, const Places& freed);
    bool rescue(std::size_t t);

    TuningBench* bench_;
    TuningProgress progress_;
    Places active_; ///< the targets that have not been given up
    Tuning tuning_;
};

Places Tuner::unfitted(const Places& targets, std::vector<std::string> TargetRole::* list) const {
    Places found;
    for (const std::size_t t : targets) {
        found = united(found, bench_->unknowns(role_of(target(t)).*list));
    }
    return those_of(found, [&](std::size_t p) { return !is_fitted(p); });
}

double Tuner::miss(const ParameterValues& values, std::size_t t) {
    return std::abs(miss_of(target(t), bench_->results(values, {t}).front()));
}

/// The target that is missed by most, if any is.
std::optional<std::size_t> Tuner::worst(const ParameterValues& values, const Places& targets) {
    bench_->results(values, targets); // on all cores
    const Places missed = those_of(targets, [&](std::size_t t) { return miss(values, t) > 1; });
    return missed.empty()
               ? std::nullopt
               : std::optional(std::ranges::max(missed, {}, [&](std::size_t t) { return miss(values, t); }));
}

/// With `within_slack`, an error costs little until it nears the tolerance, so that all are met if they can
/// be.
ParameterValues Tuner::fit(ParameterValues values, const Places& parameters, const Places& targets,
                           bool within_slack) {
    std::vector<FitParameter> free;
    for (const std::size_t p : parameters) {
        const TunedParameter& parameter = bench_->parameters()[p];
        free.push_back({values[p], parameter.lowest, parameter.highest, parameter.spread});
    }
    const auto with = [&](const std::vector<double>& tried) {
        ParameterValues all = values;
        for (std::size_t i = 0; i < tried.size(); ++i) {
            all[parameters[i]] = tried[i];
        }
        return all;
    };
    const auto residuals = [&](const std::vector<double>& tried) {
        std::vector<double> errors =
            bench_->residuals(with(tried), targets, parameters.size() == 1 ? bench_->jobs() : 1);
        for (double& error : errors) {
            error = within_slack ? 0.3 * error + 4 * (error - std::clamp(error, -slack, slack)) : error;
        }
        for (std::size_t i = 0; i < tried.size() && !errors.empty(); ++i) {
            errors.push_back(reluctance * (tried[i] - bench_->parameters()[parameters[i]].figure.value) /
                             free[i].scale);
        }
        return errors;
    };
    if (free.empty() || bench_->residuals(values, targets, bench_->jobs()).empty()) {
        return values;
    }
    const auto any = [&](bool TargetRole::* trait, bool state) {
        return std::ranges::any_of(targets,
                                   [&](std::size_t t) { return role_of(target(t)).*trait == state; });
    };
    const bool slow = any(&TargetRole::slow, true);
    return with(fit_least_squares(free, residuals,
                                  {.most_iterations = slow ? 5 : 12,
                                   .difference = slow                              ? 0.4
                                                 : any(&TargetRole::smooth, false) ? 0.15
                                                                                   : 0.03,
                                   .least_gain = slow ? 0.1 : 0.02,
                                   .good_enough = slow ? 0.1 : 0.002,
                                   .jobs = bench_->jobs()})
                    .parameters);
}

ParameterValues Tuner::fit_finely(ParameterValues values, const Places& parameters, const Places& targets,
                                  bool within_slack) {
    values = fit(values, parameters, targets, within_slack);
    return !parameters.empty() && bench_->correct(values, targets)
               ? fit(values, parameters, targets, within_slack)
               : values;
}

/// Frees what these targets can settle and no earlier one has, and fits it. A rating that is beaten settles
/// nothing.
void Tuner::settle_stage(const Places& targets) {
    const Places telling = those_of(targets, [&](std::size_t t) {
        return target(t).bound == TargetBound::exactly || miss(tuning_.values, t) > 0;
    });
    const Places open = unfitted(telling, &TargetRole::settles);
    // A search that already gives its target would only have its own noise fitted.
    const auto is_close = [&](std::size_t t) {
        return role_of(target(t)).slow && miss(tuning_.values, t) < 0.25;
    };
    if (open.empty() || std::ranges::all_of(telling, is_close)) {
        return;
    }
    const Places chosen = independent_columns(bench_->sensitivities(tuning_.values, telling, open), open);
    if (chosen.empty()) {
        return;
    }
    progress_(fmt::format("Fitting {} to {}", tuning_.labels_of(chosen), tuning_.names_of(telling)));
    const bool polished_later = role_of(target(targets.front())).smooth && holds(active_, targets.front());
    tuning_.values = polished_later ? fit(tuning_.values, chosen, telling, false)
                                    : fit_finely(tuning_.values, chosen, telling);
    for (const std::size_t p : chosen) {
        tuning_.fitted_to[p] = telling;
    }
}

/// The smooth stages come first. Each feels the later ones' parameters a little, so they end with a fit of
/// all together.
void Tuner::settle_stages() {
    tuning_.values = bench_->start();
    tuning_.fitted_to.assign(tuning_.values.size(), {});
    for (const bool smooth : {true, false}) {
        std::map<int, Places> stages;
        const Places group =
            those_of(active_, [&](std::size_t t) { return role_of(target(t)).smooth == smooth; });
        for (const std::size_t t : group) {
            stages[role_of(target(t)).stage].push_back(t);
        }
        for (const auto& stage : stages) {
            settle_stage(stage.second);
        }
        const Places fitted =
            those_of(all_of(tuning_.values.size()), [&](std::size_t p) { return is_fitted(p); });
        if (smooth && !fitted.empty()) {
            progress_("Refining these together");
            bench_->correct(tuning_.values, group);
            tuning_.values = fit_finely(tuning_.values, fitted, group);
        }
    }
}

/// Moves every unknown that bears on the target, heedless of the others. `movers` is given those unknowns.
MissedTarget Tuner::aim_alone(std::size_t t, Places& movers) {
    const Places every = all_of(tuning_.values.size());
    const std::vector<Sensitivity> effects = bench_->sensitivities(tuning_.values, {t}, every).front();
    const double strongest = std::abs(std::ranges::max(effects, {}, [](const Sensitivity& each) {
                                          return std::abs(each.tolerances);
                                      }).tolerances);
    const Places telling = those_of(every, [&](std::size_t p) {
        return std::abs(effects[p].tolerances) > std::max(clear_effect, 0.1 * strongest);
    });
    const TargetRole role = role_of(target(t));
    movers = united(united(bench_->unknowns(role.settles), bench_->unknowns(role.also)),
                    those_of(telling, [&](std::size_t p) { return !bench_->parameters()[p].given; }));
    MissedTarget alone{.target = t, .values = fit_finely(tuning_.values, movers, {t})};
    alone.nearest = bench_->results(alone.values, {t}).front();
    alone.held = those_of(telling, [&](std::size_t p) { return bench_->parameters()[p].given; });
    alone.at_bounds = those_of(movers, [&](std::size_t p) {
        const TunedParameter& parameter = bench_->parameters()[p];
        return alone.values[p] != parameter.figure.value &&
               std::min(alone.values[p] - parameter.lowest, parameter.highest - alone.values[p]) <
                   1e-3 * parameter.spread;
    });
    return alone;
}

/// Fits the target together with those that `freed` also moves. If all are then met, that is kept and nothing
/// is given; otherwise it gives the targets that pull against each other.
std::optional<Places> Tuner::conflict_after_freeing(std::size_t t, const Places& freed) {
    const Places watched = those_of(active_, [&](std::size_t other) {
        return other == t || target(other).bound == TargetBound::exactly || miss(tuning_.values, other) > 0;
    });
    const auto table = bench_->sensitivities(tuning_.values, watched, freed);
    Places linked{t};
    for (std::size_t row = 0; row < watched.size(); ++row) {
        if (std::ranges::any_of(table[row], [](const Sensitivity& each) {
                return std::abs(each.tolerances) > clear_effect / 2;
            })) {
            linked = united(linked, {watched[row]});
        }
    }
    const Places parameters =
        united(freed, those_of(all_of(tuning_.values.size()), [&](std::size_t p) {
                   return std::ranges::any_of(tuning_.fitted_to[p],
                                              [&](std::size_t other) { return holds(linked, other); });
               }));
    ParameterValues values = fit_finely(tuning_.values, parameters, linked, true);
    // Ratings that were beaten, and targets that seemed out of reach of the change, may have been spoilt by
    // it.
    const Places spoilt = those_of(active_, [&](std::size_t other) {
        return !holds(linked, other) && miss(tuning_.values, other) <= 1 && miss(values, other) > 1;
    });
    if (!spoilt.empty()) {
        linked = united(linked, spoilt);
        values = fit_finely(values, parameters, linked, true);
    }
    if (worst(values, linked)) {
        return those_of(linked, [&](std::size_t other) { return miss(values, other) > slack; });
    }
    for (const std::size_t p : parameters) {
        if (!is_fitted(p) && std::abs(values[p] - tuning_.values[p]) > 0) {
            tuning_.fitted_to[p] = {t};
        }
    }
    tuning_.values = values;
    return std::nullopt;
}

/// Tries to meet a missed target by freeing more. If that fails, it gives up this target or one that
/// contradicts it.
bool Tuner::rescue(std::size_t t) {
    progress_(fmt::format("Looking for another way to meet {}", target(t).name));
    Places movers;
    MissedTarget missed = aim_alone(t, movers);
    if (std::abs(miss_of(target(t), missed.nearest)) <= 1) {
        const Places moved = those_of(movers, [&](std::size_t p) {
            return std::abs(missed.values[p] - tuning_.values[p]) > 0.01 * bench_->parameters()[p].spread;
        });
        const TargetRole role = role_of(target(t));
        const Places own = those_of(moved, [&](std::size_t p) {
            return holds(bench_->unknowns(role.settles), p) || holds(bench_->unknowns(role.also), p);
        });
        std::optional<Places> conflict = conflict_after_freeing(t, own);
        if (conflict && own.size() < moved.size()) {
            conflict = conflict_after_freeing(t, moved);
        }
        if (!conflict) {
            return true;
        }
        // The earlier test is the more direct, so the later one gives way.
        const Places parties = united({t}, *conflict);
        const std::size_t loser = std::ranges::max(parties, {}, [&](std::size_t party) {
            return std::pair(role_of(target(party)).stage, miss(tuning_.values, party));
        });
        missed = loser == t ? missed : aim_alone(loser, movers);
        if (std::abs(miss_of(target(loser), missed.nearest)) <= 1) {
            missed.contradicts = those_of(parties, [&](std::size_t party) { return party != loser; });
        }
    }
    std::erase(active_, missed.target);
    tuning_.missed.push_back(std::move(missed));
    return false;
}

Tuning Tuner::run() {
    const Places sheet = active_;
    tuning_.before = bench_->results(bench_->start(), sheet);
    settle_stages();
    for (std::size_t tries = 0; tries < 3 * sheet.size(); ++tries) {
        const std::optional<std::size_t> missed = worst(tuning_.values, active_);
        if (!missed) {
            break;
        }
        if (!rescue(*missed)) {
            settle_stages();
        }
    }
    // A target that was given up still comes as near as its own unknowns can take it, if that spoils no
    // other.
    for (const MissedTarget& missed : tuning_.missed) {
        const std::pair kept(tuning_.values, tuning_.fitted_to);
        settle_stage({missed.target});
        if (worst(tuning_.values, active_)) {
            std::tie(tuning_.values, tuning_.fitted_to) = kept;
        }
    }
    tuning_.results = bench_->results(tuning_.values, sheet);
    std::erase_if(tuning_.missed, [&](const MissedTarget& missed) { return tuning_.is_met(missed.target); });
    return tuning_;
}

} // namespace

Tuning settle_unknowns(TuningBench& bench, const TuningProgress& progress) {
    return Tuner(bench, progress).run();
}

} // namespace driveloop
