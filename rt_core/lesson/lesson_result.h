#pragma once

#include "rt_core/scenario/expression.h"

#include <string>

namespace driveloop {

/// What a broken rule amounts to, if a debrief is to look for what would have avoided it.
enum class Incident : std::uint8_t { none, rollover, collision, overrun };

struct Deduction {
    std::string rule;  ///< its name in the file; "unfinished" for the goals that were not reached
    std::string title; ///< such as "Brakes overheated"
    int points = 0;    ///< for all of its times
    bool fails = false;
    Incident incident = Incident::none;
    std::vector<double> times; ///< s at which each breach that counts began; at least one
    std::string cause;         ///< sentences with this drive's figures
    std::string advice;
};

struct LessonResult {
    struct Goal {
        std::string name;
        std::string title;
        double time = not_known; ///< s at which it was reached
    };

    std::string title;
    int revision = 1;   ///< of the lesson, as its author counts
    std::string script; ///< the scripted drive that took the trainee's place, if one did
    bool passed = false;
    int score = 0; ///< 100 less the deductions, and at least 0
    int pass_mark = 0;
    double duration = 0; ///< s until the verdict
    std::string verdict; ///< a sentence that says why it was passed or failed
    std::vector<Goal> goals;
    std::vector<Deduction> deductions; ///< in order of time
};

} // namespace driveloop
