#include "drivers/platform/sequencer.h"

namespace driveloop {
namespace {

constexpr double reset_time = 1;        // s for which one press tries to clear a fault
constexpr double creep_share = 0.15;    // of each axis's limits on speed and acceleration
constexpr double creep_time = 0.3;      // s in which a small gap would be closed
constexpr double creeping_speed = 1e-3; // m/s or rad/s, at which braking is over

constexpr bool is_of_simulation(PlatformFault fault) noexcept {
    return fault == PlatformFault::simulation_stalled || fault == PlatformFault::simulation_not_finite;
}

/// Whether something may be in the mechanism's way, so that only a person should move it again.
constexpr bool is_of_mechanism(PlatformFault fault) noexcept {
    return fault == PlatformFault::base_fault || fault == PlatformFault::emergency_stop ||
           fault == PlatformFault::feedback_strayed;
}

} // namespace

PlatformSequencer::PlatformSequencer(const BaseSettings& settings, const GeometrySettings& rig,
                                     BaseAbilities base)
    : base_(base), step_(1 / settings.rate), quiet_time_(base.reports_pose ? 0 : settings.quiet_time),
      hold_time_(settings.hold_time), patience_(settings.patience), limiter_(rig, step_),
      fade_(settings.fade_time, step_), watch_(settings, rig), unsure_(quiet_time_) {
    seat_at(base.lifts_itself ? Pose{} : rig.settled);
}

void PlatformSequencer::step(const PlatformRequest& request, const BaseNews& news) noexcept {
    in_phase_ += step_;
    in_fault_ += step_;
    resetting_ = std::max(resetting_ - step_, 0.0);
    watch_base(request, news);
    if (phase_ == Phase::standing) {
        base_.lifts_itself ? stand_by_itself(news) : stand_under_host(news);
        heed_while_standing(request, news);
    } else if (is_up()) {
        heed_while_up(request);
    }
    move(request, news);
    // A base that reports no pose is taken to be where it is sent.
    watch_.update(motion_.pose, !base_.reports_pose ? &motion_.pose
                                : news.fresh        ? &news.report.pose
                                                    : nullptr);
    order_ = choose_order(news);
    take_stock(request, news);
}

/// The first cause is the one named, but the base's own trouble goes before the simulation's, and the
/// emergency stop before all.
void PlatformSequencer::latch(PlatformFault fault) noexcept {
    if (fault != fault_ && (fault_ == PlatformFault::none || fault == PlatformFault::emergency_stop ||
                            (is_of_simulation(fault_) && fault != PlatformFault::simulation_stalled))) {
        fault_ = fault;
        in_fault_ = 0;
    }
}

void PlatformSequencer::enter(Phase phase) noexcept {
    phase_ = phase;
    in_phase_ = 0;
    motion_.target = motion_.pose;
    // Below the working travel the limiter has a gentle ramp of its own.
    if (phase != Phase::running && (motion_.on_path || Limiter::is_at_neutral(motion_))) {
        fade_.skip();
    } else {
        fade_.begin(motion_.pose, motion_.speed);
    }
}

void PlatformSequencer::seat_at(const Pose& pose) noexcept {
    motion_ = limiter_.at_rest(pose);
    seat_again_ = false;
    creep_ = {};
    watch_.restart(motion_.pose);
}

bool PlatformSequencer::is_sound(const PlatformRequest& request, const BaseNews& news) const noexcept {
    return news.contact == BaseContact::good && unsure_ == 0 && !seat_again_ && !request.stop &&
           !news.report.emergency_stop &&
           news.report.activity == (base_.lifts_itself ? BaseActivity::down : BaseActivity::engaged);
}

PlatformFault PlatformSequencer::base_trouble(const PlatformRequest& request,
                                              const BaseNews& news) const noexcept {
    const bool heard = news.contact == BaseContact::good;
    const bool followed = phase_ >= Phase::ready && phase_ <= Phase::returning;
    const bool by_itself = base_.lifts_itself && (phase_ == Phase::lifting || phase_ == Phase::lowering);
    if (request.stop || (heard && news.report.emergency_stop)) {
        return PlatformFault::emergency_stop;
    }
    if (news.held_up && (phase_ != Phase::standing || !lowered_)) {
        return PlatformFault::stream_stalled;
    }
    if (news.contact == BaseContact::lost) {
        return PlatformFault::link_lost;
    }
    if (heard && news.report.activity == BaseActivity::faulted) {
        return PlatformFault::base_fault;
    }
    const BaseActivity activity = news.report.activity;
    const bool gave_up = phase_ == Phase::lifting && seen_rising_ &&
                         (activity == BaseActivity::lowering || activity == BaseActivity::down);
    if (heard && (gave_up || (followed && activity != BaseActivity::engaged))) {
        return PlatformFault::base_disengaged;
    }
    if (by_itself) {
        return in_phase_ > patience_ ? PlatformFault::base_overdue : PlatformFault::none;
    }
    return phase_ != Phase::standing && watch_.strayed() ? PlatformFault::feedback_strayed
                                                         : PlatformFault::none;
}

void PlatformSequencer::watch_base(const PlatformRequest& request, const BaseNews& news) noexcept {
    seen_rising_ = phase_ == Phase::lifting && (seen_rising_ || news.report.activity == BaseActivity::rising);
    // To go on at the old speed would jolt a base that has stopped for want of packets.
    if (news.hitched && phase_ >= Phase::ready && phase_ <= Phase::returning && !motion_.on_path) {
        motion_ = limiter_.at_rest(motion_.pose);
        if (phase_ == Phase::running) {
            enter(Phase::running);
        }
    }
    const PlatformFault trouble = base_trouble(request, news);
    if (trouble != PlatformFault::none) {
        latch(trouble);
        if (phase_ != Phase::standing && phase_ != Phase::braking) {
            enter(Phase::braking);
        }
    }
    // A base that has heard nothing may have moved by itself, so the next pose would be a jump.
    if (news.held_up || (news.contact == BaseContact::lost && !base_.replies)) {
        driving_ = false;
        phase_ = Phase::standing;
        motion_ = limiter_.at_rest(motion_.pose);
    }
}

void PlatformSequencer::heed_while_up(const PlatformRequest& request) noexcept {
    if (request.supply == CueSupply::not_finite) {
        latch(PlatformFault::simulation_not_finite);
    } else if (request.supply == CueSupply::stalled && !request.leaving) {
        latch(PlatformFault::simulation_stalled);
    } else if (request.engage && fault_ == PlatformFault::simulation_stalled) {
        fault_ = PlatformFault::none;
    }
    const bool live = request.supply == CueSupply::live && fault_ == PlatformFault::none;
    if (request.park || request.leaving || fault_ == PlatformFault::simulation_not_finite ||
        (fault_ != PlatformFault::none && in_fault_ > hold_time_)) {
        enter(base_.lifts_itself && phase_ == Phase::lifting ? Phase::lowering : Phase::returning);
    } else if (phase_ == Phase::lifting) {
        return;
    } else if (live && (phase_ != Phase::running || request.jumped)) {
        enter(Phase::running);
    } else if (!live &&
               (phase_ == Phase::running || (phase_ == Phase::ready && fault_ != PlatformFault::none))) {
        enter(Phase::holding);
    }
}

void PlatformSequencer::heed_while_standing(const PlatformRequest& request, const BaseNews& news) noexcept {
    const bool engage = request.engage && !request.park && !request.leaving;
    if (engage && fault_ != PlatformFault::none && !request.stop) {
        resetting_ = reset_time;
    }
    if (!is_sound(request, news)) {
        return;
    }
    if (resetting_ > 0) {
        resetting_ = 0;
        fault_ = PlatformFault::none;
    } else if (engage && request.supply != CueSupply::not_finite) {
        driving_ = owes_park_ = true;
        enter(Phase::lifting);
    } else if (!base_.lifts_itself && !lowered_ &&
               (request.park || (request.leaving && owes_park_ && !is_of_mechanism(fault_)))) {
        driving_ = true;
        owes_park_ = false; // one try
        enter(Phase::returning);
    }
    if (phase_ != Phase::standing) {
        watch_.restart(motion_.pose);
    }
}

/// While such a base lowers itself, the last pose is held.
void PlatformSequencer::stand_by_itself(const BaseNews& news) noexcept {
    if (!news.fresh) {
        return;
    }
    if (news.report.activity == BaseActivity::down) {
        driving_ = owes_park_ = false;
        if (!Limiter::is_at_neutral(motion_)) {
            seat_at({});
        }
    } else if (news.report.activity == BaseActivity::engaged && !driving_) {
        driving_ = true; // it was found so
        seat_at(news.report.pose);
    }
}

/// The base may have power, and the report may come from a broken sensor, so the target never leaps to it.
void PlatformSequencer::creep_towards(const Pose& reported) noexcept {
    const auto& axes = limiter_.geometry().settings().axes;
    const bool arrived = watch_.near(reported, motion_.pose, 0.2);
    const Pose gap = arrived ? Pose{} : moved(reported, -1, motion_.pose);
    double time = creep_time;
    for (std::size_t a = 0; a < gap.size(); ++a) {
        time = std::max(time, gap[a] == 0 ? 0 : std::abs(gap[a]) / (creep_share * axes[a].speed));
    }
    for (std::size_t a = 0; a < gap.size(); ++a) {
        creep_[a] = move_towards(creep_[a], gap[a] / time, step_ * creep_share * axes[a].acceleration);
    }
    const Pose next = moved(motion_.pose, step_, creep_);
    const LimiterState there = limiter_.at_rest(next);
    motion_ = there.pose == next ? there : motion_;
    seat_again_ = there.pose == next && (!arrived || creep_ != Pose{});
    creep_ = seat_again_ ? creep_ : Pose{};
}

void PlatformSequencer::stand_under_host(const BaseNews& news) noexcept {
    const Pose& settled = limiter_.geometry().settings().settled;
    if (news.contact != BaseContact::good) {
        driving_ = false;
    }
    if (base_.reports_pose) {
        // With its target left elsewhere, a base whose power came back would leap there.
        if (news.fresh && (!driving_ || news.report.emergency_stop)) {
            seat_at(news.report.pose);
        } else if (driving_ && (seat_again_ || (fault_ != PlatformFault::none &&
                                                !watch_.near(news.report.pose, motion_.pose, 0.4)))) {
            creep_towards(news.report.pose);
        }
    } else if (!driving_) {
        if (motion_.pose != settled) {
            unsure_ = quiet_time_;
            seat_at(settled);
        }
        unsure_ = std::max(unsure_ - step_, 0.0);
    }
}

/// Gives whether it has arrived at neutral.
bool PlatformSequencer::centre() noexcept {
    limiter_.follow(motion_, fade_.towards({}));
    return fade_.done() && Limiter::is_at_neutral(motion_);
}

void PlatformSequencer::move(const PlatformRequest& request, const BaseNews& news) noexcept {
    const BaseReport& report = news.report;
    switch (phase_) {
    case Phase::standing:
        break;
    case Phase::lifting:
        if (!base_.lifts_itself) {
            phase_ = centre() ? Phase::ready : phase_;
        } else if (report.activity == BaseActivity::engaged && watch_.near(report.pose, {})) {
            watch_.restart({});
            phase_ = Phase::ready;
        }
        break;
    case Phase::ready:
    case Phase::holding:
        centre();
        break;
    case Phase::running:
        limiter_.follow(motion_, fade_.towards(request.cue));
        break;
    case Phase::returning:
        if (motion_.on_path) {
            enter(Phase::lowering);
            limiter_.park(motion_); // it may be moving, and a step left out would stop it dead
        } else if (centre()) {
            enter(Phase::lowering);
        }
        break;
    case Phase::lowering:
        if (!base_.lifts_itself) {
            limiter_.park(motion_);
        }
        // A reply that says "down" may be older than an order to engage that was given a moment ago.
        if (base_.lifts_itself ? report.activity == BaseActivity::down && in_phase_ > 0.2
                               : limiter_.is_parked(motion_)) {
            owes_park_ = false;
            phase_ = Phase::standing;
        }
        break;
    case Phase::braking:
        limiter_.hold(motion_);
        if (dot(motion_.speed, motion_.speed) < square(creeping_speed)) {
            motion_ = limiter_.at_rest(motion_.pose);
            seat_again_ = base_.reports_pose;
            // One that cannot say where it is has to be left to park itself.
            driving_ = driving_ && base_.reports_pose;
            phase_ = Phase::standing;
        }
        break;
    }
}

BaseOrder PlatformSequencer::choose_order(const BaseNews& news) const noexcept {
    if (!base_.lifts_itself) {
        return driving_ ? BaseOrder::follow : BaseOrder::rest;
    }
    const bool heard = news.contact == BaseContact::good;
    const BaseActivity activity = news.report.activity;
    if (phase_ == Phase::lifting && activity != BaseActivity::engaged) {
        return BaseOrder::engage;
    }
    if (phase_ != Phase::standing) {
        const bool follows = heard && activity == BaseActivity::engaged && phase_ != Phase::lowering;
        return follows ? BaseOrder::follow : BaseOrder::park;
    }
    if (!heard) {
        return owes_park_ ? BaseOrder::park : BaseOrder::greet;
    }
    if (resetting_ > 0 && (activity == BaseActivity::faulted || activity == BaseActivity::down)) {
        return BaseOrder::reset;
    }
    return activity == BaseActivity::down || activity == BaseActivity::starting ? BaseOrder::rest
                                                                                : BaseOrder::park;
}

void PlatformSequencer::take_stock(const PlatformRequest& request, const BaseNews& news) noexcept {
    constexpr std::array modes{PlatformMode::parked,  PlatformMode::rising,  PlatformMode::ready,
                               PlatformMode::running, PlatformMode::holding, PlatformMode::parking,
                               PlatformMode::parking, PlatformMode::fault};
    const bool standing = phase_ == Phase::standing;
    const bool heard = news.contact == BaseContact::good;
    const BaseActivity activity = news.report.activity;
    const Pose& settled = limiter_.geometry().settings().settled;
    bool sinking = false;
    if (base_.lifts_itself) {
        const bool faulted = activity == BaseActivity::faulted;
        const bool down = activity == BaseActivity::down || activity == BaseActivity::starting;
        lowered_ =
            standing && (heard ? down || (faulted && watch_.near(news.report.pose, settled)) : lowered_);
        sinking = heard && !down && (!faulted || !watch_.still()) && in_phase_ < patience_;
    } else {
        lowered_ = standing && watch_.near(motion_.pose, settled) && (unsure_ == 0 || !owes_park_);
        sinking = heard && driving_ && (seat_again_ || !watch_.still()) && in_phase_ < patience_;
    }
    idle_ = standing && !sinking && (news.contact != BaseContact::awaited || !owes_park_);
    attentive_ = standing && heard && (is_sound(request, news) || fault_ != PlatformFault::none) &&
                 unsure_ == 0 && !seat_again_;
    mode_ = modes[static_cast<std::size_t>(phase_)];
    if (standing && fault_ != PlatformFault::none) {
        mode_ = PlatformMode::fault;
    } else if (standing && !lowered_) {
        mode_ = base_.lifts_itself ? PlatformMode::parking : PlatformMode::holding;
    }
}

} // namespace driveloop
