#include "tools/compare/drive_replay.h"

#include "rt_core/loop/ticker.h"
#include "tools/compare/trace_driver.h"

#include <cmath>

namespace driveloop {
namespace {

constexpr double rounding = 1e-9; // s

/// Takes signals between ticks, at the times of the rows.
class RowSampler {
public:
    RowSampler(const SignalTable& table, const std::vector<double>& times, double until, ReplayedDrive& drive)
        : table_(&table), times_(&times), until_(until), drive_(&drive), before_(table.size()) {}

    [[nodiscard]] bool done() const { return row_ == times_->size() || (*times_)[row_] > until_; }

    /// `since` counts from the first row, and so keeps its digits on a clock that began years ago.
    void sample(double since, double step, std::span<const double> signals) {
        for (; !done() && (*times_)[row_] - times_->front() <= since + rounding; ++row_) {
            const double behind = since - ((*times_)[row_] - times_->front());
            for (auto& [id, series] : drive_->signals) {
                series.times.push_back((*times_)[row_]);
                series.values.push_back(behind <= rounding ? signals[id]
                                                           : between(id, signals[id], behind / step));
            }
        }
        for (const auto& [id, series] : drive_->signals) {
            before_[id] = signals[id];
        }
    }

private:
    [[nodiscard]] double between(SignalId id, double now, double share_back) const {
        const SignalInfo& signal = (*table_)[id];
        const bool wrapped = signal.unit == "rad" && std::abs(now - before_[id]) > math::pi;
        return signal.whole || wrapped ? before_[id] : blend(now, before_[id], share_back);
    }

    const SignalTable* table_;
    const std::vector<double>* times_;
    double until_;
    ReplayedDrive* drive_;
    std::vector<double> before_;
    std::size_t row_ = 0;
};

} // namespace

ReplayedDrive replay_drive(const ComparisonSettings& setup, const Trace& trace, double until,
                           const std::vector<SignalId>& more, Port* watcher) {
    ReplayedDrive drive;
    drive.signals[setup.table.id("body.vx")];
    for (const ComparedSignal& compared : setup.compared) {
        drive.signals[compared.signal];
    }
    for (const SignalId id : more) {
        drive.signals[id];
    }
    WorldSettings world = setup.world;
    world.start = start_of(setup, trace);
    Simulation simulation(compile(world));
    TraceDriver driver(setup, trace, simulation);
    RowSampler sampler(setup.table, trace.times, until, drive);
    Ticker ticker(simulation);
    ticker.attach(driver);
    if (watcher != nullptr) {
        ticker.attach(*watcher);
    }
    for (ticker.start();; ticker.advance()) {
        const double since = driver.since_first_row(ticker.tick().time);
        if (ticker.latched_fault() == Fault::non_finite_state) {
            drive.failed_at = trace.times.front() + since;
            return drive;
        }
        sampler.sample(since, world.step, simulation.signals());
        if (sampler.done() || (watcher != nullptr && !watcher->await_ready())) {
            return drive;
        }
    }
}

} // namespace driveloop
