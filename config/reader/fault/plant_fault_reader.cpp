#include "config/reader/fault/fault_parts.h"
#include "io/text/strings.h"

namespace driveloop {
namespace {

using Kind = PlantFault::Kind;
using Valve = PlantFault::Valve;

constexpr std::size_t first_rear_wheel = 2;

std::size_t read_wheel(const FaultTable& fault) {
    std::size_t wheel = 0;
    use_text(fault, "wheel", [&](const std::string& text, const Origin& origin) {
        std::vector<std::string> names;
        while (fault.signals->find("sensor." + wheel_prefix(names.size()) + "speed")) {
            names.push_back(wheel_name(names.size()));
        }
        const auto found = std::ranges::find(names, lower_case(trimmed(text)), lower_case);
        if (found == names.end()) {
            throw BadInput(origin, "there is no wheel " + in_quotes(text),
                           "Name one of: " + joined(names) + ".");
        }
        wheel = static_cast<std::size_t>(found - names.begin());
    });
    return wheel;
}

/// One of the first unit's by name, or any unit's by a wheel that it serves.
std::size_t read_circuit(const FaultTable& fault) {
    if (fault.section.has("wheel")) {
        return read_wheel(fault);
    }
    return first_rear_wheel * fault.section.choice("circuit", {"front", "rear"});
}

void read_stuck_valve(const FaultTable& fault, PlantFault& part) {
    const Section& section = fault.section;
    part.valve =
        static_cast<Valve>(section.choice("valve", {"inlet", "outlet", "isolation", "suction", "pump"}));
    if (part.valve == Valve::inlet || part.valve == Valve::outlet) {
        part.wheel = read_wheel(fault);
    } else if (part.valve != Valve::pump || section.has("wheel")) {
        part.wheel = read_circuit(fault);
    }
    const std::vector<std::string> positions = part.valve == Valve::pump
                                                   ? std::vector<std::string>{"on", "off", "as_is"}
                                                   : std::vector<std::string>{"open", "closed", "as_is"};
    if (const std::size_t position = section.choice("position", positions, 2); position < 2) {
        const bool normally_open = part.valve == Valve::inlet || part.valve == Valve::isolation;
        part.coil = as_number((position == 0) != normally_open);
    }
}

std::vector<PlantFault> read_air_leak(const FaultTable& fault, PlantFault part) {
    const Section& section = fault.section;
    part.leak = section.value("rate", Quantity::pressure_rate, {0, 1e4 * bar});
    if (fault.signals != nullptr && !fault.world.vehicle.brakes.air && section.flag_or("enabled", true)) {
        section.refuse("kind", "this vehicle has no air brakes to leak",
                       "For hydraulic brakes, write kind = \"failed_circuit\".");
    }
    if (section.has("wheel") || section.has("circuit")) {
        part.wheel = read_circuit(fault);
        return {part};
    }
    PlantFault rear = part;
    rear.wheel = first_rear_wheel;
    return {part, rear};
}

} // namespace

std::vector<PlantFault> read_plant_faults(const FaultTable& fault, Kind kind) {
    const Section& section = fault.section;
    PlantFault part{.kind = kind, .name = fault.name};
    switch (kind) {
    case Kind::stuck_valve:
        read_stuck_valve(fault, part);
        break;
    case Kind::missing_tooth:
        part.wheel = read_wheel(fault);
        part.teeth = section.whole_or("teeth", 1, {1, fault.world.vehicle.control.sensors.ring.teeth - 1.0});
        break;
    case Kind::air_leak:
        return read_air_leak(fault, part);
    case Kind::failed_circuit:
        part.wheel = read_circuit(fault);
        break;
    case Kind::blow_out:
        part.wheel = read_wheel(fault);
        part.time = section.value_or("time", part.time, Quantity::time, {0, 1e6});
        part.air_lost = section.value_or("air_lost", part.air_lost, Quantity::number, fraction);
        break;
    }
    return {part};
}

} // namespace driveloop
