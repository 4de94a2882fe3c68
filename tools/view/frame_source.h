#pragma once

#include "io/view/view_messages.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace driveloop {

/// A moment between two frames.
struct BetweenFrames {
    const ViewFrame* before = nullptr;
    const ViewFrame* after = nullptr;
    double share = 0;
};

/// Where a view gets what it shows.
class FrameSource {
public:
    using Passing = std::function<void(const ViewFrame&)>;

    FrameSource() = default;
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    virtual ~FrameSource() = default;

    /// A run that has begun, once. The frames that follow are its own.
    virtual std::optional<ViewRun> take_run() = 0;
    /// Moves on by `elapsed` s of the wall's clock, and tells `passing` of each frame on the way. The result
    /// lasts until the next call, and is empty if there is nothing to show yet.
    virtual std::optional<BetweenFrames> advance(double elapsed, const Passing& passing) = 0;
    virtual void send(const ViewControls& /*controls*/) {}

    /// Whether time is going by.
    [[nodiscard]] virtual bool running() const = 0;
    /// A line for the user; empty for none.
    [[nodiscard]] virtual std::string banner() const { return {}; }
    /// There will never be more.
    [[nodiscard]] virtual bool ended() const { return false; }
};

/// The moment at a time, among frames in order of time. There must be at least one.
template <typename Frames>
BetweenFrames frames_around(const Frames& frames, double time) {
    const auto after = std::ranges::lower_bound(frames.begin(), frames.end() - 1, time, {}, &ViewFrame::time);
    const auto before = after == frames.begin() ? after : after - 1;
    return {&*before, &*after,
            after->time > before->time ? std::min((time - before->time) / (after->time - before->time), 1.0)
                                       : 1};
}

} // namespace driveloop
