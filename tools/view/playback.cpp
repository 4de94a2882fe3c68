#include "tools/view/playback.h"

#include "io/recording/recording_reader.h"
#include "io/text/problems.h"

#include <iostream>

namespace driveloop {

Playback::Playback(const std::string& path, std::size_t memory) {
    RecordingReader reader(path);
    const RecordedRun& recorded = reader.run();
    ViewRun run{.title = path, .settings = recorded.settings};
    std::vector<SignalId> viewed;
    for (SignalId id = 0; id < recorded.table.size(); ++id) {
        if (is_viewed(recorded.table[id].name)) {
            viewed.push_back(id);
            run.signals.push_back(recorded.table[id].name);
        }
    }
    const std::size_t most_frames = std::max<std::size_t>(memory / (sizeof(double) * (viewed.size() + 8)), 2);
    std::size_t stride = 1;
    for (std::size_t count = 0; const auto sample = reader.next_sample(); ++count) {
        if (count % stride != 0) {
            continue;
        }
        ViewFrame& frame = frames_.emplace_back(static_cast<double>(sample->tick) * recorded.step,
                                                std::vector<double>(viewed.size()));
        std::ranges::transform(viewed, frame.values.begin(), [&](SignalId id) { return sample->values[id]; });
        if (frames_.size() > most_frames) {
            for (std::size_t i = 2; i < frames_.size(); i += 2) {
                frames_[i / 2] = std::move(frames_[i]);
            }
            frames_.resize((frames_.size() + 1) / 2);
            stride *= 2;
        }
    }
    if (frames_.empty()) {
        throw BadInput({path}, "the recording was cut short before its first sample",
                       "Record the run again.");
    }
    if (const std::string gaps = describe_gaps(reader.extent()); !gaps.empty()) {
        std::cerr << gaps << '\n';
    }
    run_ = std::move(run);
}

void Playback::play_or_pause() {
    paused = running();
    time_ = time_ < length() ? time_ : 0;
}

std::optional<BetweenFrames> Playback::advance(double elapsed, const Passing& passing) {
    if (run_) {
        return std::nullopt;
    }
    seek(time_ + (paused ? 0 : speed * elapsed));
    const BetweenFrames moment = frames_around(frames_, time_);
    const auto due = static_cast<std::size_t>(moment.before - frames_.data()) + 1;
    for (passed_ = due < passed_ ? due - 1 : passed_; passed_ < due; ++passed_) {
        passing(frames_[passed_]);
    }
    return moment;
}

} // namespace driveloop
