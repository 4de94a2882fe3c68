#pragma once

#include "rt_core/math/scalar.h"

#include <cmath>
#include <cstdint>

// What the voices are made of. Each is stepped once a sample, and retuned once a block.

namespace driveloop {

inline constexpr int audio_rate = 48000; ///< Hz
inline constexpr int audio_block = 32;   ///< samples
inline constexpr double audio_block_time = static_cast<double>(audio_block) / audio_rate;

/// 1 for a partial well within the band, and 0 for one that would fold back into it.
inline double within_band(double frequency) noexcept {
    return 1 - smooth_step((frequency - 12000) / 4000);
}

/// Follows a cue from block to block, so that the steps between frames are not heard.
inline void glide(double& value, double target, double time_constant = 0.03) noexcept {
    value += (target - value) * audio_block_time / time_constant;
    value = std::abs(value - target) < 1e-9 ? target : value;
}

/// A sine whose phase is continuous whatever its frequency does.
class Oscillator {
public:
    /// Gives the phase, in rad.
    double advance(double frequency) noexcept {
        turns_ += frequency / audio_rate;
        turns_ -= std::floor(turns_);
        return 2 * math::pi * turns_;
    }
    double next(double frequency) noexcept { return within_band(frequency) * std::sin(advance(frequency)); }

private:
    double turns_ = 0;
};

/// Noise in a band, with an RMS of 1: white noise through a state-variable filter, by the trapezoidal rule.
class NoiseBand {
public:
    /// `centre` is in Hz, and the band is centre / `sharpness` wide. The centre also seeds the noise.
    NoiseBand(double centre, double sharpness) noexcept
        : seed_(static_cast<std::uint32_t>(centre * 7919)), gain_(std::tan(math::pi * centre / audio_rate)),
          damping_(1 / sharpness),
          // Uniform noise has the variance 1/3, and the filter passes the share k g / (1 + k g + g²) of it.
          scale_(damping_ * std::sqrt(3 * (1 + gain_ * (gain_ + damping_)) / (damping_ * gain_))) {}

    double next() noexcept {
        seed_ ^= seed_ << 13U;
        seed_ ^= seed_ >> 17U;
        seed_ ^= seed_ << 5U;
        const double white = seed_ / 2147483648.0 - 1;
        const double band = (band_ + gain_ * (white - low_)) / (1 + gain_ * (gain_ + damping_));
        band_ = 2 * band - band_;
        low_ += 2 * gain_ * band;
        return scale_ * band;
    }

private:
    std::uint32_t seed_;
    double gain_;
    double damping_;
    double scale_;
    double band_ = 0;
    double low_ = 0;
};

/// The loudness of an event: it rises within milliseconds of being struck, and then dies away.
class Strike {
public:
    explicit Strike(double decay_time) noexcept : decay_time_(decay_time) {}

    /// Once a block. It is struck whenever the count changes.
    void follow(unsigned count, double strength = 1) noexcept {
        held_ = count == count_ ? held_ : std::max(held_, strength);
        count_ = count;
        glide(level_, held_, 0.002);
        glide(held_, 0, decay_time_);
    }
    [[nodiscard]] double level() const noexcept { return level_; }

private:
    double decay_time_; ///< s
    unsigned count_ = 0;
    double held_ = 0;
    double level_ = 0;
};

} // namespace driveloop
