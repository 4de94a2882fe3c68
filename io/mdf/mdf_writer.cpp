#include "io/mdf/mdf_writer.h"

#include <bit>
#include <chrono>
#include <ranges>

namespace driveloop {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t header_place = 64;
constexpr std::uint64_t block_head_bytes = 24;

template <typename... Values>
std::string packed(Values... values) {
    std::string bytes;
    (put_bytes(bytes, values), ...);
    return bytes;
}

std::string zeros(std::size_t count) {
    std::string bytes(count, '\0');
    return bytes;
}

std::string channel_fields(const MdfChannel& channel, bool master, bool of_bus) {
    constexpr std::uint32_t bus_event = 1U << 10U;
    const std::uint8_t kind = master ? 2 : 0;
    const std::uint8_t synchronised_by_time = master ? 1 : 0;
    // Then come the invalidation bit, precision, attachments and ranges, of which there are none.
    return packed(kind, synchronised_by_time, static_cast<std::uint8_t>(channel.type),
                  static_cast<std::uint8_t>(channel.first_bit % 8), channel.first_bit / 8, channel.bits,
                  of_bus ? bus_event : 0U) +
           zeros(56);
}

std::uint64_t nanoseconds_since_1970() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return static_cast<std::uint64_t>(std::chrono::nanoseconds(now).count());
}

} // namespace

MdfWriter::MdfWriter(std::ostream& out) : out_(&out), size_(header_place) {
    *out_ << "MDF     4.10    Drvloop " << zeros(4) << packed(std::uint16_t{410}) << zeros(34);
    // Simulated time has no date, so the start time stays 0.
    add_block("HD", std::vector<Link>(6), zeros(32));
}

MdfWriter::Link MdfWriter::add_block(std::string_view id, const std::vector<Link>& links,
                                     std::string_view fields) {
    const std::uint64_t length = block_head_bytes + sizeof(Link) * links.size() + fields.size();
    const std::uint64_t padding = (8 - size_ % 8) % 8;
    *out_ << zeros(padding) << "##" << id << zeros(4) << packed(length, std::uint64_t{links.size()});
    for (const Link link : links) {
        *out_ << packed(link);
    }
    *out_ << fields;
    size_ += padding + length;
    return size_ - length;
}

MdfWriter::Link MdfWriter::add_text(const std::string& text, std::string_view id) {
    return text.empty() ? 0 : add_block(id, {}, text + zeros(8 - text.size() % 8));
}

void MdfWriter::begin_group(MdfGroup group) {
    groups_.push_back({std::move(group), add_block("DT", {}, "")});
}

void MdfWriter::add_record(std::string_view record) {
    *out_ << record;
    size_ += record.size();
    ++groups_.back().records;
}

// A block links to the next, so each list is written from its end.
MdfWriter::Link MdfWriter::add_channels(const std::vector<MdfChannel>& channels, bool of_bus, Link source) {
    Link next = 0;
    for (const MdfChannel& channel : std::views::reverse(channels)) {
        next = add_block("CN",
                         {next, add_channels(channel.members, of_bus, source), add_text(channel.name), source,
                          0, 0, add_text(channel.unit), add_text(channel.comment)},
                         channel_fields(channel, false, of_bus));
    }
    return next;
}

MdfWriter::Link MdfWriter::add_group(const StoredGroup& stored, Link next) {
    constexpr std::uint8_t source_is_a_bus = 2;
    constexpr std::uint8_t bus_is_can = 2;
    constexpr std::uint16_t plain_bus_events = 0b110;
    const MdfGroup& group = stored.group;
    const bool of_bus = !group.can_bus.empty();
    const Link source = of_bus ? add_block("SI", {add_text(group.can_bus), add_text(group.can_bus), 0},
                                           packed(source_is_a_bus, bus_is_can) + zeros(6))
                               : 0;
    const Link time = add_block(
        "CN", {add_channels(group.channels, of_bus, source), 0, add_text("time"), 0, 0, 0, add_text("s"), 0},
        channel_fields({}, true, false));
    const Link layout =
        add_block("CG", {0, time, add_text(group.name), source, 0, 0},
                  packed(std::uint64_t{0}, stored.records, of_bus ? plain_bus_events : std::uint16_t{0},
                         of_bus ? std::uint16_t{'.'} : std::uint16_t{0}, 0U, group.record_bytes, 0U));
    return add_block("DG", {next, layout, stored.data, 0}, zeros(8));
}

void MdfWriter::finish(const std::string& comment) {
    Link first_group = 0;
    for (const StoredGroup& stored : std::views::reverse(groups_)) {
        first_group = add_group(stored, first_group);
    }
    const Link writer =
        add_text("<FHcomment xmlns=\"http://www.asam.net/mdf/v4\"><TX>Exported from a recording</TX>"
                 "<tool_id>Driveloop</tool_id><tool_vendor>Driveloop</tool_vendor>"
                 "<tool_version>" DRIVELOOP_VERSION "</tool_version></FHcomment>",
                 "MD");
    const Link history = add_block("FH", {0, writer}, packed(nanoseconds_since_1970()) + zeros(8));
    const Link remark = add_text(comment);

    const auto patch = [&](std::uint64_t place, const std::string& bytes) {
        out_->seekp(static_cast<std::streamoff>(place)) << bytes;
    };
    for (const StoredGroup& stored : groups_) {
        patch(stored.data + 8, packed(block_head_bytes + stored.records * stored.group.record_bytes));
    }
    patch(header_place + block_head_bytes, packed(first_group, history, Link{0}, Link{0}, Link{0}, remark));
}

} // namespace driveloop
