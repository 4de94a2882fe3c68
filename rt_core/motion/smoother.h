#pragma once

namespace driveloop {

/// A critically damped second-order low-pass.
struct Smoother {
    double value = 0;
    double rate = 0;

    /// `frequency` is in rad/s, and at most half of 1 / `step`.
    void follow(double input, double frequency, double step) noexcept {
        rate += step * frequency * (frequency * (input - value) - 2 * rate);
        value += step * rate;
    }
};

} // namespace driveloop
