// A home-built base, whose packets the user lays out.

#include "drivers/platform/packet_base.h"

#include "drivers/platform/base_protocol.h"
#include "io/packet/packet_codec.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace driveloop {
namespace {

class PacketBase final : public BaseProtocol {
public:
    PacketBase(const BaseSettings& settings, const GeometrySettings& rig)
        : geometry_(rig), signals_(rig), command_(settings.command, signals_.table, PacketDirection::sent),
          has_enable_(settings.command.carries("platform.enable")), values_(signals_.table.size()),
          packet_(command_.size()) {
        if (!signals_.has_pose(settings.command) && !signals_.has_strokes(settings.command)) {
            throw BadInput(settings.command.origin, "the command does not say where the whole platform goes",
                           fmt::format("Give it fields for stroke.1 to stroke.{}, or a motion.AXIS for each "
                                       "axis that the rig has.",
                                       rig.legs.size()));
        }
        refuse_clipping(settings.command);
        if (settings.reply) {
            reply_.emplace(*settings.reply, signals_.table, PacketDirection::received);
            reports_strokes_ = signals_.has_strokes(*settings.reply);
            reports_pose_ = reports_strokes_ || signals_.has_pose(*settings.reply);
            heard_.resize(values_.size());
            if (settings.link.is_serial()) {
                framer_.emplace(*reply_);
            }
        }
    }

    [[nodiscard]] BaseAbilities abilities() const noexcept override {
        return {.replies = reply_.has_value(), .reports_pose = reports_pose_};
    }

    std::span<const std::uint8_t> pack(BaseOrder order, const Pose& pose,
                                       PlatformMode mode) noexcept override {
        // Without a field that says not to, a base would follow a packet that only asks for a reply.
        const bool follow = order == BaseOrder::follow;
        if (!follow && !(has_enable_ && reply_)) {
            return {};
        }
        set_pose(pose);
        values_[signals_.state] = static_cast<double>(mode);
        values_[signals_.enable] = as_number(follow);
        command_.encode(values_, count_++, packet_);
        return packet_;
    }

    bool unpack(std::span<const std::uint8_t> bytes, BaseReport& report,
                BaseCounts& counts) noexcept override {
        if (!framer_) {
            return take_packet(bytes, report, counts);
        }
        bool renewed = false;
        for (const std::uint8_t byte : bytes) {
            const std::uint64_t skipped = framer_->skipped();
            if (const auto packet = framer_->feed(byte); !packet.empty()) {
                renewed = take_packet(packet, report, counts) || renewed;
                in_step_ = true;
            } else if (framer_->skipped() != skipped && std::exchange(in_step_, false)) {
                ++counts.malformed;
            }
        }
        return renewed;
    }

    void forget() noexcept override {
        if (reply_) {
            reply_->forget_counter();
        }
    }

    [[nodiscard]] std::string explain(const BaseReport& report) const override {
        return report.faults[0] == 0 ? "" : fmt::format("its fault code is {}", report.faults[0]);
    }

private:
    void set_pose(const Pose& pose) noexcept {
        const Legs shares = geometry_.to_shares(geometry_.legs_at(pose));
        for (std::size_t i = 0; i < pose.size(); ++i) {
            values_[signals_.first_axis + i] = pose[i];
        }
        for (std::size_t i = 0; i < geometry_.leg_count(); ++i) {
            values_[signals_.first_stroke + i] = clamp01(shares[i]);
        }
    }

    /// A field that ran into its limit would stop a leg dead.
    void refuse_clipping(const PacketLayout& layout) {
        const GeometrySettings& rig = geometry_.settings();
        for (const bool top : {false, true}) {
            for (std::size_t i = 0; i < rig.axes.size(); ++i) {
                values_[signals_.first_axis + i] = top ? std::max(rig.axes[i].high, rig.settled[i])
                                                       : std::min(rig.axes[i].low, rig.settled[i]);
            }
            for (std::size_t i = 0; i < rig.legs.size(); ++i) {
                values_[signals_.first_stroke + i] = as_number(top);
            }
            if (command_.encode(values_, 0, packet_) != 0) {
                throw BadInput(layout.origin,
                               "a field of the command cannot hold the platform's whole travel",
                               "Give it a wider type or range, or a smaller scale.");
            }
        }
    }

    [[nodiscard]] std::optional<Pose> heard_pose(const Pose& guess) const noexcept {
        Pose values{};
        const std::size_t count = reports_strokes_ ? geometry_.leg_count() : values.size();
        const SignalId first = reports_strokes_ ? signals_.first_stroke : signals_.first_axis;
        std::copy_n(&heard_[first], count, values.begin());
        return reports_strokes_ ? geometry_.pose_of(geometry_.from_shares(values), guess) : values;
    }

    bool take_packet(std::span<const std::uint8_t> packet, BaseReport& report, BaseCounts& counts) noexcept {
        if (!reply_) {
            return false;
        }
        const PacketVerdict verdict = reply_->decode(packet, heard_);
        const auto pose = verdict == PacketVerdict::accepted ? heard_pose(report.pose) : std::nullopt;
        if (!pose) {
            ++(verdict == PacketVerdict::stale ? counts.late : counts.malformed);
            return false;
        }
        const double code = std::min(std::ceil(std::abs(heard_[signals_.fault])), 4e9);
        report = {.activity = code == 0 ? BaseActivity::engaged : BaseActivity::faulted,
                  .emergency_stop = heard_[signals_.stop] != 0,
                  .faults = {static_cast<std::uint32_t>(code)},
                  .pose = *pose};
        ++counts.replies;
        return true;
    }

    Geometry geometry_;
    BasePacketSignals signals_;
    PacketCodec command_;
    bool has_enable_;
    std::vector<double> values_;
    std::vector<std::uint8_t> packet_;
    std::uint64_t count_ = 0;

    std::optional<PacketCodec> reply_;
    std::optional<PacketFramer> framer_;
    bool in_step_ = true;
    bool reports_strokes_ = false;
    bool reports_pose_ = false;
    std::vector<double> heard_;
};

} // namespace

BasePacketSignals::BasePacketSignals(const GeometrySettings& rig) : free_(rig.free), legs_(rig.legs.size()) {
    for (std::size_t i = 0; i < pose_names.size(); ++i) {
        table.add_input({std::string("motion.") + pose_names[i], i < 3 ? "m" : "rad"});
    }
    first_stroke = table.size();
    for (std::size_t i = 0; i < legs_; ++i) {
        table.add_input({fmt::format("stroke.{}", i + 1), "1"});
    }
    state = table.add_input({.name = "platform.state", .unit = "1", .whole = true});
    enable = table.add_input({.name = "platform.enable", .unit = "1", .whole = true});
    fault = table.add_input({.name = "base.fault", .unit = "1", .whole = true});
    stop = table.add_input({.name = "base.stop", .unit = "1", .whole = true});
}

bool BasePacketSignals::has_pose(const PacketLayout& layout) const {
    for (std::size_t i = 0; i < free_.size(); ++i) {
        if (free_[i] && !layout.carries(table[first_axis + i].name)) {
            return false;
        }
    }
    return true;
}

bool BasePacketSignals::has_strokes(const PacketLayout& layout) const {
    for (std::size_t i = 0; i < legs_; ++i) {
        if (!layout.carries(table[first_stroke + i].name)) {
            return false;
        }
    }
    return true;
}

std::unique_ptr<BaseProtocol> make_packet_base(const BaseSettings& settings, const GeometrySettings& rig) {
    return std::make_unique<PacketBase>(settings, rig);
}

} // namespace driveloop
