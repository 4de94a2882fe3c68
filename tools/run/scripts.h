#pragma once

#include "config/reader/run_reader.h"
#include "io/files/input_trace.h"
#include "rt_core/control/cycle_driver.h"
#include "rt_core/scenario/scenario.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// What drives a run from files: any of inputs, a cycle and a scenario. Without a duration, the longest ends
/// it.
class Scripts final : public ScriptPort {
public:
    /// Reads the files, or throws BadInput. The simulation must outlive this.
    Scripts(const RunSettings& run, const std::optional<ScenarioSettings>& scenario,
            const Simulation& simulation);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool finished() const noexcept override;

    /// The time at which the last file ends, in s; 0 if that is not known beforehand.
    [[nodiscard]] double length() const noexcept { return length_; }
    [[nodiscard]] std::optional<CycleScore> cycle_score() const;
    [[nodiscard]] std::optional<ScenarioResult> scenario_result() const;
    /// Why the cycle was given up; empty if it was not.
    [[nodiscard]] std::string cycle_trouble() const;
    /// What the user should know of how the files are used.
    [[nodiscard]] const std::vector<std::string>& notices() const noexcept { return notices_; }

private:
    void open_cycle(const std::string& path, const Simulation& simulation);

    std::optional<CycleDriver> cycle_;
    std::optional<InputTrace> inputs_;
    std::optional<Scenario> scenario_;
    bool scenario_ends_;
    bool ends_run_;
    double length_ = 0;
    std::vector<std::string> notices_;
};

} // namespace driveloop
