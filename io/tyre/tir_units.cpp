#include "io/tyre/tir_units.h"

#include "io/text/strings.h"
#include "rt_core/math/scalar.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

struct Spelling {
    std::string_view names; ///< the usual one first
    double si = 1;
};

constexpr double pound = 0.45359237;
constexpr double pound_force = pound * standard_gravity;
constexpr double inch = 0.0254;

std::optional<double> read_unit(TirEntries& entries, std::string_view key,
                                std::initializer_list<Spelling> spellings) {
    const std::string written = entries.unit(key);
    if (written.empty()) {
        return std::nullopt;
    }
    const std::string wanted = name_key(written);
    std::vector<std::string> usual;
    for (const auto& [names, si] : spellings) {
        const std::vector<std::string> words = split(names, ' ');
        usual.push_back(words.front());
        for (const std::string& word : words) {
            if (wanted == name_key(word) || (word.size() > 1 && wanted == name_key(word) + "s")) {
                return si;
            }
        }
    }
    entries.problems().add(
        entries.origin(key, "UNITS"),
        fmt::format("{} is not a known unit of {}", in_quotes(lower_case(written)), lower_case(key)),
        "Write one of: " + joined(usual) + ".");
    return std::nullopt;
}

} // namespace

// Without a unit of its own, pressure is force over area. Some files in millimetres give pascals all the
// same; the two readings are a million times apart, and only one is a tyre's.
double TirUnits::to_pascals(double written) const {
    const double derived = written * force / square(length);
    return pressure ? written * *pressure : derived > 1000 * bar ? written : derived;
}

TirUnits read_tir_units(TirEntries& entries) {
    const auto or_si = [&](std::string_view key, std::initializer_list<Spelling> spellings) {
        return read_unit(entries, key, spellings).value_or(1);
    };
    return {or_si("LENGTH", {{"meter metre m"},
                             {"mm millimeter millimetre", 1e-3},
                             {"cm centimeter centimetre", 1e-2},
                             {"km kilometer kilometre", 1e3},
                             {"inch inches in", inch},
                             {"foot feet ft", 12 * inch}}),
            or_si("FORCE", {{"newton n"},
                            {"knewton kilonewton kn", 1e3},
                            {"decanewton dan", 10},
                            {"kg_force kilogram_force kgf", standard_gravity},
                            {"pound_force lbf pound lb", pound_force},
                            {"kpound_force kip", 1e3 * pound_force}}),
            or_si("ANGLE", {{"radian rad"}, {"degree deg", degree}}),
            or_si("MASS", {{"kg kilogram"},
                           {"gram g", 1e-3},
                           {"tonne megagram", 1e3},
                           {"pound_mass lbm pound lb", pound},
                           {"slug", pound_force / (12 * inch)}}),
            or_si("TIME", {{"second sec s"}, {"millisecond ms", 1e-3}, {"minute min", 60}, {"hour h", 3600}}),
            read_unit(entries, "PRESSURE",
                      {{"pascal pa"},
                       {"kpa kilopascal kpascal", 1e3},
                       {"mpa megapascal", 1e6},
                       {"bar", bar},
                       {"psi", pound_force / square(inch)}})};
}

} // namespace driveloop
