#pragma once

#include "rt_core/signals/output_group.h"
#include "rt_core/suspension/axle.h"

#include <optional>

namespace driveloop {

/// A unit's tandems and lift axles. It works through the force that it adds to each spring.
class LoadSharing {
public:
    /// `first_axle` is the unit's first in the chain, from 0.
    LoadSharing(const std::vector<AxleSettings>& axles, std::size_t first_axle, SignalTable& table);

    /// Moves each axle's `lifts`, 0 down to 1 up, for `time` s towards what its switch asks.
    void work_lifts(std::span<double> lifts, std::span<const double> signals, double time) const noexcept;
    void share(const std::vector<Axle>& axles, std::span<const double> lifts,
               std::span<AxleState> states) const noexcept;
    void publish(std::span<const double> lifts, std::span<double> signals) const noexcept;

private:
    struct Lift {
        std::size_t axle = 0;
        SignalId asked = 0;
        OutputGroup<1> outputs;
    };

    std::vector<std::vector<std::size_t>> groups_; ///< a lift axle on its own is a group too
    std::vector<Lift> lifts_;
};

} // namespace driveloop
