#pragma once

#include "rt_core/control/sensors.h"
#include "rt_core/sensors/sensor_channel.h"
#include "rt_core/sensors/toothed_ring.h"
#include "rt_core/signals/signal_table.h"

#include <array>
#include <optional>
#include <span>

namespace driveloop {

struct SensorSettings {
    std::uint64_t seed = 1;
    std::optional<Vec3> imu_position; ///< m, vehicle frame; without one, the laden centre of mass
    Vec3 imu_angles;                  ///< rad of roll, pitch and yaw from the body's axes
    std::array<ChannelSettings, 3> acceleration{};
    std::array<ChannelSettings, 3> angular_rate{};
    ChannelSettings steering;
    ChannelSettings pressure;
    ChannelSettings wheel_speed;
    RingSettings ring;
    bool timed_from_teeth = false;          ///< otherwise the wheels' speeds start from the true ones
    std::vector<std::size_t> damaged_rings; ///< wheels that are timed from their teeth all the same
    bool faulted = false;                   ///< a fault may strike one of their signals
};

/// What the sensors are fitted to.
struct SensorMounts {
    std::vector<double> radii; ///< m, of every wheel in the chain
    bool air_tanks = false;
};

/// The true values, apart from the wheels'. Vectors are in the first unit's body frame.
struct BodyTruth {
    Vec3 centre;                   ///< m, of mass, in the vehicle frame
    Vec3 specific_force;           ///< m/s² at the centre of mass
    Vec3 angular_velocity;         ///< rad/s
    Vec3 angular_acceleration;     ///< rad/s²
    double rim_angle = 0;          ///< rad
    double demand_pressure = 0;    ///< Pa
    std::array<double, 2> tanks{}; ///< Pa
};

struct SensorState {
    std::uint64_t tick = 0;       ///< that is measured next
    std::vector<double> readings; ///< in the order of their signals
    std::vector<ChannelState> channels;
    std::vector<RingState> rings;
};

/// The `sensor.*` signals. In each tick, give it the body, then every wheel, and then finish.
class SensorSet {
public:
    SensorSet(const SensorSettings& settings, const SensorMounts& mounts, double step, SignalTable& table);

    [[nodiscard]] SensorState initial_state() const;
    void measure_body(SensorState& state, const BodyTruth& truth) const noexcept;
    /// `spins` are in rad/s and `pressures` in Pa, from the chain's wheel `first` on.
    void measure_wheels(SensorState& state, std::size_t first, std::span<const double> spins,
                        std::span<const double> pressures) const noexcept;
    void finish(SensorState& state) const noexcept;
    void publish(const SensorState& state, std::span<double> signals) const noexcept {
        std::ranges::copy(state.readings, &signals[first_signal_]);
    }

    /// False if what the sensors report is always the truth.
    [[nodiscard]] bool can_err() const noexcept { return can_err_; }
    /// The readings as published, and so with any faults on them.
    [[nodiscard]] std::span<const double> published(std::span<const double> signals) const noexcept {
        return signals.subspan(first_signal_);
    }
    /// Each puts `readings` in the place of the true values that a controller was given.
    void report_body(std::span<const double> readings, Sensors& sensors) const noexcept;
    void report_wheels(std::span<const double> readings, std::size_t first, Sensors& sensors) const noexcept;

private:
    struct Imperfect {
        std::size_t reading;
        SensorChannel channel;
    };

    void declare(SignalTable& table, const SignalInfo& signal, const ChannelSettings& errors,
                 std::uint64_t seed);
    void declare_body(SignalTable& table, const SensorSettings& settings);

    double step_;
    SignalId first_signal_;
    std::size_t reading_count_ = 0;
    std::size_t first_wheel_reading_ = 0;
    bool air_tanks_;
    bool can_err_;
    bool off_centre_;
    std::optional<Vec3> imu_position_;
    Mat3 imu_axes_;
    double teeth_per_radian_;
    double wheel_rate_;      ///< Hz
    double dead_band_;       ///< Pa of the driver's pressure that may be only its sensor's error
    double wheel_smoothing_; ///< s
    std::vector<Imperfect> imperfect_;
    std::vector<std::optional<ToothedRing>> rings_;
};

} // namespace driveloop
