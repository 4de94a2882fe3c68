#include "tools/commissioning/tones.h"

#include <algorithm>

namespace driveloop {

void ToneSeries::add(SineTone tone) {
    constexpr double least_measuring = 1.5; // s
    const double period = 2 * math::pi / tone.frequency;
    tone.begins = length();
    tone.swell = std::clamp(period, 0.5, 10.0);
    tone.measuring = period * std::ceil(least_measuring / period);
    tones_.push_back(tone);
}

std::optional<ToneSeries::Moment> ToneSeries::at(double time) const noexcept {
    const auto tone = std::ranges::upper_bound(tones_, time, {}, &SineTone::ends);
    if (tone == tones_.end()) {
        return std::nullopt;
    }
    const double since = time - tone->begins;
    const double left = tone->ends() - time;
    const double x = clamp01(std::min(since, left) / tone->swell);
    const double swell = x * x * x * (10 + x * (6 * x - 15));
    const double swelling = std::copysign(30 * square(x * (1 - x)) / tone->swell, left - since);
    const Phasor turn = std::polar(tone->amplitude, tone->frequency * since);
    return Moment{static_cast<std::size_t>(tone - tones_.begin()), swell * turn.imag(),
                  swelling * turn.imag() + swell * tone->frequency * turn.real(),
                  since >= tone->swell + tone->settling && left > tone->swell};
}

// With the means taken out of y and of z = exp(i ω t), the best y = Im(p z) has Σ y z̄ = (p A − p̄ B̄) / 2i,
// where A = Σ |z|² and B = Σ z². Solving that for p keeps the fit exact when readings are few or uneven.
void ToneSeries::take(const ExerciseSample& sample) {
    if (!sample.asked.settled || !sample.fresh) {
        return;
    }
    if (std::exchange(summed_, sample.asked.part) != sample.asked.part) {
        sums_ = {};
    }
    SineTone& tone = tones_[summed_];
    tone.limited = tone.limited || sample.limited;
    const Phasor z = std::polar(1.0, tone.frequency * (sample.time - tone.begins));
    sums_.count += 1;
    sums_.turn += z;
    sums_.double_turn += z * z;
    const double a = sums_.count - std::norm(sums_.turn) / sums_.count;
    const Phasor b = sums_.double_turn - sums_.turn * sums_.turn / sums_.count;
    for (std::size_t i = 0; i < sums_.plain.size(); ++i) {
        const double y = (i < 6 ? sample.sent : sample.actual)[i % 6];
        sums_.plain[i] += y;
        sums_.turned[i] += y * std::conj(z);
        const Phasor q =
            Phasor(0, 2) * (sums_.turned[i] - sums_.plain[i] * std::conj(sums_.turn) / sums_.count);
        (i < 6 ? tone.sent : tone.actual)[i % 6] = (a * q + std::conj(b * q)) / (a * a - std::norm(b));
    }
}

double phase_of(Phasor ratio) {
    return std::arg(ratio) / degree;
}

} // namespace driveloop
