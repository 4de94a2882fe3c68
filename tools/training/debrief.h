#pragma once

#include "tools/training/debrief_page.h"
#include "tools/training/reruns.h"

namespace driveloop {

struct JudgedDrive {
    LessonResult result;
    DriveTrace trace;
};

/// Something that happened to the trainee, for the timeline.
struct DriveEvent {
    double time = 0; ///< s
    std::string text;
};

/// All that is known of one attempt at a lesson.
struct Debrief {
    JudgedDrive drive;
    std::vector<DriveEvent> faults;
    std::optional<JudgedDrive> reference;
    std::vector<std::vector<Rerun>> reruns; ///< for each deduction; empty unless it has an incident
    std::vector<std::string> notices;       ///< why it may be less than whole
};

/// Replays the recording and judges it, and does no more.
Debrief judge_recording(const RecordedLesson& recording);
/// With the reference drive and the reruns.
Debrief make_debrief(const RecordedLesson& recording);

/// Those that avoid the mishap by changing something.
std::vector<const Rerun*> suggestions(const std::vector<Rerun>& reruns);
/// The command that repeats a rerun, for a POSIX shell.
std::string rerun_command(const RecordedLesson& recording, const Deduction& deduction, const Rerun& rerun);

std::string debrief_html(const RecordedLesson& recording, const Debrief& debrief, const std::string& trainee,
                         const Occasion& occasion = {});

} // namespace driveloop
