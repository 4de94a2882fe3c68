#include "io/j1939/reports.h"

#include "io/j1939/messages.h"
#include "rt_core/signals/output_group.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace driveloop {
namespace {

constexpr double per_rpm = 30 / std::numbers::pi;
constexpr double per_kmh = 3.6;
constexpr double absent = std::numeric_limits<double>::quiet_NaN();
constexpr double pressed = 0.02; // of a pedal's travel, at which its switch closes
constexpr std::uint64_t park = 251;
constexpr std::size_t wheels_reported = 6;

constexpr auto names = std::to_array<std::string_view>({"driver.throttle",
                                                        "driver.brake",
                                                        "driver.clutch",
                                                        "driver.parking_brake",
                                                        "driver.retarder",
                                                        "driver.selector",
                                                        "engine.speed",
                                                        "engine.torque",
                                                        "engine.demand",
                                                        "engine.reference_torque",
                                                        "engine.brake_torque",
                                                        "engine_brake.reference_torque",
                                                        "retarder.torque",
                                                        "retarder.reference_torque",
                                                        "converter.locked",
                                                        "gearbox.gear",
                                                        "gearbox.shifting",
                                                        "gearbox.ratio",
                                                        "gearbox.input_speed",
                                                        "gearbox.output_speed",
                                                        "cruise.active",
                                                        "cruise.speed",
                                                        "speed_limiter.active",
                                                        "abs.active",
                                                        "abs.off",
                                                        "esp.active",
                                                        "esp.off",
                                                        "traction.active",
                                                        "traction.off",
                                                        "roll_stability.active",
                                                        "hill_hold.active",
                                                        "air.low_warning",
                                                        "sensor.steering.angle",
                                                        "sensor.imu.yaw_rate",
                                                        "sensor.imu.ax",
                                                        "sensor.imu.ay"});

/// A place in `names`, found by the compiler.
struct Reading {
    consteval Reading(const char* name)
        : place(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin())) {
        static_cast<void>(names.at(place));
    }
    std::size_t place;
};

double flag(bool on) noexcept {
    return on ? 1 : 0;
}

} // namespace

class J1939Reports::Filler {
public:
    Filler(const J1939Reports& reports, std::span<const double> signals)
        : reports_(&reports), signals_(signals) {}

    [[nodiscard]] double read(Reading reading) const noexcept {
        const std::optional<SignalId>& id = reports_->ids_[reading.place];
        return id ? signals_[*id] : absent;
    }

    std::uint64_t fill(const Reporter& reporter, std::uint32_t group, Composer& composer) noexcept {
        group_ = group;
        composer_ = &composer;
        controller_ = reporter.commander.value_or(reporter.address);
        commanded_ = reporter.commander.has_value();
        composer.clear();
        switch (reporter.role) {
        case J1939Role::engine:
            group == pgn::ccvs ? vehicle_speed() : engine();
            break;
        case J1939Role::transmission:
            transmission();
            break;
        case J1939Role::brakes:
            group == pgn::hrw || group == pgn::ebc2 ? wheels() : brakes();
            break;
        case J1939Role::engine_brake:
            retarder(read("engine.brake_torque") / read("engine_brake.reference_torque"));
            break;
        case J1939Role::retarder:
            retarder(std::abs(read("retarder.torque")) / read("retarder.reference_torque"));
            break;
        }
        return saturated_;
    }

private:
    void put(unsigned spn, double value) noexcept {
        if (std::isfinite(value) && !composer_->set(place_of_spn(group_, spn), value)) {
            ++saturated_;
        }
    }

    /// km/h, without sign.
    [[nodiscard]] double wheel(std::size_t index) const noexcept {
        return index < reports_->wheel_speeds_.size() ? std::abs(signals_[reports_->wheel_speeds_[index]]) *
                                                            reports_->wheel_radii_[index] * per_kmh
                                                      : absent;
    }

    /// What the torque follows: 0 the idle governor, 1 the pedal, 2 cruise, 5 traction control, 6 the
    /// transmission, 8 a limit, 10 the brakes.
    [[nodiscard]] double torque_mode() const noexcept {
        if (commanded_) {
            return controller_ == 3 ? 6 : controller_ == 11 ? 10 : 8;
        }
        if (read("traction.active") == 1 || read("speed_limiter.active") == 1) {
            return read("traction.active") == 1 ? 5 : 8;
        }
        return read("cruise.active") == 1 ? 2 : flag(read("driver.throttle") > 0);
    }

    void engine() noexcept {
        const double reference = read("engine.reference_torque");
        const double actual = std::max(100 * read("engine.torque") / reference, 0.0);
        if (group_ == pgn::eec1) {
            const double eighths = std::round(8 * actual);
            put(899, torque_mode());
            put(4154, std::fmod(eighths, 8) / 8);
            put(512, std::max(100 * read("engine.demand") / reference, 0.0));
            put(513, std::floor(eighths / 8));
            put(190, std::abs(read("engine.speed")) * per_rpm);
            put(1483, controller_);
        } else if (group_ == pgn::eec2) {
            put(558, flag(read("driver.throttle") < pressed));
            put(559, flag(read("driver.throttle") > 1 - pressed));
            put(1437, 1 - read("speed_limiter.active")); // 0 means active
            put(91, 100 * read("driver.throttle"));
        } else {
            put(544, reference);
        }
    }

    void vehicle_speed() noexcept {
        put(70, flag(read("driver.parking_brake") > pressed));
        put(84, (wheel(0) + wheel(1)) / 2);
        put(595, read("cruise.active"));
        put(596, flag(read("cruise.speed") > 0));
        put(597, flag(read("driver.brake") > pressed));
        put(598, flag(read("driver.clutch") > pressed));
        put(86, read("cruise.speed") * per_kmh);
    }

    void transmission() noexcept {
        const double gear = read("gearbox.gear");
        if (group_ == pgn::etc1) {
            put(560, flag(gear != 0 && read("gearbox.shifting") != 1 && read("driver.clutch") < 1 - pressed));
            put(573, read("converter.locked"));
            put(574, read("gearbox.shifting"));
            put(191, std::abs(read("gearbox.output_speed")) * per_rpm);
            put(161, std::abs(read("gearbox.input_speed")) * per_rpm);
            put(1482, controller_);
            return;
        }
        put(526, std::abs(read("gearbox.ratio")));
        for (const unsigned spn : {524U, 523U}) {
            put(spn, gear);
            if (read("driver.selector") == 2 && gear == 0) {
                composer_->set_bits(place_of_spn(group_, spn), park);
            }
        }
    }

    void brakes() noexcept {
        if (group_ == pgn::ebc1) {
            put(561, read("traction.active"));
            put(563, read("abs.active"));
            put(1121, flag(read("driver.brake") > pressed));
            put(521, 100 * read("driver.brake"));
            put(577, read("hill_hold.active"));
            put(1238, read("traction.off"));
            put(1243, 1 - read("abs.off"));
            put(1439, read("air.low_warning"));
            put(1438, read("abs.off"));
            put(1793, read("traction.active"));
            put(1481, controller_);
        } else if (group_ == pgn::vdc1) {
            put(1813, std::max(read("esp.active"), read("roll_stability.active")));
            put(1814, 1 - read("esp.off"));
            put(1818, read("roll_stability.active"));
            put(1819, read("esp.active"));
        } else {
            put(1807, read("sensor.steering.angle"));
            put(1811, std::trunc(read("sensor.steering.angle") / (2 * std::numbers::pi)));
            put(1812, 1);
            put(1808, read("sensor.imu.yaw_rate"));
            put(1809, read("sensor.imu.ay"));
            put(1810, read("sensor.imu.ax"));
        }
    }

    void wheels() noexcept {
        const double front = (wheel(0) + wheel(1)) / 2;
        if (group_ == pgn::ebc2) {
            put(904, front);
        }
        for (unsigned i = 0; i < (group_ == pgn::hrw ? 4 : wheels_reported); ++i) {
            group_ == pgn::hrw ? put(1592 + i, wheel(i)) : put(905 + i, wheel(i) - front);
        }
    }

    /// `share` is of its reference torque. Braking is negative on the bus.
    void retarder(double share) noexcept {
        put(900, commanded_ ? torque_mode() : flag(read("driver.retarder") > 0));
        put(520, -100 * share);
        put(1480, controller_);
        put(1716, 100 * read("driver.retarder"));
    }

    const J1939Reports* reports_;
    std::span<const double> signals_;
    std::uint32_t group_ = 0;
    Composer* composer_ = nullptr;
    double controller_ = 0; ///< the address of the node in control
    bool commanded_ = false;
    std::uint64_t saturated_ = 0;
};

J1939Reports::J1939Reports(const BusPlant& plant) : wheel_radii_(plant.wheel_radii) {
    for (const std::string_view name : names) {
        ids_.push_back(plant.table->find(name));
    }
    for (std::size_t wheel = 0; wheel < std::min(wheel_radii_.size(), wheels_reported); ++wheel) {
        if (const auto id = plant.table->find("sensor." + wheel_prefix(wheel) + "speed")) {
            wheel_speeds_.push_back(*id);
        }
    }
}

std::uint64_t J1939Reports::fill(const Reporter& reporter, std::uint32_t group,
                                 std::span<const double> signals, Composer& composer) const noexcept {
    return Filler(*this, signals).fill(reporter, group, composer);
}

bool J1939Reports::is_fitted(J1939Role role, std::span<const double> signals) const noexcept {
    const Filler plant(*this, signals);
    return role == J1939Role::retarder
               ? plant.read("retarder.reference_torque") > 0
               : role != J1939Role::engine_brake || plant.read("engine_brake.reference_torque") > 0;
}

} // namespace driveloop
