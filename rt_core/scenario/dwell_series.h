#pragma once

#include "rt_core/scenario/dwell_analysis.h"
#include "rt_core/scenario/footwork.h"
#include "rt_core/scenario/steering_robot.h"

#include <string_view>

namespace driveloop {

struct DwellSettings {
    double speed = 80 / 3.6; ///< m/s
    double gross_mass = 0;   ///< kg; 0 for the vehicle's own mass
};

struct DwellRun {
    double time = 0;        ///< s at which the robot began
    double amplitude = 0;   ///< rad at the rim; positive if the first steer is to the left
    double entry_speed = 0; ///< m/s
    bool displacement_counts = false;
    DwellMetrics metrics;
};

struct DwellResult {
    static constexpr double early_limit = 0.35;
    static constexpr double late_limit = 0.20;
    static constexpr double speed_tolerance = 2 / 3.6; ///< m/s
    static constexpr double heaviest = 4536;           ///< kg gross that the standard covers

    DwellSettings settings;
    double reference_angle = 0;    ///< A: rad at the rim for 0.3 g; not a number until it is found
    double displacement_limit = 0; ///< m
    std::vector<DwellRun> runs;

    [[nodiscard]] bool passes(const DwellRun& run) const;
};

/// The rim's amplitude in run `index` of a series, for the angle A; nothing past the last run.
std::optional<double> dwell_amplitude(double reference_angle, std::size_t index) noexcept;

/// Drives the stability test of 49 CFR 571.126: six slowly increasing steers to find A, then a series of
/// sines with dwell each way. It only logs in the tick, into buffers sized here.
class DwellSeries {
public:
    DwellSeries(const Simulation& simulation, const DwellSettings& settings);

    void read(Tick& tick) noexcept;
    void write(const Tick& tick) noexcept;
    [[nodiscard]] bool done() const noexcept { return phase_ == Phase::done; }
    /// Why it cannot go on; empty while it can.
    [[nodiscard]] std::string_view obstacle() const noexcept { return obstacle_; }
    /// Outside the tick: analyses the runs so far.
    [[nodiscard]] DwellResult result() const;

private:
    enum class Phase : std::uint8_t {
        waiting,
        stopping,
        approaching,
        ramping,
        leading_in,
        coasting,
        swerving,
        done
    };

    /// Sums for the straight line of lateral acceleration against the rim's angle.
    struct Regression {
        double count = 0, x = 0, y = 0, xx = 0, xy = 0;
    };

    void enter(Phase phase, const Tick& tick) noexcept;
    void approach(const Tick& tick) noexcept;
    void ramp(const Tick& tick) noexcept;
    void log(const Tick& tick) noexcept;
    void end_run(const Tick& tick) noexcept;
    [[nodiscard]] double lateral_acceleration(std::span<const double> signals) const noexcept;
    [[nodiscard]] double ramp_direction() const noexcept;

    const Model* model_;
    DwellSettings settings_;
    Footwork feet_;
    SteeringRobot robot_;
    SignalId speed_, forward_speed_, yaw_rate_, roll_, ay_, az_, lock_;
    std::size_t ticks_per_sample_;
    std::size_t samples_per_run_;
    std::vector<DwellSample> samples_;
    std::vector<DwellRun> runs_;

    Phase phase_ = Phase::waiting;
    double entered_ = 0;      ///< s
    double steady_since_ = 0; ///< s
    std::string_view obstacle_;
    Regression line_;
    int ramps_ = 0;
    double sum_of_angles_ = 0;
    double reference_angle_;
    double direction_ = 1;
    std::size_t in_series_ = 0;
    std::size_t runs_done_ = 0;
    std::size_t ticks_logged_ = 0;
};

} // namespace driveloop
