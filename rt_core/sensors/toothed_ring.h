#pragma once

#include "rt_core/sensors/noise.h"

#include <vector>

namespace driveloop {

struct RingSettings {
    int teeth = 48;
    double tooth_error = 0; ///< the most that a tooth is out of place, as a share of the pitch
    double least_speed = 0; ///< m/s at the tread, below which the pick-up gives no pulses
};

/// Places are in pitches, and times in steps, since the start.
struct RingState {
    double place = 0;
    double spin = 0;        ///< rad/s of the wheel in the last tick
    std::int64_t tooth = 0; ///< the last one at or behind the place
    int missing = 0;        ///< teeth that are gone, from the ring's second on
    double pulses = 0;      ///< forward ones less backward ones
    int way = 1;            ///< of the last pulse
    double last_pulse = 0;
    double window_start = 0; ///< the pulse that ended the last measurement
    double counted = 0;      ///< pulses since then

    double speed = 0;     ///< rad/s, as timed from the pulses
    double frequency = 0; ///< Hz
    double angle = 0;     ///< rad: it passes a multiple of the pitch at each pulse
};

/// A wheel's toothed ring, its pick-up, and the timer in an ECU that makes a speed of the pulses.
class ToothedRing {
public:
    /// `radius` is the wheel's, in m.
    ToothedRing(const RingSettings& settings, double radius, double step, const Noise& noise);

    /// For a wheel that has been turning at this `spin`, in rad/s.
    [[nodiscard]] RingState initial_state(double spin) const noexcept;
    /// Turns the ring through the step that ends at `tick` with this `spin`.
    void turn(RingState& state, double spin, std::uint64_t tick) const noexcept;
    /// Times the pulses that have come since it was last called.
    void time_pulses(RingState& state, std::uint64_t tick) const noexcept;

private:
    [[nodiscard]] std::size_t on_ring(std::int64_t tooth) const noexcept;
    [[nodiscard]] double edge(std::int64_t tooth) const noexcept {
        return static_cast<double>(tooth) + errors_[on_ring(tooth)];
    }
    void show_pulse_train(RingState& state) const noexcept;

    std::vector<double> errors_; ///< pitches
    double pitch_;               ///< rad
    double widest_gap_;          ///< pitches
    double least_spin_;          ///< rad/s
    double step_;
};

} // namespace driveloop
