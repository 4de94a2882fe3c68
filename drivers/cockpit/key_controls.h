#pragma once

#include "drivers/cockpit/keys.h"
#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <optional>

namespace driveloop {

enum class KeyboardRole : std::uint8_t {
    driver,   ///< the keyboard is the whole cockpit
    switches, ///< beside another cockpit: it leaves the pedals and the steering alone
};

/// The share of full lock that the keys can reach. Lateral acceleration goes as angle × speed², so this
/// holds it about level above the knee; the floor allows for understeer.
double usable_lock(double speed) noexcept;

/// Drives with single key presses, inside the tick.
///
/// A terminal reports no release of a key and repeats only the last one pressed. So the pedals move in steps
/// and stay, which leaves the hand free to steer, and the steering returns by itself once its keys stop.
class KeyControls {
public:
    KeyControls(const SignalTable& table, KeyboardRole role);

    void press(Key key, Tick& tick) noexcept;
    /// Moves the pedals and the rim towards what the keys asked for. Call it in every tick, after any
    /// presses.
    void advance(Tick& tick) noexcept;

    [[nodiscard]] bool has_platform() const noexcept { return engage_platform_.has_value(); }

private:
    void tap(std::optional<SignalId> button, Tick& tick) noexcept;
    void let_go(Tick& tick) noexcept;
    void steer(double way, double time) noexcept;
    void move_rim(Tick& tick, double elapsed) noexcept;

    KeyboardRole role_;
    SignalId throttle_, brake_, steering_, selector_, parking_brake_, arm_, speed_, lock_, fault_;
    std::optional<SignalId> retarder_, auto_clutch_, engage_platform_, park_platform_;

    int pedals_ = 0;  ///< notches: throttle above 0, brake below
    double turn_ = 0; ///< -1 to 1 of the rim angle that suits the speed, left positive
    double steered_at_ = 0;
    double time_ = 0;
    std::optional<SignalId> held_; ///< a button that is down for one tick
    std::uint64_t held_in_ = 0;
};

} // namespace driveloop
