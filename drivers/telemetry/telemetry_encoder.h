#pragma once

#include "drivers/telemetry/telemetry_settings.h"
#include "drivers/telemetry/vehicle_sample.h"

#include <span>

namespace driveloop {

struct TelemetryPacket {
    std::array<std::uint8_t, 331> room{}; ///< for the longest format
    std::size_t size = 0;

    [[nodiscard]] std::span<const std::uint8_t> bytes() const noexcept { return std::span(room).first(size); }
};

/// The names that may be given a gain: each group, and each of its channels.
std::vector<std::string> telemetry_channels(const TelemetrySettings& settings);

/// Writes samples in one stream's format. Only the constructor allocates.
class TelemetryEncoder {
public:
    TelemetryEncoder(TelemetrySettings settings, TelemetryVehicle facts);

    [[nodiscard]] TelemetryPacket encode(const VehicleSample& sample) const noexcept;

private:
    TelemetrySettings settings_;
    TelemetryVehicle facts_;
    std::vector<double> gains_; ///< of the channels, in the order written
};

} // namespace driveloop
