#include "config/reader/lesson/lesson_reader.h"

#include "config/reader/lesson/lesson_parts.h"
#include "config/reader/scenario/step_reader.h"
#include "config/reader/vehicle/parts.h"
#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr Range wait_range{0, 3600};

/// Reads the tables of [lesson], in an order in which each finds the names that it may use.
class LessonReader {
public:
    LessonReader(const Section& table, Formulas& formulas, LessonSettings& lesson)
        : table_(table), formulas_(&formulas), lesson_(&lesson),
          goals_(signal_names(table.section("goal"), "goal")) {}

    void read_heading() const;
    void read_route(const NamedPaths& paths) const;
    void read_values() const;
    void read_goals() const;
    void read_hints() const;
    void read_rules() const;
    void read_debrief() const;
    void read_scripts(const NamedPaths& paths, ScenarioSettings& scenario) const;

private:
    [[nodiscard]] std::size_t add_prompt(std::string text, LessonPrompt::Kind kind) const {
        lesson_->prompts.push_back({std::move(text), kind});
        return lesson_->prompts.size() - 1;
    }
    [[nodiscard]] std::size_t find_goal(const Section& section, const char* key,
                                        const std::string& name) const {
        return find_named(section, key, name, goals_, "lesson.goal");
    }
    [[nodiscard]] StepWindow read_window(const Section& section, const char* key = "during") const;
    [[nodiscard]] LessonRule read_rule(const Section& section, const std::string& name) const;

    Section table_;
    Formulas* formulas_;
    LessonSettings* lesson_;
    std::vector<std::string> goals_;
};

void LessonReader::read_heading() const {
    using Kind = LessonPrompt::Kind;
    lesson_->title = read_words(table_, "title");
    lesson_->briefing = trimmed(table_.text("briefing"));
    lesson_->revision = table_.whole_or("revision", 1, {1, 1e6});
    lesson_->pass_mark = table_.whole_or("pass_mark", 70, {0, 100});
    lesson_->time_limit = table_.value_or("time_limit", 600, Quantity::time, {1, 7200});
    lesson_->prompts = {{}, {"Lesson passed", Kind::passed}, {"Lesson failed", Kind::failed}};
    std::ignore = table_.whole_or("order", 0);
}

/// It declares the lesson's own variables, in the order of LessonSettings::Variable.
void LessonReader::read_route(const NamedPaths& paths) const {
    lesson_->first_variable = formulas_->provide("goal.time", ValueType::of("s"));
    formulas_->provide("goal.distance", ValueType::of("m"));
    if (!table_.has("path")) {
        return;
    }
    const NamedPath route = choose_path(table_, paths);
    if (route.from_vehicle && !route.path->is_endless()) {
        table_.refuse("path", "a lesson's path cannot start from the vehicle",
                      "Give the path frame = \"world\".");
    }
    lesson_->route = route.path;
    formulas_->provide("route.distance", ValueType::of("m"));
    formulas_->provide("route.offset", ValueType::of("m"));
    formulas_->provide("route.angle", ValueType::of("rad"));
}

void LessonReader::read_values() const {
    const Section values = table_.section("value");
    for (const std::string& name : values.keys()) {
        const bool lagged = values.has_table(name);
        const auto value = lagged ? formulas_->any(values.section(name), "of") : formulas_->any(values, name);
        lesson_->values.push_back(
            {value ? value->expression : Expression(),
             lagged ? values.section(name).value("lag", Quantity::time, wait_range) : 0,
             formulas_->declare(values, name, value ? std::optional(value->type) : std::nullopt)});
    }
}

void LessonReader::read_goals() const {
    if (goals_.empty()) {
        table_.refuse("goal", "the lesson has no goal, so it could never be passed",
                      "Add a table [lesson.goal.NAME] with a title, a prompt and when.");
    }
    for (const std::string& name : goals_) {
        const Section section = table_.section("goal").section(name);
        LessonGoal goal{.name = name,
                        .title = read_words(section, "title"),
                        .prompt = add_prompt(read_words(section, "prompt"), LessonPrompt::Kind::instruction),
                        .hold = section.value_or("hold", 0, Quantity::time, wait_range),
                        .reached_variable = formulas_->provide("goal." + name + ".reached", condition_type),
                        .captures = read_captures(section, *formulas_)};
        goal.condition = formulas_->condition(section, "when");
        goal.sets = read_sets(section, *formulas_);
        lesson_->goals.push_back(std::move(goal));
    }
}

StepWindow LessonReader::read_window(const Section& section, const char* key) const {
    StepWindow window;
    for (const std::string& name : section.texts(key)) {
        window.push_back(find_goal(section, key, name));
    }
    if (section.has("from")) {
        for (std::size_t i = find_goal(section, "from", section.text("from")); i < goals_.size(); ++i) {
            window.push_back(i);
        }
    }
    std::ranges::sort(window);
    return window;
}

void LessonReader::read_hints() const {
    const Section tables = table_.section("prompt");
    for (const std::string& name : tables.keys()) {
        const Section section = tables.section(name);
        lesson_->hints.push_back({formulas_->condition(section, "when"), read_window(section),
                                  add_prompt(read_words(section, "text"), LessonPrompt::Kind::warning)});
    }
}

LessonRule LessonReader::read_rule(const Section& section, const std::string& name) const {
    LessonRule rule{.name = name,
                    .title = read_words(section, "title"),
                    .breach = formulas_->condition(section, "never"),
                    .on_reaching = section.has("on_reaching"),
                    .points = section.whole("points", {0, 100}),
                    .times = section.whole_or("times", 1, {1, LessonRule::most_times}),
                    .ends = section.flag_or("ends", false),
                    .incident = static_cast<Incident>(
                        section.choice("incident", {"none", "rollover", "collision", "overrun"}, 0)),
                    .advice = section.has("advice") ? read_words(section, "advice") : ""};
    rule.prompt = add_prompt(rule.title, LessonPrompt::Kind::warning);
    rule.fails = section.flag_or("fails", false) || rule.ends;
    rule.goals = read_window(section, rule.on_reaching ? "on_reaching" : "during");
    if (!rule.on_reaching) {
        rule.longer_than = section.value_or("longer_than", 0, Quantity::time, wait_range);
    }
    const LessonFigure like{.goals = rule.goals, .rule = lesson_->rules.size()};
    rule.cause = read_sentence(section, "cause", like, goals_, *formulas_, *lesson_);
    if (rule.incident != Incident::none) {
        rule.avoided = read_sentence(section, "avoided", like, goals_, *formulas_, *lesson_);
    }
    return rule;
}

void LessonReader::read_rules() const {
    const Section tables = table_.section("rule");
    for (const std::string& name : signal_names(tables, "rule")) {
        if (name == "unfinished") {
            tables.refuse(name, "unfinished is the deduction for goals that were not reached",
                          "Give the rule another name.");
        }
        lesson_->rules.push_back(read_rule(tables.section(name), name));
    }
}

void LessonReader::read_debrief() const {
    lesson_->plots_by_route = table_.choice("plot_against", {"time", "route"}, 0) == 1;
    if (lesson_->plots_by_route && !lesson_->route) {
        table_.refuse("plot_against", "the lesson has no route", "Name a [path.NAME] as lesson.path.");
    }
    for (const std::string& name : table_.section("plot").keys()) {
        const Section section = table_.section("plot").section(name);
        LessonPlot& plot = lesson_->plots.emplace_back(read_words(section, "title"));
        const std::string symbol = section.text_or("unit", "");
        if (auto value = formulas_->any(section, "value")) {
            value->type.condition = false;
            plot.expression = value->expression;
            plot.unit = read_shown_unit(section, "unit", symbol, value->type);
        }
    }
    for (const std::string& name : signal_names(table_.section("change"), "change")) {
        const Section section = table_.section("change").section(name);
        lesson_->changes.push_back(
            {name, read_words(section, "text"),
             section.has("from") ? find_goal(section, "from", section.text("from")) : 0,
             read_sets(section, *formulas_)});
        if (section.section("set").keys().empty()) {
            section.refuse("set", "the change " + name + " changes nothing",
                           "Add an input, as in set.driver.retarder = 1.");
        }
    }
}

void LessonReader::read_scripts(const NamedPaths& paths, ScenarioSettings& scenario) const {
    const Section tables = table_.section("script");
    const std::vector<std::string>& names = lesson_->scripts = tables.keys();
    lesson_->script = table_.text_or("drive", "");
    lesson_->reference = table_.text_or("reference", std::ranges::count(names, "good") > 0 ? "good" : "");
    for (const auto& [key, name] : {std::pair{"drive", lesson_->script}, {"reference", lesson_->reference}}) {
        if (!name.empty()) {
            find_named(table_, key, name, names, "lesson.script");
        }
    }
    std::size_t variables = formulas_->variable_count();
    for (const std::string& name : names) {
        // Each script has captures of its own.
        Formulas own = *formulas_;
        ScenarioSettings script;
        const Section steps = tables.section(name);
        for (const std::string& step : steps.keys()) {
            read_step(steps.section(step), step, paths, own, script);
        }
        variables = std::max(variables, own.variable_count());
        if (name == lesson_->script) {
            scenario.steps = std::move(script.steps);
            scenario.dwell_series = script.dwell_series;
        }
    }
    scenario.variables.resize(variables, not_known);
}

template <typename Item>
std::string names_of(const std::vector<Item>& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Item::name);
    return names.empty() ? "none" : joined(names);
}

} // namespace

void read_lesson(const Section& root, const Model* model, const NamedPaths& paths, Formulas& formulas,
                 ScenarioSettings& scenario) {
    if (!scenario.steps.empty()) {
        root.refuse("step", "a lesson has no steps of its own, since the trainee drives",
                    "Write them as [lesson.script.NAME.STEP], or let a goal set the inputs.");
    }
    if (scenario.end.is_given()) {
        root.refuse("end", "a lesson ends with its last goal", "Remove [end]. lesson.time_limit bounds it.");
    }
    const auto lesson = std::make_shared<LessonSettings>();
    const LessonReader reader(root.section("lesson"), formulas, *lesson);
    reader.read_heading();
    reader.read_route(paths);
    read_areas(root, model, formulas, *lesson);
    reader.read_values();
    reader.read_goals();
    reader.read_hints();
    reader.read_rules();
    reader.read_debrief();
    reader.read_scripts(paths, scenario);
    scenario.lesson = lesson;
}

std::string summarise(const LessonSettings& lesson) {
    return fmt::format("lesson: {}, revision {}; pass mark {}, time limit {:g} s\ngoals: {}\nrules: {}\n"
                       "scripted drives: {}",
                       lesson.title, lesson.revision, lesson.pass_mark, lesson.time_limit,
                       names_of(lesson.goals), names_of(lesson.rules),
                       lesson.scripts.empty() ? "none" : joined(lesson.scripts));
}

} // namespace driveloop
