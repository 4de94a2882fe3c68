#pragma once

#include "config/reader/cockpit_reader.h"
#include "config/reader/document.h"
#include "drivers/cockpit/joysticks.h"
#include "drivers/cockpit/motor.h"
#include "tests/drivers/virtual_device.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace driveloop {

/// Logitech's pedals read high when released.
inline constexpr int released = 32767;
inline constexpr int floored = -32768;

/// The long timeout keeps a busy host from being taken for a silent cockpit.
inline constexpr std::string_view three_devices = R"(kind = "rig"
[usb]
timeout = "60 s"
devices.wheel.id = "046d:c24f"
devices.pedals.id = "30b7:1001"
devices.shifter.id = "044f:b660"
motor = { peak_torque = 10, positive_turns = "left" }
[usb.controls]
steering = { signal = "driver.steering", type = "wheel", device = "wheel", axis = 0, left = -32768, right = 32767, lock_to_lock = "900 deg" }
arm = { signal = "safety.arm", type = "push", device = "wheel", button = 0 }
park = { signal = "driver.parking_brake", type = "toggle", device = "wheel", button = 1 }
retarder = { signal = "driver.retarder", type = "step", device = "wheel", button = 2, value = 0.5 }
throttle = { signal = "driver.throttle", type = "pedal", device = "pedals", axis = 0, released = 32767, pressed = -32768, dead_zone = 0 }
brake = { signal = "driver.brake", type = "pedal", device = "pedals", axis = 1, released = 32767, pressed = -32768 }
drive = { signal = "driver.selector", type = "hold", device = "shifter", button = 0, value = 1 }
reverse = { signal = "driver.selector", type = "hold", device = "shifter", button = 1, value = -1 }
)";

inline UsbSettings usb_settings(std::string_view rig = three_devices) {
    const Document document = Document::parse(rig, "rig.toml", FileKind::rig);
    const UsbRig usb = read_usb(document.root().section("usb"));
    document.finish();
    return load_usb(usb);
}

/// The message of the BadInput that `act` throws; empty if it throws none.
inline std::string refusal(const std::function<void()>& act) {
    try {
        act();
    } catch (const BadInput& error) {
        return error.what();
    }
    return "";
}

/// Tries once a millisecond. The deadline only ends a test that has hung.
inline bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

/// What a stand-in motor was told. Any thread may look.
class MotorLog {
public:
    std::function<void(double level)> on_call; ///< runs within every call; set it before the first
    std::atomic<int> calls{0};
    std::atomic<int> restarts{0};
    std::atomic<double> level{0};
    std::atomic<bool> broken{false};

    [[nodiscard]] MotorOpener opener() {
        return [this](int /*instance*/) -> std::unique_ptr<Motor> {
            if (broken) {
                throw std::runtime_error("Permission denied");
            }
            level = 0;
            return std::make_unique<StandIn>(*this);
        };
    }

    [[nodiscard]] std::vector<double> levels() const {
        const std::scoped_lock lock(mutex_);
        return levels_;
    }

private:
    class StandIn final : public Motor {
    public:
        explicit StandIn(MotorLog& log) : log_(&log) {}

        bool set_level(double value) override {
            {
                const std::scoped_lock lock(log_->mutex_);
                log_->levels_.push_back(value);
            }
            log_->level = value;
            return count_call();
        }
        bool restart() override {
            ++log_->restarts;
            return count_call();
        }

    private:
        bool count_call() {
            ++log_->calls;
            if (log_->on_call) {
                log_->on_call(log_->level);
            }
            return !log_->broken;
        }

        MotorLog* log_;
    };

    mutable std::mutex mutex_;
    std::vector<double> levels_;
};

/// The devices of `three_devices`, all plugged in. Reset one to unplug it.
struct VirtualCockpit {
    Joysticks sdl; ///< keeps SDL running, as virtual devices end with it
    std::optional<VirtualDevice> wheel, pedals, shifter;
    MotorLog motor;

    VirtualCockpit() {
        plug_wheel();
        plug_pedals();
        plug_shifter();
    }

    void plug_wheel() { wheel.emplace("Test Wheel", 0x046d, 0xc24f, 4, 12); }
    void plug_pedals() { pedals.emplace("Test Pedals", 0x30b7, 0x1001, 3, 0); }
    void plug_shifter() { shifter.emplace("Test Shifter", 0x044f, 0xb660, 1, 8); }
    void release_pedals() {
        for (const int axis : {0, 1, 2}) {
            pedals->axis(axis, released);
        }
    }
};

} // namespace driveloop
