#include "rt_core/terrain/soil/soil_material.h"

namespace driveloop {
namespace {

/// With rebound off the soil still needs a stiffness to unload along.
constexpr double least_elastic_share = 1e-3;

double tangent(double angle) noexcept {
    const auto [sin, cos] = math::sin_cos(angle);
    return sin / cos;
}

double target_compaction(const CompactionSettings& law, double stress) noexcept {
    if (stress <= 0) {
        return 1 / law.swell;
    }
    const double volume = 1 - law.porosity * law.compression_index * math::log(stress / law.preconsolidation);
    return 1 / std::min(std::max(volume, 1 / law.most), law.swell);
}

} // namespace

StressShares stress_shares(double area) noexcept {
    StressShares shares{};
    double top = 0;
    for (std::size_t layer = 0; layer < soil_layers; ++layer) {
        const double depth2 = square(top + layer_thickness[layer] / 2);
        const double cos2 = depth2 / (depth2 + area * (1 / math::pi));
        shares[layer] = 1 - cos2 * std::sqrt(cos2);
        top += layer_thickness[layer];
    }
    return shares;
}

SoilMaterial::SoilMaterial(const SoilSettings& settings, double step)
    : settings_(settings), power_(-24, [&](double sinkage) { return math::pow(sinkage, settings.exponent); }),
      target_(0, [&](double stress) { return target_compaction(settings.compaction, stress); }),
      elastic_share_(settings.rebound ? 1 / settings.unloading_ratio : least_elastic_share),
      approach_(1 - math::exp(-step / settings.compaction.time)),
      loose_(static_cast<float>(1 / settings.compaction.swell)),
      loose_repose_(tangent(settings.friction_angle)) {
    if (settings.bulldozing) {
        const double root = tangent(math::pi / 4 + settings.friction_angle / 2);
        passive_weight_ =
            settings.density * settings.compaction.initial * standard_gravity * square(root) / 2;
        passive_cohesion_ = 2 * settings.cohesion * root;
    }
}

SoilCell SoilMaterial::untouched(std::uint8_t region) const noexcept {
    SoilCell cell{.cover_compaction = loose_, .region = region};
    cell.compaction.fill(static_cast<float>(settings_.compaction.initial));
    return cell;
}

double SoilMaterial::hardening(double compaction) const noexcept {
    const CompactionSettings& law = settings_.compaction;
    const double change = law.hardening * math::pow(std::abs(compaction - 1), law.hardening_exponent);
    return std::max(1 + std::copysign(change, compaction - 1), 0.1);
}

double SoilMaterial::tan_friction(double compaction) const noexcept {
    const CompactionSettings& law = settings_.compaction;
    const double angle = settings_.friction_angle + law.dilatancy * (compaction - law.critical);
    return compaction == law.critical ? loose_repose_ : tangent(std::clamp(angle, 0.0, 70 * degree));
}

double SoilMaterial::top_compaction(const SoilCell& cell) noexcept {
    // As departures from bank soil, so that bank soil gives exactly 1.
    const double gain = cell.cover * (cell.cover_compaction - 1.0) +
                        layer_thickness[0] * (cell.compaction[0] - 1.0) +
                        layer_thickness[1] * (cell.compaction[1] - 1.0);
    return 1 + gain / (cell.cover + layer_thickness[0] + layer_thickness[1]);
}

void SoilMaterial::begin_contact(SoilCell& cell) const noexcept {
    const double compaction = top_compaction(cell);
    cell.hardening = static_cast<float>(hardening(compaction));
    cell.tan_friction = static_cast<float>(tan_friction(compaction));
}

// Each layer is promised all that its target will take before the one below gets any of the rut's volume.
void SoilMaterial::compact(SoilCell& cell, double pressure, const StressShares& shares) const noexcept {
    double unpromised = cell.excess;
    double taken = 0;
    const auto pack = [&](float& compaction, double thickness, double target) {
        if (target > compaction && unpromised > 0) {
            // Going from a to b takes up thickness × (b − a) / (a b). One division serves for both.
            const double from = compaction;
            const auto next = static_cast<float>(blend(from, target, approach_));
            const double scale = thickness / (from * next * target);
            double volume = scale * target * (next - from);
            compaction = next;
            if (volume > unpromised) {
                compaction = static_cast<float>(thickness / (thickness / from - unpromised));
                volume = thickness / from - thickness / compaction;
            }
            taken += volume;
            unpromised -= scale * next * (target - from);
        }
    };
    if (cell.cover > 0) {
        pack(cell.cover_compaction, cell.cover, target_(pressure));
    }
    const CompactionSettings& law = settings_.compaction;
    for (std::size_t layer = 0; layer < soil_layers && shares[layer] >= law.stress_cutoff; ++layer) {
        const double target = target_(pressure * shares[layer]);
        if (target <= law.initial) {
            break;
        }
        pack(cell.compaction[layer], layer_thickness[layer], target);
    }
    cell.excess = static_cast<float>(cell.excess - taken);
}

// What the cover cannot give flows out from beneath the layers, so that a packed crust sinks with the rut.
double SoilMaterial::take(SoilCell& cell, double volume) const noexcept {
    const double of_cover = std::min<double>(volume * cell.cover_compaction, cell.cover);
    cell.cover = static_cast<float>(cell.cover - of_cover);
    const double of_bank = (volume - of_cover / cell.cover_compaction) * settings_.compaction.initial;
    return settings_.density * (of_cover + of_bank);
}

void SoilMaterial::heap(SoilCell& cell, double mass) const noexcept {
    const double added = mass / settings_.density;
    const double rise = added / loose_;
    const double cover = cell.cover + added;
    cell.cover_compaction = static_cast<float>(cover / (cell.cover / cell.cover_compaction + rise));
    cell.cover = static_cast<float>(cover);
    cell.level = static_cast<float>(cell.level + rise);
    // Pressed back to where it was, a rut that has been filled bears what it bore before.
    cell.sunk = static_cast<float>(std::max(cell.sunk - rise / (1 - elastic_share_), 0.0));
}

double SoilMaterial::gained_mass(const SoilCell& cell) const noexcept {
    const double initial = settings_.compaction.initial;
    double gain = initial * (double{cell.level} + cell.excess + cell.dug) +
                  cell.cover * (1 - initial / cell.cover_compaction);
    for (std::size_t layer = 0; layer < soil_layers; ++layer) {
        gain += layer_thickness[layer] *
                (initial / static_cast<float>(initial) - initial / cell.compaction[layer]);
    }
    return settings_.density * gain;
}

double SoilMaterial::repose(const SoilCell& cell) const noexcept {
    const double packing = cell.cover_compaction - loose_;
    return packing > 1e-4
               ? loose_repose_ * math::exp(std::numbers::ln2 * settings_.compaction.repose_rate * packing)
               : loose_repose_;
}

} // namespace driveloop
