#pragma once

#include "tools/training/rerun_driver.h"

namespace driveloop {

struct Rerun {
    std::string change;  ///< as `--rerun` takes it, such as "slower=5km/h"
    std::string wording; ///< such as "5 km/h slower"
    bool avoided = false;
    std::string outcome; ///< such as "it stays upright"
    double from = 0;     ///< s at which it took over
    double speed = 0;    ///< m/s where the trainee reacted, or as it took over if that was later
    DriveTrace trace;    ///< from then on

    [[nodiscard]] std::string sentence() const { return wording + ", " + outcome + "."; }
};

/// Reads the words of Rerun::change, where `changes` are the lesson's own. Throws BadInput.
RerunChange parse_rerun(const std::string& words, const std::vector<LessonChange>& changes);

/// Runs one mishap of a recorded drive again.
class Rerunner {
public:
    /// `deduction` is one of the result's, with an incident. All that it is given must outlive it.
    Rerunner(const RecordedLesson& recording, const DriveTrace& original, const LessonResult& result,
             const Deduction& deduction);

    /// The drive unchanged, and then each kind of change by rising amounts until one avoids the mishap.
    [[nodiscard]] std::vector<Rerun> search();
    /// One change, by the words of Rerun::change. `listener` sees the drive from tick 0. Throws BadInput.
    [[nodiscard]] RerunChange parse(const std::string& words) const;
    [[nodiscard]] Rerun run(const RerunChange& change, Port* listener = nullptr);

private:
    /// Why the change cannot be tried on this drive; empty if it can.
    [[nodiscard]] std::string obstacle(const RerunChange& change) const;
    [[nodiscard]] double start_of(const RerunChange& change) const;
    [[nodiscard]] LessonDrive replayed_to(double time, Port* listener);
    [[nodiscard]] Rerun named(const RerunChange& change) const;
    /// The rule that spoils the rerun: the mishap's, or a grave one that the trainee kept.
    [[nodiscard]] const LessonRule* spoiler(const Examiner& examiner) const;

    const RecordedLesson* recording_;
    const DriveTrace* original_;
    const LessonResult* result_;
    Mishap mishap_;
    std::vector<std::size_t> grave_rules_;
    std::optional<LessonDrive> checkpoint_;
};

} // namespace driveloop
