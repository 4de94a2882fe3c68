#include "drivers/sound/sound_output.h"

#include "drivers/sound/synthesiser.h"
#include "rt_core/loop/mailbox.h"

#include <SDL.h>

#include <cstdarg>

namespace driveloop {
namespace {

constexpr int buffer_samples = 1024; // 21 ms, which rides out a busy renderer

/// While it lives, ALSA does not print its eight lines about a missing card on this thread. SDL gives the
/// cause.
class QuietAlsa {
public:
    QuietAlsa() {
        if (library_) {
            set_handler_ =
                reinterpret_cast<Setter>(SDL_LoadFunction(library_.get(), "snd_lib_error_set_local"));
        }
        if (set_handler_) {
            before_ = set_handler_([](const char*, int, const char*, int, const char*, va_list) {});
        }
    }
    QuietAlsa(const QuietAlsa&) = delete;
    QuietAlsa& operator=(const QuietAlsa&) = delete;
    ~QuietAlsa() {
        if (set_handler_) {
            set_handler_(before_);
        }
    }

private:
    using Handler = void (*)(const char*, int, const char*, int, const char*, va_list);
    using Setter = Handler (*)(Handler);

    std::unique_ptr<void, void (*)(void*)> library_{SDL_LoadObject("libasound.so.2"), SDL_UnloadObject};
    Setter set_handler_ = nullptr;
    Handler before_ = nullptr;
};

} // namespace

struct SoundOutput::Device {
    SoundCueReader reader;
    Synthesiser synthesiser; ///< the audio thread's own
    Mailbox<SoundCues> cues = Mailbox<SoundCues>();
    SDL_AudioDeviceID id = 0;

    static void fill(void* user, Uint8* bytes, int size) {
        Device& device = *static_cast<Device*>(user);
        if (device.cues.collect()) {
            device.synthesiser.hear(device.cues.latest());
        }
        device.synthesiser.render(
            {reinterpret_cast<float*>(bytes), static_cast<std::size_t>(size) / sizeof(float)});
    }
};

SoundOutput::SoundOutput(const SignalTable& table, double volume) {
    const auto give_up = [this] {
        trouble_ = std::string("There is no sound, since no audio device could be opened: ") + SDL_GetError();
    };
    const QuietAlsa quiet;
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        give_up();
        return;
    }
    device_ = std::make_unique<Device>(SoundCueReader(table), Synthesiser(volume));
    // SDL converts to whatever the device wants.
    const SDL_AudioSpec wanted{.freq = audio_rate,
                               .format = AUDIO_F32SYS,
                               .channels = 1,
                               .samples = buffer_samples,
                               .callback = Device::fill,
                               .userdata = device_.get()};
    device_->id = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device_->id == 0) {
        give_up();
        device_.reset();
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return;
    }
    SDL_PauseAudioDevice(device_->id, 0);
}

SoundOutput::~SoundOutput() {
    if (device_) {
        SDL_CloseAudioDevice(device_->id);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
}

void SoundOutput::play(std::span<const double> signals) noexcept {
    if (device_) {
        device_->cues.draft() = device_->reader.read(signals);
        device_->cues.post();
    }
}

} // namespace driveloop
