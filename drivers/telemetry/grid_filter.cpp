#include "drivers/telemetry/grid_filter.h"

#include "rt_core/math/scalar.h"

#include <bit>

namespace driveloop {
namespace {

/// Of a sample that is `age` periods older than the output.
double spline_weight(double age) noexcept {
    const double off_centre = std::abs(age - 1.5);
    return off_centre < 0.5 ? 0.75 - square(off_centre) : square(std::max(1.5 - off_centre, 0.0)) / 2;
}

/// A mean of rotations is not quite one. The mean of opposite ones, across a jump, is nothing like one.
Mat3 squared_up(const Mat3& mean, const Mat3& newest) noexcept {
    const Vec3 left = cross(mean.z, mean.x);
    if (norm(left) < 0.01) {
        return newest;
    }
    const Vec3 up = normalised(mean.z);
    return {cross(normalised(left), up), normalised(left), up};
}

} // namespace

std::optional<VehicleSample> GridFilter::feed(const VehicleSample& sample) noexcept {
    const double now = sample.time * rate_; // in periods
    std::optional<VehicleSample> output;
    if (now + 1e-6 >= static_cast<double>(next_)) {
        output = VehicleSample{static_cast<double>(next_) / rate_, sample.motion, sample.status};
        Sum& sum = sums_[next_++ % sums_.size()];
        if (sum.weight > 0) {
            for (double& number : sum.numbers) {
                number /= sum.weight;
            }
            output->motion = std::bit_cast<MotionSample>(sum.numbers);
            output->motion.attitude = squared_up(output->motion.attitude, sample.motion.attitude);
        }
        sum = {};
    }
    const auto numbers = std::bit_cast<Numbers>(sample.motion);
    for (std::uint64_t later = next_; smooth_ && later < next_ + sums_.size(); ++later) {
        Sum& sum = sums_[later % sums_.size()];
        const double weight = spline_weight(static_cast<double>(later) - now);
        sum.weight += weight;
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            sum.numbers[index] += weight * numbers[index];
        }
    }
    return output;
}

} // namespace driveloop
