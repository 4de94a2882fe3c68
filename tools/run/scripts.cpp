#include "tools/run/scripts.h"

#include "io/files/cycle_file.h"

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

} // namespace

Scripts::Scripts(const RunSettings& run, const Simulation& simulation)
    : ends_run_(!run.duration && !(run.inputs.empty() && run.cycle.empty())) {
    if (!run.cycle.empty()) {
        SpeedTrace trace = read_cycle(run.cycle);
        length_ = trace.time.back();
        if (std::ranges::any_of(trace.grade, [](double grade) { return grade != 0; })) {
            notices_.push_back(run.cycle + " gives a grade, but the ground's is used instead; set it with "
                                           "--set ground.grade=VALUE");
        }
        cycle_.emplace(simulation, std::move(trace));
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
    if (inputs_) {
        inputs_->read(tick);
    }
}

void Scripts::write(const Tick& tick) noexcept {
    if (cycle_) {
        cycle_->write(tick);
    }
}

bool Scripts::finished() const noexcept {
    return ends_run_ && (!cycle_ || cycle_->finished()) && (!inputs_ || inputs_->finished());
}

std::optional<CycleScore> Scripts::cycle_score() const {
    return cycle_ ? std::optional(cycle_->score()) : std::nullopt;
}

} // namespace driveloop
