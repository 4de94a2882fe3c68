#pragma once

#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <string>
#include <vector>

namespace driveloop {

/// A signal table without a vehicle, and a tick over it.
struct BareSignals {
    static constexpr SignalId throttle = 0, steering = 1, arm = 2, trip = 3, speed = 4, heave = 5;
    static constexpr double heave_rate = 0.5; // m/s
    static constexpr double step = 0.001;

    explicit BareSignals(int extra_signals = 0) {
        for (const char* name : {"driver.throttle", "driver.steering", "safety.arm", "safety.trip"}) {
            table.add_input({.name = name, .unit = "1"});
        }
        table.add_output({.name = "body.speed", .unit = "m/s"});
        table.add_output({.name = "motion.heave", .unit = "m", .max_rate = heave_rate});
        for (int i = 0; i < extra_signals; ++i) {
            table.add_output({.name = "wheel." + std::to_string(i) + ".load",
                              .unit = "N",
                              .meaning = std::string(static_cast<std::size_t>(i % 150), 'x'),
                              .whole = true,
                              .max_rate = i % 7 == 0 ? 1e9 : 0});
        }
        inputs.resize(table.size());
        signals.resize(table.size());
        tick = {.inputs = inputs, .signals = signals};
    }

    void next_tick(std::int64_t wall_ns) {
        tick.time = static_cast<double>(++tick.index) * step;
        tick.wall_ns = wall_ns;
        tick.trip = Fault::none;
    }

    SignalTable table;
    std::vector<double> inputs;
    std::vector<double> signals;
    Tick tick;
};

} // namespace driveloop
