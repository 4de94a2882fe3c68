#pragma once

#include "config/reader/document.h"
#include "rt_core/world/simulation.h"

#include <cstdint>

namespace driveloop {

/// A simulation that another program steps, through the C API or as an FMU. A copy is a snapshot.
class HostedWorld {
public:
    /// Reads and finishes a document that holds only a world, and starts it. Throws BadInput.
    explicit HostedWorld(const Document& document);

    /// Goes back to time 0, under the inputs as they stand.
    void start();
    /// Gives false, and stops, once the state is not finite.
    bool advance(std::uint64_t steps) noexcept;
    /// Why an input cannot take a value; null if it can.
    [[nodiscard]] const char* objection(SignalId id, double value) const noexcept;

    [[nodiscard]] std::span<double> inputs() noexcept { return simulation_.inputs(); }
    [[nodiscard]] const Simulation& simulation() const noexcept { return simulation_; }
    [[nodiscard]] const SignalTable& table() const noexcept { return simulation_.table(); }
    [[nodiscard]] std::uint64_t steps() const noexcept { return steps_; }

private:
    [[nodiscard]] bool is_finite() const noexcept;

    std::shared_ptr<const Model> model_;
    Simulation simulation_;
    SignalId fault_;
    std::uint64_t steps_ = 0;
};

} // namespace driveloop
