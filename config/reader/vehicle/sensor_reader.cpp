#include "config/reader/vehicle/sensor_reader.h"

#include "config/reader/vehicle/parts.h"

namespace driveloop {
namespace {

constexpr Range error_size{0, 1e9};

/// Estimates of a production vehicle's sensors, as their ECU sees them.
void make_typical(SensorSettings& sensors, double full_pressure) {
    sensors.acceleration.fill(
        {.noise = 0.05, .random_bias = 0.1, .resolution = 0.01, .rate = 100, .delay = 0.005});
    sensors.angular_rate.fill({.noise = 0.1 * degree,
                               .random_bias = 0.2 * degree,
                               .resolution = 0.01 * degree,
                               .rate = 100,
                               .delay = 0.005});
    sensors.steering = {.random_bias = 0.5 * degree, .resolution = 0.1 * degree, .rate = 100, .delay = 0.005};
    const double thousandth = full_pressure / 1000;
    sensors.pressure = {
        .noise = thousandth, .random_bias = thousandth, .resolution = thousandth, .rate = 500};
    sensors.wheel_speed = {.rate = 200};
    sensors.ring.tooth_error = 0.002;
    sensors.ring.least_speed = 1 / 3.6;
    sensors.timed_from_teeth = true;
}

void read_timing(const Section& section, ChannelSettings& channel) {
    channel.rate = section.value_or("rate", channel.rate, Quantity::frequency, {0, 1e6});
    channel.delay = section.value_or("delay", channel.delay, Quantity::time, {0, 10});
    channel.lag = section.value_or("lag", channel.lag, Quantity::time, {0, 100});
}

/// Each key takes one value for all the `channels`, or one for each.
void read_errors(const Section& section, Quantity quantity, std::span<ChannelSettings> channels) {
    const auto read = [&](const char* key, double ChannelSettings::* error, Range range) {
        if (section.has(key)) {
            const std::vector<double> values = read_each(section, key, quantity, range, channels.size());
            for (std::size_t i = 0; i < channels.size(); ++i) {
                channels[i].*error = values[i];
            }
        }
    };
    read("noise", &ChannelSettings::noise, error_size);
    read("bias", &ChannelSettings::bias, {-error_size.high, error_size.high});
    read("random_bias", &ChannelSettings::random_bias, error_size);
    read("resolution", &ChannelSettings::resolution, error_size);
}

void read_channel(const Section& section, Quantity quantity, ChannelSettings& channel) {
    read_timing(section, channel);
    read_errors(section, quantity, {&channel, 1});
}

void read_imu(const Section& imu, SensorSettings& sensors) {
    if (imu.has("position")) {
        sensors.imu_position = read_vector(imu, "position", Quantity::length, {-100, 100});
    }
    if (imu.has("angles")) {
        sensors.imu_angles = read_vector(imu, "angles", Quantity::angle, {-2 * math::pi, 2 * math::pi});
    }
    for (std::size_t axis = 0; axis < sensors.acceleration.size(); ++axis) {
        read_timing(imu, sensors.acceleration.at(axis));
        read_timing(imu, sensors.angular_rate.at(axis));
    }
    read_errors(imu.section("acceleration"), Quantity::acceleration, sensors.acceleration);
    read_errors(imu.section("angular_rate"), Quantity::angular_speed, sensors.angular_rate);
}

void read_ring(const Section& section, SensorSettings& sensors) {
    RingSettings& ring = sensors.ring;
    for (const char* key : {"teeth", "tooth_error", "min_speed"}) {
        sensors.timed_from_teeth = section.has(key) || sensors.timed_from_teeth;
    }
    ring.teeth = section.whole_or("teeth", ring.teeth, {2, 2000});
    ring.tooth_error = section.value_or("tooth_error", ring.tooth_error, Quantity::number, {0, 0.4});
    ring.least_speed = section.value_or("min_speed", ring.least_speed, Quantity::speed, {0, 20});
}

} // namespace

SensorSettings read_sensors(const Section& sensor, bool air_brakes, double full_pressure) {
    SensorSettings sensors{.ring = {.teeth = air_brakes ? 100 : 48}};
    if (sensor.choice("preset", {"ideal", "typical"}, 0) == 1) {
        make_typical(sensors, full_pressure);
    }
    read_imu(sensor.section("imu"), sensors);
    read_channel(sensor.section("steering"), Quantity::angle, sensors.steering);
    read_channel(sensor.section("pressure"), Quantity::pressure, sensors.pressure);
    read_channel(sensor.section("wheel_speed"), Quantity::angular_speed, sensors.wheel_speed);
    read_ring(sensor.section("wheel_speed"), sensors);
    return sensors;
}

} // namespace driveloop
