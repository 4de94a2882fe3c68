// A whole .mcap file, or else the one that has a message for each part, on the topic of its name.

#include "io/recording/mcap_writer.h"
#include "io/recording/recording_codec.h"
#include "io/recording/recording_reader.h"
#include "tests/fuzz/targets/parsers.h"
#include "tests/io/bare_signals.h"

#include <sstream>

namespace driveloop::fuzz {
namespace {

std::string little_endian(std::uint64_t value, std::size_t size) {
    std::string bytes;
    for (; bytes.size() < size; value >>= 8U) {
        bytes += static_cast<char>(value);
    }
    return bytes;
}

std::string record(McapOpcode opcode, const std::string& body) {
    return static_cast<char>(opcode) + little_endian(body.size(), 8) + body;
}

/// Without compression or checksums, which no changed file would get past.
std::string plain_mcap(const Parts& messages) {
    std::string records;
    for (const Part& message : messages) {
        const std::string topic = little_endian(message.name.size() + 1, 4) + '/' + message.name;
        records += record(McapOpcode::channel, std::string(4, '\0') + topic);
        records += record(McapOpcode::message, std::string(22, '\0') + message.bytes);
    }
    const std::string size = little_endian(records.size(), 8);
    return std::string(mcap_magic.begin(), mcap_magic.end()) +
           record(McapOpcode::chunk, std::string(16, '\0') + size + std::string(8, '\0') + size + records);
}

std::string written_mcap(const Parts& messages) {
    const std::string path = scratch_folder() + "seed.mcap";
    McapWriter writer(path, "fuzz");
    for (const Part& message : messages) {
        writer.write(writer.add_channel('/' + message.name, "Any", {}), 0, message.raw());
    }
    writer.finish();
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

} // namespace

void read_recording(const Parts& parts) {
    const Part& first = parts.front();
    const std::string path = write_files({{"a.mcap", first.name == "run" ? plain_mcap(parts) : first.bytes}});
    summarise_recording(path);
    for (RecordingReader reader(path, 0); reader.next_sample();) {
    }
}

std::vector<Parts> recording_seeds() {
    RecordedRun run{"0.1.0", "a = 1", 0.001, 100};
    run.table = BareSignals().table;
    run.buses = {"chassis"};
    run.may_branch = true;
    const auto ticks = [&](std::uint64_t first) {
        TickBlock block{first};
        block.digests.resize(2);
        block.inputs.resize(2 * run.table.inputs().size());
        block.checks.resize(2 * run.table.size());
        return Part::of("ticks", encode_ticks(block));
    };
    const Parts messages{Part::of("run", encode_run(run)),
                         ticks(0),
                         Part::of("signals", encode_sample({1, std::vector<double>(run.table.size())})),
                         Part::of("can", encode_frames({{.tick = 1, .frame = {.id = 0x123, .size = 8}}})),
                         Part::of("rewinds", encode_rewind({1, 0})),
                         ticks(1),
                         Part::of("end", encode_end(0))};
    return {messages, {{"a.mcap", plain_mcap(messages)}}, {{"a.mcap", written_mcap(messages)}}};
}

} // namespace driveloop::fuzz
