#pragma once

#include "drivers/platform/base_settings.h"
#include "rt_core/motion/geometry.h"

namespace driveloop {

/// Judges the pose that a base reports. A sound base lags, so it may be anywhere that it was sent within the
/// response time, and a tolerance beyond.
class FeedbackWatch {
public:
    FeedbackWatch(const BaseSettings& settings, const GeometrySettings& rig);

    /// Forgets earlier commands.
    void restart(const Pose& sent) noexcept;
    /// Call it in every step, with the reported pose if that is new.
    void update(const Pose& sent, const Pose* reported) noexcept;

    /// For 0.1 s and in three reports running, so that one wild reading is no fault.
    [[nodiscard]] bool strayed() const noexcept;
    /// Whether the base has stood still for the response time.
    [[nodiscard]] bool still() const noexcept { return still_for_ >= response_time_; }
    [[nodiscard]] bool near(const Pose& one, const Pose& other, double tolerances = 1) const noexcept;

private:
    struct Span {
        Pose low{};
        Pose high{};
    };

    [[nodiscard]] bool was_sent_to(const Pose& pose) const noexcept;

    double step_;
    double response_time_;
    Pose tolerance_{};
    std::array<Span, 9> spans_{}; ///< of the commands: the one being filled, and eight that make up that time
    std::size_t newest_ = 0;
    double filled_for_ = 0;
    int strays_ = 0;
    double strayed_for_ = 0;
    Pose still_at_{};
    double still_for_ = 0;
};

} // namespace driveloop
