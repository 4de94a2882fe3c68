#pragma once

#include "rt_core/loop/pacer.h"
#include "tests/drivers/virtual_cockpit.h"
#include "tests/tick_guard/guard.h"
#include "tools/run/run_ports.h"

namespace driveloop {

/// The ports that `driveloop run` would open for a request, ticked under the guard.
class GuardedRun {
public:
    explicit GuardedRun(const RunRequest& request, const std::vector<Port*>& more = {})
        : plan_(plan_run(request)) {
        for (const std::vector<Port*>& list : {ports.all(), more}) {
            for (Port* port : list) {
                ticker.attach(*port);
            }
        }
        ticker.start(host_.now());
    }

    void tick(int count, Fault trip = Fault::none) {
        for (int done = 0; done < count; ++done) {
            // The pacer's sleep lies between ticks, so it gets no period; its accounting is guarded too.
            const std::int64_t began = pacer_.begin_tick();
            guard(offences, [&] {
                ticker.advance(began, trip);
                pacer_.end_tick();
            });
        }
    }

    /// Ticks about once a millisecond until the fault is the one latched.
    bool reaches(Fault fault, const std::function<void()>& between) {
        return eventually([&] {
            between();
            tick(1);
            return ticker.latched_fault() == fault;
        });
    }

    double& input(std::string_view name) { return simulation.inputs()[simulation.table().id(name)]; }

private:
    RunPlan plan_;
    HostClock host_;
    Timing timing_;
    Pacer pacer_{host_, 0, timing_};

public:
    Simulation simulation{plan_.model};
    RunPorts ports{plan_, simulation, timing_};
    Ticker ticker{simulation};
    Offences offences;
};

} // namespace driveloop
