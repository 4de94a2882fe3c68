#include "tools/run/conduct.h"

#include "rt_core/loop/punctual_clock.h"
#include "rt_core/loop/stop_signals.h"
#include "rt_core/world/model.h"
#include "tools/run/run_supervisor.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

/// Tries the requests and takes them back, since the ports' threads must not inherit them.
void insist_on_real_time(const RealTimeSettings& settings) {
    const RealTimeThread trial(settings);
    Problems problems;
    for (const HostRequest& request : trial.requests()) {
        if (!request.granted()) {
            problems.add({"--strict"}, "the system refused " + request.what + ": " + request.refusal,
                         "To grant it, " + request.remedy + ". Without --strict the run goes ahead.");
        }
    }
    problems.throw_if_any();
}

void judge(RunReport& report, const TimingLimits& limits) {
    if (report.timing && report.timing->has_deadlines) {
        report.invalid = breaches(report.timing->timing, limits);
    }
    if (is_failure(report.result.fault)) {
        report.invalid.push_back(
            fmt::format("it ended with a fault latched: {}", describe(report.result.fault)));
    }
    if (!report.result.at_rest) {
        report.invalid.push_back(
            fmt::format("the outputs were not at rest after {} s", Loop::longest_wind_down));
    }
    for (const PortReport& port : report.ports) {
        if (!port.trouble.empty()) {
            report.invalid.push_back(port.trouble);
        }
        report.notices.insert(report.notices.end(), port.notices.begin(), port.notices.end());
    }
    if (report.drive.tyres_out_of_range > 0) {
        report.notices.push_back(fmt::format("a tyre was outside the valid ranges of its .tir file in {} "
                                             "steps; wheel.*.out_of_range shows which and when",
                                             report.drive.tyres_out_of_range));
    }
    for (const std::string& fault : report.faults_not_begun) {
        report.notices.push_back("the fault " + fault + " never began, since its trigger was not met");
    }
    if (!report.drive.ever_armed) {
        report.notices.emplace_back("no cockpit armed, so the vehicle was never driven");
    }
    if (report.drive.ever_throttled && !report.drive.ever_in_gear) {
        report.notices.emplace_back(
            "the throttle was pressed, but no gear was selected; set driver.selector to 1 for drive");
    }
    if (report.drive.steered_far_past_lock) {
        report.notices.emplace_back("driver.steering went past twice the lock; it is in rad, unless a file's "
                                    "column is headed \"driver.steering [deg]\"");
    }
}

} // namespace

RunReport conduct(const RunPlan& plan, const BeforeStart& before_start) {
    const bool realtime = plan.clock == Clock::realtime;
    if (realtime && plan.request.strict) {
        insist_on_real_time(plan.rig.real_time);
    }
    Simulation simulation(plan.model);
    PunctualClock host(simulation.step_length());
    RunSupervisor* const supervisor = plan.request.supervisor;
    Loop loop(simulation, {plan.clock, supervisor ? std::nullopt : plan.run.duration, plan.rig.limits}, host);
    RunPorts ports(plan, simulation, loop.timing());

    std::optional<StopSignals> signals;
    if (!plan.request.in_batch && !supervisor) {
        signals.emplace();
    }
    if (supervisor) {
        supervisor->take_charge(plan, simulation, ports, loop);
    } else {
        for (Port* port : ports.all()) {
            loop.attach(*port);
        }
    }
    if (signals && (loop.moves_hardware() || (plan.clock != Clock::fast && can_draw()))) {
        signals->forbid_suspending();
    }
    if (before_start) {
        before_start(ports, loop);
    }

    RunReport report{.title = plan.title,
                     .clock = plan.clock,
                     .step = simulation.step_length(),
                     .output_taken = plan.request.csv == "-" || plan.request.csv == "/dev/stdout"};
    std::optional<RealTimeThread> thread;
    if (realtime) {
        thread.emplace(plan.rig.real_time);
    }
    report.result = loop.run(StopSignals::requested());
    if (plan.clock != Clock::fast) {
        report.timing = {loop.timing(), report.step, realtime,
                         thread ? thread->requests() : std::vector<HostRequest>()};
    }
    thread.reset();
    if (supervisor) {
        supervisor->let_go();
    }

    report.ports = ports.close();
    report.drive = ports.drive();
    report.contact = report_contact(simulation);
    report.faults_not_begun = simulation.model().faults.not_begun(simulation.state().faults);
    report.cycle = ports.scripts().cycle_score();
    report.cycle_trouble = ports.scripts().cycle_trouble();
    report.scenario = ports.scripts().scenario_result();
    report.notices = ports.scripts().notices();
    report.notices.insert(report.notices.end(), plan.notices.begin(), plan.notices.end());
    judge(report, plan.rig.limits);
    return report;
}

} // namespace driveloop
