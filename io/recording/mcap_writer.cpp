#include "io/recording/mcap_writer.h"

#include "io/files/patient_file.h"

#include <zstd.h>

#include <concepts>
#include <system_error>

namespace driveloop {
namespace {

constexpr std::size_t full_chunk = std::size_t{1} << 20;
constexpr int compression_level = 1; // full-precision numbers gain little from a slower one
constexpr std::string_view compression = "zstd";
constexpr std::string_view encoding = "flatbuffer";

template <std::unsigned_integral T>
void append_field(Bytes& out, T value) {
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        out.push_back(static_cast<std::uint8_t>(std::uint64_t{value} >> (8 * i)));
    }
}

void append_field(Bytes& out, McapOpcode opcode) {
    out.push_back(static_cast<std::uint8_t>(opcode));
}

void append_field(Bytes& out, ByteView bytes) {
    out.insert(out.end(), bytes.begin(), bytes.end());
}

std::uint32_t length32(const auto& range) {
    return static_cast<std::uint32_t>(range.size());
}

std::uint64_t length64(const auto& range) {
    return range.size();
}

void append_field(Bytes& out, std::string_view text) {
    append_field(out, length32(text));
    out.insert(out.end(), text.begin(), text.end());
}

/// Each integer takes the width of its type.
void append(Bytes& out, const auto&... values) {
    (append_field(out, values), ...);
}

Bytes fields(const auto&... values) {
    Bytes out;
    append(out, values...);
    return out;
}

Bytes record(McapOpcode opcode, ByteView body) {
    return fields(opcode, length64(body), body);
}

Bytes compress(ByteView bytes) {
    Bytes packed(ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), compression_level);
    if (ZSTD_isError(size) != 0) {
        throw std::system_error(std::make_error_code(std::errc::not_enough_memory));
    }
    packed.resize(size);
    return packed;
}

void require(bool succeeded) {
    if (!succeeded) {
        throw std::system_error(last_file_error());
    }
}

} // namespace

McapWriter::McapWriter(const std::string& path, std::string_view library)
    : file_(open_patient_file(path == "-" ? "./-" : path)) {
    require(file_ != nullptr);
    put(mcap_magic);
    put_record(McapOpcode::header, fields(std::string_view(), library));
}

std::uint16_t McapWriter::add_channel(std::string_view topic, std::string_view type, ByteView schema) {
    channels_.emplace_back();
    const auto id = static_cast<std::uint16_t>(channels_.size());
    const std::uint32_t no_metadata = 0;
    const Bytes schema_record =
        record(McapOpcode::schema, fields(id, type, encoding, length32(schema), schema));
    const Bytes channel_record = record(McapOpcode::channel, fields(id, id, topic, encoding, no_metadata));
    put(fields(schema_record, channel_record));
    append(schema_records_, schema_record);
    append(channel_records_, channel_record);
    return id;
}

void McapWriter::write(std::uint16_t channel, std::uint64_t time, ByteView message) {
    if (chunk_.empty()) {
        chunk_start_time_ = time;
        first_time_ = chunk_count_ == 0 ? time : first_time_;
    }
    last_time_ = time;
    Channel& stream = channels_.at(channel - 1U);
    append(stream.index, time, length64(chunk_));
    const Bytes head = fields(channel, static_cast<std::uint32_t>(++stream.messages), time, time);
    append(chunk_, McapOpcode::message, length64(head) + length64(message), head, message);
    if (chunk_.size() >= full_chunk) {
        flush();
    }
}

void McapWriter::flush() {
    if (chunk_.empty()) {
        return;
    }
    const Bytes packed = compress(chunk_);
    const std::uint64_t start = size_;
    put_record(McapOpcode::chunk, fields(chunk_start_time_, last_time_, length64(chunk_), mcap_crc(chunk_),
                                         compression, length64(packed), packed));
    const std::uint64_t end = size_;

    Bytes index_offsets;
    std::uint16_t id = 0;
    for (Channel& channel : channels_) {
        ++id;
        if (!channel.index.empty()) {
            append(index_offsets, id, size_);
            put_record(McapOpcode::message_index, fields(id, length32(channel.index), channel.index));
            channel.index.clear();
        }
    }
    append(chunk_index_records_,
           record(McapOpcode::chunk_index,
                  fields(chunk_start_time_, last_time_, start, end - start, length32(index_offsets),
                         index_offsets, size_ - end, compression, length64(packed), length64(chunk_))));
    ++chunk_count_;
    chunk_.clear();
    require(std::fflush(file_.get()) == 0);
}

void McapWriter::finish() {
    flush();
    put_record(McapOpcode::data_end, fields(crc_));

    crc_ = 0;
    const std::uint64_t summary_start = size_;
    Bytes offsets;
    const auto put_group = [&](McapOpcode opcode, ByteView records) {
        append(offsets, record(McapOpcode::summary_offset, fields(opcode, size_, length64(records))));
        put(records);
    };
    put_group(McapOpcode::schema, schema_records_);
    put_group(McapOpcode::channel, channel_records_);
    put_group(McapOpcode::statistics, record(McapOpcode::statistics, statistics()));
    put_group(McapOpcode::chunk_index, chunk_index_records_);
    const std::uint64_t offsets_start = size_;
    put(offsets);

    // The summary's CRC covers the footer as far as the CRC itself.
    const std::uint64_t footer_length = 20;
    put(fields(McapOpcode::footer, footer_length, summary_start, offsets_start));
    put(fields(crc_, mcap_magic));
    require(std::fclose(file_.release()) == 0);
}

Bytes McapWriter::statistics() const {
    Bytes counts;
    std::uint64_t total = 0;
    std::uint16_t id = 0;
    for (const Channel& channel : channels_) {
        append(counts, ++id, channel.messages);
        total += channel.messages;
    }
    const std::uint16_t schemas = id;
    const std::uint32_t attachments = 0;
    const std::uint32_t metadata = 0;
    return fields(total, schemas, length32(channels_), attachments, metadata, chunk_count_, first_time_,
                  last_time_, length32(counts), counts);
}

void McapWriter::put(ByteView bytes) {
    require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    size_ += bytes.size();
    crc_ = mcap_crc(bytes, crc_);
}

void McapWriter::put_record(McapOpcode opcode, ByteView body) {
    put(fields(opcode, length64(body)));
    put(body);
}

} // namespace driveloop
