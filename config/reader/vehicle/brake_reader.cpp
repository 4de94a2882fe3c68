#include "config/reader/vehicle/parts.h"

namespace driveloop {

BrakeSettings read_brakes(const Section& brakes, const std::vector<Section>& axles) {
    BrakeSettings settings{.pressure = brakes.value("pressure", Quantity::pressure, {1 * bar, 1000 * bar}),
                           .lag = brakes.value_or("lag", 0.1, Quantity::time, {0, 10}),
                           .parking_lag = brakes.value_or("parking_lag", 0.3, Quantity::time, {0, 10})};
    HydraulicSettings& unit = settings.hydraulic;
    unit.build_rate = brakes.value_or("build_rate", unit.build_rate, Quantity::pressure_rate, positive);
    unit.release_rate = brakes.value_or("release_rate", unit.release_rate, Quantity::pressure_rate, positive);
    unit.pump_rate = brakes.value_or("pump_rate", unit.pump_rate, Quantity::pressure_rate, not_negative);
    unit.valve_lag = brakes.value_or("valve_lag", unit.valve_lag, Quantity::time, {0, 1});
    for (const Section& axle : axles) {
        AxleBrakeSettings& brake = settings.axles.emplace_back();
        brake.torque = axle.value("brake_torque", Quantity::torque, not_negative);
        brake.parking_torque = axle.value_or("parking_brake_torque", 0, Quantity::torque, not_negative);
        if (axle.has("brake_curve")) {
            brake.curve = read_curve(axle, "brake_curve", {"demand", Quantity::number, fraction},
                                     {"pressure", Quantity::number, fraction});
        }
    }
    return settings;
}

AssistSettings read_assists(const Section& vehicle) {
    AssistSettings assists;
    const Section abs = vehicle.section("abs");
    assists.abs.enabled = abs.flag_or("enabled", !abs.keys().empty());
    assists.abs.select_low = abs.flag_or("select_low", assists.abs.select_low);
    assists.abs.yaw_build_up_time =
        abs.value_or("yaw_build_up_time", assists.abs.yaw_build_up_time, Quantity::time, {0, 100});

    const Section esp = vehicle.section("esp");
    assists.esp.enabled = esp.flag_or("enabled", !esp.keys().empty());
    assists.esp.yaw_threshold =
        esp.value_or("yaw_threshold", assists.esp.yaw_threshold, Quantity::angular_speed, positive);
    assists.esp.efficiency = esp.value_or("efficiency", assists.esp.efficiency, Quantity::number, {0, 2});
    return assists;
}

} // namespace driveloop
