#pragma once

#include "drivers/telemetry/grid_filter.h"
#include "drivers/telemetry/telemetry_encoder.h"
#include "drivers/telemetry/vehicle_sampler.h"
#include "rt_core/loop/ring.h"
#include "rt_core/signals/port.h"

#include <thread>

namespace driveloop {

struct TelemetryCounts {
    std::uint64_t sent = 0;
    std::uint64_t lost = 0; ///< the sending thread fell too far behind
    std::uint64_t send_errors = 0;
};

/// Throws BadInput for what a run would find only as it opens the stream.
void check_telemetry(const TelemetrySettings& settings, const SignalTable& table,
                     const TelemetryVehicle& facts, double step);

/// One stream of telemetry. The tick filters and encodes on a grid of simulated time, and a thread of its own
/// sends each packet a fixed delay after its time, so that neither the step nor any display shows in the
/// spacing.
class TelemetryPort final : public Port {
public:
    /// Throws BadInput. Make it before the loop's thread takes a real-time priority.
    TelemetryPort(const TelemetrySettings& settings, const SignalTable& table, const TelemetryVehicle& facts,
                  double step, int loop_priority);

    void write(const Tick& tick) noexcept override;
    bool await_ready() override;
    [[nodiscard]] bool moves_hardware() const noexcept override {
        return settings_.format != TelemetryFormat::outgauge;
    }

    [[nodiscard]] const TelemetrySettings& settings() const noexcept { return settings_; }
    /// Sends what is left, and ends the thread.
    TelemetryCounts close();

private:
    struct Departure {
        TelemetryPacket packet;
        std::int64_t due_ns = 0;
    };

    void serve(const std::stop_token& stop);

    TelemetrySettings settings_;
    double delay_; ///< s
    VehicleSampler sampler_;
    GridFilter filter_;
    TelemetryEncoder encoder_;
    Ring<Departure> departures_;
    std::unique_ptr<UdpSocket> socket_;
    TelemetryCounts counts_;
    std::jthread thread_;
};

} // namespace driveloop
