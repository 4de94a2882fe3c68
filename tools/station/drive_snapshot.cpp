#include "tools/station/drive_snapshot.h"

#include "io/recording/recorder.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double posting_period = 0.04; // s

} // namespace

SnapshotPort::SnapshotPort(const RewindableDrive& drive, const Simulation& simulation, const Timing& timing,
                           const Recorder* recorder)
    : drive_(&drive), simulation_(&simulation), timing_(&timing), recorder_(recorder),
      snapshots_({.signals = std::vector<double>(simulation.table().size()),
                  .asked = std::vector<double>(simulation.table().size()),
                  .bodies = std::vector<PlanPose>(simulation.model().scene.bodies().size())}) {}

void SnapshotPort::write(const Tick& tick) noexcept {
    const DriveStatus status = drive_->status();
    if (tick.time < next_post_ && status.phase == posted_.phase && status.orders == posted_.orders) {
        return;
    }
    next_post_ = tick.time + posting_period;
    DriveSnapshot& snapshot = snapshots_.draft();
    snapshot.status = posted_ = status;
    std::ranges::copy(tick.signals, snapshot.signals.begin());
    std::ranges::copy(tick.inputs, snapshot.asked.begin());
    std::ranges::transform(simulation_->state().scene.bodies, snapshot.bodies.begin(),
                           [](const BodyState& body) {
                               return PlanPose{body.position.x, body.position.y,
                                               std::atan2(body.rotation.x.y, body.rotation.x.x)};
                           });
    snapshot.usual_lateness = timing_->lateness.quantile(0.99);
    snapshot.greatest_lateness = timing_->lateness.greatest();
    snapshot.ticks = timing_->ticks();
    snapshot.misses = timing_->misses();
    snapshot.recording_fails = recorder_ != nullptr && recorder_->is_failing();
    snapshots_.post();
}

DriveSnapshot SnapshotPort::newest() {
    const std::scoped_lock lock(reading_);
    has_read_ = snapshots_.collect() || has_read_;
    return has_read_ ? snapshots_.latest() : DriveSnapshot();
}

} // namespace driveloop
