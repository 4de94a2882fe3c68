#include "tools/tyre/tyre_rig.h"

#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

/// The greatest size of a force as one slip goes from 0 to `end`.
double greatest_force(const TyreRig& rig, double load, double TyrePoint::* slip, double end,
                      double TyreForces::* force) {
    constexpr int steps = 500;
    TyrePoint point = rig.rolling(load);
    double greatest = 0;
    for (int i = 1; i <= steps; ++i) {
        point.*slip = end * i / steps;
        greatest = std::max(greatest, std::abs(rig.at(point).*force));
    }
    return greatest;
}

std::vector<std::string> estimates_in(const TirFile& tir) {
    const std::initializer_list<std::pair<const char*, bool>> given{
        {"width", tir.width.has_value()},
        {"inertia", tir.inertia.has_value()},
        {"rolling resistance", magic_rolling_arm(tir.coefficients) > 0},
        {"vertical stiffness", tir.vertical.nominal.has_value()},
        {"longitudinal stiffness", tir.longitudinal.nominal.has_value()},
        {"lateral stiffness", tir.lateral.nominal.has_value()}};
    std::vector<std::string> estimates;
    for (const auto& [name, is_given] : given) {
        if (!is_given) {
            estimates.emplace_back(name);
        }
    }
    return estimates;
}

} // namespace

TyreRig::TyreRig(std::string name, const TyreSettings& settings, double friction)
    : name_(std::move(name)), tyre_(settings), friction_(friction) {}

TyreRig::TyreRig(std::string name, const TirFile& tir, std::optional<double> friction)
    : name_(std::move(name)), tyre_(tyre_of(tir)),
      friction_(friction.value_or(MagicTreadSettings{}.test_friction)), tir_(tir) {}

const MagicCoefficients* TyreRig::coefficients() const {
    const auto* magic = std::get_if<MagicTreadSettings>(&tyre_.settings().tread);
    return magic != nullptr ? &magic->coefficients : nullptr;
}

ValidRange TyreRig::range(TyreInput input) const {
    return coefficients() != nullptr ? coefficients()->range(input) : ValidRange{};
}

bool TyreRig::depends_on_pressure() const {
    return coefficients() != nullptr && coefficients()->nominal_pressure > 0;
}

TyrePoint TyreRig::rolling(double load) const {
    return {.load = load, .speed = coefficients() != nullptr ? coefficients()->nominal_speed : 20};
}

std::vector<double> TyreRig::typical_loads() const {
    std::vector<double> loads;
    for (const double share : {0.5, 1.0, 1.5, 2.0}) {
        loads.push_back(range(TyreInput::load).nearest(share * nominal_load(tyre_.settings())));
    }
    loads.erase(std::ranges::unique(loads).begin(), loads.end());
    return loads;
}

std::string TyreRig::model() const {
    if (const MagicCoefficients* c = coefficients()) {
        return fmt::format("Magic Formula{}, {} side{}", tir_ ? " (" + tir_->kind + ")" : "",
                           c->measured_on_right ? "right" : "left",
                           c->pressure > 0 ? fmt::format(", {:.3g} bar", c->pressure / bar) : "");
    }
    const auto* linear = std::get_if<LinearTreadSettings>(&tyre_.settings().tread);
    return linear == nullptr                               ? "TMeasy"
           : linear->stiffness[0] == rigid_tread_stiffness ? "constant"
                                                           : "linear";
}

std::string TyreRig::force_table() const {
    std::string text = "  load N  braking peak  locked  cornering peak  cornering stiffness N/deg\n";
    for (const double load : typical_loads()) {
        TyrePoint locked = rolling(load);
        locked.kappa = -1;
        const double cornering = (greatest_force(*this, load, &TyrePoint::alpha, -0.5, &TyreForces::fy) +
                                  greatest_force(*this, load, &TyrePoint::alpha, 0.5, &TyreForces::fy)) /
                                 2;
        text += fmt::format("{:8.0f}  {:12.3f}  {:6.3f}  {:14.3f}  {:25.0f}\n", load,
                            greatest_force(*this, load, &TyrePoint::kappa, -1, &TyreForces::fx) / load,
                            std::abs(at(locked).fx) / load, cornering / load,
                            tyre_.cornering_stiffness(load) * degree);
    }
    return text;
}

std::string TyreRig::summary() const {
    const TyreSettings& tyre = tyre_.settings();
    std::string text = fmt::format(
        "{}, nominal load {:.0f} N\n"
        "radius {:.0f} mm, width {:.0f} mm, inertia {:.3g} kg·m², rolling resistance {:.4f}\n"
        "stiffness {:.0f} kN/m vertically, {:.0f} along and {:.0f} across\n",
        model(), nominal_load(tyre), 1000 * tyre.radius, 1000 * tyre.width, tyre.inertia,
        tyre.rolling_resistance, tyre.stiffness.z / 1000, tyre.stiffness.x / 1000, tyre.stiffness.y / 1000);
    for (std::size_t i = 0; i < tyre_input_count; ++i) {
        const auto input = static_cast<TyreInput>(i);
        if (const ValidRange valid = range(input); std::isfinite(valid.low) || std::isfinite(valid.high)) {
            text += "valid for " + describe_range(input, valid) + "\n";
        }
    }
    text += fmt::format("force over load on ground of friction {:g}:\n", friction_) + force_table();
    if (tir_) {
        for (const std::string& note : tir_->notes) {
            text += "Note: " + note + ".\n";
        }
        if (const auto estimates = estimates_in(*tir_); !estimates.empty()) {
            text += "Note: estimated, since the file has none: " + joined(estimates) + ".\n";
        }
    }
    return text;
}

std::string describe_range(TyreInput input, const ValidRange& range) {
    constexpr std::array names{"load", "slip ratio", "slip angle", "camber", "pressure"};
    constexpr std::array units{" N", "", " rad", " rad", " Pa"};
    const auto i = static_cast<std::size_t>(input);
    const std::string limits = std::isinf(range.low) ? fmt::format("up to {:.7g}", range.high)
                               : std::isinf(range.high)
                                   ? fmt::format("from {:.7g}", range.low)
                                   : fmt::format("{:.7g} to {:.7g}", range.low, range.high);
    return fmt::format("{} {}{}", names.at(i), limits, units.at(i));
}

} // namespace driveloop
