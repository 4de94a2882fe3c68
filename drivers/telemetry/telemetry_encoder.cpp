#include "drivers/telemetry/telemetry_encoder.h"

#include "drivers/telemetry/game_formats.h"

namespace driveloop {
namespace {

void write_frame(const TelemetryFrame& frame, ChannelWriter& out) {
    switch (frame.settings.format) {
    case TelemetryFormat::outsim:
        write_outsim(frame, out);
        break;
    case TelemetryFormat::outgauge:
        write_outgauge(frame, out);
        break;
    case TelemetryFormat::codemasters:
        write_codemasters(frame, out);
        break;
    case TelemetryFormat::motionsim:
        write_motionsim(frame, out);
        break;
    default:
        write_forza(frame, out);
    }
}

std::vector<ChannelName> channels_of(const TelemetrySettings& settings) {
    TelemetryPacket scrap;
    std::vector<ChannelName> names;
    ChannelWriter out(scrap.room, names);
    write_frame({settings, {}, {}}, out);
    return names;
}

std::string full_name(const ChannelName& name) {
    return std::string(name.group) + (name.part.empty() ? "" : "_") + std::string(name.part);
}

} // namespace

std::vector<std::string> telemetry_channels(const TelemetrySettings& settings) {
    std::vector<std::string> names;
    for (const ChannelName& channel : channels_of(settings)) {
        for (const std::string& name : {std::string(channel.group), full_name(channel)}) {
            if (std::ranges::count(names, name) == 0) {
                names.push_back(name);
            }
        }
    }
    return names;
}

TelemetryEncoder::TelemetryEncoder(TelemetrySettings settings, TelemetryVehicle facts)
    : settings_(std::move(settings)), facts_(std::move(facts)) {
    for (const ChannelName& name : channels_of(settings_)) {
        double& product = gains_.emplace_back(1);
        for (const ChannelGain& given : settings_.gains) {
            product *= given.channel == name.group || given.channel == full_name(name) ? given.gain : 1;
        }
    }
}

TelemetryPacket TelemetryEncoder::encode(const VehicleSample& sample) const noexcept {
    TelemetryPacket packet;
    ChannelWriter out(packet.room, gains_);
    write_frame({settings_, facts_, sample}, out);
    packet.size = out.size();
    return packet;
}

} // namespace driveloop
