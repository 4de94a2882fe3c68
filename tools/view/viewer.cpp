#include "tools/view/viewer.h"

#include "drivers/sound/sound_output.h"
#include "io/text/strings.h"
#include "rt_core/lesson/lesson_settings.h"
#include "tools/run/output_paths.h"
#include "tools/view/live_source.h"
#include "tools/view/playback.h"
#include "tools/view/screen/composer.h"
#include "tools/view/screen/overlay.h"
#include "tools/view/screen/pen.h"
#include "tools/view/screen/user_input.h"
#include "tools/view/stage.h"
#include "tools/view/viewer_options.h"

#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

namespace driveloop {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr double timed_frame = 1.0 / 30; ///< s of a recording between the pictures of --frames
constexpr auto patience = 30s;           ///< for a simulator to send what a screenshot waits for

double seconds(Steady::duration duration) {
    return std::chrono::duration<double>(duration).count();
}

std::unique_ptr<FrameSource> open_source(const std::string& source) {
    if (source == "-") {
        return std::make_unique<LiveSource>(Descriptor(STDIN_FILENO));
    }
    std::error_code error;
    const bool is_file = std::filesystem::exists(source, error);
    if (const std::optional<Endpoint> simulator = Endpoint::parse(source); simulator && !is_file) {
        return std::make_unique<LiveSource>(*simulator);
    }
    if (!is_file) {
        throw BadInput({"driveloop view"}, in_quotes(source) + " is neither a file nor an address",
                       "Name a recording, or give a simulator's IP address and port, as 127.0.0.1:28720.");
    }
    return std::make_unique<Playback>(source);
}

void save(const std::string& path, const std::string& bytes) {
    std::ofstream file(path, std::ios::binary);
    if (!file.write(bytes.data(), std::ssize(bytes)).flush()) {
        throw BadInput({path}, "it cannot be written: " + last_system_error(),
                       "Check the folder and the disk.");
    }
}

std::string unused_screenshot_name() {
    std::error_code error;
    int number = 1;
    while (std::filesystem::exists(fmt::format("view-{}.png", number), error)) {
        ++number;
    }
    return fmt::format("view-{}.png", number);
}

class Viewer {
public:
    Viewer(const ViewerRequest& request, const ViewerOptions& options, FrameSource& source)
        : request_(request), options_(options), source_(source), playback_(dynamic_cast<Playback*>(&source)),
          window_(options_.window),
          composer_(options_.fine.value_or(!Window::renders_in_software() || !request.screenshot.empty())),
          forces_(request.forces) {}

    /// Until it ends or the user closes it.
    void watch() {
        for (auto last = Steady::now(); !closed_ && !source_.ended();) {
            const auto now = Steady::now();
            const double elapsed = seconds(now - std::exchange(last, now));
            const bool fresh = !posed_;
            follow(elapsed);
            draw(elapsed, fresh ? Deadline::max() : Steady::now() + 4ms);
            take_input(elapsed);
            // Not every driver waits for the screen, and a processor that draws has a simulator to run too.
            std::this_thread::sleep_until(now + (!posed_                         ? 50ms
                                                 : Window::renders_in_software() ? 33ms
                                                                                 : 4ms));
        }
    }

    /// Makes the pictures that were asked for, each with all its detail.
    void photograph() {
        auto progressed = Steady::now();
        for (follow(0); !posed_ || (playback_ == nullptr && stage_->time() < options_.at); follow(0.01)) {
            progressed = source_.running() && posed_ ? Steady::now() : progressed;
            if (source_.ended() || Steady::now() > progressed + patience ||
                (posed_ && !source_.banner().empty() && !source_.running())) {
                throw BadInput({request_.source},
                               posed_ ? "the run stopped before the time of --at"
                                      : "no simulator has sent a run",
                               "Start it with a rig whose [view] listens there and allows this host.");
            }
            std::this_thread::sleep_for(playback_ != nullptr ? 0ms : 10ms);
        }
        if (playback_ != nullptr) {
            playback_->paused = options_.frames == 0;
        }
        wanted_ = request_.screenshot;
        draw(0, Deadline::max());
        const auto began = Steady::now();
        const std::clock_t cpu = std::clock();
        for (; report_.frames < options_.frames; ++report_.frames) {
            follow(timed_frame);
            draw(timed_frame, Deadline::max());
        }
        report_.wall_time = seconds(Steady::now() - began);
        report_.cpu_time = static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC;
    }

    [[nodiscard]] const ViewerReport& report() const noexcept { return report_; }

private:
    void begin_run(const ViewRun& run) {
        sound_.reset();
        stage_.reset();
        stage_ = std::make_unique<Stage>(run, request_.overrides, Window::lettering());
        run_ = run.number;
        posed_ = false;
        controls_ = run.may_drive ? std::make_optional<HandControls>() : std::nullopt;
        composer_.fit(*stage_);
        options_.camera.cut();
        overlay_.begin_run(run.may_drive);
        window_.set_title("Driveloop: " +
                          (stage_->lesson() != nullptr ? stage_->lesson()->title : run.title));
        if (options_.volume > 0 && !sound_.emplace(stage_->table(), options_.volume).trouble().empty()) {
            std::cerr << sound_->trouble() << '\n';
            options_.volume = 0; // once is enough
        }
        // The run waits for this view, so its first picture should not keep the driver waiting in turn.
        const StartSettings& start = stage_->setup().world.start;
        stage_->items(stage_->landscape().on_top({start.x, start.y}) + Vec3{0, 0, 2}, Deadline::max(), false);
    }

    void follow(double elapsed) {
        if (const std::optional<ViewRun> run = source_.take_run()) {
            begin_run(*run);
        }
        const bool held = playback_ != nullptr && (!posed_ || overlay_.has_mouse());
        const auto moment = source_.advance(held ? 0 : elapsed, [&](const ViewFrame& frame) {
            if (stage_) {
                stage_->pass(frame);
            }
        });
        if (moment && stage_) {
            stage_->move_to(*moment);
            posed_ = true;
            if (sound_ && source_.running() && stage_->signal("station.frozen") == 0) {
                sound_->play(stage_->signals());
            }
        }
    }

    void draw(double elapsed, Deadline deadline) {
        Window::begin();
        const auto [width, height] = window_.size();
        const double aspect = static_cast<double>(width) / height;
        const Pen pen(*ImGui::GetBackgroundDrawList(), {}, ImGui::GetIO().DisplaySize.y / 720);
        const bool middle = options_.camera.screen_yaw() == 0;
        DrawCounts counts;
        if (posed_) {
            counts = composer_.compose(
                *stage_,
                {options_.camera.follow(*stage_, aspect, elapsed), width, height,
                 mirrors_ ? options_.mirrors : std::array<bool, 3>{}, middle,
                 playback_ != nullptr && !options_.window.unwatched ? time_bar_height : 0, forces_, deadline},
                pen);
        }
        if (middle || !posed_) {
            overlay_.draw(pen, 720 * aspect, posed_ ? stage_.get() : nullptr, source_.banner(),
                          options_.window.unwatched ? nullptr : playback_, playback_ == nullptr, elapsed);
        }
        const auto [calls, triangles] = window_.finish();
        report_ = {Window::renderer_name(),
                   width,
                   height,
                   posed_ ? stage_->time() : 0,
                   counts.calls + calls,
                   counts.triangles + triangles,
                   report_.frames};
        if (!wanted_.empty()) {
            keep_picture(std::exchange(wanted_, ""));
        }
        window_.present();
    }

    void keep_picture(const std::string& path) {
        try {
            save(path, window_.photograph());
            overlay_.announce("Saved " + path);
        } catch (const BadInput& error) {
            if (options_.window.unwatched) {
                throw;
            }
            overlay_.announce(to_string(error.problems().front()));
        }
    }

    void take_input(double elapsed) {
        const auto signals = [&](std::string_view name) { return stage_ ? stage_->signal(name) : 0; };
        for (const ViewRequest request : input_.poll({options_.camera, controls_ ? &*controls_ : nullptr,
                                                      signals, playback_, overlay_.has_mouse()})) {
            obey(request);
        }
        ViewControls controls =
            controls_ ? controls_->advance(input_.pad(), signals("body.speed"), std::min(elapsed, 0.25))
                      : ViewControls();
        controls.run = run_;
        controls.closed = closed_;
        source_.send(controls);
    }

    void obey(ViewRequest request) {
        switch (request) {
        case ViewRequest::quit:
            closed_ = true;
            break;
        case ViewRequest::help:
            overlay_.toggle_help();
            break;
        case ViewRequest::briefing:
            overlay_.toggle_briefing();
            break;
        case ViewRequest::forces:
            forces_ = !forces_;
            break;
        case ViewRequest::mirrors:
            mirrors_ = !mirrors_;
            break;
        case ViewRequest::fullscreen:
            window_.toggle_fullscreen();
            break;
        case ViewRequest::screenshot:
            wanted_ = unused_screenshot_name();
            break;
        }
    }

    const ViewerRequest& request_;
    ViewerOptions options_;
    FrameSource& source_;
    Playback* playback_; ///< the source, if it is one
    Window window_;
    UserInput input_;
    PictureComposer composer_;
    Overlay overlay_;
    std::unique_ptr<Stage> stage_;
    std::optional<HandControls> controls_;
    std::optional<SoundOutput> sound_;
    std::uint64_t run_ = 0;
    bool posed_ = false; ///< the stage has had a frame
    bool closed_ = false;
    bool forces_;
    bool mirrors_ = true;
    std::string wanted_; ///< the file for the next picture
    ViewerReport report_;
};

} // namespace

ViewerReport run_viewer(const ViewerRequest& request) {
    const ViewerOptions options(request);
    check_outputs({{"--screenshot", request.screenshot}}, {request.source});
    const std::unique_ptr<FrameSource> source = open_source(request.source);
    if (auto* playback = dynamic_cast<Playback*>(source.get())) {
        if (options.at > playback->length() + 0.05) {
            throw BadInput({"--at"}, fmt::format("the recording ends at {:g} s", playback->length()),
                           "Give an earlier time.");
        }
        playback->seek(options.at);
    }
    try {
        Viewer viewer(request, options, *source);
        options.window.unwatched ? viewer.photograph() : viewer.watch();
        return viewer.report();
    } catch (const NoDisplay& error) {
        throw BadInput(
            {"driveloop view"}, error.what(),
            "Run it on a desktop. With no graphics card, the package libgl1-mesa-dri draws in software.");
    }
}

} // namespace driveloop
