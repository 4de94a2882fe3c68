#include "config/reader/vehicle/chain_parts.h"

namespace driveloop {

std::vector<Payload> read_payloads(const Section& unit) {
    std::vector<Payload> payloads;
    for (const std::string& name : signal_names(unit.section("payload"), "payload")) {
        const Section section = unit.section("payload").section(name);
        MassProperties load{section.value("mass", Quantity::mass, not_negative),
                            read_vector(section, "cg", Quantity::length),
                            {}};
        if (section.has("inertia")) {
            load.inertia = read_inertia(section);
        } else if (section.has("size")) {
            load.inertia =
                box_inertia(load.mass, read_vector(section, "size", Quantity::length, not_negative));
        }
        payloads.push_back({load, name});
    }
    return payloads;
}

std::vector<TankSettings> read_tanks(const Section& unit) {
    std::vector<TankSettings> tanks;
    for (const std::string& name : signal_names(unit.section("tank"), "tank")) {
        const Section section = unit.section("tank").section(name);
        TankSettings& tank = tanks.emplace_back(
            TankSettings{.name = name,
                         .shape = static_cast<TankShape>(section.choice("shape", {"round", "box"}, 0)),
                         .centre = read_vector(section, "centre", Quantity::length),
                         .size = read_vector(section, "size", Quantity::length, {0.05, 100}),
                         .compartments = section.whole_or("compartments", 1, {1, 100}),
                         .density = section.value_or("density", 1000, Quantity::density, {1, 30000}),
                         .fill = section.value("fill", Quantity::number, fraction),
                         .sloshes = section.flag_or("sloshes", true)});
        tank.sway_damping = section.value_or("sway_damping", tank.sway_damping, Quantity::number, {0, 10});
        tank.surge_damping = section.value_or("surge_damping", tank.surge_damping, Quantity::number, {0, 10});
    }
    return tanks;
}

} // namespace driveloop
