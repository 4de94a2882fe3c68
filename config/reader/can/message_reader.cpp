#include "config/reader/can/bus_parts.h"
#include "io/can/signal_codec.h"
#include "io/j1939/identifier.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr Range period_range{0.0001, 3600};
constexpr double periods_to_timeout = 5;

std::optional<std::size_t> signal_named(const Section& section, std::string_view key,
                                        const CanMessage& message, const std::string& name) {
    const auto signal = message.find(name);
    if (!signal) {
        section.refuse(key, message.name + " has no signal " + in_quotes(name),
                       suggestion(name, message.signal_names()));
    } else if (bytes_needed(message.signals[*signal].field) > message.size) {
        section.refuse(key, name + " runs past the end of " + message.name, "Mend the DBC file.");
        return std::nullopt;
    }
    return signal;
}

void read_data_id(const Section& section, Protection& protection) {
    const Checksum scheme = protection.scheme;
    if (scheme == Checksum::e2e_1 || scheme == Checksum::e2e_11) {
        protection.data_id_mode = static_cast<DataIdMode>(
            section.choice("data_id_mode", {"both", "low", "alternating", "nibble"}, 0));
    }
    if (scheme == Checksum::e2e_1 || scheme == Checksum::e2e_11 || scheme == Checksum::e2e_5) {
        protection.data_id = static_cast<std::uint16_t>(section.whole("data_id", {0, 0xFFFF}));
    } else if (scheme == Checksum::e2e_2) {
        const std::vector<double> ids =
            section.values("data_ids", Quantity::number, {0, 255}, protection.data_ids.size());
        std::ranges::transform(ids, protection.data_ids.begin(),
                               [](double id) { return static_cast<std::uint8_t>(id); });
    }
}

Protection read_protection(const Section& section, const CanMessage& message) {
    const auto scheme = static_cast<Checksum>(
        section.choice("protection",
                       {"none", "crc8_sae_j1850", "crc8_autosar", "crc16_ccitt_false", "e2e_1", "e2e_2",
                        "e2e_5", "e2e_11", "toyota", "honda", "xbr", "tsc1"},
                       0));
    Protection protection = Protection::usual(scheme, message.size);
    read_data_id(section, protection);
    const auto field = [&](std::string_view key) {
        const auto signal =
            section.has(key) ? signal_named(section, key, message, section.text(key)) : std::nullopt;
        return signal ? std::optional(message.signals[*signal].field) : std::nullopt;
    };
    if (const auto counter = field("counter")) {
        const std::uint64_t room = all_ones(std::min(counter->length, 30U)) + 1;
        const std::uint64_t usual =
            protection.counter_values == 0 ? room : std::min(protection.counter_values, room);
        protection.counter = *counter;
        protection.counter_values = static_cast<std::uint64_t>(
            section.whole_or("modulo", static_cast<int>(usual), {2, static_cast<double>(room)}));
    }
    if (const auto checksum = field("checksum")) {
        if (checksum->length != protection.checksum.length) {
            section.refuse("checksum",
                           fmt::format("it has {} bits, but this protection makes {}", checksum->length,
                                       protection.checksum.length),
                           R"(Check the signal, and name the rule, as protection = "crc8_sae_j1850".)");
        }
        protection.checksum = *checksum;
    }
    if (protection.least_size() > message.size) {
        section.refuse("protection", message.name + " is too short for this protection",
                       "Check which one it uses.");
    }
    return protection;
}

/// A number, or a name from the signal's table of values.
std::uint64_t read_constant(const Section& section, std::string_view key, const CanSignal& signal) {
    const std::string text = section.text(key);
    std::vector<std::string> names;
    for (const auto& [raw, name] : signal.value_names) {
        if (name == text) {
            return static_cast<std::uint64_t>(raw) & all_ones(signal.field.length);
        }
        names.push_back(name);
    }
    if (!split_number(text)) {
        section.refuse(key, signal.name + " has no value " + in_quotes(text),
                       names.empty() ? "Give a number." : suggestion(text, names));
        return 0;
    }
    const EncodedSignal encoded = encode_signal(signal, section.value(key, Quantity::number));
    if (encoded.saturated) {
        section.refuse(
            key, fmt::format("{} is out of the range of {}", text, signal.name),
            fmt::format("The nearest that it takes is {:g}.", decode_signal(signal, encoded.bits)));
    }
    return encoded.bits;
}

TieSettings read_tie(const Section& ties, const std::string& key, const CanSignal& signal, bool sent) {
    TieSettings tie{.unit = signal.unit, .origin = ties.origin(key)};
    if (!ties.has_table(key)) {
        tie.plant = ties.text(key);
        if (sent && split_number(tie.plant)) {
            tie.plant.clear();
            tie.constant_bits = read_constant(ties, key, signal);
        }
        return tie;
    }
    const Section table = ties.section(key);
    if (sent && table.has("value")) {
        tie.constant_bits = read_constant(table, "value", signal);
        return tie;
    }
    tie.plant = table.text("signal");
    tie.unit = table.text_or("unit", tie.unit);
    tie.gain = table.value_or("scale", tie.gain, Quantity::number);
    tie.offset = table.value_or("offset", tie.offset, Quantity::number);
    tie.radius = table.value_or("radius", tie.radius, Quantity::length, positive);
    tie.fallback = sent ? 0 : table.value_or("fallback", tie.fallback, Quantity::number);
    if (tie.gain == 0) {
        table.refuse("scale", "a scale of 0 leaves nothing of the signal",
                     "Give another scale, or a constant.");
    }
    return tie;
}

std::vector<TieSettings> read_ties(const Section& ties, const CanMessage& message, bool sent) {
    std::vector<TieSettings> all;
    for (const std::string& key : ties.keys()) {
        if (const auto signal = signal_named(ties, key, message, key)) {
            all.push_back(read_tie(ties, key, message.signals[*signal], sent));
            all.back().signal = *signal;
        }
    }
    return all;
}

bool fits_the_bus(const CanMessage& message, const BusSettings& bus) {
    return !message.placeholder && ((message.j1939 && bus.j1939) ||
                                    message.size <= (message.fd ? fd_frame_bytes : classic_frame_bytes));
}

const CanMessage* message_named(const Section& list, const std::string& name, const BusSettings& bus) {
    const CanMessage* message = bus.database->find(name);
    if (message == nullptr) {
        list.refuse(name, "the bus has no message " + in_quotes(name),
                    bus.database->messages.empty() ? R"(Name its DBC file, as dbc = "FILE.dbc".)"
                                                   : suggestion(name, bus.database->message_names()));
    } else if (!fits_the_bus(*message, bus)) {
        list.refuse(name, name + " does not fit in a frame",
                    fmt::format("If it is J1939's, add the table [can.{}.j1939].", bus.name));
        return nullptr;
    }
    return message;
}

auto sent_named(std::vector<SentMessage>& sent, const std::string& name) {
    return std::ranges::find_if(sent, [&](const SentMessage& each) { return each.message.name == name; });
}

/// Every cyclic message of the DBC file goes, but for those of the nodes under test.
void add_rest_of_bus(const Section& section, BusSettings& bus) {
    const std::vector<std::string> tested = section.texts("under_test");
    std::vector<std::string> nodes = bus.database->nodes;
    for (const CanMessage& message : bus.database->messages) {
        nodes.insert(nodes.end(), message.senders.begin(), message.senders.end());
        const bool ours = !tested.empty() && !message.senders.empty() &&
                          std::ranges::find_first_of(message.senders, tested) == message.senders.end();
        if (ours && message.period >= period_range.low && fits_the_bus(message, bus) &&
            sent_named(bus.sent, message.name) == bus.sent.end()) {
            bus.sent.push_back({.message = message});
        }
    }
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    for (const std::string& node : tested) {
        if (!std::ranges::binary_search(nodes, node)) {
            section.refuse("under_test", "the DBC file has no node " + in_quotes(node),
                           suggestion(node, nodes));
        }
    }
}

void read_sent(const Section& section, const CanMessage& layout, BusSettings& bus) {
    SentMessage sent{.message = layout};
    if (const auto usual = sent_named(bus.sent, layout.name); usual != bus.sent.end()) {
        sent = *usual;
        bus.sent.erase(usual);
    }
    CanMessage& message = sent.message;
    message.period = section.value_or("period", message.period, Quantity::time, {0, period_range.high});
    message.start_delay = section.value_or("delay", message.start_delay, Quantity::time, not_negative);
    if (message.period > 0 && message.period < period_range.low) {
        section.refuse("period", "no bus carries a message that often", R"(Give "0.1 ms" or more.)");
    }
    if (message.j1939) {
        J1939Id id = J1939Id::of(message.id);
        id.source = static_cast<std::uint8_t>(section.whole_or("source", id.source, {0, 254}));
        id.destination = static_cast<std::uint8_t>(section.whole_or("destination", id.destination, {0, 255}));
        message.id = id.whole();
    }
    sent.protection = read_protection(section, message);
    sent.ties = read_ties(section.section("signals"), message, true);
    if (section.flag_or("enabled", true)) {
        bus.sent.push_back(std::move(sent));
    }
}

ReceivedMessage read_received(const Section& section, const CanMessage& message, BusSettings& bus) {
    ReceivedMessage received{.message = message,
                             .protection = read_protection(section, message),
                             .ties = read_ties(section.section("signals"), message, false)};
    received.timeout =
        section.value_or("timeout", periods_to_timeout * message.period, Quantity::time, not_negative);
    if (message.j1939 && section.has("source")) {
        received.source = static_cast<std::uint8_t>(section.whole("source", {0, 253}));
    }
    for (const std::string& name : section.texts("watch")) {
        const auto signal = signal_named(section, "watch", message, name);
        if (name == "age") {
            section.refuse("watch", "age is the name of the message's own age",
                           "Rename the signal in the DBC file.");
        } else if (signal && std::ranges::count(received.watched, *signal) == 0) {
            received.watched.push_back(*signal);
        }
    }
    if (section.has("answers")) {
        const std::string name = section.text("answers");
        const auto question = sent_named(bus.sent, name);
        if (question == bus.sent.end()) {
            section.refuse("answers", "the bench does not send " + in_quotes(name),
                           "Name a message under send.");
        } else {
            received.answers = static_cast<std::size_t>(question - bus.sent.begin());
        }
    }
    return received;
}

} // namespace

void read_messages(const Section& section, BusSettings& bus) {
    add_rest_of_bus(section, bus);
    const Section send = section.section("send");
    for (const std::string& name : send.keys()) {
        if (const CanMessage* message = message_named(send, name, bus)) {
            read_sent(send.section(name), *message, bus);
        }
    }
    const Section receive = section.section("receive");
    for (const std::string& name : receive.keys()) {
        if (const CanMessage* message = message_named(receive, name, bus)) {
            bus.received.push_back(read_received(receive.section(name), *message, bus));
        }
    }
}

} // namespace driveloop
