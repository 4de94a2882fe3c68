#include "config/reader/scenario/scenario_reader.h"

#include "config/reader/lesson/lesson_reader.h"
#include "config/reader/scenario/step_reader.h"
#include "io/text/strings.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

#include <map>

namespace driveloop {
namespace {

template <typename Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Item::name);
    return names;
}

/// The index of whichever of the keys the section has; nothing after a problem.
std::optional<std::size_t> one_key_of(const Section& section, const std::string& table,
                                      const std::vector<std::string>& keys) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (section.has(keys[i]) && found) {
            section.refuse(keys[i], table + " has both " + keys[*found] + " and " + keys[i],
                           "Give each a table of its own.");
        } else if (section.has(keys[i])) {
            found = i;
        }
    }
    if (!found) {
        section.refuse(keys.front(), table + " has no expression", "Add one of: " + joined(keys) + ".");
    }
    return found;
}

std::size_t find_step(const Section& section, const char* key, const std::string& name,
                      const std::vector<std::string>& steps) {
    const auto found = std::ranges::find(steps, name);
    if (found == steps.end()) {
        const auto guess = nearest_name(name, steps);
        section.refuse(key, "there is no step " + in_quotes(name),
                       guess ? "Did you mean " + *guess + "?" : "Name one of the [step.NAME] tables.");
    }
    return static_cast<std::size_t>(found - steps.begin());
}

StepWindow read_window(const Section& section, const ScenarioSettings& scenario) {
    const std::vector<std::string> steps = names_of(scenario.steps);
    StepWindow window;
    for (const std::string& name : section.texts("during")) {
        window.push_back(find_step(section, "during", name, steps));
    }
    if (section.has("from")) {
        for (std::size_t i = find_step(section, "from", section.text("from"), steps); i < steps.size(); ++i) {
            window.push_back(i);
        }
    }
    std::ranges::sort(window);
    return window;
}

void read_shown_unit(const Section& section, const std::optional<ValueType>& type, MeasureSettings& measure) {
    measure.unit = type.value_or(ValueType{}).unit();
    measure.shown_unit = section.text_or("unit", measure.unit);
    if (!type || !section.has("unit")) {
        return;
    }
    for (const UnitReading& reading : unit_readings(measure.shown_unit)) {
        if (type->agrees_with({reading.dimension})) {
            measure.shown_scale = reading.unit.over / reading.unit.times;
            measure.shown_offset = -reading.unit.zero;
            return;
        }
    }
    section.refuse(
        "unit",
        fmt::format("a value in {} cannot be shown in {}", measure.unit, in_quotes(measure.shown_unit)),
        "Give a unit of the same kind, or leave it out.");
}

void read_measure(const Section& tables, const std::string& name, Formulas& formulas,
                  ScenarioSettings& scenario) {
    const std::vector<std::string> keys{"at_end", "greatest", "least", "mean", "integral"};
    const Section section = tables.section(name);
    MeasureSettings measure{.name = name, .window = read_window(section, scenario)};
    std::optional<ValueType> type;
    const auto kind = one_key_of(section, "measure." + name, keys);
    if (const auto value = kind ? formulas.any(section, keys[*kind]) : std::nullopt) {
        measure.kind = static_cast<MeasureSettings::Kind>(kind.value_or(0));
        measure.expression = value->expression;
        type = value->type;
        // Of a condition, the mean is the share of the time in which it holds, and the integral is that time.
        type->condition = type->condition && measure.kind < MeasureSettings::Kind::mean;
        type->dimension[2] += measure.kind == MeasureSettings::Kind::integral ? 1 : 0;
    }
    read_shown_unit(section, type, measure);
    measure.variable = formulas.declare(tables, name, type);
    scenario.measures.push_back(std::move(measure));
}

void read_check(const Section& section, const std::string& name, const Formulas& formulas,
                ScenarioSettings& scenario) {
    const std::vector<std::string> keys{"always", "never", "eventually", "at_end"};
    CheckSettings check{.name = name, .window = read_window(section, scenario)};
    if (const auto kind = one_key_of(section, "check." + name, keys)) {
        check.kind = static_cast<CheckSettings::Kind>(*kind);
        check.text = section.text(keys[*kind]);
        for (const TypedExpression& each : formulas.each(section, keys[*kind])) {
            check.cases.push_back({each.expression, each.subject});
        }
    }
    if (check.kind != CheckSettings::Kind::at_end) {
        check.longer_than = section.value_or("longer_than", 0, Quantity::time, not_negative);
    }
    if (check.kind == CheckSettings::Kind::eventually) {
        check.within = section.value_or("within", unlimited, Quantity::time, not_negative);
    }
    scenario.checks.push_back(std::move(check));
}

void read_parameters(const Section& table, Formulas& formulas, std::vector<double>& variables) {
    for (const std::string& name : table.keys()) {
        const auto value = formulas.any(table, name);
        const std::size_t index =
            formulas.declare(table, name, value ? std::optional(value->type) : std::nullopt);
        variables.resize(formulas.variable_count(), not_known);
        if (!value) {
            continue;
        }
        const std::vector<double> no_signals(formulas.signals()->size(), not_known);
        variables[index] = value->expression({no_signals, variables});
        if (!std::isfinite(variables[index])) {
            table.refuse(name, "the parameter " + name + " has no finite value before the run",
                         "Write a constant. To keep a signal's value, capture it in a step.");
        }
    }
}

/// Whatever has no trigger of its own waits for the step before it.
void refuse_endless_waits(const Section& root, const ScenarioSettings& scenario) {
    const Section steps = root.section("step");
    for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
        const std::string why = why_never_done(scenario.steps[i]);
        const bool last = i + 1 == scenario.steps.size();
        if (why.empty() || (last ? scenario.end.is_given() || root.section("run").has("duration")
                                 : scenario.steps[i + 1].trigger.is_given())) {
            continue;
        }
        const std::string& name = scenario.steps[i].name;
        const std::string next = last ? "[end]" : "[step." + scenario.steps[i + 1].name + "]";
        steps.refuse(name,
                     fmt::format("the scenario can never end: step {} is never done, since {}", name, why),
                     fmt::format("Give {} one of at, after, after_distance or when{}.", next,
                                 last ? ", or give the run a duration" : ""));
    }
}

void read_steps(const Section& steps, const NamedPaths& paths, Formulas& formulas,
                ScenarioSettings& scenario) {
    for (const std::string& name : steps.keys()) {
        read_step(steps.section(name), name, paths, formulas, scenario);
    }
}

/// To another vehicle's steps, its own signals have their bare names, and the driven vehicle's begin with
/// "ego.".
std::vector<ScenarioSettings> read_others_steps(const Section& root, const WorldSettings& world,
                                                const Model* model, const NamedPaths& paths) {
    SignalTable view = model != nullptr && !world.others.empty() ? model->table : SignalTable();
    std::map<std::string, std::vector<SignalId>> owned;
    for (SignalId id = 0; id < view.size(); ++id) {
        const std::vector<std::string> parts = split(view[id].name, '.');
        if (parts[0] == "other") {
            owned[parts[1]].push_back(id);
        } else if (parts[0] != "animation" && parts[0] != "object" && parts[0] != "fault") {
            view.rename(id, "ego." + view[id].name);
        }
    }
    std::vector<ScenarioSettings> all;
    for (const OtherVehicleSettings& other : world.others) {
        const std::string prefix = "other." + other.name + ".";
        for (const SignalId id : owned[other.name]) {
            view.rename(id, view[id].name.substr(prefix.size()));
        }
        ScenarioSettings& scenario = all.emplace_back();
        Formulas formulas(model != nullptr ? &view : nullptr, 2 * axle_count(other.vehicle));
        read_parameters(root.section("parameter"), formulas, scenario.variables);
        read_steps(root.section("other").section(other.name).section("step"), paths, formulas, scenario);
        scenario.variables.resize(formulas.variable_count(), not_known);
        for (const SignalId id : owned[other.name]) {
            view.rename(id, prefix + view[id].name);
        }
    }
    return all;
}

} // namespace

std::optional<ScenarioSettings> read_scenario(const Section& root, const WorldSettings& world) {
    const auto has = [&](const char* key) { return root.has(key); };
    const bool sound = root.problem_count() == 0;
    const NamedPaths paths = read_paths(root);
    if (std::ranges::count_if(std::array{"parameter", "step", "end", "measure", "check", "other", "lesson"},
                              has) == 0) {
        return std::nullopt;
    }
    const std::shared_ptr<const Model> model = sound ? compile(world) : nullptr;
    Formulas formulas(model ? &model->table : nullptr, 2 * axle_count(world.vehicle));
    ScenarioSettings scenario;
    read_parameters(root.section("parameter"), formulas, scenario.variables);

    const std::size_t problems = root.problem_count();
    read_steps(root.section("step"), paths, formulas, scenario);
    scenario.others = read_others_steps(root, world, model.get(), paths);
    const Section measures = root.section("measure");
    for (const std::string& name : measures.keys()) {
        read_measure(measures, name, formulas, scenario);
    }
    scenario.end = read_trigger(root.section("end"), formulas);
    if (problems == 0 && root.problem_count() == 0) {
        refuse_endless_waits(root, scenario);
    }
    const Section checks = root.section("check");
    for (const std::string& name : checks.keys()) {
        read_check(checks.section(name), name, formulas, scenario);
    }
    scenario.variables.resize(formulas.variable_count(), not_known);
    if (root.has("lesson")) {
        read_lesson(root, model.get(), paths, formulas, scenario);
    }
    return scenario;
}

std::string summarise(const ScenarioSettings& scenario) {
    std::vector<std::string> lines;
    for (const auto& [title, names] : {std::pair{"steps: ", names_of(scenario.steps)},
                                       {"measures: ", names_of(scenario.measures)},
                                       {"checks: ", names_of(scenario.checks)}}) {
        if (!names.empty()) {
            lines.push_back(title + joined(names));
        }
    }
    if (scenario.lesson) {
        lines.push_back(summarise(*scenario.lesson));
    }
    return joined(lines, "\n");
}

} // namespace driveloop
