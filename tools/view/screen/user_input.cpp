#include "tools/view/screen/user_input.h"

#include "tools/view/playback.h"

#include <SDL.h>

namespace driveloop {
namespace {

template <typename Meaning>
struct Binding {
    int code;
    Meaning meaning;
};

constexpr auto key_handles = std::to_array<Binding<Handle>>({
    {SDLK_UP, Handle::throttle},
    {SDLK_DOWN, Handle::brake},
    {SDLK_SPACE, Handle::full_brake},
    {SDLK_LSHIFT, Handle::clutch},
    {SDLK_LEFT, Handle::left},
    {SDLK_RIGHT, Handle::right},
    {SDLK_d, Handle::drive},
    {SDLK_n, Handle::neutral},
    {SDLK_r, Handle::reverse},
    {SDLK_p, Handle::park},
    {SDLK_a, Handle::gear_up},
    {SDLK_z, Handle::gear_down},
    {SDLK_h, Handle::parking_brake},
    {SDLK_PLUS, Handle::more_retarder},
    {SDLK_EQUALS, Handle::more_retarder},
    {SDLK_KP_PLUS, Handle::more_retarder},
    {SDLK_MINUS, Handle::less_retarder},
    {SDLK_KP_MINUS, Handle::less_retarder},
    {SDLK_b, Handle::engine_brake},
    {SDLK_l, Handle::diff_lock},
    {SDLK_g, Handle::low_range},
    {SDLK_i, Handle::ignition},
    {SDLK_s, Handle::starter},
    {SDLK_RETURN, Handle::arm},
    {SDLK_e, Handle::engage_platform},
    {SDLK_k, Handle::park_platform},
});

constexpr auto button_handles = std::to_array<Binding<Handle>>({
    {SDL_CONTROLLER_BUTTON_A, Handle::drive},
    {SDL_CONTROLLER_BUTTON_B, Handle::reverse},
    {SDL_CONTROLLER_BUTTON_X, Handle::neutral},
    {SDL_CONTROLLER_BUTTON_Y, Handle::parking_brake},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, Handle::clutch},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, Handle::engine_brake},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, Handle::more_retarder},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, Handle::less_retarder},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, Handle::diff_lock},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Handle::low_range},
    {SDL_CONTROLLER_BUTTON_LEFTSTICK, Handle::ignition},
    {SDL_CONTROLLER_BUTTON_RIGHTSTICK, Handle::starter},
    {SDL_CONTROLLER_BUTTON_START, Handle::arm},
});

constexpr auto key_requests = std::to_array<Binding<ViewRequest>>({
    {SDLK_q, ViewRequest::quit},
    {SDLK_F1, ViewRequest::help},
    {SDLK_TAB, ViewRequest::briefing},
    {SDLK_f, ViewRequest::forces},
    {SDLK_m, ViewRequest::mirrors},
    {SDLK_F11, ViewRequest::fullscreen},
    {SDLK_F12, ViewRequest::screenshot},
});

void work(std::span<const Binding<Handle>> bindings, int code, bool down, const UserInput::Targets& targets) {
    const auto found = std::ranges::find(bindings, code, &Binding<Handle>::code);
    if (found != bindings.end() && targets.controls != nullptr) {
        down ? targets.controls->press(found->meaning, targets.signals)
             : targets.controls->release(found->meaning);
    }
}

void steer_playback(Playback& playback, SDL_Keycode key) {
    if (key == SDLK_SPACE) {
        playback.play_or_pause();
    } else if (key == SDLK_LEFT || key == SDLK_RIGHT) {
        playback.seek(playback.time() + (key == SDLK_LEFT ? -5 : 5));
    } else if (key == SDLK_UP || key == SDLK_DOWN) {
        playback.speed = std::clamp(playback.speed * (key == SDLK_UP ? 2 : 0.5), 0.125, 16.0);
    } else if (key == SDLK_HOME) {
        playback.seek(0);
    }
}

void take_key(const SDL_KeyboardEvent& event, const UserInput::Targets& targets,
              std::vector<ViewRequest>& requests) {
    const SDL_Keycode key = event.keysym.sym;
    work(key_handles, key, event.state == SDL_PRESSED, targets);
    if (event.state != SDL_PRESSED) {
        return;
    }
    if (const auto* found = std::ranges::find(key_requests, key, &Binding<ViewRequest>::code);
        found != key_requests.end()) {
        requests.push_back(found->meaning);
    } else if (key == SDLK_c) {
        targets.camera.next_mode();
    } else if (targets.playback != nullptr) {
        steer_playback(*targets.playback, key);
    }
}

void take_drag(const SDL_MouseMotionEvent& motion, CameraRig& camera) {
    constexpr double turn = 0.005; // rad a pixel
    constexpr double slide = 0.04; // m a pixel
    if ((motion.state & SDL_BUTTON_LMASK) != 0) {
        camera.turn(-turn * motion.xrel, turn * motion.yrel);
    } else if ((motion.state & SDL_BUTTON_RMASK) != 0) {
        camera.slide(slide * motion.xrel, slide * motion.yrel);
    }
}

/// From −1 to 1, beyond the play that a worn pad has.
double axis_of(SDL_GameController* pad, SDL_GameControllerAxis axis) {
    constexpr double play = 0.1;
    const double share = pad != nullptr ? SDL_GameControllerGetAxis(pad, axis) / 32767.0 : 0;
    return std::copysign(clamp01((std::abs(share) - play) / (1 - play)), share);
}

} // namespace

UserInput::UserInput() {
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); // if it fails, the keys still drive
}

void UserInput::take_pad_event(const SDL_Event& event, const Targets& targets) {
    if (event.type == SDL_CONTROLLERDEVICEREMOVED && pad_ != nullptr &&
        SDL_GameControllerGetAttached(pad_) == SDL_FALSE) {
        SDL_GameControllerClose(std::exchange(pad_, nullptr));
    } else if (event.type == SDL_CONTROLLERDEVICEADDED && pad_ == nullptr &&
               SDL_JoystickGetDeviceType(event.cdevice.which) !=
                   SDL_JOYSTICK_TYPE_WHEEL) { // that is a cockpit's
        pad_ = SDL_GameControllerOpen(event.cdevice.which);
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button == SDL_CONTROLLER_BUTTON_BACK) {
        targets.camera.next_mode();
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP) {
        work(button_handles, event.cbutton.button, event.type == SDL_CONTROLLERBUTTONDOWN, targets);
    }
}

std::vector<ViewRequest> UserInput::poll(const Targets& targets) {
    std::vector<ViewRequest> requests;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) {
            requests.push_back(ViewRequest::quit);
        } else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && event.key.repeat == 0) {
            take_key(event.key, targets, requests);
        } else if (event.type == SDL_MOUSEMOTION && !targets.mouse_taken) {
            take_drag(event.motion, targets.camera);
        } else if (event.type == SDL_MOUSEWHEEL) {
            targets.camera.zoom(event.wheel.y);
        } else {
            take_pad_event(event, targets);
        }
    }
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    targets.camera.glance(limited(
        keys[SDL_SCANCODE_COMMA] - keys[SDL_SCANCODE_PERIOD] - axis_of(pad_, SDL_CONTROLLER_AXIS_RIGHTX), 1));
    return requests;
}

PadAxes UserInput::pad() const {
    const double stick = -axis_of(pad_, SDL_CONTROLLER_AXIS_LEFTX);
    return {axis_of(pad_, SDL_CONTROLLER_AXIS_TRIGGERRIGHT), axis_of(pad_, SDL_CONTROLLER_AXIS_TRIGGERLEFT),
            stick * std::abs(stick)}; // finer about the centre
}

} // namespace driveloop
