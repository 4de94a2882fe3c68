#include "io/recording/recording_reader.h"

#include "io/recording/mcap_reader.h"
#include "io/recording/recording_codec.h"
#include "io/text/problems.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {

struct RecordingReader::Parts {
    explicit Parts(const std::string& path) : file(path) {}

    template <typename T>
    [[nodiscard]] T verified(std::optional<T> message) const {
        if (!message) {
            file.damaged("a message is malformed");
        }
        return std::move(*message);
    }

    /// Reads one message, and keeps it if it is an entry. Gives false at the end of the file.
    bool advance() {
        ticks.reset();
        sample.reset();
        frames.reset();
        const auto message = file.next();
        if (!message) {
            return false;
        }
        if (message->topic == ticks_topic) {
            ticks = verified(decode_ticks(message->data, run.table));
            const std::uint64_t expected = extent.ticks + extent.lost_ticks;
            if (ticks->first_tick < expected) {
                file.damaged("its ticks are out of order");
            }
            extent.lost_ticks += ticks->first_tick - expected;
            extent.ticks += ticks->size();
        } else if (message->topic == sample_topic) {
            sample = verified(decode_sample(message->data, run.table));
        } else if (message->topic == frames_topic) {
            frames = verified(decode_frames(message->data, run.buses.size()));
        } else if (message->topic == end_topic) {
            extent.lost_ticks = std::max(extent.lost_ticks, verified(decode_end(message->data)));
            extent.closed = true;
        }
        return true;
    }

    template <typename T>
    std::optional<T> next(std::optional<T>& entry) {
        while (advance() && !entry) {
        }
        return std::move(entry);
    }

    McapReader file;
    RecordedRun run;
    RecordingExtent extent;
    std::optional<TickBlock> ticks;
    std::optional<Sample> sample;
    std::optional<std::vector<BusFrame>> frames;
};

RecordingReader::RecordingReader(const std::string& path) : parts_(std::make_unique<Parts>(path)) {
    const auto first = parts_->file.next();
    if (!first || first->topic != run_topic) {
        throw BadInput({path},
                       first ? "this MCAP file is not a Driveloop recording"
                             : "this MCAP file is empty, or was cut short before its first message",
                       "Name a file that `driveloop run --record` wrote.");
    }
    const std::uint16_t version = parts_->verified(decode_version(first->data));
    if (version != recording_version) {
        throw BadInput({path},
                       fmt::format("the recording is in format {}, and this program reads format {}", version,
                                   recording_version),
                       "Use the version of Driveloop that made it, or a later one.");
    }
    parts_->run = parts_->verified(decode_run(first->data));
}

RecordingReader::~RecordingReader() = default;

const RecordedRun& RecordingReader::run() const noexcept {
    return parts_->run;
}

std::optional<TickBlock> RecordingReader::next_ticks() {
    return parts_->next(parts_->ticks);
}

std::optional<Sample> RecordingReader::next_sample() {
    return parts_->next(parts_->sample);
}

std::optional<std::vector<BusFrame>> RecordingReader::next_frames() {
    return parts_->next(parts_->frames);
}

const RecordingExtent& RecordingReader::extent() const noexcept {
    return parts_->extent;
}

std::string describe_gaps(const RecordingExtent& extent) {
    std::string text;
    if (extent.lost_ticks > 0) {
        text = fmt::format("{} ticks are missing, because the disk did not keep up.", extent.lost_ticks);
    }
    if (!extent.closed) {
        text += text.empty() ? "" : " ";
        text += "The recording was cut short: the run may have gone on for longer.";
    }
    return text;
}

std::string summarise_recording(const std::string& path) {
    RecordingReader reader(path);
    std::uint64_t end = 1;
    while (const auto block = reader.next_ticks()) {
        end = block->first_tick + block->size();
    }
    const RecordedRun& run = reader.run();
    const std::string gaps = describe_gaps(reader.extent());
    return fmt::format(
        "a recording by driveloop {}: {:.3f} s in {} ticks of {:g} ms, with {} inputs at every "
        "tick and {} signals at {:g} Hz{}{}",
        run.program_version, static_cast<double>(end - 1) * run.step, reader.extent().ticks, run.step * 1000,
        run.table.inputs().size(), run.table.size(), run.sample_rate, gaps.empty() ? "" : ". ", gaps);
}

} // namespace driveloop
