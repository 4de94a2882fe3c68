#pragma once

#include "rt_core/signals/port.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace driveloop {

class Scripts;
class Simulation;

/// Is told of a drive on the history's thread, a moment behind the loop, and so may allocate and block.
class DriveWatcher {
public:
    DriveWatcher() = default;
    DriveWatcher(const DriveWatcher&) = delete;
    DriveWatcher& operator=(const DriveWatcher&) = delete;
    DriveWatcher(DriveWatcher&&) = delete;
    DriveWatcher& operator=(DriveWatcher&&) = delete;
    virtual ~DriveWatcher() = default;

    /// After each tick that is driven. One that is not later than the last begins a new branch.
    virtual void follow(const Tick& tick, const Scripts& scripts) = 0;
    /// The frozen drive has been wound to this tick.
    virtual void wound_to(const Tick& tick, const Scripts& scripts) = 0;
};

/// Runs the scripts and the model through one tick, on the inputs as they stand. Tick 0 is the start.
Tick drive_tick(Simulation& simulation, Scripts& scripts, std::uint64_t index);

/// The last five minutes of a drive, to go back to.
///
/// Saving a state allocates, so the loop cannot do it. A twin of the simulation and its scripts follows the
/// drive on another thread, on the same inputs and so to the same bits, and saves its own state each second.
/// To go back it restores one, drives on to the tick wanted, and trades states with the loop's simulation.
class DriveHistory {
public:
    static constexpr double reach = 300; ///< s

    /// Before the start. All three must outlive it.
    DriveHistory(Simulation& simulation, Scripts& scripts, DriveWatcher& watcher);
    DriveHistory(const DriveHistory&) = delete;
    DriveHistory& operator=(const DriveHistory&) = delete;
    DriveHistory(DriveHistory&&) = delete;
    DriveHistory& operator=(DriveHistory&&) = delete;
    ~DriveHistory();

    // The loop's thread calls these, and none of them waits.

    /// False while the twin is too far behind to be given any more.
    [[nodiscard]] bool has_room() const noexcept;
    /// The inputs with which a tick begins, by SignalId. What had come after the tick before is forgotten.
    void add(std::uint64_t index, std::span<const double> inputs) noexcept;
    /// Asks for the nearest tick that is held. Until arrive() gives it, the loop must leave the scripts alone
    /// and add nothing.
    void wind_to(std::uint64_t index) noexcept;
    /// Once the tick asked for is ready: puts the simulation there, and gives its index.
    std::optional<std::uint64_t> arrive() noexcept;
    [[nodiscard]] std::uint64_t earliest() const noexcept;

    /// After the last tick. Winding that nothing was driven on from is undone, as the recording lacks it.
    void close();

private:
    struct Twin;
    std::unique_ptr<Twin> twin_;
};

} // namespace driveloop
