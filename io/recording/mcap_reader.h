#pragma once

#include "io/recording/mcap_format.h"

#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace driveloop {

/// Both views last until the reader moves on.
struct McapMessage {
    std::string_view topic;
    ByteView data;
};

/// Reads the messages of an MCAP file in the order written, checking its CRCs. It needs no index, so a file
/// that was cut short is read up to its last whole chunk. Throws BadInput for anything else that is wrong.
class McapReader {
public:
    explicit McapReader(const std::string& path);

    std::optional<McapMessage> next();

    /// Throws BadInput, naming the place that has been reached.
    [[noreturn]] void damaged(std::string_view what) const;

private:
    struct Record {
        McapOpcode opcode;
        ByteView body;
    };

    std::optional<Record> next_record();
    std::optional<Record> next_in_file();
    bool read(Bytes& into, std::uint64_t count);
    void open_chunk(ByteView body);

    std::string path_;
    std::ifstream file_;
    std::uint64_t file_size_ = 0;
    std::uint64_t position_ = 0;
    std::uint64_t record_start_ = 0;
    std::uint64_t unpacked_ = 0; ///< bytes, of the chunks so far
    std::uint32_t crc_ = 0;      ///< of the file up to position_
    bool has_footer_ = false;
    bool ended_ = false;
    Bytes record_;
    Bytes chunk_;
    ByteView chunk_left_;
    std::map<std::uint16_t, std::string> topics_;
};

} // namespace driveloop
