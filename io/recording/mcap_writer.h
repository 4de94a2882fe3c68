#pragma once

#include "io/recording/mcap_format.h"

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace driveloop {

/// Writes FlatBuffers messages to an MCAP file, in zstd chunks with CRCs and indexes.
/// Each call throws std::system_error if the file cannot be written.
class McapWriter {
public:
    McapWriter(const std::string& path, std::string_view library);

    /// `type` is the table's full name, and `schema` the binary schema. Gives the channel's number.
    std::uint16_t add_channel(std::string_view topic, std::string_view type, ByteView schema);
    /// Times, in ns, must not go back.
    void write(std::uint16_t channel, std::uint64_t time, ByteView message);
    /// Ends the chunk and hands it to the system, so that it outlives this process.
    void flush();
    /// Writes the summary and closes the file.
    void finish();

    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

private:
    struct Channel {
        std::uint64_t messages = 0;
        Bytes index; ///< the time and offset of each of its messages in the open chunk
    };
    struct Closer {
        void operator()(std::FILE* file) const noexcept { std::fclose(file); }
    };

    void put(ByteView bytes);
    void put_record(McapOpcode opcode, ByteView body);
    [[nodiscard]] Bytes statistics() const;

    std::unique_ptr<std::FILE, Closer> file_;
    std::uint64_t size_ = 0;
    std::uint32_t crc_ = 0; ///< of the section being written
    std::vector<Channel> channels_;
    Bytes chunk_;
    std::uint64_t chunk_start_time_ = 0;
    std::uint64_t first_time_ = 0;
    std::uint64_t last_time_ = 0;
    std::uint32_t chunk_count_ = 0;
    // The records that the summary repeats or gathers.
    Bytes schema_records_;
    Bytes channel_records_;
    Bytes chunk_index_records_;
};

} // namespace driveloop
