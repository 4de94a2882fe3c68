#pragma once

#include "rt_core/loop/mailbox.h"
#include "rt_core/loop/timing.h"
#include "rt_core/signals/port.h"
#include "tools/dashboard/panel.h"

#include <thread>

namespace driveloop {

/// Whether standard error is a terminal that can be drawn on.
bool can_draw();

/// Shows a paced run on standard error, from a thread of its own, so that a slow terminal delays no tick.
/// A terminal gets a full screen, and is left as it was found. Anything else gets a line a second.
class Dashboard final : public Port {
public:
    /// The table and the loop's timing must outlive the dashboard.
    Dashboard(const SignalTable& table, const Timing& timing, PanelText text);

    void write(const Tick& tick) noexcept override;

private:
    void draw_screens(const std::stop_token& stop);
    void print_lines(const std::stop_token& stop);
    /// Waits for the next frame's turn, and tells whether there is anything new to show.
    bool next_frame();

    const Timing* timing_;
    SignalId fault_;
    double posted_fault_ = 0;
    double next_post_ = 0; ///< s of simulated time
    Mailbox<PanelValues> snapshots_;
    Panel panel_;
    std::jthread thread_;
};

} // namespace driveloop
