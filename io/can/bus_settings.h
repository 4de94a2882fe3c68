#pragma once

#include "io/can/database.h"
#include "io/can/protection.h"
#include "io/j1939/j1939_settings.h"
#include "rt_core/signals/signal_table.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// Ties a signal of a message to one of the plant, or gives it a constant.
/// Its value on the bus is the plant's, in `unit`, × gain + offset.
struct TieSettings {
    std::size_t signal = 0; ///< its place in the message
    std::string plant;      ///< empty for a constant
    std::uint64_t constant_bits = 0;
    std::string unit;
    double gain = 1;
    double offset = 0;
    double radius = 0;   ///< m that turn an angle into a length; 0 for a wheel's own
    double fallback = 0; ///< SI: what an input becomes while its message is silent
    Origin origin;
};

struct SentMessage {
    CanMessage message;
    Protection protection;
    std::vector<TieSettings> ties;
    std::optional<J1939Role> reporter; ///< the node that fills it, if it is one of J1939's own
};

struct ReceivedMessage {
    CanMessage message;
    Protection protection;
    std::vector<TieSettings> ties;
    std::vector<std::size_t> watched;   ///< its signals that become signals of the run
    std::optional<std::uint8_t> source; ///< of a J1939 message; without it, any
    double timeout = 0;                 ///< s; 0 for none
    std::optional<std::size_t> answers; ///< in lockstep, the sent message after which the loop waits for it

    [[nodiscard]] bool matches(std::uint32_t id, bool extended) const noexcept;
};

struct FrameFaultSettings {
    enum class Kind : std::uint8_t { lose, delay, corrupt, stall_counter };

    Kind kind = Kind::lose;
    std::string active; ///< the signal that says when
    /// It acts on frames whose flagged identifier equals `id` in the bits of `id_mask`.
    std::uint32_t id = 0;
    std::uint32_t id_mask = 0;
    double share = 1; ///< of those frames, evenly spread
    double delay = 0; ///< s
    std::size_t byte = 0;
    std::uint8_t mask = 0xFF; ///< the bits of that byte that are flipped
    Protection protection;
    Origin origin;
};

/// What the bench says and hears on one bus, whatever carries the frames.
struct BusSettings {
    std::string name;
    double bit_rate = 500e3;    ///< bit/s
    double data_bit_rate = 2e6; ///< bit/s in the data of an FD frame that switches
    double first_timeout = 1;   ///< s: the least that a message may take to come for the first time
    std::shared_ptr<const CanDatabase> database;
    std::vector<SentMessage> sent;
    std::vector<ReceivedMessage> received;
    std::vector<FrameFaultSettings> faults;
    std::optional<J1939Settings> j1939;

    [[nodiscard]] std::string prefix() const { return "can." + name + '.'; }
    /// The inputs that the bus adds to the model, and alone writes.
    [[nodiscard]] std::vector<SignalInfo> signals() const;
    [[nodiscard]] bool has_answers() const noexcept;
};

/// What a bus needs to know of the model. The table must outlive whatever is made with it.
struct BusPlant {
    const SignalTable* table = nullptr;
    double step = 0;                 ///< s
    std::vector<double> wheel_radii; ///< m, rolling, in the order 1L, 1R, 2L, …
};

} // namespace driveloop
