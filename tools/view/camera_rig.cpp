#include "tools/view/camera_rig.h"

#include "tools/view/stage.h"

namespace driveloop {
namespace {

constexpr double seat_pitch = 0.13; ///< rad down, which brings the instruments into sight
constexpr double steepest = 1.55;   ///< rad

} // namespace

void CameraRig::next_mode() {
    mode_ = static_cast<CameraMode>((static_cast<std::size_t>(mode_) + 1) % camera_names.size());
    yaw_ = pitch_ = 0;
    distance_ = 1;
}

void CameraRig::turn(double yaw, double pitch) {
    yaw_ += yaw;
    pitch_ = limited(pitch_ + pitch, steepest);
}

void CameraRig::zoom(double steps) {
    distance_ = std::clamp(distance_ * std::pow(0.88, steps), 0.3, 30.0);
    last_.position += 2 * steps * last_.rotation.x;
}

void CameraRig::slide(double left, double up) {
    last_.position += left * last_.rotation.y + up * last_.rotation.z;
}

Placement CameraRig::orbit(const Stage& stage, double half_height) const {
    // A trailer that is parked far off is left out.
    Bounds all;
    for (const UnitFigure& unit : stage.units()) {
        const Bounds& box = unit.plan().bounds;
        if (all.empty() || norm(unit.frame().position - all.middle()) < 30) {
            all.include(unit.frame() * Vec3{box.low.x, 0, 0});
            all.include(unit.frame() * Vec3{box.high.x, 0, box.high.z});
        }
    }
    const double size = norm(all.size());
    const bool overhead = mode_ == CameraMode::overhead;
    const Mat3 axes = turned_by({0, overhead ? math::pi / 2 : std::clamp(0.27 + pitch_, -0.1, steepest),
                                 heading_.value_or(0) + yaw_});
    const double distance = distance_ * (overhead ? (0.6 * size + 8) / half_height : 1.05 * size + 3);
    return {all.middle() + Vec3{0, 0, 0.15 * all.size().z} - distance * axes.x, axes};
}

Camera CameraRig::follow(const Stage& stage, double aspect, double elapsed) {
    const Placement& frame = stage.seat().frame();
    const double heading = std::atan2(frame.rotation.x.y, frame.rotation.x.x);
    const bool fresh = !heading_;
    const double lagging = heading_.value_or(heading);
    heading_ = lagging + std::min(2.5 * elapsed, 1.0) * wrapped_angle(heading - lagging);
    glance_ = move_towards(glance_, glance_wanted_, 4 * elapsed);

    const double half_width = std::tan(field_ / 2);
    if (mode_ == CameraMode::seat) {
        last_ = frame * Placement{stage.seat().plan().eye.value_or(Vec3{}),
                                  turned_by({0, seat_pitch + pitch_, yaw_ + 1.2 * glance_})};
    } else if (mode_ != CameraMode::free || fresh) {
        last_ = orbit(stage, half_width / aspect);
    }
    if (mode_ == CameraMode::free) {
        const Vec3& left = last_.rotation.y;
        const double pitch = std::asin(limited(-last_.rotation.x.z, 1)) + (fresh ? 0 : pitch_);
        last_.rotation =
            turned_by({0, limited(pitch, steepest), std::atan2(-left.x, left.y) + (fresh ? 0 : yaw_)});
        yaw_ = pitch_ = 0;
    }
    if (Vec3& at = last_.position; mode_ != CameraMode::seat) {
        at.z = std::max(at.z, stage.landscape().terrain({at.x, at.y}).height + 0.5);
    }
    return {last_ * Placement{{}, turned_by({0, 0, screen_yaw_})}, half_width, half_width / aspect,
            mode_ == CameraMode::seat};
}

} // namespace driveloop
