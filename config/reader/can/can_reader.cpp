#include "config/reader/can/can_reader.h"

#include "config/reader/can/bus_parts.h"
#include "io/can/dbc_file.h"
#include "io/files/source_files.h"
#include "io/j1939/messages.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::size_t most_buses = 16;
constexpr std::size_t longest_name = 15; // as of a Linux interface, which it becomes in a log

bool is_bus_name(const std::string& name) {
    return !name.empty() && name.size() <= longest_name &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
               std::string::npos;
}

/// Nothing after a problem.
std::optional<CanDatabase> read_database(const Section& section, bool j1939) {
    std::optional<CanDatabase> database = CanDatabase{};
    if (section.has("dbc")) {
        database.reset();
        section.files("dbc", [&](SourceFiles& files) {
            database = read_dbc(files.read_text(files.path(), dbc_size_limit));
        });
    }
    if (database && j1939) {
        const std::vector<CanMessage>& own = j1939_database().messages;
        database->messages.insert(database->messages.begin(), own.begin(), own.end());
    }
    return database;
}

BusRig read_bus(const Section& section, const std::string& name) {
    BusSettings bus{.name = name};
    if (section.has("j1939")) {
        bus.j1939 = read_j1939(section.section("j1939"));
        bus.sent = usual_messages(*bus.j1939);
        bus.bit_rate = 250e3;
    }
    bus.bit_rate = section.value_or("bit_rate", bus.bit_rate, Quantity::frequency, {10e3, 1e6});
    bus.data_bit_rate =
        section.value_or("data_bit_rate", bus.data_bit_rate, Quantity::frequency, {10e3, 20e6});
    bus.first_timeout = section.value_or("first_timeout", bus.first_timeout, Quantity::time, not_negative);
    const TransportSettings transport = read_transport(section, bus.bit_rate);
    const std::optional<CanDatabase> database = read_database(section, bus.j1939.has_value());
    bus.database = std::make_shared<CanDatabase>(database.value_or(CanDatabase{}));
    if (database) {
        read_messages(section, bus);
    } else {
        pass_over(section);
    }
    return {std::move(bus), transport};
}

} // namespace

void pass_over(const Section& table) {
    for (const std::string& key : table.keys()) {
        if (table.has_table(key)) {
            pass_over(table.section(key));
        } else if (key != "dbc") {
            static_cast<void>(table.texts(key));
        }
    }
}

std::vector<BusRig> read_buses(const Section& can) {
    std::vector<BusRig> buses;
    for (const std::string& name : can.keys()) {
        if (!can.has_table(name)) {
            can.refuse(name, name + " belongs to one bus",
                       "Put it in a table that names the bus, such as [can.chassis].");
        } else if (!is_bus_name(name) || buses.size() == most_buses) {
            can.refuse(name, "this cannot be the name of another bus",
                       fmt::format("Use up to {} letters, digits and underscores, for up to {} buses.",
                                   longest_name, most_buses));
        } else {
            buses.push_back(read_bus(can.section(name), name));
        }
    }
    return buses;
}

std::string summarise(const BusRig& bus) {
    constexpr std::array kinds{"SocketCAN", "SLCAN", "cannelloni", "a log", "no transport"};
    const std::size_t warnings = bus.bus.database->warnings.size();
    return fmt::format("the CAN bus {} on {} at {:g} kbit/s: {} messages sent and {} received{}{}",
                       bus.bus.name, kinds.at(static_cast<std::size_t>(bus.transport.kind)),
                       bus.bus.bit_rate / 1e3, bus.bus.sent.size(), bus.bus.received.size(),
                       bus.bus.j1939 ? ", with J1939" : "",
                       warnings > 0 ? fmt::format("; its DBC file has {} warnings", warnings) : "");
}

} // namespace driveloop
