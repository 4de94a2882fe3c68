#include "tools/training/debrief.h"

#include "io/text/strings.h"
#include "rt_core/world/model.h"
#include "tools/training/fault_log.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr std::uint64_t ticks_between_checks = 100;

JudgedDrive drive_reference(const RecordedLesson& recording) {
    const LessonSettings& lesson = recording.lesson();
    JudgedDrive reference;
    LessonDrive drive = recording.scripted_drive(lesson.reference);
    // The lesson's time limit ends it at the latest.
    while (!drive.scenario().finished()) {
        drive.advance([](Tick& tick, Scenario& scenario) { scenario.read(tick); });
        reference.trace.note(drive, lesson);
    }
    reference.result = drive.examiner().result();
    return reference;
}

} // namespace

Debrief judge_recording(const RecordedLesson& recording) {
    Debrief debrief;
    if (!recording.gaps().empty()) {
        debrief.notices.push_back(recording.gaps() + " The drive is judged as far as it can be replayed.");
    }
    if (recording.branch() < recording.rewinds().size()) {
        debrief.notices.push_back(fmt::format("This is branch {} of {}, the last that reached a verdict. "
                                              "What was driven after it was not finished.",
                                              recording.branch() + 1, recording.rewinds().size() + 1));
    }
    FaultLog faults(recording.model().table);
    bool same = true;
    LessonDrive drive = recording.new_drive();
    while (drive.ticks() < recording.ticks()) {
        recording.replay_tick(drive);
        debrief.drive.trace.note(drive, recording.lesson());
        faults.note(drive.time(), drive.inputs(), drive.values().signals);
        const bool due = drive.ticks() % ticks_between_checks == 0 || drive.ticks() == recording.ticks();
        if (same && due && !recording.matches(drive)) {
            same = false;
            debrief.notices.push_back(fmt::format("By {:.1f} s the replay differs from the recording, so "
                                                  "this may not be the drive that was made. "
                                                  "Use the build of driveloop {} that recorded it.",
                                                  drive.time(), recording.run().program_version));
        }
    }
    debrief.drive.result = drive.examiner().result();
    faults.explain(debrief.drive.result);
    for (const FaultLog::Spell& spell : faults.spells()) {
        debrief.faults.push_back({spell.from, "Fault: " + faults.name(spell)});
        if (std::isfinite(spell.to)) {
            debrief.faults.push_back({spell.to, "Fault ended: " + faults.name(spell)});
        }
    }
    return debrief;
}

Debrief make_debrief(const RecordedLesson& recording) {
    Debrief debrief = judge_recording(recording);
    if (!recording.lesson().reference.empty()) {
        const LessonResult& result = debrief.reference.emplace(drive_reference(recording)).result;
        if (!result.passed) {
            debrief.notices.push_back(
                "The reference drive is scripted for the lesson as it was written, and does "
                "not pass with this vehicle, load and ground. " +
                result.verdict);
        }
    }
    const JudgedDrive& drive = debrief.drive;
    for (const Deduction& deduction : drive.result.deductions) {
        debrief.reruns.push_back(deduction.incident == Incident::none
                                     ? std::vector<Rerun>()
                                     : Rerunner(recording, drive.trace, drive.result, deduction).search());
    }
    return debrief;
}

std::vector<const Rerun*> suggestions(const std::vector<Rerun>& reruns) {
    std::vector<const Rerun*> found;
    for (const Rerun& rerun : reruns) {
        if (rerun.avoided && rerun.change != "none") {
            found.push_back(&rerun);
        }
    }
    return found;
}

std::string rerun_command(const RecordedLesson& recording, const Deduction& deduction, const Rerun& rerun) {
    const std::string& path = recording.path();
    const bool plain = std::ranges::all_of(path, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._-").find(static_cast<char>(letter)) != std::string::npos;
    });
    return fmt::format("driveloop debrief {} --rule {} --rerun {}",
                       plain ? path : "'" + replaced(path, "'", "'\\''") + "'", deduction.rule, rerun.change);
}

} // namespace driveloop
