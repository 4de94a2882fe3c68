#pragma once

#include "rt_core/terrain/soil/octave_table.h"
#include "rt_core/terrain/soil/soil_cell.h"
#include "rt_core/terrain/soil/soil_settings.h"

namespace driveloop {

/// Each layer's stress over the surface's.
using StressShares = std::array<double, soil_layers>;

/// Boussinesq's stress at the middle of each layer, under the centre of a disc of this area in m².
StressShares stress_shares(double area) noexcept;

/// The laws of one soil, applied to one column at a time. Amounts are for each m² of ground.
class SoilMaterial {
public:
    struct Bearing {
        double pressure = 0; ///< Pa
        double slope = 0;    ///< Pa/m
    };

    SoilMaterial(const SoilSettings& settings, double step);

    [[nodiscard]] SoilCell untouched(std::uint8_t region) const noexcept;
    /// Fixes the hardening and the friction angle for a contact that begins.
    void begin_contact(SoilCell& cell) const noexcept;

    /// Bekker's curve, for a `stiffness` in N/m^(n+2) and a sinkage in m.
    [[nodiscard]] Bearing bearing(double stiffness, double sinkage) const noexcept {
        // For n < 1 the curve starts infinitely steep. This is 100 kPa at a tenth of a millimetre.
        constexpr double steepest = 1e9;
        const OctaveTable::Piece& piece = power_.piece(sinkage);
        const double pressure = stiffness * piece.at(sinkage);
        return pressure < steepest * sinkage ? Bearing{pressure, stiffness * piece.slope}
                                             : Bearing{steepest * sinkage, steepest};
    }
    /// The share of the deepest sinkage that springs back.
    [[nodiscard]] double elastic_share() const noexcept { return elastic_share_; }

    /// Packs the column for one step, from the top down, for as long as the rut has volume to give.
    void compact(SoilCell& cell, double pressure, const StressShares& shares) const noexcept;
    /// Takes soil that fills `volume` out of the column, its cover first, and gives its mass in kg.
    /// The level is the caller's to change.
    double take(SoilCell& cell, double volume) const noexcept;
    /// Lays `mass` kg on top, loosened.
    void heap(SoilCell& cell, double mass) const noexcept;
    /// kg more than the undisturbed column holds.
    [[nodiscard]] double gained_mass(const SoilCell& cell) const noexcept;
    /// Of the cover and the top two layers, by mass.
    [[nodiscard]] static double top_compaction(const SoilCell& cell) noexcept;
    /// The tangent of the friction angle as given.
    [[nodiscard]] double bank_friction() const noexcept { return loose_repose_; }
    /// The tangent of the cover's angle of repose.
    [[nodiscard]] double repose(const SoilCell& cell) const noexcept;
    /// N/m that a wall of soil `height` m high bears before it gives way, by Rankine's passive pressure.
    [[nodiscard]] double passive_force(double height) const noexcept {
        return height * (passive_weight_ * height + passive_cohesion_);
    }

    [[nodiscard]] const SoilSettings& settings() const noexcept { return settings_; }

private:
    [[nodiscard]] double hardening(double compaction) const noexcept;
    [[nodiscard]] double tan_friction(double compaction) const noexcept;

    SoilSettings settings_;
    OctaveTable power_;  ///< sinkage^n
    OctaveTable target_; ///< the compaction that a stress leads to
    double elastic_share_;
    double approach_; ///< the share of its gap that compaction closes in a step
    float loose_;     ///< the compaction of loosened soil
    double loose_repose_;
    double passive_weight_ = 0;   ///< N/m³
    double passive_cohesion_ = 0; ///< N/m²
};

} // namespace driveloop
