#include "tools/training/lesson_drive.h"

#include "config/reader/recorded_setup.h"
#include "config/reader/setup_reader.h"
#include "io/recording/fingerprint.h"
#include "io/recording/recording_reader.h"

#include <bit>

namespace driveloop {

RecordedLesson::RecordedLesson(const std::string& path) : path_(path) {
    RecordingReader reader(path);
    run_ = reader.run();
    const Document document = load_recorded_setup(run_.settings, path + " (its settings)", {});
    SetupSettings setup = read_setup(document);
    if (!setup.scenario || !setup.scenario->lesson) {
        throw BadInput({path}, "this is not the recording of a lesson",
                       "Record one, as with: driveloop run lessons/hill_start --record drive.mcap");
    }
    model_ = compile(setup.world);
    ground_ = std::move(setup.world.ground);
    scenario_ = std::move(*setup.scenario);
    scenario_.steps.clear();
    vehicle_ = document.root().section("vehicle").text_or("description", "");
    for (const std::string& name : run_.table.names()) {
        const auto id = model_->table.find(name);
        if (!id) {
            throw BadInput({path}, "the recording has the signal " + name + ", but this program has not",
                           "Debrief it with driveloop " + run_.program_version + ", which made it.");
        }
        ids_.push_back(*id);
    }

    take_branch(reader);
    if (ticks() == 0) {
        throw BadInput({path}, "the recording was cut short before its first tick",
                       "Record the lesson again.");
    }
    rewinds_ = reader.rewinds();
    branch_ = rewinds_.size();
    const auto go_to = [&](std::size_t branch) {
        RecordingReader other(path, branch_ = branch);
        take_branch(other);
    };
    while (!has_verdict() && branch_ > 0) {
        go_to(branch_ - 1);
    }
    if (!has_verdict() && !rewinds_.empty()) {
        go_to(rewinds_.size());
    }
}

void RecordedLesson::take_branch(RecordingReader& reader) {
    changes_.assign(model_->table.size(), {});
    digests_.clear();
    while (const auto block = reader.next_ticks()) {
        if (block->first_tick == ticks()) { // nothing can be replayed past a gap
            take(*block);
        }
    }
    gaps_ = describe_gaps(reader.extent());
}

bool RecordedLesson::has_verdict() const {
    const std::vector<InputChange>& states = changes_[model_->table.id("lesson.state")];
    return !states.empty() && states.back().value != 0;
}

std::vector<Rewind> RecordedLesson::kept_rewinds() const {
    std::vector<Rewind> kept;
    for (const Rewind& rewind : std::span(rewinds_).first(branch_)) {
        std::erase_if(kept, [&](const Rewind& earlier) { return earlier.back_to >= rewind.back_to; });
        kept.push_back(rewind);
    }
    return kept;
}

void RecordedLesson::take(const TickBlock& block) {
    auto value = block.inputs.begin();
    for (std::size_t row = 0; row < block.size(); ++row) {
        for (const SignalId recorded : run_.table.inputs()) {
            std::vector<InputChange>& changes = changes_[ids_[recorded]];
            if (changes.empty() ||
                std::bit_cast<std::uint64_t>(changes.back().value) != std::bit_cast<std::uint64_t>(*value)) {
                changes.push_back({block.first_tick + row, *value});
            }
            ++value;
        }
    }
    digests_.insert(digests_.end(), block.digests.begin(), block.digests.end());
}

LessonDrive RecordedLesson::scripted_drive(const std::string& script) const {
    const SetupSettings setup =
        read_setup(load_recorded_setup(run_.settings, path_ + " (its settings)", {"lesson.drive=" + script}));
    return {model_, setup.scenario.value_or(scenario_)};
}

double RecordedLesson::input(SignalId id, double time) const {
    const auto tick = static_cast<std::uint64_t>(std::llround(std::max(time, 0.0) / model_->step));
    const auto after = std::ranges::upper_bound(changes_[id], tick, {}, &InputChange::tick);
    return after == changes_[id].begin() ? 0 : std::prev(after)->value;
}

void RecordedLesson::set_inputs(double time, std::span<double> inputs) const {
    for (const SignalId id : model_->table.inputs()) {
        inputs[id] = changes_[id].size() == 1 ? changes_[id].front().value : input(id, time);
    }
}

void RecordedLesson::replay_tick(LessonDrive& drive) const {
    drive.advance([this](Tick& tick, Scenario& scenario) {
        scenario.read(tick);
        set_inputs(tick.time, tick.inputs);
    });
}

bool RecordedLesson::matches(const LessonDrive& drive) const {
    const std::span<const double> signals = drive.simulation().signals();
    std::vector<double> recorded(ids_.size());
    std::ranges::transform(ids_, recorded.begin(), [&](SignalId id) { return signals[id]; });
    return digest(recorded) == digests_[drive.ticks() - 1];
}

} // namespace driveloop
