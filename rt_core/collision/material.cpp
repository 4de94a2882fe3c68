#include "rt_core/collision/material.h"

#include <algorithm>
#include <tuple>

namespace driveloop {
namespace {

void copy_friction(ContactMaterial& to, const ContactMaterial& from) noexcept {
    to.model = from.model;
    to.axes = from.axes;
    to.rolling_resistance = from.rolling_resistance;
    to.spin_resistance = from.spin_resistance;
}

void merge_friction(ContactMaterial& merged, const ContactMaterial& a, const ContactMaterial& b,
                    MergeRule rule) noexcept {
    const ContactMaterial& earlier = a.model <= b.model ? a : b;
    copy_friction(merged, earlier);
    if (earlier.model == FrictionModel::none || earlier.model == FrictionModel::neutral) {
        copy_friction(merged, {FrictionModel::none, {FrictionAxis{0, 0}, FrictionAxis{0, 0}}});
        return;
    }
    if (a.model != b.model &&
        (rule == MergeRule::standard || std::max(a.model, b.model) == FrictionModel::neutral)) {
        return;
    }
    const auto both = [&](double one, double other) {
        return rule == MergeRule::product ? one * other : std::min(one, other);
    };
    for (std::size_t k = 0; k < 2; ++k) {
        merged.axes[k] = {both(a.axes[k].static_friction, b.axes[k].static_friction),
                          both(a.axes[k].kinetic_friction, b.axes[k].kinetic_friction),
                          std::max(a.axes[k].slip, b.axes[k].slip)};
    }
    merged.rolling_resistance = std::max(a.rolling_resistance, b.rolling_resistance);
    merged.spin_resistance = std::max(a.spin_resistance, b.spin_resistance);
}

/// A belt leads, then a material with a grain.
int claim_on_axes(const ContactMaterial& material) noexcept {
    const bool slides = material.axes[0].slide_speed != 0 || material.axes[1].slide_speed != 0;
    return slides ? 2 : static_cast<int>(material.is_directed());
}

NamedMaterial preset(const char* name, double static_friction, double kinetic_friction, double restitution,
                     double compliance, double rolling_resistance) {
    const FrictionAxis axis{static_friction, kinetic_friction};
    return {name,
            {.axes = {axis, axis},
             .rolling_resistance = rolling_resistance,
             .spin_resistance = rolling_resistance,
             .restitution = restitution,
             .compliance = compliance,
             .damping = usual_relaxation_time / compliance}};
}

} // namespace

MergedMaterial merge(const ContactMaterial& first, const ContactMaterial& second, MergeRule rule) noexcept {
    // Between two that are equally compliant, the deader one counts, so that the order never matters.
    const auto softness = [](const ContactMaterial& m) {
        return std::tuple(m.compliance, -m.restitution, m.damping, m.restitution_threshold);
    };
    MergedMaterial merged{softness(first) >= softness(second) ? first : second};
    merge_friction(merged, first, second, rule);
    merged.adhesion = std::max(first.adhesion, second.adhesion);
    merged.skin = std::max(first.skin, second.skin);
    if (rule != MergeRule::standard && first.restitution != second.restitution) {
        const ContactMaterial& livelier = first.restitution > second.restitution ? first : second;
        merged.restitution = livelier.restitution;
        merged.restitution_threshold = livelier.restitution_threshold;
    }
    if (rule == MergeRule::product) {
        merged.restitution = std::min(first.restitution + second.restitution, 1.0);
        merged.compliance = (first.compliance + second.compliance) / 2;
        merged.damping = (first.damping + second.damping) / 2;
    }
    merged.directed_by_second = claim_on_axes(second) > claim_on_axes(first);
    const ContactMaterial& director = merged.directed_by_second ? second : first;
    merged.primary_direction = director.primary_direction;
    merged.axes[0].slide_speed = director.axes[0].slide_speed;
    merged.axes[1].slide_speed = director.axes[1].slide_speed;
    return merged;
}

std::size_t merge_caps(std::size_t first, std::size_t second, MergeRule rule) noexcept {
    return rule == MergeRule::product ? (first + second) / 2 : std::min(first, second);
}

// Estimates, for dry surfaces against a road or concrete.
std::vector<NamedMaterial> preset_materials() {
    std::vector<NamedMaterial> presets{
        {"default", {}},
        preset("ground", 1, 1, 0, 1e-10, 0),
        preset("bodywork", 0.55, 0.5, 0.1, 2e-8, 0),
        preset("concrete", 0.8, 0.7, 0.05, 1e-9, 0.002),
        preset("steel", 0.5, 0.4, 0.3, 2e-9, 0.002),
        preset("wood", 0.6, 0.45, 0.3, 5e-8, 0.004),
        preset("rubber", 1, 0.8, 0.7, 2e-6, 0.004),
        preset("plastic", 0.4, 0.3, 0.4, 1e-6, 0.003),
        preset("soft_plastic", 0.8, 0.7, 0.2, 1e-4, 0.01),
        preset("ice", 0.1, 0.03, 0.1, 1e-8, 0.0005),
        preset("frictionless", 0, 0, 0, 1e-8, 0),
        {"neutral", {.model = FrictionModel::neutral}},
    };
    presets[presets.size() - 2].material.model = FrictionModel::none;
    return presets;
}

MergedMaterial MaterialTable::between(std::size_t first, std::size_t second,
                                      double surface_friction) const noexcept {
    for (const MaterialPair& pair : pairs) {
        if (std::minmax(pair.first, pair.second) == std::minmax(first, second)) {
            return {pair.material, pair.first != first};
        }
    }
    ContactMaterial other = materials[second].material;
    if (second == ground) {
        for (FrictionAxis& axis : other.axes) {
            axis.static_friction *= surface_friction;
            axis.kinetic_friction *= surface_friction;
        }
    }
    return merge(materials[first].material, other, rule);
}

} // namespace driveloop
