#include "rt_core/world/cargo.h"

namespace driveloop {
namespace {

constexpr double most_extra = 10; ///< times the laden unit's mass
constexpr double most_shift = 20; ///< m

MassProperties changed(const MassProperties& payload, const PayloadChange& change) noexcept {
    const auto [extra, x, y, z, dropped] = change;
    const double mass = dropped != 0 ? 0 : std::max(payload.mass + extra, 0.0);
    const double scale = payload.mass > 0 ? mass / payload.mass : 0;
    const Mat3& inertia = payload.inertia;
    return {mass, payload.centre + Vec3{x, y, z}, {scale * inertia.x, scale * inertia.y, scale * inertia.z}};
}

} // namespace

Cargo::Cargo(const UnitSettings& unit, const std::string& prefix, SignalTable& table)
    : payloads_(unit.payloads.begin(), unit.payloads.end()) {
    const double extra = most_extra * laden_body(unit).mass;
    for (const Payload& payload : unit.payloads) {
        const std::string name = prefix + "payload." + payload.name + ".";
        first_inputs_.push_back(table.add_input(
            {name + "extra_mass", "kg", "added to this load; negative to unload", false, -extra, extra}));
        for (const auto& [axis, way] : {std::pair{"x", "forward"}, {"y", "to the left"}, {"z", "up"}}) {
            table.add_input({name + "shift_" + axis, "m", std::string("moves this load ") + way, false,
                             -most_shift, most_shift});
        }
        add_switch(table, name + "drop", "1 takes this load off");
    }
    for (const TankSettings& tank : unit.tanks) {
        if (can_slosh(tank)) {
            liquid_outputs_.push_back(
                {table,
                 prefix + "tank." + tank.name + ".",
                 {{"sway", "rad",
                   "the surface's tilt against the tank; positive with the liquid to the left"},
                  {"surge", "rad",
                   "the surface's tilt against the tank; positive with the liquid forward"}}});
        }
    }
}

std::optional<MassProperties> Cargo::update(std::span<PayloadChange> applied,
                                            std::span<const double> signals) const noexcept {
    bool same = true;
    for (std::size_t p = 0; p < payloads_.size(); ++p) {
        const std::span<const double> asked = signals.subspan(first_inputs_[p], applied[p].size());
        if (!std::ranges::equal(asked, applied[p])) {
            std::ranges::copy(asked, applied[p].begin());
            same = false;
        }
    }
    if (same) {
        return std::nullopt;
    }
    MassProperties sum;
    for (std::size_t p = 0; p < payloads_.size(); ++p) {
        sum = joined(sum, changed(payloads_[p], applied[p]));
    }
    return sum;
}

void Cargo::publish(const UnitState& unit, std::span<double> signals) const noexcept {
    for (std::size_t t = 0; t < liquid_outputs_.size(); ++t) {
        liquid_outputs_[t].write(signals, unit.liquids[t].angle[0], -unit.liquids[t].angle[1]);
    }
}

} // namespace driveloop
