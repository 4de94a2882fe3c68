#pragma once

#include "rt_core/loop/mailbox.h"
#include "rt_core/loop/timing.h"
#include "rt_core/terrain/plan.h"
#include "tools/rewind/rewindable_drive.h"

#include <mutex>

namespace driveloop {

/// One moment of a drive, as the cab has it.
struct DriveSnapshot {
    DriveStatus status;
    std::vector<double> signals;     ///< empty before the first tick
    std::vector<double> asked;       ///< the inputs, as the ports ask for them
    std::vector<PlanPose> bodies;    ///< in the order of the scene's
    std::int64_t usual_lateness = 0; ///< ns that 99 % of ticks kept within
    std::int64_t greatest_lateness = 0;
    std::uint64_t ticks = 0;
    std::uint64_t misses = 0;
    bool recording_fails = false;
};

/// Hands the newest moment of a drive from the loop to any number of readers. They never hold the loop up.
class SnapshotPort final : public Port {
public:
    /// These must last until its last tick. The recorder may be null.
    SnapshotPort(const RewindableDrive& drive, const Simulation& simulation, const Timing& timing,
                 const Recorder* recorder);

    void write(const Tick& tick) noexcept override;
    /// From any thread but the loop's.
    [[nodiscard]] DriveSnapshot newest();

private:
    const RewindableDrive* drive_;
    const Simulation* simulation_;
    const Timing* timing_;
    const Recorder* recorder_;
    double next_post_ = 0; ///< s
    DriveStatus posted_;
    Mailbox<DriveSnapshot> snapshots_;
    std::mutex reading_;
    bool has_read_ = false;
};

} // namespace driveloop
