#pragma once

#include "tools/view/camera_rig.h"
#include "tools/view/hand_controls.h"

struct _SDL_GameController; // NOLINT(readability-identifier-naming): SDL's
union SDL_Event;

namespace driveloop {

class Playback;

/// What a key asks of the view itself.
enum class ViewRequest : std::uint8_t { quit, help, briefing, forces, mirrors, fullscreen, screenshot };

/// Reads the window's keys and mouse, and a gamepad. Make it after the window.
class UserInput {
public:
    /// What the events go to. Either pointer may be null.
    struct Targets {
        CameraRig& camera;
        HandControls* controls;
        HandControls::Signals signals;
        Playback* playback;
        bool mouse_taken;
    };

    UserInput();

    /// Passes on all that has happened, and gives what is left for the view to do.
    std::vector<ViewRequest> poll(const Targets& targets);
    [[nodiscard]] PadAxes pad() const;

private:
    void take_pad_event(const SDL_Event& event, const Targets& targets);

    _SDL_GameController* pad_ = nullptr; ///< SDL closes it at its end
};

} // namespace driveloop
