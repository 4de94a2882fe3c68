#include "config/reader/scenario/step_reader.h"

#include "io/text/strings.h"
#include "rt_core/signals/output_group.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

using Kind = PedalTask::Kind;

/// The pedal actions come first, in the order of their kinds.
enum class Action : std::uint8_t { steer = 5, follow_path, sine_with_dwell_series, none };

constexpr Range speed_range{0, 150};
constexpr Range acceleration_range{0, 50, true};
constexpr Range frequency_range{1e-3, 50};

/// One value for all wheels, a list with one for each, or a table by axle (2) or wheel (2L).
std::vector<double> read_ratios(const Section& step, const std::string& key, Range range,
                                std::size_t wheels) {
    std::vector<double> ratios(wheels);
    if (!step.has(key)) {
        return ratios;
    }
    if (step.has_table(key)) {
        const Section table = step.section(key);
        for (std::size_t w = 0; w < wheels; ++w) {
            const double axle = table.value_or(std::to_string(w / 2 + 1), 0, Quantity::number, range);
            ratios[w] = table.value_or(wheel_name(w), axle, Quantity::number, range);
        }
        return ratios;
    }
    std::vector<double> given = step.values(key, Quantity::number, range);
    if (given.size() == wheels) {
        return given;
    }
    if (given.size() != 1) {
        step.refuse(
            key, fmt::format("{} has {} values, but the vehicle has {} wheels", key, given.size(), wheels),
            "Give one for each in the order 1L, 1R, 2L, one for all, or a table as { 1 = 0.5, 2L = 1 }.");
    }
    std::ranges::fill(ratios, given.empty() ? 0 : given.front());
    return ratios;
}

PedalAction read_effort(const Section& step, Kind kind, const Formulas& formulas) {
    const bool braking = kind == Kind::decelerate;
    const std::string rate = braking ? "deceleration" : "acceleration";
    const bool by_ratios = step.has("ratio") || step.has("lock_ratio");
    PedalAction action{.kind = kind,
                       .pedal = formulas.quantity_or(
                           step, "pedal", step.has("ratio") || (braking && by_ratios) ? 0 : 1, "1", fraction),
                       .speed = braking
                                    ? formulas.quantity_or(step, "min_speed", 0, "m/s", speed_range)
                                    : formulas.quantity_or(step, "max_speed", unlimited, "m/s", speed_range)};
    if (step.has(rate)) {
        action.acceleration = formulas.quantity(step, rate, "m/s²", acceleration_range);
        if (step.has("pedal")) {
            step.refuse("pedal", "both pedal and " + rate + " say how hard to press", "Keep one of them.");
        }
    }
    if (by_ratios) {
        action.ratios = {read_ratios(step, "ratio", {0, braking ? 10.0 : 1.0}, formulas.wheels()),
                         read_ratios(step, "lock_ratio", {0, 10}, formulas.wheels())};
    }
    return action;
}

PedalAction read_held_speed(const Section& step, const Formulas& formulas) {
    PedalAction action{.kind = Kind::hold_speed,
                       .speed =
                           formulas.quantity(step, "speed", "m/s", {-speed_range.high, speed_range.high})};
    if (step.has("acceleration")) {
        action.acceleration = formulas.quantity(step, "acceleration", "m/s²", acceleration_range);
    }
    return action;
}

PedalAction read_pedals(const Section& step, Kind kind, const Formulas& formulas) {
    if (kind == Kind::coast) {
        return {};
    }
    return kind == Kind::hold_speed ? read_held_speed(step, formulas) : read_effort(step, kind, formulas);
}

SteerAction read_steer(const Section& step, const Formulas& formulas) {
    SteerProfile profile{static_cast<SteerShape>(
        step.choice("shape", {"step", "ramp", "sine", "sine_with_dwell", "sweep"}, 0))};
    const Range rate_range{1e-4, 1e4};
    profile.rate = profile.shape == SteerShape::ramp
                       ? step.value("rate", Quantity::angular_speed, rate_range)
                       : step.value_or("rate", profile.rate, Quantity::angular_speed, rate_range);
    if (profile.shape == SteerShape::sine_with_dwell) {
        profile.frequency =
            step.value_or("frequency", profile.frequency, Quantity::frequency, frequency_range);
        profile.dwell = step.value_or("dwell", profile.dwell, Quantity::time, {0, 3600});
    } else if (profile.shape == SteerShape::sine) {
        profile.frequency = step.value("frequency", Quantity::frequency, frequency_range);
        profile.duration = step.value_or("periods", 1, Quantity::number, {0, 1e4, true}) / profile.frequency;
    } else if (profile.shape == SteerShape::sweep) {
        profile.frequency = step.value("frequency", Quantity::frequency, {0, frequency_range.high});
        profile.end_frequency = step.value("end_frequency", Quantity::frequency, {0, frequency_range.high});
        profile.duration = step.value("duration", Quantity::time, {0, 3000, true});
    }
    return {profile, formulas.quantity(step, "angle", "rad", {-100, 100})};
}

void read_following(const Section& section, const NamedPaths& paths, const Formulas& formulas,
                    StepSettings& step) {
    const NamedPath path = section.has("path") ? choose_path(section, paths) : NamedPath();
    step.follow = {path.path, path.from_vehicle};
    if (section.has("speed")) {
        step.pedals = read_held_speed(section, formulas);
        step.follow->stop_at_end = section.has("path") && section.flag_or("stop_at_end", false);
    }
}

void read_dwell_series(const Section& step, ScenarioSettings& scenario) {
    if (scenario.dwell_series) {
        step.refuse("action", "a scenario can hold only one sine-with-dwell series",
                    "Move this one to another.");
    }
    scenario.dwell_series = {step.value_or("speed", DwellSettings().speed, Quantity::speed, {5, 70}),
                             step.value_or("gross_mass", 0, Quantity::mass, positive)};
}

void refuse_input(const Section& table, const std::string& key, const std::string& name,
                  const SignalTable& signals) {
    std::vector<std::string> inputs;
    for (const SignalId id : signals.inputs()) {
        inputs.push_back(signals[id].name);
    }
    const auto guess = nearest_name(name, inputs);
    table.refuse(
        key, in_quotes(name) + (signals.find(name) ? " is an output, and cannot be set" : " is not a signal"),
        (guess ? "Did you mean " + *guess + "? " : "") + "`driveloop signals` lists the inputs.");
}

/// TOML makes nested tables of a dotted name, unless it is in quotes.
void add_sets(const Section& table, const std::string& prefix, const Formulas& formulas,
              std::vector<Assignment>& sets) {
    for (const std::string& key : table.keys()) {
        const std::string name = prefix + key;
        if (table.has_table(key)) {
            add_sets(table.section(key), name + ".", formulas, sets);
        } else if (formulas.signals() == nullptr) {
            std::ignore = table.text(key);
        } else if (const auto id = formulas.signals()->find(name); id && (*formulas.signals())[*id].input) {
            const SignalInfo& signal = (*formulas.signals())[*id];
            sets.push_back({*id, formulas.quantity(table, key, signal.unit, {signal.low, signal.high})});
        } else {
            refuse_input(table, key, name, *formulas.signals());
        }
    }
}

} // namespace

StepTrigger read_trigger(const Section& section, const Formulas& formulas) {
    const auto given = [&](const char* key, Quantity quantity, Range range) {
        return section.has(key) ? std::optional(section.value(key, quantity, range)) : std::nullopt;
    };
    StepTrigger trigger{.at = given("at", Quantity::time, not_negative),
                        .after = given("after", Quantity::time, not_negative),
                        .after_distance = given("after_distance", Quantity::length, not_negative),
                        .timeout = given("timeout", Quantity::time, positive)};
    if (section.has("when")) {
        trigger.when = formulas.condition(section, "when");
        trigger.when_text = section.text("when");
    }
    return trigger;
}

std::vector<Assignment> read_sets(const Section& section, const Formulas& formulas) {
    std::vector<Assignment> sets;
    add_sets(section.section("set"), "", formulas, sets);
    return sets;
}

std::vector<Assignment> read_captures(const Section& section, Formulas& formulas) {
    const Section table = section.section("capture");
    std::vector<Assignment> captures;
    for (const std::string& key : table.keys()) {
        const auto value = formulas.any(table, key);
        captures.push_back({formulas.declare(table, key, value ? std::optional(value->type) : std::nullopt),
                            value ? value->expression : Expression()});
    }
    return captures;
}

void read_step(const Section& section, const std::string& name, const NamedPaths& paths, Formulas& formulas,
               ScenarioSettings& scenario) {
    StepSettings step{name, read_trigger(section, formulas)};
    step.captures = read_captures(section, formulas);
    const std::size_t action =
        section.choice("action",
                       {"accelerate", "accelerate_backward", "decelerate", "hold_speed", "coast", "steer",
                        "follow_path", "sine_with_dwell_series", "none"},
                       static_cast<std::size_t>(Action::none));
    switch (static_cast<Action>(action)) {
    case Action::steer:
        step.steer = read_steer(section, formulas);
        break;
    case Action::follow_path:
        read_following(section, paths, formulas, step);
        break;
    case Action::sine_with_dwell_series:
        read_dwell_series(section, scenario);
        step.dwell_series = true;
        break;
    case Action::none:
        break;
    default:
        step.pedals = read_pedals(section, static_cast<Kind>(action), formulas);
    }
    step.sets = read_sets(section, formulas);
    scenario.steps.push_back(std::move(step));
}

std::string why_never_done(const StepSettings& step) {
    if (step.follow) {
        return step.follow->path->is_endless() ? "it keeps to a straight line with no end" : "";
    }
    const bool endless =
        step.pedals && step.pedals->speed.is_constant() && step.pedals->speed({}) == unlimited;
    return endless ? "it accelerates with no max_speed" : "";
}

} // namespace driveloop
