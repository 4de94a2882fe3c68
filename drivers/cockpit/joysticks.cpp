#include "drivers/cockpit/joysticks.h"

#include <SDL.h>

#include <algorithm>
#include <stdexcept>

namespace driveloop {
namespace {

constexpr Uint32 subsystems = SDL_INIT_JOYSTICK | SDL_INIT_HAPTIC;

std::string text_or_empty(const char* text) {
    return text ? text : "";
}

Joystick introduce(SDL_Joystick* handle) {
    return {.instance = SDL_JoystickInstanceID(handle),
            .identity = {.vendor = SDL_JoystickGetVendor(handle),
                         .product = SDL_JoystickGetProduct(handle),
                         .name = text_or_empty(SDL_JoystickName(handle)),
                         .path = text_or_empty(SDL_JoystickPath(handle))},
            .has_motor = SDL_JoystickIsHaptic(handle) == SDL_TRUE};
}

void read_controls(Joystick& joystick) {
    SDL_Joystick* handle = SDL_JoystickFromInstanceID(joystick.instance);
    joystick.axes.clear();
    joystick.buttons.clear();
    for (int axis = 0; axis < SDL_JoystickNumAxes(handle); ++axis) {
        joystick.axes.push_back(SDL_JoystickGetAxis(handle, axis));
    }
    for (int button = 0; button < SDL_JoystickNumButtons(handle); ++button) {
        joystick.buttons.push_back(SDL_JoystickGetButton(handle, button) != 0);
    }
    for (int hat = 0; hat < SDL_JoystickNumHats(handle); ++hat) {
        for (const int way : {SDL_HAT_UP, SDL_HAT_RIGHT, SDL_HAT_DOWN, SDL_HAT_LEFT}) {
            joystick.buttons.push_back((SDL_JoystickGetHat(handle, hat) & way) != 0);
        }
    }
}

} // namespace

Joysticks::Joysticks() {
    // Otherwise a pedal is ignored while any window of ours lacks the focus, and SDL swallows Ctrl-C.
    SDL_SetHintWithPriority(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    // Force feedback needs the kernel's event device, which SDL's own HID drivers would bypass.
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    if (SDL_InitSubSystem(subsystems) != 0) {
        throw std::runtime_error(std::string("SDL cannot read game controllers: ") + SDL_GetError());
    }
    SDL_JoystickEventState(SDL_IGNORE); // everything is polled, so nothing would empty the queue
}

Joysticks::~Joysticks() {
    for (const Joystick& joystick : attached_) {
        SDL_JoystickClose(SDL_JoystickFromInstanceID(joystick.instance));
    }
    SDL_QuitSubSystem(subsystems);
    SDL_TLSCleanup(); // SDL frees a thread's error text by itself only on threads that it made
}

const std::vector<Joystick>& Joysticks::poll() {
    // SDL resets the axes of a device as it goes, so nothing may remove one between the check and the
    // reading.
    SDL_LockJoysticks();
    open_new();
    SDL_JoystickUpdate();
    drop_unplugged();
    std::ranges::for_each(attached_, read_controls);
    SDL_UnlockJoysticks();
    return attached_;
}

void Joysticks::drop_unplugged() {
    std::erase_if(attached_, [](const Joystick& joystick) {
        SDL_Joystick* handle = SDL_JoystickFromInstanceID(joystick.instance);
        if (SDL_JoystickGetAttached(handle) == SDL_TRUE) {
            return false;
        }
        SDL_JoystickClose(handle);
        return true;
    });
}

void Joysticks::open_new() {
    const int tried_before = newest_tried_;
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
        const int instance = SDL_JoystickGetDeviceInstanceID(index);
        if (instance <= tried_before) {
            continue;
        }
        newest_tried_ = std::max(newest_tried_, instance);
        if (SDL_Joystick* handle = SDL_JoystickOpen(index)) {
            attached_.push_back(introduce(handle));
        }
    }
}

const Joystick* find_instance(const std::vector<Joystick>& attached, int instance) {
    const auto found = std::ranges::find(attached, instance, &Joystick::instance);
    return found == attached.end() ? nullptr : &*found;
}

} // namespace driveloop
