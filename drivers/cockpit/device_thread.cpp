#include "drivers/cockpit/device_thread.h"

#include "drivers/cockpit/device_match.h"
#include "rt_core/loop/real_time_thread.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace driveloop {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double poll_interval = 0.001; ///< s; USB devices report no faster
constexpr double reopen_interval = 0.5; ///< s between tries at a motor, whose permissions may come late

double now() {
    return Seconds(Clock::now().time_since_epoch()).count();
}

} // namespace

/// All that lives on the thread.
class DeviceThread::Session {
public:
    Session(DeviceThread& owner, const UsbSettings& settings, MotorOpener open_motor)
        : owner_(&owner), settings_(settings), open_motor_(std::move(open_motor)),
          roles_(settings.calibration),
          wheel_(plays_force(settings_) ? settings_.calibration.wheel() : nullptr) {
        reading_.controls.resize(settings_.calibration.controls.size());
        const std::vector<Joystick>& attached = joysticks_.poll();
        roles_.update(attached);
        roles_.require_complete(attached, settings_.origin);
        if (wheel_) {
            require_motor();
        }
        poll();
    }

    void run(const std::stop_token& stop) {
        while (!stop.stop_requested() || (drive_ && drive_->force.torque() != 0)) {
            const double began = now();
            poll();
            double wake = began + poll_interval;
            if (drive_) {
                wake = std::min(wake, play_force(stop.stop_requested()));
            }
            std::this_thread::sleep_for(Seconds(wake - now()));
        }
    }

private:
    /// The motor of one connection of the wheel.
    struct Drive {
        int instance;
        std::unique_ptr<Motor> motor;
        ForceFeedback force;
    };

    void open_motor() {
        const int instance = roles_[wheel_->device]->instance;
        drive_ = std::make_unique<Drive>(
            Drive{instance, open_motor_(instance),
                  ForceFeedback(settings_.force, settings_.calibration.motor.value_or(MotorSettings{}))});
    }

    void require_motor() {
        try {
            open_motor();
        } catch (const std::runtime_error& error) {
            const DeviceSettings& device = settings_.calibration.devices[wheel_->device];
            throw BadInput(
                settings_.calibration.motor.value_or(MotorSettings{}).origin,
                "the motor of the device \"" + device.role + "\" cannot be opened: " + error.what(),
                "It needs a force feedback driver and write access to its /dev/input/event node. To "
                "drive without force, add --set rig.usb.force.enabled=false.");
        }
    }

    void follow_motor() {
        const Joystick* device = roles_[wheel_->device];
        if (drive_ && (!device || device->instance != drive_->instance)) {
            drive_.reset();
        }
        if (!drive_ && device && now() >= next_reopen_) {
            try {
                open_motor();
            } catch (const std::runtime_error&) {
                next_reopen_ = now() + reopen_interval; // the cockpit stays at fault meanwhile
            }
        }
    }

    void poll() {
        roles_.update(joysticks_.poll());
        if (wheel_) {
            follow_motor();
        }
        reading_.fault = Fault::none;
        for (std::size_t index = 0; index < reading_.controls.size(); ++index) {
            const ControlSettings& control = settings_.calibration.controls[index];
            DeviceReadings& state = reading_.controls[index];
            const int connection = state.instance;
            state.follow(control, roles_[control.device]);
            reading_.losses += connection >= 0 && connection != state.instance ? 1 : 0;
            if (control.type == ControlType::pedal && !state.trusted) {
                reading_.fault = Fault::pedal_not_released;
            }
        }
        if (!roles_.complete() || (wheel_ && !drive_)) {
            reading_.fault = Fault::device_unplugged;
        }
        reading_.wall_ns = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
        owner_->readings_.draft() = reading_;
        owner_->readings_.post();
    }

    /// Gives the time at which it next has something to do.
    double play_force(bool ending) {
        const double time = now();
        if (ending || reading_.fault != Fault::none) {
            drive_->force.demand(time, std::nullopt);
        } else if (owner_->demands_.collect()) {
            drive_->force.demand(time, owner_->demands_.latest());
        }
        // A dead zone would hide the rim's rate just where it swings fastest.
        const ControlSettings rim = {.type = ControlType::wheel,
                                     .rest = wheel_->rest,
                                     .full = wheel_->full,
                                     .opposite = wheel_->opposite,
                                     .value = wheel_->value};
        const double angle = axis_value(rim, roles_[wheel_->device]->axes[wheel_->index]);
        if (drive_->force.update(time, angle, *drive_->motor)) {
            return drive_->force.next_update();
        }
        drive_.reset();
        ++reading_.losses;
        next_reopen_ = time + reopen_interval;
        return time;
    }

    DeviceThread* owner_;
    UsbSettings settings_;
    MotorOpener open_motor_;
    Joysticks joysticks_;
    DeviceRoles roles_;
    const ControlSettings* wheel_; ///< null if no force is played
    std::unique_ptr<Drive> drive_;
    double next_reopen_ = 0;
    CockpitReading reading_;
};

DeviceThread::DeviceThread(const UsbSettings& settings, MotorOpener open_motor) {
    std::future<void> started = started_.get_future();
    thread_ = std::jthread([&](const std::stop_token& stop) {
        std::unique_ptr<Session> session;
        try {
            session = std::make_unique<Session>(*this, settings, std::move(open_motor));
        } catch (...) {
            started_.set_exception(std::current_exception());
            return;
        }
        serve_loop_of_priority(settings.loop_priority);
        started_.set_value();
        session->run(stop);
    });
    started.get();
}

} // namespace driveloop
