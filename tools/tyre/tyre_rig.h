#pragma once

#include "config/reader/vehicle/tyre_reader.h"

namespace driveloop {

/// One tyre on a test rig, which holds it at any steady state.
class TyreRig {
public:
    /// On ground of the given friction.
    TyreRig(std::string name, const TyreSettings& settings, double friction);
    /// On the surface that the file was measured on, unless a friction is given.
    TyreRig(std::string name, const TirFile& tir, std::optional<double> friction = std::nullopt);

    [[nodiscard]] TyreForces at(const TyrePoint& point) const { return tyre_.steady_state(point, friction_); }
    /// Rolling freely and upright, at the nominal speed and a load in N.
    [[nodiscard]] TyrePoint rolling(double load) const;
    /// N: from a light load to a heavy one, within the valid range.
    [[nodiscard]] std::vector<double> typical_loads() const;
    [[nodiscard]] ValidRange range(TyreInput input) const;
    [[nodiscard]] bool depends_on_pressure() const;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Tyre& tyre() const { return tyre_; }
    /// A few lines on the model, its sizes, its valid ranges and its forces.
    [[nodiscard]] std::string summary() const;

private:
    [[nodiscard]] const MagicCoefficients* coefficients() const;
    [[nodiscard]] std::string model() const;
    [[nodiscard]] std::string force_table() const;

    std::string name_;
    Tyre tyre_;
    double friction_;
    std::optional<TirFile> tir_;
};

/// Such as "slip angle -0.2 to 0.2 rad".
std::string describe_range(TyreInput input, const ValidRange& range);

} // namespace driveloop
