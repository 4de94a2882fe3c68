#pragma once

#include "io/view/view_messages.h"
#include "rt_core/loop/mailbox.h"
#include "rt_core/loop/ring.h"
#include "rt_core/signals/signal_table.h"

namespace driveloop {

/// Where one run's loop and the thread that serves the views meet. Neither waits for the other.
struct ViewChannel {
    struct Seat {
        ViewPedals pedals;
        bool silent = false; ///< the view that drove has stopped answering, or has gone
    };
    struct Switch {
        SignalId input = 0;
        double value = 0;
    };

    explicit ViewChannel(ViewRun described)
        : run(std::move(described)), frames({.values = std::vector<double>(run.signals.size())}) {}

    ViewRun run;                                          ///< constant once it is served
    std::map<std::string, SignalId, std::less<>> allowed; ///< the switches that a view may set
    Mailbox<ViewFrame> frames;
    Mailbox<Seat> seat;
    Ring<Switch> switches{64};       ///< those beyond that are lost
    std::atomic<bool> closed{false}; ///< the user has closed the run's own window
};

} // namespace driveloop
