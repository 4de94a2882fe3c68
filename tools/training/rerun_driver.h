#pragma once

#include "rt_core/control/speed_keeper.h"
#include "tools/training/drive_trace.h"
#include "tools/training/lesson_drive.h"

namespace driveloop {

/// The one thing that a rerun does otherwise.
struct RerunChange {
    enum class Kind : std::uint8_t { none, slower, earlier, full_pedal, mended, of_lesson };

    Kind kind = Kind::none;
    double amount = 0;     ///< m/s slower, or s earlier
    std::size_t index = 0; ///< among the lesson's changes
};

/// The inputs that set faults off by hand.
std::vector<SignalId> fault_switches(const SignalTable& table);

/// A rollover, collision or overrun, and how the trainee came to it.
struct Mishap {
    std::size_t rule = 0;
    Incident incident = Incident::none;
    double time = 0;     ///< s
    double reaction = 0; ///< s at which the last braking began; `time` if the brake was off
    double approach = 0; ///< s from which a lower speed is tried
    /// s after which the speed was no longer the trainee's doing: a vehicle slows as it falls over.
    double in_hand = 0;

    [[nodiscard]] bool braked() const noexcept { return reaction < time; }
};

/// Drives a recorded lesson again as the trainee did, but for one change.
///
/// On the approach it does at each place what the trainee did there, and holds the trainee's line and speed.
/// From where the trainee last braked, it works the pedals as they were worked, by the clock, and turns the
/// rim as it was turned, by the place. Past the mishap it keeps both as they were; but where the trainee
/// overturned and so left no line to follow, it follows the lesson's route.
class RerunDriver {
public:
    /// It takes over `drive` as that stands. All that it is given must outlive it.
    RerunDriver(const RecordedLesson& recording, const DriveTrace& original, const Mishap& mishap,
                const RerunChange& change, const LessonDrive& drive);

    void drive(Tick& tick, Scenario& scenario);

    /// s at which the trainee was where it now is.
    [[nodiscard]] double place() const noexcept { return place_; }
    /// Whether it has come to where the trainee reacted, and to the mishap.
    [[nodiscard]] bool reacting() const noexcept { return !std::isnan(reacted_); }
    [[nodiscard]] bool past_mishap() const noexcept { return place_ >= mishap_.time; }

private:
    void find_place(const Tick& tick);
    void keep_speed(Tick& tick);
    void brake(Tick& tick) const;
    void steer(Tick& tick, const DriveMoment& then, std::span<const double> variables);

    const RecordedLesson* recording_;
    const DriveTrace* original_;
    Mishap mishap_;
    RerunChange change_;
    SignalId distance_, speed_;
    std::vector<SignalId> mended_;
    SpeedKeeper foot_;
    PathFollower hands_;
    std::optional<GroundPath> way_on_;
    double began_;               ///< s
    double place_;               ///< s
    double lead_ = 0;            ///< m that it has travelled beyond the trainee's distance there
    double reacted_ = not_known; ///< s
};

} // namespace driveloop
