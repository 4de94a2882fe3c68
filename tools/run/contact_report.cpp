#include "tools/run/contact_report.h"

#include "rt_core/world/model.h"
#include "rt_core/world/simulation.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

/// rad, within a quarter turn of world x.
double plane_heading(const Vec3& normal) {
    return normal.y < 0 ? math::atan2(normal.x, -normal.y) : math::atan2(-normal.x, normal.y);
}

/// To one decimal, and never "-0.0".
std::string tenths(double value) {
    return fmt::format("{:.1f}", std::round(10 * value) / 10 + 0.0);
}

std::string impact_text(const ImpactRecord& impact, const std::vector<std::string>& bodies) {
    const auto& [first, second] = impact.effects;
    std::string text = fmt::format(
        "Impact {} at {:.3f} s: {} and {}, {}\n"
        "  at x = {:.2f} m, y = {:.2f} m, z = {:.2f} m; plane at {} deg; restitution {:g}, friction {:g}\n"
        "  deformation energy {:.4g} kJ\n",
        impact.number, impact.time, bodies[first.body], bodies[second.body],
        impact.result.slides ? "sliding" : "without sliding", impact.point.x, impact.point.y, impact.point.z,
        tenths(plane_heading(impact.at.normal) / degree), impact.at.restitution, impact.at.friction,
        impact.result.deformation_energy / 1000);
    const std::size_t width = std::max(bodies[first.body].size(), bodies[second.body].size());
    const auto line = [&](const std::string& name, const auto&... cells) {
        return fmt::format("  {:<{}}{:>9}{:>8}{:>6}{:>16}{:>18}{:>12}\n", name, width, cells...);
    };
    text += line("", "delta-V", "EES", "GEV", "speed", "yaw rate", "force from");
    text += line("", "km/h", "km/h", "", "km/h", "deg/s", "deg");
    for (const ImpactEffect& effect : impact.effects) {
        if (effect.mass > 0) {
            text += line(bodies[effect.body], tenths(3.6 * effect.delta_v), tenths(3.6 * effect.ees()),
                         effect.gev() > 0 ? fmt::format("{:.2f}", effect.gev()) : "none",
                         tenths(3.6 * effect.speed_before) + " to " + tenths(3.6 * effect.speed_after),
                         tenths(effect.yaw_rate_before / degree) + " to " +
                             tenths(effect.yaw_rate_after / degree),
                         tenths(effect.force_direction / degree));
        }
    }
    return text;
}

Json effect_json(const ImpactEffect& effect, const std::string& name) {
    const auto if_moved = [&](double value) { return effect.mass > 0 ? Json(value) : Json(); };
    return {{"name", name},
            {"mass", if_moved(effect.mass)},
            {"delta_v", effect.delta_v},
            {"speed_before", effect.speed_before},
            {"speed_after", effect.speed_after},
            {"yaw_rate_before", effect.yaw_rate_before},
            {"yaw_rate_after", effect.yaw_rate_after},
            {"force_direction", effect.force_direction},
            {"deformation_energy", effect.energy},
            {"ees", if_moved(effect.ees())},
            {"gev", effect.gev() > 0 ? Json(effect.gev()) : Json()}};
}

Json impact_json(const ImpactRecord& impact, const std::vector<std::string>& bodies) {
    const auto list = [](const Vec3& v) { return Json::array({v.x, v.y, v.z}); };
    const auto& [first, second] = impact.effects;
    return {{"number", impact.number},
            {"time", impact.time},
            {"point", list(impact.point)},
            {"normal", list(impact.at.normal)},
            {"plane_heading", plane_heading(impact.at.normal)},
            {"depth", impact.depth},
            {"restitution", impact.at.restitution},
            {"friction", impact.at.friction},
            {"slides", impact.result.slides},
            {"impulse", list(impact.result.impulse)},
            {"deformation_energy", impact.result.deformation_energy},
            {"bodies", Json::array({effect_json(first, bodies[first.body]),
                                    effect_json(second, bodies[second.body])})}};
}

} // namespace

ContactReport report_contact(const Simulation& simulation) {
    const Scene& scene = simulation.model().scene;
    const SceneState& state = simulation.state().scene;
    ContactReport report{.impacts = {state.impacts.begin(), state.impacts.end()},
                         .unlisted_impacts = state.impact_count - state.impacts.size(),
                         .capped = state.capped,
                         .unconverged = state.unconverged};
    for (const Body& body : scene.bodies()) {
        report.bodies.push_back(body.name);
    }
    for (const auto& [number, choices] : scene.settings().impact.overrides) {
        if (number > state.impact_count) {
            report.unused_overrides.push_back(number);
        }
    }
    return report;
}

std::string to_text(const ContactReport& report) {
    std::string text;
    if (report.capped > 0) {
        text +=
            fmt::format("  contacts   reached a cap in {} steps, and the deepest were kept\n", report.capped);
    }
    if (report.unconverged > 0) {
        text += fmt::format("  contacts   used all their iterations in {} steps\n", report.unconverged);
    }
    for (const ImpactRecord& impact : report.impacts) {
        text += impact_text(impact, report.bodies);
    }
    if (report.unlisted_impacts > 0) {
        text += fmt::format("There were {} more impacts.\n", report.unlisted_impacts);
    }
    for (const std::size_t number : report.unused_overrides) {
        text += fmt::format("Note: [impact.{0}] was not used, since there was no impact {0}.\n", number);
    }
    return text;
}

Json to_json(const ContactReport& report) {
    Json impacts = Json::array();
    for (const ImpactRecord& impact : report.impacts) {
        impacts.push_back(impact_json(impact, report.bodies));
    }
    return {{"contacts_capped", report.capped},
            {"contacts_unconverged", report.unconverged},
            {"impacts", impacts},
            {"unlisted_impacts", report.unlisted_impacts},
            {"unused_impact_overrides", report.unused_overrides}};
}

} // namespace driveloop
