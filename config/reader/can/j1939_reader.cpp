#include "config/reader/can/bus_parts.h"
#include "io/can/dbc_statements.h"
#include "io/j1939/messages.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::size_t most_codes = 64;
constexpr unsigned function_shift = 40; // in a NAME

TroubleCodeSettings read_code(const Section& code) {
    return {.spn = static_cast<std::uint32_t>(code.whole("spn", {0, 0x7'FFFF})),
            .fmi = static_cast<unsigned>(code.whole("fmi", {0, 31})),
            .lamp = static_cast<WarningLamp>(
                code.choice("lamp", {"protect", "amber", "red", "malfunction", "none"}, 1)),
            .signal = code.text_or("while", ""),
            .origin = code.origin("while")};
}

J1939NodeSettings read_node(const Section& section, const J1939Usual& usual) {
    J1939NodeSettings node{
        .role = usual.role,
        .address = static_cast<std::uint8_t>(section.whole_or("address", usual.address, {0, 253})),
        .name = (std::uint64_t{usual.function} << function_shift) + 1 + usual.address};
    if (section.has("name")) {
        const auto name = dbc_whole(section.text("name"));
        if (!name) {
            section.refuse("name", "a NAME is a number of 64 bits", R"(Write it as "0x0000090000000001".)");
        }
        node.name = static_cast<std::uint64_t>(name.value_or(0));
    }
    const Section codes = section.section("trouble_code");
    for (const std::string& key : codes.keys()) {
        node.codes.push_back(read_code(codes.section(key)));
    }
    if (node.codes.size() > most_codes) {
        section.refuse("trouble_code", "the node has too many trouble codes",
                       fmt::format("Keep {} at most.", most_codes));
    }
    return node;
}

} // namespace

J1939Settings read_j1939(const Section& j1939) {
    J1939Settings settings;
    for (const J1939Usual& usual : j1939_roles) {
        const Section section = j1939.section(usual.word);
        const J1939NodeSettings node = read_node(section, usual);
        if (!section.flag_or("enabled", true)) {
            continue;
        }
        if (std::ranges::count(settings.nodes, node.address, &J1939NodeSettings::address) > 0) {
            section.refuse("address", fmt::format("two nodes have the address {}", node.address),
                           "Give each its own.");
        }
        settings.nodes.push_back(node);
    }
    const Section times = j1939.section("times");
    for (const auto& [key, time] : std::initializer_list<std::pair<std::string_view, double*>>{
             {"tsc1_engine", &settings.engine_timeout},
             {"tsc1_retarder", &settings.retarder_timeout},
             {"xbr", &settings.xbr_timeout},
             {"tc1", &settings.tc1_timeout},
             {"claim", &settings.claim_wait},
             {"dm1_period", &settings.dm1_period},
             {"dm1", &settings.dm1_timeout},
             {"broadcast_gap", &settings.packets.broadcast_gap},
             {"t1", &settings.packets.t1},
             {"t2", &settings.packets.t2},
             {"t3", &settings.packets.t3},
             {"t4", &settings.packets.t4}}) {
        *time = times.value_or(key, *time, Quantity::time, {0.001, 3600});
    }
    return settings;
}

std::vector<SentMessage> usual_messages(const J1939Settings& settings) {
    std::vector<SentMessage> sent;
    for (const J1939NodeSettings& node : settings.nodes) {
        for (const CanMessage& message : j1939_database().messages) {
            if (J1939Id::of(message.id).source ==
                j1939_roles.at(static_cast<std::size_t>(node.role)).address) {
                sent.push_back({.message = message, .reporter = node.role});
                sent.back().message.id = (message.id & ~0xFFU) | node.address;
            }
        }
    }
    return sent;
}

} // namespace driveloop
