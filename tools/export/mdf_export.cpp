#include "tools/export/mdf_export.h"

#include "io/mdf/mdf_writer.h"
#include "io/recording/recording_reader.h"

#include <fmt/core.h>

#include <map>

namespace driveloop {
namespace {

constexpr std::uint32_t time_bytes = 8;
constexpr std::uint32_t frame_head_bytes = 8;

/// Bus logging has a group for each bus and kind of frame.
using FrameKind = std::pair<std::uint8_t, bool>; // the bus, and whether it is remote

MdfGroup signal_group(const SignalTable& table, const std::vector<SignalId>& signals) {
    MdfGroup group{.name = "signals", .record_bytes = time_bytes};
    for (const SignalId id : signals) {
        const SignalInfo& signal = table[id];
        group.channels.push_back({.name = signal.name,
                                  .first_bit = 8 * group.record_bytes,
                                  .unit = signal.unit == "1" ? "" : signal.unit,
                                  .comment = signal.meaning});
        group.record_bytes += sizeof(double);
    }
    return group;
}

/// The names are those of ASAM's bus logging. frame_record() fills the layout.
MdfGroup frame_group(const std::string& bus, bool remote, std::uint32_t data_bytes) {
    const std::string name = remote ? "CAN_RemoteFrame" : "CAN_DataFrame";
    MdfChannel frame{name, MdfType::bytes, 8 * time_bytes, 8 * (frame_head_bytes + data_bytes)};
    const auto add = [&](const char* member, std::uint32_t first_bit, std::uint32_t bits,
                         MdfType type = MdfType::unsigned_integer) {
        frame.members.push_back({name + "." + member, type, frame.first_bit + first_bit, bits});
    };
    add("BusChannel", 0, 8);
    add("ID", 32, 29);
    add("IDE", 63, 1);
    add("DLC", 8, 4);
    add("DataLength", 16, 7);
    add("Dir", 24, 1);
    if (!remote) {
        add("DataBytes", 8 * frame_head_bytes, 8 * data_bytes, MdfType::bytes);
        add("EDL", 25, 1);
        add("BRS", 26, 1);
    }
    return {name, bus, time_bytes + frame_head_bytes + data_bytes, {frame}};
}

std::string frame_record(const BusFrame& entry, double step, std::uint32_t data_bytes) {
    const CanFrame& frame = entry.frame;
    std::string record;
    put_bytes(record, static_cast<double>(entry.tick) * step);
    put_bytes(record, static_cast<std::uint8_t>(entry.bus + 1));
    put_bytes(record, length_code(frame.size));
    put_bytes(record, frame.size);
    put_bytes(record, static_cast<std::uint8_t>((entry.sent ? 1 : 0) + (frame.fd ? 2 : 0) +
                                                (frame.bit_rate_switch ? 4 : 0)));
    put_bytes(record, frame.id | (frame.extended ? extended_id_flag : 0));
    return record.append(frame.data.begin(), frame.data.begin() + data_bytes);
}

template <typename Use>
void for_each_frame(const std::string& path, std::optional<std::size_t> branch, Use use) {
    RecordingReader recording(path, branch);
    while (const auto frames = recording.next_frames()) {
        for (const BusFrame& entry : *frames) {
            use(FrameKind{entry.bus, entry.frame.remote}, entry);
        }
    }
}

std::uint64_t add_frames(const std::string& path, std::optional<std::size_t> branch, const RecordedRun& run,
                         MdfWriter& writer) {
    std::map<FrameKind, std::uint32_t> data_bytes;
    for_each_frame(path, branch, [&](FrameKind kind, const BusFrame& entry) {
        const std::size_t room = entry.frame.remote ? 0
                                 : entry.frame.fd   ? fd_frame_bytes
                                                    : classic_frame_bytes;
        data_bytes[kind] = std::max(data_bytes[kind], static_cast<std::uint32_t>(room));
    });
    std::uint64_t count = 0;
    for (const auto& group : data_bytes) {
        writer.begin_group(frame_group(run.buses.at(group.first.first), group.first.second, group.second));
        for_each_frame(path, branch, [&](FrameKind kind, const BusFrame& entry) {
            if (kind == group.first) {
                writer.add_record(frame_record(entry, run.step, group.second));
                ++count;
            }
        });
    }
    return count;
}

} // namespace

MdfCounts export_mdf(const std::string& recording, std::optional<std::size_t> branch,
                     const std::vector<SignalId>& signals, std::ostream& out) {
    RecordingReader reader(recording, branch);
    const RecordedRun& run = reader.run();
    MdfWriter writer(out);
    MdfCounts counts;
    writer.begin_group(signal_group(run.table, signals));
    for (std::string record; const auto sample = reader.next_sample(); record.clear()) {
        put_bytes(record, static_cast<double>(sample->tick) * run.step);
        for (const SignalId id : signals) {
            put_bytes(record, sample->values[id]);
        }
        writer.add_record(record);
        ++counts.samples;
    }
    counts.frames = run.buses.empty() ? 0 : add_frames(recording, branch, run, writer);
    writer.finish(fmt::format("Simulated by Driveloop {} with a step of {:g} ms", run.program_version,
                              1000 * run.step));
    return counts;
}

} // namespace driveloop
