#include "rt_core/motion/cueing.h"

namespace driveloop {
namespace {

constexpr double greatest_force = 15; // m/s² of input: an impact must not wind the filters up
constexpr double greatest_rate = 2;   // rad/s
constexpr double trim_frequency = 2;  // rad/s: a trim takes about 2 s to come in

const Ride& finite_or_still(const Ride& ride) noexcept {
    static constexpr Ride still;
    const Vec3 sum = ride.specific_force + ride.angular_velocity;
    return std::isfinite(sum.x + sum.y + sum.z + ride.speed + ride.engine_speed) ? ride : still;
}

double usable(double trim) noexcept {
    return std::isnan(trim) ? 0 : limited(trim, 1);
}

} // namespace

Pose cue_of(const Ride& ride, const Pose& gains) noexcept {
    const Vec3& force = ride.specific_force;
    const Vec3& rate = ride.angular_velocity;
    Pose cue{force.x, force.y, force.z - standard_gravity, rate.x, rate.y, rate.z};
    for (std::size_t a = 0; a < cue.size(); ++a) {
        cue[a] = gains[a] * limited(cue[a], a < 3 ? greatest_force : greatest_rate);
    }
    return cue;
}

MotionCueing::MotionCueing(const MotionSettings& settings, double step)
    : settings_(settings), step_(step), limiter_(settings.geometry, step),
      washout_(settings.washout, settings.geometry.head, step),
      vibration_(settings.vibration, settings.geometry, step) {
    std::ranges::transform(settings.geometry.axes, moves_.begin(),
                           [](const AxisLimits& axis) { return as_number(axis.high > axis.low); });
    if (settings.kind == CueingKind::predictive) {
        predictive_.emplace(settings.predictive, limiter_, step);
    }
}

void MotionCueing::apply_trims(CueingState& state) const noexcept {
    for (std::size_t a = 0; a < state.gains.size(); ++a) {
        state.gains[a] =
            settings_.gains[a] * (1 + state.trims[a].value) * (1 + state.trims[trim::gain].value);
    }
    const auto octaves = [](double count) { return math::exp(std::numbers::ln2 * count); };
    state.scales = {octaves(state.trims[trim::washout].value), octaves(state.trims[trim::tilt].value)};
}

void MotionCueing::follow_trims(CueingState& state, const Trims& trims) const noexcept {
    bool arrived = true;
    for (std::size_t i = 0; i < trims.size(); ++i) {
        Smoother& each = state.trims[i];
        const double wanted = usable(trims[i]);
        each.follow(wanted, trim_frequency, step_);
        if (std::abs(each.value - wanted) + std::abs(each.rate) < 1e-8) {
            each = {wanted, 0};
        } else {
            arrived = false;
        }
    }
    state.settled_trims = arrived ? std::optional(trims) : std::nullopt;
    apply_trims(state);
}

MotionState MotionCueing::initial_state(const Ride& ride, const Trims& trims) const noexcept {
    const Ride& felt = finite_or_still(ride);
    MotionState state{.limiter = limiter_.at_rest()};
    CueingState& cueing = state.cueing;
    std::ranges::transform(trims, cueing.trims.begin(),
                           [](double trim) { return Smoother{usable(trim), 0}; });
    apply_trims(cueing);
    cueing.head_force = felt.specific_force;
    cueing.washout = Washout::initial_state(cue_of(felt, cueing.gains));
    cueing.vibration.gear = felt.gear;
    return state;
}

void MotionCueing::update(MotionState& state, const Ride& ride, const Trims& trims,
                          double engagement) const noexcept {
    CueingState& cueing = state.cueing;
    const Ride& felt = finite_or_still(ride);
    if (cueing.settled_trims != trims) {
        follow_trims(cueing, trims);
    }
    cueing.head_force = felt.specific_force;
    const Pose cue = cue_of(felt, cueing.gains);
    Pose pose = predictive_ ? predictive_->update(cueing.predictive, cue, felt, cueing.gains)
                            : washout_.update(cueing.washout, cue, cueing.scales);
    if (vibration_.is_on()) {
        pose =
            moved(pose, 1 + cueing.trims[trim::vibration].value, vibration_.update(cueing.vibration, felt));
    }
    for (std::size_t a = 0; a < pose.size(); ++a) {
        pose[a] *= engagement * moves_[a];
    }
    limiter_.follow(state.limiter, pose);
}

} // namespace driveloop
