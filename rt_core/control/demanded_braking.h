#pragma once

#include "rt_core/control/outside_requests.h"
#include "rt_core/control/speed_estimate.h"
#include "rt_core/driveline/driveline.h"

namespace driveloop {

/// Bounds on a lever, each 0 to 1.
struct LeverBounds {
    double least = 0;
    double most = 1;

    [[nodiscard]] bool bind() const noexcept { return least > 0 || most < 1; }
    [[nodiscard]] double operator()(double lever) const noexcept {
        return std::min(std::max(lever, least), most);
    }
};

struct DemandedBrakingState {
    bool decelerating = false;
    bool added = false;     ///< to the driver's pedal
    double speed = 0;       ///< m/s at the last update
    double unexplained = 0; ///< m/s² of deceleration that no brake accounts for, such as drag and slope

    double pedal = 0;
    LeverBounds retarder;
    LeverBounds engine_brake;

    /// The brake pedal as the request amends it.
    [[nodiscard]] double brake(double driver) const noexcept {
        return added ? std::min(driver + pedal, 1.0) : std::max(driver, pedal);
    }
};

/// Meets requests for a deceleration, and for a retarder's or an engine brake's torque. It works the brakes
/// as a second pedal would, so load sensing, ABS and the trailers all follow.
class DemandedBraking {
public:
    explicit DemandedBraking(const DrivelineSettings& driveline);

    /// `pedal` is the driver's.
    void update(DemandedBrakingState& state, const OutsideRequests& requests, double pedal,
                const EcuCalibration& calibration, const Sensors& sensors,
                const SpeedEstimate& estimate) const noexcept;

    /// The retarder's fill for this lever, if a request has a say in it.
    [[nodiscard]] std::optional<double> retarder_fill(const DemandedBrakingState& state,
                                                      double lever) const noexcept {
        return state.retarder.bind() ? std::optional(state.retarder(nearest_notch(lever, retarder_.stages)))
                                     : std::nullopt;
    }

private:
    /// The levers that give a torque, in N·m.
    [[nodiscard]] double fill_for(double torque, const Sensors& sensors) const noexcept;
    [[nodiscard]] double engine_brake_for(double torque, const Sensors& sensors) const noexcept;
    [[nodiscard]] double retarder_speed(const Sensors& sensors) const noexcept {
        return std::abs(retarder_.shaft == input_shaft ? sensors.input_speed : sensors.output_speed);
    }
    void decelerate(DemandedBrakingState& state, const DecelerationRequest& request, double pedal,
                    const EcuCalibration& calibration, const Sensors& sensors, double speed) const noexcept;

    RetarderSettings retarder_;
    Curve engine_brake_;
    int engine_brake_stages_;
};

} // namespace driveloop
