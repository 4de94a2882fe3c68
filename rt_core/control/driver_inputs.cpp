#include "rt_core/control/driver_inputs.h"

#include "rt_core/signals/output_group.h"

namespace driveloop {
namespace {

constexpr double most_gears = 32;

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
      engine_brake(add_pedal(table, "engine_brake", "engine brake lever")),
      steering(
          table.add_input({"driver.steering", "rad",
                           "rim angle, left positive; the wheels stop at steering.lock", false, -100, 100})),
      selector(table.add_input(
          {"driver.selector", "1", "−1 reverse, 0 neutral, 1 drive, 2 park", whole_number, -1, 2})),
      gear(table.add_input({"driver.gear", "1", "gear lever, −1 for reverse; at 0 the selector decides",
                            whole_number, -1, most_gears})),
      highest_gear(
          table.add_input({"driver.highest_gear", "1", "the gearbox shifts no higher; 0 for no limit",
                           whole_number, 0, most_gears})),
      auto_clutch(add_switch(table, "driver.auto_clutch",
                             "1 has a manual gearbox's clutch and lever worked for the driver")),
      ignition_off(add_switch(table, "driver.ignition_off", "1 switches the engine off")),
      starter(add_switch(table, "driver.starter", "1 cranks the engine")) {}

DriverInputs map_pedals(const std::vector<PedalLink>& links, const DriverInputs& pedals) noexcept {
    DriverInputs demands = pedals;
    for (const PedalLink& link : links) {
        if (link.pedal == link.actuator) {
            demands.*link.actuator = 0;
        }
    }
    for (const PedalLink& link : links) {
        demands.*link.actuator = std::max(demands.*link.actuator, link.curve(pedals.*link.pedal));
    }
    return demands;
}

} // namespace driveloop
