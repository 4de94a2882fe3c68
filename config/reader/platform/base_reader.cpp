#include "config/reader/platform/base_reader.h"

#include "config/reader/link_reader.h"
#include "config/reader/packet/layout_reader.h"
#include "io/text/strings.h"
#include "rt_core/motion/pose.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double bits_per_byte = 10;

/// What each kind of base takes, in the order of BaseKind.
struct UsualBase {
    const char* title;
    double rate;
    Range rates;
    double timeout;
    double quiet_time;
};
constexpr auto usual_bases = std::to_array<UsualBase>({
    {"a Moog 6DOF2000E", 60, {60, 60}, 0.25, 0},
    {"a Moog MB-E-6DOF", 1000, {10, 2000}, 0.1, 0.2},
    {"a Thanos controller", 250, {20, 1000}, 0.25, 10},
    {"an SMC3 controller", 100, {20, 500}, 0.25, 0},
    {"a home-built base", 100, {20, 2000}, 0.25, 10},
});

const UsualBase& usual_for(BaseKind kind) {
    return usual_bases.at(static_cast<std::size_t>(kind));
}

MoogSettings read_moog(const Section& base, BaseKind kind) {
    const bool older = kind == BaseKind::moog_2000e;
    MoogSettings moog;
    moog.neutral_heave = base.value_or("neutral_heave", older ? -0.2286 : -0.22, Quantity::length, {-1, 0});
    moog.stop_sense =
        static_cast<StopSense>(base.choice("stop_bit", {"ignored", "set", "clear"}, older ? 0 : 1));
    moog.send_twice = !older && base.flag_or("send_twice", false);
    for (const std::string& name : base.texts("reversed")) {
        const auto* axis = std::ranges::find(pose_names, lower_case(name));
        if (axis == pose_names.end()) {
            base.refuse("reversed", in_quotes(name) + " is not an axis",
                        "The axes are " + joined({pose_names.begin(), pose_names.end()}) + ".");
        } else {
            moog.reversed.at(static_cast<std::size_t>(axis - pose_names.begin())) = true;
        }
    }
    return moog;
}

/// Different whole numbers from 1 to `most`, counted from 0 in the result.
std::vector<std::size_t> read_places(const Section& base, std::string_view key, double most) {
    std::vector<std::size_t> places;
    const std::size_t problems = base.problem_count();
    for (const double number :
         base.has(key) ? base.values(key, Quantity::number, {1, most}) : std::vector<double>()) {
        const auto place = static_cast<std::size_t>(std::max(number - 1, 0.0));
        if ((number != std::floor(number) || std::ranges::count(places, place) > 0) &&
            base.problem_count() == problems) {
            base.refuse(key, fmt::format("{:g} is not whole, or comes twice", number),
                        "List whole numbers, each once.");
        }
        places.push_back(place);
    }
    return places;
}

ActuatorSettings read_actuators(const Section& base, BaseKind kind) {
    const bool thanos = kind == BaseKind::thanos;
    // Thanos's are about its centre of 32768; SMC3's are those to which its firmware clips a target.
    ActuatorSettings actuators{.bottom_count = thanos ? 136.0 : 100.0, .top_count = thanos ? 65400.0 : 923.0};
    if (base.has("counts")) {
        const std::size_t problems = base.problem_count();
        const auto counts =
            base.values("counts", Quantity::number, thanos ? Range{100, 65400} : Range{0, 1023}, 2);
        if (counts[0] >= counts[1] && base.problem_count() == problems) {
            base.refuse("counts", "the counts do not rise",
                        "Give [lowest, highest], and list legs that count the other way under reversed.");
        }
        actuators.bottom_count = counts[0];
        actuators.top_count = counts[1];
    }
    actuators.outputs = read_places(base, "outputs", thanos ? 8 : 3);
    actuators.reversed = read_places(base, "reversed", 6);
    actuators.target_first = !thanos && base.choice("feedback_first", {"actual", "target"}, 0) == 1;
    return actuators;
}

void read_packets(const Section& base, BaseSettings& settings) {
    const std::size_t problems = base.problem_count();
    settings.command = read_packet_layout(base.section("command"), PacketDirection::sent);
    if (base.has("reply")) {
        settings.reply = read_packet_layout(base.section("reply"), PacketDirection::received);
        if (settings.link.is_serial() && !settings.reply->can_be_framed() &&
            base.problem_count() == problems) {
            base.refuse("reply", "the start of a reply cannot be found among a serial port's bytes",
                        "Give it a field of constant bytes, or a checksum.");
        }
    }
}

void read_rules(const Section& base, BaseSettings& settings) {
    const UsualBase& usual = usual_for(settings.kind);
    const auto time = [&](std::string_view key, double& value, Range range) {
        value = base.value_or(key, value, Quantity::time, range);
    };
    settings.rate = base.value_or("rate", usual.rate, Quantity::frequency, usual.rates);
    settings.timeout = std::max(usual.timeout, 3 / settings.rate);
    settings.quiet_time = settings.reply ? 0 : usual.quiet_time;
    time("timeout", settings.timeout, {3 / settings.rate, 60});
    time("quiet_time", settings.quiet_time, {0, 120});
    time("wait", settings.wait, {0.1, 3600});
    time("response_time", settings.response_time, {0.05, 10});
    time("fade_time", settings.fade_time, {0.5, 30});
    time("hold_time", settings.hold_time, {0, 3600});
    time("patience", settings.patience, {1, 600});
    settings.stray = base.value_or("stray", settings.stray, Quantity::number, {0.005, 0.5});
}

/// A serial port that cannot carry the stream would drop packets all the time.
void check_baud(const Section& base, const BaseSettings& settings) {
    const std::size_t bytes = settings.kind == BaseKind::thanos ? 20
                              : settings.kind == BaseKind::smc3 ? 30
                                                                : settings.command.size();
    const double needed = bits_per_byte * static_cast<double>(bytes) * settings.rate;
    if (settings.link.is_serial() && needed > 0.9 * settings.link.baud) {
        base.refuse(base.has("rate") ? "rate" : "baud",
                    fmt::format("{} baud cannot carry {} bytes {:g} times a second", settings.link.baud,
                                bytes, settings.rate),
                    "Lower the rate, or raise the baud.");
    }
}

} // namespace

BaseSettings read_motion_base(const Section& base) {
    const std::size_t problems = base.problem_count();
    BaseSettings settings{.origin = base.origin("protocol")};
    settings.kind = static_cast<BaseKind>(
        base.choice("protocol", {"moog_2000e", "moog_mbe", "thanos", "smc3", "packet"}));
    if (base.problem_count() != problems) {
        // Read on as the likeliest kind, so that sound keys are not reported too.
        settings.kind = base.has("command")  ? BaseKind::packet
                        : base.has("device") ? BaseKind::thanos
                                             : BaseKind::moog_mbe;
    }
    if (settings.is_moog()) {
        settings.link = read_udp_link(base);
        settings.moog = read_moog(base, settings.kind);
    } else if (settings.kind == BaseKind::packet) {
        settings.link = read_link(base);
        read_packets(base, settings);
    } else {
        settings.link = read_serial_link(base, settings.kind == BaseKind::thanos ? 250'000 : 500'000);
        settings.actuators = read_actuators(base, settings.kind);
    }
    read_rules(base, settings);
    if (base.problem_count() == problems) {
        check_baud(base, settings);
    }
    return settings;
}

std::string summarise(const BaseSettings& base) {
    return fmt::format("{} at {}, sent {:g} packets a second", usual_for(base.kind).title, base.link.place(),
                       base.rate);
}

} // namespace driveloop
