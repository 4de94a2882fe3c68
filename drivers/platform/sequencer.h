#pragma once

#include "drivers/platform/base_protocol.h"
#include "drivers/platform/feedback_watch.h"
#include "drivers/platform/pose_fade.h"
#include "rt_core/motion/limiter.h"

namespace driveloop {

enum class CueSupply : std::uint8_t {
    live,
    resting, ///< paused, a little late, or with nobody driving
    stalled,
    not_finite,
};

/// What is asked of the platform in one step.
struct PlatformRequest {
    CueSupply supply = CueSupply::resting;
    Pose cue{};
    bool jumped = false; ///< the cue does not go on from the one before
    bool engage = false; ///< this and `park` are presses: true for one step
    bool park = false;
    bool stop = false;    ///< while the emergency stop's spare contact says that it is pressed
    bool leaving = false; ///< the program is ending
};

enum class BaseContact : std::uint8_t { awaited, good, lost };

/// What is known of the base in one step.
struct BaseNews {
    BaseContact contact = BaseContact::awaited;
    BaseReport report;
    bool fresh = false;   ///< the report came since the last step
    bool hitched = false; ///< the last packet is so old that the base has come to a stop
    bool held_up = false; ///< so long has passed since the last step that the base may have let go
};

/// The platform's states. It decides, a step at a time, what a base is told and which pose it is sent, and
/// knows neither clocks nor bytes. Only the constructor allocates.
///
/// Nothing moves without a press of engage, except to come to rest. After a fault one press clears it, and
/// only another raises the platform.
class PlatformSequencer {
public:
    PlatformSequencer(const BaseSettings& settings, const GeometrySettings& rig, BaseAbilities base);

    void step(const PlatformRequest& request, const BaseNews& news) noexcept;

    [[nodiscard]] BaseOrder order() const noexcept { return order_; }
    [[nodiscard]] const Pose& pose() const noexcept { return motion_.pose; }
    [[nodiscard]] PlatformMode mode() const noexcept { return mode_; }
    [[nodiscard]] PlatformFault fault() const noexcept { return fault_; }
    /// Whether a limit holds the pose back from the cue.
    [[nodiscard]] bool limited() const noexcept { return motion_.limited; }
    /// Whether the base is known to be down, or has been sent down if it cannot say.
    [[nodiscard]] bool lowered() const noexcept { return lowered_; }
    /// Whether nothing more will move unless it is asked for, so that the stream may end.
    [[nodiscard]] bool idle() const noexcept { return idle_; }
    /// Whether a press of engage would be heeded.
    [[nodiscard]] bool attentive() const noexcept { return attentive_; }

private:
    enum class Phase : std::uint8_t {
        standing, ///< not driven: parked, or where a fault left it
        lifting,
        ready,
        running,
        holding,
        returning, ///< to neutral, on the way to being parked
        lowering,
        braking, ///< after a fault of the base or the link
    };

    [[nodiscard]] bool is_up() const noexcept { return phase_ >= Phase::lifting && phase_ <= Phase::holding; }
    [[nodiscard]] bool is_sound(const PlatformRequest& request, const BaseNews& news) const noexcept;
    [[nodiscard]] PlatformFault base_trouble(const PlatformRequest& request,
                                             const BaseNews& news) const noexcept;
    void latch(PlatformFault fault) noexcept;
    void enter(Phase phase) noexcept;
    void seat_at(const Pose& pose) noexcept;

    void watch_base(const PlatformRequest& request, const BaseNews& news) noexcept;
    void heed_while_up(const PlatformRequest& request) noexcept;
    void heed_while_standing(const PlatformRequest& request, const BaseNews& news) noexcept;
    void stand_by_itself(const BaseNews& news) noexcept;
    void stand_under_host(const BaseNews& news) noexcept;
    void creep_towards(const Pose& reported) noexcept;
    void move(const PlatformRequest& request, const BaseNews& news) noexcept;
    bool centre() noexcept;
    [[nodiscard]] BaseOrder choose_order(const BaseNews& news) const noexcept;
    void take_stock(const PlatformRequest& request, const BaseNews& news) noexcept;

    BaseAbilities base_;
    double step_;
    double quiet_time_;
    double hold_time_;
    double patience_;
    Limiter limiter_;
    LimiterState motion_;
    PoseFade fade_;
    FeedbackWatch watch_;

    Phase phase_ = Phase::standing;
    double in_phase_ = 0; ///< s
    PlatformFault fault_ = PlatformFault::none;
    double in_fault_ = 0;     ///< s
    double resetting_ = 0;    ///< s for which a fault is still being cleared
    double unsure_;           ///< s until a base that reports no pose must have parked itself
    bool driving_ = false;    ///< the base was last told to follow, and has not been seen or sent down since
    bool owes_park_ = false;  ///< this run raised it
    bool seat_again_ = false; ///< its target is being taken to where it has stopped
    Pose creep_{};            ///< the speed of that
    bool seen_rising_ = false;

    BaseOrder order_ = BaseOrder::greet;
    PlatformMode mode_ = PlatformMode::parked;
    bool lowered_ = true;
    bool idle_ = true;
    bool attentive_ = false;
};

} // namespace driveloop
