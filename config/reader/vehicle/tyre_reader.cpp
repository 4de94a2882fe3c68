#include "config/reader/vehicle/tyre_reader.h"

#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

enum class TyreModel : std::uint8_t { constant, linear, tmeasy, magic_formula };

/// The carcass's stiffness along and across, over its vertical stiffness, where nothing gives them.
constexpr double usual_longitudinal_share = 1.2;
constexpr double usual_lateral_share = 0.7;

/// Rubber's loss is a nearly fixed share of its stiffness, as a time.
Vec3 usual_damping(const Vec3& stiffness) {
    return {0.004 * stiffness.x, 0.004 * stiffness.y, 0.001 * stiffness.z};
}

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

/// Reads the curves' keys that are there, so that a tyre which extends another can change its model alone.
void pass_over_curves(const Section& tyre) {
    for (const char* direction : {"longitudinal", "lateral"}) {
        const Section curve = tyre.section(direction);
        for (const char* key : {"stiffness", "peak", "peak_slip", "sliding", "sliding_slip"}) {
            if (curve.has(key)) {
                read_pair(curve, key);
            }
        }
    }
}

/// `from_file` gives the values of the keys that are left out; without it the main ones are required.
TyreSettings read_carcass(const Section& tyre, const std::optional<TyreSettings>& from_file, double load) {
    const TyreSettings file = from_file.value_or(TyreSettings{});
    const auto read = [&](std::string_view key, double fallback, Quantity quantity, Range range = positive) {
        return from_file ? tyre.value_or(key, fallback, quantity, range) : tyre.value(key, quantity, range);
    };
    TyreSettings settings{.width = read("width", file.width, Quantity::length),
                          .inertia = read("inertia", file.inertia, Quantity::inertia),
                          .rolling_resistance = read("rolling_resistance", file.rolling_resistance,
                                                     Quantity::number, {0, 0.5})};

    const double vertical = read("vertical_stiffness", file.stiffness.z, Quantity::stiffness);
    const Vec3 usual =
        from_file ? file.stiffness : vertical * Vec3{usual_longitudinal_share, usual_lateral_share, 1};
    settings.stiffness = {tyre.value_or("longitudinal_stiffness", usual.x, Quantity::stiffness, positive),
                          tyre.value_or("lateral_stiffness", usual.y, Quantity::stiffness, positive),
                          vertical};
    const Vec3 damping = usual_damping(settings.stiffness);
    settings.damping = {tyre.value_or("longitudinal_damping", damping.x, Quantity::damping, not_negative),
                        tyre.value_or("lateral_damping", damping.y, Quantity::damping, not_negative),
                        tyre.value_or("vertical_damping", from_file ? file.damping.z : damping.z,
                                      Quantity::damping, not_negative)};

    settings.torque_at_loaded_radius = tyre.choice("torque_radius", {"rolling", "loaded"}, 0) == 1;

    constexpr Range radius_range{0.02, 5};
    if (tyre.has("rolling_radius")) {
        settings.radius =
            tyre.value("rolling_radius", Quantity::length, radius_range) - rolling_radius(0, load / vertical);
        if (tyre.has("radius")) {
            tyre.refuse("radius", "both radius and rolling_radius are given",
                        "Keep one; the other follows from the vertical stiffness.");
        }
    } else {
        settings.radius = read("radius", file.radius, Quantity::length, radius_range);
    }
    return settings;
}

double read_trail(const Section& tyre, double fallback) {
    return tyre.value_or("pneumatic_trail", fallback, Quantity::length, {0, 1});
}

double read_camber_stiffness(const Section& tyre) {
    return tyre.value_or("camber_stiffness", 0, Quantity::number, {0, 5});
}

/// The keys in which versions of TMeasy differ.
TmeasySettings read_tmeasy_form(const Section& tyre) {
    return {.force_along_slip = tyre.choice("combined_slip", {"weighted", "along_slip"}, 0) == 1,
            .parabolic_fall = tyre.choice("fall", {"cubic", "parabolic"}, 0) == 1,
            .trail_end = tyre.value_or("trail_end", 0, Quantity::number, {0.2, 10})};
}

double read_test_friction(const Section& tyre) {
    return tyre.value_or("test_friction", MagicTreadSettings{}.test_friction, Quantity::number, {0.05, 3});
}

LinearTreadSettings read_linear_tread(const Section& tyre, bool constant, double load, double trail) {
    LinearTreadSettings tread{
        .nominal_load = load, .trail = constant ? 0 : trail, .camber_stiffness = read_camber_stiffness(tyre)};
    const Checkpoint checkpoint(tyre);
    pass_over_curves(tyre);
    const std::array curves{tyre.section("longitudinal"), tyre.section("lateral")};
    for (std::size_t i = 0; i < 2 && checkpoint.clean(); ++i) {
        tread.stiffness.at(i) = constant ? rigid_tread_stiffness : read_pair(curves.at(i), "stiffness")[0];
        tread.peak.at(i) = curves.at(i).has("peak") ? read_pair(curves.at(i), "peak")[0] : 1;
    }
    return tread;
}

/// The air carries most of the load, and the carcass the rest.
double stiffening_by_pressure(const Section& tyre) {
    constexpr double carcass_share = 0.15;
    const double nominal = tyre.value_or("nominal_pressure", 0, Quantity::pressure, {0.1 * bar, 20 * bar});
    const double pressure = tyre.value_or("pressure", nominal, Quantity::pressure, {0.1 * bar, 20 * bar});
    if (pressure > 0 && nominal == 0 && !tyre.has("file")) {
        tyre.refuse("pressure", "the tyre has no nominal_pressure for this pressure to be compared with",
                    "Add nominal_pressure: the one at which vertical_stiffness holds.");
    }
    return nominal > 0 && pressure != nominal ? blend(pressure / nominal, 1, carcass_share) : 1;
}

TyreSettings read_described_tyre(const Section& tyre, TyreModel model) {
    const double load = tyre.value("nominal_load", Quantity::force, positive);
    TyreSettings settings = read_carcass(tyre, std::nullopt, load);
    const double trail = read_trail(tyre, 0.1 * settings.radius);
    TmeasySettings tmeasy = read_tmeasy_form(tyre);
    if (model == TyreModel::tmeasy) {
        tmeasy.nominal_load = load;
        tmeasy.longitudinal = read_slip_curve(tyre.section("longitudinal"));
        tmeasy.lateral = read_slip_curve(tyre.section("lateral"));
        tmeasy.trail = trail;
        tmeasy.camber_stiffness = read_camber_stiffness(tyre);
        settings.tread = tmeasy;
    } else {
        settings.tread = read_linear_tread(tyre, model == TyreModel::constant, load, trail);
    }
    read_test_friction(tyre);
    settings.stiffness.z *= stiffening_by_pressure(tyre);
    if (tyre.has("file")) {
        static_cast<void>(tyre.path("file"));
    }
    return settings;
}

std::optional<TirFile> read_tir_key(const Section& tyre) {
    try {
        const std::optional<TextFile> file = tyre.file("file");
        return file ? std::optional(read_tir(*file)) : std::nullopt;
    } catch (const BadInput& error) {
        tyre.refuse("file", error);
        return std::nullopt;
    }
}

void inflate(const Section& tyre, double pressure, MagicCoefficients& coefficients) {
    const ValidRange& range = coefficients.range(TyreInput::pressure);
    if (coefficients.nominal_pressure == 0) {
        tyre.refuse("pressure",
                    "the .tir file has no nominal pressure, so it says nothing of other pressures",
                    "Remove pressure, or use a file measured at the pressure wanted.");
    } else if (!range.holds(pressure) || pressure < 0.1 * coefficients.nominal_pressure) {
        tyre.refuse(
            "pressure", fmt::format("the .tir file is not valid at {:g} bar", pressure / bar),
            fmt::format("Its nominal pressure is {:g} bar, and the nearest valid one is {:g} bar.",
                        coefficients.nominal_pressure / bar,
                        range.nearest(std::max(pressure, 0.1 * coefficients.nominal_pressure)) / bar));
    } else {
        coefficients.pressure = pressure;
    }
}

TyreSettings read_measured_tyre(const Section& tyre) {
    std::optional<TirFile> tir = read_tir_key(tyre);
    if (const double pressure = tyre.value_or("pressure", 0, Quantity::pressure, positive);
        tir && pressure > 0) {
        inflate(tyre, pressure, tir->coefficients);
    }
    const TyreSettings file = tir ? tyre_of(*tir) : TyreSettings{.tread = MagicTreadSettings{}};
    TyreSettings settings = read_carcass(
        tyre, file, tyre.value_or("nominal_load", nominal_load(file), Quantity::force, positive));
    settings.tread = file.tread;
    std::get<MagicTreadSettings>(settings.tread).test_friction = read_test_friction(tyre);
    read_trail(tyre, 0);
    read_tmeasy_form(tyre);
    read_camber_stiffness(tyre);
    pass_over_curves(tyre);
    return settings;
}

} // namespace

TyreSettings tyre_of(const TirFile& tir) {
    const MagicCoefficients& c = tir.coefficients;
    const double load = c.scaled_load();
    const double overpressure = c.overpressure(c.pressure);
    const double width = tir.width.value_or(0.6 * c.radius);
    const double vertical = tir.vertical.at(overpressure).value_or(load / (0.06 * c.radius));
    const Vec3 stiffness{tir.longitudinal.at(overpressure).value_or(usual_longitudinal_share * vertical),
                         tir.lateral.at(overpressure).value_or(usual_lateral_share * vertical), vertical};
    Vec3 damping = usual_damping(stiffness);
    damping.z = tir.vertical_damping.value_or(damping.z);
    const double arm = magic_rolling_arm(c);
    return {.radius = c.radius,
            .width = width,
            // About 1.2 kg·m² for a car's wheel and 13 for a heavy truck's.
            .inertia = tir.inertia.value_or(650 * width * square(square(c.radius))),
            .stiffness = stiffness,
            .damping = damping,
            .rolling_resistance = arm > 0 ? arm / rolling_radius(c.radius, load / vertical) : 0.01,
            .tread = MagicTreadSettings{.nominal_load = load, .coefficients = c}};
}

TyreSettings read_tyre(const Section& tyre) {
    const TyreModel usual = tyre.has("file") ? TyreModel::magic_formula : TyreModel::tmeasy;
    const auto model = static_cast<TyreModel>(tyre.choice(
        "model", {"constant", "linear", "tmeasy", "magic_formula"}, static_cast<std::size_t>(usual)));
    return model == TyreModel::magic_formula ? read_measured_tyre(tyre) : read_described_tyre(tyre, model);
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
                       "Describe one in a table such as [tyre.road], and name it in each axle.");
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
