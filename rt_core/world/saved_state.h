#pragma once

#include "rt_core/world/simulation.h"

#include <cstddef>
#include <memory>

namespace driveloop {

/// A simulation's state, kept so as to go back to it. Unlike a copy of the simulation it cannot be run on,
/// and so needs no room to work in and no pool of soil: it holds only the tiles that have changed since an
/// earlier snapshot.
class SavedState {
public:
    /// It allocates, so it is not for the tick. It leaves the simulation as it was, and stays whole when
    /// `earlier` is gone.
    explicit SavedState(Simulation& simulation, const SavedState* earlier = nullptr);
    SavedState(const SavedState&) = delete;
    SavedState& operator=(const SavedState&) = delete;
    SavedState(SavedState&& other) noexcept;
    SavedState& operator=(SavedState&& other) noexcept;
    ~SavedState();

    /// Keeps a state of the same model in place of its own. Only the soil takes new memory.
    void save(Simulation& simulation, const SavedState* earlier = nullptr);

    /// Puts back a simulation of the same model that has been started. It allocates nothing.
    void restore(Simulation& simulation) const;

    /// Has two simulations of one model change states, in no time whatever their size. Each one's inputs()
    /// and signals() go with its state.
    static void trade(Simulation& one, Simulation& other) noexcept;

    /// The memory that its soil took, beyond what it shares with the earlier one.
    [[nodiscard]] std::size_t soil_bytes() const noexcept;

private:
    struct Kept;
    std::unique_ptr<Kept> kept_;
};

} // namespace driveloop
