#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace driveloop {

/// Foresees one signal from its own past. It learns as it goes whether the signal lasts, as in a bend, or
/// swings, as in a slalom or on the springs.
class Forecast {
public:
    static constexpr double period = 0.01; ///< s between samples
    static constexpr double horizon = 4;   ///< s

    void add(double sample) noexcept;
    /// The values expected at rising `times`, in s from the last sample.
    void predict(std::span<const double> times, std::span<double> values) const noexcept;

private:
    static constexpr std::size_t order = 8;
    static constexpr std::size_t stride = 10; ///< samples between the model's terms

    void learn() noexcept;

    double latest_ = 0;
    double smoothed_ = 0;
    std::array<double, order * stride> past_{}; ///< of the smoothed signal
    std::size_t newest_ = 0;
    /// For each stage of the lattice.
    std::array<double, order> backward_{};
    std::array<double, order> correlation_{};
    std::array<double, order> power_{};
    std::array<double, order> weights_{}; ///< of the last values, newest first, in the next
};

} // namespace driveloop
