#include "config/reader/vehicle/chain_parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

/// One unit with its tables. Its axles are numbered from `first_axle`.
struct WrittenUnit {
    const UnitSettings& unit;
    const Section& section;
    std::span<const Section> axles;
    std::size_t first_axle;
    bool on_its_own;
};

void check_balance(const WrittenUnit& written, const UnitAtRest& rest, bool laden) {
    const UnitSettings& unit = written.unit;
    const auto refuse = [&](const std::string& cause) {
        (laden ? written.section : written.section.section("body"))
            .refuse(laden ? "payload" : "cg", "the vehicle would tip: " + cause,
                    written.on_its_own
                        ? fmt::format("Put the centre of gravity between the axles, from x = {:g} to {:g} m.",
                                      unit.axles.back().x, unit.axles.front().x)
                        : "Check the centres of gravity, and the places of the axles and joints.");
    };
    for (std::size_t a = 0; a < unit.axles.size(); ++a) {
        const double load = rest.wheel_loads[a];
        if (load <= 0) {
            refuse(fmt::format("axle {} carries no weight", written.first_axle + a + 1));
            return;
        }
        if (load > unit.tyres[a].stiffness.z * unit.tyres[a].radius / 2) {
            written.axles[a].refuse("tyre",
                                    fmt::format("a load of {:.0f} N would flatten this axle's tyres", load),
                                    "Check the masses, and the tyre's vertical_stiffness and radius.");
            return;
        }
    }
    if (std::abs(rest.sag.y) > 100) {
        refuse("neither its axles nor its joints hold this unit level");
    }
}

void check_centre_and_springs(const WrittenUnit& written, const UnitAtRest& unladen) {
    const UnitSettings& unit = written.unit;
    const Vec3 centre = laden_body(unit).centre;
    const double track = std::ranges::max(unit.axles, {}, &AxleSettings::track).track;
    if (2 * std::max(std::abs(centre.y), std::abs(unit.body.centre.y)) >= track || centre.z <= 0 ||
        centre.z > 4 * track) {
        written.section.section("body").refuse(
            "cg",
            fmt::format("the vehicle could not stand: with its payloads, its centre of gravity is {:.3g} m "
                        "left of centre and {:.3g} m high, on a track of {:.3g} m",
                        centre.y, centre.z, track),
            "Give each cg as [forward, left, up] from the ground, and check its units.");
        return;
    }
    for (std::size_t a = 0; a < unit.axles.size(); ++a) {
        const double force = (unladen.springs[a][0] + unladen.springs[a][1]) / 2;
        if (force > 5 * unit.axles[a].spring_rate) {
            written.axles[a].refuse(
                "spring_rate",
                fmt::format("a spring this soft would be {:.3g} m shorter under the body's weight",
                            force / unit.axles[a].spring_rate),
                fmt::format("Check its unit; about {:.0f} N/mm would be usual here.", force / 150));
        }
    }
}

} // namespace

void check_stance(const ChainSettings& chain, const std::vector<Section>& units,
                  const std::vector<Section>& axles) {
    const Checkpoint checkpoint(units.front());
    const std::vector<UnitAtRest> unladen = chain_at_rest(chain, false);
    const std::vector<UnitAtRest> laden = chain_at_rest(chain, true);
    // A unit's faults upset its leader too, so the last one is blamed.
    for (std::size_t u = units.size(); u-- > 0;) {
        if (!checkpoint.clean() || chain.unit_at(u).tracks) {
            break;
        }
        const std::size_t first = axles_before(chain, u);
        const WrittenUnit written{chain.unit_at(u), units[u], std::span(axles).subspan(first), first,
                                  units.size() == 1};
        check_balance(written, unladen[u], false);
        if (checkpoint.clean()) {
            check_balance(written, laden[u], true);
        }
        if (checkpoint.clean()) {
            check_centre_and_springs(written, unladen[u]);
        }
    }
}

} // namespace driveloop
