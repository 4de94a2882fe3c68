#pragma once

#include "tools/tuning/first_draft.h"

namespace driveloop {

/// A property of the vehicle that tests can settle. It may stand for several keys, which keep their
/// proportions.
struct TunedParameter {
    ProvingFigure figure; ///< its name and unit, with the value that the first draft has
    double lowest = 0;    ///< that a real vehicle of this class could have
    double highest = 0;
    double spread = 0; ///< by which vehicles of a class commonly differ
    std::function<void(VehicleDraft& draft, double value, const ValueMark& mark)> apply;
    bool given = false;
};

/// Those that this vehicle has.
std::vector<TunedParameter> tuned_parameters(const SpecSheet& sheet, const VehicleDraft& draft);

/// What a target is good for.
struct TargetRole {
    int stage = 0;                    ///< targets are fitted stage by stage
    std::vector<std::string> settles; ///< the parameters that it is there to find
    std::vector<std::string> also;    ///< those to turn to if they are not enough
    bool smooth = false;              ///< it has no search or control cycle, so small changes show clearly
    bool slow = false;                ///< it costs too much to try against every parameter
    bool cycles = false; ///< a controller cycles in it, as ABS does, so the long step scatters its result
};

TargetRole role_of(const SpecTarget& target);

} // namespace driveloop
