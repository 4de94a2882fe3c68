#pragma once

#include "rt_core/control/speed_keeper.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/port.h"

#include <optional>
#include <vector>

namespace driveloop {

/// One for each wheel, as shares of its tyre's greatest force. Both are empty, or neither.
struct WheelRatios {
    std::vector<double> ramped; ///< reached over the brake lag
    std::vector<double> lock;   ///< of braking, at once
};

struct PedalTask {
    enum class Kind : std::uint8_t { accelerate, accelerate_backward, decelerate, hold_speed, coast };

    Kind kind = Kind::coast;
    double pedal = 0;
    /// m/s²: in the place of the pedal, or the most used to reach a speed that is to be held.
    std::optional<double> acceleration;
    /// m/s: where driving or braking ends, or the speed to hold, which is negative in reverse.
    double speed = 0;
    const WheelRatios* ratios = nullptr;
};

/// Carries out one task at a time with the pedals, the selector and the wheels' ratios.
class Footwork {
public:
    explicit Footwork(const Simulation& simulation);

    void begin(const PedalTask& task) noexcept;
    /// Leaves the pedals to others, and takes the ratios off.
    void release() noexcept;
    /// Lowers the speed being held, for now, so as to stop within `distance`.
    void stop_within(double distance) noexcept { room_ = distance; }
    void read(Tick& tick) noexcept;
    /// Whether the task's speed has been reached.
    [[nodiscard]] bool done() const noexcept { return done_; }

private:
    struct Wheel {
        SignalId drive = 0;
        SignalId brake = 0;
        double from = 0; ///< the ramp's value as the task began
        double now = 0;
    };

    void select(Tick& tick, double direction) noexcept;
    void press(Tick& tick, Pedals pedals) const noexcept;
    void give(Tick& tick, double acceleration) noexcept;
    void stand(Tick& tick, double speed) noexcept;
    void accelerate(Tick& tick, double forward_speed) noexcept;
    void decelerate(Tick& tick, double speed) noexcept;
    void hold_speed(Tick& tick, double forward_speed) noexcept;
    void set_ratios(Tick& tick) noexcept;

    const Model* model_;
    SpeedKeeper foot_;
    SignalId forward_speed_;
    SignalId speed_;
    std::vector<Wheel> wheels_;
    PedalTask task_;
    bool busy_ = false;       ///< with that task
    double elapsed_ = 0;      ///< s
    double room_ = unlimited; ///< m
    bool selected_ = false;
    bool done_ = false;
    bool ended_ = false; ///< driving or braking has passed its speed
    bool ratios_on_ = false;
};

} // namespace driveloop
