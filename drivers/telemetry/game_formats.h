#pragma once

#include "drivers/telemetry/channel_writer.h"
#include "rt_core/math/scalar.h"

// The layouts that motion and dashboard software reads. docs/telemetry.md names their sources. What the
// vehicle has no model of, such as a lap count, goes as 0.

namespace driveloop {

/// All that a format is written from.
struct TelemetryFrame {
    const TelemetrySettings& settings;
    const TelemetryVehicle& facts;
    const VehicleSample& sample;

    /// m/s² in the body frame, with gravity or without as the settings say.
    [[nodiscard]] Vec3 acceleration() const noexcept {
        const Vec3 gravity{0, 0, settings.with_gravity ? standard_gravity : 0};
        return sample.motion.acceleration + transposed_times(sample.motion.attitude, gravity);
    }
    /// A vector of the body frame, in the world's unless it is to stay `in_body`.
    [[nodiscard]] Vec3 in_frame(const Vec3& vector, bool in_body) const noexcept {
        return in_body ? vector : sample.motion.attitude * vector;
    }
    /// `first` is the format's number for first gear.
    [[nodiscard]] int gear(int first) const noexcept {
        const int engaged = sample.status.gear;
        return engaged > 0   ? engaged - 1 + first
               : engaged < 0 ? settings.reverse_gear
                             : settings.neutral_gear;
    }
    [[nodiscard]] std::int64_t milliseconds() const noexcept { return std::llround(1e3 * sample.time); }
};

// The tyre models have their peak near these on a dry road. Formats give slip as a share of that at the peak.
inline constexpr double nominal_peak_slip = 0.12;
inline constexpr double nominal_peak_slip_angle = 0.14; ///< rad

inline double combined_slip(const WheelSample& wheel) noexcept {
    return std::sqrt(square(wheel.slip / nominal_peak_slip) +
                     square(wheel.slip_angle / nominal_peak_slip_angle));
}

void write_outsim(const TelemetryFrame& frame, ChannelWriter& out);
void write_outgauge(const TelemetryFrame& frame, ChannelWriter& out);
void write_codemasters(const TelemetryFrame& frame, ChannelWriter& out);
void write_forza(const TelemetryFrame& frame, ChannelWriter& out);
void write_motionsim(const TelemetryFrame& frame, ChannelWriter& out);

} // namespace driveloop
