#include "rt_core/scenario/dwell_analysis.h"

#include "rt_core/math/scalar.h"
#include "rt_core/scenario/expression.h"

#include <numeric>

namespace driveloop {
namespace {

constexpr double steering_cutoff = 10;         // Hz
constexpr double motion_cutoff = 6;            // Hz
constexpr double smoothing_time = 0.1;         // s, of the steering rate
constexpr double trigger_rate = 75 * degree;   // rad/s
constexpr double trigger_time = 0.2;           // s
constexpr double zeroing_time = 1;             // s
constexpr double beginning_angle = 5 * degree; // rad
constexpr double early_time = 1;               // s
constexpr double late_time = 1.75;             // s
constexpr double displacement_time = 1.07;     // s

using Channel = std::vector<double>;

/// One second-order section by the bilinear transform, starting as if the first value had always been held.
void filter_section(Channel& values, double warped, double damping) {
    const double scale = 1 / (1 + 2 * damping * warped + square(warped));
    const double b = square(warped) * scale;
    const double a1 = 2 * (square(warped) - 1) * scale;
    const double a2 = (1 - 2 * damping * warped + square(warped)) * scale;
    const double offset = values.front();
    double first = 0;
    double second = 0;
    for (double& value : values) {
        const double in = value - offset;
        const double out = b * in + first;
        first = 2 * b * in - a1 * out + second;
        second = b * in - a2 * out;
        value = out + offset;
    }
}

/// Places are counted in samples, and may lie between them.
double value_at(const Channel& values, double place) {
    if (std::isnan(place) || place < 0 || place >= static_cast<double>(values.size()) - 1) {
        return not_known;
    }
    const auto i = static_cast<std::size_t>(place);
    return blend(values[i], values[i + 1], place - static_cast<double>(i));
}

/// The first place after `from` where the values, times `sign`, rise through `level`.
double crossing(const Channel& values, double from, double sign, double level) {
    for (std::size_t i = from >= 0 ? static_cast<std::size_t>(from) : values.size(); i + 1 < values.size();
         ++i) {
        if (sign * values[i] < level && sign * values[i + 1] >= level) {
            return static_cast<double>(i) + (sign * level - values[i]) / (values[i + 1] - values[i]);
        }
    }
    return not_known;
}

/// Where the smoothed steering rate first stays above the trigger. A steer too gentle for that, as the first
/// runs of a vehicle with quick steering are, is taken from where its rate reaches half of its first peak's.
std::size_t end_of_zeroing(const Channel& steering, double interval) {
    const double half = smoothing_time / 2 / interval;
    const auto first_peak = std::ranges::max_element(steering) - steering.begin();
    Channel rates(static_cast<std::size_t>(first_peak) + 1);
    for (std::size_t i = 0; i < rates.size(); ++i) {
        const auto place = static_cast<double>(i);
        const double rise = value_at(steering, place + half) - value_at(steering, place - half);
        rates[i] = std::isnan(rise) ? 0 : rise / smoothing_time;
    }
    auto found =
        std::ranges::search_n(rates, std::lround(trigger_time / interval), trigger_rate, std::greater())
            .begin();
    if (found == rates.end()) {
        found = std::ranges::find_if(rates,
                                     [level = std::ranges::max(rates) / 2](double r) { return r >= level; });
    }
    return static_cast<std::size_t>(found - rates.begin());
}

void zero(Channel& values, std::size_t end, double interval) {
    const std::size_t count = std::min(end, static_cast<std::size_t>(std::lround(zeroing_time / interval)));
    const auto range = std::span(values).subspan(end - count, count);
    const double mean =
        std::accumulate(range.begin(), range.end(), 0.0) / std::max(static_cast<double>(count), 1.0);
    std::ranges::for_each(values, [mean](double& value) { value -= mean; });
}

/// A yaw rate that is still growing when the log ends, as in a spin, has its last value for a peak.
double first_peak_after(const Channel& yaw_rate, double reversal) {
    if (std::isnan(reversal)) {
        return not_known;
    }
    for (auto i = static_cast<std::size_t>(reversal) + 1; i + 1 < yaw_rate.size(); ++i) {
        if (yaw_rate[i] < 0 && yaw_rate[i] <= yaw_rate[i - 1] && yaw_rate[i] < yaw_rate[i + 1]) {
            return yaw_rate[i];
        }
    }
    return yaw_rate.back() < 0 ? yaw_rate.back() : not_known;
}

/// The double integral from rest at `beginning`, as ∫ (T − t) a dt by the midpoint rule.
double displacement_from(const Channel& acceleration, double beginning, double interval) {
    constexpr int slices = 1070;
    constexpr double width = displacement_time / slices;
    double sum = 0;
    for (int slice = 0; slice < slices; ++slice) {
        const double time = (slice + 0.5) * width;
        sum += (displacement_time - time) * value_at(acceleration, beginning + time / interval) * width;
    }
    return sum;
}

} // namespace

std::vector<double> phaseless_butterworth(std::vector<double> values, double cutoff, double interval) {
    const auto [sin, cos] = math::sin_cos(math::pi * cutoff * interval);
    for (int pass = 0; pass < 2 && !values.empty(); ++pass) {
        for (const double pole_angle : {15, 45, 75}) {
            filter_section(values, sin / cos, math::sin_cos(pole_angle * degree).cos);
        }
        std::ranges::reverse(values);
    }
    return values;
}

DwellMetrics analyse_dwell(std::span<const DwellSample> samples, double interval, double direction) {
    // Mirrored, so that the first steer is always positive.
    const auto channel = [&](double DwellSample::* member, double cutoff) {
        Channel values(samples.size());
        std::ranges::transform(samples, values.begin(), [&](const auto& s) { return direction * s.*member; });
        return phaseless_butterworth(std::move(values), cutoff, interval);
    };
    Channel steering = channel(&DwellSample::steering, steering_cutoff);
    Channel yaw_rate = channel(&DwellSample::yaw_rate, motion_cutoff);
    Channel acceleration = channel(&DwellSample::lateral_acceleration, motion_cutoff);
    const std::size_t zeroed = end_of_zeroing(steering, interval);
    for (Channel* values : {&steering, &yaw_rate, &acceleration}) {
        zero(*values, zeroed, interval);
    }

    const double beginning = crossing(steering, 0, 1, beginning_angle);
    const double reversal = crossing(steering, beginning, -1, 0);
    const double completion = crossing(steering, reversal, 1, 0);
    const double peak = first_peak_after(yaw_rate, reversal);
    return {.beginning = beginning * interval,
            .completion = completion * interval,
            .peak_yaw_rate = direction * peak,
            .early_ratio = value_at(yaw_rate, completion + early_time / interval) / peak,
            .late_ratio = value_at(yaw_rate, completion + late_time / interval) / peak,
            .displacement = displacement_from(acceleration, beginning, interval)};
}

} // namespace driveloop
