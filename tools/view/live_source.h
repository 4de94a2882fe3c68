#pragma once

#include "io/udp/udp_socket.h"
#include "tools/view/frame_source.h"
#include "tools/view_host/message_stream.h"

#include <deque>

namespace driveloop {

/// A running simulator. It is shown a little late, so that there are two frames to move between.
class LiveSource final : public FrameSource {
public:
    static constexpr double delay = 0.015; ///< s

    /// It ends when the simulator does.
    explicit LiveSource(Descriptor connection);
    /// It calls until the simulator answers, and again whenever that has gone.
    explicit LiveSource(const Endpoint& simulator) : simulator_(simulator) {}

    std::optional<ViewRun> take_run() override { return std::exchange(new_run_, std::nullopt); }
    /// Throws BadInput if the other end is no simulator of this version.
    std::optional<BetweenFrames> advance(double elapsed, const Passing& passing) override;
    void send(const ViewControls& controls) override;

    [[nodiscard]] bool running() const override { return stream_ && quiet_ < 0.3; }
    [[nodiscard]] std::string banner() const override;
    [[nodiscard]] bool ended() const override { return !stream_ && !simulator_; }

private:
    void call(double elapsed);
    void receive(const Passing& passing);

    std::optional<Endpoint> simulator_;
    Descriptor calling_;
    double until_call_ = 0; ///< s
    std::optional<MessageStream> stream_;
    std::optional<ViewRun> new_run_;
    std::string banner_;
    std::deque<ViewFrame> frames_;
    double shown_ = 0; ///< s of the run
    double quiet_ = 0; ///< s since the last frame
};

} // namespace driveloop
