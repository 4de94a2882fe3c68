#include "drivers/sound/voices.h"

namespace driveloop {
namespace {

constexpr double turn = 2 * math::pi; // rad

/// Σ aₖ sin(k φ) from k = 1, by Clenshaw's recurrence.
double sum_of_sines(std::span<const double> amplitudes, double phase) noexcept {
    const double twice_cosine = 2 * std::cos(phase);
    double next = 0;
    double after = 0;
    for (std::size_t k = amplitudes.size(); k > 0; --k) {
        const double sum = amplitudes[k - 1] + twice_cosine * next - after;
        after = next;
        next = sum;
    }
    return next * std::sin(phase);
}

} // namespace

void EngineVoice::tune(const SoundCues& cues) noexcept {
    cylinders_ = cues.cylinders;
    glide(cycle_frequency_, cues.engine_speed / (2 * turn));
    glide(load_, cues.load);
    glide(brake_, cues.engine_brake);
    glide(fuelled_, as_number(cues.firing));
    const double turning = cylinders_ == 0 ? 0 : smooth_step(cycle_frequency_ / 1.5);
    const double level = turning * (0.025 + fuelled_ * (0.03 + 0.07 * load_) + 0.06 * brake_) *
                         (0.7 + std::min(cycle_frequency_ / 40, 0.8));
    const double muffler = 350 + 900 * load_ + 2000 * brake_; // Hz
    const auto passed = [&](double frequency) {
        return within_band(frequency) / (1 + square(frequency / muffler));
    };
    const double firing_frequency = cycle_frequency_ * cylinders_;
    const double sharpness = std::max(0.4 * load_, 0.7 * brake_);
    for (std::size_t index = 0; index < firing_.size(); ++index) {
        const auto order = static_cast<double>(index + 1);
        // The level is the fundamental's, whatever the muffler does.
        firing_[index] = level * blend(1 / order, 1 / std::sqrt(order), sharpness) *
                         passed(order * firing_frequency) * (1 + square(firing_frequency / muffler));
        const bool is_harmonic = cylinders_ == 0 || static_cast<int>(index + 1) % cylinders_ == 0;
        const double scatter = static_cast<double>((7 * index + 3) % 5 + 1) / 5;
        uneven_[index] =
            is_harmonic ? 0 : level * 0.3 * scatter * passed(order * cycle_frequency_) / (1 + order / 8);
    }
    rattle_level_ = level * (0.12 * fuelled_ + 0.15 * load_ + 0.3 * brake_);
}

double EngineVoice::next() noexcept {
    const double cycle = cycle_.advance(cycle_frequency_);
    const double firing = cycle * cylinders_;
    const double burst = square(square((1 + std::cos(firing)) / 2));
    return sum_of_sines(firing_, firing) + sum_of_sines(uneven_, cycle) +
           rattle_level_ * burst * rattle_.next();
}

void WhineVoice::tune(const SoundCues& cues) noexcept {
    glide(engine_turns_, cues.engine_speed / turn);
    glide(shaft_turns_, cues.shaft_speed / turn);
    glide(motor_level_,
          cues.cylinders == 0 ? (0.006 + 0.035 * cues.load) * smooth_step(engine_turns_ / 5) : 0);
    glide(starter_level_, cues.cranking && cues.cylinders > 0 ? 0.04 * smooth_step(engine_turns_) : 0);
    glide(retarder_level_, 0.05 * cues.retarder * smooth_step(shaft_turns_ / 5));
}

double WhineVoice::next() noexcept {
    const double motor = motor_order * engine_turns_;
    return motor_level_ * (motor_.next(motor) + 0.4 * motor_octave_.next(2 * motor)) +
           starter_level_ * starter_.next(starter_order * engine_turns_) +
           retarder_level_ * (retarder_.next(retarder_order * shaft_turns_) + 0.5 * churning_.next());
}

void RoadVoice::tune(const SoundCues& cues) noexcept {
    glide(pace_, std::min(cues.speed / 30, 2.0));
    glide(squeal_level_, 0.14 * cues.squeal);
    glide(scrub_level_, 0.05 * cues.scrub);
    glide(scrape_level_, 0.08 * cues.scrape);
}

double RoadVoice::next() noexcept {
    const double wander = wander_.next();
    const double pitch = squeal_frequency * (1 + 0.015 * wander);
    // Wind noise is a dipole's, whose pressure goes as the cube of the speed.
    return 0.012 * pace_ * square(pace_) * wind_.next() + 0.03 * pace_ * rolling_.next() +
           squeal_level_ * (squeal_.next(pitch) + 0.35 * squeal_octave_.next(2 * pitch)) +
           scrub_level_ * scrub_.next() + scrape_level_ * (1 + 0.4 * wander) * scrape_.next();
}

void AirVoice::tune(const SoundCues& cues) noexcept {
    // What a lagging copy is above the pressure goes as the rate at which that falls.
    glide(brake_air_, cues.brake_air, 0.12);
    glide(spring_air_, cues.spring_air, 0.12);
    const double falling =
        std::max(brake_air_ - cues.brake_air, 0.0) + std::max(spring_air_ - cues.spring_air, 0.0);
    purge_.follow(cues.purges);
    glide(level_, 0.09 * std::min(falling / bar, 1.5) + 0.14 * purge_.level(), 0.01);
}

void WarningVoice::tune(const SoundCues& cues) noexcept {
    reversing_time_ = cues.reversing ? std::fmod(reversing_time_ + audio_block_time, 1.0) : 0;
    glide(buzzer_level_, cues.low_air ? 0.06 : 0, 0.005);
    glide(reverse_level_, cues.reversing && reversing_time_ < 0.5 ? 0.05 : 0, 0.005);
    chime_level_.follow(cues.faults, 0.2);
}

double WarningVoice::next() noexcept {
    return buzzer_level_ * buzzer_.next(buzzer_frequency) +
           reverse_level_ * reverse_.next(reverse_frequency) +
           chime_level_.level() * chime_.next(chime_frequency);
}

void ImpactVoice::tune(const SoundCues& cues) noexcept {
    thud_level_.follow(cues.impacts, 0.45 * cues.impact);
    crunch_level_.follow(cues.impacts, 0.35 * square(cues.impact));
    ring_level_.follow(cues.impacts, 0.08 * cues.impact);
}

double ImpactVoice::next() noexcept {
    return thud_level_.level() * thud_.next() + crunch_level_.level() * crunch_.next() +
           ring_level_.level() * (low_ring_.next() + 0.6 * high_ring_.next());
}

} // namespace driveloop
