#pragma once

#include "io/j1939/commands.h"
#include "io/j1939/messages.h"
#include "io/j1939/reports.h"

#include <array>
#include <optional>
#include <vector>

namespace driveloop {

/// One node asks for a group.
struct J1939Request {
    std::uint32_t group = 0;
    std::uint8_t asker = 0;
    std::uint8_t asked = j1939_global_address;

    static std::optional<J1939Request> in(const CanFrame& frame) noexcept;

    [[nodiscard]] bool is_for(const J1939Id& message) const noexcept {
        return group == message.group && (asked == j1939_global_address || asked == message.source);
    }
    /// A long answer goes to all if the question did.
    [[nodiscard]] std::uint8_t reply_to() const noexcept {
        return asked == j1939_global_address || asker == j1939_null_address ? j1939_global_address : asker;
    }
};

/// The J1939 nodes that the bench plays on one bus: their addresses, commands, trouble codes and long
/// messages. Only its constructor allocates.
class J1939Stack {
public:
    /// The settings must outlive it. `prefix` is that of the bus's signals. Throws BadInput.
    J1939Stack(const J1939Settings& settings, const std::string& prefix, const BusPlant& plant);

    /// Gives the long message that the frame completes, if any.
    std::optional<J1939Message> hear(const CanFrame& frame, const Tick& tick, FrameList& out,
                                     BusCounts& counts) noexcept;
    /// Gives false unless the request is for addresses or trouble codes.
    bool answer(const J1939Request& request, FrameList& out) noexcept;
    /// Says that the node asked does not have the group. A request to all gets no such answer.
    void refuse(const J1939Request& request, FrameList& out) noexcept;
    /// After the tick's frames.
    void set_inputs(Tick& tick, BusCounts& counts) noexcept;

    /// After the step: claims, trouble codes and packets.
    void speak(const Tick& tick, FrameList& out) noexcept;
    [[nodiscard]] bool may_speak(std::uint8_t address, double time) const noexcept;
    /// Gives the number of values that were saturated.
    std::uint64_t report(J1939Role role, std::uint32_t group, std::span<const double> signals,
                         Composer& composer) const noexcept;
    void send_long(const J1939Message& message) noexcept { sender_.send(message); }

    [[nodiscard]] std::uint64_t failed_transfers() const noexcept {
        return sender_.failed() + receiver_.failed();
    }

private:
    struct Code {
        std::optional<SignalId> signal;
        bool active = false;
        unsigned occurrences = 0;
    };
    struct Node {
        const J1939NodeSettings* settings;
        J1939Commands commands;
        std::vector<Code> codes;
        bool present = false;     ///< fitted to the vehicle
        bool has_address = false; ///< it has claimed one, and not lost it
        double dm1_due = 0;       ///< s
    };
    /// What another node last said in DM1.
    struct Diagnosis {
        double until = -1; ///< s
        unsigned codes = 0;
        TroubleCode first;
        std::uint8_t lamps = 0;
    };

    [[nodiscard]] Node* node_at(std::uint8_t address) noexcept;
    void contest(const CanFrame& claim, FrameList& out, BusCounts& counts) noexcept;
    void take_diagnosis(const J1939Message& dm1, double time) noexcept;
    void send_diagnosis(const Node& node, std::uint8_t to, FrameList& out) noexcept;

    const J1939Settings* settings_;
    J1939Reports reports_;
    std::vector<Node> nodes_;
    PacketSender sender_;
    PacketReceiver receiver_;
    SignalId first_dm1_signal_;
    std::array<Diagnosis, 256> diagnoses_{}; ///< by address
    std::array<std::uint8_t, j1939_longest_message> dm1_{};
};

} // namespace driveloop
