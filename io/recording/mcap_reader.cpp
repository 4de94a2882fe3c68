#include "io/recording/mcap_reader.h"

#include "io/text/problems.h"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace driveloop {
namespace {

constexpr std::uint64_t largest_record = std::uint64_t{64} << 20;
constexpr std::uint64_t record_head = 9;
constexpr std::uint64_t most_packing = 10'000; // times, over the whole file so far
constexpr std::size_t longest_topic = 256;

/// Takes little-endian fields from the front of a record.
class Fields {
public:
    Fields(ByteView bytes, const McapReader& reader) : left_(bytes), reader_(&reader) {}

    ByteView bytes(std::uint64_t count) {
        if (count > left_.size()) {
            reader_->damaged("a record is shorter than its contents");
        }
        const ByteView taken = left_.first(count);
        left_ = left_.subspan(count);
        return taken;
    }
    template <typename T>
    T number() {
        std::uint64_t value = 0;
        const ByteView taken = bytes(sizeof(T));
        for (std::size_t i = 0; i < sizeof(T); ++i) {
            value |= std::uint64_t{taken[i]} << (8 * i);
        }
        return static_cast<T>(value);
    }
    std::string text() {
        const ByteView taken = bytes(number<std::uint32_t>());
        return {taken.begin(), taken.end()};
    }
    [[nodiscard]] ByteView rest() const noexcept { return left_; }

private:
    ByteView left_;
    const McapReader* reader_;
};

bool magic_at(std::ifstream& file, std::uint64_t position) {
    std::array<char, mcap_magic.size()> found{};
    file.clear();
    file.seekg(static_cast<std::streamoff>(position));
    file.read(found.data(), found.size());
    return std::ranges::equal(found, mcap_magic, {}, [](char c) { return static_cast<std::uint8_t>(c); });
}

} // namespace

McapReader::McapReader(const std::string& path) : path_(path) {
    std::error_code error;
    file_size_ = std::filesystem::file_size(path, error);
    if (!error) {
        file_.open(path, std::ios::binary);
        error.assign(file_.is_open() ? 0 : errno, std::generic_category());
    }
    if (error) {
        throw BadInput({path}, "cannot read the recording: " + error.message(),
                       "Name a file that `driveloop run --record` wrote.");
    }
    has_footer_ = file_size_ >= 2 * mcap_magic.size() && magic_at(file_, file_size_ - mcap_magic.size());
    if (!magic_at(file_, 0)) {
        throw BadInput({path}, file_size_ == 0 ? "the file is empty" : "this is not an MCAP file",
                       "Name a file that `driveloop run --record` wrote.");
    }
    position_ = mcap_magic.size();
    crc_ = mcap_crc(mcap_magic);
}

void McapReader::damaged(std::string_view what) const {
    throw BadInput({path_}, fmt::format("the recording is damaged at byte {}: {}", record_start_, what),
                   fmt::format("Copy it again from its source. Its first {} bytes can be read on their own.",
                               record_start_));
}

std::optional<McapMessage> McapReader::next() {
    while (const auto record = next_record()) {
        Fields fields(record->body, *this);
        if (record->opcode == McapOpcode::chunk) {
            open_chunk(record->body);
        } else if (record->opcode == McapOpcode::channel) {
            const auto id = fields.number<std::uint16_t>();
            fields.number<std::uint16_t>(); // its schema
            topics_[id] = fields.text();
            if (topics_[id].size() > longest_topic) {
                damaged(fmt::format("a topic's name is longer than {} bytes", longest_topic));
            }
        } else if (record->opcode == McapOpcode::message) {
            const auto topic = topics_.find(fields.number<std::uint16_t>());
            if (topic == topics_.end()) {
                damaged("a message belongs to no channel");
            }
            fields.bytes(4 + 8 + 8); // its sequence number and times
            return McapMessage{topic->second, fields.rest()};
        }
    }
    return std::nullopt;
}

std::optional<McapReader::Record> McapReader::next_record() {
    if (chunk_left_.empty()) {
        return ended_ ? std::nullopt : next_in_file();
    }
    Fields fields(chunk_left_, *this);
    const auto opcode = fields.number<McapOpcode>();
    if (opcode == McapOpcode::chunk) {
        damaged("one chunk lies inside another");
    }
    const ByteView body = fields.bytes(fields.number<std::uint64_t>());
    chunk_left_ = fields.rest();
    return Record{opcode, body};
}

std::optional<McapReader::Record> McapReader::next_in_file() {
    record_start_ = position_;
    const std::uint32_t crc_before = crc_;
    // A power cut can leave zeros, which are no opcode, where the end of the file should be.
    if (read(record_, record_head) && record_.front() != 0) {
        Fields head(record_, *this);
        const auto opcode = head.number<McapOpcode>();
        if (read(record_, head.number<std::uint64_t>())) {
            ended_ = opcode == McapOpcode::data_end;
            const auto stored_crc = ended_ ? Fields(record_, *this).number<std::uint32_t>() : 0;
            if (stored_crc != 0 && stored_crc != crc_before) {
                throw BadInput({path_}, "the recording is damaged: the checksum of its data is wrong",
                               "Copy it again from its source.");
            }
            return Record{opcode, record_};
        }
    }
    if (has_footer_) {
        damaged("a record has an impossible type or length");
    }
    ended_ = true;
    return std::nullopt;
}

bool McapReader::read(Bytes& into, std::uint64_t count) {
    if (count > file_size_ - position_) {
        return false;
    }
    if (count > largest_record) {
        damaged("a record is larger than 64 MiB");
    }
    into.resize(count);
    if (!file_.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(count))) {
        damaged("it cannot be read from the disk");
    }
    position_ += count;
    crc_ = mcap_crc(into, crc_);
    return true;
}

void McapReader::open_chunk(ByteView body) {
    Fields fields(body, *this);
    fields.bytes(8 + 8); // its times
    const auto size = fields.number<std::uint64_t>();
    const auto crc = fields.number<std::uint32_t>();
    const std::string compression = fields.text();
    const ByteView packed = fields.bytes(fields.number<std::uint64_t>());
    if (size > largest_record) {
        damaged("a chunk is larger than 64 MiB");
    }
    unpacked_ += size;
    if (unpacked_ > largest_record + most_packing * position_) {
        damaged(fmt::format("its chunks unpack to more than {} times their size", most_packing));
    }
    if (compression.empty()) {
        chunk_.assign(packed.begin(), packed.end());
    } else if (compression == "zstd") {
        chunk_.resize(size);
        if (ZSTD_decompress(chunk_.data(), size, packed.data(), packed.size()) != size) {
            damaged("a chunk cannot be decompressed");
        }
    } else {
        throw BadInput({path_}, "this MCAP file has a chunk that is compressed, but not with zstd",
                       "Name a file that `driveloop run --record` wrote.");
    }
    if (crc != 0 && crc != mcap_crc(chunk_)) {
        damaged("the checksum of a chunk is wrong");
    }
    chunk_left_ = chunk_;
}

} // namespace driveloop
