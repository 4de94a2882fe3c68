#include "tools/cli/command.h"
#include "tools/demo/second_process.h"
#include "tools/run/conduct.h"
#include "tools/view_host/window_process.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <iostream>

namespace driveloop {
namespace {

struct Options {
    std::string record;
    std::vector<std::string> overrides;
    bool no_view = false;
    bool json = false;
};

/// A name that no file has, so that a second demo keeps the first one's recording.
std::string unused_recording_name() {
    std::string name = "demo.mcap";
    std::error_code error;
    for (int number = 2; std::filesystem::exists(name, error); ++number) {
        name = fmt::format("demo-{}.mcap", number);
    }
    return name;
}

RunPlan plan_demo(const Options& options) {
    // Nobody sits on this rig, so it may bear longer pauses of a busy desktop than a real one should.
    RunRequest request{.setup = {.vehicle = "truck",
                                 .ground = "demo",
                                 .rig = "udp",
                                 .overrides = {"rig.udp.listen=0", "rig.udp.timeout=2 s",
                                               "rig.timing.stall=2 s", "rig.timing.max_lateness=2 s"}},
                       .record = options.record.empty() ? unused_recording_name() : options.record};
    request.view = !options.no_view && has_display();
    request.setup.overrides.insert(request.setup.overrides.end(), options.overrides.begin(),
                                   options.overrides.end());
    return plan_run(request);
}

void print_next_steps(const std::string& recording) {
    // As it was typed, since the program need not be on the PATH.
    const std::string_view program = program_invocation_name;
    std::cout << fmt::format("\nThe drive is recorded in {1}. To run it again, bit for bit:\n"
                             "  {0} replay {1}\n"
                             "To drive the truck yourself, with the keyboard or a calibrated wheel:\n"
                             "  {0} run --vehicle truck --ground demo{2}\n",
                             program, recording, has_display() ? " --view" : "");
}

ExitStatus run_demo(const Options& options) {
    const RunPlan plan = plan_demo(options);
    std::optional<SecondProcess> cockpit;
    RunReport report = conduct(plan, [&](const RunPorts& ports, Loop& loop) {
        loop.attach(
            cockpit.emplace(std::vector<std::string>{"emulate", "cockpit", "--to", ports.udp_address()}));
    });
    if (const std::string failure = cockpit ? cockpit->close() : ""; !failure.empty()) {
        report.invalid.push_back("the emulated cockpit failed: " + failure);
    }
    const ExitStatus status = publish(report, options.json);
    if (!options.json) {
        print_next_steps(plan.request.record);
    }
    return status;
}

} // namespace

void declare_demo(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command demo = program.subcommand("demo", "Watch an emulated cockpit drive the truck in real time");
    demo.option("--record", options->record, "The recording (default: demo.mcap, or a name that is free)");
    demo.option("--set", options->overrides, "KEY=VALUE: override any setting; may be repeated");
    demo.flag("--no-view", options->no_view, "Leave the 3D view closed, though there is a display");
    demo.flag("--json", options->json, "Print the report as JSON");
    demo.action([options] { return run_demo(*options); });
}

} // namespace driveloop
