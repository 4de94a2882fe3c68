#pragma once

#include "rt_core/control/hand_over.h"

#include <cstdint>

namespace driveloop {

/// The modes are numbered as in J1939's TSC1.
struct TorqueRequest {
    enum class Mode : std::uint8_t { none, speed, torque, limit };

    Mode mode = Mode::none;
    double torque = 0; ///< N·m: driving for the engine, and braking for a retarder
    double speed = 0;  ///< rad/s
};

/// Numbered as in XBR.
struct DecelerationRequest {
    enum class Mode : std::uint8_t { none, added, greater };
    enum class Endurance : std::uint8_t { unused, only, blended };

    Mode mode = Mode::none;
    double deceleration = 0; ///< m/s²
    Endurance endurance = Endurance::unused;
};

/// As in TC1, or the commands of a controller that has the gearbox to itself.
struct GearRequest {
    bool handed_over = false;
    bool asks_for_gear = false;
    int gear = 0;
    bool lock_up = false;
    bool inhibit_shift = false;
    bool inhibit_lock_up = false;
    bool disengage = false;
};

struct OutsideRequests {
    TorqueRequest engine;
    TorqueRequest retarder;
    TorqueRequest engine_brake;
    DecelerationRequest braking;
    GearRequest gearbox;
    std::optional<double> retarder_fill; ///< from a controller that has the retarder to itself
};

/// The inputs by which outside controllers work the driveline, or ask its ECUs for something.
class RequestInputs {
public:
    RequestInputs(const HandOverSettings& settings, int top_gear, SignalTable& table);

    [[nodiscard]] OutsideRequests read(std::span<const double> signals) const noexcept;

private:
    HandOver gearbox_;
    HandOver retarder_;
    OutsideAuthority obeyed_;
    SignalId first_;
};

} // namespace driveloop
