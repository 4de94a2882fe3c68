#include "rt_core/world/saved_state.h"

#include "rt_core/terrain/soil/saved_tiles.h"
#include "rt_core/world/model.h"

#include <utility>

namespace driveloop {
namespace {

/// Takes the large parts out of a soil's state for as long as it lives, so that copies leave them out.
class SetAside {
public:
    explicit SetAside(SoilState& soil) noexcept
        : soil_(soil), tiles_(std::exchange(soil.tiles, {})), room_(std::exchange(soil.room, {})) {}
    SetAside(const SetAside&) = delete;
    SetAside& operator=(const SetAside&) = delete;
    SetAside(SetAside&&) = delete;
    SetAside& operator=(SetAside&&) = delete;
    ~SetAside() {
        soil_.tiles = std::move(tiles_);
        soil_.room = std::move(room_);
    }

private:
    SoilState& soil_;
    TilePool tiles_;
    TouchRoom room_;
};

} // namespace

struct SavedState::Kept {
    SavedTiles tiles;
    State rest;
};

SavedState::SavedState(Simulation& simulation, const SavedState* earlier) {
    State& state = *simulation.state_;
    const SavedTiles none;
    SavedTiles tiles(state.soil.tiles, earlier ? earlier->kept_->tiles : none);
    const SetAside aside(state.soil);
    kept_ = std::make_shared<const Kept>(std::move(tiles), state);
}

void SavedState::restore(Simulation& simulation) const {
    State& state = *simulation.state_;
    kept_->tiles.restore(state.soil.tiles);
    const SetAside aside(state.soil);
    state = kept_->rest;
}

void SavedState::trade(Simulation& one, Simulation& other) noexcept {
    one.state_.swap(other.state_);
}

std::size_t SavedState::soil_bytes() const noexcept {
    return kept_->tiles.own_bytes();
}

} // namespace driveloop
