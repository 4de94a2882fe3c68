#include "config/reader/can/can_reader.h"
#include "io/can/dbc_statements.h"
#include "io/j1939/identifier.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

using Kind = FrameFaultSettings::Kind;

constexpr std::uint32_t whole_id = extended_id_flag | greatest_extended_id;

/// Nothing for a kind that does not act on frames; the reader of all faults refuses those.
std::optional<FrameFaultSettings> read_deed(const Section& section, const std::string& name) {
    const std::vector<std::string> kinds{"lose", "delay", "corrupt", "stall_counter"};
    const auto kind = std::ranges::find(kinds, lower_case(section.text_or("kind", "")));
    FrameFaultSettings fault{.kind = static_cast<Kind>((kind - kinds.begin()) % 4),
                             .active = "fault." + name + ".active",
                             .origin = section.origin("frame")};
    fault.share = section.value_or("share", fault.share, Quantity::number, fraction);
    if (fault.kind == Kind::delay || section.has("delay")) {
        fault.delay = section.value("delay", Quantity::time, {0, 60});
    }
    fault.byte = static_cast<std::size_t>(section.whole_or("byte", 0, {0, fd_frame_bytes - 1}));
    fault.mask = static_cast<std::uint8_t>(section.whole_or("mask", fault.mask, {1, 255}));
    return kind == kinds.end() ? std::nullopt : std::optional(fault);
}

/// As the rig has it, which may differ from the database in its source and has its protection.
const CanMessage* find_message(const BusSettings& bus, const std::string& frame, FrameFaultSettings& fault) {
    const auto number = dbc_whole(frame);
    const auto is_meant = [&](const CanMessage& message) {
        return message.name == frame || message.id == number;
    };
    for (const SentMessage& sent : bus.sent) {
        if (is_meant(sent.message)) {
            fault.protection = sent.protection;
            fault.id_mask = whole_id;
            return &sent.message;
        }
    }
    const auto found = std::ranges::find_if(bus.database->messages, is_meant);
    if (found == bus.database->messages.end()) {
        return nullptr;
    }
    const std::uint32_t group = J1939Id::of(found->id).group;
    const std::uint32_t group_mask =
        extended_id_flag | (J1939Id::is_addressed(group) ? 0x03FF'0000 : 0x03FF'FF00);
    fault.id_mask = found->j1939 && !number ? group_mask : whole_id;
    if (found->j1939 && (group == pgn::xbr || group == pgn::tsc1)) {
        fault.protection = Protection::usual(group == pgn::xbr ? Checksum::xbr : Checksum::tsc1, found->size);
    }
    for (const ReceivedMessage& received : bus.received) {
        fault.protection = received.message.name == found->name ? received.protection : fault.protection;
    }
    return &*found;
}

/// Gives false if the bus has no such frame.
bool aim(const Section& section, const std::string& frame, FrameFaultSettings fault, BusSettings& bus) {
    const auto number = dbc_whole(frame).value_or(-1);
    if (const CanMessage* message = find_message(bus, frame, fault)) {
        fault.id = message->id | (message->extended ? extended_id_flag : 0);
        if (fault.kind == Kind::corrupt && fault.byte >= message->size) {
            section.refuse("byte", fmt::format("{} has {} bytes", message->name, message->size),
                           "Count them from 0.");
        }
    } else if (number >= 0 && number <= greatest_extended_id) {
        fault.id =
            static_cast<std::uint32_t>(number) | (number > greatest_standard_id ? extended_id_flag : 0);
        fault.id_mask = whole_id;
    } else if (frame != "*") {
        return false;
    }
    if (fault.kind == Kind::stall_counter && fault.protection.counter.length == 0) {
        section.refuse("frame", in_quotes(frame) + " has no counter to stall",
                       "Name a message to which the rig gives a counter or a protection.");
    }
    bus.faults.push_back(fault);
    return true;
}

void place_fault(const Section& section, const FrameFaultSettings& fault, std::vector<BusRig>& buses) {
    const std::string only = section.text_or("bus", "");
    std::vector<std::string> names;
    names.reserve(buses.size());
    for (const BusRig& rig : buses) {
        names.push_back(rig.bus.name);
    }
    if (!only.empty() && std::ranges::count(names, only) == 0) {
        section.refuse("bus", "the rig has no bus " + in_quotes(only), suggestion(only, names));
        return;
    }
    for (const std::string& frame : section.texts("frame")) {
        bool found = false;
        std::vector<std::string> known;
        for (BusRig& rig : buses) {
            if (only.empty() || rig.bus.name == only) {
                found = aim(section, frame, fault, rig.bus) || found;
                std::ranges::move(rig.bus.database->message_names(), std::back_inserter(known));
            }
        }
        if (!found) {
            section.refuse("frame", "no bus has a message " + in_quotes(frame), suggestion(frame, known));
        }
    }
}

} // namespace

std::vector<std::string> read_frame_faults(const Section& faults, std::vector<BusRig>& buses) {
    std::vector<std::string> notices;
    for (const std::string& name : faults.keys()) {
        if (!faults.has_table(name) || !faults.section(name).has("frame")) {
            continue;
        }
        const Section section = faults.section(name);
        const auto fault = read_deed(section, name);
        static_cast<void>(section.texts("frame"));
        static_cast<void>(section.text_or("bus", ""));
        if (fault && !buses.empty()) {
            place_fault(section, *fault, buses);
        } else if (fault && section.flag_or("enabled", true)) {
            notices.push_back(fmt::format("the fault {} acts on frames, and the rig has no CAN bus", name));
        }
    }
    return notices;
}

} // namespace driveloop
