#pragma once

#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <vector>

namespace driveloop {

/// The signals that a cockpit uses, with no vehicle behind them: a test sets the outputs itself.
class BareSignals {
public:
    SignalTable table;
    Tick tick;

    BareSignals() {
        for (const char* name : {"driver.throttle", "driver.brake", "driver.clutch", "driver.parking_brake",
                                 "driver.retarder", "driver.auto_clutch", "safety.arm", "crane.hoist"}) {
            table.add_input({.name = name, .low = 0, .high = 1});
        }
        table.add_input({.name = "driver.steering"});
        table.add_input({.name = "driver.selector", .whole = true, .low = -1, .high = 2});
        for (const char* name : {"steering.torque", "steering.lock", "safety.fault", "body.speed"}) {
            table.add_output({.name = name});
        }
        values_.resize(table.size());
        (*this)["steering.lock"] = 10;
        tick.inputs = values_;
        tick.signals = values_;
    }

    double& operator[](std::string_view name) { return values_[table.id(name)]; }

    /// One tick of a millisecond. Gives the fault that the port raised.
    Fault advance(Port& port) {
        tick.time = static_cast<double>(++tick.index) * 0.001;
        tick.trip = Fault::none;
        port.read(tick);
        port.write(tick);
        return tick.trip;
    }

private:
    std::vector<double> values_;
};

} // namespace driveloop
