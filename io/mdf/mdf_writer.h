#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// ASAM MDF 4.1: sorted, uncompressed and little-endian.

namespace driveloop {

/// The standard's codes.
enum class MdfType : std::uint8_t { unsigned_integer = 0, real = 4, bytes = 10 };

struct MdfChannel {
    std::string name;
    MdfType type = MdfType::real;
    std::uint32_t first_bit = 0; ///< in the record
    std::uint32_t bits = 64;
    std::string unit;
    std::string comment;
    std::vector<MdfChannel> members; ///< of a structure, which is of type `bytes`
};

/// Records of one layout. Each begins with its time in s, as a double, which is not among the channels.
struct MdfGroup {
    std::string name;
    std::string can_bus; ///< if given, the records are events on this bus, as ASAM's bus logging has them
    std::uint32_t record_bytes = 0;
    std::vector<MdfChannel> channels;
};

/// Appends a value's bytes to a record.
template <typename T>
    requires std::is_arithmetic_v<T>
void put_bytes(std::string& record, T value) {
    record.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Writes one group after another, in little memory. The caller checks the stream for failure.
class MdfWriter {
public:
    /// The stream must be empty and able to seek, and must outlive the writer.
    explicit MdfWriter(std::ostream& out);

    void begin_group(MdfGroup group);
    /// To the group last begun.
    void add_record(std::string_view record);
    /// Writes the descriptions, without which the file cannot be read.
    void finish(const std::string& comment);

private:
    using Link = std::uint64_t; ///< a block's place in the file; 0 for none

    struct StoredGroup {
        MdfGroup group;
        Link data = 0;
        std::uint64_t records = 0;
    };

    Link add_block(std::string_view id, const std::vector<Link>& links, std::string_view fields);
    Link add_text(const std::string& text, std::string_view id = "TX");
    Link add_channels(const std::vector<MdfChannel>& channels, bool of_bus, Link source);
    Link add_group(const StoredGroup& stored, Link next);

    std::ostream* out_;
    std::uint64_t size_ = 0; ///< bytes written
    std::vector<StoredGroup> groups_;
};

} // namespace driveloop
