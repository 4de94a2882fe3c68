#include "io/recording/recording_codec.h"

#include "io/schemas/conversions.h"
#include "io/schemas/recording_bfbs_generated.h"
#include "io/schemas/recording_generated.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

using flatbuffers::FlatBufferBuilder;

/// A verified copy of a message. Inside a chunk, its fields would not be aligned.
template <typename Table>
class Verified {
public:
    explicit Verified(ByteView bytes) : bytes_(bytes.begin(), bytes.end()) {
        flatbuffers::Verifier verifier(bytes_.data(), bytes_.size());
        valid_ = verifier.VerifyBuffer<Table>(nullptr);
    }

    explicit operator bool() const noexcept { return valid_; }
    const Table* operator->() const { return flatbuffers::GetRoot<Table>(bytes_.data()); }

private:
    Bytes bytes_;
    bool valid_ = false;
};

struct VersionOnly : private flatbuffers::Table {
    [[nodiscard]] std::uint16_t version() const { return GetField<std::uint16_t>(field, 0); }
    // NOLINTNEXTLINE(readability-identifier-naming): the verifier calls it by this name
    bool Verify(flatbuffers::Verifier& verifier) const {
        return VerifyTableStart(verifier) && VerifyField<std::uint16_t>(verifier, field, 2) &&
               verifier.EndTable();
    }

    static constexpr flatbuffers::voffset_t field = schema::Run::VT_VERSION;
};

std::size_t check_bytes(std::size_t ticks) {
    return (ticks + 1) / 2;
}

/// Signal by signal, so that one which holds still compresses to almost nothing.
Bytes pack_checks(const TickBlock& block) {
    const std::size_t signals = block.checks.size() / block.size();
    const std::size_t stride = check_bytes(block.size());
    Bytes packed(signals * stride);
    for (std::size_t tick = 0; tick < block.size(); ++tick) {
        const std::uint8_t* checks = &block.checks[tick * signals];
        std::uint8_t* column = &packed[tick / 2];
        for (std::size_t signal = 0; signal < signals; ++signal) {
            column[signal * stride] |= static_cast<std::uint8_t>(checks[signal] << (4 * (tick % 2)));
        }
    }
    return packed;
}

Bytes unpack_checks(const std::uint8_t* packed, std::size_t ticks, std::size_t signals) {
    const std::size_t stride = check_bytes(ticks);
    Bytes checks(ticks * signals);
    for (std::size_t tick = 0; tick < ticks; ++tick) {
        for (std::size_t signal = 0; signal < signals; ++signal) {
            checks[(tick * signals) + signal] =
                (packed[(signal * stride) + (tick / 2)] >> (4 * (tick % 2))) & 15;
        }
    }
    return checks;
}

} // namespace

ByteView recording_schema() {
    return {schema::RunBinarySchema::data(), schema::RunBinarySchema::size()};
}

Bytes encode_run(const RecordedRun& run) {
    FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<schema::Signal>> signals;
    signals.reserve(run.table.size());
    for (SignalId id = 0; id < run.table.size(); ++id) {
        signals.push_back(pack_signal(builder, run.table[id]));
    }
    std::vector<flatbuffers::Offset<flatbuffers::String>> buses;
    buses.reserve(run.buses.size());
    for (const std::string& bus : run.buses) {
        buses.push_back(builder.CreateString(bus));
    }
    builder.Finish(schema::CreateRunDirect(builder, run.may_branch ? branching_version : recording_version,
                                           run.program_version.c_str(), run.settings.c_str(), run.step,
                                           run.sample_rate, &signals, &buses));
    return finished_bytes(builder);
}

Bytes encode_ticks(const TickBlock& block) {
    FlatBufferBuilder builder;
    const Bytes checks = pack_checks(block);
    builder.Finish(
        schema::CreateTicksDirect(builder, block.first_tick, &block.inputs, &block.digests, &checks));
    return finished_bytes(builder);
}

Bytes encode_sample(const Sample& sample) {
    FlatBufferBuilder builder((sample.values.size() * sizeof(double)) + 64);
    builder.Finish(schema::CreateSampleDirect(builder, sample.tick, &sample.values));
    return finished_bytes(builder);
}

Bytes encode_frames(const std::vector<BusFrame>& frames) {
    FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<schema::Frame>> stored;
    stored.reserve(frames.size());
    for (const auto& [tick, bus, sent, frame] : frames) {
        stored.push_back(schema::CreateFrame(builder, tick, bus, sent, flagged_id(frame), frame.fd,
                                             frame.bit_rate_switch,
                                             builder.CreateVector(frame.data.data(), frame.size)));
    }
    builder.Finish(schema::CreateFramesDirect(builder, &stored));
    return finished_bytes(builder);
}

Bytes encode_rewind(const Rewind& rewind) {
    FlatBufferBuilder builder;
    builder.Finish(schema::CreateRewind(builder, rewind.left_at, rewind.back_to));
    return finished_bytes(builder);
}

Bytes encode_end(std::uint64_t lost_ticks) {
    FlatBufferBuilder builder;
    builder.Finish(schema::CreateEnd(builder, lost_ticks));
    return finished_bytes(builder);
}

std::optional<std::uint16_t> decode_version(ByteView run) {
    const Verified<VersionOnly> stored(run);
    return stored ? std::optional(stored->version()) : std::nullopt;
}

std::optional<RecordedRun> decode_run(ByteView bytes) {
    const Verified<schema::Run> stored(bytes);
    const auto positive = [](double value) { return std::isfinite(value) && value > 0; };
    if (!stored || !positive(stored->step()) || !positive(stored->sample_rate())) {
        return std::nullopt;
    }
    RecordedRun run{.program_version = stored->program_version()->str(),
                    .settings = stored->settings()->str(),
                    .step = stored->step(),
                    .sample_rate = stored->sample_rate(),
                    .may_branch = stored->version() == branching_version};
    TextBudget budget(bytes.size());
    for (const schema::Signal* entry : *stored->signals()) {
        const SignalInfo signal = unpack_signal(*entry, budget);
        if (budget.exceeded() || run.table.find(signal.name)) {
            return std::nullopt;
        }
        signal.input ? run.table.add_input(signal) : run.table.add_output(signal);
    }
    if (const auto* buses = stored->buses()) {
        constexpr std::size_t most = 256; // buses, and characters of a name
        for (const flatbuffers::String* bus : *buses) {
            if (bus->size() > most || run.buses.size() == most) {
                return std::nullopt;
            }
            run.buses.push_back(bus->str());
        }
    }
    return run;
}

std::optional<TickBlock> decode_ticks(ByteView bytes, const SignalTable& table) {
    const Verified<schema::Ticks> stored(bytes);
    if (!stored) {
        return std::nullopt;
    }
    const std::size_t ticks = stored->digests()->size();
    if (stored->inputs()->size() != ticks * table.inputs().size() ||
        stored->checks()->size() != check_bytes(ticks) * table.size()) {
        return std::nullopt;
    }
    return TickBlock{.first_tick = stored->first_tick(),
                     .inputs = to_vector(*stored->inputs()),
                     .digests = to_vector(*stored->digests()),
                     .checks = unpack_checks(stored->checks()->data(), ticks, table.size())};
}

std::optional<Sample> decode_sample(ByteView bytes, const SignalTable& table) {
    const Verified<schema::Sample> stored(bytes);
    if (!stored || stored->values()->size() != table.size()) {
        return std::nullopt;
    }
    return Sample{.tick = stored->tick(), .values = to_vector(*stored->values())};
}

std::optional<std::vector<BusFrame>> decode_frames(ByteView bytes, std::size_t buses) {
    const Verified<schema::Frames> stored(bytes);
    if (!stored) {
        return std::nullopt;
    }
    std::vector<BusFrame> frames;
    for (const schema::Frame* entry : *stored->frames()) {
        CanFrame frame = frame_with_flagged_id(entry->id());
        frame.fd = entry->fd();
        frame.bit_rate_switch = entry->bit_rate_switch();
        frame.size = static_cast<std::uint8_t>(entry->data()->size());
        if (entry->bus() >= buses || frame.size != entry->data()->size() || !is_valid(frame)) {
            return std::nullopt;
        }
        std::copy_n(entry->data()->data(), frame.size, frame.data.begin());
        frames.push_back({entry->tick(), entry->bus(), entry->sent(), frame});
    }
    return frames;
}

std::optional<Rewind> decode_rewind(ByteView bytes) {
    const Verified<schema::Rewind> stored(bytes);
    if (!stored || stored->back_to() >= stored->left_at()) {
        return std::nullopt;
    }
    return Rewind{stored->left_at(), stored->back_to()};
}

std::optional<std::uint64_t> decode_end(ByteView bytes) {
    const Verified<schema::End> stored(bytes);
    return stored ? std::optional(stored->lost_ticks()) : std::nullopt;
}

} // namespace driveloop
