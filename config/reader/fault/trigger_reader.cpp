#include "config/reader/fault/fault_parts.h"
#include "io/expression/compiler.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr Range time_range{0, 1e9};
constexpr Range place_range{-1e8, 1e8};

Expression compile_condition(const FaultTable& fault, const std::string& text, const Origin& origin) {
    return compile_expression(text, condition_type, {fault.signals, {{"time", ValueType::of("s")}}}, origin);
}

std::optional<Expression> read_condition(const FaultTable& fault, const std::string& key) {
    std::optional<Expression> condition;
    if (fault.section.has(key)) {
        use_text(fault, key, [&](const std::string& text, const Origin& origin) {
            condition = compile_condition(fault, text, origin);
        });
    }
    return condition;
}

/// A circle, or a line across x or y that is crossed from the side of the start.
std::string place_condition(const Section& place, const StartSettings& start) {
    if (place.has("x") == place.has("y")) {
        const double x = place.value("x", Quantity::length, place_range);
        const double y = place.value("y", Quantity::length, place_range);
        return fmt::format("hypot(body.x - ({} m), body.y - ({} m)) <= {} m", x, y,
                           place.value_or("radius", 2, Quantity::length, {0.1, 1e8}));
    }
    const char* axis = place.has("x") ? "x" : "y";
    const double line = place.value(axis, Quantity::length, place_range);
    return fmt::format("body.{} {} {} m", axis,
                       line >= (place.has("x") ? start.x : start.y) ? ">=" : "<=", line);
}

} // namespace

FaultTrigger read_fault_trigger(const FaultTable& fault) {
    const Section& section = fault.section;
    FaultTrigger trigger;
    for (const char* key : {"at", "at_tick", "at_distance", "place", "when"}) {
        trigger.automatic = section.has(key) || trigger.automatic;
    }
    const double at = section.value_or("at", 0, Quantity::time, time_range);
    trigger.first_tick =
        std::max(static_cast<std::uint64_t>(std::llround(std::ceil(at / fault.world.step - 1e-6))),
                 static_cast<std::uint64_t>(section.whole_or("at_tick", 0, not_negative)));
    const auto require = [&](const std::string& text) {
        if (fault.signals != nullptr) {
            trigger.conditions.push_back(compile_condition(fault, text, {}));
        }
    };
    if (section.has("at_distance")) {
        require(
            fmt::format("body.distance >= {} m", section.value("at_distance", Quantity::length, {0, 1e9})));
    }
    if (section.has("place")) {
        require(place_condition(section.section("place"), fault.world.start));
    }
    if (const auto when = read_condition(fault, "when")) {
        trigger.conditions.push_back(*when);
    }
    trigger.wait = fault.ticks(section.value_or("after", 0, Quantity::time, time_range));
    if (section.has("after") && !trigger.automatic) {
        section.refuse("after", "this fault has no trigger to wait after",
                       "Write at for a time of the run, or add at_distance, place or when.");
    }
    if (section.has("duration")) {
        const double duration = section.value("duration", Quantity::time, {0, time_range.high, true});
        trigger.duration = std::max<std::uint64_t>(fault.ticks(duration), 1);
    }
    trigger.until = read_condition(fault, "until");
    return trigger;
}

} // namespace driveloop
