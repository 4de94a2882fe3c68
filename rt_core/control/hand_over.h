#pragma once

#include "rt_core/signals/output_group.h"

#include <optional>

namespace driveloop {

/// What belongs to an outside controller for the whole run.
struct HandOverSettings {
    bool abs = false;
    bool esp = false;
    bool traction = false;
    bool gearbox = false;
    bool retarder = false;
    bool pressures = false; ///< the bench measures them on a real brake unit
};

/// Whether one controller is handed over: for the whole run, or by its input `NAME.outside`.
class HandOver {
public:
    HandOver(SignalTable& table, const std::string& name, const std::string& meaning, bool always)
        : input_(add_switch(table, name + ".outside", meaning)), always_(always) {}

    [[nodiscard]] bool operator()(std::span<const double> signals) const noexcept {
        return always_ || signals[input_] != 0;
    }

private:
    SignalId input_;
    bool always_;
};

/// No outside controller is obeyed while the safety latch is bringing the vehicle to rest.
class OutsideAuthority {
public:
    explicit OutsideAuthority(const SignalTable& table) : latch_(table.find("safety.fault")) {}

    [[nodiscard]] bool operator()(std::span<const double> signals) const noexcept {
        return !latch_ || signals[*latch_] == 0;
    }

private:
    std::optional<SignalId> latch_;
};

} // namespace driveloop
