#include "rt_core/control/driver_inputs.h"

#include "rt_core/signals/output_group.h"

namespace driveloop {
namespace {

SignalId add_pedal(SignalTable& table, const std::string& name, const std::string& meaning) {
    return table.add_input(
        {.name = "driver." + name, .unit = "1", .meaning = meaning + ", 0 to 1", .low = 0, .high = 1});
}

} // namespace

DriverSignals::DriverSignals(SignalTable& table)
    : throttle(add_pedal(table, "throttle", "accelerator pedal")),
      brake(add_pedal(table, "brake", "brake pedal")), clutch(add_pedal(table, "clutch", "clutch pedal")),
      parking_brake(add_pedal(table, "parking_brake", "parking brake lever")),
      retarder(add_pedal(table, "retarder", "retarder lever")),
      steering(
          table.add_input({"driver.steering", "rad",
                           "rim angle, left positive; the wheels stop at steering.lock", false, -100, 100})),
      selector(table.add_input(
          {"driver.selector", "1", "−1 reverse, 0 neutral, 1 drive, 2 park", whole_number, -1, 2})),
      highest_gear(table.add_input({"driver.highest_gear", "1",
                                    "the gearbox shifts no higher; 0 for no limit", whole_number, 0, 32})) {}

} // namespace driveloop
