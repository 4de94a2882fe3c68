#pragma once

#include <functional>
#include <memory>

namespace driveloop {

/// The motor of a wheel, playing one constant force. Calls may block; each gives false if it failed.
class Motor {
public:
    /// How long the force plays after a restart, in s. It lapses by itself if the program hangs.
    static constexpr double play_time = 1;

    Motor() = default;
    Motor(const Motor&) = delete;
    Motor& operator=(const Motor&) = delete;
    virtual ~Motor() = default;

    /// From -1 to 1 of the peak torque, in the device's own sense.
    virtual bool set_level(double level) = 0;
    virtual bool restart() = 0;
};

/// Opens the motor of the joystick with that instance, at level 0, or throws std::runtime_error with the
/// cause.
using MotorOpener = std::function<std::unique_ptr<Motor>(int instance)>;

std::unique_ptr<Motor> open_sdl_motor(int instance);

} // namespace driveloop
