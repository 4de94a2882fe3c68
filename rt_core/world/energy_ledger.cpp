#include "rt_core/world/energy_ledger.h"

namespace driveloop {

EnergyLedger::EnergyLedger(SignalTable& table)
    : outputs_(
          table, "energy.",
          {{"engine", "J", "work given by the engine or motor since the start"},
           {"script", "J", "work given by a scenario's torques on the wheels, and by changes of load"},
           {"engine_braking", "J", "taken back by the engine on overrun, by its brake, or by regeneration"},
           {"converter", "J", "lost in the converter's fluid"},
           {"clutch", "J", "lost in the clutch, the lock-up clutch and the shifting clutches"},
           {"gears", "J", "lost in the gearbox, shafts and differentials"},
           {"brakes", "J", "lost in the friction brakes"},
           {"retarder", "J", "lost in the retarder"},
           {"tyres", "J", "taken by the tyres and the ground: slip, rolling and deflection"},
           {"suspension", "J", "lost in the dampers, or stored in the springs"},
           {"joints", "J", "taken by hitches and legs; a centre joint's rams give work"},
           {"liquid", "J", "lost in sloshing"},
           {"contact", "J", "taken by the body's contacts and impacts"},
           {"air", "J", "lost to air drag"},
           {"height", "J", "gained as height"},
           {"motion", "J", "gained as kinetic energy, of turning parts too"},
           {"residual", "J", "what was given less all of the above: the ledger's error"}}) {}

void EnergyLedger::publish(const EnergyFlows& flows, const StoredEnergy& now, const StoredEnergy& at_start,
                           std::span<double> signals) const noexcept {
    const double tyres = flows.tyres + now.tyres - at_start.tyres;
    const double suspension = flows.suspension + now.springs - at_start.springs;
    const double motion = now.motion - at_start.motion;
    const double spent = flows.engine_braking + flows.converter + flows.clutch + flows.gears + flows.brakes +
                         flows.retarder + tyres + suspension + flows.joints + flows.liquid + flows.contact +
                         flows.air + flows.height + motion;
    outputs_.write(signals, flows.engine, flows.script, flows.engine_braking, flows.converter, flows.clutch,
                   flows.gears, flows.brakes, flows.retarder, tyres, suspension, flows.joints, flows.liquid,
                   flows.contact, flows.air, flows.height, motion, flows.engine + flows.script - spent);
}

} // namespace driveloop
