#include "drivers/sound/synthesiser.h"

namespace driveloop {

void Synthesiser::hear(const SoundCues& cues) noexcept {
    cues_ = cues;
    since_cues_ = 0;
}

void Synthesiser::begin_block() noexcept {
    left_in_block_ = audio_block;
    since_cues_ += audio_block_time;
    constexpr double fade_time = 0.1; // s
    presence_ = move_towards(presence_, as_number(cues_.audible && since_cues_ < patience),
                             audio_block_time / fade_time);
    std::apply([&](auto&... voice) { (voice.tune(cues_), ...); }, voices_);
}

void Synthesiser::render(std::span<float> samples) noexcept {
    for (float& sample : samples) {
        if (left_in_block_ == 0) {
            begin_block();
        }
        --left_in_block_;
        const double mix =
            presence_ == 0 ? 0 : std::apply([](auto&... voice) { return (voice.next() + ...); }, voices_);
        // A crash on top of everything else is rounded off, not clipped.
        sample = static_cast<float>(volume_ * smooth_step(presence_) * mix / std::sqrt(1 + square(mix)));
    }
}

} // namespace driveloop
