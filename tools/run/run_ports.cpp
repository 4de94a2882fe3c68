#include "tools/run/run_ports.h"

#include "io/files/signal_selection.h"
#include "io/text/strings.h"
#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/run/bus_report.h"
#include "tools/run/device_streams.h"
#include "tools/run/platform_run.h"
#include "tools/view_host/view_host.h"
#include "tools/view_host/view_port.h"

#include <fmt/core.h>

#include <iostream>

namespace driveloop {
namespace {

template <typename Kind>
Port* if_open(std::optional<Kind>& port) {
    return port ? &*port : nullptr;
}

PortReport close_port(UdpLink& link) {
    const std::string address = link.address();
    link.close();
    return {"udp", address, summarise(link.counts()), named_counts(link.counts())};
}

PortReport close_port(Recorder& recorder, const std::string& path) {
    const RecorderReport done = recorder.close();
    const std::string why = done.error.empty() ? "the disk did not keep up" : done.error;
    return {"recording",
            path,
            fmt::format("{} ticks in {:.0f} kB", done.ticks, static_cast<double>(done.bytes) / 1e3),
            {{"ticks", done.ticks}, {"lost_ticks", done.lost_ticks}, {"bytes", done.bytes}},
            done.complete()
                ? ""
                : fmt::format("{} is incomplete, with {} ticks{} lost: {}", path, done.lost_ticks,
                              done.lost_frames > 0 ? fmt::format(" and {} frames", done.lost_frames) : "",
                              why)};
}

PortReport close_port(CsvLog& log, const std::string& path) {
    const CsvLogReport done = log.close();
    return {"csv",
            path,
            fmt::format("{} rows", done.rows),
            {{"rows", done.rows}, {"lost", done.lost}},
            done.trouble()};
}

} // namespace

RunPorts::RunPorts(const RunPlan& plan, const Simulation& simulation, const Timing& timing)
    : request_(plan.request), scripts_(plan.run, plan.scenario, simulation), log_(simulation.table()) {
    const SignalTable& table = simulation.table();
    const std::vector<SignalId> columns = select_signals(table, request_.signals);
    open_buses(plan, simulation);
    if (plan.views) { // before the cockpits, which would find a wait for its window too long
        view_ = std::make_unique<ViewPort>(plan.views, table, plan.title, plan.settings,
                                           !plan.rig.usb && !plan.rig.has_udp_cockpit() &&
                                               !plan.rig.has_packet_cockpit());
    }
    open_rig(plan, simulation);

    if (!request_.record.empty()) {
        RecorderSettings settings{request_.record, plan.settings, simulation.step_length(), plan.record_rate};
        for (const BusRig& rig : plan.rig.buses) {
            settings.buses.push_back(rig.bus.name);
        }
        settings.may_branch = request_.supervisor != nullptr;
        recorder_.emplace(settings, table);
        if (can_) {
            can_->record_in(recorder_->can_frames());
        }
    }
    if (!request_.csv.empty()) {
        csv_.emplace(request_.csv, table, columns, plan.csv_rate);
    }
    if (plan.clock != Clock::fast) {
        dashboard_.emplace(table, timing, panel_text(plan));
    } else if (!request_.in_batch && can_draw() && plan.run.duration.value_or(scripts_.length()) > 0) {
        progress_.emplace(plan.run.duration.value_or(scripts_.length()));
    }
}

void RunPorts::open_buses(const RunPlan& plan, const Simulation& simulation) {
    if (plan.rig.buses.empty()) {
        return;
    }
    can_.emplace(plan.rig.buses, bus_plant_of(simulation.model()), plan.clock, plan.rig.real_time.priority);
    for (const auto& bus : can_->buses()) {
        if (bus->link && !request_.in_batch) {
            const bool waits = !bus->link->transport().connected() && bus->rig.transport.wait > 0;
            std::cerr << fmt::format("Bus {}: {}{}\n", bus->rig.bus.name, bus->place(),
                                     waits ? "; waiting for the other end" : "");
        }
    }
    can_->start(StopSignals::requested());
}

void RunPorts::open_rig(const RunPlan& plan, const Simulation& simulation) {
    const RigSettings& rig = plan.rig;
    const SignalTable& table = simulation.table();
    streams_ = std::make_shared<DeviceStreams>(rig, simulation.model());
    streams_->announce();
    const bool has_keys = KeyboardCockpit::available() || (plan.views && plan.views->can_drive());
    if (rig.udp) {
        udp_.emplace(*rig.udp, table, simulation.step_length(), plan.clock == Clock::lockstep);
    }
    if (rig.usb) {
        usb_.emplace(load_usb(*rig.usb), table);
        if (!usb_->can_arm() && !streams_->can_arm() && !has_keys) {
            throw BadInput(
                rig.usb->settings.origin, "the cockpit has no button that arms, and there is no terminal",
                "Run it on a terminal, where Enter arms, or choose a button with driveloop calibrate.");
        }
    }
    if (!usb_ && !rig.has_udp_cockpit() && !has_keys) {
        streams_->require_arming();
    }
    if (rig.base) {
        platform_ = open_platform(plan, simulation);
    }
    const bool has_controls = usb_ || rig.has_packet_cockpit();
    if (rig.keyboard || ((has_controls || platform_) && KeyboardCockpit::available())) {
        keyboard_.emplace(table,
                          has_controls || rig.has_udp_cockpit() || !rig.keyboard ? KeyboardRole::switches
                                                                                 : KeyboardRole::driver,
                          rig.keyboard.value_or(Origin{}));
    }
}

PanelText RunPorts::panel_text(const RunPlan& plan) const {
    std::vector<std::string> ways;
    if (plan.rig.has_udp_cockpit()) {
        ways.push_back("send safety.arm to " + udp_address());
    }
    if ((usb_ && usb_->can_arm()) || streams_->can_arm()) {
        ways.emplace_back("press the arm button");
    }
    if (keyboard_) {
        ways.emplace_back("press Enter");
    }
    std::vector<std::string> prompts;
    if (plan.scenario && plan.scenario->lesson) {
        std::ranges::transform(plan.scenario->lesson->prompts, std::back_inserter(prompts),
                               &LessonPrompt::text);
    }
    return {.title = plan.title,
            .arming = ways.empty() ? "" : "To arm, release the throttle and " + joined(ways, " or ") + ".",
            .keys = split(keyboard_ ? keyboard_->help() : "Ctrl-C ends the run", '\n'),
            .prompts = prompts,
            .platform = platform_ ? platform_line(*platform_) : nullptr};
}

std::vector<Port*> RunPorts::all() {
    std::vector<Port*> ports{
        if_open(can_), if_open(udp_),      if_open(usb_), if_open(keyboard_),  view_.get(),       &scripts_,
        &log_,         if_open(recorder_), if_open(csv_), if_open(dashboard_), if_open(progress_)};
    if (platform_) {
        ports.push_back(&platform_->port());
    }
    std::erase(ports, nullptr);
    std::ranges::copy(streams_->ports(), std::inserter(ports, ports.begin()));
    return ports;
}

std::vector<PortReport> RunPorts::close() {
    std::vector<PortReport> reports = streams_->close();
    usb_.reset();
    if (udp_) {
        reports.push_back(close_port(*udp_));
    }
    if (can_) {
        can_->close();
        for (const auto& bus : can_->buses()) {
            reports.push_back(report_of(*bus));
        }
    }
    if (recorder_) {
        reports.push_back(close_port(*recorder_, request_.record));
    }
    if (csv_) {
        reports.push_back(close_port(*csv_, request_.csv));
    }
    view_.reset();
    dashboard_.reset();
    progress_.reset();
    keyboard_.reset();
    if (platform_) {
        reports.push_back(close_platform(*platform_));
    }
    return reports;
}

} // namespace driveloop
