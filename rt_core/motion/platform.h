#pragma once

#include "rt_core/motion/ride.h"
#include "rt_core/signals/signal_table.h"

#include <memory>
#include <span>

// The details are in cueing.h, which only the few files that need them include.
namespace driveloop {

struct MotionSettings;
struct MotionState;
class MotionCueing;

struct PlatformSettings {
    /// Null for the reference hexapod under classical washout.
    std::shared_ptr<const MotionSettings> motion;
};

/// A MotionState. Assigning one to another allocates nothing.
class PlatformState {
public:
    PlatformState();
    PlatformState(const PlatformState& other);
    PlatformState& operator=(const PlatformState& other) noexcept;
    ~PlatformState();

    [[nodiscard]] MotionState& operator*() noexcept { return *motion_; }
    [[nodiscard]] const MotionState& operator*() const noexcept { return *motion_; }

private:
    std::unique_ptr<MotionState> motion_;
};

/// Motion cueing as a part of the model: its live trims are inputs, and its pose and legs are outputs.
class Platform {
public:
    Platform(const PlatformSettings& settings, double step, SignalTable& table);

    /// At neutral, and used to `ride` and to the trims in `signals` already.
    void start(PlatformState& state, const Ride& ride, std::span<const double> signals) const noexcept;
    /// `engagement` scales the pose: at 0 the platform goes to neutral.
    void update(PlatformState& state, const Ride& ride, std::span<const double> signals,
                double engagement) const noexcept;
    [[nodiscard]] static bool at_neutral(const PlatformState& state) noexcept;
    void publish(const PlatformState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const MotionCueing& cueing() const noexcept { return *cueing_; }

private:
    std::shared_ptr<const MotionCueing> cueing_;
    SignalId first_output_;
    SignalId first_trim_ = 0;
};

} // namespace driveloop
