#include "io/recording/recording_reader.h"

#include "io/recording/mcap_reader.h"
#include "io/recording/recording_codec.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace driveloop {
namespace {

constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();

std::vector<Rewind> find_rewinds(const std::string& path) {
    constexpr std::size_t most_rewinds = 100'000;
    McapReader file(path);
    std::vector<Rewind> rewinds;
    while (const auto message = file.next()) {
        if (message->topic == rewind_topic) {
            const auto rewind = decode_rewind(message->data);
            if (!rewind) {
                file.damaged("a message is malformed");
            }
            rewinds.push_back(*rewind);
            if (rewinds.size() > most_rewinds) {
                file.damaged(fmt::format("it has more than {} rewinds", most_rewinds));
            }
        }
    }
    return rewinds;
}

void cut_after(std::uint64_t last, TickBlock& block, const SignalTable& table) {
    const std::size_t kept = std::min<std::uint64_t>(block.size() - 1, last - block.first_tick) + 1;
    block.inputs.resize(kept * table.inputs().size());
    block.digests.resize(kept);
    block.checks.resize(kept * table.size());
}

} // namespace

struct RecordingReader::Parts {
    explicit Parts(const std::string& path) : file(path) {}

    template <typename T>
    [[nodiscard]] T verified(std::optional<T> message) const {
        if (!message) {
            file.damaged("a message is malformed");
        }
        return std::move(*message);
    }

    /// Of the stretch that is being read, the last tick that no rewind up to the chosen branch took back.
    [[nodiscard]] std::uint64_t last_tick() const {
        return passed_rewinds < last_ticks.size() ? last_ticks[passed_rewinds] : endless;
    }

    void choose_branch(std::size_t chosen) {
        branch = chosen;
        last_ticks.resize(branch);
        std::uint64_t last = endless;
        for (std::size_t i = branch; i-- > 0;) {
            last_ticks[i] = last = std::min(last, rewinds[i].back_to);
        }
    }

    void take_ticks(TickBlock block) {
        if (block.size() == 0 || block.first_tick > last_tick()) {
            return;
        }
        cut_after(last_tick(), block, run.table);
        const std::uint64_t expected = extent.ticks + extent.lost_ticks;
        if (block.first_tick < expected) {
            file.damaged("its ticks are out of order");
        }
        extent.lost_ticks += block.first_tick - expected;
        extent.ticks += block.size();
        ticks = std::move(block);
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
        if (message->topic == rewind_topic) {
            ++passed_rewinds;
        } else if (passed_rewinds > branch) {
            extent.closed = extent.closed || message->topic == end_topic;
        } else if (message->topic == ticks_topic) {
            take_ticks(verified(decode_ticks(message->data, run.table)));
        } else if (message->topic == sample_topic) {
            sample = verified(decode_sample(message->data, run.table));
            if (sample->tick > last_tick()) {
                sample.reset();
            }
        } else if (message->topic == frames_topic) {
            frames = verified(decode_frames(message->data, run.buses.size()));
            std::erase_if(*frames, [last = last_tick()](const BusFrame& frame) { return frame.tick > last; });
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
    std::vector<Rewind> rewinds;
    std::size_t branch = 0;
    std::vector<std::uint64_t> last_ticks;
    std::size_t passed_rewinds = 0;
    RecordingExtent extent;
    std::optional<TickBlock> ticks;
    std::optional<Sample> sample;
    std::optional<std::vector<BusFrame>> frames;
};

RecordingReader::RecordingReader(const std::string& path, std::optional<std::size_t> branch)
    : parts_(std::make_unique<Parts>(path)) {
    const auto first = parts_->file.next();
    if (!first || first->topic != run_topic) {
        throw BadInput({path},
                       first ? "this MCAP file is not a Driveloop recording"
                             : "this MCAP file is empty, or was cut short before its first message",
                       "Name a file that `driveloop run --record` wrote.");
    }
    const std::uint16_t version = parts_->verified(decode_version(first->data));
    if (version != recording_version && version != branching_version) {
        throw BadInput({path},
                       fmt::format("the recording is in format {}, and this program reads formats {} and {}",
                                   version, recording_version, branching_version),
                       "Use the version of Driveloop that made it, or a later one.");
    }
    parts_->run = parts_->verified(decode_run(first->data));
    if (parts_->run.may_branch) {
        parts_->rewinds = find_rewinds(path);
    }
    const std::size_t last = parts_->rewinds.size();
    if (branch && *branch > last) {
        throw BadInput({path}, fmt::format("the recording has no branch {}", *branch + 1),
                       last == 0 ? "It was never rewound, so leave out --branch." : describe_branches(*this));
    }
    parts_->choose_branch(branch.value_or(last));
}

RecordingReader::~RecordingReader() = default;

const RecordedRun& RecordingReader::run() const noexcept {
    return parts_->run;
}

const std::vector<Rewind>& RecordingReader::rewinds() const noexcept {
    return parts_->rewinds;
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

std::optional<std::size_t> parse_branch(const std::string& text) {
    if (text.empty()) {
        return std::nullopt;
    }
    std::size_t number = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number == 0) {
        throw BadInput({"--branch"}, in_quotes(text) + " is not the number of a branch",
                       "The first is 1; driveloop check lists them.");
    }
    return number - 1;
}

std::string describe_branches(const RecordingReader& recording) {
    const std::vector<Rewind>& rewinds = recording.rewinds();
    const auto time = [&](std::uint64_t tick) { return static_cast<double>(tick) * recording.run().step; };
    std::vector<std::string> each;
    each.reserve(rewinds.size());
    for (const Rewind& rewind : rewinds) {
        each.push_back(fmt::format("branch {} went back from {:.3f} s to {:.3f} s", each.size() + 2,
                                   time(rewind.left_at), time(rewind.back_to)));
    }
    return each.empty() ? "" : fmt::format("It has {} branches: {}.", each.size() + 1, joined(each, "; "));
}

std::string summarise_recording(const std::string& path) {
    RecordingReader reader(path);
    std::uint64_t end = 1;
    while (const auto block = reader.next_ticks()) {
        end = block->first_tick + block->size();
    }
    const RecordedRun& run = reader.run();
    const std::string gaps(trimmed(describe_branches(reader) + ' ' + describe_gaps(reader.extent())));
    return fmt::format(
        "a recording by driveloop {}: {:.3f} s in {} ticks of {:g} ms, with {} inputs at every "
        "tick and {} signals at {:g} Hz{}{}",
        run.program_version, static_cast<double>(end - 1) * run.step, reader.extent().ticks, run.step * 1000,
        run.table.inputs().size(), run.table.size(), run.sample_rate, gaps.empty() ? "" : ". ", gaps);
}

} // namespace driveloop
