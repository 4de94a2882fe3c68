#pragma once

#include "rt_core/signals/output_group.h"
#include "rt_core/track/track_settings.h"

namespace driveloop {

/// 1/m at full lock and walking pace, allowing for the tracks' slip. An estimate, for what steers by itself.
double tightest_curvature(const TrackSettings& tracks);

/// Steers the vehicle's first two wheels, which are sprockets, by friction rows beside their differential.
///
/// `rows` are the final drive's. The first ties the gearbox to the sprockets, and the last are this part's.
class TrackSteering {
public:
    /// `wheels` counts all of the vehicle's. The gearbox turns at `final_ratio` times the sprockets' speed.
    TrackSteering(const TrackSteeringSettings& settings, std::size_t wheels, double final_ratio,
                  SignalTable& table);

    /// The rows refer to this object.
    void append_rows(std::vector<DriveRow>& rows) const;
    /// `signals` gives the driver's steering.
    void update(std::span<const double> signals, std::span<const double> spins,
                std::span<DriveRow> rows) const noexcept;
    void publish(std::span<const DriveRow> rows, std::span<double> signals) const noexcept;

private:
    using Weights = std::vector<double>;

    void apply_brake(std::size_t inner, double travel, double outer_speed,
                     std::span<DriveRow> own) const noexcept;

    TrackSteeringSettings settings_;
    double held_ratio_;            ///< the inner track's speed over the outer's, with the brake held
    std::array<Weights, 2> drums_; ///< of each side's brake
    std::array<Weights, 2> alone_; ///< of the gearbox, when it drives one side only
    Weights difference_;           ///< right less left
    SignalId rim_angle_;
    OutputGroup<1> outputs_;
};

} // namespace driveloop
