#pragma once

#include "config/reader/station_reader.h"
#include "rt_core/terrain/ground.h"
#include "tools/records/records.h"
#include "tools/run/run_plan.h"
#include "tools/training/debrief_page.h"
#include "tools/training/lessons.h"

#include <nlohmann/json_fwd.hpp>

namespace driveloop {

/// What the instructor has picked from the menus. Whatever is empty stays as the lesson has it.
struct DriveChoice {
    std::string lesson; ///< empty for a free drive
    std::string vehicle, ground, load, weather;
    std::string script; ///< one of the lesson's scripted drives, in the trainee's place
};

/// A choice, read and checked whole.
struct ChosenDrive {
    RunRequest request;
    Attempt attempt;
    GroundSettings ground; ///< for the map
};

/// The station's menus. A browser can choose only what is on them, and never names a file.
class DriveChoices {
public:
    /// `typed` is the command line, which every drive starts from. Throws BadInput.
    DriveChoices(RunRequest typed, const StationSettings& settings);

    [[nodiscard]] nlohmann::ordered_json menus() const;
    /// With a button for each usual fault that the vehicle can have. Throws BadInput.
    [[nodiscard]] ChosenDrive choose(const DriveChoice& choice) const;

private:
    RunRequest typed_;
    std::vector<LessonEntry> lessons_;
    std::vector<std::string> vehicles_;
    std::vector<std::string> grounds_;
};

/// In the words of the menus.
Occasion occasion_of(const Attempt& attempt);
/// The words on the button of a fault.
std::string fault_title(const std::string& name);

} // namespace driveloop
