#pragma once

#include "io/can/bus_counts.h"
#include "io/can/bus_settings.h"
#include "rt_core/signals/port.h"

#include <array>
#include <vector>

namespace driveloop {

/// One node's commands, TSC1, XBR or TC1, from any number of senders: it picks the one in force and passes it
/// to the plant's `outside.*` inputs. Only its constructor allocates.
class J1939Commands {
public:
    J1939Commands(J1939Role role, const J1939Settings& settings, const SignalTable& table);

    /// A frame that is addressed to the node, or to all.
    void hear(const CanFrame& frame, double time, BusCounts& counts) noexcept;
    /// Writes the inputs while a command is in force, and once more when it ends.
    void set_inputs(Tick& tick, BusCounts& counts) noexcept;

    /// The address of the node whose command is in force.
    [[nodiscard]] std::optional<std::uint8_t> commander() const noexcept { return commander_; }

private:
    struct Sender {
        std::uint8_t address = j1939_null_address;
        bool active = false;
        double heard = 0; ///< s
        double since = 0; ///< s at which it became active
        CounterWatch counter;
        CanFrame frame;
    };

    [[nodiscard]] std::optional<double> value(const CanFrame& frame, unsigned spn) const noexcept;
    [[nodiscard]] bool asks_anything(const CanFrame& frame) const noexcept;
    [[nodiscard]] std::array<double, 5> rank(const Sender& sender) const noexcept;
    [[nodiscard]] std::array<double, 5> request(const CanFrame& frame, const Tick& tick) const noexcept;

    J1939Role role_;
    std::uint32_t group_;
    const CanMessage* message_;
    double timeout_;
    std::vector<SignalId> inputs_;
    SignalId reference_torque_ = 0;
    std::array<Sender, 8> senders_{};
    std::optional<std::uint8_t> commander_;
};

} // namespace driveloop
