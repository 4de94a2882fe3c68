#include "tools/station/rig_health.h"

#include "drivers/platform/platform_state.h"
#include "rt_core/lesson/lesson_settings.h"
#include "tools/run/run_plan.h"
#include "tools/run/timing_report.h"
#include "tools/station/drive_snapshot.h"
#include "tools/view_host/view_host.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

constexpr double tolerable_misses = 0.01; // of the ticks

Json line(const std::string& name, const std::string& text, const char* tone) {
    return {{"name", name}, {"text", text}, {"tone", tone}};
}

Json timing_line(const RunPlan& plan, const DriveSnapshot& now) {
    if (plan.clock != Clock::realtime) {
        return line("Timing", "not paced in real time", "warning");
    }
    const double missed = static_cast<double>(now.misses) / std::max(static_cast<double>(now.ticks), 1.0);
    const bool invalid = to_seconds(now.greatest_lateness) > plan.rig.limits.max_lateness ||
                         missed > plan.rig.limits.max_missed;
    return line("Timing",
                fmt::format("{:.1f} % of ticks missed; 99 % within {}, worst {}", 100 * missed,
                            duration_text(now.usual_lateness), duration_text(now.greatest_lateness)),
                invalid                     ? "bad"
                : missed > tolerable_misses ? "warning"
                                            : "good");
}

/// Empty if nothing drives.
std::string driver_of(const RunPlan& plan) {
    const LessonSettings* lesson = plan.scenario ? plan.scenario->lesson.get() : nullptr;
    if (lesson && !lesson->script.empty()) {
        return "the lesson's " + lesson->script + " drive";
    }
    if (plan.rig.has_cockpit()) {
        return plan.rig.usb                    ? "wheel and pedals on USB"
               : plan.rig.has_udp_cockpit()    ? "on UDP"
               : plan.rig.has_packet_cockpit() ? "home-built, by packets"
                                               : "the terminal's keyboard";
    }
    if (!plan.run.inputs.empty() || !plan.run.cycle.empty() ||
        (plan.scenario && !lesson && plan.scenario->has_end())) {
        return "a file drives";
    }
    return plan.views && plan.views->can_drive() ? "keys or gamepad in the view" : "";
}

Json cockpit_line(const RunPlan& plan, Fault fault) {
    if (fault != Fault::none) {
        return line("Cockpit", std::string(describe(fault)), is_failure(fault) ? "bad" : "warning");
    }
    const std::string driver = driver_of(plan);
    return driver.empty() ? line("Cockpit", "none: start the station with --view, or with a rig", "warning")
                          : line("Cockpit", driver, "good");
}

} // namespace

Json rig_health(const RunPlan& plan, const DriveSnapshot& now) {
    const auto value = [&](const std::string& name) { return now.signals[plan.model->table.id(name)]; };
    Json lines =
        Json::array({timing_line(plan, now), cockpit_line(plan, static_cast<Fault>(value("safety.fault")))});
    if (plan.rig.base) {
        const auto mode = static_cast<PlatformMode>(value("platform.state"));
        const auto fault = static_cast<PlatformFault>(value("platform.fault"));
        lines.push_back(fault == PlatformFault::none
                            ? line("Platform", std::string(name_of(mode)),
                                   mode == PlatformMode::parked ? "warning" : "good")
                            : line("Platform", fmt::format("{}: {}", name_of(mode), describe(fault)), "bad"));
    }
    for (const BusRig& rig : plan.rig.buses) {
        const auto count = [&](const char* key) { return value(rig.bus.prefix() + key); };
        lines.push_back(
            line("Bus " + rig.bus.name,
                 fmt::format("{:.0f} % load; {:.0f} frames lost, {:.0f} rejected; {:.0f} messages silent",
                             100 * count("load"), count("lost"), count("rejected"), count("silent")),
                 count("silent") > 0                     ? "bad"
                 : count("lost") + count("rejected") > 0 ? "warning"
                                                         : "good"));
    }
    if (!plan.request.record.empty()) {
        lines.push_back(now.recording_fails
                            ? line("Recording", "incomplete: the disk is full or too slow", "bad")
                            : line("Recording", "complete so far", "good"));
    }
    if (now.status.outran_history) {
        lines.push_back(line("Rewinding", "the computer fell behind, so the drive froze", "warning"));
    }
    return lines;
}

} // namespace driveloop
