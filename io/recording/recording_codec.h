#pragma once

#include "io/can/frame.h"
#include "io/recording/mcap_format.h"
#include "io/recording/recording.h"

#include <optional>
#include <string_view>

// Turns the messages of a recording into the FlatBuffers of io/schemas/recording.fbs and back.

namespace driveloop {

inline constexpr std::string_view run_topic = "/run";
inline constexpr std::string_view ticks_topic = "/ticks";
inline constexpr std::string_view sample_topic = "/signals";
inline constexpr std::string_view frames_topic = "/can";
inline constexpr std::string_view rewind_topic = "/rewinds";
inline constexpr std::string_view end_topic = "/end";

/// The binary schema, which lets any viewer decode the messages.
ByteView recording_schema();

Bytes encode_run(const RecordedRun& run);
Bytes encode_ticks(const TickBlock& block);
Bytes encode_sample(const Sample& sample);
Bytes encode_frames(const std::vector<BusFrame>& frames);
Bytes encode_rewind(const Rewind& rewind);
Bytes encode_end(std::uint64_t lost_ticks);

// Each verifies its bytes, and gives nothing if they are malformed or do not suit the table.

/// Needs only the one field that every version has.
std::optional<std::uint16_t> decode_version(ByteView run);
std::optional<RecordedRun> decode_run(ByteView bytes);
std::optional<TickBlock> decode_ticks(ByteView bytes, const SignalTable& table);
std::optional<Sample> decode_sample(ByteView bytes, const SignalTable& table);
std::optional<std::vector<BusFrame>> decode_frames(ByteView bytes, std::size_t buses);
std::optional<Rewind> decode_rewind(ByteView bytes);
std::optional<std::uint64_t> decode_end(ByteView bytes);

} // namespace driveloop
