#pragma once

#include "io/can/bus_settings.h"
#include "io/can/composer.h"

#include <optional>
#include <span>
#include <vector>

namespace driveloop {

/// Fills J1939's own messages from the plant's signals. What the plant does not have stays "not available".
/// Only its constructor allocates.
class J1939Reports {
public:
    explicit J1939Reports(const BusPlant& plant);

    /// Who sends a message.
    struct Reporter {
        J1939Role role;
        std::uint8_t address;
        std::optional<std::uint8_t> commander; ///< whose command it obeys
    };

    /// Gives the number of values that were saturated.
    std::uint64_t fill(const Reporter& reporter, std::uint32_t group, std::span<const double> signals,
                       Composer& composer) const noexcept;
    /// False for a retarder or an engine brake that the vehicle does not have.
    [[nodiscard]] bool is_fitted(J1939Role role, std::span<const double> signals) const noexcept;

private:
    class Filler;

    std::vector<std::optional<SignalId>> ids_; ///< of the signals that it reads
    std::vector<SignalId> wheel_speeds_;
    std::vector<double> wheel_radii_;
};

} // namespace driveloop
