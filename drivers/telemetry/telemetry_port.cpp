#include "drivers/telemetry/telemetry_port.h"

#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/real_time_thread.h"

#include <fmt/core.h>

#include <system_error>

namespace driveloop {
namespace {

constexpr std::int64_t poll_interval_ns = 1'000'000;
constexpr std::size_t most_departures = 1024;

} // namespace

void check_telemetry(const TelemetrySettings& settings, const SignalTable& table,
                     const TelemetryVehicle& facts, double step) {
    if (settings.rate * step > 1 + 1e-9) {
        throw BadInput(
            settings.origin,
            fmt::format("a step of {:g} ms cannot give telemetry at {:g} Hz", 1e3 * step, settings.rate),
            fmt::format("Lower its rate to {:g} Hz, or shorten the step.", std::floor(1 / step)));
    }
    const VehicleSampler trial(settings, table, facts, step);
}

TelemetryPort::TelemetryPort(const TelemetrySettings& settings, const SignalTable& table,
                             const TelemetryVehicle& facts, double step, int loop_priority)
    // A packet is made up to a step after its time, and found up to a poll after that.
    : settings_(settings), delay_(step + 1.5 * to_seconds(poll_interval_ns)),
      sampler_(settings, table, facts, step), filter_(settings.rate, settings.filter),
      encoder_(settings, facts), departures_(most_departures) {
    check_telemetry(settings, table, facts, step);
    try {
        socket_ = std::make_unique<UdpSocket>(settings.local);
    } catch (const std::system_error& error) {
        throw BadInput(settings.origin,
                       fmt::format("cannot send to {}: {}", to_string(settings.to), error.code().message()),
                       "Check that this host has a network of that kind.");
    }
    thread_ = std::jthread([this, loop_priority](const std::stop_token& stop) {
        serve_loop_of_priority(loop_priority);
        serve(stop);
    });
}

void TelemetryPort::write(const Tick& tick) noexcept {
    const VehicleSample sample = sampler_.sample(tick.signals);
    if (const std::optional<VehicleSample> filtered = filter_.feed(sample)) {
        const double wait = delay_ - (sample.time - filtered->time);
        departures_.put({encoder_.encode(*filtered), tick.wall_ns + std::llround(wait * ns_per_s)});
    }
}

bool TelemetryPort::await_ready() {
    if (departures_.full()) {
        std::this_thread::sleep_for(std::chrono::nanoseconds(poll_interval_ns));
    }
    return !departures_.full();
}

void TelemetryPort::serve(const std::stop_token& stop) {
    HostClock clock;
    while (!stop.stop_requested() || departures_.front()) {
        const Departure* departure = departures_.front();
        clock.sleep_until(departure ? departure->due_ns : clock.now() + poll_interval_ns);
        if (departure) {
            ++(socket_->send(settings_.to, departure->packet.bytes()) ? counts_.sent : counts_.send_errors);
            departures_.pop();
        }
    }
}

TelemetryCounts TelemetryPort::close() {
    thread_ = {};
    counts_.lost = departures_.lost();
    return counts_;
}

} // namespace driveloop
