#include "config/reader/fault/fault_parts.h"
#include "io/expression/compiler.h"
#include "io/files/signal_selection.h"
#include "io/text/strings.h"

namespace driveloop {
namespace {

using Kind = SignalFault::Kind;

constexpr double longest_delay = 10; // s
constexpr Range value_range{-1e15, 1e15};

void refuse_unsafe(const SignalInfo& signal, const Origin& origin) {
    if (signal.max_rate > 0 || signal.name.starts_with("motion.") || signal.name.starts_with("safety.")) {
        throw BadInput(origin,
                       signal.name + " moves or guards hardware that a person may be holding or sitting on",
                       "Put the fault on another signal.");
    }
    if (signal.name.starts_with("fault.")) {
        throw BadInput(origin, signal.name + " belongs to a fault",
                       "To begin one fault with another, write when = \"fault.NAME.active\".");
    }
}

std::vector<SignalId> read_targets(const FaultTable& fault) {
    const Section& section = fault.section;
    const std::size_t problems = section.problem_count();
    const std::string list = joined(section.texts("signal"), ",");
    std::vector<SignalId> targets;
    if (fault.signals == nullptr || section.problem_count() != problems) {
        return targets;
    }
    const Origin origin = section.origin("signal");
    try {
        if (!trimmed(list).empty()) {
            targets = select_signals(*fault.signals, list, origin);
        }
        if (targets.empty()) {
            throw BadInput(origin, "the fault " + fault.name + " strikes no signal",
                           "Name one, as in signal = \"sensor.wheel.1L.speed\", or a CAN message as frame.");
        }
        for (const SignalId id : targets) {
            refuse_unsafe((*fault.signals)[id], origin);
        }
    } catch (const BadInput& error) {
        section.refuse("signal", error);
        targets.clear();
    }
    return targets;
}

/// A quantity in the signal's `unit`, or in that unit per second.
double constant_in(const std::string& text, const std::string& unit, bool per_second, const Origin& origin) {
    const auto quantity = per_second ? std::nullopt : quantity_of(unit);
    if (quantity && split_number(text)) {
        return parse_quantity(text, *quantity, value_range, origin);
    }
    ValueType type = ValueType::of(unit);
    type.dimension[2] -= per_second ? 1 : 0;
    const SignalTable none;
    return within(value_range, compile_expression(text, type, {&none}, origin)({}), Quantity::number, origin);
}

} // namespace

std::vector<SignalFault> read_signal_faults(const FaultTable& fault, Kind kind) {
    std::vector<SignalFault> effects;
    for (const SignalId id : read_targets(fault)) {
        const SignalInfo& signal = (*fault.signals)[id];
        effects.push_back(
            {.kind = kind,
             .signal = id,
             .input = signal.input,
             .whole = signal.whole,
             .noise = Noise(fault.world.vehicle.control.sensors.seed, fault.name + " on " + signal.name)});
    }
    const auto read_each = [&](const std::string& key, double SignalFault::* into, bool signed_value) {
        use_text(fault, key, [&](const std::string& text, const Origin& origin) {
            for (SignalFault& effect : effects) {
                const std::string unit = kind == Kind::gain ? "1" : (*fault.signals)[effect.signal].unit;
                effect.*into = constant_in(text, unit, key == "rate", origin);
                if (effect.*into < 0 && !signed_value) {
                    throw BadInput(origin, in_quotes(text) + " is negative",
                                   "Give its size, without a sign.");
                }
            }
        });
    };
    if (kind == Kind::ramp) {
        read_each("rate", &SignalFault::value, true);
        if (fault.section.has("limit")) {
            read_each("limit", &SignalFault::limit, false);
        }
    } else if (kind == Kind::delay) {
        const double delay = fault.section.value("delay", Quantity::time, {0, longest_delay});
        for (SignalFault& effect : effects) {
            effect.delay = fault.ticks(delay);
        }
    } else if (kind != Kind::freeze) {
        read_each("value", &SignalFault::value, kind != Kind::noise);
    }
    return effects;
}

} // namespace driveloop
