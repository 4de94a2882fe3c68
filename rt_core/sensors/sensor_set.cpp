#include "rt_core/sensors/sensor_set.h"

#include "rt_core/math/rotation.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {
namespace {

// In the order in which they are declared.
enum BodyReading : std::uint8_t { ax, ay, az, roll_rate, pitch_rate, yaw_rate, rim, demand, first_tank };
enum WheelReading : std::uint8_t { speed, frequency, angle, pressure, readings_per_wheel };

/// An ECU is calibrated for its sensors: it smooths the steps and the jitter of real ones.
double wheel_smoothing(const SensorSettings& settings) {
    constexpr double least = 0.008; // s
    const ChannelSettings& channel = settings.wheel_speed;
    if (!settings.timed_from_teeth && settings.damaged_rings.empty() && channel == ChannelSettings{}) {
        return 0;
    }
    return std::max(least, channel.rate > 0 ? 1 / channel.rate : 0);
}

} // namespace

SensorSet::SensorSet(const SensorSettings& settings, const SensorMounts& mounts, double step,
                     SignalTable& table)
    : step_(step), first_signal_(table.size()), air_tanks_(mounts.air_tanks), can_err_(settings.faulted),
      off_centre_(settings.imu_position || norm(settings.imu_angles) > 0),
      imu_position_(settings.imu_position), imu_axes_(to_matrix(from_angles(settings.imu_angles))),
      teeth_per_radian_(settings.ring.teeth / (2 * math::pi)), wheel_rate_(settings.wheel_speed.rate),
      dead_band_(4 * settings.pressure.noise + 3 * settings.pressure.random_bias +
                 settings.pressure.resolution),
      wheel_smoothing_(wheel_smoothing(settings)), rings_(mounts.radii.size()) {
    declare_body(table, settings);
    first_wheel_reading_ = reading_count_;
    for (std::size_t w = 0; w < rings_.size(); ++w) {
        const std::string wheel = wheel_prefix(w);
        declare(table, {wheel + "speed", "rad/s", "the wheel's speed as measured, forward positive"},
                settings.wheel_speed, settings.seed);
        declare(table, {wheel + "frequency", "Hz", "the rate at which teeth pass the pick-up"}, {}, 0);
        declare(table, {wheel + "angle", "rad", "the ring's turning since the start, for a pulse board"}, {},
                0);
        declare(table, {wheel + "brake_pressure", "Pa", "gauge pressure at the brake, as measured"},
                settings.pressure, settings.seed);
        if (settings.timed_from_teeth || std::ranges::count(settings.damaged_rings, w) > 0) {
            rings_[w].emplace(settings.ring, mounts.radii[w], step, Noise(settings.seed, wheel + "teeth"));
            can_err_ = true;
        }
    }
    can_err_ = can_err_ || off_centre_ || !imperfect_.empty();
}

void SensorSet::declare(SignalTable& table, const SignalInfo& signal, const ChannelSettings& errors,
                        std::uint64_t seed) {
    table.add_output({"sensor." + signal.name, signal.unit, signal.meaning});
    if (errors != ChannelSettings{}) {
        imperfect_.push_back({reading_count_, SensorChannel(errors, step_, Noise(seed, signal.name))});
    }
    ++reading_count_;
}

void SensorSet::declare_body(SignalTable& table, const SensorSettings& settings) {
    const std::array<std::string, 3> axes{"x", "y", "z"};
    const std::array<std::string, 3> turns{"roll", "pitch", "yaw"};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        declare(
            table,
            {"imu.a" + axes[i], "m/s²", "acceleration less gravity, along the IMU's " + axes[i] + " axis"},
            settings.acceleration[i], settings.seed);
    }
    for (std::size_t i = 0; i < axes.size(); ++i) {
        declare(table, {"imu." + turns[i] + "_rate", "rad/s", "turning about the IMU's " + axes[i] + " axis"},
                settings.angular_rate[i], settings.seed);
    }
    declare(table, {"steering.angle", "rad", "rim angle as measured, left positive"}, settings.steering,
            settings.seed);
    declare(table, {"brakes.demand_pressure", "Pa", "the pressure that the pedal makes, as measured"},
            settings.pressure, settings.seed);
    if (air_tanks_) {
        for (const char* tank : {"air.front_tank", "air.rear_tank"}) {
            declare(table, {tank, "Pa", "gauge pressure as measured"}, settings.pressure, settings.seed);
        }
    }
}

SensorState SensorSet::initial_state() const {
    SensorState state{.readings = std::vector<double>(reading_count_),
                      .rings = std::vector<RingState>(rings_.size())};
    for (const Imperfect& each : imperfect_) {
        state.channels.push_back(each.channel.initial_state());
    }
    return state;
}

// A point at r from the centre of mass of a rigid body has the acceleration a + α × r + ω × (ω × r).
void SensorSet::measure_body(SensorState& state, const BodyTruth& truth) const noexcept {
    Vec3 force = truth.specific_force;
    Vec3 turning = truth.angular_velocity;
    if (off_centre_) {
        const Vec3 arm = imu_position_.value_or(truth.centre) - truth.centre;
        force += cross(truth.angular_acceleration, arm) + cross(turning, cross(turning, arm));
        force = transposed_times(imu_axes_, force);
        turning = transposed_times(imu_axes_, turning);
    }
    std::ranges::copy(std::array{force.x, force.y, force.z, turning.x, turning.y, turning.z, truth.rim_angle,
                                 truth.demand_pressure},
                      state.readings.begin());
    if (air_tanks_) {
        std::ranges::copy(truth.tanks, &state.readings[first_tank]);
    }
}

void SensorSet::measure_wheels(SensorState& state, std::size_t first, std::span<const double> spins,
                               std::span<const double> pressures) const noexcept {
    for (std::size_t i = 0; i < pressures.size(); ++i) {
        const std::span reading =
            std::span(state.readings).subspan(first_wheel_reading_ + readings_per_wheel * (first + i));
        RingState& ring = state.rings[first + i];
        if (const std::optional<ToothedRing>& teeth = rings_[first + i]; !teeth) {
            ring.angle += state.tick == 0 ? 0 : step_ * (ring.speed + spins[i]) / 2;
            ring.speed = spins[i];
            ring.frequency = teeth_per_radian_ * std::abs(spins[i]);
        } else if (state.tick == 0) {
            ring = teeth->initial_state(spins[i]);
        } else {
            teeth->turn(ring, spins[i], state.tick);
            if (samples_in(state.tick, wheel_rate_, step_)) {
                teeth->time_pulses(ring, state.tick);
            }
        }
        reading[speed] = ring.speed;
        reading[frequency] = ring.frequency;
        reading[angle] = ring.angle;
        reading[pressure] = pressures[i];
    }
}

void SensorSet::finish(SensorState& state) const noexcept {
    for (std::size_t c = 0; c < imperfect_.size(); ++c) {
        double& reading = state.readings[imperfect_[c].reading];
        reading = imperfect_[c].channel.measure(state.channels[c], reading, state.tick);
    }
    ++state.tick;
}

/// One sensor measures the driver's pressure, and the ECU works out each axle's from it.
void SensorSet::report_body(std::span<const double> readings, Sensors& sensors) const noexcept {
    sensors.specific_force = {readings[ax], readings[ay], readings[az]};
    sensors.yaw_rate = readings[yaw_rate];
    sensors.rim_angle = readings[rim];
    const double truth = sensors.supplies.front();
    const double measured = readings[demand] > dead_band_ ? readings[demand] : 0;
    for (double& supply : sensors.supplies) {
        supply = truth > 0 ? supply * (measured / truth) : std::max(supply, measured);
    }
}

void SensorSet::report_wheels(std::span<const double> readings, std::size_t first,
                              Sensors& sensors) const noexcept {
    sensors.wheel_smoothing = wheel_smoothing_;
    for (std::size_t i = 0; i < sensors.wheel_speeds.size(); ++i) {
        const std::span reading = readings.subspan(first_wheel_reading_ + readings_per_wheel * (first + i));
        sensors.wheel_speeds[i] = reading[speed];
        sensors.pressures[i] = reading[pressure];
    }
}

} // namespace driveloop
