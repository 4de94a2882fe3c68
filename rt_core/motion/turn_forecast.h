#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace driveloop {

/// Foresees a vehicle's yaw rate: that it will be held, as in a bend, or will swing at one of the rates at
/// which a driver can weave. The road hardly shakes it, so part of one swing tells them apart.
class TurnForecast {
public:
    /// Takes rad/s, once each Forecast::period.
    void add(double yaw_rate) noexcept;
    /// rad/s, smoothed.
    [[nodiscard]] double latest() const noexcept { return ago(0); }
    /// The yaw rates expected at `times`, in s from the last sample.
    void predict(std::span<const double> times, std::span<double> values) const noexcept;

private:
    [[nodiscard]] double ago(std::size_t samples) const noexcept {
        return past_[(newest_ + past_.size() - samples) % past_.size()];
    }

    std::array<double, 64> past_{};
    std::size_t newest_ = 0;
    std::array<double, 13> fits_{}; ///< log-likelihoods: of holding, then of each swing
};

} // namespace driveloop
