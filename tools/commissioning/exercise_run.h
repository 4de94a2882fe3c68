#pragma once

#include "tools/commissioning/exercise.h"

namespace driveloop {

struct ExerciseOptions {
    std::string csv;
    bool confirmed = false; ///< the user has said that the platform may move
    bool reset = false;     ///< a fault that the base has at the start may be cleared
};

struct ExerciseOutcome {
    bool measured = false; ///< whether the base reported its pose
    std::string trouble;   ///< why the exercise is not valid; empty if it is
    std::uint64_t missed_steps = 0;
};

/// Asks the user, raises the base, plays the exercise through the same states and limiter as a drive, and
/// parks. Throws BadInput only before anything moves.
ExerciseOutcome run_exercise(Exercise& exercise, const BaseRig& rig, const ExerciseOptions& options);

/// Plays it at once, with no base.
ExerciseOutcome compute_exercise(Exercise& exercise, const BaseRig& rig, const ExerciseOptions& options);

} // namespace driveloop
