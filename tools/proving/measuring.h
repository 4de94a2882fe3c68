#pragma once

#include "tools/proving/proving_drive.h"

#include <cmath>

namespace driveloop {

/// The instruments at one moment.
struct DriveMark {
    double time = 0;     ///< s
    double distance = 0; ///< m
    double speed = 0;    ///< m/s
    double motion = 0;   ///< J gained as kinetic energy
};

DriveMark mark_of(const ProvingDrive& drive);

/// Drives on until `reading` passes `level` in the direction `way` (1 or -1), and gives that moment, found
/// between two looks. Gives nothing after `seconds`, or once the speed has stopped changing. `look` is called
/// at each look.
std::optional<DriveMark> drive_to(ProvingDrive& drive, double DriveMark::* reading, double level, double way,
                                  double seconds, const std::function<void()>& look = nullptr);

/// Drives on until the speed has settled, or for `seconds`, and gives the speed that it tends to.
double settled_speed(ProvingDrive& drive, double seconds);

/// Where the energy goes between two moments, as the ledger has it.
class LossShares {
public:
    explicit LossShares(const ProvingDrive& drive);
    /// Such as "air 61 %, tyres 35 %, gears 4 %", from the start until now.
    [[nodiscard]] std::string text(const ProvingDrive& drive) const;

private:
    std::vector<double> start_;
};

/// Whether the driven wheels turn well ahead of the ground, or an assist keeps them from it.
bool wheels_spin(const ProvingDrive& drive);
/// Whether the governor or the limiter is taking fuel away.
bool is_governed(const ProvingDrive& drive, const ProvingVehicle& vehicle);

struct SearchResult {
    double passed = 0; ///< the greatest value that passed; 0 if none did
    double failed = 0; ///< the least that failed; infinite if none did
};

/// Finds where `passes` stops holding: from `first` it grows by `growth` until it fails or reaches `most`,
/// and then halves the gap down to `resolution`.
SearchResult search_limit(double first, double growth, double most, double resolution,
                          const std::function<bool(double)>& passes);

/// The slope of the straight line of least squares; not a number with fewer than two points.
double slope_through(const std::vector<PlotPoint>& points);

} // namespace driveloop
