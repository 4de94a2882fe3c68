#pragma once

#include <SDL.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace driveloop {

/// One of SDL's virtual joysticks, plugged in while it lives. Like a real one, its axes read 0 until set.
class VirtualDevice {
public:
    VirtualDevice(const std::string& name, std::uint16_t vendor, std::uint16_t product, std::uint16_t axes,
                  std::uint16_t buttons) {
        const SDL_VirtualJoystickDesc description{.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                                  .type = SDL_JOYSTICK_TYPE_WHEEL,
                                                  .naxes = axes,
                                                  .nbuttons = buttons,
                                                  .vendor_id = vendor,
                                                  .product_id = product,
                                                  .name = name.c_str()};
        SDL_LockJoysticks();
        handle_ = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&description));
        SDL_UnlockJoysticks();
        if (!handle_) {
            throw std::runtime_error(SDL_GetError());
        }
    }
    VirtualDevice(const VirtualDevice&) = delete;
    VirtualDevice& operator=(const VirtualDevice&) = delete;
    ~VirtualDevice() {
        SDL_LockJoysticks();
        for (int index = 0; index < SDL_NumJoysticks(); ++index) {
            if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(handle_)) {
                SDL_JoystickDetachVirtual(index);
            }
        }
        SDL_JoystickClose(handle_);
        SDL_UnlockJoysticks();
    }

    void axis(int index, int counts) {
        SDL_JoystickSetVirtualAxis(handle_, index, static_cast<Sint16>(counts));
    }
    void button(int index, bool down) { SDL_JoystickSetVirtualButton(handle_, index, down ? 1 : 0); }

private:
    SDL_Joystick* handle_ = nullptr;
};

} // namespace driveloop
