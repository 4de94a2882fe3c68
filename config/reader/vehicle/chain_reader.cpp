#include "config/reader/vehicle/chain_parts.h"

#include <fmt/format.h>

#include <numeric>

namespace driveloop {
namespace {

constexpr std::size_t most_followers = 15;

/// The first unit is called "vehicle".
std::vector<std::string> unit_names(const Section& vehicle) {
    std::vector<std::string> names = vehicle.section("unit").keys();
    names.resize(std::min(names.size(), most_followers));
    names.insert(names.begin(), "vehicle");
    return names;
}

std::string titled(const std::vector<std::string>& names, std::size_t unit) {
    return unit == 0 ? "the vehicle" : "unit " + names[unit];
}

double mass_of(const UnitSettings& unit) {
    return std::accumulate(unit.axles.begin(), unit.axles.end(), laden_body(unit).mass,
                           [](double sum, const AxleSettings& axle) { return sum + axle.unsprung_mass; });
}

/// One for each axle. The place of a pair of sprockets is only kept.
std::vector<TyreSettings> read_tyres(const Section& vehicle, const std::vector<Section>& axles) {
    if (!vehicle.has("tracks")) {
        return read_axle_tyres(vehicle, axles);
    }
    std::vector<TyreSettings> tyres;
    if (axles.size() > 1) {
        tyres = read_axle_tyres(vehicle, {axles.begin() + 1, axles.end()});
    }
    tyres.emplace(tyres.begin());
    return tyres;
}

/// Each unit's axles.
std::vector<std::vector<Section>> deal_axles(const Section& vehicle, const std::vector<std::string>& names,
                                             const std::vector<Section>& axles) {
    std::vector<std::vector<Section>> dealt(names.size());
    std::size_t unit = 0;
    for (std::size_t a = 0; a < axles.size(); ++a) {
        const std::size_t named = axles[a].choice("unit", names, 0);
        if (named < unit) {
            axles[a].refuse(
                "unit",
                fmt::format("axle {} is on {}, but the one before it is on {}", a + 1, titled(names, named),
                            titled(names, unit)),
                "Name each axle's unit, and number the axles in the order that the units are written.");
        }
        unit = std::max(unit, named);
        dealt[unit].push_back(axles[a]);
    }
    for (std::size_t u = 0; u < names.size() && !axles.empty(); ++u) {
        if (dealt[u].empty()) {
            vehicle.section("unit").refuse(names[std::max<std::size_t>(u, 1)],
                                           titled(names, u) + " has no axle",
                                           fmt::format("Give one of the axles unit = \"{}\".", names[u]));
        }
    }
    return dealt;
}

/// Each unit's leader. After a problem, every unit follows the one before it.
std::vector<std::size_t> read_leaders(const std::vector<Section>& units,
                                      const std::vector<std::string>& names) {
    std::vector<std::size_t> leaders{0};
    for (std::size_t u = 1; u < units.size(); ++u) {
        leaders.push_back(units[u].choice("follows", names, u - 1));
    }
    for (std::size_t u = 1; u < units.size(); ++u) {
        if (leaders[u] < u) {
            continue;
        }
        std::vector<std::string> path{names[u]};
        std::size_t reached = u;
        do {
            reached = leaders[reached];
            path.push_back(names[reached]);
        } while (reached != 0 && reached != u && path.size() <= units.size());
        units[u].refuse("follows",
                        reached == 0 ? fmt::format("{} is written before its leader, {}", names[u], path[1])
                                     : fmt::format("the chain loops: {}", fmt::join(path, " follows ")),
                        "Write the units from the front; each follows \"vehicle\" or a unit before it.");
        leaders[u] = u - 1;
    }
    return leaders;
}

void read_trailer(const Section& unit, FollowerSettings& follower) {
    follower.legs = read_legs(unit.section("legs"), follower.joint, mass_of(follower.unit));
    if (unit.has("parked")) {
        const std::vector<double> place = unit.values("parked", Quantity::length, {-1e4, 1e4}, 2);
        follower.parked = {place[0], place[1]};
    }
}

void check_links(const ChainSettings& chain, const std::vector<Section>& units) {
    for (std::size_t f = 0; f < chain.followers.size(); ++f) {
        const FollowerSettings& follower = chain.followers[f];
        if (!can_uncouple(follower.joint.type) && f + 1 >= own_unit_count(chain)) {
            units[f + 1].section("joint").refuse(
                "type", fmt::format("{} is bolted on, but comes after a trailer", follower.name),
                "Join a trailer's parts by a fifth_wheel; pitch.limits = [0, 0] makes it a turntable.");
        }
        for (const FollowerSettings& other : std::span(chain.followers).first(f)) {
            if (other.leader == follower.leader && !other.parked && !follower.parked) {
                units[f + 1].refuse("follows",
                                    fmt::format("{} and {} are on one hitch", other.name, follower.name),
                                    "Let one follow the other, or start one of them parked.");
            }
        }
    }
}

} // namespace

std::vector<Section> unit_sections(const Section& vehicle) {
    const std::vector<std::string> names = unit_names(vehicle);
    std::vector<Section> units{vehicle};
    for (const std::string& name : std::span(names).subspan(1)) {
        units.push_back(vehicle.section("unit").section(name));
    }
    return units;
}

ChainSettings read_chain(const Section& vehicle, const std::vector<Section>& axles) {
    const Checkpoint checkpoint(vehicle);
    if (signal_names(vehicle.section("unit"), "unit").size() > most_followers) {
        vehicle.refuse("unit", "the chain is too long",
                       fmt::format("Give at most {} units.", most_followers));
    }
    const std::vector<std::string> names = unit_names(vehicle);
    const std::vector<Section> units = unit_sections(vehicle);
    const std::vector<std::vector<Section>> dealt = deal_axles(vehicle, names, axles);
    const std::vector<std::size_t> leaders = read_leaders(units, names);
    const std::vector<TyreSettings> tyres = read_tyres(vehicle, axles);

    ChainSettings chain;
    std::vector<std::optional<Hitch>> hitches;
    for (std::size_t u = 0; u < units.size(); ++u) {
        const std::size_t first = axles_before(chain, u);
        UnitSettings unit =
            read_unit(units[u], dealt[u], first, std::span(tyres).subspan(first, dealt[u].size()));
        hitches.push_back(read_hitch(units[u]));
        if (u == 0) {
            chain.unit = std::move(unit);
            continue;
        }
        const std::size_t leader = leaders[u];
        const std::optional<Hitch>& hitch = hitches[leader];
        if (!hitch) {
            units[u].refuse("joint", fmt::format("{} has no hitch for {}", titled(names, leader), names[u]),
                            "Give it a [hitch] with a type, an overhang and a height.");
        }
        const JointSettings joint =
            read_joint(units[u], titled(names, u) + " and " + titled(names, leader), hitch.value_or(Hitch{}),
                       mass_of(unit) + mass_of(chain.unit_at(leader)));
        chain.followers.push_back({names[u], std::move(unit), leader, joint});
        if (can_uncouple(joint.type)) {
            read_trailer(units[u], chain.followers.back());
        }
    }
    if (vehicle.has("anchor")) {
        chain.anchor = read_anchor(vehicle.section("anchor"), mass_of(chain.unit));
    }
    if (checkpoint.clean()) {
        check_links(chain, units);
    }
    if (checkpoint.clean() && axles.size() >= 2) {
        check_stance(chain, units, axles);
    }
    return chain;
}

} // namespace driveloop
