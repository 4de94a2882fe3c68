#pragma once

#include "rt_core/math/scalar.h"

#include <cstddef>
#include <string>
#include <vector>

namespace driveloop {

/// How soil packs under load. Compaction is density over that of bank soil, as it lies undisturbed.
struct CompactionSettings {
    double initial = 1;
    double porosity = 0.5;
    double compression_index = 0.1;
    double preconsolidation = 98e3; ///< Pa that bank soil has borne before
    double most = 1.2;
    double time = 0.05;          ///< s
    double stress_cutoff = 0.01; ///< the share of the surface's stress below which a layer feels none
    double hardening = 1;
    double hardening_exponent = 0.5;
    double dilatancy = 20 * degree; ///< rad of friction angle for each unit of compaction
    double critical = 1;
    double repose_rate = 1;
    double swell = 1.25; ///< loosened soil's volume over bank soil's
};

/// The soil of one region of a ground.
struct SoilSettings {
    std::string name;
    double cell = 0.05;      ///< m
    double depth = 0.5;      ///< m down to firm ground
    bool covers_all = false; ///< it lies on roads and obstacles too

    double exponent = 1;       ///< Bekker's n
    double kc = 0;             ///< N/m^(n+1)
    double kphi = 0;           ///< N/m^(n+2)
    double cohesion = 0;       ///< Pa
    double friction_angle = 0; ///< rad
    double shear_modulus = 0;  ///< m: Janosi and Hanamoto's K
    double density = 1600;     ///< kg/m³ of bank soil

    double unloading_ratio = 10; ///< the elastic stiffness over pressure / sinkage at the deepest point
    bool rebound = true;
    bool bulldozing = true;
    double dig_depth = 0.005; ///< m of soil that a slipping tread drags along
    CompactionSettings compaction;

    /// N/m^(n+2) under a contact whose smaller side is `width`, in m.
    [[nodiscard]] double stiffness(double width) const noexcept { return kc / width + kphi; }
};

/// All the soil of a ground.
struct SoilPool {
    static constexpr std::size_t most_regions = 255;
    std::vector<SoilSettings> regions; ///< by GroundPoint::soil
    std::size_t tiles = 16384;         ///< in the pool
};

} // namespace driveloop
