#pragma once

#include "tools/proving/proving_test.h"
#include "tools/proving/proving_vehicle.h"

#include <nlohmann/json_fwd.hpp>

namespace driveloop {

struct ProofEntry {
    ProvingRun run;
    /// For each vehicle: its result, or else why the run does not apply to it.
    std::vector<std::optional<ProvingResult>> results;
    std::vector<std::string> obstacles;

    [[nodiscard]] bool applies() const;
};

/// What one vehicle, or two side by side, did on the proving ground.
struct Proof {
    std::vector<ProvingVehicle> vehicles;
    std::vector<ProofEntry> entries;
};

/// Drives every run with every vehicle, on `jobs` threads or on all cores if that is 0.
Proof prove(std::vector<ProvingVehicle> vehicles, const std::vector<ProvingRun>& runs, unsigned jobs);

/// The main figure, with the verdict if there is one.
std::string headline(const ProvingResult& result);

std::string to_text(const Proof& proof);
/// In SI. What is not known is null.
nlohmann::ordered_json to_json(const Proof& proof);
nlohmann::ordered_json to_json(const ProvingConditions& conditions);
std::string to_html(const Proof& proof);

} // namespace driveloop
