#pragma once

#include "config/reader/document.h"
#include "config/reader/telemetry_reader.h"
#include "drivers/telemetry/grid_filter.h"
#include "drivers/telemetry/telemetry_encoder.h"
#include "drivers/telemetry/vehicle_sampler.h"
#include "io/text/strings.h"
#include "rt_core/math/scalar.h"

#include <cstring>
#include <functional>

namespace driveloop {

using Datagrams = std::vector<std::vector<std::uint8_t>>;

inline float real_at(const std::vector<std::uint8_t>& packet, std::size_t offset) {
    float value = 0;
    std::memcpy(&value, &packet.at(offset), sizeof value);
    return value;
}

/// A stream on the signals of a three-axled vehicle that is not there: a test sets them itself.
class TelemetryBench {
public:
    static constexpr double step = 0.001;

    explicit TelemetryBench(const std::string& keys) : settings_(read(keys)), encoder_(settings_, facts()) {
        for (const std::string& name : split("x y z roll pitch yaw vx vy vz ax ay az roll_rate pitch_rate "
                                             "yaw_rate speed distance",
                                             ' ')) {
            table_.add_output({.name = "body." + name});
        }
        for (const std::string& name :
             split("engine.speed engine.torque engine.running engine.cylinders gearbox.gear driver.throttle "
                   "driver.brake driver.clutch driver.parking_brake driver.steering steering.lock "
                   "steering.torque abs.active esp.active safety.fault",
                   ' ')) {
            table_.add_output({.name = name});
        }
        for (const std::string& wheel : split("1L 1R 2L 2R 3L 3R", ' ')) {
            for (const std::string& name :
                 split("speed travel steer fx fy load slip slip_angle brake_temperature", ' ')) {
                table_.add_output({.name = "wheel." + (wheel + '.').append(name)});
            }
        }
        values_.resize(table_.size());
        sampler_ = std::make_unique<VehicleSampler>(settings_, table_, facts(), step);
    }

    double& operator[](const std::string& name) { return values_[table_.id(name)]; }

    /// Runs the ticks up to and with the one at `end`. `before` is given each one's time.
    Datagrams run_to(double end, const std::function<void(double)>& before = nullptr) {
        Datagrams packets;
        for (; ticks_ * step < end + step / 2; ++ticks_) {
            if (before) {
                before(ticks_ * step);
            }
            if (const auto sample = filter_.feed(sampler_->sample(values_))) {
                const TelemetryPacket packet = encoder_.encode(*sample);
                packets.emplace_back(packet.bytes().begin(), packet.bytes().end());
            }
        }
        return packets;
    }

private:
    static TelemetrySettings read(const std::string& keys) {
        const Document document =
            Document::parse("[telemetry.game]\nto = 9\n" + keys, "rig.toml", FileKind::rig);
        const std::vector<TelemetrySettings> streams = read_telemetry(document.root().section("telemetry"));
        document.finish();
        return streams.at(0);
    }
    static TelemetryVehicle facts() {
        const TelemetryWheel front{.radius = 0.4, .bump_travel = 0.15, .rebound_travel = 0.05};
        const TelemetryWheel rear{.radius = 0.5, .bump_travel = 0.15, .rebound_travel = 0.05, .driven = true};
        return {650 * rpm, 2600 * rpm, Curve(930), 12, {front, front, rear, rear, rear, rear}};
    }

    TelemetrySettings settings_;
    TelemetryEncoder encoder_;
    GridFilter filter_{settings_.rate, settings_.filter};
    SignalTable table_;
    std::vector<double> values_;
    std::unique_ptr<VehicleSampler> sampler_;
    int ticks_ = 0;
};

} // namespace driveloop
