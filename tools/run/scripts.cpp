#include "tools/run/scripts.h"

#include "io/files/cycle_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace driveloop {
namespace {

void refuse_pedals(const InputTrace& inputs, const SignalTable& table, const std::string& path) {
    for (const SignalId id : inputs.signals()) {
        if (table[id].name == "driver.throttle" || table[id].name == "driver.brake") {
            throw BadInput({path},
                           "the file sets " + table[id].name + ", but the cycle's driver has the pedals",
                           "Remove the column, or leave out the cycle.");
        }
    }
}

void refuse_pedals(const ScenarioSettings& scenario, const std::string& path) {
    for (const StepSettings& step : scenario.steps) {
        if (step.pedals || step.dwell_series) {
            throw BadInput({path},
                           "the cycle's driver has the pedals, but step " + step.name + " works them too",
                           "Remove that step's action, or leave out the cycle.");
        }
    }
}

} // namespace

void Scripts::open_cycle(const std::string& path, const Simulation& simulation) {
    const CsvTable table(read_text_file(path, csv_size_limit));
    SpeedTrace trace = read_cycle(table);
    length_ = trace.by_distance() ? 0 : trace.time.back();
    if (const std::string unused = unused_cycle_columns(table); !unused.empty()) {
        notices_.push_back(path + " has columns that are passed over: " + unused);
    }
    cycle_.emplace(simulation, std::move(trace));
}

Scripts::Scripts(const RunSettings& run, const std::optional<ScenarioSettings>& scenario,
                 const Simulation& simulation)
    : scenario_ends_(scenario && scenario->has_end()),
      ends_run_(!run.duration && (scenario_ends_ || !run.inputs.empty() || !run.cycle.empty())) {
    if (!run.cycle.empty()) {
        open_cycle(run.cycle, simulation);
    }
    if (scenario) {
        if (cycle_) {
            refuse_pedals(*scenario, run.cycle);
        }
        scenario_.emplace(simulation, *scenario, run.duration.has_value());
    }
    if (!run.inputs.empty()) {
        inputs_.emplace(run.inputs, simulation.table());
        length_ = std::max(length_, inputs_->duration());
        if (cycle_) {
            refuse_pedals(*inputs_, simulation.table(), run.inputs);
        }
    }
}

void Scripts::read(Tick& tick) noexcept {
    if (cycle_) {
        cycle_->read(tick);
    }
    if (scenario_) {
        scenario_->read(tick);
    }
    if (inputs_) {
        inputs_->read(tick);
    }
}

void Scripts::write(const Tick& tick) noexcept {
    if (cycle_) {
        cycle_->write(tick);
    }
    if (scenario_) {
        scenario_->write(tick);
    }
}

bool Scripts::finished() const noexcept {
    if (scenario_ && (scenario_->given_up() || scenario_->lesson_over())) {
        return true;
    }
    return ends_run_ && (!cycle_ || cycle_->finished()) && (!inputs_ || inputs_->finished()) &&
           (!scenario_ || !scenario_ends_ || scenario_->finished());
}

std::optional<ScenarioResult> Scripts::scenario_result() const {
    return scenario_ ? std::optional(scenario_->result()) : std::nullopt;
}

std::string Scripts::cycle_trouble() const {
    return cycle_ && cycle_->stuck()
               ? fmt::format("the vehicle made no headway for {} s", CycleDriver::patience)
               : "";
}

std::optional<CycleScore> Scripts::cycle_score() const {
    return cycle_ ? std::optional(cycle_->score()) : std::nullopt;
}

} // namespace driveloop
