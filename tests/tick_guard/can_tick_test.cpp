#include "io/can/candump.h"
#include "tests/support/can_frames.h"
#include "tests/support/scratch_folder.h"
#include "tests/tick_guard/guarded_run.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

/// Commands, requests, a rival's claim, a long DM1 and a transfer to the engine, among frames of every kind.
std::string busy_log() {
    std::vector<CanFrame> frames = random_frames(600);
    std::size_t place = 0;
    for (const char* text :
         {"0C040B2A#7F65E8FFFFFFFF35", "0C00000B#D3FFFFA5FFFFFF25", "18EA00F9#E3FE00", "18EAFFF9#00EE00",
          "18EEFF03#0000000000000000", "1CECFF21#200A0002FFCAFE00", "1CEBFF21#0104FF1503050116",
          "1CEBFF21#02030501FFFFFFFF", "1CEC00F9#100A0002FF00EF00", "200#CC0000"}) {
        frames.at(place += 20) = frame_from(text);
    }
    std::string log;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        log += candump_line(0.001 * static_cast<double>(i), "can0", frames[i]) + '\n';
    }
    return log;
}

TEST(CanTick, BusesWithJ1939FaultsAndARecordingCommitNoOffence) {
    const ScratchFolder folder;
    folder.write("busy.log", busy_log());
    const std::string scenario = folder.write("bench.toml", R"(
        vehicle = "truck"
        [rig]
        extends = "abs_ecu"
        can.chassis = { listen = 0, wait = 0, first_timeout = "0.1 s" }
        [rig.can.played]
        transport = "log"
        log = "busy.log"
        j1939.brakes.trouble_code = { left = { spn = 789, fmi = 5 }, right = { spn = 790, fmi = 5 } }
        [fault]
        late = { frame = "*", kind = "delay", delay = "20 ms", at = "0.3 s" }
        torn = { frame = "EEC1", kind = "corrupt", at = "0.1 s" }
        stuck = { frame = "Motion", kind = "stall_counter", at = "0.1 s" }
        gone = { frame = "HRW", kind = "lose", share = 0.5, at = "0.1 s" }
    )");
    GuardedRun run({.setup = {.scenario = scenario}, .duration = "2", .record = folder.path("run.mcap")});
    run.tick(1500);
    EXPECT_EQ(run.offences, Offences{});
    const auto signal = [&](const char* name) {
        return run.simulation.signals()[run.simulation.table().id(name)];
    };
    EXPECT_EQ(signal("can.played.received"), 600);
    EXPECT_EQ(signal("can.played.dm1.codes"), 2);
    EXPECT_EQ(signal("can.chassis.silent"), 1);
}

} // namespace
} // namespace driveloop
