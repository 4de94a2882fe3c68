#include "io/j1939/commands.h"

#include "io/can/incoming.h"
#include "io/can/signal_codec.h"
#include "io/j1939/messages.h"
#include "io/text/strings.h"

#include <algorithm>
#include <numbers>

namespace driveloop {
namespace {

// The modes of TSC1.
constexpr double speed_control = 1;
constexpr double torque_control = 2;
constexpr double limit = 3;

constexpr double rpm = std::numbers::pi / 30; // rad/s
constexpr double no_torque_limit = 1e6;       // N·m
constexpr double highest_gear = 96;           // above it, TC1 names a position of the lever

struct Commanded {
    std::uint32_t group;
    double J1939Settings::* timeout;
    std::string_view part;
    std::string_view inputs; ///< in the order of J1939Commands::request()
};

/// By role.
constexpr std::array<Commanded, 5> commanded{{
    {pgn::tsc1, &J1939Settings::engine_timeout, "engine", "mode torque speed"},
    {pgn::tc1, &J1939Settings::tc1_timeout, "gearbox", "mode gear inhibit_shift inhibit_lock_up disengage"},
    {pgn::xbr, &J1939Settings::xbr_timeout, "brakes", "mode deceleration endurance"},
    {pgn::tsc1, &J1939Settings::retarder_timeout, "engine_brake", "mode torque"},
    {pgn::tsc1, &J1939Settings::retarder_timeout, "retarder", "mode torque"},
}};

const Commanded& of(J1939Role role) {
    return commanded.at(static_cast<std::size_t>(role));
}

} // namespace

J1939Commands::J1939Commands(J1939Role role, const J1939Settings& settings, const SignalTable& table)
    : role_(role), group_(of(role).group), message_(&j1939_message(group_)),
      timeout_(settings.*of(role).timeout) {
    const std::string part = std::string(of(role).part) + '.';
    const std::string prefix = "outside." + part;
    for (const std::string& input : split(of(role).inputs, ' ')) {
        inputs_.push_back(table.id(prefix + input));
    }
    if (group_ == pgn::tsc1) {
        reference_torque_ = table.id(part + "reference_torque");
    }
}

std::optional<double> J1939Commands::value(const CanFrame& frame, unsigned spn) const noexcept {
    const CanSignal& signal = message_->signals[place_of_spn(group_, spn)];
    const std::uint64_t bits = read_bits(frame.data, signal.field);
    return is_available(signal, bits) ? std::optional(decode_signal(signal, bits)) : std::nullopt;
}

bool J1939Commands::asks_anything(const CanFrame& frame) const noexcept {
    if (group_ == pgn::tc1) {
        return value(frame, 525).value_or(highest_gear + 1) <= highest_gear || value(frame, 681) == 1 ||
               value(frame, 682) == 1 || value(frame, 683) == 1;
    }
    if (group_ == pgn::xbr) {
        return (value(frame, 2916) == 1 || value(frame, 2916) == 2) && value(frame, 2920);
    }
    const bool speed = value(frame, 898) && role_ == J1939Role::engine;
    const bool torque = value(frame, 518).has_value();
    const std::optional<double> mode = value(frame, 695);
    return (mode == speed_control && speed) || (mode == torque_control && torque) ||
           (mode == limit && (speed || torque));
}

void J1939Commands::hear(const CanFrame& frame, double time, BusCounts& counts) noexcept {
    const J1939Id id = J1939Id::of(frame.id);
    if (id.group != group_) {
        return;
    }
    if (frame.size < classic_frame_bytes) {
        ++counts.too_short;
        return;
    }
    auto* sender = std::ranges::find(senders_, id.source, &Sender::address);
    if (sender == senders_.end()) {
        sender = std::ranges::min_element(senders_, {}, [](const Sender& each) {
            return std::pair(each.address != j1939_null_address, each.heard);
        });
        *sender = {.address = id.source};
    }
    // TSC1 got its counter and checksum late, and older nodes leave their byte unused.
    const bool guarded = group_ == pgn::xbr || (group_ == pgn::tsc1 && frame.data[7] != 0xFF);
    const Checksum scheme = !guarded ? Checksum::none : group_ == pgn::xbr ? Checksum::xbr : Checksum::tsc1;
    if (is_sound(Protection::usual(scheme, frame.size), sender->counter, frame.id, frame.bytes(), counts)) {
        sender->since = sender->active ? sender->since : time;
        sender->active = asks_anything(frame);
        sender->heard = time;
        sender->frame = frame;
    }
}

/// The least wins: by priority, then control before a limit, then the tighter limit or the harder braking,
/// and then whoever was first.
std::array<double, 5> J1939Commands::rank(const Sender& sender) const noexcept {
    const CanFrame& frame = sender.frame;
    if (group_ == pgn::tc1) {
        return {sender.since};
    }
    if (group_ == pgn::xbr) {
        return {value(frame, 2915).value_or(0), value(frame, 2920).value_or(0), sender.since};
    }
    const double priority = value(frame, 897).value_or(0);
    if (value(frame, 695) != limit) {
        return {priority, 0, sender.since};
    }
    const double torque = value(frame, 518).value_or(no_torque_limit);
    return {priority, 1, role_ == J1939Role::engine ? torque : std::abs(torque),
            value(frame, 898).value_or(1e6), sender.since};
}

std::array<double, 5> J1939Commands::request(const CanFrame& frame, const Tick& tick) const noexcept {
    if (group_ == pgn::tc1) {
        const double gear = value(frame, 525).value_or(highest_gear + 1);
        return {gear <= highest_gear ? 1.0 : 0.0, gear <= highest_gear ? gear : 0,
                value(frame, 681).value_or(0), value(frame, 682).value_or(0), value(frame, 683).value_or(0)};
    }
    if (group_ == pgn::xbr) {
        const double endurance = value(frame, 2914).value_or(0);
        return {value(frame, 2916).value_or(0), std::max(-value(frame, 2920).value_or(0), 0.0),
                endurance < 3 ? endurance : 0};
    }
    const double mode = value(frame, 695).value_or(0);
    const std::optional<double> percent = value(frame, 518);
    const double reference = tick.signals[reference_torque_];
    if (role_ != J1939Role::engine) { // braking is negative on the bus
        return {mode, std::max(-percent.value_or(0), 0.0) / 100 * reference};
    }
    const double unlimited = mode == limit ? no_torque_limit : 0;
    return {mode, percent ? (*percent + value(frame, 4191).value_or(0)) / 100 * reference : unlimited,
            value(frame, 898).value_or(0) * rpm};
}

void J1939Commands::set_inputs(Tick& tick, BusCounts& counts) noexcept {
    constexpr double rounding = 1e-9; // s
    const Sender* winner = nullptr;
    for (Sender& sender : senders_) {
        if (sender.active && tick.time - sender.heard > timeout_ + rounding) {
            sender.active = false;
            ++counts.command_timeouts;
        }
        winner = sender.active && (winner == nullptr || rank(sender) < rank(*winner)) ? &sender : winner;
    }
    if (winner != nullptr || commander_) {
        const std::array<double, 5> values =
            winner != nullptr ? request(winner->frame, tick) : std::array<double, 5>{};
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            tick.inputs[inputs_[i]] = values[i];
        }
    }
    commander_ = winner != nullptr ? std::optional(winner->address) : std::nullopt;
}

} // namespace driveloop
