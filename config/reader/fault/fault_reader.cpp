#include "config/reader/fault/fault_reader.h"

#include "config/reader/fault/fault_parts.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <cctype>

namespace driveloop {
namespace {

// In the order of SignalFault::Kind and PlantFault::Kind.
const std::vector<std::string> signal_kinds{"freeze", "force", "offset", "gain", "ramp", "noise", "delay"};
const std::vector<std::string> plant_kinds{"stuck_valve", "missing_tooth", "air_leak", "failed_circuit",
                                           "blow_out"};
const std::vector<std::string> frame_kinds{"lose", "delay", "corrupt", "stall_counter", "none"};

HandOverSettings read_hand_over(const Section& rig) {
    HandOverSettings settings;
    const std::vector<std::string> names{"abs", "esp", "traction", "gearbox", "retarder", "pressures"};
    const std::array flags{&settings.abs,     &settings.esp,      &settings.traction,
                           &settings.gearbox, &settings.retarder, &settings.pressures};
    for (const std::string& name : rig.texts("hand_over")) {
        const auto found = std::ranges::find(names, lower_case(trimmed(name)));
        if (found == names.end()) {
            rig.refuse("hand_over", in_quotes(name) + " cannot be handed over",
                       "List any of: " + joined(names) + ".");
        } else {
            *flags.at(static_cast<std::size_t>(found - names.begin())) = true;
        }
    }
    return settings;
}

bool is_plain_word(const std::string& name) {
    return !name.empty() &&
           std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// Without its kind nothing says which keys a fault should have, so none is called unknown.
void pass_over(const Section& section) {
    for (const std::string& key : section.keys()) {
        section.has_table(key) ? pass_over(section.section(key)) : static_cast<void>(section.texts(key));
    }
}

void read_effects(const FaultTable& table, FaultSettings& fault, SensorSettings& sensors,
                  std::vector<PlantFault>& damage) {
    const Section& section = table.section;
    // The rest of a frame's fault is read with the buses.
    if (section.has("frame")) {
        static_cast<void>(section.choice("kind", frame_kinds));
        return;
    }
    std::vector<std::string> kinds = signal_kinds;
    kinds.insert(kinds.end(), plant_kinds.begin(), plant_kinds.end());
    kinds.emplace_back("none");
    const std::size_t problems = section.problem_count();
    const std::size_t kind = section.choice("kind", kinds);
    if (section.problem_count() != problems || kind + 1 == kinds.size()) {
        pass_over(section);
    } else if (kind < signal_kinds.size()) {
        fault.signals = read_signal_faults(table, static_cast<SignalFault::Kind>(kind));
        sensors.faulted = true;
    } else {
        for (const PlantFault& part :
             read_plant_faults(table, static_cast<PlantFault::Kind>(kind - signal_kinds.size()))) {
            damage.push_back(part);
            if (part.kind == PlantFault::Kind::missing_tooth && fault.enabled) {
                sensors.damaged_rings.push_back(part.wheel);
            }
        }
    }
}

} // namespace

void use_text(const FaultTable& fault, const std::string& key,
              const std::function<void(const std::string& text, const Origin& origin)>& use) {
    const std::size_t before = fault.section.problem_count();
    const std::string text = fault.section.text(key);
    if (fault.signals == nullptr || fault.section.problem_count() != before) {
        return;
    }
    try {
        use(text, fault.section.origin(key));
    } catch (const BadInput& error) {
        Problems problems;
        problems.add(error, key);
        fault.section.refuse(key, BadInput(problems.list()));
    }
}

void read_bench(const Section& root, WorldSettings& world) {
    ControllerSettings& control = world.vehicle.control;
    control.sensors.seed = static_cast<std::uint64_t>(root.section("run").whole_or("seed", 1, not_negative));
    control.assists.hand_over = read_hand_over(root.section("rig"));

    const Section tables = root.section("fault");
    for (const std::string& name : tables.keys()) {
        if (!is_plain_word(name)) {
            tables.refuse(name,
                          in_quotes(name) + " cannot name a fault, since it becomes part of signals' names",
                          "Use only letters, digits and _.");
        }
        world.faults.push_back({.name = name});
    }
    const bool needs_signals = !world.faults.empty() && root.problem_count() == 0;
    const std::shared_ptr<const Model> model = needs_signals ? compile(world) : nullptr;
    constexpr std::size_t most_delayed = 10'000'000; // signals times ticks
    std::size_t delayed = 0;
    for (FaultSettings& fault : world.faults) {
        const FaultTable table{tables.section(fault.name), fault.name, world,
                               model ? &model->table : nullptr};
        fault.enabled = table.section.flag_or("enabled", true);
        fault.trigger = read_fault_trigger(table);
        read_effects(table, fault, control.sensors, world.vehicle.damage);
        for (const SignalFault& effect : fault.signals) {
            delayed += effect.delay;
        }
        if (delayed > most_delayed) {
            throw BadInput(
                tables.origin(fault.name),
                fmt::format("the faults hold back more than {} million values", most_delayed / 1'000'000),
                "Delay fewer signals, or by less.");
        }
    }
}

} // namespace driveloop
