#pragma once

#include "rt_core/motion/geometry.h"

#include <string>

namespace driveloop {

enum class DriveState : std::uint8_t { powering_up, idle, lifting, engaged, lowering, faulted };

enum class DriveTrouble : std::uint8_t {
    none,
    watchdog,
    emergency_stop,
    amplifier,
    range,
    speed,
    acceleration
};

struct MechanismSettings {
    /// Whether it is commanded by the shares of its legs' strokes, and not by a pose.
    bool by_strokes = false;
    /// Whether it rises and parks on a command word and latches its faults, as an industrial base does. The
    /// other kind follows whatever it is sent, and loses its power in a fault.
    bool lifts_itself = false;
    Pose grain{};               ///< of a command: the step between the values that it can carry
    double period = 0.01;       ///< s between commands
    double lag = 0.1;           ///< s
    double watchdog = 0.5;      ///< s
    double lift_time = 3;       ///< s to rise or park by itself
    double power_up_time = 0.3; ///< s
};

/// The moving part of an emulated base. Its six channels are a pose or the shares of its strokes.
class EmulatedMechanism {
public:
    EmulatedMechanism(const MechanismSettings& settings, const GeometrySettings& rig);

    void advance(double time);
    /// A sound packet has come.
    void feed_watchdog() { silence_ = 0; }
    /// The stream may have paused within the next `time` s, after which it may start again from rest.
    void note_pause(double time) { may_restart_ = time + 0.2; }
    /// Checks a command against the limits, and follows it. `periods` have passed since the last.
    void command(const Pose& channels, int periods = 1);
    void lift_to(const Pose& channels);
    void lower();
    /// Clears a fault whose cause has gone.
    void reset();

    /// The cause stays until mend().
    void inflict(DriveTrouble trouble);
    /// Holds the heave, or the first leg, where it is.
    void jam() { jammed_ = true; }
    void mend();

    [[nodiscard]] DriveState state() const { return state_; }
    [[nodiscard]] DriveTrouble trouble() const { return trouble_; }
    [[nodiscard]] bool stop_pressed() const { return cause_ == DriveTrouble::emergency_stop; }
    [[nodiscard]] bool at_home() const;
    [[nodiscard]] const Pose& position() const { return position_; }
    [[nodiscard]] const Pose& demand() const { return demand_; }
    [[nodiscard]] const Geometry& geometry() const { return geometry_; }
    [[nodiscard]] const MechanismSettings& settings() const { return settings_; }
    /// ISO axes, from neutral.
    [[nodiscard]] Pose pose_at(const Pose& channels) const;

    /// Its state and trouble in words.
    [[nodiscard]] std::string describe() const;
    /// How often it was asked to pass a limit, and the greatest share of a speed limit that was asked for.
    [[nodiscard]] int breaches() const { return breaches_; }
    [[nodiscard]] double greatest_speed_share() const { return greatest_speed_share_; }

private:
    /// The six axes, then the legs.
    using Gauges = std::array<double, 12>;

    [[nodiscard]] Gauges gauges_at(const Pose& channels) const;
    void set_limits();
    void heed_silence(double time);
    bool check(const Pose& channels, int periods);
    void breach(DriveTrouble trouble, std::size_t gauge, const char* what);
    void trip(DriveTrouble trouble);
    void travel_to(const Pose& channels, DriveState state);
    [[nodiscard]] bool has_power() const;

    MechanismSettings settings_;
    Geometry geometry_;
    Pose home_;
    std::array<AxisLimits, 12> limits_{};
    Gauges grain_{};

    DriveState state_ = DriveState::powering_up;
    DriveTrouble trouble_ = DriveTrouble::none;
    DriveTrouble cause_ = DriveTrouble::none;
    std::string detail_;
    bool jammed_ = false;
    Pose demand_;
    Pose position_;
    Pose from_{};
    Pose to_{};
    double in_state_ = 0;    ///< s
    double silence_ = 0;     ///< s
    double may_restart_ = 0; ///< s

    std::optional<Gauges> last_;
    std::optional<Gauges> last_speeds_;
    int last_periods_ = 1;
    int breaches_ = 0;
    double greatest_speed_share_ = 0;
};

} // namespace driveloop
