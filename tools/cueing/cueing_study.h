#pragma once

#include "tools/cueing/cue_score.h"

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace driveloop {

/// One way of cueing a drive, and how it did.
struct CueingTrial {
    std::string key; ///< in JSON
    std::string label;
    PoseLog platform;
    CueScore score;
};

/// One drive on one rig.
struct CueingStudy {
    std::string recording;
    std::string gaps; ///< a sentence on what the recording lacks; empty if nothing
    RideLog log;
    MotionSettings rig;
    double scale = 0;                ///< of the vehicle's motion that the platform is judged against
    std::vector<CueingTrial> trials; ///< the rig as it is set comes first
    std::optional<MotionSettings> fitted;
    bool fitted_tilt_limits = false;
};

std::string study_text(const CueingStudy& study);
nlohmann::ordered_json study_json(const CueingStudy& study);
std::string study_page(const CueingStudy& study);

} // namespace driveloop
