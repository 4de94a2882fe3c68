#include "io/j1939/transport.h"

#include "io/can/signal_codec.h"

namespace driveloop {
namespace {

enum Control : std::uint8_t {
    request_to_send = 16,
    clear_to_send = 17,
    acknowledged = 19,
    broadcast = 32,
    aborted = 255
};

constexpr std::uint8_t transport_priority = 7;
constexpr std::uint8_t abort_busy = 1;
constexpr std::uint8_t abort_timeout = 3;
constexpr std::size_t packet_bytes = 7;
constexpr BitField size_field{8, 16};
constexpr BitField group_field{40, 24};
constexpr double rounding = 1e-9; // s

std::uint8_t low(std::size_t value) noexcept {
    return static_cast<std::uint8_t>(value);
}

CanFrame control_frame(std::uint8_t from, std::uint8_t to, std::uint32_t group,
                       const std::array<std::uint8_t, 5>& head) noexcept {
    CanFrame frame = j1939_frame({transport_priority, pgn::transport_control, from, to}, head);
    write_bits(frame.bytes(), group_field, group);
    return frame;
}

std::array<std::uint8_t, 5> with_size(Control control, const PacketTransfer& transfer) noexcept {
    return {control, low(transfer.size), low(transfer.size >> 8U), low(transfer.packets()), 0xFF};
}

CanFrame abort_frame(std::uint8_t from, std::uint8_t to, std::uint32_t group, std::uint8_t reason) noexcept {
    return control_frame(from, to, group, {aborted, reason, 0xFF, 0xFF, 0xFF});
}

CanFrame packet_frame(const PacketTransfer& transfer) noexcept {
    CanFrame frame = j1939_frame(
        {transport_priority, pgn::transport_data, transfer.id.source, transfer.id.destination}, {});
    const std::size_t first = (transfer.next - 1) * packet_bytes;
    frame.data[0] = low(transfer.next);
    std::copy_n(&transfer.bytes[first], std::min(packet_bytes, transfer.size - first), &frame.data[1]);
    return frame;
}

PacketTransfer* between(std::vector<PacketTransfer>& transfers, std::uint8_t from, std::uint8_t to) noexcept {
    const auto found = std::ranges::find_if(transfers, [&](const PacketTransfer& transfer) {
        return transfer.open && transfer.id.source == from && transfer.id.destination == to;
    });
    return found == transfers.end() ? nullptr : &*found;
}

bool is_of_group(const CanFrame& frame, std::uint32_t group) noexcept {
    return frame.extended && frame.bytes().size() == classic_frame_bytes &&
           J1939Id::of(frame.id).group == group;
}

void close(PacketTransfer& transfer) noexcept {
    transfer.open = false;
    transfer.size = 0;
}

} // namespace

void PacketSender::send(const J1939Message& message) noexcept {
    const bool waiting = std::ranges::any_of(transfers_, [&](const PacketTransfer& other) {
        return other.size > 0 && !other.open && other.id.whole() == message.id.whole() &&
               other.id.destination == message.id.destination;
    });
    const auto free = std::ranges::find(transfers_, 0U, &PacketTransfer::size);
    if (waiting || free == transfers_.end()) {
        ++failed_;
        return;
    }
    free->id = message.id;
    free->size = message.bytes.size();
    std::ranges::copy(message.bytes, free->bytes.begin());
}

void PacketSender::cancel(std::uint8_t source) noexcept {
    for (PacketTransfer& transfer : transfers_) {
        if (transfer.id.source == source) {
            close(transfer);
        }
    }
}

void PacketSender::hear(const CanFrame& frame, double time) noexcept {
    const J1939Id id = J1939Id::of(frame.id);
    PacketTransfer* transfer = between(transfers_, id.destination, id.source);
    if (!is_of_group(frame, pgn::transport_control) || transfer == nullptr || transfer->is_broadcast() ||
        read_bits(frame.bytes(), group_field) != transfer->id.group) {
        return;
    }
    const unsigned count = frame.data[1];
    const unsigned first = frame.data[2];
    if (frame.data[0] == acknowledged || frame.data[0] == aborted) {
        failed_ += frame.data[0] == aborted ? 1 : 0;
        close(*transfer);
    } else if (frame.data[0] == clear_to_send && count == 0) {
        transfer->cleared = 0;
        transfer->due = time + times_.t4;
    } else if (frame.data[0] == clear_to_send && first >= 1 && first <= transfer->packets()) {
        transfer->next = first;
        transfer->cleared = std::min(first + count - 1, transfer->packets());
        transfer->due = time;
    }
}

void PacketSender::begin(PacketTransfer& transfer, double time, FrameList& out) noexcept {
    const bool to_all = transfer.is_broadcast();
    out.add(control_frame(transfer.id.source, transfer.id.destination, transfer.id.group,
                          with_size(to_all ? broadcast : request_to_send, transfer)));
    transfer.open = true;
    transfer.next = 1;
    transfer.cleared = to_all ? transfer.packets() : 0;
    transfer.due = time + (to_all ? times_.broadcast_gap : times_.t3);
}

void PacketSender::go_on(PacketTransfer& transfer, double time, FrameList& out) noexcept {
    if (transfer.next > transfer.cleared) {
        out.add(abort_frame(transfer.id.source, transfer.id.destination, transfer.id.group, abort_timeout));
        ++failed_;
        close(transfer);
        return;
    }
    out.add(packet_frame(transfer));
    const bool more = ++transfer.next <= transfer.cleared;
    transfer.due = time + (transfer.is_broadcast() ? times_.broadcast_gap : more ? 0 : times_.t3);
    if (transfer.is_broadcast() && !more) {
        close(transfer);
    }
}

void PacketSender::advance(double time, FrameList& out) noexcept {
    for (PacketTransfer& transfer : transfers_) {
        if (transfer.open && time + rounding >= transfer.due) {
            go_on(transfer, time, out);
        } else if (!transfer.open && transfer.size > 0 &&
                   between(transfers_, transfer.id.source, transfer.id.destination) == nullptr) {
            begin(transfer, time, out);
        }
    }
}

void PacketReceiver::clear_next(PacketTransfer& transfer, double time, FrameList& out) const noexcept {
    const unsigned count = std::min(transfer.window, transfer.packets() - transfer.next + 1);
    transfer.cleared = transfer.next + count - 1;
    transfer.due = time + times_.t2;
    out.add(control_frame(transfer.id.destination, transfer.id.source, transfer.id.group,
                          {clear_to_send, low(count), low(transfer.next), 0xFF, 0xFF}));
}

void PacketReceiver::announce(const CanFrame& frame, double time, bool ours, FrameList& out) noexcept {
    const J1939Id id = J1939Id::of(frame.id);
    const auto group = static_cast<std::uint32_t>(read_bits(frame.bytes(), group_field) & 0x3'FFFFU);
    const std::size_t size = read_bits(frame.bytes(), size_field);
    if (PacketTransfer* unfinished = between(transfers_, id.source, id.destination)) {
        ++failed_;
        close(*unfinished);
    }
    const auto free = std::ranges::find(transfers_, false, &PacketTransfer::open);
    if (free == transfers_.end() || size == 0 || (size + 6) / packet_bytes != frame.data[3]) {
        ++failed_;
        if (ours) {
            out.add(abort_frame(id.destination, id.source, group, abort_busy));
        }
        return;
    }
    free->open = true;
    free->id = {.group = group, .source = id.source, .destination = id.destination};
    free->size = size;
    free->next = 1;
    free->window = std::max<unsigned>(frame.data[4], 1);
    free->answered = ours;
    free->due = time + (free->is_broadcast() ? times_.t1 : times_.t3);
    if (ours) {
        clear_next(*free, time, out);
    }
}

std::optional<J1939Message> PacketReceiver::hear(const CanFrame& frame, double time, bool ours,
                                                 FrameList& out) noexcept {
    const J1939Id id = J1939Id::of(frame.id);
    PacketTransfer* transfer = between(transfers_, id.source, id.destination);
    if (is_of_group(frame, pgn::transport_control)) {
        if (frame.data[0] == (id.destination == j1939_global_address ? broadcast : request_to_send)) {
            announce(frame, time, ours, out);
        } else if (frame.data[0] == aborted && transfer != nullptr) {
            ++failed_;
            close(*transfer);
        }
        return std::nullopt;
    }
    if (!is_of_group(frame, pgn::transport_data) || transfer == nullptr || frame.data[0] != transfer->next) {
        return std::nullopt; // after a lost packet, the transfer runs into its time-out
    }
    std::copy_n(&frame.data[1], packet_bytes, &transfer->bytes[(transfer->next - 1) * packet_bytes]);
    transfer->due = time + (transfer->is_broadcast() || transfer->answered ? times_.t1 : times_.t3);
    if (++transfer->next <= transfer->packets()) {
        if (transfer->answered && transfer->next > transfer->cleared) {
            clear_next(*transfer, time, out);
        }
        return std::nullopt;
    }
    if (transfer->answered) {
        out.add(
            control_frame(id.destination, id.source, transfer->id.group, with_size(acknowledged, *transfer)));
    }
    transfer->open = false;
    return J1939Message{transfer->id, std::span(transfer->bytes).first(transfer->size)};
}

void PacketReceiver::advance(double time, FrameList& out) noexcept {
    for (PacketTransfer& transfer : transfers_) {
        if (transfer.open && time + rounding >= transfer.due) {
            if (transfer.answered) {
                out.add(abort_frame(transfer.id.destination, transfer.id.source, transfer.id.group,
                                    abort_timeout));
            }
            ++failed_;
            close(transfer);
        }
    }
}

} // namespace driveloop
