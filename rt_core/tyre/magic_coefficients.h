#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/tyre/tread.h"

namespace driveloop {

struct ValidRange {
    double low = -unlimited;
    double high = unlimited;

    [[nodiscard]] constexpr bool holds(double value) const noexcept { return value >= low && value <= high; }
    [[nodiscard]] constexpr double nearest(double value) const noexcept {
        return std::min(std::max(value, low), high);
    }
};

enum class MagicVersion : std::uint8_t {
    mf_5_0, ///< also 5.1
    mf_5_2, ///< also PAC2002
    mf_6_1, ///< also 6.2, whose steady-state forces are the same
};

/// The coefficients of a Magic Formula tyre in SI, under their names in a property file and at their
/// defaults.
struct MagicCoefficients {
    /// A numbered family: pdx[2] is PDX2, and element 0 is unused.
    template <std::size_t Last>
    using Family = std::array<double, Last + 1>;

    MagicVersion version = MagicVersion::mf_6_1;
    bool friction_ellipse = false;  ///< combines slips in place of the R… coefficients
    bool measured_on_right = false; ///< the side of a vehicle that the coefficients describe
    double radius = 0;              ///< m, UNLOADED_RADIUS
    double nominal_load = 0;        ///< N, FNOMIN
    double nominal_speed = 16.7;    ///< m/s, LONGVL
    double low_speed = 1;           ///< m/s, VXLOW
    double nominal_pressure = 0;    ///< Pa, NOMPRES; 0 if pressure has no effect
    double pressure = 0;            ///< Pa, INFLPRES
    std::array<ValidRange, tyre_input_count> ranges{}; ///< by TyreInput

    double lfzo = 1, lcx = 1, lmux = 1, lex = 1, lkx = 1, lhx = 1, lvx = 1, lgax = 1;
    double lcy = 1, lmuy = 1, ley = 1, lky = 1, lhy = 1, lvy = 1, lgay = 1, lkyc = 1;
    double ltr = 1, lres = 1, lgaz = 1, lkzc = 1, lxal = 1, lyka = 1, lvyka = 1, ls = 1;
    double lmx = 1, lvmx = 1, lmy = 1, lmuv = 0;

    Family<1> pcx{}, pcy{}, rcx{0, 1}, rcy{0, 1}, rhx{}, qcz{}, ppmx{};
    Family<2> phx{}, pvx{}, rex{}, rey{}, rhy{}, ppz{};
    Family<3> pdx{}, pkx{}, rbx{}, pdy{}, phy{};
    Family<4> pex{}, ppx{}, pvy{}, rby{}, qhz{}, ssz{};
    Family<5> pey{}, ppy{}, qez{};
    Family<6> rvy{};
    Family<7> pky{0, 0, 0, 0, 2};
    Family<8> qsy{};
    Family<10> qbz{};
    Family<11> qdz{};
    Family<14> qsx{};

    [[nodiscard]] const ValidRange& range(TyreInput input) const noexcept {
        return ranges[static_cast<std::size_t>(input)];
    }
    /// N: the nominal load as the formulas use it.
    [[nodiscard]] double scaled_load() const noexcept { return lfzo * nominal_load; }
    /// The relative excess of a pressure, in Pa, over the nominal one.
    [[nodiscard]] double overpressure(double inflation) const noexcept {
        return nominal_pressure > 0 ? range(TyreInput::pressure).nearest(inflation) / nominal_pressure - 1
                                    : 0;
    }
};

} // namespace driveloop
