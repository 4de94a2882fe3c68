#include "tools/emulators/platform/emulated_base.h"

#include <arpa/inet.h>

#include <cstring>

namespace driveloop {
namespace {

/// A field in network order.
template <typename Value>
class Wire {
public:
    Wire() = default;
    explicit Wire(Value value) {
        std::memcpy(&raw_, &value, sizeof raw_);
        raw_ = htonl(raw_);
    }
    [[nodiscard]] Value get() const {
        const std::uint32_t host = ntohl(raw_);
        Value value{};
        std::memcpy(&value, &host, sizeof value);
        return value;
    }

private:
    std::uint32_t raw_ = 0;
};
using U32 = Wire<std::uint32_t>;
using F32 = Wire<float>;

struct Command2000E {
    U32 word;
    F32 roll, pitch, heave, surge, yaw, lateral;
    U32 spare;
};
struct Reply2000E {
    U32 faults, discretes, state;
    F32 roll, pitch, heave, surge, yaw, lateral;
    U32 spare;
};
struct CommandMbe {
    U32 length, sequence, reserved, id, word, request;
    F32 roll, pitch, yaw, surge, lateral, heave;
    U32 effects;
};
struct ReplyMbe {
    U32 length, count, reserved, id, status, discretes, faults_1, faults_2, faults_3, optional_data;
    F32 roll, pitch, yaw, surge, lateral, heave;
    U32 trailer;
};
static_assert(sizeof(Command2000E) == 32 && sizeof(Reply2000E) == 40);
static_assert(sizeof(CommandMbe) == 52 && sizeof(ReplyMbe) == 68);

template <typename Packet>
std::optional<Packet> read_as(std::span<const std::uint8_t> bytes) {
    if (bytes.size() != sizeof(Packet)) {
        return std::nullopt;
    }
    Packet packet;
    std::memcpy(&packet, bytes.data(), sizeof packet);
    return packet;
}

template <typename Packet>
std::vector<std::uint8_t> bytes_of(const Packet& packet) {
    std::vector<std::uint8_t> bytes(sizeof packet);
    std::memcpy(bytes.data(), &packet, sizeof packet);
    return bytes;
}

template <typename Table, typename Key>
std::uint32_t look_up(const Table& table, Key key) {
    return table.at(static_cast<std::size_t>(key));
}

class EmulatedMoog : public EmulatedBase {
public:
    EmulatedMoog(const BaseSettings& base, const EmulationSettings& emulation, const GeometrySettings& rig,
                 double watchdog)
        : EmulatedBase({.lifts_itself = true,
                        .grain = scaled(6e-8, {1, 1, 1, 1, 1, 1}),
                        .period = 1 / base.rate,
                        .watchdog = watchdog},
                       emulation, rig),
          installed_(base.moog) {}

protected:
    /// Lateral is to the right, heave downward, pitch nose up and yaw nose right.
    template <typename Packet>
    [[nodiscard]] Pose pose_in(const Packet& packet) const {
        return as_installed({packet.surge.get(), -packet.lateral.get(),
                             installed_.neutral_heave - packet.heave.get(), packet.roll.get(),
                             -packet.pitch.get(), -packet.yaw.get()});
    }

    template <typename Packet>
    void send_with_pose(Packet packet) {
        const auto [forward, left, up, roll, nose_down, nose_left] = as_installed(mechanism().position());
        const auto field = [](double value) { return F32(static_cast<float>(value)); };
        packet.surge = field(forward);
        packet.lateral = field(-left);
        packet.heave = field(installed_.neutral_heave - up);
        packet.roll = field(roll);
        packet.pitch = field(-nose_down);
        packet.yaw = field(-nose_left);
        reply(bytes_of(packet));
    }

    [[nodiscard]] std::uint32_t stop_bit() {
        return mechanism().stop_pressed() != (installed_.stop_sense == StopSense::clear) ? 1 : 0;
    }
    [[nodiscard]] std::uint32_t home_bit() { return mechanism().at_home() ? 1 : 0; }

private:
    [[nodiscard]] Pose as_installed(Pose pose) const {
        for (std::size_t i = 0; i < pose.size(); ++i) {
            pose[i] *= installed_.reversed[i] ? -1 : 1;
        }
        return pose;
    }

    MoogSettings installed_;
};

class Emulated2000E final : public EmulatedMoog {
public:
    using EmulatedMoog::EmulatedMoog;

    void hear(std::span<const std::uint8_t> bytes) override {
        const auto command = read_as<Command2000E>(bytes);
        if (!command || command->spare.get() != 0) {
            count_malformed();
        } else if (const int periods = admit(); periods > 0) {
            obey(*command, periods);
            constexpr std::array<std::uint32_t, 6> states{0, 1, 2, 3, 7, 9};
            constexpr std::array<std::uint32_t, 7> faults{0, 0x8, 0x8000, 0x10, 0x200, 0x2, 0x2};
            const std::uint32_t state = locked_ != 0 ? locked_ : look_up(states, mechanism().state());
            send_with_pose(Reply2000E{.faults = U32(look_up(faults, mechanism().trouble())),
                                      .discretes = U32(stop_bit() * 0x80 + home_bit()),
                                      .state = U32(mode_ * 0x20 + state)});
        }
    }

private:
    static constexpr std::uint32_t disabled = 11;
    static constexpr std::uint32_t inhibited = 12;

    void obey(const Command2000E& command, int periods) {
        EmulatedMechanism& drive = mechanism();
        const std::uint32_t word = command.word.get();
        const bool down = drive.state() == DriveState::powering_up || drive.state() == DriveState::idle;
        const Pose pose = pose_in(command);
        const bool level = pose == Pose{0, 0, pose[pose_axis::heave], 0, 0, 0};
        if (locked_ != 0) {
            locked_ = locked_ == inhibited && word == 160 ? 0 : locked_;
            return;
        }
        switch (word) {
        case 130:
            drive.command(pose, periods);
            break;
        case 140:
        case 170:
        case 172:
            mode_ = !down ? mode_ : word == 170 ? 1 : word == 140 ? 2 : 0;
            break;
        case 150:
            locked_ = down ? inhibited : 0;
            break;
        case 160:
            drive.reset();
            break;
        case 175:
        case 180:
            // Only the DOF mode is played.
            if (level && mode_ == 1 && (word == 175 || command.heave.get() == 0)) {
                drive.lift_to(pose);
            }
            break;
        case 190:
        case 200:
            break;
        case 220:
            locked_ = disabled;
            [[fallthrough]];
        case 210:
            drive.lower();
            break;
        default:
            count_malformed();
        }
    }

    std::uint32_t mode_ = 1;
    std::uint32_t locked_ = 0; ///< the state in which it ignores commands
};

class EmulatedMbe final : public EmulatedMoog {
public:
    using EmulatedMoog::EmulatedMoog;

    void hear(std::span<const std::uint8_t> bytes) override {
        const auto command = read_as<CommandMbe>(bytes);
        if (!command || !is_sound(*command)) {
            count_malformed();
            return;
        }
        if (command->sequence.get() == sequence_ || admit() == 0) {
            return;
        }
        const auto periods = static_cast<std::int32_t>(command->sequence.get() - sequence_);
        sequence_ = command->sequence.get();
        EmulatedMechanism& drive = mechanism();
        const std::uint32_t word = command->word.get();
        if (word == 1) {
            drive.lift_to(pose_in(*command));
        } else if (word == 2) {
            drive.lower();
        } else if (word == 3) {
            drive.reset();
        } else {
            drive.command(pose_in(*command), std::max(periods, 1));
        }
        answer(command->request.get() & 0xFFFF0000U);
    }

private:
    [[nodiscard]] bool is_sound(const CommandMbe& command) {
        const std::uint32_t request = command.request.get();
        const double declared_rate = request >> 16U;
        return command.length.get() == 36 && command.reserved.get() == 0 && command.id.get() == 100 &&
               command.word.get() <= 4 && (request & 0xFFU) == 0x40 &&
               std::abs(declared_rate - 1 / mechanism().settings().period) <= 0.5;
    }

    void answer(std::uint32_t rate_bits) {
        constexpr std::array<std::uint32_t, 6> states{0, 1, 2, 3, 4, 9};
        constexpr std::array<std::uint32_t, 7> first{0, 0x1, 0, 0, 0, 0, 0};
        constexpr std::array<std::uint32_t, 7> second{0, 0, 0x10000, 0x10, 0x40, 0, 0};
        constexpr std::array<std::uint32_t, 7> third{0, 0, 0, 0, 0, 0x2, 0x1};
        const DriveTrouble trouble = mechanism().trouble();
        send_with_pose(ReplyMbe{.length = U32(52),
                                .count = U32(++count_),
                                .id = U32(200),
                                .status = U32(rate_bits + look_up(states, mechanism().state())),
                                .discretes = U32(stop_bit() * 4 + home_bit() * 2),
                                .faults_1 = U32(look_up(first, trouble)),
                                .faults_2 = U32(look_up(second, trouble)),
                                .faults_3 = U32(look_up(third, trouble)),
                                .optional_data = U32(1)});
    }

    std::uint32_t sequence_ = 0;
    std::uint32_t count_ = 0xFFFFFF00; ///< its own, and soon to wrap
};

} // namespace

std::unique_ptr<EmulatedBase> emulate_moog(const BaseSettings& base, const EmulationSettings& emulation,
                                           const GeometrySettings& rig) {
    if (base.kind == BaseKind::moog_mbe) {
        return std::make_unique<EmulatedMbe>(base, emulation, rig, 50 / base.rate);
    }
    return std::make_unique<Emulated2000E>(base, emulation, rig, 0.5);
}

} // namespace driveloop
