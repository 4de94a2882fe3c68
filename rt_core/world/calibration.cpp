#include "rt_core/world/calibration.h"

namespace driveloop {
namespace {

// The single-track model for any number of axles. Axle i has cornering stiffness C, lies x ahead of the
// centre of mass and steers by g δ. With S_n = Σ C xⁿ and G_n = Σ C g xⁿ, force and moment balance give
//     r = v δ (S0 G1 − S1 G0) / (S0 S2 − S1² + m v² (e S0 − S1)),
// where m is the mass that the axles bear, a trailer's share included, and its centre lies e ahead.
void fit_single_track(const UnitSettings& unit, EcuCalibration& calibration) {
    const WheelCalibration& rear = calibration.wheels[2 * unit.axles.size() - 1];
    calibration.rear_compliance =
        rear.load / (standard_gravity * Tyre(unit.tyres.back()).cornering_stiffness(rear.load));
    Vec3 s;
    Vec3 g;
    Vec3 borne; // kg, and its moment
    for (std::size_t a = 0; a < unit.axles.size(); ++a) {
        const WheelCalibration& wheel = calibration.wheels[2 * a];
        const Vec3 powers{1, wheel.ahead, square(wheel.ahead)};
        const Vec3 moments = 2 * Tyre(unit.tyres[a]).cornering_stiffness(wheel.load) * powers;
        s += moments;
        g += wheel.arm.steer({}).gain * calibration.steering_ratio * moments;
        borne += (2 * wheel.load / standard_gravity) * powers;
    }
    const double steering = s.x * g.y - s.y * g.x;
    if (steering == 0) {
        calibration.wheelbase = unlimited;
        return;
    }
    calibration.wheelbase = (s.x * s.z - square(s.y)) / steering;
    // The driver of a vehicle that oversteers still wants it to follow the wheel.
    calibration.understeer = std::max((borne.y * s.x - borne.x * s.y) / std::abs(steering), 0.001);
}

/// Tracks turn about their middle. The steering's ratio is the one that goes with this wheelbase.
void fit_tracks(const TrackSettings& tracks, EcuCalibration& calibration) {
    calibration.wheelbase = tracks.contact_length();
    calibration.wheels[0].ahead = calibration.wheels[1].ahead = -calibration.centre_ahead;
}

void fit_brakes(const BrakeSettings& brakes, EcuCalibration& calibration) {
    calibration.valves = {brakes.hydraulic.build_rate, brakes.hydraulic.release_rate, 0,
                          brakes.hydraulic.valve_lag};
    if (const auto& air = brakes.air) {
        calibration.valves = {0.7 * brakes.pressure / air->apply_lag, exhaust_pull / air->release_lag,
                              1 / air->release_lag, air->valve_lag};
    }
    calibration.full_pressure = brakes.pressure;
    calibration.brake_threshold = brakes.threshold;
    calibration.brake_hysteresis = brakes.hysteresis;
}

/// Adds what one brake system's wheels give. `pressure` is the full one of the system that commands it.
void add_braking(const BrakeSettings& brakes, const std::vector<WheelCalibration>& wheels, double pressure,
                 EcuCalibration& calibration) {
    constexpr double gently = 0.2;
    for (std::size_t w = 0; w < wheels.size(); ++w) {
        const WheelCalibration& wheel = wheels[w];
        const AxleBrakeSettings& axle = brakes.axles[w / 2];
        const double share =
            axle.curve(gently) / gently * (axle.load_sensing ? (*axle.load_sensing)(2 * wheel.load) : 1);
        calibration.brake_force += brakes.pressure / pressure * wheel.brake_gain / wheel.radius;
        calibration.pedal_force += share * axle.torque / wheel.radius;
    }
}

void fit_driveline(const EngineSettings& engine, EcuCalibration& calibration) {
    for (const WheelCalibration& wheel : calibration.wheels) {
        calibration.final_gearing += wheel.drive_weight / wheel.radius;
    }
    calibration.engine_inertia = engine.inertia;
    calibration.engine_torque = engine.curves.full_load.greatest();
    calibration.engine_lag = engine.response_lag;
    calibration.idle_speed = engine.curves.idle_speed;
    calibration.governed_speed = engine.curves.governed_speed;
}

/// The units from `first` to before `end` as one body, in the first unit's vehicle frame.
MassProperties straight_chain(const VehicleSettings& vehicle, const Chain& chain, std::size_t first,
                              std::size_t end) {
    MassProperties sum;
    for (std::size_t u = first; u < end; ++u) {
        const VehicleUnit& unit = chain.units()[u].unit();
        MassProperties whole = unit.whole();
        whole.centre += unit.origin() + frame_offset(vehicle, u);
        sum = joined(sum, whole);
    }
    return sum;
}

/// Draws a line through the empty units and the laden ones, whose mass and height `calibration` has.
void fit_loading(const VehicleSettings& vehicle, std::size_t first, std::size_t end,
                 EcuCalibration& calibration) {
    MassProperties tare;
    double payload_height = 0;
    for (std::size_t u = first; u < end; ++u) {
        const UnitSettings& unit = vehicle.unit_at(u);
        tare = joined(tare, unit.body);
        for (std::size_t a = 0; a < unit.axles.size(); ++a) {
            tare = joined(tare, {unit.axles[a].unsprung_mass, {0, 0, unit.tyres[a].radius}, {}});
        }
        for (const Payload& payload : unit.payloads) {
            payload_height = std::max(payload_height, payload.centre.z);
        }
    }
    double borne = -tare.mass;
    for (const WheelCalibration& wheel : calibration.wheels) {
        borne += wheel.load / standard_gravity;
    }
    calibration.loading = {tare.mass, tare.centre.z, 1, std::max(payload_height, tare.centre.z)};
    if (const double load = calibration.mass - tare.mass; borne > 0.1 * tare.mass && load > 0) {
        calibration.loading.leverage = load / borne;
        calibration.loading.load_height =
            (calibration.mass * calibration.centre_height - tare.mass * tare.centre.z) / load;
    }
}

/// What the ECU of the units from `first` to before `end` is told of them and their brakes.
EcuCalibration fit_units(const VehicleSettings& vehicle, const Chain& chain, std::size_t first,
                         std::size_t end, const BrakeSettings& brakes, double period) {
    const UnitSettings& front = vehicle.unit_at(first);
    const MassProperties whole = straight_chain(vehicle, chain, first, end);
    const Vec3 centre = straight_chain(vehicle, chain, first, first + 1).centre;
    EcuCalibration calibration{.period = period,
                               .mass = whole.mass,
                               .yaw_inertia = chain.units()[first].unit().whole().inertia.z.z,
                               .centre_height = whole.centre.z,
                               .centre_ahead =
                                   centre.x - frame_offset(vehicle, first).x - turning_line(front.supports()),
                               .steering_ratio = vehicle.steering.ratio,
                               .roll_gradient = roll_gradient(front)};
    const std::vector<UnitAtRest> laden = chain_at_rest(vehicle, true);
    for (std::size_t u = first; u < end; ++u) {
        const UnitSettings& unit = vehicle.unit_at(u);
        for (std::size_t w = 0; w < 2 * unit.axles.size(); ++w) {
            const AxleSettings& axle = unit.axles[w / 2];
            const TyreSettings& tyre = unit.tyres[w / 2];
            const double load = laden[u].wheel_loads[w / 2];
            calibration.wheels.push_back({.radius = rolling_radius(tyre.radius, load / tyre.stiffness.z),
                                          .ahead = axle.x + frame_offset(vehicle, u).x - centre.x,
                                          .left = (w % 2 == 0 ? 0.5 : -0.5) * axle.track,
                                          .inertia = tyre.inertia,
                                          .load = load,
                                          .brake_gain = brake_gain(brakes, calibration.wheels.size() / 2),
                                          .steered = axle.steered,
                                          .arm = chain.units()[u].steering_arm(w)});
        }
    }
    front.tracks ? fit_tracks(*front.tracks, calibration) : fit_single_track(front, calibration);
    fit_brakes(brakes, calibration);
    add_braking(brakes, calibration.wheels, brakes.pressure, calibration);
    return calibration;
}

} // namespace

EcuCalibration calibrate_trailer(const VehicleSettings& vehicle, const Chain& chain, std::size_t unit,
                                 double period) {
    EcuCalibration calibration = fit_units(vehicle, chain, unit, unit + 1,
                                           vehicle.trailers[unit - own_unit_count(vehicle)].brakes, period);
    fit_loading(vehicle, unit, unit + 1, calibration);
    return calibration;
}

EcuCalibration calibrate(const VehicleSettings& vehicle, const Chain& chain, const WheelShares& final_drive,
                         double period) {
    const std::size_t own = own_unit_count(vehicle);
    EcuCalibration calibration = fit_units(vehicle, chain, 0, own, vehicle.brakes, period);
    for (std::size_t w = 0; w < calibration.wheels.size(); ++w) {
        calibration.wheels[w].drive_weight = final_drive.weights[w];
    }
    if (own > 1 && vehicle.followers.front().joint.type == JointType::centre) {
        calibration.wheelbase = calibration.wheels.front().ahead - calibration.wheels.back().ahead;
    }
    for (std::size_t u = own; u < vehicle.unit_count(); ++u) {
        const EcuCalibration trailer = calibrate_trailer(vehicle, chain, u, period);
        add_braking(vehicle.trailers[u - own].brakes, trailer.wheels, vehicle.brakes.pressure, calibration);
        calibration.mass += trailer.mass;
        // A fifth wheel passes roll on, so the tractor goes over with its trailer.
        if (vehicle.followers[u - 1].joint.axes[0].locked()) {
            calibration.centre_height = std::max(calibration.centre_height, trailer.centre_height);
        }
    }
    fit_loading(vehicle, 0, own, calibration);
    fit_driveline(vehicle.driveline.engine, calibration);
    calibration.efficiency =
        vehicle.driveline.gearbox.efficiency * std::ranges::min(final_drive.efficiencies);
    return calibration;
}

} // namespace driveloop
