#include "tools/run/platform_run.h"

#include "rt_core/loop/stop_signals.h"
#include "rt_core/motion/cueing.h"
#include "rt_core/world/model.h"
#include "rt_core/world/simulation.h"

#include <fmt/core.h>

#include <iostream>

namespace driveloop {

std::shared_ptr<PlatformPort> open_platform(const RunPlan& plan, const Simulation& simulation) {
    const BaseSettings& base = *plan.rig.base;
    std::cerr << fmt::format(
        "Waiting for the base at {}{}\n", base.link.place(),
        base.quiet_time > 1 ? fmt::format(", and {:g} s for it to park itself", base.quiet_time) : "");
    return std::make_shared<PlatformPort>(base, simulation.model().platform.cueing().settings().geometry,
                                          simulation.table(), plan.rig.limits.stall,
                                          plan.rig.real_time.priority, StopSignals::requested());
}

std::function<std::string()> platform_line(PlatformPort& platform) {
    return [stream = &platform.stream()] { return "Platform " + stream->explain(stream->status()); };
}

PortReport close_platform(PlatformPort& platform) {
    BaseStream& stream = platform.stream();
    if (!stream.status().idle) {
        std::cerr << "Waiting for the platform to park\n";
    }
    stream.close();
    const PlatformStatus last = stream.status();
    const BaseCounts& counts = last.counts;
    PortReport report{
        "platform",
        platform.place(),
        fmt::format("{}; {} packets sent, {} missed; {} replies, {} malformed, {} late, {} foreign",
                    last.lowered ? "parked" : "not seen parked", counts.sent,
                    counts.missed_steps + counts.unsent, counts.replies, counts.malformed, counts.late,
                    counts.foreign),
        {{"parked", last.lowered ? 1 : 0},
         {"fault", static_cast<std::uint64_t>(last.fault)},
         {"sent", counts.sent},
         {"unsent", counts.unsent},
         {"missed_steps", counts.missed_steps},
         {"replies", counts.replies},
         {"malformed", counts.malformed},
         {"late", counts.late},
         {"foreign", counts.foreign}}};
    if (last.fault != PlatformFault::none) {
        report.trouble = "the platform ended in " + stream.explain(last);
    } else if (last.first_fault != PlatformFault::none) {
        report.notices.push_back(
            fmt::format("a fault of the platform was cleared: {}", describe(last.first_fault)));
    }
    if (!last.lowered) {
        report.notices.emplace_back("the platform was not seen to park; look before anyone steps on or off");
    } else if (!last.ever_raised) {
        report.notices.emplace_back(
            "the platform was never raised; press e, or take platform.engage from 0 to 1");
    }
    return report;
}

} // namespace driveloop
