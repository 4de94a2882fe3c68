#include "rt_core/world/saved_state.h"

#include "rt_core/terrain/soil/saved_tiles.h"
#include "rt_core/world/model.h"

#include <utility>

namespace driveloop {
namespace {

/// Takes the large parts out of a state for as long as it lives, so that copies leave them out.
class SetAside {
public:
    explicit SetAside(State& state) noexcept : state_(state) { exchange(); }
    SetAside(const SetAside&) = delete;
    SetAside& operator=(const SetAside&) = delete;
    SetAside(SetAside&&) = delete;
    SetAside& operator=(SetAside&&) = delete;
    ~SetAside() { exchange(); }

private:
    void exchange() noexcept {
        std::swap(state_.soil.tiles, tiles_);
        std::swap(state_.soil.room, soil_room_);
        std::swap(state_.scene.room, contact_room_);
    }

    State& state_;
    TilePool tiles_;
    TouchRoom soil_room_;
    ContactRoom contact_room_;
};

} // namespace

struct SavedState::Kept {
    SavedTiles tiles;
    State rest;
};

SavedState::SavedState(Simulation& simulation, const SavedState* earlier) : kept_(std::make_unique<Kept>()) {
    save(simulation, earlier);
}

SavedState::SavedState(SavedState&& other) noexcept = default;
SavedState& SavedState::operator=(SavedState&& other) noexcept = default;
SavedState::~SavedState() = default;

void SavedState::save(Simulation& simulation, const SavedState* earlier) {
    State& state = *simulation.state_;
    const SavedTiles none;
    kept_->tiles = SavedTiles(state.soil.tiles, earlier ? earlier->kept_->tiles : none);
    const SetAside aside(state);
    kept_->rest = state;
}

void SavedState::restore(Simulation& simulation) const {
    State& state = *simulation.state_;
    kept_->tiles.restore(state.soil.tiles);
    const SetAside aside(state);
    state = kept_->rest;
}

void SavedState::trade(Simulation& one, Simulation& other) noexcept {
    one.state_.swap(other.state_);
}

std::size_t SavedState::soil_bytes() const noexcept {
    return kept_->tiles.own_bytes();
}

} // namespace driveloop
