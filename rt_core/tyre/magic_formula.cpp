#include "rt_core/tyre/magic_formula.h"

// Symbols and equation numbers are those of Pacejka, Tire and Vehicle Dynamics, 3rd edition, as the MFeval
// toolbox cites them. Where MFeval departs from the book in order to match TNO's solver, so does this.
namespace driveloop {
namespace {

constexpr double epsilon = 1e-6;

double sign(double x) noexcept {
    return x < 0 ? -1 : 1;
}
double off_zero(double x) noexcept {
    return x + epsilon * sign(x);
}
double sine(double angle) noexcept {
    return math::sin_cos(angle).sin;
}
double cosine(double angle) noexcept {
    return math::sin_cos(angle).cos;
}
double cos_atan(double x) noexcept {
    return 1 / std::sqrt(1 + x * x);
}

/// The angle whose sine is a force curve and whose cosine is a weighting.
double magic_angle(double b, double c, double e, double slip) noexcept {
    const double x = b * slip;
    return c * math::atan(x - std::min(e, 1.0) * (x - math::atan(x)));
}

/// 1 at no slip in the other direction, and less with more (4.E51, 4.E59).
double weighting(double b, double c, double e, double slip, double shift) noexcept {
    return cosine(magic_angle(b, c, e, slip + shift)) / cosine(magic_angle(b, c, e, shift));
}

/// One direction's force with no slip in the other.
struct PureSlip {
    double peak = 0;      ///< D
    double stiffness = 0; ///< K
    double shift = 0;     ///< SH
    double lift = 0;      ///< SV
    double force = 0;
    double secant = 0;

    void evaluate(double shape, double curvature, double shifted_slip) noexcept {
        const double curve =
            peak * sine(magic_angle(stiffness / off_zero(shape * peak), shape, curvature, shifted_slip));
        force = curve + lift;
        secant = std::abs(shifted_slip) > 1e-12 ? curve / shifted_slip : stiffness;
    }
};

/// The formulas at one operating point.
class Formulas {
public:
    Formulas(const MagicCoefficients& c, const MagicInput& input) noexcept
        : c_(c), load_(std::max(input.point.load, 0.0)), fz_(std::min(load_, c.range(TyreInput::load).high)),
          dfz_(fz_ / c.scaled_load() - 1), dpi_(c.overpressure(input.point.pressure)),
          kappa_(input.point.kappa), alpha_(input.point.alpha),
          gamma_(c.range(TyreInput::camber).nearest(input.point.camber)), speed_(input.point.speed),
          fade_(input.fade), friction_(input.friction_scale) {
        if (c.lmuv != 0) { // 4.E7
            const double sliding = std::abs(speed_) * std::sqrt(square(kappa_) + square(tangent(alpha_)));
            friction_ /= 1 + c.lmuv * sliding / c.nominal_speed;
        }
    }

    [[nodiscard]] double peak_x(double gamma) const noexcept { // 4.E12
        return fz_ * (c_.pdx[1] + c_.pdx[2] * dfz_) * (1 + dpi_ * (c_.ppx[3] + c_.ppx[4] * dpi_)) *
               (1 - c_.pdx[3] * square(gamma)) * c_.lmux * friction_;
    }
    [[nodiscard]] double peak_y(double gamma) const noexcept { // 4.E22
        return fz_ * (c_.pdy[1] + c_.pdy[2] * dfz_) * (1 + dpi_ * (c_.ppy[3] + c_.ppy[4] * dpi_)) *
               (1 - c_.pdy[3] * square(gamma)) * c_.lmuy * friction_;
    }
    [[nodiscard]] double stiffness_x() const noexcept { // 4.E15
        return fz_ * (c_.pkx[1] + c_.pkx[2] * dfz_) * math::exp(c_.pkx[3] * dfz_) *
               (1 + dpi_ * (c_.ppx[1] + c_.ppx[2] * dpi_)) * c_.lkx;
    }
    [[nodiscard]] double stiffness_y(double gamma) const noexcept { // 4.E25
        const double x = (dfz_ + 1) / ((c_.pky[2] + c_.pky[5] * square(gamma)) * (1 + c_.ppy[2] * dpi_));
        const double rise = c_.pky[4] == 2 ? 2 * x / (1 + x * x) : sine(c_.pky[4] * math::atan(x));
        return c_.pky[1] * c_.scaled_load() * (1 + c_.ppy[1] * dpi_) * (1 - c_.pky[3] * std::abs(gamma)) *
               rise * c_.lky;
    }

    [[nodiscard]] MagicOutput output() const noexcept {
        const PureSlip x = longitudinal();
        const PureSlip y = lateral(gamma_ * c_.lgay);
        // On the ellipse each force gives way as the slip turns from it, so that a sliding tyre's force
        // opposes its sliding.
        const double weight_x =
            c_.friction_ellipse ? cos_atan(x.secant * sine(alpha_) / off_zero(y.peak)) : cosine_weight_x();
        const double weight_y =
            c_.friction_ellipse ? cos_atan(y.secant * kappa_ / off_zero(x.peak)) : cosine_weight_y();
        const double fx = weight_x * x.force * sign(speed_);
        const double fy = weight_y * y.force + induced_side_force(y);
        // The trail is the arm of the side force that slip makes: from 6.1 on, that leaves out camber's.
        const double trailing = weight_y * (c_.version == MagicVersion::mf_6_1 ? lateral(0) : y).force;
        const double arm = c_.radius * c_.ls *
                           (c_.ssz[1] + c_.ssz[2] * fy / c_.nominal_load +
                            (c_.ssz[3] + c_.ssz[4] * dfz_) * gamma_ * c_.lgaz);
        return {{fx, fy, overturning(fy), rolling(x, fx), fade_ * aligning(x, y, trailing) + arm * fx},
                weight_x * x.secant,
                weight_y * y.secant};
    }

private:
    static double tangent(double angle) noexcept {
        const auto [sin, cos] = math::sin_cos(angle);
        return sin / cos;
    }

    [[nodiscard]] PureSlip longitudinal() const noexcept { // 4.E9 to 4.E18
        PureSlip x{peak_x(gamma_ * c_.lgax), stiffness_x(), fade_ * (c_.phx[1] + c_.phx[2] * dfz_) * c_.lhx,
                   fade_ * fz_ * (c_.pvx[1] + c_.pvx[2] * dfz_) * c_.lvx * c_.lmux * friction_};
        const double slip = kappa_ + x.shift;
        x.evaluate(c_.pcx[1] * c_.lcx,
                   (c_.pex[1] + dfz_ * (c_.pex[2] + c_.pex[3] * dfz_)) * (1 - c_.pex[4] * sign(slip)) *
                       c_.lex,
                   slip);
        return x;
    }

    [[nodiscard]] PureSlip lateral(double gamma) const noexcept { // 4.E19 to 4.E30
        PureSlip y{peak_y(gamma), stiffness_y(gamma)};
        const double lift_scale = fz_ * c_.lmuy * friction_;
        const double camber_lift = lift_scale * (c_.pvy[3] + c_.pvy[4] * dfz_) * gamma * c_.lkyc;
        const double camber_stiffness =
            fz_ * (c_.pky[6] + c_.pky[7] * dfz_) * (1 + c_.ppy[5] * dpi_) * c_.lkyc;
        const double camber_shift = c_.version == MagicVersion::mf_6_1
                                        ? (camber_stiffness * gamma - camber_lift) / off_zero(y.stiffness)
                                        : c_.phy[3] * gamma * c_.lkyc;
        y.shift = fade_ * ((c_.phy[1] + c_.phy[2] * dfz_) * c_.lhy + camber_shift);
        y.lift = fade_ * (lift_scale * (c_.pvy[1] + c_.pvy[2] * dfz_) * c_.lvy + camber_lift);
        const double slip = alpha_ + y.shift;
        y.evaluate(c_.pcy[1] * c_.lcy,
                   (c_.pey[1] + c_.pey[2] * dfz_) * c_.ley *
                       (1 + c_.pey[5] * square(gamma) - (c_.pey[3] + c_.pey[4] * gamma) * sign(slip)),
                   slip);
        return y;
    }

    [[nodiscard]] double cosine_weight_x() const noexcept { // 4.E51 to 4.E57
        const double b = (c_.rbx[1] + c_.rbx[3] * square(gamma_)) * cos_atan(c_.rbx[2] * kappa_) * c_.lxal;
        return weighting(b, c_.rcx[1], c_.rex[1] + c_.rex[2] * dfz_, alpha_, c_.rhx[1]);
    }

    [[nodiscard]] double cosine_weight_y() const noexcept { // 4.E59 to 4.E65
        const double b =
            (c_.rby[1] + c_.rby[4] * square(gamma_)) * cos_atan(c_.rby[2] * (alpha_ - c_.rby[3])) * c_.lyka;
        return weighting(b, c_.rcy[1], c_.rey[1] + c_.rey[2] * dfz_, kappa_, c_.rhy[1] + c_.rhy[2] * dfz_);
    }

    [[nodiscard]] double induced_side_force(const PureSlip& y) const noexcept { // 4.E66
        if (c_.friction_ellipse) {
            return 0;
        }
        return fade_ * y.peak * (c_.rvy[1] + c_.rvy[2] * dfz_ + c_.rvy[3] * gamma_) *
               cos_atan(c_.rvy[4] * alpha_) * sine(c_.rvy[5] * math::atan(c_.rvy[6] * kappa_)) * c_.lvyka;
    }

    /// The trail's and the residual torque (4.E31 to 4.E47, 4.E71 to 4.E78).
    [[nodiscard]] double aligning(const PureSlip& x, const PureSlip& y, double side_force) const noexcept {
        const double gamma = gamma_ * c_.lgaz;
        const double fz = fz_ > 0 ? std::max(fz_, c_.range(TyreInput::load).low) : 0;
        const double stiffness = off_zero(y.stiffness);
        const double kappa_as_angle2 = square(x.stiffness / stiffness * kappa_);
        const auto equivalent = [&](double angle) {
            return math::atan(std::sqrt(square(tangent(angle)) + kappa_as_angle2)) * sign(angle);
        };
        const double grip = c_.lmuy * friction_;

        const double alpha_t = alpha_ + c_.qhz[1] + c_.qhz[2] * dfz_ + (c_.qhz[3] + c_.qhz[4] * dfz_) * gamma;
        const double bt = (c_.qbz[1] + dfz_ * (c_.qbz[2] + c_.qbz[3] * dfz_)) *
                          (1 + c_.qbz[4] * gamma + c_.qbz[5] * std::abs(gamma)) * c_.lky / grip;
        const double dt = (c_.qdz[1] + c_.qdz[2] * dfz_) * (1 - c_.ppz[1] * dpi_) *
                          (1 + gamma * (c_.qdz[3] + c_.qdz[4] * gamma)) * fz / c_.nominal_load * c_.ltr;
        const double et =
            (c_.qez[1] + dfz_ * (c_.qez[2] + c_.qez[3] * dfz_)) *
            (1 + (c_.qez[4] + c_.qez[5] * gamma) * (2 / math::pi) * math::atan(bt * c_.qcz[1] * alpha_t));
        const double trail = dt * cosine(magic_angle(bt, c_.qcz[1], et, equivalent(alpha_t)));

        const double by_camber = (c_.qdz[8] + c_.qdz[9] * dfz_) * (1 + c_.ppz[2] * dpi_) +
                                 (c_.qdz[10] + c_.qdz[11] * dfz_) * std::abs(gamma);
        const double dr =
            fz * grip * ((c_.qdz[6] + c_.qdz[7] * dfz_) * c_.lres + by_camber * gamma * c_.lkzc);
        const double br = c_.qbz[9] * c_.lky / grip + c_.qbz[10] * y.stiffness / off_zero(y.peak);
        const double residual = dr * cos_atan(br * equivalent(alpha_ + y.shift + y.lift / stiffness));
        return c_.radius * (residual - trail * side_force) * cosine(alpha_) * sign(speed_);
    }

    /// 1 within the range of loads, and falling to 0 with the load below it.
    [[nodiscard]] double light_load() const noexcept {
        const double least = c_.range(TyreInput::load).low;
        return load_ < least ? load_ / least : 1;
    }

    [[nodiscard]] double overturning(double fy) const noexcept { // 4.E69
        const auto& q = c_.qsx;
        const double fz = fz_ * square(light_load());
        const double load = fz / c_.nominal_load;
        const double side = fy / c_.nominal_load;
        double arm = q[1] * c_.lvmx - q[2] * gamma_ * (1 + c_.ppmx[1] * dpi_) + q[3] * side -
                     q[12] * gamma_ * std::abs(gamma_);
        if (q[4] != 0 || q[10] != 0) {
            arm += q[4] * cosine(q[5] * math::atan(square(q[6] * load))) *
                       sine(q[7] * gamma_ + q[8] * math::atan(q[9] * side)) +
                   q[10] * math::atan(q[11] * load) * gamma_;
        }
        return c_.radius * c_.lmx * (fz * arm + fy * (q[13] + q[14] * std::abs(gamma_)));
    }

    [[nodiscard]] double rolling(const PureSlip& x, double fx) const noexcept { // 4.E70
        const auto& q = c_.qsy;
        if (c_.version == MagicVersion::mf_5_0 && q[1] == 0 && q[2] == 0) {
            // These files hold their rolling resistance as the force at zero slip.
            return c_.radius * std::min(x.lift + x.stiffness * x.shift, 0.0);
        }
        const double load = load_ * light_load() / c_.nominal_load;
        const double speed = std::abs(speed_) / c_.nominal_speed;
        const double coefficient = q[1] + q[2] * fx / c_.nominal_load + q[3] * speed +
                                   q[4] * square(square(speed)) + (q[5] + q[6] * load) * square(gamma_);
        const double by_load = q[7] == 0 ? 1 : math::pow(load, q[7]);
        const double by_pressure = dpi_ == 0 ? 1 : math::pow(1 + dpi_, q[8]);
        return -c_.radius * c_.nominal_load * c_.lmy * coefficient * by_load * by_pressure *
               (c_.version == MagicVersion::mf_6_1 ? 1 : load);
    }

    const MagicCoefficients& c_; // NOLINT(*-avoid-const-or-ref-data-members): it lasts for one call
    double load_;                ///< N, as given
    double fz_;                  ///< N, at most the greatest valid load
    double dfz_;
    double dpi_;
    double kappa_;
    double alpha_;
    double gamma_;
    double speed_;
    double fade_;
    double friction_;
};

Formulas upright(const MagicCoefficients& c, double load) noexcept {
    return {c, {{.load = load, .pressure = c.pressure}}};
}

std::array<bool, tyre_input_count> outside_ranges(const MagicCoefficients& c,
                                                  const TyrePoint& point) noexcept {
    const std::array values{point.load, point.kappa, point.alpha, point.camber, point.pressure};
    std::array<bool, tyre_input_count> outside{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        outside[i] = !c.ranges[i].holds(values[i]);
    }
    return outside;
}

/// The share of the rolling resistance that acts: it passes through zero with the wheel's spin.
double rolling_share(const MagicCoefficients& c, double speed, double kappa) noexcept {
    const double rolling_speed = std::abs(speed) * (1 + kappa);
    return sign(speed) * sine(math::pi / 2 * limited(rolling_speed / (c.low_speed + 1e-300), 1));
}

} // namespace

MagicOutput magic_formula(const MagicCoefficients& c, const MagicInput& input) noexcept {
    MagicOutput output = input.point.load > 0 ? Formulas(c, input).output() : MagicOutput{};
    output.forces.out_of_range = outside_ranges(c, input.point);
    return output;
}

TyreForces magic_steady_state(const MagicCoefficients& c, TyrePoint point, double friction_scale) noexcept {
    point.pressure = point.pressure == 0 ? c.pressure : point.pressure;
    MagicInput input{point, friction_scale};
    TyrePoint& used = input.point;
    if (const double speed = std::abs(point.speed); speed < c.low_speed) {
        const double share = speed / c.low_speed;
        const auto [sin, cos] = math::sin_cos(point.alpha);
        input.fade = (1 - cosine(math::pi * share)) / 2;
        used.kappa *= share;
        used.alpha *= std::min(share * (1 + std::abs(sin / cos)), 1.0);
    }
    const auto outside = outside_ranges(c, used);
    used.kappa = c.range(TyreInput::kappa).nearest(used.kappa);
    used.alpha = c.range(TyreInput::alpha).nearest(used.alpha);
    TyreForces forces = magic_formula(c, input).forces;
    forces.my *= rolling_share(c, point.speed, point.kappa);
    forces.out_of_range = outside;
    return forces;
}

PeakForces magic_peak(const MagicCoefficients& c, double load) noexcept {
    const Formulas formulas = upright(c, load);
    return {std::abs(formulas.peak_x(0)), std::abs(formulas.peak_y(0))};
}

double magic_slip_stiffness(const MagicCoefficients& c, double load) noexcept {
    return upright(c, load).stiffness_x();
}

double magic_cornering_stiffness(const MagicCoefficients& c, double load) noexcept {
    return upright(c, load).stiffness_y(0);
}

double magic_rolling_arm(const MagicCoefficients& c) noexcept {
    const TyrePoint rolling{.load = c.scaled_load(), .speed = c.nominal_speed, .pressure = c.pressure};
    return std::abs(magic_formula(c, {rolling}).forces.my) / rolling.load;
}

} // namespace driveloop
