// Binary messages: the UDP link's, packets that the user lays out, motion bases' replies and
// the commands that their emulators hear.

#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "drivers/platform/base_protocol.h"
#include "io/packet/packet_codec.h"
#include "io/udp/link_server.h"
#include "rt_core/motion/cueing.h"
#include "tests/fuzz/targets/parsers.h"
#include "tests/io/bare_signals.h"
#include "tools/emulators/platform/emulated_base.h"

#include <map>

namespace driveloop::fuzz {
namespace {

const SignalTable& signals() {
    static const SignalTable table = BareSignals().table;
    return table;
}

const SetupSettings& rig_named(const std::string& name) {
    static std::map<std::string, SetupSettings> rigs;
    if (!rigs.contains(name)) {
        rigs.emplace(name, read_setup(load_setup({.rig = name})));
    }
    return rigs.at(name);
}

/// Each part is a datagram, from the port that the length of its name gives. Nothing is really sent.
void serve_link(const Parts& parts) {
    const UdpSettings settings;
    LinkServer server(settings, signals(), BareSignals::step, parts.front().name == "lockstep",
                      [](const Endpoint&, std::span<const std::uint8_t> bytes) {
                          require(decode(bytes).has_value(), "an answer is well formed");
                          return true;
                      });
    LinkFrame frame{.signals = std::vector<double>(signals().size())};
    for (const Part& part : parts) {
        frame.wall_ns += 20'000'000;
        frame.time = static_cast<double>(frame.tick += 20) * BareSignals::step;
        server.receive({loopback, static_cast<std::uint16_t>(part.name.size())}, part.raw(), frame.wall_ns);
        frame.answered = server.cockpit().commands;
        server.take_frame(frame, frame.wall_ns);
        server.serve(frame.wall_ns);
    }
    server.wind_up(frame.wall_ns);
}

/// A host and an emulated base, of a shipped rig.
struct BasePair {
    explicit BasePair(const SetupSettings& settings)
        : host(make_protocol(*settings.rig.base, settings.world.platform.motion->geometry)),
          base(emulate_base(*settings.rig.base, {.lift_time = 0.1},
                            settings.world.platform.motion->geometry)) {}

    std::unique_ptr<BaseProtocol> host;
    std::unique_ptr<EmulatedBase> base;
};

/// Both ends hear each part.
void hear_base(const Parts& parts) {
    const BasePair pair(rig_named(parts.front().name));
    BaseReport report;
    BaseCounts counts;
    for (const Part& part : parts) {
        pair.host->unpack(part.raw(), report, counts);
        require(std::ranges::all_of(report.pose, [](double value) { return std::isfinite(value); }),
                "a base's pose is finite");
        static_cast<void>(pair.host->explain(report));
        pair.base->hear(part.raw());
        pair.base->advance(0.02);
    }
}

/// What the two say to each other.
Parts talk_with_base(const char* name) {
    const BasePair pair(rig_named(name));
    Parts talk;
    for (const BaseOrder order : {BaseOrder::greet, BaseOrder::engage, BaseOrder::follow, BaseOrder::park}) {
        const auto command = pair.host->pack(order, {}, PlatformMode::running);
        talk.push_back(Part::of(name, command));
        pair.base->hear(command);
        pair.base->advance(0.02);
        for (const auto& reply : pair.base->take_replies()) {
            talk.push_back(Part::of(name, reply));
        }
    }
    return talk;
}

PacketCodec codec_of(const std::string& name, PacketDirection direction) {
    static const SetupSettings& rig =
        rig_named(DRIVELOOP_SOURCE_DIR "/tests/fuzz/seeds/settings/packets.toml");
    const PacketSettings& device = name == "digits" ? rig.rig.packets.back() : rig.rig.packets.front();
    return {device.received.value_or(PacketLayout()), signals(), direction};
}

void hear_packets(const Parts& parts) {
    PacketCodec codec = codec_of(parts.front().name, PacketDirection::received);
    PacketFramer framer(codec);
    std::vector<double> values(signals().size());
    for (const Part& part : parts) {
        codec.decode(part.raw(), values);
        for (const std::uint8_t byte : part.raw()) {
            if (const auto packet = framer.feed(byte); !packet.empty()) {
                codec.decode(packet, values);
            }
        }
        require(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }),
                "a packet's values are finite");
    }
}

} // namespace

void hear_datagrams(const Parts& parts) {
    const std::string& name = parts.front().name;
    if (name == "link" || name == "lockstep") {
        serve_link(parts);
    } else if (std::ranges::count(motion_bases, name) > 0) {
        hear_base(parts);
    } else if (name == "binary" || name == "digits") {
        hear_packets(parts);
    }
}

std::vector<Parts> datagram_seeds() {
    std::vector<Parts> all;
    const std::vector<DatagramBody> bodies{ListRequest{},
                                           Subscribe{{"body.*"}, 100},
                                           Inputs{{"driver.throttle", "safety.arm"}, {0.5, 1}},
                                           page_of(signals(), 0),
                                           Outputs{},
                                           Refusal{1, "no"},
                                           Goodbye{}};
    for (const char* name : {"link", "lockstep"}) {
        Parts& talk = all.emplace_back();
        for (const DatagramBody& body : bodies) {
            talk.push_back(Part::of(name, encode({{7, talk.size() + 1, 0}, body})));
        }
    }
    for (const char* name : {"binary", "digits"}) {
        const PacketCodec codec = codec_of(name, PacketDirection::sent);
        std::vector<std::uint8_t> packet(codec.size());
        codec.encode(std::vector<double>(signals().size(), 0.5), 1, packet);
        all.push_back({Part::of(name, packet)});
        all.push_back({Part::of(name, packet), Part::of(name, packet)});
    }
    std::ranges::transform(motion_bases, std::back_inserter(all), talk_with_base);
    return all;
}

} // namespace driveloop::fuzz
