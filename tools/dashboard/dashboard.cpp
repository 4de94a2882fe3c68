#include "tools/dashboard/dashboard.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <utility>

namespace driveloop {
namespace {

constexpr std::chrono::duration<double> frame_time{0.05};

// The alternate screen, with no cursor and no wrapping, so that a narrow terminal only clips.
constexpr std::string_view enter_screen = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view leave_screen = "\x1b[?7h\x1b[?25h\x1b[?1049l";

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::size_t terminal_rows() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : 24;
}

} // namespace

bool can_draw() {
    return isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb";
}

Dashboard::Dashboard(const SignalTable& table, const Timing& timing, PanelText text)
    : timing_(&timing), fault_(table.id("safety.fault")),
      snapshots_({.signals = std::vector<double>(table.size())}),
      panel_(table, std::move(text), can_draw() && environment("NO_COLOR").empty()),
      thread_([this](const std::stop_token& stop) { can_draw() ? draw_screens(stop) : print_lines(stop); }) {}

void Dashboard::write(const Tick& tick) noexcept {
    if (tick.time < next_post_ && tick.signals[fault_] == posted_fault_) {
        return;
    }
    next_post_ = tick.time + (frame_time.count() / 2);
    posted_fault_ = tick.signals[fault_];
    PanelValues& snapshot = snapshots_.draft();
    snapshot.time = tick.time;
    std::ranges::copy(tick.signals, snapshot.signals.begin());
    snapshot.median_lateness = timing_->lateness.quantile(0.5);
    snapshot.p99_lateness = timing_->lateness.quantile(0.99);
    snapshot.greatest_lateness = timing_->lateness.greatest();
    snapshot.misses = timing_->misses();
    snapshots_.post();
}

bool Dashboard::next_frame() {
    std::this_thread::sleep_for(frame_time);
    if (!snapshots_.collect()) {
        return false;
    }
    panel_.show(snapshots_.latest());
    return true;
}

void Dashboard::draw_screens(const std::stop_token& stop) {
    bool entered = false;
    std::string platform;
    while (!stop.stop_requested()) {
        // The platform goes on when the loop does not.
        if (!next_frame() && (!entered || panel_.platform() == platform)) {
            continue;
        }
        platform = panel_.platform();
        std::string frame(std::exchange(entered, true) ? "" : enter_screen);
        const std::vector<std::string> lines = panel_.screen();
        for (std::size_t row = 0; row < std::min(lines.size(), terminal_rows()); ++row) {
            frame += "\x1b[" + std::to_string(row + 1) + 'H' + lines[row] + "\x1b[K";
        }
        std::cerr << frame + "\x1b[J";
    }
    std::cerr << (entered ? leave_screen : "");
}

void Dashboard::print_lines(const std::stop_token& stop) {
    Fault printed_fault = Fault::none;
    std::string printed_platform;
    auto due = std::chrono::steady_clock::now();
    while (!stop.stop_requested()) {
        if (const std::string platform = panel_.platform(); platform != printed_platform) {
            printed_platform = platform;
            std::cerr << platform + '\n';
        }
        if (next_frame() && (std::chrono::steady_clock::now() >= due || panel_.fault() != printed_fault)) {
            printed_fault = panel_.fault();
            due = std::chrono::steady_clock::now() + std::chrono::seconds(1) - std::chrono::milliseconds(25);
            std::cerr << panel_.line() + '\n';
        }
    }
}

} // namespace driveloop
