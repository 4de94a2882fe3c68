// SDL's virtual joysticks have no motor. These take the place of SDL's haptic calls, and write each one as a
// line of the file that VIRTUAL_MOTOR names. Without that variable no motor opens.

#include <SDL.h>

#include <cstdlib>
#include <fstream>

namespace {

template <typename... Numbers>
int note(const char* call, Numbers... numbers) {
    std::ofstream log(std::getenv("VIRTUAL_MOTOR"), std::ios::app);
    log << call;
    ((log << ' ' << +numbers), ...);
    log << '\n';
    return 0;
}

int note_effect(const char* call, const SDL_HapticConstant& effect) {
    return note(call, effect.type, effect.direction.type, effect.length, effect.level);
}

} // namespace

SDL_Haptic* SDL_HapticOpenFromJoystick(SDL_Joystick* joystick) {
    if (!std::getenv("VIRTUAL_MOTOR")) {
        SDL_SetError("Joystick isn't a haptic device");
        return nullptr;
    }
    return reinterpret_cast<SDL_Haptic*>(joystick);
}

int SDL_HapticSetGain(SDL_Haptic* /*haptic*/, int gain) {
    return note("gain", gain);
}

int SDL_HapticSetAutocenter(SDL_Haptic* /*haptic*/, int autocenter) {
    return note("autocentre", autocenter);
}

int SDL_HapticNewEffect(SDL_Haptic* /*haptic*/, SDL_HapticEffect* effect) {
    return note_effect("new", effect->constant);
}

int SDL_HapticUpdateEffect(SDL_Haptic* /*haptic*/, int /*effect*/, SDL_HapticEffect* data) {
    return note_effect("update", data->constant);
}

int SDL_HapticRunEffect(SDL_Haptic* /*haptic*/, int /*effect*/, Uint32 iterations) {
    return note("run", iterations);
}

void SDL_HapticClose(SDL_Haptic* /*haptic*/) {
    note("close");
}
