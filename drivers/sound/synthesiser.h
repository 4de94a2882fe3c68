#pragma once

#include "drivers/sound/voices.h"

#include <tuple>

namespace driveloop {

/// Makes one channel of sound at `audio_rate`. It needs no device and keeps no clock, and never allocates.
class Synthesiser {
public:
    /// s of sound after the last cues, from which it fades out.
    static constexpr double patience = 0.5;

    /// `volume` is from 0 to 1.
    explicit Synthesiser(double volume = 1) noexcept : volume_(clamp01(volume)) {}

    void hear(const SoundCues& cues) noexcept;
    /// The next samples, each within ±volume. They do not depend on how they are cut into buffers.
    void render(std::span<float> samples) noexcept;

private:
    void begin_block() noexcept;

    double volume_;
    SoundCues cues_;
    double since_cues_ = 0; ///< s
    double presence_ = 0;   ///< 0 to 1
    int left_in_block_ = 0;
    std::tuple<EngineVoice, WhineVoice, RoadVoice, AirVoice, WarningVoice, ImpactVoice> voices_;
};

} // namespace driveloop
