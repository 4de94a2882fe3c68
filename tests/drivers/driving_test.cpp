#include "config/reader/setup.h"
#include "config/reader/world_reader.h"
#include "drivers/cockpit/force_feedback.h"
#include "drivers/cockpit/usb_cockpit.h"
#include "rt_core/loop/loop.h"
#include "rt_core/world/model.h"
#include "tests/drivers/virtual_cockpit.h"

#include <gtest/gtest.h>

#include <deque>
#include <numbers>

namespace driveloop {
namespace {

constexpr double degree = std::numbers::pi / 180;

Simulation shipped(const std::string& vehicle, int km_per_hour) {
    const Document setup = load_setup(
        {.vehicle = vehicle, .overrides = {"start.speed=" + std::to_string(km_per_hour) + " km/h"}});
    const WorldSettings world = read_world(setup.root());
    setup.finish();
    return Simulation(compile(world));
}

/// A person at the virtual cockpit, as a port: each stage acts once, then waits for what should follow.
class Person final : public Port {
public:
    struct Stage {
        const char* name;
        std::function<void()> act;
        std::function<bool()> done;
    };

    explicit Person(std::deque<Stage> stages) : stages_(std::move(stages)) {}

    void write(const Tick& /*tick*/) noexcept override {
        if (!stages_.empty() && !std::exchange(acted_, true)) {
            stages_.front().act();
        } else if (!stages_.empty() && stages_.front().done()) {
            stages_.pop_front();
            acted_ = false;
        }
    }
    [[nodiscard]] bool finished() const noexcept override { return stages_.empty(); }
    [[nodiscard]] std::string stuck_at() const { return stages_.empty() ? "" : stages_.front().name; }

private:
    std::deque<Stage> stages_;
    bool acted_ = false;
};

class DrivingOverUsb : public testing::Test, protected VirtualCockpit {
protected:
    [[nodiscard]] double signal(std::string_view name) const { return car.signals()[car.table().id(name)]; }
    [[nodiscard]] bool latched(Fault fault) const {
        return signal("safety.fault") == static_cast<double>(fault);
    }
    [[nodiscard]] bool cornering() const {
        return signal("body.speed") > 4 && signal("body.yaw_rate") > 0.1 && motor.level < -0.005 &&
               std::abs(signal("motion.roll")) > 0.002;
    }
    [[nodiscard]] bool at_rest() const {
        return signal("safety.at_rest") == 1 && signal("driver.throttle") == 0 &&
               signal("steering.torque") == 0 &&
               std::hypot(signal("motion.roll"), signal("motion.surge")) < 1e-12 && motor.level == 0;
    }

    void drive_off() {
        wheel->button(0, false);
        shifter->button(0, true);
        pedals->axis(0, -10000);
        wheel->axis(0, -8000);
    }

    Simulation car = shipped("car", 0);
};

TEST_F(DrivingOverUsb, UnpluggingBringsAllToRestUntilTheDriverArmsAgain) {
    release_pedals();
    UsbCockpit cockpit(usb_settings(), car.table(), motor.opener());
    const auto arm = [&] { wheel->button(0, true); };
    const auto plug_back = [&] {
        plug_pedals();
        release_pedals();
    };
    int ticks = 0;
    Person person({
        {"waiting", [] {}, [&] { return latched(Fault::not_armed); }},
        {"arming", arm, [&] { return latched(Fault::none); }},
        {"turning left", [&] { drive_off(); }, [&] { return cornering(); }},
        {"unplugging", [&] { pedals.reset(); },
         [&] { return latched(Fault::device_unplugged) && at_rest(); }},
        {"plugging back", plug_back, [&] { return signal("safety.trip") == 0; }},
        {"staying at rest", [] {},
         [&] { return latched(Fault::device_unplugged) && at_rest() && ++ticks > 200; }},
        {"arming again", arm, [&] { return latched(Fault::none); }},
        {"driving again", [&] { drive_off(); }, [&] { return cornering(); }},
    });

    HostClock host;
    LoopSettings settings{.clock = Clock::realtime, .duration = 90};
    settings.limits.stall = 60;
    Loop loop(car, settings, host);
    loop.attach(cockpit);
    loop.attach(person);
    const LoopResult result = loop.run(std::atomic<bool>(false));

    EXPECT_EQ(person.stuck_at(), "");
    EXPECT_TRUE(result.at_rest);
    EXPECT_TRUE(eventually([&] { return at_rest(); }));
}

struct Rim {
    double inertia;     ///< kg·m²
    double peak_torque; ///< N·m
    int delay;          ///< ms from a call to the torque
};

/// The greatest angle in each second after a rim without friction is let go at 30°, in degrees.
std::vector<double> swings(Simulation vehicle, const Rim& rim, const ForceSettings& settings = {}) {
    constexpr double step = 0.001;
    const SignalTable& table = vehicle.table();
    MotorLog log;
    const std::unique_ptr<Motor> motor = log.opener()(0);
    const MotorSettings rating{.peak_torque = rim.peak_torque};
    ForceFeedback force(settings, rating);
    std::deque<double> in_transit(static_cast<std::size_t>(rim.delay), 0.0);

    constexpr int turn_begins = 1000; // ms; the force has ramped in by then
    constexpr int let_go = 1500;
    std::vector<double> peaks(8);
    double angle = 0;
    double rate = 0;
    vehicle.inputs()[table.id("driver.selector")] = 1;
    vehicle.start();
    const double speed = vehicle.signals()[table.id("body.speed")];
    for (int tick = 0; tick < let_go + 1000 * std::ssize(peaks); ++tick) {
        vehicle.inputs()[table.id("driver.steering")] = angle;
        // Slowing down would calm the rim by itself.
        const double too_slow = speed - vehicle.signals()[table.id("body.speed")];
        vehicle.inputs()[table.id("driver.throttle")] = too_slow;
        vehicle.inputs()[table.id("driver.brake")] = speed < 1 ? 0.5 : 0;
        vehicle.step();
        force.demand(tick * step, RoadFeel{vehicle.signals()[table.id("steering.torque")],
                                           vehicle.signals()[table.id("body.speed")]});
        force.update(tick * step, angle, *motor);
        in_transit.push_back(log.level * rating.peak_torque);
        if (tick < let_go) {
            angle = 30 * degree * std::clamp((tick - turn_begins) / 300.0, 0.0, 1.0);
        } else {
            rate += in_transit.front() / rim.inertia * step;
            angle += rate * step;
            double& peak = peaks[static_cast<std::size_t>((tick - let_go) / 1000)];
            peak = std::max(peak, std::abs(angle) / degree);
        }
        in_transit.pop_front();
    }
    return peaks;
}

TEST(HandsOff, TheSwingOfAReleasedRimDecays) {
    for (const auto& [vehicle, speed] :
         {std::pair{"car", 0}, {"car", 50}, {"car", 150}, {"truck", 0}, {"truck", 50}, {"truck", 110}}) {
        const Simulation simulation = shipped(vehicle, speed);
        for (const Rim& rim : {Rim{0.02, 2.2, 5}, Rim{0.02, 20, 20}, Rim{0.05, 8, 12}, Rim{0.1, 20, 5},
                               Rim{0.1, 2.2, 20}, Rim{0.1, 20, 20}}) {
            const std::vector<double> peaks = swings(simulation, rim);
            SCOPED_TRACE(testing::Message()
                         << vehicle << " at " << speed << " km/h, " << rim.inertia << " kg·m², " << rim.delay
                         << " ms: " << testing::PrintToString(peaks));
            EXPECT_LE(std::ranges::max(peaks), 30.01);
            EXPECT_LT(peaks[3], 10);
            EXPECT_LT(peaks.back(), 1.5);
        }
    }
}

TEST(HandsOff, ItDecaysUnderEachWheelsProfile) {
    const std::array vehicles{shipped("car", 0), shipped("car", 50), shipped("car", 150)};
    for (const auto& [profile, peak_torque] : {std::pair{"g29", 2.2},
                                               {"g920", 2.2},
                                               {"thrustmaster", 3.9},
                                               {"fanatec", 8.0},
                                               {"simucube2", 17.0}}) {
        const Document rig = Document::load(locate(FileKind::rig, profile, "", {}), FileKind::rig);
        const ForceSettings settings = read_usb(rig.root().section("usb")).settings.force;
        for (const Simulation& vehicle : vehicles) {
            for (const double inertia : {0.02, 0.1}) {
                const std::vector<double> peaks = swings(vehicle, {inertia, peak_torque, 20}, settings);
                SCOPED_TRACE(testing::Message()
                             << profile << ", " << inertia << ": " << testing::PrintToString(peaks));
                EXPECT_LE(std::ranges::max(peaks), 30.01);
                EXPECT_LT(peaks.back(), 1.5);
            }
        }
    }
}

TEST(HandsOff, WithoutDampingTheSameRimKeepsSwinging) {
    EXPECT_GT(swings(shipped("car", 150), {0.1, 20, 20}, {.damping = 0, .damping_at_speed = 0, .friction = 0})
                  .back(),
              30);
}

} // namespace
} // namespace driveloop
