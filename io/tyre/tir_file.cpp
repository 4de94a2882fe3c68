#include "io/tyre/tir_file.h"

#include "io/text/strings.h"
#include "io/tyre/tir_units.h"
#include "rt_core/tyre/magic_formula.h"

#include <fmt/core.h>

#include <span>

namespace driveloop {
namespace {

constexpr auto supported = "Use a Magic Formula file: MF-Tyre 5.0 to 5.2 (FITTYP 5, 6, 21 or 52), PAC2002, "
                           "or MF-Tyre 6.1 or 6.2 (FITTYP 61 or 62).";

class TirReader {
public:
    explicit TirReader(const TextFile& file) : entries_(file) {}

    TirFile read() {
        read_kind();
        entries_.problems().throw_if_any(); // another kind's keys would only add noise
        units_ = read_tir_units(entries_);
        read_conditions();
        read_scaling();
        read_families();
        read_ranges();
        read_structure();
        entries_.problems().throw_if_any();
        check_needs();
        entries_.problems().throw_if_any();
        check_forces();
        entries_.problems().throw_if_any();
        choose_combination();
        stiffness_from_relaxation();
        entries_.problems().throw_if_any();
        return tir_;
    }

private:
    MagicCoefficients& c() { return tir_.coefficients; }
    void refuse(std::string_view key, std::string_view section, std::string cause, std::string remedy) {
        entries_.problems().add(entries_.origin(key, section), std::move(cause), std::move(remedy));
    }
    void set(double& target, std::string_view key, double unit = 1) {
        if (const auto value = entries_.number(key)) {
            target = *value * unit;
        }
    }
    /// Files write 0 for a size that was not measured.
    std::optional<double> size(std::string_view key, double unit = 1) {
        const double value = entries_.number(key).value_or(0);
        if (value < 0) {
            refuse(key, "", fmt::format("{} is negative", key), "Give a positive value.");
        }
        return value > 0 ? std::optional(value * unit) : std::nullopt;
    }

    void read_kind();
    void read_conditions();
    void read_scaling();
    void read_families();
    void read_ranges();
    void read_structure();
    void check_needs();
    void check_forces();
    void choose_combination();
    void stiffness_from_relaxation();

    TirEntries entries_;
    TirUnits units_;
    TirFile tir_;
};

void TirReader::read_kind() {
    const std::string written = entries_.word("PROPERTY_FILE_FORMAT");
    const std::string format = name_key(written);
    const bool pac2002 = format == "pac2002";
    const bool motorcycle = entries_.number("PCY2").has_value() || format.find("mc") != std::string::npos;
    const bool magic = pac2002 || format.empty() || format == "user" || format.starts_with("mf") ||
                       format.starts_with("swift");
    const double fit = entries_.number("FITTYP").value_or(format == "mf05" ? 5 : pac2002 ? 6 : 0);
    if (entries_.empty()) {
        refuse("", "", "this is not a tyre property file: it has no KEY = value line", supported);
    } else if (!magic || motorcycle) {
        refuse("PROPERTY_FILE_FORMAT", "MODEL",
               fmt::format("tyres of the kind {} are not supported",
                           magic ? "MF-MCTyre (motorcycle)" : in_quotes(written)),
               supported);
    } else if (fit == 61 || fit == 62) {
        tir_.kind = fit == 61 ? "MF-Tyre 6.1" : "MF-Tyre 6.2";
        c().qsy[7] = 1;
    } else if (fit == 5 || fit == 6 || fit == 21 || fit == 52) {
        c().version = fit == 5 ? MagicVersion::mf_5_0 : MagicVersion::mf_5_2;
        const char* name = fit == 5 ? "MF-Tyre 5.0" : "MF-Tyre 5.2";
        tir_.kind = pac2002 ? "PAC2002" : name;
    } else {
        refuse("FITTYP", "MODEL",
               fit == 0 ? "FITTYP is missing, so the version of the Magic Formula is not known"
                        : fmt::format("FITTYP = {:g} is not supported", fit),
               supported);
    }
}

void TirReader::read_conditions() {
    c().radius = size("UNLOADED_RADIUS", units_.length).value_or(0);
    c().nominal_load = size("FNOMIN", units_.force).value_or(0);
    c().nominal_speed = size("LONGVL", units_.length / units_.time).value_or(c().nominal_speed);
    set(c().low_speed, "VXLOW", units_.length / units_.time);

    const bool pac2002 = !entries_.word("IP_NOM").empty();
    const auto nominal = size(pac2002 ? "IP_NOM" : "NOMPRES");
    const auto inflation = size(pac2002 ? "IP" : "INFLPRES");
    c().nominal_pressure =
        units_.to_pascals(nominal.value_or(inflation.value_or(0))) * size("LIP").value_or(1);
    c().pressure = units_.to_pascals(inflation.value_or(nominal.value_or(0)));

    const std::string side = entries_.word("TYRESIDE");
    if (!side.empty() && side != "LEFT" && side != "RIGHT" && side != "UNKNOWN" && !side.starts_with("SYM")) {
        refuse("TYRESIDE", "MODEL", fmt::format("TYRESIDE is {}", in_quotes(side)),
               "Write 'LEFT', 'RIGHT', 'SYMMETRIC' or 'UNKNOWN'.");
    }
    // A negative USE_MODE asks for the mirror image.
    c().measured_on_right = (side == "RIGHT") != (entries_.number("USE_MODE").value_or(0) < 0);
}

void TirReader::read_scaling() {
    MagicCoefficients& k = c();
    const std::initializer_list<std::pair<const char*, double*>> factors{
        {"LFZO", &k.lfzo},   {"LCX", &k.lcx},   {"LMUX", &k.lmux}, {"LEX", &k.lex},   {"LKX", &k.lkx},
        {"LHX", &k.lhx},     {"LVX", &k.lvx},   {"LCY", &k.lcy},   {"LMUY", &k.lmuy}, {"LEY", &k.ley},
        {"LKY", &k.lky},     {"LHY", &k.lhy},   {"LVY", &k.lvy},   {"LKG", &k.lkyc},  {"LKYC", &k.lkyc},
        {"LTR", &k.ltr},     {"LRES", &k.lres}, {"LKZC", &k.lkzc}, {"LXAL", &k.lxal}, {"LYKA", &k.lyka},
        {"LVYKA", &k.lvyka}, {"LS", &k.ls},     {"LMX", &k.lmx},   {"LVMX", &k.lvmx}, {"LMY", &k.lmy},
        {"LMUV", &k.lmuv}};
    for (const auto& [key, target] : factors) {
        set(*target, key);
    }
    if (k.version != MagicVersion::mf_6_1) {
        set(k.lgax, "LGAX");
        set(k.lgay, "LGAY");
        set(k.lgaz, "LGAZ");
    }
}

void TirReader::read_families() {
    MagicCoefficients& k = c();
    // QPX and QPZ are PAC2002's names for PPMX and PPZ.
    const std::initializer_list<std::pair<const char*, std::span<double>>> families{
        {"PCX", k.pcx}, {"PDX", k.pdx}, {"PEX", k.pex}, {"PKX", k.pkx},  {"PHX", k.phx},  {"PVX", k.pvx},
        {"PPX", k.ppx}, {"RBX", k.rbx}, {"RCX", k.rcx}, {"REX", k.rex},  {"RHX", k.rhx},  {"PCY", k.pcy},
        {"PDY", k.pdy}, {"PEY", k.pey}, {"PKY", k.pky}, {"PHY", k.phy},  {"PVY", k.pvy},  {"PPY", k.ppy},
        {"RBY", k.rby}, {"RCY", k.rcy}, {"REY", k.rey}, {"RHY", k.rhy},  {"RVY", k.rvy},  {"QSX", k.qsx},
        {"QSY", k.qsy}, {"QBZ", k.qbz}, {"QCZ", k.qcz}, {"QDZ", k.qdz},  {"QEZ", k.qez},  {"QHZ", k.qhz},
        {"SSZ", k.ssz}, {"QPZ", k.ppz}, {"PPZ", k.ppz}, {"QPX", k.ppmx}, {"PPMX", k.ppmx}};
    for (const auto& [name, values] : families) {
        for (std::size_t i = 1; i < values.size(); ++i) {
            set(values[i], name + std::to_string(i));
        }
    }
}

void TirReader::read_ranges() {
    constexpr std::array<std::string_view, tyre_input_count> names{"FZ", "KPU", "ALP", "CAM", "PRES"};
    const std::array units{units_.force, 1.0, units_.angle, units_.angle, 1.0};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto input = static_cast<TyreInput>(i);
        const std::string low = fmt::format("{}MIN", names.at(i));
        const std::string high = fmt::format("{}MAX", names.at(i));
        ValidRange& range = c().ranges.at(i);
        set(range.low, low, units.at(i));
        set(range.high, high, units.at(i));
        const bool slip = input == TyreInput::kappa || input == TyreInput::alpha;
        if ((range.low == 0 && range.high == 0) ||
            (input == TyreInput::pressure && c().nominal_pressure == 0)) {
            range = {};
        } else if (range.low > range.high || (slip && !range.holds(0))) {
            refuse(low, "", fmt::format("{} to {} is not a valid range", low, high),
                   slip ? "Give a range that holds 0, or leave both blank."
                        : "Give the lower limit first, or leave both blank.");
        } else if (slip && (range.low == 0 || range.high == 0)) {
            tir_.notes.push_back(fmt::format("{} is 0, so the range of the other side is mirrored",
                                             range.low == 0 ? low : high));
            range = {range.low - range.high, range.high - range.low};
        } else if (input == TyreInput::pressure) {
            range = {units_.to_pascals(range.low), units_.to_pascals(range.high)};
        }
    }
}

void TirReader::read_structure() {
    const double stiffness = units_.force / units_.length;
    const auto read = [&](std::string_view key, std::string_view by_pressure, double scale = 1) {
        return TirStiffness{size(key, scale * stiffness), entries_.number(by_pressure).value_or(0)};
    };
    tir_.width = size("WIDTH", units_.length);
    tir_.inertia = size("IYY", units_.mass * square(units_.length));
    tir_.vertical_damping = size("VERTICAL_DAMPING", stiffness * units_.time);
    tir_.longitudinal = read("LONGITUDINAL_STIFFNESS", "PCFX3");
    tir_.lateral = read("LATERAL_STIFFNESS", "PCFY3");
    tir_.vertical = read("VERTICAL_STIFFNESS", "PFZ1", size("LCZ").value_or(1));
}

void TirReader::check_needs() {
    const MagicCoefficients& k = c();
    const auto need = [&](std::string_view key, double value, std::string_view section,
                          std::string_view meaning) {
        if (value == 0) {
            const bool absent = entries_.word(key).empty();
            refuse(key, section, fmt::format("{}, the {}, is {}", key, meaning, absent ? "missing" : "0"),
                   fmt::format("Give it in [{}]: the tyre cannot be evaluated without it.", section));
        }
    };
    constexpr auto longitudinal = "LONGITUDINAL_COEFFICIENTS";
    constexpr auto lateral = "LATERAL_COEFFICIENTS";
    need("UNLOADED_RADIUS", k.radius, "DIMENSION", "free radius");
    need("FNOMIN", k.nominal_load, "VERTICAL", "nominal load");
    need("LFZO", k.lfzo, "SCALING_COEFFICIENTS", "scale of the nominal load");
    need("PCX1", k.pcx[1], longitudinal, "shape factor of Fx");
    need("PDX1", k.pdx[1], longitudinal, "longitudinal friction");
    need("PKX1", k.pkx[1], longitudinal, "slip stiffness");
    need("PCY1", k.pcy[1], lateral, "shape factor of Fy");
    need("PDY1", k.pdy[1], lateral, "lateral friction");
    need("PKY1", k.pky[1], lateral, "greatest cornering stiffness");
    need("PKY2", k.pky[2], lateral, "load at the greatest cornering stiffness");
    need("PKY4", k.pky[4], lateral, "curvature of the cornering stiffness");
    if (k.qdz[1] != 0) {
        need("QCZ1", k.qcz[1], "ALIGNING_COEFFICIENTS", "shape factor of the trail");
    }
}

/// Finds wrong units, and scale factors that leave no tyre.
void TirReader::check_forces() {
    const MagicCoefficients& k = c();
    if (k.radius < 0.02 || k.radius > 5) {
        refuse("UNLOADED_RADIUS", "", fmt::format("UNLOADED_RADIUS is {:g} m, which is no tyre's", k.radius),
               "Check it against LENGTH in [UNITS].");
    }
    const TyreForces forces = magic_steady_state(k, {k.scaled_load(), 0.01, 0.01, 0, k.nominal_speed});
    const PeakForces peak = magic_peak(k, k.scaled_load());
    const bool grips = peak.x * peak.y * k.lcx * k.lcy != 0 && magic_slip_stiffness(k, k.scaled_load()) > 0 &&
                       magic_cornering_stiffness(k, k.scaled_load()) != 0;
    if (!grips || !std::isfinite(forces.fx + forces.fy + forces.mx + forces.my + forces.mz)) {
        refuse("", "SCALING_COEFFICIENTS", "the coefficients give no usable force at the nominal load",
               "Check that PKX1 and the scale factors LFZO, LCX, LMUX, LKX, LCY, LMUY and LKY are positive.");
    }
}

void TirReader::choose_combination() {
    MagicCoefficients& k = c();
    const bool weights_x = k.rbx[1] * k.rcx[1] != 0;
    const bool weights_y = k.rby[1] * k.rcy[1] != 0;
    const bool asked = entries_.word("FE_METHOD") == "YES";
    k.friction_ellipse = asked || (!weights_x && !weights_y);
    if (k.friction_ellipse) {
        tir_.notes.push_back(fmt::format("{}, so slips combine on a friction ellipse",
                                         asked ? "FE_METHOD is YES" : "RBX1 and RBY1 are absent or 0"));
    } else if (!weights_x || !weights_y) {
        tir_.notes.emplace_back(weights_x ? "RBY1 or RCY1 is 0, so wheel slip costs no side force"
                                          : "RBX1 or RCX1 is 0, so slip angle costs no longitudinal force");
    }
    if (k.qdz[1] == 0) {
        tir_.notes.emplace_back("QDZ1 is absent or 0, so there is no pneumatic trail");
    }
}

/// Files before 6.1 give relaxation lengths, which are slip stiffness over carcass stiffness.
void TirReader::stiffness_from_relaxation() {
    const MagicCoefficients& k = c();
    const auto number = [&](std::string_view key, double fallback) {
        return entries_.number(key).value_or(fallback);
    };
    const double radius = k.radius * k.lfzo;
    const double peak_load = number("PTY2", 0);
    const double length_x = radius * number("PTX1", 0) * number("LSGKP", 1);
    const double length_y =
        radius * number("PTY1", 0) * number("LSGAL", 1) * 2 * peak_load / (1 + square(peak_load));
    if (!tir_.longitudinal.nominal && length_x > 0) {
        tir_.longitudinal.nominal = magic_slip_stiffness(k, k.scaled_load()) / length_x;
    }
    if (!tir_.lateral.nominal && length_y > 0) {
        tir_.lateral.nominal = std::abs(magic_cornering_stiffness(k, k.scaled_load())) / length_y;
    }
}

} // namespace

bool is_tir(const TextFile& file) {
    const std::string name = lower_case(file.name);
    if (name.ends_with(".tir") || name.ends_with(".toml") || name.ends_with(".csv")) {
        return name.ends_with(".tir");
    }
    TirEntries entries({file.name, file.text.substr(0, mebibyte)});
    return !entries.word("FITTYP").empty() || !entries.word("PROPERTY_FILE_FORMAT").empty();
}

TirFile read_tir(const TextFile& file) {
    return TirReader(file).read();
}

} // namespace driveloop
