#pragma once

#include "tools/records/trainee_lock.h"
#include "tools/run/run_supervisor.h"
#include "tools/station/drive_choices.h"
#include "tools/station/drive_snapshot.h"
#include "tools/station/plot_trace.h"
#include "tools/training/fault_log.h"

#include <nlohmann/json_fwd.hpp>

#include <atomic>
#include <memory>
#include <mutex>

namespace driveloop {

/// One drive at the station, from its setting up until the next takes its place. The loop's thread conducts
/// its plan, and any other may look at it and give orders.
class StationDrive final : public RunSupervisor, private DriveWatcher {
public:
    /// With `records` it is an attempt, which is recorded there and waits for the instructor at either end.
    /// Without, it runs as it would with no station. Throws BadInput.
    StationDrive(ChosenDrive chosen, Records* records, std::uint64_t number);
    ~StationDrive() override;

    [[nodiscard]] const RunPlan& plan() const noexcept { return plan_; }
    [[nodiscard]] const Attempt& attempt() const noexcept { return attempt_; }
    [[nodiscard]] std::uint64_t number() const noexcept { return number_; }

    void take_charge(const RunPlan& plan, Simulation& simulation, RunPorts& ports, Loop& loop) override;
    void let_go() override;
    /// Once its ports are closed, or could not be opened. An attempt that was never driven is taken back.
    void close();
    [[nodiscard]] bool is_closed() const noexcept { return closed_; }

    /// Waits a moment for the loop to take it. Throws BadInput if the drive is not under way.
    void order(const DriveOrder& order);
    /// Throws BadInput if there is no such input, with `absence` as the cause.
    [[nodiscard]] SignalId input(const std::string& name, const std::string& absence) const;

    /// What stays the same through the drive.
    [[nodiscard]] nlohmann::ordered_json description() const;
    /// With the values of `signals`, and their trace after a serial number.
    [[nodiscard]] nlohmann::ordered_json state(const std::vector<std::string>& signals, std::uint64_t after);
    [[nodiscard]] std::string map_picture(PlanPoint corner, double side) const;
    /// What the trainee should be told across the view; empty while driving.
    [[nodiscard]] std::string banner();

private:
    struct Assessment {
        AttemptOutcome outcome;
        std::vector<LessonResult::Goal> goals;
    };

    void follow(const Tick& tick, const Scripts& scripts) override;
    void wound_to(const Tick& tick, const Scripts& scripts) override;
    [[nodiscard]] Assessment assess(double time, const Scripts& scripts);
    void show(Assessment assessment, bool store);
    [[nodiscard]] bool has_verdict(const Tick& tick, const Scripts& scripts) const;
    [[nodiscard]] DriveSnapshot snapshot();
    [[nodiscard]] std::string phase(const DriveSnapshot& now);
    [[nodiscard]] std::string banner(const DriveSnapshot& moment);
    [[nodiscard]] nlohmann::ordered_json lesson_state(const DriveSnapshot& now);

    Records* records_;
    std::uint64_t number_;
    Attempt attempt_;
    GroundSettings ground_;
    RunPlan plan_;
    std::optional<SignalId> lesson_state_;
    PlotTrace trace_;
    std::optional<TraineeLock> driving_;

    // The history's thread alone uses these, until it has been closed.
    std::optional<std::uint64_t> last_tick_;
    double last_time_ = 0; ///< s
    double assessed_at_ = -unlimited;
    std::uint64_t rewinds_ = 0;
    bool had_verdict_ = false;
    FaultLog faults_;
    std::optional<Assessment> last_verdict_; ///< it stands until another is reached

    std::atomic<std::uint64_t> followed_{0}; ///< the tick that it has come to

    std::mutex mutex_;       ///< for the rest
    AttemptOutcome outcome_; ///< at the moment that is shown
    std::vector<LessonResult::Goal> goals_;
    const Scripts* scripts_ = nullptr;
    std::unique_ptr<SnapshotPort> snapshots_;
    std::unique_ptr<RewindableDrive> drive_; ///< only while the loop runs
    std::atomic<bool> ending_{false};
    std::atomic<bool> closed_{false};
};

} // namespace driveloop
