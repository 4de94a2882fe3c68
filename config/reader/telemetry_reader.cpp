#include "config/reader/telemetry_reader.h"

#include "config/reader/endpoint_reader.h"
#include "drivers/telemetry/telemetry_encoder.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

using enum TelemetryFormat;

/// In the order of TelemetryFormat.
std::vector<std::string> format_words() {
    return {"outsim",     "outgauge",      "codemasters", "forza_sled",
            "forza_dash", "forza_horizon", "forza_2023",  "motionsim"};
}

/// In the order of TestAxis.
std::vector<std::string> axis_words() {
    return {"none", "surge", "sway", "heave", "roll", "pitch", "yaw"};
}

/// Where each format's receivers usually listen; 0 if there is no such custom.
std::uint16_t usual_port(TelemetryFormat format) {
    return format == outsim                            ? 0
           : format == codemasters                     ? 20777
           : format == outgauge || format == motionsim ? 4444
                                                       : 5300;
}

bool is_in_body(const Section& stream, std::string_view key) {
    return stream.choice(key, {"world", "body"}, 0) == 1;
}

/// Asks only for the keys that mean something in the format, so that any other is reported.
void read_conventions(const Section& stream, TelemetrySettings& settings) {
    const TelemetryFormat format = settings.format;
    const bool live_for_speed = format == outsim || format == outgauge;
    if (format == outsim) {
        settings.blocks = static_cast<unsigned>(stream.whole_or("blocks", 0, {0, 0x1FF}));
        settings.acceleration_in_body = is_in_body(stream, "acceleration_frame");
        settings.rotation_in_body = is_in_body(stream, "angular_velocity_frame");
    }
    if (format == outsim || format == codemasters || format == motionsim) {
        settings.velocity_in_body = is_in_body(stream, "velocity_frame");
    }
    if (format != outgauge) {
        settings.with_gravity = stream.flag_or("gravity", false);
        settings.test_axis = static_cast<TestAxis>(stream.choice("test_axis", axis_words(), 0));
    }
    if (format != motionsim) {
        const Range gears{format == codemasters ? -1.0 : 0.0, 255};
        settings.reverse_gear = stream.whole_or("reverse_gear", format == codemasters ? -1 : 0, gears);
        settings.neutral_gear = stream.whole_or("neutral_gear",
                                                live_for_speed          ? 1
                                                : format == codemasters ? 0
                                                                        : 11,
                                                gears);
    }
    if (format != motionsim && format != codemasters && stream.has("identifier")) {
        settings.identifier = stream.whole("identifier", {-2147483647, 2147483647});
    }
    if (format != motionsim && format != outgauge && stream.has("wheels")) {
        settings.wheels = stream.texts("wheels");
        if (settings.wheels.size() != 4) {
            stream.refuse("wheels", "a packet has four wheels",
                          R"(Name them in the packet's order, as ["2L", "2R", "1L", "1R"].)");
        }
    }
}

void read_gains(const Section& gains, TelemetrySettings& settings) {
    const std::vector<std::string> channels = telemetry_channels(settings);
    for (const std::string& channel : gains.keys()) {
        settings.gains.push_back({channel, gains.value(channel, Quantity::number, {-1000, 1000})});
        if (std::ranges::count(channels, channel) == 0) {
            const std::optional<std::string> nearest = nearest_name(channel, channels);
            gains.refuse(channel, "this format has no channel " + in_quotes(channel),
                         nearest ? "Did you mean " + *nearest + "?" : "It has: " + joined(channels) + ".");
        }
    }
}

TelemetrySettings read_stream(const std::string& name, const Section& stream) {
    const std::vector<std::string> words = format_words();
    const auto named = static_cast<std::size_t>(std::ranges::find(words, name) - words.begin());
    const std::size_t problems = stream.problem_count();
    TelemetrySettings settings{
        .name = name,
        .format = static_cast<TelemetryFormat>(
            stream.choice("format", words, named < words.size() ? std::optional(named) : std::nullopt)),
        .origin = stream.origin("")};
    const bool known = stream.problem_count() == problems;
    settings.to = read_to(stream).value_or(Endpoint{loopback, usual_port(settings.format)});
    if (settings.to.port == 0 && known) {
        stream.refuse(
            "to", "this format has no usual port",
            R"(Add the one that the receiver listens on, as to = 4123 or to = "192.168.1.30:4123".)");
    }
    settings.local = endpoint_to_reach(settings.to);
    settings.rate = stream.value_or("rate", settings.rate, Quantity::frequency, {10, 1000});
    settings.filter = stream.flag_or("filter", settings.filter);
    read_conventions(stream, settings);
    read_gains(stream.section("gain"), settings);
    return settings;
}

} // namespace

std::vector<TelemetrySettings> read_telemetry(const Section& streams) {
    std::vector<TelemetrySettings> all;
    for (const std::string& name : streams.keys()) {
        all.push_back(read_stream(name, streams.section(name)));
    }
    return all;
}

std::string summarise(const TelemetrySettings& settings) {
    return fmt::format("telemetry as {}, {} bytes to {} at {:g} Hz{}",
                       format_words()[static_cast<std::size_t>(settings.format)],
                       TelemetryEncoder(settings, {}).encode({}).size, to_string(settings.to), settings.rate,
                       settings.test_axis == TestAxis::none
                           ? ""
                           : ", testing " + axis_words()[static_cast<std::size_t>(settings.test_axis)]);
}

} // namespace driveloop
