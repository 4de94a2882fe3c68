#include "drivers/cockpit/controls.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

/// A released pedal does not come back to the very count at which it was calibrated.
constexpr double released_within = 0.05;

/// The share of the way from rest to `end`; negative on the far side of rest.
double travel(const ControlSettings& control, int counts, int end) noexcept {
    return static_cast<double>(counts - control.rest) / (end - control.rest);
}

double past_dead_zone(const ControlSettings& control, double share) noexcept {
    return std::clamp((share - control.dead_zone) / (1 - control.dead_zone), 0.0, 1.0);
}

struct ShifterPart {
    const char* name;
    double ShifterSwitches::* part;
    double low;
    double high;
};

constexpr std::array shifter_parts{ShifterPart{"shifter.gate", &ShifterSwitches::gate, -1, 16},
                                   ShifterPart{"shifter.range", &ShifterSwitches::range, 0, 16},
                                   ShifterPart{"shifter.split", &ShifterSwitches::split, 0, 1}};

std::optional<SignalId> find_input(const ControlSettings& control, const SignalTable& table,
                                   Problems& problems) {
    std::vector<std::string> inputs;
    std::ranges::transform(shifter_parts, std::back_inserter(inputs), &ShifterPart::name);
    for (const SignalId id : table.inputs()) {
        if (table[id].name == control.signal) {
            return id;
        }
        inputs.push_back(table[id].name);
    }
    const std::optional<std::string> nearest = nearest_name(control.signal, inputs);
    problems.add(control.origin,
                 "the control \"" + control.name + "\" sets " + control.signal + ", which is not an input",
                 nearest ? "Did you mean " + *nearest + "?" : "driveloop signals lists the inputs.");
    return std::nullopt;
}

} // namespace

double axis_value(const ControlSettings& control, int counts) noexcept {
    const double share = travel(control, counts, control.full);
    if (control.type == ControlType::wheel && share < 0) {
        return -control.value * past_dead_zone(control, travel(control, counts, control.opposite));
    }
    return std::lerp(control.rest_value, control.value, past_dead_zone(control, share));
}

void DeviceReadings::follow(const ControlSettings& control, const Joystick* device) noexcept {
    if (!device || device->instance != instance) {
        *this = {.instance = device ? device->instance : -1, .presses = presses};
    }
    if (!device) {
        return;
    }
    if (!is_axis(control.type)) {
        const bool was_down = down;
        down = device->buttons[control.index];
        presses += trusted && down && !was_down ? 1 : 0;
        trusted = trusted || !down;
        return;
    }
    counts = device->axes[control.index];
    const bool released =
        travel(control, counts, control.full) <= std::max(control.dead_zone, released_within);
    trusted = trusted || released || control.type == ControlType::wheel ||
              (control.type == ControlType::lever && counts != 0);
}

ControlMap::ControlMap(const std::vector<ControlSettings>& controls, const SignalTable& table) {
    Problems problems;
    for (const ControlSettings& control : controls) {
        if (const auto* part = std::ranges::find(shifter_parts, control.signal, &ShifterPart::name);
            part != shifter_parts.end()) {
            bindings_.push_back({.control = control,
                                 .part = part->part,
                                 .info = {.whole = true, .low = part->low, .high = part->high},
                                 .level = control.value});
        } else if (const std::optional<SignalId> id = find_input(control, table, problems)) {
            bindings_.push_back(
                {.control = control, .signal = *id, .info = table[*id], .level = control.value});
        }
    }
    problems.throw_if_any();
    const auto sets = [&](std::string_view signal) {
        return std::ranges::count(controls, signal, &ControlSettings::signal) > 0;
    };
    if (sets("shifter.gate")) {
        shifter_.emplace(sets("shifter.split"), sets("driver.clutch"));
        gear_ = table.id("driver.gear");
        selector_ = table.id("driver.selector");
        clutch_ = table.id("driver.clutch");
    }
}

void ControlMap::shift(std::span<double> inputs) noexcept {
    if (const std::optional<int> gear =
            shifter_ ? shifter_->update(switches_, inputs[clutch_]) : std::nullopt) {
        inputs[gear_] = *gear;
        inputs[selector_] = std::clamp(*gear, -1, 1); // left in drive, it would choose a gear in neutral
    }
}

void ControlMap::press(const Binding& binding, double& input) noexcept {
    const ControlSettings& control = binding.control;
    if (control.type == ControlType::step) {
        input = std::clamp(input + control.value, binding.info.low, binding.info.high);
    } else if (control.type == ControlType::toggle && input != control.rest_value) {
        input = control.rest_value;
    } else {
        input = control.value;
    }
}

double ControlMap::strongest(const Binding& binding) const noexcept {
    const Binding* winner = nullptr;
    for (const Binding& other : bindings_) {
        if (other.active && other.signal == binding.signal && other.part == binding.part &&
            (!winner || std::abs(other.level) > std::abs(winner->level))) {
            winner = &other;
        }
    }
    const double level = winner ? winner->level : binding.control.rest_value;
    return binding.info.whole ? std::round(level) : level;
}

void ControlMap::apply(std::span<const DeviceReadings> states, std::span<double> inputs) noexcept {
    for (std::size_t index = 0; index < bindings_.size(); ++index) {
        Binding& binding = bindings_[index];
        const DeviceReadings& state = states[index];
        const ControlType type = binding.control.type;
        const bool pressed = state.presses != binding.presses;
        double& input = binding.part ? switches_.*binding.part : inputs[binding.signal];
        if (is_axis(type)) {
            binding.active = state.trusted;
            binding.level = axis_value(binding.control, state.counts);
            input = strongest(binding);
        } else if (type == ControlType::hold || type == ControlType::push) {
            const bool active = pressed || (state.down && (state.trusted || type == ControlType::hold));
            if (active != binding.active) {
                binding.active = active;
                input = strongest(binding);
            }
            binding.presses = state.presses;
        } else if (pressed) {
            press(binding, input);
            ++binding.presses;
        }
    }
    shift(inputs);
}

} // namespace driveloop
