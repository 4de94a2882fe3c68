#include "rt_core/scenario/path_follower.h"

#include "rt_core/world/model.h"

namespace driveloop {
namespace {

constexpr double closing_time = 0.55;       // s of travel in which an error falls away
constexpr double steepest_approach = 0.6;   // rad to the path, when far from it
constexpr double hand_speed = 800 * degree; // rad/s
constexpr double yaw_feel = 0.6;            // the share of a yaw rate's error that is steered against
constexpr double yaw_feel_speed = 8;        // m/s below which that fades
constexpr double learning = 0.15;           // of the trim, for each reach travelled

} // namespace

PathFollower::PathFollower(const Simulation& simulation)
    : model_(&simulation.model()), x_(simulation.table().id("body.x")), y_(simulation.table().id("body.y")),
      yaw_(simulation.table().id("body.yaw")), speed_(simulation.table().id("body.speed")),
      yaw_rate_(simulation.table().id("body.yaw_rate")), lock_(simulation.table().id("steering.lock")) {}

GroundPose PathFollower::travelling_pose(std::span<const double> signals) const noexcept {
    return {signals[x_], signals[y_], signals[yaw_] + (direction_ < 0 ? math::pi : 0)};
}

void PathFollower::begin(const GroundPath& path, bool from_here, bool reverse,
                         std::span<const double> signals) noexcept {
    path_ = &path;
    direction_ = reverse ? -1 : 1;
    frame_ = from_here ? travelling_pose(signals) : GroundPose{};
    distance_ = error_ = trim_ = 0;
    rim_ = signals[model_->driver.steering];
}

double PathFollower::remaining() const noexcept {
    return path_ == nullptr || path_->is_endless() ? unlimited : path_->length() - distance_;
}

double PathFollower::mean_curvature(double centre, double reach) const noexcept {
    return (path_->at(centre + reach).pose.heading - path_->at(centre - reach).pose.heading) / (2 * reach);
}

double PathFollower::steer(std::span<const double> signals) noexcept {
    const EcuCalibration& vehicle = model_->vehicle.calibration();
    const GroundPose pose = travelling_pose(signals).seen_from(frame_);
    // Moving on from the last place keeps to the right branch where a path crosses itself.
    distance_ += limited(pose.seen_from(path_->at(distance_).pose).x, 1);
    const GroundPose offset = pose.seen_from(path_->at(distance_).pose);
    error_ = offset.y;
    if (!std::isfinite(vehicle.wheelbase)) {
        return 0;
    }

    const double speed = signals[speed_];
    const double lag = vehicle.rear_compliance * speed; // s by which the path answers the rim
    const double reach = std::max(std::abs(vehicle.wheelbase), speed * (closing_time + lag));
    const double span = std::max(0.5, 0.15 * speed);
    const double behind = direction_ * vehicle.centre_ahead; // m that the turning line trails by
    const double sideslip = (behind - lag * speed) * mean_curvature(distance_ - behind, span);
    const double correction =
        -2 * (offset.heading + sideslip + limited(error_ / (2 * reach), steepest_approach)) / reach;
    const double curvature =
        mean_curvature(distance_ - behind + 1.5 * lag * speed, span) + correction + trim_;

    const double felt = signals[yaw_rate_] / std::max(speed, 1.0);
    const double steered = curvature + yaw_feel * smooth_step(speed / yaw_feel_speed) * (curvature - felt);
    const double wheelbase = vehicle.wheelbase + (direction_ > 0 ? vehicle.understeer * square(speed) : 0);
    const double wanted = direction_ * vehicle.steering_ratio * math::atan(wheelbase * steered);
    if (std::abs(wanted) < signals[lock_]) {
        trim_ -= learning * limited(error_, 0.5) * speed * model_->step / (reach * reach * reach);
    }
    rim_ = move_towards(rim_, limited(wanted, signals[lock_]), hand_speed * model_->step);
    return rim_;
}

} // namespace driveloop
