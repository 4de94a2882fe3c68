// A base whose packets the user lays out. It has no byte table but that layout, so this one emulator reads it
// with the same codec as the driver.

#include "drivers/platform/packet_base.h"
#include "io/packet/packet_codec.h"
#include "tools/emulators/platform/emulated_base.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

/// For each of six signals, the step between the values that its field can carry, in SI.
Pose grain_of(const PacketLayout& layout, const SignalTable& table, SignalId first) {
    Pose grain{};
    for (const PacketField& field : layout.fields) {
        const auto id = field.role == FieldRole::signal ? table.find(field.signals.front()) : std::nullopt;
        if (!id || *id < first || *id >= first + grain.size()) {
            continue;
        }
        const auto quantity = quantity_of(table[*id].unit);
        const Unit unit =
            field.unit.empty() ? Unit{} : parse_unit(field.unit, quantity.value_or(Quantity::number), {});
        grain[*id - first] =
            field.type == NumberType::floating ? 1e-7 : unit.to_si(1 / std::abs(field.scale));
    }
    return grain;
}

MechanismSettings mechanism_for(const BaseSettings& base, const GeometrySettings& rig) {
    const BasePacketSignals signals(rig);
    const bool by_strokes = signals.has_strokes(base.command);
    return {.by_strokes = by_strokes,
            .grain =
                grain_of(base.command, signals.table, by_strokes ? signals.first_stroke : signals.first_axis),
            .period = 1 / base.rate,
            .watchdog = 1,
            .power_up_time = 0};
}

class EmulatedHomeBuilt final : public EmulatedBase {
public:
    EmulatedHomeBuilt(const BaseSettings& base, const EmulationSettings& emulation,
                      const GeometrySettings& rig)
        : EmulatedBase(mechanism_for(base, rig), emulation, rig), signals_(rig),
          command_(base.command, signals_.table, PacketDirection::received), values_(signals_.table.size()),
          has_enable_(base.command.carries("platform.enable")) {
        if (base.reply) {
            reply_.emplace(*base.reply, signals_.table, PacketDirection::sent);
        }
        if (base.link.is_serial()) {
            framer_.emplace(command_);
        }
    }

    void hear(std::span<const std::uint8_t> bytes) override {
        if (!framer_) {
            take(bytes);
            return;
        }
        for (const std::uint8_t byte : bytes) {
            if (const auto packet = framer_->feed(byte); !packet.empty()) {
                take(packet);
            }
        }
    }

    /// Without an enable, the host sends nothing until it knows where the base is.
    void advance(double time) override {
        EmulatedBase::advance(time);
        since_reply_ += time;
        if (!has_enable_ && since_reply_ > 2 * mechanism().settings().period) {
            answer();
        }
    }

private:
    void take(std::span<const std::uint8_t> packet) {
        command_.forget_counter();
        values_[signals_.enable] = 1;
        if (command_.decode(packet, values_) != PacketVerdict::accepted) {
            count_malformed();
            return;
        }
        if (values_[signals_.enable] != 0) {
            const int periods = admit();
            if (periods == 0) {
                return;
            }
            const bool by_strokes = mechanism().settings().by_strokes;
            Pose channels{};
            std::copy_n(&values_[by_strokes ? signals_.first_stroke : signals_.first_axis],
                        by_strokes ? mechanism().geometry().leg_count() : channels.size(), channels.begin());
            mechanism().command(channels, periods);
        }
        answer();
    }

    void answer() {
        since_reply_ = 0;
        if (!reply_) {
            return;
        }
        const EmulatedMechanism& drive = mechanism();
        const Geometry& geometry = drive.geometry();
        const Pose pose = drive.pose_at(drive.position());
        const Legs strokes =
            drive.settings().by_strokes ? drive.position() : geometry.to_shares(geometry.legs_at(pose));
        std::vector<double> values = values_;
        std::ranges::copy(pose, &values[signals_.first_axis]);
        std::copy_n(strokes.begin(), geometry.leg_count(), &values[signals_.first_stroke]);
        const bool faulted = drive.state() == DriveState::faulted && !drive.stop_pressed();
        values[signals_.fault] = faulted ? static_cast<double>(drive.trouble()) : 0;
        values[signals_.stop] = as_number(drive.stop_pressed());
        std::vector<std::uint8_t> packet(reply_->size());
        reply_->encode(values, count_++, packet);
        reply(std::move(packet));
    }

    BasePacketSignals signals_;
    PacketCodec command_;
    std::optional<PacketCodec> reply_;
    std::optional<PacketFramer> framer_;
    std::vector<double> values_;
    bool has_enable_;
    std::uint64_t count_ = 0;
    double since_reply_ = 0;
};

} // namespace

std::unique_ptr<EmulatedBase> emulate_home_built(const BaseSettings& base, const EmulationSettings& emulation,
                                                 const GeometrySettings& rig) {
    return std::make_unique<EmulatedHomeBuilt>(base, emulation, rig);
}

} // namespace driveloop
