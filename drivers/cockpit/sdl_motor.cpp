#include "drivers/cockpit/motor.h"

#include "drivers/cockpit/usb_settings.h"

#include <SDL.h>

#include <cmath>
#include <stdexcept>

namespace driveloop {
namespace {

class SdlMotor final : public Motor {
public:
    explicit SdlMotor(int instance)
        : haptic_(SDL_HapticOpenFromJoystick(SDL_JoystickFromInstanceID(instance)), SDL_HapticClose) {
        if (!haptic_) {
            throw std::runtime_error(SDL_GetError());
        }
        // Opening from a joystick leaves both as the last program set them. Not every wheel has them.
        SDL_HapticSetGain(haptic_.get(), 100);
        SDL_HapticSetAutocenter(haptic_.get(), 0);

        effect_.constant = {.type = SDL_HAPTIC_CONSTANT,
                            .direction = {.type = SDL_HAPTIC_STEERING_AXIS},
                            // An endless effect is played as nothing by some of Linux's drivers.
                            .length = static_cast<Uint32>(play_time * 1000)};
        id_ = SDL_HapticNewEffect(haptic_.get(), &effect_);
        if (id_ < 0) {
            throw std::runtime_error(SDL_GetError());
        }
    }

    bool set_level(double level) override {
        effect_.constant.level = static_cast<Sint16>(std::lround(level * axis_highest));
        return SDL_HapticUpdateEffect(haptic_.get(), id_, &effect_) == 0;
    }

    bool restart() override { return SDL_HapticRunEffect(haptic_.get(), id_, 1) == 0; }

private:
    std::unique_ptr<SDL_Haptic, void (*)(SDL_Haptic*)> haptic_; ///< closing it ends the effect
    SDL_HapticEffect effect_{};
    int id_ = -1;
};

} // namespace

std::unique_ptr<Motor> open_sdl_motor(int instance) {
    return std::make_unique<SdlMotor>(instance);
}

} // namespace driveloop
