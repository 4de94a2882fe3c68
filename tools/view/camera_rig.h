#pragma once

#include "tools/view/draw/renderer.h"

namespace driveloop {

class Stage;

enum class CameraMode : std::uint8_t { seat, chase, overhead, free };

/// In the order of their values.
inline constexpr std::array camera_names{"seat", "chase", "overhead", "free"};

/// Where the picture is taken from.
class CameraRig {
public:
    /// `field` is the horizontal field of view and `screen_yaw` how far this screen stands to the left, in
    /// rad.
    CameraRig(CameraMode mode, double field, double screen_yaw)
        : mode_(mode), field_(field), screen_yaw_(screen_yaw) {}

    /// On to the next mode. The free camera begins where the last picture was taken.
    void next_mode();
    /// Turns the head, or goes round the vehicle. In rad, to the left and down.
    void turn(double yaw, double pitch);
    /// Nearer by some steps, or forward for the free camera.
    void zoom(double steps);
    /// Moves the free camera left and up, in m.
    void slide(double left, double up);
    /// A look aside that lasts as long as it is asked for: −1 right to 1 left.
    void glance(double way) noexcept { glance_wanted_ = way; }
    /// Forgets where the vehicle was.
    void cut() noexcept { heading_.reset(); }

    /// `aspect` is the picture's width over its height, and `elapsed` the s since the last.
    Camera follow(const Stage& stage, double aspect, double elapsed);

    [[nodiscard]] CameraMode mode() const noexcept { return mode_; }
    [[nodiscard]] double screen_yaw() const noexcept { return screen_yaw_; }

private:
    [[nodiscard]] Placement orbit(const Stage& stage, double half_height) const;

    CameraMode mode_;
    double field_;
    double screen_yaw_;
    double yaw_ = 0; ///< rad that the user has turned it
    double pitch_ = 0;
    double distance_ = 1; ///< over the usual one
    double glance_ = 0;
    double glance_wanted_ = 0;
    std::optional<double> heading_; ///< the vehicle's, smoothed
    Placement last_;
};

} // namespace driveloop
