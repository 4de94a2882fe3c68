#include "tools/proving/proving_test.h"

#include "io/text/strings.h"
#include "tools/proving/proving_drive.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace driveloop {
namespace {

std::string in_kmh(double speed) {
    return fmt::format("{:.4g}", speed / kilometre_an_hour);
}

std::size_t place_of(const std::vector<ProvingFigure>& figures, std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(figures, name, &ProvingFigure::name) - figures.begin());
}

} // namespace

std::string to_string(LimitCause cause) {
    constexpr std::array names{"none", "grip", "torque", "governor", "tipping", "geometry", "fade"};
    return names.at(static_cast<std::size_t>(cause));
}

std::string ProvingFigure::shown(double si) const {
    if (!std::isfinite(si)) {
        return "–";
    }
    const Unit scale = unit.empty() || unit == si_unit(quantity) ? Unit{} : parse_unit(unit, quantity, {});
    const double number = si * scale.over / scale.times - scale.zero;
    const bool vanishes = std::abs(number) < 0.5 * std::pow(10.0, -decimals);
    return fmt::format("{:.{}f}{}{}", vanishes ? 0.0 : number, decimals, unit.empty() ? "" : " ", unit);
}

const ProvingFigure& ProvingResult::figure(std::string_view name) const {
    return figures.at(place_of(figures, name));
}

void ProvingResult::set(std::string_view name, double value) {
    figures.at(place_of(figures, name)).value = value;
}

void ProvingResult::limited_by(LimitCause cause, std::string why) {
    limit = cause;
    reason = std::move(why);
}

std::string ProvingRun::id() const {
    const auto& [from, to, over, gear, pedal] = conditions;
    std::string text = test->name;
    text += from ? "_" + in_kmh(*from) : "";
    text += to ? "_to_" + in_kmh(*to) : "";
    text += over ? fmt::format("_over_{:.4g}", *over) : "";
    text += gear ? fmt::format("_gear_{}", *gear) : "";
    text += pedal ? fmt::format("_pedal_{:.3g}", 100 * *pedal) : "";
    return replaced(text, ".", "_");
}

std::string ProvingRun::title() const {
    const auto& [from, to, over, gear, pedal] = conditions;
    std::string text = test->title;
    const bool steady = std::ranges::count(test->takes, "to") == 0;
    text += from ? (steady ? " at " : " from ") + in_kmh(*from) : "";
    text += to ? " to " + in_kmh(*to) : "";
    text += from || to ? " km/h" : "";
    text += over ? fmt::format(" over {:.4g} m", *over) : "";
    text += gear ? fmt::format(" in gear {}", *gear) : "";
    text += pedal ? fmt::format(" at {:.3g} % pedal", 100 * *pedal) : "";
    return text;
}

std::string ProvingRun::obstacle(const ProvingVehicle& vehicle) const {
    if (conditions.gear && *conditions.gear > vehicle.gears()) {
        return fmt::format("it has no gear {}", *conditions.gear);
    }
    return test->obstacle != nullptr ? test->obstacle(vehicle) : "";
}

ProvingResult ProvingRun::run(const ProvingVehicle& vehicle, bool traced) const {
    ProvingResult result{.figures = test->figures};
    try {
        test->run({vehicle, conditions, traced}, result);
    } catch (const DriveBrokeDown& error) {
        result = {.figures = test->figures, .reason = error.what()};
    }
    if (!traced) {
        result.charts.clear();
    }
    return result;
}

} // namespace driveloop
