#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

ShiftPoints read_points(const Section& shifts, const std::string& prefix, std::size_t gears,
                        const DrivelineSettings* driveline) {
    const Checkpoint checkpoint(shifts);
    const std::string up = prefix + "up";
    const std::string down = prefix + "down";
    ShiftPoints points{read_each(shifts, up, Quantity::angular_speed, positive, gears - 1),
                       read_each(shifts, down, Quantity::angular_speed, positive, gears - 1)};
    if (checkpoint.clean() && driveline != nullptr) {
        for (ShiftProblem& problem :
             check_shift_points(points, driveline->gearbox.ratios, driveline->engine.curves)) {
            shifts.refuse(problem.in_upshift ? up : down, std::move(problem.cause),
                          std::move(problem.remedy));
        }
    }
    return points;
}

std::optional<ShiftLines> read_lines(const Section& shifts) {
    Columns table;
    if (shifts.has("lines")) {
        table = shifts.table("lines", {{"engine torque", Quantity::torque},
                                       {"downshift speed", Quantity::angular_speed, not_negative},
                                       {"upshift speed", Quantity::angular_speed, positive}});
    }
    table = read_vecto_key(shifts, "file", VectoKind::shift_lines).value_or(table);
    if (table.empty() || table[0].empty()) {
        return std::nullopt;
    }
    for (std::size_t row = 0; row < table[0].size(); ++row) {
        if (table[1][row] >= table[2][row]) {
            shifts.refuse(
                shifts.has("file") ? "file" : "lines",
                fmt::format("at {:g} N·m the downshift line is not below the upshift line", table[0][row]),
                "Give each row as torque, downshift speed, upshift speed.");
            break;
        }
    }
    return ShiftLines{{table[0], table[1]}, {table[0], table[2]}};
}

LockUpRules read_lock_up(const Section& section, std::size_t gears, const DrivelineSettings* driveline) {
    if (section.keys().empty()) {
        return {};
    }
    const Checkpoint checkpoint(section);
    const LockUpRules rules{section.whole("from_gear", {1, std::max(static_cast<double>(gears), 1.0)}),
                            section.value("lock_speed", Quantity::angular_speed, positive),
                            section.value("unlock_speed", Quantity::angular_speed, positive)};
    if (!checkpoint.clean() || driveline == nullptr) {
        return rules;
    }
    const double idle = driveline->engine.curves.idle_speed;
    if (rules.unlock_speed <= idle) {
        section.refuse("unlock_speed", "the clutch would stay locked down to idle, and stall the engine",
                       fmt::format("Unlock at {:.0f} rpm or more.", 1.2 * idle / rpm));
    } else if (rules.lock_speed <= rules.unlock_speed) {
        section.refuse("lock_speed", "the clutch would hunt: it locks at or below the speed where it unlocks",
                       fmt::format("Lock at {:.0f} rpm or more.", 1.1 * rules.unlock_speed / rpm));
    }
    return rules;
}

} // namespace

ShiftSettings read_shifting(const Section& vehicle, std::size_t gears, const DrivelineSettings* driveline) {
    const Section shifts = vehicle.section("shifts");
    ShiftSettings settings;
    gears = std::max<std::size_t>(gears, 1);
    settings.lines = read_lines(shifts);
    const bool has_lines = shifts.has("lines") || shifts.has("file");
    if (shifts.has("up") || shifts.has("down") || (gears > 1 && !has_lines)) {
        // Points that lines have replaced are not held to the rules.
        settings.normal = read_points(shifts, "", gears, has_lines ? nullptr : driveline);
    }
    if (shifts.has("quick_up") || shifts.has("quick_down")) {
        settings.quick = read_points(shifts, "quick_", gears, driveline);
    }
    settings.start_gear = shifts.whole_or("start_gear", 1, {1, static_cast<double>(gears)});
    settings.most_skipped = shifts.whole_or("max_skipped", 0, {0, 8});
    settings.normal_throttle =
        shifts.value_or("normal_throttle", settings.normal_throttle, Quantity::number, fraction);
    settings.quick_throttle =
        shifts.value_or("quick_throttle", settings.quick_throttle, Quantity::number, fraction);
    if (settings.quick_throttle <= settings.normal_throttle) {
        shifts.refuse(
            "quick_throttle", "the quick points begin at no more throttle than the normal ones end",
            fmt::format("Give more than normal_throttle, which is {:g}.", settings.normal_throttle));
    }
    settings.delay = shifts.value_or("delay", settings.delay, Quantity::time, {0, 60});
    settings.reversal_delay = shifts.value_or(
        "reversal_delay", std::max(settings.reversal_delay, settings.delay), Quantity::time, {0, 60});
    settings.by_shaft_alone = shifts.flag_or("by_shaft_alone", false);
    settings.lock_up = read_lock_up(vehicle.section("lock_up"), gears, driveline);
    return settings;
}

} // namespace driveloop
