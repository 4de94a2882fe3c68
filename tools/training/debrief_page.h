#pragma once

#include <string>

namespace driveloop {

/// What the records know of an attempt, as text.
struct Occasion {
    std::string date, load, weather;
};

/// The debrief of a lesson's recording: a printable page that needs no other file and runs no script. It
/// drives the lesson several times over, which takes seconds, and may be called from any thread. `trainee`
/// may be any text, or empty. Throws BadInput.
std::string debrief_page(const std::string& recording, const std::string& trainee, const Occasion& occasion);

} // namespace driveloop
