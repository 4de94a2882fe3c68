#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace driveloop {

/// Foresees one signal from its own past, in two ways: that it will last, as in braking, or that it will go
/// on swinging as it has, as on the springs. Each counts by how well it has done lately.
class Forecast {
public:
    static constexpr double period = 0.01; ///< s between samples
    static constexpr double horizon = 4;   ///< s

    /// `lasting_time` is the s in which a signal of this kind, if it lasts, is expected to fall to a half.
    void add(double sample, double lasting_time) noexcept;
    /// The values expected at `times`, in s from the last sample.
    void predict(std::span<const double> times, double lasting_time, std::span<double> values) const noexcept;

private:
    static constexpr std::size_t order = 8;
    static constexpr std::size_t stride = 10;    ///< samples between the terms of the swinging model
    static constexpr std::size_t trial_lead = 6; ///< strides ahead, at which the two ways are judged
    /// The last `order` values a stride apart, oldest first, and those to come.
    using Series = std::array<double, order + 43>;

    void learn() noexcept;
    void judge(double lasting_time) noexcept;
    [[nodiscard]] double strides_ago(std::size_t count) const noexcept;
    [[nodiscard]] Series swinging() const noexcept;
    [[nodiscard]] double lasting(double time, double lasting_time) const noexcept;

    double latest_ = 0;
    double smoothed_ = 0;
    std::array<double, order * stride> past_{}; ///< of the smoothed signal
    std::size_t newest_ = 0;
    /// For each stage of the lattice.
    std::array<double, order> backward_{};
    std::array<double, order> correlation_{};
    std::array<double, order> power_{};
    std::array<double, order> weights_{}; ///< of the last values, newest first, in the next

    /// Lasting, then swinging.
    std::array<std::array<double, 2>, trial_lead> trials_{};
    std::array<double, 2> misses_{}; ///< sums of squares
};

} // namespace driveloop
