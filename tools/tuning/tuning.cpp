#include "tools/tuning/tuning.h"

#include "io/text/strings.h"
#include "tools/proving/proof.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

/// "a", "a and b", "a, b and c".
std::string listed(std::vector<std::string> words) {
    if (words.size() < 2) {
        return joined(words);
    }
    const std::string last = words.back();
    words.pop_back();
    return joined(words) + " and " + last;
}

std::vector<std::string> each_of(const Places& places, const std::function<std::string(std::size_t)>& word) {
    std::vector<std::string> words(places.size());
    std::ranges::transform(places, words.begin(), word);
    return words;
}

std::string unit_of(const ProvingFigure& figure) {
    return figure.quantity == Quantity::number ? "1" : std::string(si_unit(figure.quantity));
}

Json target_json(const Tuning& tuning, std::size_t t) {
    const SpecTarget& target = tuning.targets[t];
    const ProvingResult& result = tuning.results[t];
    const double value = result.figure(target.figure.name).value;
    Json json{
        {"test", target.run.test->name},
        {"conditions", to_json(target.run.conditions)},
        {"figure", target.figure.name},
        {"unit", unit_of(target.figure)},
        {"wanted", target.figure.value},
        {"meet", std::array{"exactly", "at_least", "at_most"}.at(static_cast<std::size_t>(target.bound))},
        {"tolerance", target.tolerance},
        {"before", tuning.before[t].figure(target.figure.name).value},
        {"value", value},
        {"residual", value - target.figure.value},
        {"met", tuning.is_met(t)},
        {"limited_by", result.limit == LimitCause::none ? Json() : Json(to_string(result.limit))}};
    if (const auto missed = std::ranges::find(tuning.missed, t, &MissedTarget::target);
        missed != tuning.missed.end()) {
        json["nearest"] = missed->nearest.figure(target.figure.name).value;
        json["contradicts"] =
            each_of(missed->contradicts, [&](std::size_t other) { return tuning.targets[other].name; });
        json["reason"] = explain(tuning, *missed);
    }
    return json;
}

Json sensitivities_json(const Tuning& tuning) {
    Json json = Json::object();
    for (std::size_t t = 0; t < tuning.sensitivities.size(); ++t) {
        for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
            if (const double share = tuning.sensitivities[t][p].share; std::isfinite(share)) {
                json[tuning.targets[t].name][tuning.parameters[p].figure.name] = share;
            }
        }
    }
    return json;
}

} // namespace

bool Tuning::is_met(std::size_t target) const {
    return std::abs(miss_of(targets[target], results[target])) <= 1;
}

std::size_t Tuning::count_missed() const {
    std::size_t count = 0;
    for (std::size_t t = 0; t < results.size(); ++t) {
        count += is_met(t) ? 0U : 1U;
    }
    return count;
}

ValueSource Tuning::source_of(std::size_t parameter) const {
    return parameters[parameter].given    ? ValueSource::given
           : fitted_to[parameter].empty() ? ValueSource::assumed
                                          : ValueSource::fitted;
}

std::string Tuning::names_of(const Places& targets_meant) const {
    constexpr std::size_t most = 4;
    std::vector<std::string> names = each_of(targets_meant, [&](std::size_t t) { return targets[t].name; });
    if (names.size() > most) {
        names.resize(most);
        names.back() = fmt::format("{} more", targets_meant.size() - most + 1);
    }
    return listed(names);
}

std::string Tuning::labels_of(const Places& parameters_meant) const {
    return listed(each_of(parameters_meant, [&](std::size_t p) { return parameters[p].figure.label; }));
}

std::vector<std::string> Tuning::notes() const {
    std::vector<std::string> found(fitted_to.size());
    std::ranges::transform(fitted_to, found.begin(),
                           [&](const Places& to) { return to.empty() ? "" : "to " + names_of(to); });
    return found;
}

std::string explain(const Tuning& tuning, const MissedTarget& missed) {
    const SpecTarget& target = tuning.targets[missed.target];
    const std::string tuned = tuning.results[missed.target].figure(target.figure.name).shown();
    if (!missed.contradicts.empty()) {
        return fmt::format(
            "{} contradicts {}. Alone it can be met, but no vehicle within the physical bounds was found "
            "that "
            "meets them together. With the rest met, it is {} where {} is wanted. Check these results, and "
            "the "
            "load and ground that they were taken with.",
            target.name,
            listed(each_of(missed.contradicts, [&](std::size_t t) { return tuning.targets[t].name; })), tuned,
            target.wanted());
    }
    const ProvingFigure& nearest = missed.nearest.figure(target.figure.name);
    std::string text = fmt::format(
        "{} cannot be reached: {} is wanted, and {}.", target.name, target.wanted(),
        std::isnan(nearest.value) ? "the test gives no result" : "the nearest is " + nearest.shown());
    text += missed.nearest.limit == LimitCause::none
                ? ""
                : " The limit is " + to_string(missed.nearest.limit) + ".";
    text += missed.nearest.reason.empty() ? "" : " " + missed.nearest.reason;
    if (!missed.at_bounds.empty()) {
        text += " That is with these at their physical bounds: " +
                joined(each_of(missed.at_bounds,
                               [&](std::size_t p) {
                                   return tuning.parameters[p].figure.label + " " +
                                          tuning.parameters[p].figure.shown(missed.values[p]);
                               })) +
                ".";
    }
    text += missed.held.empty() ? "" : " The sheet fixes the " + tuning.labels_of(missed.held) + ".";
    return nearest.shown() == tuned
               ? text
               : text + " The vehicle as written gives " + (tuned == "–" ? "no result" : tuned) + ".";
}

std::string explain(const Tuning& tuning, const ConfusedParameters& confused) {
    const std::string text = "The " + tuning.labels_of(confused.parameters) + " cannot be told apart.";
    if (confused.separated_by.empty()) {
        return text +
               " No standard test separates them well, so give in the sheet those that you can look up.";
    }
    return text + " To separate them, add " +
           listed(each_of(confused.separated_by,
                          [&](std::size_t t) {
                              std::string title = tuning.targets[t].title();
                              title.front() = static_cast<char>(std::tolower(title.front()));
                              return title;
                          })) +
           ", measured to 1 %.";
}

std::string residual_text(const SpecTarget& target, const ProvingResult& result) {
    const double difference = result.figure(target.figure.name).value - target.figure.value;
    const double percent = 100 * difference / std::abs(target.figure.value);
    return std::isfinite(percent) ? fmt::format("{:+.1f} %", std::abs(percent) < 0.05 ? 0 : percent)
                                  : target.figure.shown(difference);
}

std::string to_text(const Tuning& tuning) {
    std::string text = tuning.results.empty() ? "The sheet has no targets, so nothing was fitted.\n"
                                              : fmt::format("{:<28}{:>20}{:>14}{:>10}\n", "Target", "wanted",
                                                            "tuned", "residual");
    for (std::size_t t = 0; t < tuning.results.size(); ++t) {
        const SpecTarget& target = tuning.targets[t];
        text += fmt::format("  {:<26}{:>20}{:>14}{:>10}  {}\n", target.name, target.wanted(),
                            tuning.results[t].figure(target.figure.name).shown(),
                            residual_text(target, tuning.results[t]), tuning.is_met(t) ? "met" : "MISSED");
    }
    std::string fitted;
    for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
        if (const ProvingFigure& figure = tuning.parameters[p].figure;
            tuning.source_of(p) == ValueSource::fitted) {
            fitted += fmt::format("  {:<38}{:>14}, from {}\n", figure.label, figure.shown(tuning.values[p]),
                                  figure.shown());
        }
    }
    text += fitted.empty() ? "" : "Fitted\n" + fitted;
    for (const ConfusedParameters& confused : tuning.confused) {
        text += explain(tuning, confused) + '\n';
    }
    for (const MissedTarget& missed : tuning.missed) {
        text += explain(tuning, missed) + '\n';
    }
    return text;
}

Json to_json(const Tuning& tuning, const ProvingVehicle& vehicle) {
    Json json{{"kind", "tune"},
              {"version", 1},
              {"vehicle", vehicle.name()},
              {"met", tuning.count_missed() == 0},
              {"targets", Json::object()},
              {"parameters", Json::object()},
              {"not_told_apart", Json::array()}};
    for (std::size_t t = 0; t < tuning.results.size(); ++t) {
        json["targets"][tuning.targets[t].name] = target_json(tuning, t);
    }
    for (std::size_t p = 0; p < tuning.parameters.size(); ++p) {
        const TunedParameter& parameter = tuning.parameters[p];
        json["parameters"][parameter.figure.name] = {{"source", to_string(tuning.source_of(p))},
                                                     {"unit", unit_of(parameter.figure)},
                                                     {"start", parameter.figure.value},
                                                     {"value", tuning.values[p]},
                                                     {"uncertainty", tuning.uncertainty[p]},
                                                     {"lowest", parameter.lowest},
                                                     {"highest", parameter.highest},
                                                     {"spread", parameter.spread}};
    }
    for (const ConfusedParameters& confused : tuning.confused) {
        Json tests = Json::array();
        for (const std::size_t t : confused.separated_by) {
            tests.push_back({{"test", tuning.targets[t].run.test->name},
                             {"conditions", to_json(tuning.targets[t].run.conditions)}});
        }
        json["not_told_apart"].push_back(
            {{"parameters",
              each_of(confused.parameters, [&](std::size_t p) { return tuning.parameters[p].figure.name; })},
             {"separated_by", tests},
             {"text", explain(tuning, confused)}});
    }
    json["sensitivities"] = sensitivities_json(tuning);
    return json;
}

} // namespace driveloop
