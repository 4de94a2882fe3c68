#pragma once

#include "rt_core/signals/signal_table.h"

#include <span>

namespace driveloop {

/// What there is to hear in one frame. Shares run from 0 to 1.
struct SoundCues {
    bool audible = false;
    double engine_speed = 0; ///< rad/s
    int cylinders = 0;       ///< 0 for an electric motor
    bool firing = false;
    bool cranking = false;
    double load = 0;         ///< share of the greatest torque
    double engine_brake = 0; ///< share
    double retarder = 0;     ///< share
    double shaft_speed = 0;  ///< rad/s of the gearbox's output
    double speed = 0;        ///< m/s
    double squeal = 0;       ///< share, of the tyre that is loudest
    double scrub = 0;        ///< share: sliding where there is too little grip to squeal
    double scrape = 0;       ///< share: the body dragging along something
    double brake_air = 0;    ///< Pa in the service brakes, if they are worked by air
    double spring_air = 0;   ///< Pa that holds the spring brakes off
    bool low_air = false;
    bool reversing = false; ///< and heavy enough to have an alarm

    /// Events are counted, so that none is lost between two buffers.
    unsigned purges = 0; ///< of the air dryer, as the compressor cuts out
    unsigned faults = 0;
    unsigned impacts = 0;
    double impact = 0; ///< share, of the last one
};

/// Turns each frame's signals into cues. A signal that the table lacks, or that is not finite, reads as 0.
class SoundCueReader {
public:
    explicit SoundCueReader(const SignalTable& table);

    const SoundCues& read(std::span<const double> signals) noexcept;

private:
    using Id = std::optional<SignalId>;
    struct Wheel {
        Id load, fx, fy, slip, slip_angle, sinkage, brake_pressure;
    };
    /// What events are found from, by its change between frames.
    struct Levels {
        bool compressing = false;
        bool failed = false;
        double impacts = 0;
        double push = 0; ///< of contacts on the body, in weights of the vehicle
    };

    [[nodiscard]] double value(Id id) const noexcept;
    [[nodiscard]] double share(Id part, Id whole) const noexcept;
    void read_wheels() noexcept;
    void read_events() noexcept;

    Id frozen_, fault_, speed_, mass_, gear_, shaft_speed_;
    Id engine_speed_, cylinders_, running_, starter_, torque_, greatest_torque_;
    Id engine_brake_, greatest_engine_brake_, retarder_, greatest_retarder_;
    Id spring_air_, low_air_, compressing_;
    Id impacts_, delta_v_, contact_force_, ground_force_;
    std::vector<Wheel> wheels_;

    std::span<const double> signals_; ///< during read()
    std::optional<Levels> before_;
    SoundCues cues_;
};

} // namespace driveloop
