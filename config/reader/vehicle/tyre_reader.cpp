#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

std::array<double, 2> read_pair(const Section& section, std::string_view key) {
    const Checkpoint checkpoint(section);
    const std::vector<double> values = read_each(section, key, Quantity::number, positive, 2);
    // The straight line through the pair is followed from no load to 2.5 times the nominal one.
    if (checkpoint.clean() && (values[1] < 0.4 * values[0] || values[1] > 1.8 * values[0])) {
        section.refuse(key,
                       fmt::format("{} changes too much between the nominal load and twice that load", key),
                       "Keep the second value within 0.4 to 1.8 times the first; forces are per unit load.");
    }
    return {values[0], values[1]};
}

SlipCurve read_slip_curve(const Section& section) {
    const Checkpoint checkpoint(section);
    const SlipCurve curve{read_pair(section, "stiffness"), read_pair(section, "peak"),
                          read_pair(section, "peak_slip"), read_pair(section, "sliding"),
                          read_pair(section, "sliding_slip")};
    for (std::size_t i = 0; i < 2 && checkpoint.clean(); ++i) {
        if (curve.stiffness[i] * curve.peak_slip[i] <= curve.peak[i]) {
            section.refuse("peak_slip",
                           "even a straight line of this stiffness would not reach the peak by this slip",
                           fmt::format("Give about {:.2g}, which is 2.5 × peak / stiffness.",
                                       2.5 * curve.peak[i] / curve.stiffness[i]));
        }
        if (curve.sliding[i] > curve.peak[i]) {
            section.refuse("sliding", "the sliding force is above the peak",
                           fmt::format("Give at most {:g}.", curve.peak[i]));
        }
        if (curve.sliding_slip[i] <= curve.peak_slip[i]) {
            section.refuse("sliding_slip", "full sliding comes before the peak",
                           fmt::format("Give more than {:g}.", curve.peak_slip[i]));
        }
    }
    return curve;
}

/// Tyres side by side share one spin, so they act as one that is that many times as strong and as heavy.
TyreSettings side_by_side(TyreSettings tyre, double count) {
    tyre.width *= count;
    tyre.inertia *= count;
    tyre.stiffness = count * tyre.stiffness;
    tyre.damping = count * tyre.damping;
    std::get<TmeasySettings>(tyre.tread).nominal_load *= count;
    return tyre;
}

} // namespace

TyreSettings read_tyre(const Section& tyre) {
    TyreSettings settings{.width = tyre.value("width", Quantity::length, positive),
                          .inertia = tyre.value("inertia", Quantity::inertia, positive),
                          .rolling_resistance = tyre.value("rolling_resistance", Quantity::number, {0, 0.5})};
    auto& tread = std::get<TmeasySettings>(settings.tread);
    tread.nominal_load = tyre.value("nominal_load", Quantity::force, positive);

    const double vertical = tyre.value("vertical_stiffness", Quantity::stiffness, positive);
    const Vec3 stiffness{
        tyre.value_or("longitudinal_stiffness", 1.2 * vertical, Quantity::stiffness, positive),
        tyre.value_or("lateral_stiffness", 0.7 * vertical, Quantity::stiffness, positive), vertical};
    settings.stiffness = stiffness;
    // Rubber's loss is a nearly fixed share of its stiffness, as a time.
    settings.damping = {
        tyre.value_or("longitudinal_damping", 0.004 * stiffness.x, Quantity::damping, not_negative),
        tyre.value_or("lateral_damping", 0.004 * stiffness.y, Quantity::damping, not_negative),
        tyre.value_or("vertical_damping", 0.001 * stiffness.z, Quantity::damping, not_negative)};

    constexpr Range radius_range{0.02, 5};
    if (tyre.has("rolling_radius")) {
        settings.radius = tyre.value("rolling_radius", Quantity::length, radius_range) -
                          rolling_radius(0, tread.nominal_load / vertical);
        if (tyre.has("radius")) {
            tyre.refuse("radius", "both radius and rolling_radius are given",
                        "Keep one; the other follows from the vertical stiffness.");
        }
    } else {
        settings.radius = tyre.value("radius", Quantity::length, radius_range);
    }

    tread.trail = tyre.value_or("pneumatic_trail", 0.1 * settings.radius, Quantity::length, {0, 1});
    tread.longitudinal = read_slip_curve(tyre.section("longitudinal"));
    tread.lateral = read_slip_curve(tyre.section("lateral"));
    return settings;
}

std::vector<TyreSettings> read_axle_tyres(const Section& vehicle, const std::vector<Section>& axles) {
    const Section section = vehicle.section("tyre");
    const std::vector<std::string> names = section.keys();
    std::vector<TyreSettings> kinds;
    kinds.reserve(names.size());
    for (const std::string& name : names) {
        kinds.push_back(read_tyre(section.section(name)));
    }
    if (names.empty()) {
        vehicle.refuse("tyre", "the vehicle has no tyre",
                       "describe one in a table such as [tyre.road], and name it in each axle");
    }
    std::vector<TyreSettings> tyres;
    for (const Section& axle : axles) {
        const double count = axle.flag_or("dual_wheels", false) ? 2 : 1;
        tyres.push_back(names.empty() ? TyreSettings{}
                                      : side_by_side(kinds[axle.choice("tyre", names)], count));
    }
    return tyres;
}

} // namespace driveloop
