#include "tools/dashboard/panel.h"

#include "tools/run/timing_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace driveloop {
namespace {

constexpr double kmh = 3.6;
constexpr double rpm = 30 / std::numbers::pi;
constexpr double degrees = 180 / std::numbers::pi;

// ECMA-48 graphic renditions.
constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";
constexpr std::string_view red = "31";
constexpr std::string_view green = "32";
constexpr std::string_view yellow = "33";
constexpr std::string_view cyan = "36";

struct Lamp {
    std::string_view label;
    std::string_view signal;
    std::string_view style;
    double lit_from = 0.5; ///< in the signal's unit
};

constexpr std::array<Lamp, 5> all_lamps{{{"ABS", "abs.active", yellow},
                                         {"ESP", "esp.active", yellow},
                                         {"lock-up", "converter.locked", green},
                                         {"retarder", "retarder.torque", cyan, 50},
                                         {"parking brake", "driver.parking_brake", red}}};

/// Rounded first, so that a reading near zero does not flicker between signs.
std::string fixed(double value, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return fmt::format("{:.{}f}", (std::round(value * scale) / scale) + 0.0, decimals);
}

std::string reading(double value, int decimals, std::string_view unit) {
    return fmt::format("{:>6} {:<4}", fixed(value, decimals), unit);
}

} // namespace

Panel::Panel(const SignalTable& table, PanelText text, bool colour)
    : table_(&table), text_(std::move(text)), colour_(colour),
      now_{.signals = std::vector<double>(table.size())} {}

void Panel::show(const PanelValues& snapshot) {
    now_ = snapshot;
    full_speed_ = std::max(full_speed_, 50 * std::ceil(value("body.speed") * kmh / 50));
    full_rpm_ = std::max(full_rpm_, 1000 * std::ceil(value("engine.speed") * rpm / 1000));
}

Fault Panel::fault() const {
    return static_cast<Fault>(value("safety.fault"));
}

double Panel::value(std::string_view name) const {
    const auto id = table_->find(name);
    return id ? now_.signals[*id] : 0;
}

std::string Panel::paint(std::string_view style, const std::string& text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
}

/// A labelled bar, filled between two shares of its width. If it starts within, that place is marked.
std::string Panel::gauge(std::string_view name, const std::string& reading, double from, double to,
                         std::string_view style) const {
    constexpr int cells = 30;
    std::array<std::string, 3> parts;
    for (int cell = 0; cell < cells; ++cell) {
        const double middle = (cell + 0.5) / cells;
        const std::size_t part = middle < std::min(from, to) ? 0 : middle < std::max(from, to) ? 1 : 2;
        parts.at(part) += part == 1 ? "█" : from > 0 && cell == static_cast<int>(from * cells) ? "▏" : "·";
    }
    return fmt::format(" {:<9}{} {}{}{}   ", name, paint(bold, reading), paint(faint, parts[0]),
                       paint(style, parts[1]), paint(faint, parts[2]));
}

std::string Panel::gear() const {
    const double selector = value("driver.selector");
    const double gear = value("gearbox.gear");
    return gear > 0 ? "D" + fixed(gear, 0) : gear < 0 ? "R" : selector > 1 ? "P" : "N";
}

std::string Panel::status() const {
    if (fault() == Fault::none) {
        return paint(green, "Driving");
    }
    return is_failure(fault()) ? paint(red, fmt::format("FAULT: {}", describe(fault())))
                               : paint(yellow, fmt::format("At rest: {}", describe(fault())));
}

std::string Panel::advice() const {
    const bool can_arm =
        fault() != Fault::none && fault() != Fault::exiting && fault() != Fault::non_finite_state;
    const auto prompt = static_cast<std::size_t>(value("lesson.prompt"));
    if (!can_arm && prompt < text_.prompts.size()) {
        return text_.prompts[prompt];
    }
    return can_arm ? text_.arming : "";
}

std::string Panel::lamps() const {
    std::string text;
    for (const Lamp& lamp : all_lamps) {
        const bool lit = std::abs(value(lamp.signal)) >= lamp.lit_from;
        text += paint(lit ? lamp.style : faint, fmt::format(" {} {}  ", lit ? "●" : "○", lamp.label));
    }
    return text;
}

void Panel::add_gauges(std::vector<std::string>& lines) const {
    const auto pedal = [&](std::string_view name, std::string_view signal, std::string_view style) {
        return gauge(name, reading(100 * value(signal), 0, "%"), 0, value(signal), style);
    };
    const auto aside = [&](std::string_view name, double figure, int decimals, std::string_view unit) {
        return fmt::format("{:<11}{}", name, reading(figure, decimals, unit));
    };
    const double speed = value("body.speed") * kmh;
    const double engine = value("engine.speed") * rpm;
    const double rim = value("driver.steering");
    // The square root shows the small angles of ordinary driving on a bar that reaches full lock.
    const double turned =
        std::copysign(std::sqrt(std::abs(rim) / std::max(value("steering.lock"), 1.0)), rim);
    lines.insert(
        lines.end(),
        {gauge("Speed", reading(speed, 1, "km/h"), 0, speed / full_speed_, cyan) +
             fmt::format("{:<11}{}", "Gear", paint(bold, fmt::format("{:>6}", gear()))),
         gauge("Engine", reading(engine, 0, "rpm"), 0, engine / full_rpm_, cyan) +
             aside("Torque", value("engine.torque"), 0, "N·m"),
         pedal("Throttle", "driver.throttle", green) + aside("Forward", value("body.ax"), 1, "m/s²"),
         pedal("Brake", "driver.brake", red) + aside("Lateral", value("body.ay"), 1, "m/s²"),
         pedal("Retarder", "driver.retarder", cyan) + aside("Distance", value("body.distance"), 0, "m"),
         gauge("Steering", reading(rim * degrees, 0, "deg"), 0.5, 0.5 - (turned / 2), yellow) +
             aside("Rim torque", value("steering.torque"), 1, "N·m")});
}

void Panel::add_wheels_and_platform(std::vector<std::string>& lines) const {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> axes{
        {{"surge", "roll"}, {"sway", "pitch"}, {"heave", "yaw"}}};
    lines.push_back(
        paint(faint, fmt::format(" {:<14}{:>6}{:>8}{:7}Platform", "Wheels, rad/s", "left", "right", "")));
    for (std::size_t row = 0;; ++row) {
        const auto wheel = [&](char side) { return fmt::format("wheel.{}{}.speed", row + 1, side); };
        const bool has_axle = table_->find(wheel('L')).has_value();
        if (!has_axle && row >= axes.size()) {
            return;
        }
        std::string line = fmt::format("{:36}", has_axle ? fmt::format(" axle {:<9}{:>6}{:>8}", row + 1,
                                                                       fixed(value(wheel('L')), 1),
                                                                       fixed(value(wheel('R')), 1))
                                                         : "");
        if (row < axes.size()) {
            const auto [travel, turn] = axes.at(row);
            line += fmt::format("{:<6}{}  {:<11}{}", travel,
                                reading(1e3 * value(fmt::format("motion.{}", travel)), 0, "mm"), turn,
                                reading(degrees * value(fmt::format("motion.{}", turn)), 1, "deg"));
        }
        lines.push_back(line);
    }
}

std::vector<std::string> Panel::screen() const {
    std::vector<std::string> lines{
        paint(bold, fmt::format(" Driveloop: {:<55}{:>9.1f} s", text_.title, now_.time)), " " + status(),
        " " + advice()};
    if (!text_.prompts.empty()) { // they may need a second line
        constexpr std::size_t columns = 79;
        const std::string whole = lines.back();
        const std::size_t end = whole.size() > columns ? whole.rfind(' ', columns) : whole.size();
        lines.back() = paint(bold, whole.substr(0, end));
        lines.push_back(paint(bold, whole.substr(end)));
    }
    // A fault's causes may need more than one line.
    for (std::string rest = platform(); !rest.empty();) {
        const std::size_t cut = rest.size() <= 78 ? rest.size() : rest.rfind(' ', 78);
        lines.push_back(" " + paint(bold, rest.substr(0, cut)));
        rest.erase(0, std::min(cut, rest.size()) + 1);
    }
    add_gauges(lines);
    lines.insert(lines.end(), {"", lamps(), ""});
    add_wheels_and_platform(lines);
    lines.insert(lines.end(),
                 {"",
                  fmt::format(" Lateness  median {}, p99 {}, greatest {}; {} missed",
                              duration_text(now_.median_lateness), duration_text(now_.p99_lateness),
                              duration_text(now_.greatest_lateness), now_.misses),
                  ""});
    for (const std::string& keys : text_.keys) {
        lines.push_back(paint(faint, " " + keys));
    }
    return lines;
}

std::string Panel::line() const {
    std::string text = fmt::format(
        "{:6.1f} s {:5.1f} km/h {:4.0f} rpm {:<2}  throttle {:3.0f} %  brake {:3.0f} %  rim {:>4} deg",
        now_.time, value("body.speed") * kmh, value("engine.speed") * rpm, gear(),
        100 * value("driver.throttle"), 100 * value("driver.brake"),
        fixed(value("driver.steering") * degrees, 0));
    for (const Lamp& lamp : all_lamps) {
        if (std::abs(value(lamp.signal)) >= lamp.lit_from) {
            text += fmt::format("  {}", lamp.label);
        }
    }
    if (fault() != Fault::none) {
        return fmt::format("{}  {}. {}", text, status(), advice());
    }
    return text_.prompts.empty() ? text : text + "  " + advice();
}

} // namespace driveloop
