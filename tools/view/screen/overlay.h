#pragma once

#include "rt_core/terrain/plan.h"

#include <optional>
#include <string>

namespace driveloop {

class Pen;
class Playback;
class Stage;

/// The words over the picture. The pen's screen is 720 units high.
class Overlay {
public:
    /// Forgets what the user has opened or dismissed.
    void begin_run(bool may_drive);
    /// For a few seconds.
    void announce(std::string text);
    void toggle_help() noexcept { help_ = !help_; }
    void toggle_briefing() noexcept { briefing_ = !briefing_shown_; }

    /// `stage` is null if there is nothing to show yet, and `playback` if there is to be no time bar.
    void draw(const Pen& pen, double width, const Stage* stage, const std::string& banner, Playback* playback,
              bool live, double elapsed);
    /// Whether the mouse is working the time bar.
    [[nodiscard]] bool has_mouse() const noexcept { return scrubbing_; }

private:
    /// Gives the height at which further cards may go.
    double draw_lesson(const Pen& pen, double width, const Stage& stage, bool live);
    void draw_time_bar(const Pen& pen, double width, Playback& playback);

    bool may_drive_ = false;
    bool help_ = false;
    std::optional<bool> briefing_; ///< the user's choice
    bool briefing_shown_ = false;
    bool scrubbing_ = false;
    std::string notice_;
    double notice_left_ = 0; ///< s
};

/// The height that the time bar takes at the bottom.
inline constexpr double time_bar_height = 40;

} // namespace driveloop
