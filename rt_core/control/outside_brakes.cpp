#include "rt_core/control/outside_brakes.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

OutsideBrakes::OutsideBrakes(const HandOverSettings& settings, const WheelGroup& group, std::size_t wheels,
                             SignalTable& table)
    : abs(table, group.prefix + "abs", "1 hands ABS to an outside controller", settings.abs),
      esp(table, group.prefix + "esp", "1 hands stability control to an outside controller", settings.esp),
      traction(table, group.prefix + "traction", "1 hands traction control to an outside controller",
               settings.traction),
      pressures_(table, group.prefix + "brakes", "1 takes the brakes' pressures from the bench",
                 settings.pressures),
      obeyed_(table), wheels_(wheels), first_coil_(table.size()) {
    const auto add_coil = [&](const std::string& name, const char* meaning) {
        table.add_input({"outside." + name, "1", meaning, false, 0, 1});
    };
    for (std::size_t w = group.first; w < group.first + wheels; ++w) {
        add_coil(wheel_prefix(w) + "inlet_valve", "inlet or hold coil, 0 open to 1 closed");
        add_coil(wheel_prefix(w) + "outlet_valve", "outlet or exhaust coil, 0 closed to 1 open");
    }
    for (const char* circuit : {"brakes.front", "brakes.rear"}) {
        add_coil(group.prefix + circuit + "_isolation_valve",
                 "0 open to 1 closed; on air, 1 feeds from the tank");
        add_coil(group.prefix + circuit + "_suction_valve", "0 closed to 1 open; unused on air");
    }
    add_switch(table, "outside." + group.prefix + "brakes.pump", "1 runs the pump; unused on air");
    first_pressure_ = table.size();
    for (std::size_t w = group.first; w < group.first + wheels; ++w) {
        table.add_input({"outside." + wheel_prefix(w) + "brake_pressure", "Pa",
                         "gauge pressure that the bench measures", false, 0, 1000 * bar});
    }
}

void OutsideBrakes::drive(BrakeValves& coils, std::span<const double> signals) const noexcept {
    if (!(abs(signals) || esp(signals) || traction(signals)) || !obeyed_(signals)) {
        return;
    }
    SignalId next = first_coil_;
    const auto add = [&](double& coil) { coil = std::max(coil, signals[next++]); };
    for (WheelValves& wheel : coils.wheels) {
        add(wheel.inlet);
        add(wheel.outlet);
    }
    for (CircuitValves& circuit : coils.circuits) {
        add(circuit.isolation);
        add(circuit.suction);
    }
    coils.pump = coils.pump || signals[next] != 0;
}

} // namespace driveloop
