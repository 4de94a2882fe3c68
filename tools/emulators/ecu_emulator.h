#pragma once

#include "drivers/can/transport.h"
#include "io/can/composer.h"
#include "io/can/protection.h"
#include "tools/emulators/abs_logic.h"

#include <atomic>
#include <optional>

namespace driveloop {

struct EcuService {
    std::uint64_t cycles = 0;
    std::uint64_t active_cycles = 0;
    std::uint64_t refused = 0; ///< frames, for their checksum or counter
};

/// An ABS unit on the bus of bench.dbc, for one run. It answers each WheelSpeeds frame with a Valves frame
/// and has no clock of its own, so it serves the real-time and the lockstep clock alike.
class EcuEmulator {
public:
    /// The database must outlive it.
    explicit EcuEmulator(const CanDatabase& database);

    /// Until the bench hangs up, has said nothing for `wait` s, or `stop` is set.
    EcuService serve(CanTransport& transport, double wait, const std::atomic<bool>& stop);

private:
    std::optional<CanFrame> answer(const CanFrame& frame);
    CanFrame command_valves();

    MessageIndex index_;
    const CanMessage* valves_;
    Composer composer_;
    CounterWatch speeds_counter_;
    AbsLogic logic_;
    AbsLogic::Readings readings_;
    int refused_in_a_row_ = 0;
    EcuService service_;
};

} // namespace driveloop
