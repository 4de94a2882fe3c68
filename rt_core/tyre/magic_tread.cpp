#include "rt_core/tyre/magic_tread.h"

namespace driveloop {
namespace {

/// The slip, up to a half, at which a force without its shifts is greatest.
double find_peak_slip(const MagicCoefficients& c, double TyrePoint::* slip, double TyreForces::* force,
                      const ValidRange& range) {
    constexpr double spacing = 0.005;
    MagicInput input{.point = {.load = c.scaled_load(), .speed = c.nominal_speed, .pressure = c.pressure},
                     .fade = 0};
    double best = spacing;
    double greatest = 0;
    for (int i = 1; i <= 100 && range.holds(-spacing * i) && range.holds(spacing * i); ++i) {
        input.point.*slip = -spacing * i;
        if (const double size = std::abs(magic_formula(c, input).forces.*force); size > greatest) {
            greatest = size;
            best = spacing * i;
        }
    }
    return best;
}

double tangent_of_limit(double angle) {
    if (std::abs(angle) >= math::pi / 2) {
        return std::copysign(unlimited, angle);
    }
    const auto [sin, cos] = math::sin_cos(angle);
    return sin / cos;
}

/// The least speed against which a slip speed is within the range.
double speed_within(const ValidRange& range, double slip) noexcept {
    constexpr double clear_of_rounding = 1 + 1e-12;
    return clear_of_rounding * slip / (slip < 0 ? range.low : range.high);
}

} // namespace

MagicTread::MagicTread(const MagicTreadSettings& settings)
    : c_(settings.coefficients), count_(settings.nominal_load / c_.scaled_load()),
      test_friction_(settings.test_friction),
      alpha_sign_(magic_cornering_stiffness(c_, c_.scaled_load()) > 0 ? -1 : 1),
      rolling_arm_(magic_rolling_arm(c_)),
      peak_slip_{find_peak_slip(c_, &TyrePoint::kappa, &TyreForces::fx, c_.range(TyreInput::kappa)),
                 find_peak_slip(c_, &TyrePoint::alpha, &TyreForces::fy, c_.range(TyreInput::alpha))},
      tangent_range_{tangent_of_limit(c_.range(TyreInput::alpha).low),
                     tangent_of_limit(c_.range(TyreInput::alpha).high)} {}

PeakForces MagicTread::peak(double load, double friction) const noexcept {
    const PeakForces one = magic_peak(c_, load / count_);
    const double scale = count_ * friction / test_friction_;
    return {scale * one.x, scale * one.y};
}

double MagicTread::cornering_stiffness(double load) const noexcept {
    return count_ * std::abs(magic_cornering_stiffness(c_, load / count_));
}

TyreForces MagicTread::steady_state(TyrePoint point, double friction) const noexcept {
    point.load /= count_;
    TyreForces forces = magic_steady_state(c_, point, friction / test_friction_);
    for (double* each : {&forces.fx, &forces.fy, &forces.mx, &forces.my, &forces.mz}) {
        *each *= count_;
    }
    return forces;
}

double MagicTread::fade(double speed) const noexcept {
    return smooth_step(std::abs(speed) / std::max(c_.low_speed, 0.5));
}

/// What slip speeds are divided by. It is the forward speed, but at a crawl it rises so that the tyre stays
/// at its peak until it slides as fast as it would in a skid.
double MagicTread::reference_speed(double speed, double slip_x, double slip_y,
                                   double friction_scale) const noexcept {
    const double at_peak =
        std::sqrt(square(slip_x / peak_slip_[0]) + square(slip_y / peak_slip_[1])) / friction_scale;
    return std::max(std::abs(speed) + least_rolling_speed, std::min(at_peak, skid_speed));
}

// Rolling backwards mirrors the tyre front to back, and the other side of the vehicle mirrors it left to
// right. Slips past the file's ranges shrink together, so that the force still opposes the sliding.
TreadGrip MagicTread::grip(const TreadMotion& motion) const noexcept {
    const double speed = motion.rolling_speed - motion.slip_x;
    const double ahead = speed < 0 ? -1 : 1;
    const double side = motion.on_right == c_.measured_on_right ? 1 : -1;
    const double slip_x = ahead * motion.slip_x;
    const double slip_y = -alpha_sign_ * side * motion.slip_y;
    const double friction_scale = motion.friction / test_friction_;
    const double reference = reference_speed(speed, slip_x, slip_y, friction_scale);
    const double in_range =
        std::max(speed_within(c_.range(TyreInput::kappa), slip_x), speed_within(tangent_range_, slip_y));
    const double per_speed = 1 / std::max(reference, in_range);
    const double tangent = slip_y * per_speed;
    const double alpha = math::atan(tangent);
    const double share = fade(speed);

    const auto [forces, secant_x, secant_y] =
        magic_formula(c_, {{motion.load / count_, slip_x * per_speed, alpha, side * motion.camber,
                            std::abs(speed), c_.pressure},
                           friction_scale,
                           share});
    const double angle_per_tangent = std::abs(tangent) > 1e-9 ? alpha / tangent : 1;
    // Far into combined slip a fitted weighting can turn negative. The tread must still stick at rest.
    const double rate_x = count_ * per_speed * std::abs(secant_x);
    const double rate_y = count_ * per_speed * std::abs(secant_y) * angle_per_tangent;
    const double moment_scale = count_ * side * share;
    return {
        {rate_x, rate_y},
        {share * (count_ * ahead * forces.fx - rate_x * motion.slip_x),
         share * (count_ * side * forces.fy - rate_y * motion.slip_y)},
        {.aligning = moment_scale * ahead * forces.mz,
         .overturning = moment_scale * forces.mx,
         .rolling_factor = rolling_arm_ > 0 ? count_ * std::abs(forces.my) / (rolling_arm_ * motion.load) : 1,
         .out_of_range = in_range > reference || std::ranges::count(forces.out_of_range, true) > 0}};
}

} // namespace driveloop
