#pragma once

#include "rt_core/control/route.h"
#include "rt_core/control/speed_keeper.h"
#include "rt_core/math/curve.h"
#include "rt_core/signals/script_port.h"

#include <optional>

namespace driveloop {

/// Errors are the vehicle's forward speed less the trace's, in m/s.
struct CycleScore {
    /// The share of the time within 0.89 m/s of the trace's range over ±1 s: the band of 40 CFR 86.115-78.
    /// By distance, it is within 0.89 m/s of the speed that the route asks for.
    double share_in_band = 0;
    double rms_error = 0;
    double greatest_error = 0;
};

/// Follows a cycle with the selector and the pedals, looking ahead as a dynamometer driver does, and sets the
/// road's grade if the cycle gives one.
class CycleDriver : public ScriptPort {
public:
    static constexpr double patience = 60; ///< s of trying to move on

    CycleDriver(const Simulation& simulation, SpeedTrace trace);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool finished() const noexcept override { return finished_; }
    /// Whether a cycle by distance was given up, because the vehicle got no further.
    [[nodiscard]] bool stuck() const noexcept { return stuck_; }
    [[nodiscard]] CycleScore score() const noexcept;

private:
    [[nodiscard]] CycleDemand demand_at(double time) const noexcept;
    [[nodiscard]] std::pair<double, double> range_around(double time) const noexcept;

    const Model* model_;
    std::optional<Route> route_;
    Curve trace_;
    Curve grades_;
    SpeedKeeper foot_;
    SignalId speed_;
    std::optional<SignalId> grade_;
    CycleDemand demand_;
    double distance_ = 0;     ///< m forward
    double headway_ = 0;      ///< m at which the vehicle was last seen to make way
    double headway_time_ = 0; ///< s
    bool finished_ = false;
    bool stuck_ = false;
    double next_sample_ = 0; ///< s
    double samples_ = 0;
    double samples_in_band_ = 0;
    double squared_errors_ = 0;
    double greatest_error_ = 0;
};

/// The m/s at which a vehicle starts the cycle.
double starting_speed(const SpeedTrace& trace);

} // namespace driveloop
