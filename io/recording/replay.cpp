#include "io/recording/replay.h"

#include "io/recording/fingerprint.h"

#include <algorithm>
#include <bit>

namespace driveloop {
namespace {

/// A simulation, seen through the signal table of a recording.
class Player {
public:
    Player(Simulation& simulation, const SignalTable& recorded, const Origin& origin)
        : simulation_(simulation), signals_(recorded.size()) {
        for (SignalId id = 0; id < recorded.size(); ++id) {
            const auto found = simulation_.table().find(recorded[id].name);
            if (!found) {
                throw BadInput(
                    origin, "the recording has the signal " + recorded[id].name + ", but the replay has not",
                    "Replay it with the version that made it, and set nothing that removes a part.");
            }
            ids_.push_back(*found);
        }
        for (const SignalId id : recorded.inputs()) {
            input_ids_.push_back(ids_[id]);
        }
    }

    void play(const TickBlock& block, std::size_t row) {
        const std::span<double> inputs = simulation_.inputs();
        for (std::size_t i = 0; i < input_ids_.size(); ++i) {
            inputs[input_ids_[i]] = block.inputs[(row * input_ids_.size()) + i];
        }
        block.first_tick + row == 0 ? simulation_.start() : simulation_.step();
        const std::span<const double> signals = simulation_.signals();
        std::ranges::transform(ids_, signals_.begin(), [&](SignalId id) { return signals[id]; });
    }

    [[nodiscard]] std::span<const double> signals() const noexcept { return signals_; }

private:
    Simulation& simulation_;
    std::vector<SignalId> ids_;
    std::vector<SignalId> input_ids_;
    std::vector<double> signals_;
};

std::vector<SignalId> unequal_bits(std::span<const double> a, std::span<const double> b) {
    std::vector<SignalId> ids;
    for (SignalId id = 0; id < a.size(); ++id) {
        if (std::bit_cast<std::uint64_t>(a[id]) != std::bit_cast<std::uint64_t>(b[id])) {
            ids.push_back(id);
        }
    }
    return ids;
}

Difference describe(const SignalTable& table, const TickBlock& block, std::size_t row, const Player& player,
                    const Player* original) {
    const bool reproduced = original != nullptr && digest(original->signals()) == block.digests[row];
    const std::vector<SignalId> ids =
        reproduced ? unequal_bits(player.signals(), original->signals())
                   : differing_signals(player.signals(), block.digests[row],
                                       std::span(block.checks).subspan(row * table.size(), table.size()));
    Difference difference{.tick = block.first_tick + row};
    for (const SignalId id : ids) {
        difference.signals.push_back(table[id].name);
    }
    if (!ids.empty()) {
        difference.replayed = player.signals()[ids.front()];
        difference.recorded = reproduced ? std::optional(original->signals()[ids.front()]) : std::nullopt;
    }
    return difference;
}

} // namespace

ReplayResult replay(RecordingReader& recording, const Origin& origin, Simulation& simulation,
                    std::optional<Simulation> original, const std::function<void(std::uint64_t)>& progress) {
    const SignalTable& table = recording.run().table;
    Player player(simulation, table, origin);
    const auto twin = original ? std::make_unique<Player>(*original, table, origin) : nullptr;

    ReplayResult result;
    for (auto block = recording.next_ticks(); block && block->first_tick == result.ticks;
         block = recording.next_ticks()) {
        for (std::size_t row = 0; row < block->size(); ++row, ++result.ticks) {
            player.play(*block, row);
            if (twin) {
                twin->play(*block, row);
            }
            if (digest(player.signals()) != block->digests[row]) {
                result.difference = describe(table, *block, row, player, twin.get());
                return result;
            }
            progress(result.ticks + 1);
        }
    }
    return result;
}

} // namespace driveloop
