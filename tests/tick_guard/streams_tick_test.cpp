#include "drivers/sound/synthesiser.h"
#include "tests/support/scratch_folder.h"
#include "tests/tick_guard/guarded_run.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

TEST(StreamsTick, PacketsBothWaysAndEveryTelemetryFormatCommitNoOffence) {
    UdpSocket device({loopback, 0});
    const UdpSocket receiver({loopback, 0});
    std::string rig = "kind = 'rig'\n[packet.cab]\nto = " + std::to_string(device.local().port) + R"(
        send.fields.torque = { type = "decimal", digits = 5, signal = "steering.torque", scale = 100, min = -9999 }
        receive.timeout = 60
        receive.fields.throttle = { type = "u8", signal = "driver.throttle", scale = 100 }
        receive.fields.switches = { type = "u8", bits = ["safety.arm", "driver.selector"] }
        [telemetry]
    )";
    for (const std::string format : {"outsim", "outgauge", "codemasters", "forza_2023", "motionsim"}) {
        rig += format + ".to = " + std::to_string(receiver.local().port) + '\n';
    }
    const ScratchFolder folder;
    GuardedRun run(
        {.setup = {.vehicle = "semi", .rig = folder.write("rig.toml", rig + "outsim.blocks = 0x1FF")}});

    std::optional<Endpoint> simulator;
    std::uint8_t switches = 0;
    ASSERT_TRUE(run.reaches(Fault::none, [&] {
        if (const auto gauges = device.receive()) {
            simulator = gauges->from;
            switches ^= 1U;
            device.send(*simulator, std::array<std::uint8_t, 2>{0, switches});
        }
    }));
    ASSERT_TRUE(run.reaches(Fault::none, [&] {
        device.send(simulator.value_or(device.local()), std::array<std::uint8_t, 2>{60, 2});
    }));
    EXPECT_TRUE(eventually([&] {
        run.tick(1);
        return run.input("driver.throttle") == 0.6;
    }));
    run.tick(500);
    run.tick(100, Fault::exiting);
    EXPECT_EQ(run.offences, Offences{});
    for (const PortReport& port : run.ports.close()) {
        EXPECT_GT(port.counts.at(0).second, 0) << port.name;
    }
}

TEST(StreamsTick, NeitherDoesTheSynthesiser) {
    GuardedRun run({.setup = {.vehicle = "truck"}, .duration = "1"});
    SoundCueReader reader(run.simulation.table());
    Synthesiser synthesiser;
    std::array<float, 9600> samples{};
    guard(run.offences, [&] {
        synthesiser.hear(reader.read(run.simulation.signals()));
        synthesiser.render(samples);
    });
    EXPECT_EQ(run.offences, Offences{});
    EXPECT_GT(std::ranges::max(samples), 0.01);
}

} // namespace
} // namespace driveloop
