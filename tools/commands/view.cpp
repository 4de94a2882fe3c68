#include "tools/cli/command.h"
#include "tools/view/viewer.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

struct Options {
    ViewerRequest request;
    bool json = false;
};

void print(const ViewerReport& report, const Options& options) {
    const auto frames = static_cast<double>(report.frames);
    if (options.json) {
        const nlohmann::ordered_json json{{"kind", "view"},
                                          {"version", 1},
                                          {"renderer", report.renderer},
                                          {"width", report.width},
                                          {"height", report.height},
                                          {"time", report.time},
                                          {"draw_calls", report.draw_calls},
                                          {"triangles", report.triangles},
                                          {"frames", report.frames},
                                          {"wall_time", report.wall_time},
                                          {"cpu_time", report.cpu_time}};
        fmt::print("{}\n", json.dump(2));
        return;
    }
    if (!options.request.screenshot.empty() || report.frames > 0) {
        fmt::print("{} by {} pixels at {:.2f} s: {} draw calls and {} triangles, by {}\n", report.width,
                   report.height, report.time, report.draw_calls, report.triangles, report.renderer);
    }
    if (report.frames > 0) {
        fmt::print("{} frames: {:.1f} a second, and {:.1f} for each second of processor time\n",
                   report.frames, frames / report.wall_time, frames / report.cpu_time);
    }
}

} // namespace

void declare_view(const Command& program) {
    const auto options = std::make_shared<Options>();
    ViewerRequest& request = options->request;
    const Command view = program.subcommand("view", "Show a running simulator, or play a recording, in 3D");
    view.option("source", request.source, "A recording, or the ADDRESS:PORT at which a rig's [view] listens");
    view.require("source");
    view.option("--camera", request.camera, "seat, chase, overhead or free (default: seat)");
    view.option("--turn", request.turn,
                "Start with the head turned, or the camera gone round, by this angle");
    view.option("--field", request.field, "The horizontal field of view (default: \"84 deg\")");
    view.option("--yaw", request.yaw,
                "For a side screen: how far to the left it stands, such as \"-60 deg\"");
    view.option("--mirrors", request.mirrors,
                "all, left, right or none (default: those of the screen's side)");
    view.flag("--forces", request.forces, "Show the tyres' forces");
    view.option("--size", request.size, "The window's pixels (default: 1280x720)");
    view.option("--screen", request.screen, "Which of the computer's screens, from 1");
    view.flag("--fullscreen", request.fullscreen, "Fill that screen");
    view.option("--quality", request.quality, "low or high (default: low without a graphics card)");
    view.option("--volume", request.volume, "Of the sound, from 0 to 1 (default: 1, and 0 on a side screen)");
    view.option("--set", request.overrides, "KEY=VALUE: change how things look, such as weather.light=night");
    view.option("--at", request.at, "The time in s at which a recording starts, or a screenshot is taken");
    view.option("--screenshot", request.screenshot, "Write one picture to this PNG file, and end");
    view.option("--frames", request.frames, "Draw this many pictures, report the frame rate, and end");
    view.flag("--json", options->json, "Print the report as JSON");
    view.footer("Examples:\n"
                "  driveloop view drive.mcap --camera chase\n"
                "  driveloop view 192.168.1.10:28720 --yaw \"60 deg\" --field \"60 deg\" --fullscreen\n"
                "  driveloop view drive.mcap --at 12 --screenshot bend.png\n"
                "In the window, F1 lists the keys. driveloop run --view opens one for a run.");
    view.action([options] {
        print(run_viewer(options->request), *options);
        return ExitStatus::done;
    });
}

} // namespace driveloop
