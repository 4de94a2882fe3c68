#pragma once

#include "drivers/sound/sound_cues.h"
#include "drivers/sound/sound_parts.h"

#include <array>

// Each voice is given the cues once a block by tune(), and gives a sample by next(). Pitches follow from the
// machine. Levels and timbres are chosen, not measured.

namespace driveloop {

/// A four-stroke fires each cylinder once in two turns: at ω / 2π × cylinders / 2. The sound is that
/// frequency's harmonics, which load and the engine brake make louder and brighter. Unlike cylinders add weak
/// partials at the other multiples of the cycle's frequency, and combustion adds a rattle in time with the
/// firing.
class EngineVoice {
public:
    void tune(const SoundCues& cues) noexcept;
    double next() noexcept;

private:
    using Partials = std::array<double, 32>;

    int cylinders_ = 0;
    double cycle_frequency_ = 0; ///< Hz
    double load_ = 0;
    double brake_ = 0;
    double fuelled_ = 0;
    double rattle_level_ = 0;
    Partials firing_{};
    Partials uneven_{};
    Oscillator cycle_;
    NoiseBand rattle_{1900, 1.2};
};

/// Whines that are orders of a shaft: an electric motor's, the starter's and the retarder's.
class WhineVoice {
public:
    static constexpr double motor_order = 24;    ///< the torque ripple of eight poles in three phases
    static constexpr double starter_order = 130; ///< teeth on the flywheel's ring
    static constexpr double retarder_order = 20; ///< vanes or poles, on the gearbox's output

    void tune(const SoundCues& cues) noexcept;
    double next() noexcept;

private:
    double engine_turns_ = 0; ///< Hz
    double shaft_turns_ = 0;  ///< Hz
    double motor_level_ = 0;
    double starter_level_ = 0;
    double retarder_level_ = 0;
    Oscillator motor_, motor_octave_, starter_, retarder_;
    NoiseBand churning_{520, 2};
};

/// Wind, rolling, and tyres or a body that slide.
class RoadVoice {
public:
    static constexpr double squeal_frequency = 900; ///< Hz, of the tread's blocks

    void tune(const SoundCues& cues) noexcept;
    double next() noexcept;

private:
    double pace_ = 0; ///< speed over 30 m/s
    double squeal_level_ = 0;
    double scrub_level_ = 0;
    double scrape_level_ = 0;
    Oscillator squeal_, squeal_octave_;
    NoiseBand wander_{14, 1};
    NoiseBand wind_{1100, 0.5};
    NoiseBand rolling_{130, 0.8};
    NoiseBand scrub_{650, 0.7};
    NoiseBand scrape_{2300, 3};
};

/// Air that is let out of the brakes, and the dryer's purge. Filling them is silent.
class AirVoice {
public:
    void tune(const SoundCues& cues) noexcept;
    double next() noexcept { return level_ * hiss_.next(); }

private:
    double brake_air_ = 0; ///< Pa, lagging behind the cue
    double spring_air_ = 0;
    double level_ = 0;
    Strike purge_{0.18};
    NoiseBand hiss_{4500, 0.9};
};

class WarningVoice {
public:
    static constexpr double buzzer_frequency = 2400;  ///< Hz, while the air is low
    static constexpr double reverse_frequency = 1200; ///< Hz, for half of each second
    static constexpr double chime_frequency = 660;    ///< Hz, once at a fault

    void tune(const SoundCues& cues) noexcept;
    double next() noexcept;

private:
    double buzzer_level_ = 0;
    double reverse_level_ = 0;
    double reversing_time_ = 0; ///< s
    Strike chime_level_{0.4};
    Oscillator buzzer_, reverse_, chime_;
};

/// A thud of the structure, a crunch, and the ringing of panels.
class ImpactVoice {
public:
    void tune(const SoundCues& cues) noexcept;
    double next() noexcept;

private:
    Strike thud_level_{0.12};
    Strike crunch_level_{0.07};
    Strike ring_level_{0.25};
    NoiseBand thud_{70, 2};
    NoiseBand crunch_{1500, 0.5};
    NoiseBand low_ring_{410, 25};
    NoiseBand high_ring_{1130, 30};
};

} // namespace driveloop
