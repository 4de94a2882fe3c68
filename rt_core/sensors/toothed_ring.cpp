#include "rt_core/sensors/toothed_ring.h"

#include "rt_core/math/scalar.h"

// Each tooth gives one pulse, whose time is found within the step. The speed is the number of pitches between
// the last pulses of two measurements, over the time between them. While no pulse comes, the wheel cannot be
// faster than one gap in the time waited.
namespace driveloop {
namespace {

constexpr double longest_wait = 0.5; // s without a pulse, after which the wheel is taken to stand

void count_pulse(RingState& state, int way, double time) noexcept {
    state.pulses += way;
    state.last_pulse = time;
    state.counted += way;
    // Going back over the same tooth says only that the wheel has stopped and turned.
    if (way != state.way) {
        state.way = way;
        state.window_start = time;
        state.counted = state.speed = 0;
    }
}

} // namespace

ToothedRing::ToothedRing(const RingSettings& settings, double radius, double step, const Noise& noise)
    : errors_(static_cast<std::size_t>(settings.teeth)), pitch_(2 * math::pi / settings.teeth),
      widest_gap_(1 + 2 * settings.tooth_error), least_spin_(settings.least_speed / radius), step_(step) {
    for (std::size_t tooth = 1; tooth < errors_.size(); ++tooth) {
        errors_[tooth] = settings.tooth_error * (2 * noise.uniform(tooth) - 1);
    }
}

std::size_t ToothedRing::on_ring(std::int64_t tooth) const noexcept {
    const auto teeth = static_cast<std::int64_t>(errors_.size());
    const std::int64_t rest = tooth % teeth;
    return static_cast<std::size_t>(rest < 0 ? rest + teeth : rest);
}

RingState ToothedRing::initial_state(double spin) const noexcept {
    RingState state{.spin = spin, .speed = std::abs(spin) < least_spin_ ? 0 : spin};
    if (spin < 0) {
        state.pulses = state.way = -1;
        state.tooth = -1;
    }
    show_pulse_train(state);
    return state;
}

void ToothedRing::turn(RingState& state, double spin, std::uint64_t tick) const noexcept {
    const double before = state.place;
    const double turned = step_ * (state.spin + spin) / (2 * pitch_);
    state.place += turned;
    state.spin = spin;
    const bool heard = std::abs(spin) >= least_spin_;
    const int way = turned < 0 ? -1 : 1;
    for (std::size_t passed = 0; passed < errors_.size(); ++passed) {
        const std::int64_t next = way > 0 ? state.tooth + 1 : state.tooth;
        const double place = edge(next);
        if (!(way > 0 ? state.place >= place : state.place < place)) {
            break;
        }
        state.tooth += way;
        const auto index = static_cast<int>(on_ring(next));
        if (heard && (index == 0 || index > state.missing)) {
            count_pulse(state, way, static_cast<double>(tick - 1) + (place - before) / turned);
        }
    }
    show_pulse_train(state);
}

/// A board that follows the angle, with an evenly toothed ring in mind, makes the pulses of this one.
void ToothedRing::show_pulse_train(RingState& state) const noexcept {
    state.frequency = 0;
    if (std::abs(state.spin) < least_spin_) {
        return;
    }
    const auto index = static_cast<int>(on_ring(state.tooth));
    const bool in_gap = index <= state.missing;
    const std::int64_t behind = state.tooth - (in_gap ? index : 0);
    const double start = edge(behind);
    const double gap = edge(behind + 1 + (in_gap ? state.missing : 0)) - start;
    state.frequency = std::abs(state.spin) / (pitch_ * gap);
    state.angle = pitch_ * (state.pulses + (state.place - start) / gap);
}

void ToothedRing::time_pulses(RingState& state, std::uint64_t tick) const noexcept {
    if (state.counted != 0 && state.last_pulse > state.window_start) {
        state.speed = state.counted * pitch_ / (step_ * (state.last_pulse - state.window_start));
        state.window_start = state.last_pulse;
        state.counted = 0;
    }
    if (const double waited = step_ * (static_cast<double>(tick) - state.last_pulse); waited > 0) {
        const double fastest = widest_gap_ * pitch_ / waited;
        state.speed = fastest < least_spin_ || waited > longest_wait ? 0 : limited(state.speed, fastest);
    }
}

} // namespace driveloop
