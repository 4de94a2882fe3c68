#pragma once

#include "tools/commissioning/exercise.h"

#include <complex>

namespace driveloop {

using Phasor = std::complex<double>;

/// A sine, amplitude × sin(ω t), that swells, is measured over whole cycles, and dies away.
struct SineTone {
    std::size_t axis = 0;
    double frequency = 0; ///< rad/s: ω
    double amplitude = 0;
    double settling = 0; ///< s between swelling and being measured

    double begins = 0; ///< s; ToneSeries sets the rest
    double swell = 0;
    double measuring = 0;

    /// What came of it, as factors on sin(ω t).
    std::array<Phasor, 6> sent{};
    std::array<Phasor, 6> actual{};
    bool limited = false;

    [[nodiscard]] double ends() const noexcept { return begins + 2 * swell + settling + measuring; }
};

/// Plays tones one after another, and takes each one's own frequency out of what the platform does.
class ToneSeries {
public:
    struct Moment {
        std::size_t tone = 0;
        double value = 0;
        double rate = 0; ///< of the value, per s
        bool measured = false;
    };

    void add(SineTone tone);
    [[nodiscard]] double length() const { return tones_.empty() ? 0 : tones_.back().ends(); }
    /// Nothing after the last.
    [[nodiscard]] std::optional<Moment> at(double time) const noexcept;
    void take(const ExerciseSample& sample);
    [[nodiscard]] const std::vector<SineTone>& tones() const noexcept { return tones_; }

private:
    /// Sums for a least-squares fit of a sine, a cosine and a constant to each of twelve signals.
    struct Sums {
        double count = 0;
        Phasor turn;        ///< of exp(i ω t)
        Phasor double_turn; ///< of exp(2 i ω t)
        std::array<double, 12> plain{};
        std::array<Phasor, 12> turned{};
    };

    std::vector<SineTone> tones_;
    std::size_t summed_ = 0;
    Sums sums_;
};

/// In degrees, from −180 to 180.
double phase_of(Phasor ratio);

} // namespace driveloop
