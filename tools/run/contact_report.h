#pragma once

#include "rt_core/collision/impact.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace driveloop {

class Simulation;

struct ContactReport {
    std::vector<std::string> bodies; ///< their names
    std::vector<ImpactRecord> impacts;
    std::size_t unlisted_impacts = 0;
    std::vector<std::size_t> unused_overrides; ///< the numbers of impacts that never came
    std::uint64_t capped = 0;                  ///< steps
    std::uint64_t unconverged = 0;             ///< steps
};

/// Of a run so far.
ContactReport report_contact(const Simulation& simulation);

/// Lines for a run's report; none if there is nothing to tell.
std::string to_text(const ContactReport& report);
/// Keys for a run's report, in SI.
nlohmann::ordered_json to_json(const ContactReport& report);

} // namespace driveloop
