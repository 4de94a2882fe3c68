#pragma once

#include "tools/view/frame_source.h"

namespace driveloop {

/// A recording's sampled signals, held in memory. A long one is thinned to fit.
class Playback final : public FrameSource {
public:
    static constexpr std::size_t usual_memory = 256U << 20U; ///< bytes

    /// Throws BadInput.
    explicit Playback(const std::string& path, std::size_t memory = usual_memory);

    std::optional<ViewRun> take_run() override { return std::exchange(run_, std::nullopt); }
    std::optional<BetweenFrames> advance(double elapsed, const Passing& passing) override;
    [[nodiscard]] bool running() const override { return !paused && time_ < length(); }

    /// In s, within the recording.
    void seek(double time) { time_ = std::clamp(time, 0.0, length()); }
    /// At the end, it starts again.
    void play_or_pause();
    [[nodiscard]] double time() const noexcept { return time_; }
    [[nodiscard]] double length() const noexcept { return frames_.back().time; }
    [[nodiscard]] std::size_t frame_count() const noexcept { return frames_.size(); }

    bool paused = false;
    double speed = 1;

private:
    std::optional<ViewRun> run_;
    std::vector<ViewFrame> frames_;
    std::size_t passed_ = 0;
    double time_ = 0;
};

} // namespace driveloop
