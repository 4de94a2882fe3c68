#pragma once

#include "config/reader/section.h"
#include "rt_core/faults/faults.h"
#include "rt_core/faults/plant_fault.h"
#include "rt_core/world/model.h"

namespace driveloop {

/// One `[fault.NAME]` table, and what its keys refer to.
struct FaultTable {
    Section section;
    std::string name;
    const WorldSettings& world;
    /// Null after an earlier problem: keys are then read, but names are not looked up.
    const SignalTable* signals = nullptr;

    /// The nearest whole number of ticks.
    [[nodiscard]] std::uint64_t ticks(double seconds) const {
        return static_cast<std::uint64_t>(std::llround(seconds / world.step));
    }
};

/// Runs `use` on the text of a required key. What it throws as BadInput becomes the document's problem.
void use_text(const FaultTable& fault, const std::string& key,
              const std::function<void(const std::string& text, const Origin& origin)>& use);

FaultTrigger read_fault_trigger(const FaultTable& fault);
std::vector<SignalFault> read_signal_faults(const FaultTable& fault, SignalFault::Kind kind);
/// An air leak may be in both tanks, so there can be two.
std::vector<PlantFault> read_plant_faults(const FaultTable& fault, PlantFault::Kind kind);

} // namespace driveloop
