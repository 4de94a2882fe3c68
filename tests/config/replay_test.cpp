// Replay of recordings that this build could not have made by itself.

#include "config/reader/setup.h"
#include "config/reader/world_reader.h"
#include "io/recording/recorder.h"
#include "io/recording/replay.h"
#include "rt_core/world/model.h"
#include "tests/support/bad_input.h"
#include "tests/support/scratch_folder.h"

#include <cmath>

namespace driveloop {
namespace {

class Replay : public testing::Test {
public:
    /// Stands for an earlier version: it knows only a few signals, in another order.
    Replay() {
        older.add_output({.name = "engine.speed"});
        older.add_input({.name = "driver.selector"});
        older.add_output({.name = "body.speed"});
        older.add_input({.name = "driver.throttle"});
    }

    /// `edit` may change a tick's signals, and gives false to lose the tick.
    ReplayResult
    record_and_replay(const std::function<bool(std::uint64_t, std::vector<double>&)>& edit) const {
        Simulation simulation(model);
        Recorder recorder({.path = folder.path("run.mcap")}, older);
        std::vector<double> inputs(older.size());
        std::vector<double> signals(older.size());
        for (std::uint64_t tick = 0; tick < 1000; ++tick) {
            inputs[1] = simulation.inputs()[simulation.table().id("driver.selector")] = 1;
            inputs[3] = simulation.inputs()[simulation.table().id("driver.throttle")] =
                static_cast<double>(tick) / 1000;
            tick == 0 ? simulation.start() : simulation.step();
            for (SignalId id = 0; id < older.size(); ++id) {
                signals[id] = simulation.signals()[simulation.table().find(older[id].name).value_or(0)];
            }
            if (edit(tick, signals)) {
                recorder.write({.index = tick, .inputs = inputs, .signals = signals});
            }
        }
        recorder.close();
        RecordingReader recording(folder.path("run.mcap"));
        Simulation replaying(model);
        return replay(recording, {"run.mcap"}, replaying, std::nullopt, [](std::uint64_t) {});
    }

    static bool unchanged(std::uint64_t /*tick*/, std::vector<double>& /*signals*/) { return true; }

    ScratchFolder folder;
    std::shared_ptr<const Model> model = compile(read_world(load_setup({}).root()));
    SignalTable older;
};

TEST_F(Replay, MatchesSignalsByNameAndIgnoresNewOnes) {
    const ReplayResult result = record_and_replay(unchanged);
    EXPECT_EQ(result.ticks, 1000);
    EXPECT_FALSE(result.difference);
}

TEST_F(Replay, FindsOneBitInOneSignalAtOneTickBetweenSamples) {
    const ReplayResult result = record_and_replay([](std::uint64_t tick, std::vector<double>& signals) {
        signals[2] = tick == 777 ? std::nextafter(signals[2], 0.0) : signals[2];
        return true;
    });
    const Difference difference = result.difference.value_or(Difference{});
    EXPECT_EQ(difference.tick, 777);
    EXPECT_THAT(difference.signals, testing::ElementsAre("body.speed"));
}

TEST_F(Replay, StopsAtTheFirstLostTick) {
    const ReplayResult result = record_and_replay([](std::uint64_t tick, auto&) { return tick != 333; });
    EXPECT_EQ(result.ticks, 333);
    EXPECT_FALSE(result.difference);
}

TEST_F(Replay, NamesARecordedSignalThatIsGone) {
    older.add_output({.name = "sail.angle"});
    EXPECT_THAT(refusal_of([&] { return record_and_replay(unchanged); }), says("run.mcap: ", "sail.angle"));
}

} // namespace
} // namespace driveloop
